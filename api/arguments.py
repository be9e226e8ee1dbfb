"""Checks on what scripts pass in, so that a slip gets a `SetoutError` that names it."""

from contextlib import suppress
from itertools import islice
from operator import attrgetter
from typing import Any

import bpy

from ..model.errors import Reason, SetoutError
from ..model.solids import limits
from ..model.solids.parameters import Flag
from ..scene.store import units

MOST_ITEMS = 1_000_000
_UID = attrgetter("session_uid")


class Metres(float):
    """A default that is the same size in any scene. A length that is given is in scene units."""


def in_scene_units(length: float) -> float:
    return limits.tidy(length * units.metre()) if isinstance(length, Metres) else length


def live_object(obj: object) -> bpy.types.Object:
    return live(obj, bpy.types.Object, "object")


def live_objects(objects: object) -> list[bpy.types.Object]:
    """Each once, in order."""
    found: dict[bpy.types.Object, None] = {}
    for index, obj in enumerate(listed(objects, "The objects")):
        try:
            found[live_object(obj)] = None
        except SetoutError as error:
            raise SetoutError(error.reason, f"Item {index} of the objects: {error}") from None
    return list(found)


def ids_of(objects: list[Any]) -> set[int]:
    """As `live_objects`, for a whole level's worth. A copy that Blender has evaluated has the id 0."""
    with suppress(ReferenceError):
        if set(map(type, objects)) == {bpy.types.Object} and 0 not in (ids := set(map(_UID, objects))):
            return ids
    return set(map(_UID, live_objects(objects)))


def flag(value: object, name: str) -> bool:
    return Flag(name, name=name).checked(value)


def live(data: Any, kind: Any, what: str) -> Any:
    try:
        if isinstance(data, kind):
            return data.original
    except ReferenceError:
        raise SetoutError(Reason.BAD_VALUE, f"The {what} has been deleted, or replaced by undo") from None
    raise SetoutError(Reason.BAD_VALUE, f"Expected a Blender {what}, not {type(data).__name__}")


def listed(values: Any, what: str) -> list[Any]:
    try:
        if not isinstance(values, str | bytes):
            found = list(islice(values, MOST_ITEMS + 1))
            if len(found) > MOST_ITEMS:
                raise SetoutError(Reason.OVER_LIMIT, f"{what} can number at most {MOST_ITEMS:,}")
            return found
    except (TypeError, OverflowError, ReferenceError):
        pass
    raise SetoutError(Reason.BAD_VALUE, f"{what} must be a list, not {type(values).__name__}")
