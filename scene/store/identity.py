"""Objects by `session_uid`, which survives renaming and undo. A held reference does not survive undo."""

import bpy

from ...model.level.parts import owner_of

_known: dict[int, bpy.types.Object] = {}


def of(obj: bpy.types.Object) -> int:
    uid: int = obj.session_uid
    _known[uid] = obj
    return uid


def find(uid: int) -> bpy.types.Object | None:
    """A part's id finds the copy that it is in."""
    uid = owner_of(uid)
    try:
        if _known[uid].session_uid == uid:
            return _known[uid]
    except (KeyError, ReferenceError):
        pass
    _known.clear()
    _known.update((obj.session_uid, obj) for obj in bpy.data.objects)
    return _known.get(uid)


def forget() -> None:
    _known.clear()
