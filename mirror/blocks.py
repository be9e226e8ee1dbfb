"""A block's record, kept on its mesh so that Alt+D shares the solid and Shift+D copies it."""

from functools import lru_cache
from typing import Any

import bpy

from ..model.errors import Reason, SetoutError
from ..model.solids import Block, Solid, block_from_text, block_to_text, build
from . import guards, materials, meshes, store

_parse = lru_cache(maxsize=64)(block_from_text)


def has_record(obj: bpy.types.Object) -> bool:
    return obj.type == "MESH" and store.KEY in obj.data


def stored(mesh: bpy.types.Mesh) -> Block:
    record = mesh[store.KEY]
    text = record.get("block") if hasattr(record, "keys") else None
    if not isinstance(text, str):
        raise SetoutError(Reason.DAMAGED_RECORD, "The stored block is damaged")
    return _parse(text)


def read(obj: bpy.types.Object) -> Block:
    """The block as stored, whether or not its mesh still shows it."""
    if not has_record(obj):
        raise SetoutError(Reason.NOT_A_BLOCK, f"'{obj.name}' is not a Setout block")
    try:
        return stored(obj.data)
    except SetoutError as error:
        raise SetoutError(error.reason, f"'{obj.name}': {error}") from None


def read_intact(obj: bpy.types.Object) -> Block:
    """The block, provided that its mesh may be rewritten without losing anyone's work."""
    block = read(obj)
    guards.check_object_mode(obj)
    if edited_outside(obj.data) or _has_weights(obj):
        raise SetoutError(
            Reason.MESH_EDITED,
            f"The mesh of '{obj.name}' was changed outside Setout. Keep it as a plain mesh, or rebuild it",
        )
    return block


def edited_outside(mesh: bpy.types.Mesh) -> bool:
    return bool(mesh[store.KEY].get("fingerprint") != meshes.fingerprint(mesh))


def shows_preview(mesh: bpy.types.Mesh) -> bool:
    record = mesh.get(store.KEY)
    return hasattr(record, "keys") and materials.PREVIEW_TAG in record


def write(mesh: bpy.types.Mesh, block: Block, solid: Solid | None = None) -> None:
    solid = solid or build(block).solid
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


def _has_weights(obj: bpy.types.Object) -> bool:
    return bool(obj.vertex_groups) and any(vertex.groups for vertex in obj.data.vertices)


def writable_solid(block: Block) -> Solid:
    """With its record written and its polygons laid out, which can be refused too."""
    block_to_text(block)
    solid = build(block).solid
    _ = solid.mesh
    return solid
