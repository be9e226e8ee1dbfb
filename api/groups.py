"""Linked groups. A copy is one object, which `duplicate`, `repeat` and `reflect` make more of."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager

import bpy

from ..model.errors import Reason, SetoutError
from ..model.frames import coordinates
from ..model.records import short_text
from ..model.vectors import Vector
from ..scene.edit import grouping, open_groups
from ..scene.store import groups
from .arguments import live_object, live_objects


def make_group(objects: Iterable[bpy.types.Object], name: str = "Group") -> bpy.types.Object:
    """Returns the first copy, which shows the objects where they stood."""
    return grouping.make(live_objects(objects), short_text(name, "The name") or "Group")


def edit_group(copy: bpy.types.Object) -> AbstractContextManager[list[bpy.types.Object]]:
    """For `with`. Gives the group's objects, standing where this copy stands. What is added meanwhile joins them."""
    groups.required(copy := live_object(copy))
    if not groups.is_open(copy):
        open_groups.check_editable(copy)
    return _editing(copy)


@contextmanager
def _editing(copy: bpy.types.Object) -> Iterator[list[bpy.types.Object]]:
    was_open = groups.is_open(copy)
    opened = open_groups.open_copy(copy)
    assert opened.stage is not None
    try:
        yield opened.stage.all_objects[:]
    finally:
        said = [text for _ in groups.opened()[opened.depth + was_open :] for text in open_groups.close()]
    if said:
        raise SetoutError(Reason.BAD_VALUE, said[0])


def ungroup(copy: bpy.types.Object) -> list[bpy.types.Object]:
    """Independent objects take the copy's place. Groups inside it stay groups."""
    return grouping.ungroup(live_object(copy))


def make_unique(copy: bpy.types.Object) -> None:
    """The copy gets a group of its own. Groups inside it stay linked."""
    grouping.make_unique([live_object(copy)])


def add_to_group(copy: bpy.types.Object, objects: Iterable[bpy.types.Object]) -> None:
    """They stay where they are, and every other copy gains them."""
    grouping.add(live_object(copy), live_objects(objects))


def remove_from_group(objects: Iterable[bpy.types.Object]) -> None:
    """Inside `edit_group`. They stay where they are, and every other copy loses them."""
    grouping.take_out(live_objects(objects))


def set_group_pivot(copy: bpy.types.Object, position: Vector) -> None:
    """Puts the copy's origin at a true position, and every other copy's at the same point of the group."""
    grouping.set_pivot(live_object(copy), coordinates(position, "The pivot"))
