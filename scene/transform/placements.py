"""Reading where an object is: the stored doubles where they still stand, Blender's values where it has edited them.

Reading never writes.
"""

import math
from collections.abc import Container
from dataclasses import replace
from functools import cached_property

import bpy
import numpy as np

from ...model import rotations
from ...model.errors import SetoutError
from ...model.frames import Frame, Mount, Placement
from ...model.geometry.tolerances import FLOAT32
from ...model.records import ObjectRecord
from ...model.vectors import ZERO, Vec3, Vector, vec3
from .. import store
from ..origin import origins
from . import channels, constraints, keyframes, mounts

# From here on, float32's steps are about a thousandth of a unit.
COARSE = 8192.0


def read(obj: bpy.types.Object) -> Placement:
    """The object's frame and mount. A constraint that overrides them is not included: see `shown`."""
    return Reader().read(obj)


def mount_of(obj: bpy.types.Object) -> Mount:
    return read(obj).mount


def shown(obj: bpy.types.Object) -> Placement:
    """Where the object really is. Only float32 is known of what a constraint decides."""
    return Reader().shown(obj)


def needs_evaluation(obj: bpy.types.Object) -> bool:
    """Whether reading it uses something that Blender computes, which is stale until the view layer is updated."""
    return any(each.constraints or (each.parent and not mounts.hangs_plainly(each)) for each in lineage(obj))


def lineage(obj: bpy.types.Object | None) -> list[bpy.types.Object]:
    """The object, its parent, and so on up."""
    return _downward(obj, ())[::-1]


def parent_inverse(obj: bpy.types.Object) -> tuple[float, ...]:
    return tuple(value for row in obj.matrix_parent_inverse for value in row)


def hangs_as_recorded(obj: bpy.types.Object, record: ObjectRecord) -> bool:
    if not (obj.parent and record.parent):
        return not obj.parent and not record.parent
    return obj.parent.name == record.parent.name and parent_inverse(obj) == record.parent.inverse


def last_location(record: ObjectRecord) -> Vec3:
    """Blender's location when Setout last wrote or saw it."""
    written = np.subtract(record.frame.translation, ZERO if record.parent else record.origin)
    return record.seen or vec3(written.astype(np.float32))


def has_moved(obj: bpy.types.Object) -> bool:
    """Whether it has left its `last_location`. This is asked of every object, so it is told from the raw property."""
    try:
        stored = obj[store.KEY]
        base = ZERO if "parent" in stored else stored["origin"]
        written = np.array([a - b for a, b in zip(stored["frame"], base, strict=False)], dtype=np.float32)
        return bool(obj.location[:] != tuple(stored.get("seen", written.tolist())))
    except (KeyError, TypeError, ValueError, IndexError):
        return False


def is_georeferenced(position: Vec3, mirrored_at: Vec3, origin: Vec3) -> bool:
    """Whether a position means anything under another origin. From a scene without one, only map coordinates do."""
    return mirrored_at != ZERO or math.hypot(*position) > max(COARSE, math.dist(position, origin))


def keeps_true_place(obj: bpy.types.Object, record: ObjectRecord, origin: origins.Origin) -> bool:
    """For a root that was mirrored against another origin: whether its record holds, rather than where it is seen.

    It does after an append, a paste or BlenderGIS's first import. It does not if Blender has placed the object since,
    as an asset drop does, nor for a linked object, which can never be mirrored anew.
    """
    if obj.library or (record.origin == origin.stored and origin.record.srid is not None):
        return False
    left_alone = obj.location[:] == last_location(record) or keyframes.animates_location(obj)
    return left_alone and is_georeferenced(record.frame.translation, record.origin, origin.position)


class Reader:
    """Works each object out once, from the root down. It is stale once anything has moved.

    `origin` is that of all the objects that it will be asked about, if the caller knows it.
    """

    def __init__(self, origin: origins.Origin | None = None, *, follow_history: bool = True) -> None:
        self._origin, self._follow_history = origin, follow_history
        self._known: dict[bpy.types.Object, tuple[Placement, origins.Origin]] = {}
        self._chains: dict[bpy.types.Object | None, tuple[int, float]] = {None: (0, 0.0)}

    def read(self, obj: bpy.types.Object) -> Placement:
        for each in _downward(obj, self._known):
            record, parent = store.readable_record(each), each.parent
            origin = self._known[parent][1] if parent else self._origin or origins.of_object(each, record)
            mount = mounts.read(each, origin.position, self.shown(parent) if parent else None)
            scale = vec3(own * delta for own, delta in zip(each.scale, each.delta_scale, strict=True))
            self._known[each] = Placement(self._reconciled(each, record, origin, mount), mount, scale), origin
        return self._known[obj][0]

    def origin(self, obj: bpy.types.Object) -> Vec3:
        self.read(obj)
        return self._known[obj][1].position

    def shown(self, obj: bpy.types.Object) -> Placement:
        placement = self.read(obj)
        if not obj.constraints:
            return placement
        moves, turns = constraints.overriding(obj, "location"), constraints.overriding(obj, "rotation")
        if not (moves or turns):
            return placement
        matrix = np.array(obj.matrix_world, dtype=np.float64)
        position = vec3(self.origin(obj) + matrix[:3, 3]) if moves else placement.position
        return Placement(mount=Mount(anchor=position, linear=matrix[:3, :3]))

    def _reconciled(
        self, obj: bpy.types.Object, record: ObjectRecord | None, origin: origins.Origin, mount: Mount
    ) -> Frame:
        location = vec3(obj.location)
        rotation, noise = channels.read_rotation(obj)
        base = ZERO if obj.parent else origin.position
        # An override gets its library's record back on loading, and that knows nothing of this file's origin.
        if record is None or (obj.override_library and not obj.parent and record.origin != base):
            return Frame(vec3(np.add(base, location)), rotation)

        stored = record.frame
        stored_base = ZERO if record.parent else record.origin
        written = np.subtract(stored.translation, stored_base)
        untouched = written.astype(np.float32) == np.array(location, dtype=np.float32)
        if rotations.gap(rotation, stored.rotation) <= noise:
            rotation = stored.rotation

        rehung = not hangs_as_recorded(obj, record)
        if rehung and obj.parent and record.parent and parent_inverse(obj) == record.parent.inverse:
            # The parent has only been renamed, unless Blender has also rewritten the location.
            rehung = not (untouched.all() or location == record.seen)
        if not rehung and (obj.parent or record.origin == base or keeps_true_place(obj, record, origin)):
            return Frame(vec3(np.where(untouched, stored.translation, np.add(stored_base, location))), rotation)

        # Blender has reparented the object, or BlenderGIS has shifted it. Either means to leave it where it was.
        translation = base + np.where(untouched, written, location)
        if record.seen is not None:
            unmoved = written.astype(np.float32) == record.seen
            seen = np.where(unmoved, stored.translation, np.add(stored_base, record.seen))
            stored = Frame(vec3(seen), stored.rotation)
        former_parent = bpy.data.objects.get(record.parent.name) if record.parent and record.parent.name else None
        former = self._former_place(replace(record, frame=stored), former_parent)
        if former is None:
            return Frame(vec3(translation), rotation)
        try:
            kept = np.array(mount.to_local(former.translation) if rehung else stored.translation)
        except SetoutError:
            return Frame(vec3(translation), rotation)
        gaps = np.abs(kept - base - location)
        stayed = gaps <= FLOAT32 * np.maximum(np.maximum(np.abs(written), np.abs(location)), 1.0)
        if rehung:
            # Blender's matrix products spread the largest number's rounding over all three axes, once per ancestor.
            depths, farthest = zip(self._chain(obj.parent), self._chain(former_parent), strict=True)
            steps = 2 + sum(depths)
            around = _largest(np.subtract(former.translation, origin.position), written, mount.offset)
            stretch = float(np.abs(mount.inverse).sum(axis=1).max())
            size = max(_largest(written, location), stretch * max(around, *farthest))
            stayed |= gaps.max() <= FLOAT32 * size * steps / 2
            kept_rotation = rotations.normalised(rotations.compose(rotations.inverse(mount.rotation), former.rotation))
            if rotations.gap(rotation, kept_rotation) <= 2 * steps * noise:
                rotation = kept_rotation
        return Frame(vec3(np.where(stayed, kept, translation)), rotation)

    def _former_place(self, record: ObjectRecord, parent: bpy.types.Object | None) -> Frame | None:
        """The world frame that the object would have, had it been left hanging as recorded, if that is known."""
        if record.parent is None:
            return record.frame
        # Only one step back is followed: the former parent may by now be this object's child.
        if parent is None or parent.type == "ARMATURE" or not self._follow_history:
            return record.parent.world if record.seen is None else None
        inverse = np.reshape(record.parent.inverse, (4, 4))
        former = Placement(record.frame, self._without_history.shown(parent).carrying(inverse[:3, :3], inverse[:3, 3]))
        return Frame(former.position, former.orientation)

    @cached_property
    def _without_history(self) -> "Reader":
        return Reader(follow_history=False)

    def _chain(self, obj: bpy.types.Object | None) -> tuple[int, float]:
        """How many objects its lineage has, and the largest coordinate of their locations."""
        for each in _downward(obj, self._chains):
            depth, farthest = self._chains[each.parent]
            self._chains[each] = depth + 1, max(farthest, *map(abs, each.location))
        return self._chains[obj]


def _downward(obj: bpy.types.Object | None, known: Container[object]) -> list[bpy.types.Object]:
    """The part of the object's lineage that is not known yet, parents first."""
    found = []
    while obj and obj not in known:
        found.append(obj)
        obj = obj.parent
    return found[::-1]


def _largest(*vectors: Vector) -> float:
    return max(1.0, float(np.abs(np.array(vectors)).max()))
