"""Applying commands. All are checked before any is written, so a refusal changes nothing."""

from collections.abc import Callable, Iterable

import bpy

from ..model.commands import Command, SetBlock, SetFrame
from ..model.errors import Reason, SetoutError
from ..model.frames import Frame, Placement
from ..model.solids import build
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
    solid = blocks.writable_solid(command.block)

    def write() -> None:
        previews.drop_on(obj.data)
        blocks.write(obj.data, command.block, solid)

    return write
