"""Whether a command may be applied. Every command passes through here before any is written."""

import bpy

from ...model import rotations
from ...model.errors import Reason, SetoutError
from ...model.frames import Frame
from ...model.geometry.tolerances import ROUNDING
from ...model.vectors import AXIS_NAMES, vec3
from .. import store
from ..store import groups, locks
from ..transform import channels, constraints


def is_linked(data: bpy.types.ID) -> bool:
    # Blender accepts a write to linked data, and forgets it on reload.
    return not data.is_editable or bool(data.override_library and data.override_library.is_system_override)


def check_local(obj: bpy.types.Object) -> None:
    if is_linked(obj):
        raise SetoutError(Reason.LINKED, f"'{obj.name}' is linked from another file. Make it local to edit it")


def check_object(obj: bpy.types.Object) -> None:
    check_local(obj)
    store.object_record(obj)
    if locks.is_locked(obj):
        raise SetoutError(Reason.LOCKED, f"'{obj.name}' is locked")
    if groups.is_open(obj):
        raise SetoutError(Reason.GROUPED, f"'{obj.name}' is open. Close the group first")


def check_mesh(obj: bpy.types.Object) -> None:
    check_object(obj)
    mesh = obj.data
    if is_linked(mesh) or mesh.override_library:
        raise SetoutError(Reason.LINKED, f"The mesh of '{obj.name}' is linked from another file. Make it local first")
    if mesh.users > 1:
        for other in bpy.data.objects:
            if other.data == mesh and locks.is_locked(other):
                raise SetoutError(Reason.LOCKED, f"'{obj.name}' shares its solid with '{other.name}', which is locked")


def check_object_mode(obj: bpy.types.Object) -> None:
    if obj.data.is_editmode:
        raise SetoutError(Reason.WRONG_MODE, f"'{obj.name}' is in Edit Mode")


def allowed_frame(obj: bpy.types.Object, old: Frame, new: Frame, *, yielding: bool) -> Frame:
    """The frame to write. Where Blender's per-axis locks object, a `yielding` change gives way; another is refused."""
    locked_axes = obj.lock_location[:]
    translation = vec3(
        was if locked else now for was, now, locked in zip(old.translation, new.translation, locked_axes, strict=True)
    )
    rotation = channels.within_rotation_locks(obj, old.rotation, new.rotation)
    if not yielding:
        for axis, (allowed, asked) in enumerate(zip(translation, new.translation, strict=True)):
            if abs(allowed - asked) > ROUNDING:
                raise SetoutError(Reason.LOCKED, f"The {AXIS_NAMES[axis]} location of '{obj.name}' is locked")
        if rotations.gap(rotation, new.rotation) > ROUNDING:
            raise SetoutError(Reason.LOCKED, f"The rotation of '{obj.name}' is locked about that axis")

    if obj.constraints or obj.animation_data:
        moved = [axis for axis in range(3) if abs(translation[axis] - old.translation[axis]) > ROUNDING]
        if moved:
            _check_free(obj, "location", set(moved) & set(constraints.driven_indices(obj, "location")))
        if rotation != old.rotation:
            _check_free(obj, "rotation", set(constraints.driven_indices(obj, channels.rotation_path(obj))))
    return Frame(translation, rotation)


def _check_free(obj: bpy.types.Object, channel: str, driven: set[int]) -> None:
    if driven:
        raise SetoutError(Reason.CONTROLLED, f"A driver sets the {channel} of '{obj.name}'")
    if constraint := constraints.overriding(obj, channel):
        raise SetoutError(Reason.CONTROLLED, f"The constraint '{constraint.name}' sets the {channel} of '{obj.name}'")
