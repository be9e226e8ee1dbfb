"""Which of an object's constraints and drivers have a say in its location or rotation."""

from collections.abc import Iterator

import bpy

# These act like a parent: the object's own values still count.
_CARRYING = {"CHILD_OF", "ARMATURE", "FOLLOW_PATH"}
_ONLY_SCALE = {"COPY_SCALE", "LIMIT_SCALE", "MAINTAIN_VOLUME"}
_ONLY_LOCATION = {"COPY_LOCATION", "LIMIT_LOCATION", "LIMIT_DISTANCE", "CLAMP_TO", "FLOOR"}
_ONLY_ROTATION = {"COPY_ROTATION", "LIMIT_ROTATION", "TRACK_TO", "DAMPED_TRACK", "LOCKED_TRACK", "STRETCH_TO"}
_HARMLESS = {"location": _CARRYING | _ONLY_SCALE | _ONLY_ROTATION, "rotation": _CARRYING | _ONLY_SCALE | _ONLY_LOCATION}


def carrying(obj: bpy.types.Object) -> bpy.types.Constraint | None:
    return next((constraint for constraint in active(obj) if constraint.type in _CARRYING), None)


def overriding(obj: bpy.types.Object, channel: str) -> bpy.types.Constraint | None:
    """The first constraint that would defeat an edit of "location" or "rotation"."""
    return next((constraint for constraint in active(obj) if constraint.type not in _HARMLESS[channel]), None)


def driven_indices(obj: bpy.types.Object, path: str) -> list[int]:
    drivers = obj.animation_data.drivers if obj.animation_data else ()
    return [curve.array_index for curve in drivers if curve.data_path == path and not curve.mute]


def active(obj: bpy.types.Object) -> Iterator[bpy.types.Constraint]:
    for constraint in obj.constraints:
        has_target = getattr(constraint, "target", True) is not None
        if constraint.enabled and constraint.influence > 0 and has_target:
            yield constraint
