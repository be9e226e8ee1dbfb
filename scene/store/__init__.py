"""The one custom property that Setout keeps on an Object, a Mesh or a Scene, and the model's revision."""

from typing import Any

import bpy

from ...model.errors import SetoutError
from ...model.records import ObjectRecord

KEY = "setout"

_revision = 0
# One command asks for the same records several times, an object's and its ancestors'. They are kept by their text,
# since 1 == 1.0 == True and only one is a version.
_last_read: dict[str, ObjectRecord] = {}
_MOST_KEPT = 256


def revision() -> int:
    return _revision


def raise_revision() -> None:
    global _revision
    _revision += 1


def read(owner: bpy.types.ID) -> Any:
    stored = owner.get(KEY)
    return stored.to_dict() if hasattr(stored, "to_dict") else stored


def write(owner: bpy.types.ID, plain: Any) -> None:
    # Assigning over an old value would keep its type, and ints or float32 there would round the doubles.
    if KEY in owner:
        del owner[KEY]
    if plain is not None:
        owner[KEY] = plain


def object_record(obj: bpy.types.Object) -> ObjectRecord | None:
    """Raises if the record is damaged or from a newer format."""
    plain = read(obj)
    if plain is None:
        return None
    try:
        if (text := repr(plain)) not in _last_read:
            if len(_last_read) >= _MOST_KEPT:
                _last_read.clear()
            _last_read[text] = ObjectRecord.from_plain(plain)
        return _last_read[text]
    except SetoutError as error:
        raise SetoutError(error.reason, f"'{obj.name}': {error}") from None


def readable_record(obj: bpy.types.Object) -> ObjectRecord | None:
    """For readers that can make do with Blender's own values, so that one bad record spoils nothing else."""
    try:
        return object_record(obj)
    except SetoutError:
        return None
