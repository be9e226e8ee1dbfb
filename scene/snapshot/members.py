"""Objects as the level edits take them."""

from collections.abc import Callable, Hashable, Iterable

import bpy
import numpy as np

from ...model.errors import SetoutError
from ...model.frames import Placement
from ...model.level.members import Member
from .. import store
from ..store import blocks
from ..transform import placements


def read(
    objects: Iterable[bpy.types.Object], id_of: Callable[[bpy.types.Object], Hashable] = lambda obj: obj
) -> list[Member]:
    objects = list(objects)
    if any(map(placements.needs_evaluation, objects)):
        bpy.context.view_layer.update()
    reader = placements.Reader()
    return [_member(obj, reader.read(obj), id_of) for obj in objects]


def holding(links: Iterable[str]) -> list[bpy.types.Object]:
    """The scene's blocks that may have an opening with one of these links. Their records are searched, not parsed."""
    marks = [f'"link":"{link}"' for link in links]
    records = ((obj, obj.data[store.KEY]) for obj in bpy.context.scene.objects if blocks.has_record(obj))
    texts = ((obj, record.get("block")) for obj, record in records if hasattr(record, "keys"))
    return [obj for obj, text in texts if isinstance(text, str) and any(mark in text for mark in marks)]


def _member(obj: bpy.types.Object, placement: Placement, id_of: Callable[[bpy.types.Object], Hashable]) -> Member:
    block = trouble = None
    try:
        block = blocks.read_intact(obj) if blocks.has_record(obj) else None
    except SetoutError as error:
        trouble = (error, np.array(obj.bound_box))
    ancestors = tuple(map(id_of, placements.lineage(obj.parent)))
    return Member(id_of(obj), obj.name, placement, block, ancestors, trouble, bool(block) and obj.data.users > 1)
