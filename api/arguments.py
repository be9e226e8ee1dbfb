"""Checks on what scripts pass in, so that a slip gets a `SetoutError` that names it."""

from typing import Any

import bpy

from ..model.errors import Reason, SetoutError


def live_object(obj: object) -> bpy.types.Object:
    try:
        if isinstance(obj, bpy.types.Object):
            return obj.original
    except ReferenceError:
        raise SetoutError(Reason.BAD_VALUE, "The object has been deleted, or replaced by undo") from None
    raise SetoutError(Reason.BAD_VALUE, f"Expected a Blender object, not {type(obj).__name__}")


def listed(values: Any, what: str) -> list[Any]:
    try:
        if not isinstance(values, str | bytes):
            return list(values)
    except TypeError:
        pass
    raise SetoutError(Reason.BAD_VALUE, f"{what} must be a list, not {type(values).__name__}")


def one_of(value: object, choices: tuple[str, ...], what: str) -> str:
    if isinstance(value, str) and value.upper() in choices:
        return value.upper()
    raise SetoutError(Reason.BAD_VALUE, f"{what} must be one of {', '.join(choices)}, not {value!r}")
