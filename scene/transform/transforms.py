"""Writing a frame into an object, and putting the object back exactly as it was."""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...model import rotations
from ...model.errors import Reason, SetoutError
from ...model.frames import MAX_COORDINATE, Frame, Placement
from ...model.geometry.tolerances import LAST_DIGITS
from ...model.records import ObjectRecord, Parentage
from ...model.vectors import ZERO, Vec3
from .. import store
from ..origin import origins
from . import channels, placements

_CHANNELS = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle")


@dataclass(frozen=True)
class Snapshot:
    """Blender's raw values. Writing the old frame anew could give other Euler angles, or add a record."""

    channels: tuple[tuple[float, ...], ...]
    record: Any


def snapshot(obj: bpy.types.Object) -> Snapshot:
    return Snapshot(tuple(getattr(obj, path)[:] for path in _CHANNELS), store.read(obj))


def restore(obj: bpy.types.Object, saved: Snapshot) -> None:
    if snapshot(obj) == saved:
        return
    for path, values in zip(_CHANNELS, saved.channels, strict=True):
        if getattr(obj, path)[:] != values:
            setattr(obj, path, values)
    store.write(obj, saved.record)
    store.raise_revision()


def is_storable(placement: Placement) -> bool:
    """A record past the limits could not be read back. Blender's own channels take any value, NaN included."""
    values = (*placement.frame.translation, *placement.position)
    return all(abs(value) <= MAX_COORDINATE for value in values) and bool(np.isfinite(placement.mount.linear).all())


def check_storable(obj: bpy.types.Object, placement: Placement) -> None:
    if not is_storable(placement):
        raise SetoutError(Reason.OVER_LIMIT, f"The position of '{obj.name}' must be within {MAX_COORDINATE:g} of zero")


def write(obj: bpy.types.Object, placement: Placement, origin: Vec3 | None = None) -> None:
    """Stores the doubles and mirrors them. A channel that already shows its value is left alone."""
    old = store.readable_record(obj)
    if origin is None:
        origin = origins.of_object(obj, old).position
    frame = placement.frame
    parentage = None
    if obj.parent:
        world = Frame(placement.position, placement.orientation)
        parentage = Parentage(obj.parent.name, placements.parent_inverse(obj), world)

    location = tuple(np.subtract(frame.translation, ZERO if obj.parent else origin).astype(np.float32).tolist())
    if obj.location[:] != location:
        obj.location = location
    shown, noise = channels.read_rotation(obj)
    unturned = old is not None and old.frame.rotation == frame.rotation
    if rotations.gap(shown, frame.rotation) > (noise if unturned else LAST_DIGITS):
        setattr(obj, channels.rotation_path(obj), channels.rotation_values(obj, frame.rotation))
    store.write(obj, ObjectRecord(frame, origin, parentage, old.flags_before_lock if old else None).to_plain())
