"""Which objects have themselves been moved. Blender's list of updates also holds all that hangs from them, and for a
large family it takes longer to read than the update took."""

from collections.abc import Iterable

import bpy
import numpy as np

from ...model.vectors import Array
from ..store import identity, meshes

_last: Array | None = None
# Those of the small updates since. One may be back where it was, which the comparison would miss.
_noted: set[int] = set()


def note(updated: Iterable[bpy.types.ID]) -> None:
    _noted.update(identity.of(each) for each in updated if isinstance(each, bpy.types.Object))


def forget() -> None:
    global _last
    _last = None


def since_last_asked() -> list[bpy.types.Object] | None:
    """It may name some that have not moved. None if objects have come or gone."""
    global _last
    objects = bpy.data.objects
    # As bits, so that a NaN equals itself.
    before, _last = _last, meshes.values(objects, "location", np.float32, 3).view(np.int32)
    noted = set(_noted)
    _noted.clear()
    if before is None or len(before) != len(_last):
        return None
    moved = np.unique(np.flatnonzero(before != _last) // 3).tolist()
    # Indexing walks the list from its start.
    indexable = objects if len(moved) < 16 else objects[:]
    return [*(indexable[index] for index in moved), *filter(None, map(identity.find, noted))]
