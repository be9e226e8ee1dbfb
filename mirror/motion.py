"""Which objects have themselves been moved. Blender's list of updates also holds all that hangs from them,
and for a large family it takes longer to read than the update took."""

from collections.abc import Iterable

import bpy
import numpy as np

from ..model.vectors import Array
from . import meshes

_last: tuple[Array, Array] | None = None
# Those of the small updates since. One may be back where it was, which the comparison would miss.
_noted: set[int] = set()


def note(updated: Iterable[bpy.types.ID]) -> None:
    _noted.update(each.session_uid for each in updated)


def since_last_asked() -> list[bpy.types.Object] | None:
    """None if objects have come, gone or changed their order, which a new name does."""
    global _last
    objects = bpy.data.objects
    uids = meshes.values(objects, "session_uid", np.int32)
    # As bits, so that a NaN equals itself.
    locations = meshes.values(objects, "location", np.float32, 3).view(np.int32).reshape(-1, 3)
    before, _last = _last, (uids, locations)
    noted = np.isin(uids, list(_noted))
    _noted.clear()
    if before is None or not np.array_equal(before[0], uids):
        return None
    moved = np.flatnonzero(noted | (before[1] != locations).any(axis=1)).tolist()
    # Indexing walks the list from its start.
    indexable = objects if len(moved) < 16 else objects[:]
    return [indexable[index] for index in moved]
