"""What would not go along when every root is shifted, because something ties it to Blender's zero."""

from collections.abc import Container

import bpy

from ..edit import guards
from ..transform import constraints, keyframes

_BLIND_TO_PLACE = {"COPY_ROTATION", "LIMIT_ROTATION", "COPY_SCALE", "LIMIT_SCALE", "MAINTAIN_VOLUME"}
_LIMITS = [f"use_{end}_{axis}" for end in ("min", "max") for axis in "xyz"]
# Shift the owner and the target alike, and the result shifts with them.
_RELATIVE = {
    *("COPY_LOCATION", "COPY_TRANSFORMS", "LIMIT_DISTANCE", "FLOOR", "CLAMP_TO", "SHRINKWRAP", "PIVOT"),
    *("TRACK_TO", "DAMPED_TRACK", "LOCKED_TRACK", "STRETCH_TO"),
}


def obstacle(obj: bpy.types.Object, shifted: Container[bpy.types.Object]) -> tuple[str, str] | None:
    """Why the object would not keep its true place, and the cure. `shifted` holds children as well as roots."""
    if not obj.parent and guards.is_linked(obj):
        return "is linked", "Make linked objects local, or link their collection as an instance"
    if not obj.parent and keyframes.animates_location(obj):
        return "is animated", "Parent animated objects to an empty"
    if not (obj.constraints or obj.animation_data):
        return None
    for constraint in constraints.active(obj):
        if not _goes_along(obj, constraint, shifted):
            cure = "Apply or remove such a constraint, or give its owner a parent and let it work in Local Space"
            return f"has the constraint '{constraint.name}'", cure
    for curve in obj.animation_data.drivers if obj.animation_data else ():
        if not curve.mute and any(_reads_a_place(variable, shifted) for variable in curve.driver.variables):
            return "has a driver that reads a place", "Let such a driver read the local location of a child"
    return None


def _goes_along(obj: bpy.types.Object, constraint: bpy.types.Constraint, shifted: Container[bpy.types.Object]) -> bool:
    if constraint.type in _BLIND_TO_PLACE:
        return True
    if constraint.type == "LIMIT_LOCATION" and obj.parent and not any(getattr(constraint, use) for use in _LIMITS):
        return True
    if constraint.type == "ARMATURE":
        return all(each.target is None or each.target in shifted for each in constraint.targets)
    target, bone = getattr(constraint, "target", None), getattr(constraint, "subtarget", "")
    owner_shifts = _sees_shift(obj, "", constraint.owner_space)
    target_shifts = target in shifted and _sees_shift(target, bone, constraint.target_space)
    if not (owner_shifts and target_shifts):
        return owner_shifts == target_shifts
    adds = getattr(constraint, "use_offset", False) or getattr(constraint, "mix_mode", "REPLACE") != "REPLACE"
    inverts = any(getattr(constraint, f"invert_{axis}", False) for axis in "xyz")
    return constraint.type in _RELATIVE and not (adds or inverts)


def _sees_shift(obj: bpy.types.Object, bone: str, space: str) -> bool:
    """A root's local space is the world's."""
    return space == "WORLD" or not (space == "CUSTOM" or obj.parent or bone)


def _reads_a_place(variable: bpy.types.DriverVariable, shifted: Container[bpy.types.Object]) -> bool:
    source = variable.targets[0]
    if source.id not in shifted:
        return False
    if variable.type == "TRANSFORMS":
        space = source.transform_space.removesuffix("_SPACE")
        return source.transform_type.startswith("LOC") and _sees_shift(source.id, source.bone_target, space)
    return variable.type == "SINGLE_PROP" and source.data_path.startswith("location") and not source.id.parent
