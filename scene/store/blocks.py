"""A block's record, kept on its mesh so that Alt+D shares the solid and Shift+D copies it."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

import bpy
import numpy as np

from ...model.errors import Reason, SetoutError
from ...model.level.parts import closed
from ...model.solids import Block, Solid, block_from_text, block_to_text, build
from ...model.solids.features.scaling import counterpart
from ...model.solids.mapping import mapped
from ...model.solids.recognition import noise_of
from ...model.vectors import Array, vec3
from .. import store
from ..edit import guards
from . import groups, locks, maps, materials, meshes

# A level's worth, because checking an outline costs more than most of what is then done with it.
_parse = lru_cache(maxsize=16_384)(block_from_text)


def has_record(obj: bpy.types.Object) -> bool:
    return obj.type == "MESH" and store.KEY in obj.data


def stored(mesh: bpy.types.Mesh) -> Block:
    record = mesh[store.KEY]
    text = record.get("block") if hasattr(record, "keys") else None
    if not isinstance(text, str):
        raise SetoutError(Reason.DAMAGED_RECORD, "The stored block is damaged")
    return _parse(text)


def read(obj: bpy.types.Object) -> Block:
    """The block, whether or not its mesh still shows it."""
    return _read(obj)[0]


def read_intact(obj: bpy.types.Object) -> Block:
    """The block, provided that its mesh may be rewritten without losing anyone's work."""
    if obj.type == "EMPTY" and groups.of(obj):
        raise closed(obj.name)
    block, intact = _read(obj)
    guards.check_object_mode(obj)
    if not intact or has_weights(obj):
        raise SetoutError(
            Reason.MESH_EDITED,
            f"The mesh of '{obj.name}' was changed outside Setout. Keep it as a plain mesh, or rebuild it",
        )
    return block


def _read(obj: bpy.types.Object) -> tuple[Block, bool]:
    if not has_record(obj):
        raise SetoutError(Reason.NOT_A_BLOCK, f"'{obj.name}' is not a Setout block")
    try:
        block = stored(obj.data)
    except SetoutError as error:
        raise SetoutError(error.reason, f"'{obj.name}': {error}") from None
    if obj.data.is_editmode or is_as_written(obj.data):
        return block, True
    # A locked block does not take new numbers, however they came about.
    found = None if locks.is_locked(obj) else _after_apply(obj.data)
    return (found[0], True) if found else (block, False)


def edited_outside(mesh: bpy.types.Mesh) -> bool:
    return not is_as_written(mesh) and _after_apply(mesh) is None


def is_as_written(mesh: bpy.types.Mesh) -> bool:
    record = mesh[store.KEY]
    return hasattr(record, "keys") and bool(record.get("fingerprint") == meshes.fingerprint(mesh))


def moved_within(mesh: bpy.types.Mesh) -> Array | None:
    """Three rows of four that take the stored block to the mesh's points, if that is all that has changed."""
    block, written = stored(mesh), mesh[store.KEY].get("fingerprint")
    if mesh.is_editmode or not str(written).startswith(f"{len(mesh.loops)}-"):
        return None
    data = build(block).solid.mesh
    if written != meshes.fingerprint_of_data(data) or not meshes.differs_only_in_points(mesh, data):
        return None
    before, after = data.positions.astype(np.float64), meshes.points(mesh).astype(np.float64)
    if not np.isfinite(after).all():
        return None
    source, noise = np.column_stack((before, np.ones(len(before)))), noise_of(after)
    matrix: Array = np.linalg.lstsq(source, after, rcond=None)[0].T
    matrix[np.abs(matrix) * np.abs(source).max(axis=0) <= noise] = 0.0
    exact = np.abs(source @ matrix.T - after).max() <= 4 * noise
    return matrix if exact and np.linalg.matrix_rank(matrix[:, :3]) == 3 else None


def catch_up(mesh: bpy.types.Mesh) -> None:
    """Stores the block that Apply Scale or Apply Rotation has left. Reading gives the same before and after."""
    if is_as_written(mesh) or not (found := _after_apply(mesh)):
        return
    old, (new, linear) = stored(mesh), found
    solid, slots = writable_solid(new), materials.read_slots(mesh)
    # A face that has been turned goes by another name, and keeps its material.
    moved = {
        materials.face_key(counterpart(face, solid, linear).name): slots.get(materials.face_key(face.name), 0)
        for face in (build(old).solid.faces if slots else ())
    }
    write(mesh, new, solid, slots | moved)
    maps.keep_textures(mesh, old.shape.size, np.zeros(3), np.linalg.inv(linear))


def _after_apply(mesh: bpy.types.Mesh) -> tuple[Block, Array] | None:
    with suppress(SetoutError):
        matrix = moved_within(mesh)
        if matrix is not None and not matrix[:, 3].any():
            block = mapped(stored(mesh), tuple(map(vec3, matrix[:, :3])))
            return (block, matrix[:, :3]) if block else None
    return None


def shows_preview(mesh: bpy.types.Mesh) -> bool:
    record = mesh.get(store.KEY)
    return hasattr(record, "keys") and materials.PREVIEW_TAG in record


def write(mesh: bpy.types.Mesh, block: Block, solid: Solid | None = None, slots: dict[int, int] | None = None) -> None:
    solid = solid or build(block).solid
    if slots is None:
        slots = materials.read_slots(mesh) if store.KEY in mesh else {}
    meshes.write(mesh, solid.mesh)
    record = new_record(block, solid)
    if remembered := materials.write_slots(mesh, solid, slots):
        record["materials"] = remembered
    store.write(mesh, record)


def new_record(block: Block, solid: Solid) -> dict[str, Any]:
    return {"block": block_to_text(block), "fingerprint": meshes.fingerprint_of_data(solid.mesh)}


def release(mesh: bpy.types.Mesh) -> None:
    """Leaves an ordinary mesh."""
    store.write(mesh, None)
    if (keys := mesh.attributes.get(materials.FACE_ATTRIBUTE)) is not None:
        mesh.attributes.remove(keys)


def has_weights(obj: bpy.types.Object) -> bool:
    return bool(obj.vertex_groups) and any(vertex.groups for vertex in obj.data.vertices)


def writable_solid(block: Block) -> Solid:
    """With its record written and its polygons laid out, which can be refused too."""
    block_to_text(block)
    solid = build(block).solid
    _ = solid.mesh
    return solid
