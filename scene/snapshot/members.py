"""Reading objects as the model takes them."""

from collections.abc import Callable, Hashable, Iterable

import bpy

from ...model.errors import SetoutError
from ...model.level.members import Member
from ..store import blocks, groups, identity, locks, maps, modifiers
from ..transform import placements
from ..transform.instancing import Layouts


def read(
    objects: Iterable[bpy.types.Object], id_of: Callable[[bpy.types.Object], Hashable] = lambda obj: obj
) -> list[Member]:
    objects = list(objects)
    if any(map(placements.needs_evaluation, objects)):
        bpy.context.view_layer.update()
    reader = placements.Reader()
    layouts = Layouts(reader)
    return [_member(obj, reader, layouts, id_of) for obj in objects]


def as_it_is(obj: bpy.types.Object) -> Member:
    """For drawing, during which Blender must not be asked to update the scene."""
    reader = placements.Reader()
    return _member(obj, reader, Layouts(reader), identity.of)


def _member(
    obj: bpy.types.Object, reader: placements.Reader, layouts: Layouts, id_of: Callable[[bpy.types.Object], Hashable]
) -> Member:
    block = trouble = None
    try:
        block = blocks.read_intact(obj) if blocks.has_record(obj) else None
    except SetoutError as error:
        trouble = error
    return Member(
        id_of(obj),
        obj.name,
        reader.read(obj),
        block,
        tuple(map(id_of, placements.lineage(obj.parent))),
        trouble,
        shared=block is not None and obj.data.users > 1,
        serial=obj.session_uid,
        bounds=layouts.bounds(obj),
        locked=locks.is_locked(obj),
        constrained=reader.shown(obj) if obj.constraints else None,
        is_symmetric=not obj.modifiers or modifiers.can_be_mirrored(obj),
        shaped_by=tuple((id_of(other), other.name) for other in modifiers.shaping(obj)) if obj.modifiers else (),
        is_anchor=maps.ZERO_KEY in obj,
        is_brush=block is not None and maps.BRUSH_KEY in obj.data,
        is_copy=block is None and groups.of(obj) is not None,
    )
