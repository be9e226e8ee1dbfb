"""Applying commands. All are checked before any is written, so a refusal changes nothing."""

from collections.abc import Callable, Iterable

import bpy

from ..model.commands import Command, SetBlock, SetFrame
from ..model.errors import Reason, SetoutError
from ..model.frames import Frame, Placement
from ..model.solids import Block, Solid, block_to_text, build
from . import blocks, guards, locks, materials, placements, previews, store, transforms


def apply(changes: Iterable[tuple[bpy.types.Object, Command]], *, yielding: bool = False) -> bool:
    """Returns whether anything changed. See `guards.allowed_frame` for `yielding`."""
    planned = [
        _plan_frame(obj, command, yielding) if isinstance(command, SetFrame) else _plan_block(obj, command)
        for obj, command in changes
    ]
    writes = [write for write in planned if write]
    for write in writes:
        write()
    if writes:
        store.raise_revision()
    return bool(writes)


def set_locked(obj: bpy.types.Object, locked: bool) -> bool:
    if locks.is_locked(obj) == locked:
        return False
    guards.check_local(obj)
    if obj.override_library:
        raise SetoutError(Reason.LINKED, f"'{obj.name}' is a library override, whose lock would not be saved")
    store.object_record(obj)
    transforms.check_storable(obj, placements.read(obj))
    if obj.type == "MESH":
        previews.cancel_on(obj.data)
    locks.write(obj, locked)
    store.raise_revision()
    return True


def rebuild(obj: bpy.types.Object) -> None:
    """Overwrites a mesh that was changed outside. Only ever at the user's word."""
    block = blocks.read(obj)
    _check_mesh_in_object_mode(obj)
    solid = _built(block)
    previews.drop_on(obj.data)
    if obj.data.shape_keys:
        obj.shape_key_clear()
    obj.vertex_groups.clear()
    blocks.write(obj.data, block, solid)
    store.raise_revision()


def make_plain(obj: bpy.types.Object) -> None:
    """Drops the block's record, and a frame record that cannot be read. The mesh stays as it is."""
    unreadable = store.KEY in obj and store.readable_record(obj) is None
    if not (unreadable or blocks.has_record(obj)):
        raise SetoutError(Reason.NOT_A_BLOCK, f"'{obj.name}' is not a Setout block")
    if unreadable:
        guards.check_local(obj)
        store.write(obj, None)
    else:
        _check_mesh_in_object_mode(obj)
        previews.cancel_on(obj.data)
        blocks.release(obj.data)
    store.raise_revision()


def paint(obj: bpy.types.Object, face: str, material: bpy.types.Material | None) -> None:
    block = blocks.read_intact(obj)
    guards.check_mesh(obj)
    name = build(block).solid.face(face).name
    if materials.material_of(obj.data, name) == material:
        return
    previews.cancel_on(obj.data)
    if materials.FACE_ATTRIBUTE not in obj.data.attributes:
        blocks.write(obj.data, block)
    materials.paint(obj.data, name, material)
    store.raise_revision()


def paint_base(obj: bpy.types.Object, material: bpy.types.Material | None) -> None:
    blocks.read(obj)
    guards.check_mesh(obj)
    slots = obj.data.materials
    if not slots:
        slots.append(material)
    elif slots[0] != material:
        slots[0] = material
    else:
        return
    store.raise_revision()


def _built(block: Block) -> Solid:
    """With its record written and its polygons laid out, which can be refused too."""
    block_to_text(block)
    solid = build(block).solid
    _ = solid.mesh
    return solid


def _check_mesh_in_object_mode(obj: bpy.types.Object) -> None:
    guards.check_mesh(obj)
    guards.check_object_mode(obj)


def _plan_frame(obj: bpy.types.Object, command: SetFrame, yielding: bool) -> Callable[[], None] | None:
    asked = Frame.checked(command.frame.translation, command.frame.rotation)
    guards.check_object(obj)
    old = placements.read(obj)
    frame = guards.allowed_frame(obj, old.frame, asked, yielding=yielding)
    if frame == old.frame:
        return None
    placement = Placement(frame, old.mount, old.scale)
    transforms.check_storable(obj, placement)

    def write() -> None:
        transforms.write(obj, placement)
        previews.note_frame(obj)

    return write


def _plan_block(obj: bpy.types.Object, command: SetBlock) -> Callable[[], None] | None:
    old = blocks.read_intact(obj)
    guards.check_mesh(obj)
    if command.block == old:
        return None
    solid = _built(command.block)

    def write() -> None:
        previews.drop_on(obj.data)
        blocks.write(obj.data, command.block, solid)

    return write
