"""Groups. One is a collection that is in no scene, and a copy is an empty that instances it."""

from collections.abc import Iterator
from typing import NamedTuple

import bpy
from bpy.types import Collection, Object

from ...model.errors import Reason, SetoutError
from ...model.level.parts import DEEPEST

# On a collection that Setout has made. Its objects are placed from the group's pivot, under no working origin.
KEY = "setout_group"
# On a group while it is open. It is data so that undo carries it.
OPEN_KEY = "setout_open"


class Opened(NamedTuple):
    """The user may have deleted any of these but the group."""

    group: Collection
    depth: int
    copy: Object | None
    # In the scene, with the group's objects in it.
    stage: Collection | None
    # Stands where the copy does, and they hang from it.
    root: Object | None
    # All that the group holds meanwhile: an instance of the stage, turned back.
    link: Object | None


def of(obj: Object) -> Collection | None:
    """The group that the object is a copy of. Any collection will do, such as a kit from a library."""
    group = obj.instance_collection if obj.type == "EMPTY" else None
    return group if group and (obj.instance_type == "COLLECTION" or is_open(obj)) else None


def shown_by(obj: Object) -> Collection | None:
    """None for the copy that is open, whose place the real objects take."""
    return obj.instance_collection if obj.instance_type == "COLLECTION" and obj.type == "EMPTY" else None


def required(obj: Object) -> Collection:
    if (group := of(obj)) is None:
        raise SetoutError(Reason.BAD_VALUE, f"'{obj.name}' is not a copy of a group")
    return group


def is_open(obj: Object) -> bool:
    group = obj.instance_collection
    return group is not None and obj.instance_type == "NONE" and OPEN_KEY in group


def opened() -> list[Opened]:
    """The outermost first."""
    found = [_opened(group) for group in bpy.data.collections if OPEN_KEY in group and not group.library]
    return sorted(found, key=lambda each: each.depth)


def _opened(group: Collection) -> Opened:
    stored = group[OPEN_KEY] if hasattr(group[OPEN_KEY], "keys") else {}
    kinds = {"depth": int, "copy": Object, "stage": Collection, "root": Object, "link": Object}
    depth, *data = (value if isinstance(value := stored.get(key), kind) else None for key, kind in kinds.items())
    return Opened(group, depth or 0, *data)


def stage() -> Collection | None:
    """Where the objects are of the group that is being edited, if one is in this scene."""
    stack = opened()
    return stack[-1].stage if stack and stack[-1].stage in bpy.context.scene.collection.children_recursive else None


def within_reach() -> set[int] | None:
    """The ids of those objects."""
    return {obj.session_uid for obj in own.all_objects} if (own := stage()) else None


def copies(group: Collection) -> list[Object]:
    """Wherever they are in the file, the oldest first."""
    found = (obj for obj in bpy.data.objects if obj.instance_collection == group)
    return sorted(filter(of, found), key=lambda obj: obj.session_uid)


def nested(group: Collection) -> Iterator[tuple[Collection, int]]:
    """It and each group inside it, with how deep that lies."""
    layer, depth = {group}, 1
    while layer and depth <= 2 * DEEPEST:
        yield from ((each, depth) for each in layer)
        layer, depth = {inner for each in layer for obj in each.all_objects if (inner := of(obj))}, depth + 1


def holds(obj: Object, group: Collection) -> bool:
    """Whether the object is a copy of the group, or has one inside it."""
    return (own := of(obj)) is not None and any(each == group for each, _ in nested(own))


def is_read_only(group: Collection) -> bool:
    return bool(group.library or group.override_library)


def new(name: str) -> Collection:
    group = bpy.data.collections.new(name)
    group[KEY] = 1
    return group


def members() -> set[Object]:
    """Of all the groups that Setout has made."""
    return {obj for group in bpy.data.collections if KEY in group for obj in group.all_objects}
