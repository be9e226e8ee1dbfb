"""What picking needs of Blender besides the level's snapshot: surfaces, wires and bones."""

import bpy
import numpy as np

from ..model.geometry import rays
from ..model.geometry.rays import Ray
from ..model.geometry.tolerances import FOLDED
from ..model.level.parts import is_part
from ..model.vectors import Array, cross
from ..scene.snapshot.level import Snapshot
from ..scene.store import identity, meshes
from ..session.pick_index import PickIndex, Points

# Each move of the pointer goes through all of an object's points.
_MOST_SNAP_POINTS = 200_000


class BlenderSurfaces:
    """Objects and parts come first, and use the tree that Blender keeps. Instances follow, as copied triangles."""

    def __init__(self, level: Snapshot) -> None:
        self._ids, self._instances = level.extents.ids, level.instances
        self._level = level

    def cast(self, entry: int, ray: Ray) -> tuple[float, Array] | None:
        if (instance := entry - len(self._ids) + len(self._instances)) >= 0:
            triangles = self._instances[instance].triangles
            if (found := rays.first_triangle(ray, triangles)) is None:
                return None
            a, b, c = triangles[found[1]]
            return found[0], cross(b - a, c - a)
        if (obj := source_of(self._level, int(self._ids[entry]))) is None:
            return None
        try:
            hit, location, normal, _ = obj.ray_cast(ray.origin.tolist(), ray.direction.tolist())
        except RuntimeError:
            # It has no evaluated mesh.
            return None
        if not hit:
            return None
        return float((location[:] - ray.origin) @ ray.direction / (ray.direction @ ray.direction)), np.array(normal[:])


def source_of(level: Snapshot, id: int) -> bpy.types.Object | None:
    """The object, or the one in a group that a part shows."""
    if is_part(id):
        leaf = level.copies.leaf(id)
        return leaf and identity.find(leaf.standing.member.serial)
    return identity.find(id)


def index_of(level: Snapshot) -> PickIndex:
    armatures = [obj for id in level.armatures if (obj := identity.find(id))]
    return PickIndex(level.extents, BlenderSurfaces(level), _bone_heads(armatures))


def read_wire(obj: bpy.types.Object) -> tuple[Array, Array]:
    """A curve offers its control points, and the edges between those that are joined by straight lines."""
    points: list[Array] = []
    edges: list[tuple[int, int]] = []
    if obj.type == "MESH":
        mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        if len(mesh.vertices) <= _MOST_SNAP_POINTS:
            return meshes.points(mesh).astype(np.float64), meshes.values(mesh.edges, "vertices", np.int32, 2).reshape(
                -1, 2
            )
    for spline in obj.data.splines if obj.type == "CURVE" else ():
        own, first = spline.bezier_points[:] or spline.points[:], len(points)
        points += [np.array(point.co[:3]) for point in own]
        for index in range(len(own) - (not spline.use_cyclic_u)):
            after = (index + 1) % len(own)
            if spline.type == "POLY" or (spline.type == "BEZIER" and _is_straight(own[index], own[after])):
                edges.append((first + index, first + after))
    return np.reshape(points, (-1, 3)), np.array(edges, int).reshape(-1, 2)


def _is_straight(start: bpy.types.BezierSplinePoint, end: bpy.types.BezierSplinePoint) -> bool:
    run = end.co - start.co
    return all(
        run.cross(handle - start.co).length <= FOLDED * run.length_squared
        for handle in (start.handle_right, end.handle_left)
    )


def _bone_heads(armatures: list[bpy.types.Object]) -> Points:
    heads = [
        (armature.session_uid, (armature.matrix_world @ bone.head)[:])
        for armature in armatures
        if armature.pose
        for bone in armature.pose.bones
        if _is_shown(bone)
    ]
    return Points(np.array([id for id, _ in heads]), np.array([head for _, head in heads]).reshape(-1, 3))


def _is_shown(bone: bpy.types.PoseBone) -> bool:
    collections = bone.bone.collections
    # Blender 5 moved the flag from the bone to the pose bone.
    hidden = getattr(bone, "hide", bone.bone.hide)
    return not hidden and (not collections or any(each.is_visible_effectively for each in collections))
