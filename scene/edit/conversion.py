"""Making a block of a plain mesh."""

from dataclasses import replace

import bpy
import numpy as np

from ...model import rotations
from ...model.errors import Reason, SetoutError
from ...model.frames import Frame, Placement
from ...model.geometry.arrays import crosses, lengths
from ...model.solids import Block, Solid
from ...model.solids.recognition import faces_under, noise_of, recognise
from ...model.vectors import Array, vec3
from .. import store
from ..store import blocks, maps, materials, meshes, units
from ..transform import pivots, placements
from . import guards, previews

_UNSCALED = (1.0, 1.0, 1.0)


def to_block(obj: bpy.types.Object) -> None:
    """A block stays as it is, unless its mesh was changed outside Setout: then it becomes what the mesh now is."""
    if obj.type != "MESH":
        raise SetoutError(Reason.BAD_VALUE, f"'{obj.name}' is not a mesh")
    guards.check_object(obj)
    guards.check_object_mode(obj)
    if blocks.has_record(obj):
        blocks.read(obj)
        if not blocks.edited_outside(obj.data):
            return
    old = _as_typed(obj, placements.read(obj))
    try:
        block, inner, slots = _recognised(obj, old)
    except SetoutError as error:
        raise SetoutError(error.reason, f"'{obj.name}' cannot become a block. {error}") from None
    new = pivots.within(old, inner, _UNSCALED)
    pivots.check(obj, old, new)

    previews.cancel_on(obj.data)
    if obj.data.users > 1 or guards.is_linked(obj.data) or obj.data.override_library:
        obj.data = obj.data.copy()
    if maps.BRUSH_KEY in obj.data and blocks.has_record(obj):
        back, size = np.linalg.pinv(old.linear), blocks.stored(obj.data).shape.size
        maps.keep_textures(obj.data, size, back @ old.offset_to(new), back @ new.linear)
    store.write(obj.data, None)
    blocks.write(obj.data, block, slots=slots)
    pivots.write(obj, new)
    obj.show_wire = True
    store.raise_revision()


def _recognised(obj: bpy.types.Object, placement: Placement) -> tuple[Block, Frame, dict[int, int]]:
    mesh = obj.data
    if mesh.shape_keys or blocks.has_weights(obj):
        raise SetoutError(Reason.BAD_VALUE, "Its shape keys or vertex weights would be lost")
    points, triangles = meshes.points(mesh) * np.array(placement.scale), meshes.triangles(mesh)
    shape, inner = recognise(points, triangles)
    if obj.modifiers and (inner != Frame() or placement.scale != _UNSCALED):
        message = "Its modifiers would act differently with a new origin or scale. Apply or remove them first"
        raise SetoutError(Reason.BAD_VALUE, message)
    shape.check()
    block = Block(shape)
    corners = (points[triangles] - inner.translation) @ rotations.to_matrix(inner.rotation)
    return block, inner, _slots(mesh, blocks.writable_solid(block), corners)


def _slots(mesh: bpy.types.Mesh, solid: Solid, corners: Array) -> dict[int, int]:
    if len(mesh.materials) < 2:
        return {}
    painted = meshes.values(mesh.loop_triangles, "material_index", np.int32).clip(0, len(mesh.materials) - 1)
    sound = lengths(crosses(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])) > noise_of(corners)
    slots: dict[str, int] = {}
    for index, slot in zip(faces_under(solid, corners[sound]).tolist(), painted[sound].tolist(), strict=True):
        face = solid.faces[index].name
        if mesh.materials[slots.setdefault(face, slot)] != mesh.materials[slot]:
            raise SetoutError(Reason.BAD_VALUE, f"Its side {face} has several materials, and a block's face has one")
    return {materials.face_key(face): slot for face, slot in slots.items()}


def _as_typed(obj: bpy.types.Object, placement: Placement) -> Placement:
    """With 0.1 for the 0.10000000149 that Blender holds, wherever Setout has no double."""
    scale = vec3(map(units.as_typed, placement.scale))
    if store.KEY in obj:
        return replace(placement, scale=scale)
    noise = np.subtract([units.as_typed(value) for value in obj.location], obj.location)
    return Placement(
        replace(placement.frame, translation=vec3(placement.frame.translation + noise)), placement.mount, scale
    )
