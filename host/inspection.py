"""What the sidebar and the operators need to know about the scene, read without changing it."""

import bpy
import numpy as np

from ..mirror import blocks, origins, selection, store, units
from ..model import rotations
from ..model.errors import SetoutError
from ..model.solids import kernel_problem
from ..model.vectors import Vec3, vec3
from ..session.world import Subject

_MILLIMETRE = 0.001

as_typed = units.as_typed
primary_object = selection.primary
selected_objects = selection.objects
missing_kernel = kernel_problem


def problem_with(obj: bpy.types.Object) -> SetoutError | None:
    """Why the object's stored data cannot be used as it stands."""
    try:
        store.object_record(obj)
        if blocks.has_record(obj) and not obj.data.is_editmode:
            blocks.read_intact(obj)
    except SetoutError as error:
        return error
    return None


def origin_problem(scene: bpy.types.Scene) -> SetoutError | None:
    return origins.of_scene(scene).problem


def is_under_another_origin(obj: bpy.types.Object) -> bool:
    """True for an object that could not be mirrored anew: it is animated, or also in a scene with another origin."""
    record = store.readable_record(obj)
    if record is None or obj.parent or obj.library:
        return False
    return record.origin != origins.of_scene(bpy.context.scene).stored


def coarseness(subject: Subject) -> float | None:
    """The size of float32's steps where the object is, if they are too large to show a millimetre."""
    scene = bpy.context.scene
    distance = np.abs(np.subtract(subject.shown.position, origins.of_scene(scene).position)).max()
    step = float(np.spacing(np.float32(distance)))
    return step if step * units.of_scene(scene).metres_per_unit > _MILLIMETRE else None


def euler_degrees(subject: Subject) -> Vec3:
    return vec3(np.degrees(rotations.to_euler(subject.shown.orientation)))
