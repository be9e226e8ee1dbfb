"""Checks on what scripts pass in, so that a slip gets a `SetoutError` that names it."""

from typing import Any

import bpy

from ..model.errors import Reason, SetoutError


def live_object(obj: object) -> bpy.types.Object:
    return live(obj, bpy.types.Object, "object")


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
            return list(values)
    except (TypeError, OverflowError, ReferenceError):
        pass
    raise SetoutError(Reason.BAD_VALUE, f"{what} must be a list, not {type(values).__name__}")
