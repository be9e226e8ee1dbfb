"""An object's float32 rotation channels, in whichever mode the user keeps them."""

import math

import bpy
import numpy as np

from ...model import rotations
from ...model.errors import SetoutError
from ...model.geometry.tolerances import FLOAT32, ROUNDING
from ...model.rotations import IDENTITY, Quat


def rotation_path(obj: bpy.types.Object) -> str:
    return {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}.get(
        obj.rotation_mode, "rotation_euler"
    )


def read_rotation(obj: bpy.types.Object) -> tuple[Quat, float]:
    """The rotation that Blender shows, and how much of a difference from it is only rounding."""
    mode = obj.rotation_mode
    try:
        if mode == "QUATERNION":
            return rotations.normalised(obj.rotation_quaternion[:]), FLOAT32
        if mode == "AXIS_ANGLE":
            angle, *axis = obj.rotation_axis_angle
            return rotations.about(axis, math.degrees(_as_typed(angle))), FLOAT32 * (1 + abs(angle) / 2)
        angles = [_as_typed(angle) for angle in obj.rotation_euler]
        return rotations.from_euler(angles, mode), FLOAT32 * (1 + max(map(abs, angles)) / 2)
    except (SetoutError, ValueError):
        # A zero quaternion or axis, which Blender allows.
        return IDENTITY, FLOAT32


def read_delta_rotation(obj: bpy.types.Object) -> Quat:
    mode = obj.rotation_mode
    if mode == "AXIS_ANGLE":
        return IDENTITY
    if mode == "QUATERNION":
        try:
            return rotations.normalised(obj.delta_rotation_quaternion[:])
        except SetoutError:
            return IDENTITY
    return rotations.from_euler([_as_typed(angle) for angle in obj.delta_rotation_euler], mode)


def rotation_values(obj: bpy.types.Object, rotation: Quat) -> tuple[float, ...]:
    """The channel values for a rotation, as close to the present ones as it allows."""
    mode = obj.rotation_mode
    if mode == "QUATERNION":
        flipped = np.dot(rotation, obj.rotation_quaternion[:]) < 0
        return tuple(-value for value in rotation) if flipped else rotation
    if mode == "AXIS_ANGLE":
        axis, angle = rotations.to_axis_angle(rotation)
        return (angle, *axis)
    return rotations.to_euler(rotation, mode, np.nan_to_num(obj.rotation_euler[:]).tolist())


def within_rotation_locks(obj: bpy.types.Object, old: Quat, new: Quat) -> Quat:
    """`new`, with the channels that Blender's per-axis locks protect kept as they are in `old`."""
    locks = obj.lock_rotation[:]
    mode = obj.rotation_mode
    by_component = mode in ("QUATERNION", "AXIS_ANGLE") and obj.lock_rotations_4d
    if by_component:
        locks = (obj.lock_rotation_w, *locks)
    if not any(locks):
        return new
    if all(locks):
        return old
    if by_component:
        before, after = rotation_values(obj, old), rotation_values(obj, new)
    else:
        order = mode if len(mode) == 3 else "XYZ"
        before = rotations.to_euler(old, order, np.nan_to_num(obj.rotation_euler[:]).tolist())
        after = rotations.to_euler(new, order, before)
    kept = [was if locked else now for was, now, locked in zip(before, after, locks, strict=True)]
    if not by_component:
        allowed = rotations.from_euler(kept, order)
    elif not any(kept if mode == "QUATERNION" else kept[1:]):
        return old
    elif mode == "QUATERNION":
        allowed = rotations.normalised(kept)
    else:
        allowed = rotations.about(kept[1:], math.degrees(kept[0]))
    return next((same for same in (new, old) if rotations.gap(allowed, same) < ROUNDING), allowed)


def _as_typed(radians: float) -> float:
    """90 degrees typed into Blender is 90.0000025 in float32. Gives the round angle back where there is one."""
    if not radians or not math.isfinite(radians):
        return 0.0
    typed = math.radians(round(math.degrees(radians), 2))
    return typed if float(np.float32(typed)) == radians else radians
