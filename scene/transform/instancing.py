"""Where a group's objects are in the group, in doubles. Blender's own instances have float32 matrices."""

from collections.abc import Iterator
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Collection, Object

from ...model.geometry.rays import box_corners
from ...model.vectors import ZERO, Array, Vec3, vec3
from .. import store
from ..store import groups
from . import placements

WITHOUT_EXTENT = ("EMPTY", "LIGHT", "CAMERA", "SPEAKER", "LIGHT_PROBE")


class Inside(NamedTuple):
    # The copies that lead to it, and then the object.
    path: tuple[Object, ...]
    # From the object's space to the group's, and to that of the innermost group that it is in.
    matrix: Array
    innermost: Array


class Layouts:
    """Works each group out once. It is stale once anything has moved."""

    def __init__(self, reader: placements.Reader | None = None) -> None:
        self._reader = reader or placements.Reader()
        self._known: dict[Collection, list[Inside]] = {}
        self._bounds: dict[Collection, tuple[Vec3, Vec3]] = {}

    def of(self, group: Collection) -> list[Inside]:
        """All that a copy shows, the copies of inner groups and their objects included."""
        if group not in self._known:
            # Empty meanwhile, which ends a group that contains itself.
            self._known[group] = []
            self._known[group] = [each for obj in dict.fromkeys(shown_in(group)) for each in self._from(obj, group)]
        return self._known[group]

    def bounds(self, shown: Object) -> tuple[Vec3, Vec3]:
        """Of any object, in its own space. A copy's hold all that it shows."""
        if shown.type not in WITHOUT_EXTENT:
            corners = shown.bound_box
            return corners[0][:], corners[6][:]
        if (group := groups.shown_by(shown)) is None:
            return ZERO, ZERO
        if group not in self._bounds:
            boxes = [
                box_corners(*self.bounds(obj)) @ matrix[:3, :3].T + matrix[:3, 3]
                for (*_, obj), matrix, _ in self.of(group)
                if obj.type not in WITHOUT_EXTENT
            ]
            points = np.concatenate(boxes or [[ZERO]])
            self._bounds[group] = vec3(points.min(axis=0)), vec3(points.max(axis=0))
        return self._bounds[group]

    def matrix(self, obj: Object, group: Collection) -> Array:
        placement, matrix = self._reader.shown(obj), np.identity(4)
        mount, pivot = placement.mount, pivot_of(group, self._reader.origin(obj))
        matrix[:3, :3] = placement.linear
        matrix[:3, 3] = np.subtract(mount.anchor, pivot) + mount.reach(placement.frame.translation)
        return matrix

    def _from(self, obj: Object, group: Collection) -> Iterator[Inside]:
        matrix = self.matrix(obj, group)
        yield Inside((obj,), matrix, matrix)
        if inner := groups.shown_by(obj):
            for each in self.of(inner):
                whole = matrix @ each.matrix
                # What an open group holds is only the way to its objects.
                is_own = groups.OPEN_KEY in group and len(each.path) == 1
                yield Inside((obj, *each.path), whole, whole if is_own else each.innermost)


def pivot_of(group: Collection, origin: Vec3) -> Vec3:
    """The point that a copy stands on, as its objects have it under their origin."""
    record, offset = store.readable_record(group), group.instance_offset[:]
    if record and record.origin == origin and placements.last_location(record) == offset:
        return record.frame.translation
    return vec3(np.add(origin, offset))


def shown_in(collection: bpy.types.Collection) -> Iterator[Object]:
    if not collection.hide_viewport:
        yield from (obj for obj in collection.objects if not obj.hide_viewport)
        for child in collection.children:
            yield from shown_in(child)
