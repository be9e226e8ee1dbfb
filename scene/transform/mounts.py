"""Reading what lies between an object's own values and the world: its parent, a carrying constraint and deltas."""

import bpy
import numpy as np

from ...model import rotations
from ...model.frames import WORLD, Mount, Placement
from ...model.vectors import ZERO, Array, Vec3, vec3
from . import channels, constraints


def hangs_plainly(obj: bpy.types.Object) -> bool:
    parent = obj.parent
    follows_path = parent.type == "CURVE" and parent.data.use_path and obj.parent_type == "OBJECT"
    return obj.parent_type in ("OBJECT", "ARMATURE", "LATTICE") and not follows_path


def read(obj: bpy.types.Object, origin: Vec3, parent: Placement | None) -> Mount:
    """`parent` is where the object's parent is shown."""
    delta_location, delta_rotation = vec3(obj.delta_location), channels.read_delta_rotation(obj)
    carried = bool(obj.constraints) and constraints.carrying(obj) is not None
    if not parent and not carried:
        if delta_location == ZERO and delta_rotation == rotations.IDENTITY:
            return WORLD
        return Mount(offset=delta_location, delta_rotation=delta_rotation)
    hang = None if carried else _hang(obj)
    if parent and hang is not None:
        base = parent.carrying(hang[:3, :3], hang[:3, 3])
    else:
        hang = _evaluated_mount(obj)
        # A root's translation is stored with the origin in it, which Blender's matrix must not be applied to.
        inside = ZERO if parent else hang[:3, :3] @ origin
        base = Mount(origin, vec3(hang[:3, 3] - inside), hang[:3, :3])
    return Mount(base.anchor, vec3(base.reach(delta_location)), base.linear, delta_rotation)


def _hang(obj: bpy.types.Object) -> Array | None:
    """From the parent's space to the one that the object's location is in, where that is known exactly."""
    inverse = np.array(obj.matrix_parent_inverse, dtype=np.float64)
    if hangs_plainly(obj):
        return inverse
    if obj.parent_type != "BONE":
        return None
    bone = obj.parent.pose.bones.get(obj.parent_bone) if obj.parent.pose else None
    if bone is None:
        return inverse
    if bone.bone.use_relative_parent:
        return np.array(bone.matrix_channel, dtype=np.float64) @ inverse
    tail = np.array(bone.matrix, dtype=np.float64)
    tail[:3, 3] += tail[:3, 1] * bone.bone.length
    return tail @ inverse


def _evaluated_mount(obj: bpy.types.Object) -> Array:
    # Both matrices come from the evaluated copy, so they agree even when the original has been moved since.
    evaluated = obj.evaluated_get(bpy.context.view_layer.depsgraph) if bpy.context.view_layer.depsgraph else obj
    basis = np.array(evaluated.matrix_basis, dtype=np.float64)
    return np.array(evaluated.matrix_world, dtype=np.float64) @ np.linalg.pinv(basis)
