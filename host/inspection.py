"""What the sidebar and the operators need to know about the scene, read without changing it."""

import bpy
import numpy as np

from ..checks import problems
from ..model import rotations
from ..model.errors import SetoutError
from ..model.frames import standing_as
from ..model.level.members import Member
from ..model.solids import kernel_problem
from ..model.vectors import Vec3, vec3
from ..scene import store
from ..scene.origin import origins
from ..scene.store import blocks, identity, units
from ..scene.sync import selection

as_typed = units.as_typed
primary_object = selection.primary
selected_objects = selection.objects
missing_kernel = kernel_problem
problem_with = problems.refusal


def is_plain_mesh(obj: bpy.types.Object) -> bool:
    return obj.type == "MESH" and not blocks.has_record(obj)


def origin_problem(scene: bpy.types.Scene) -> SetoutError | None:
    return origins.of_scene(scene).problem


def is_under_another_origin(obj: bpy.types.Object) -> bool:
    """True for an object that could not be mirrored anew: it is animated, or also in a scene with another origin."""
    record = store.readable_record(obj)
    if record is None or obj.parent or obj.library:
        return False
    return record.origin != origins.of_scene(bpy.context.scene).stored


def coarseness(subject: Member) -> float | None:
    return problems.coarseness(identity.find(subject.id))


def euler_degrees(subject: Member) -> Vec3:
    """Under a mirror, the least turn that explains it. Blender's would have a block in a mirrored copy upside down."""
    shown = subject.shown
    if np.linalg.det(shown.mount.linear) < 0:
        shown = standing_as(shown.position, shown.linear)
    return vec3(np.degrees(rotations.to_euler(shown.orientation)))
