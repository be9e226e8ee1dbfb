"""Reading the view layer into the arrays that picking works on."""

import bpy
import numpy as np

from ..model.geometry import rays
from ..model.geometry.rays import Ray
from ..model.geometry.tolerances import FOLDED
from ..model.vectors import Array, cross
from ..scene.origin import origins
from ..scene.store import meshes
from ..session.pick_index import PickIndex, Points

WITHOUT_EXTENT = ("EMPTY", "LIGHT", "CAMERA", "SPEAKER", "LIGHT_PROBE")
# Each move of the pointer goes through all of an object's points.
_MOST_SNAP_POINTS = 200_000


class BlenderSurfaces:
    """Objects come first, and use the tree that Blender keeps for each. Instances follow, as copied triangles."""

    def __init__(self, objects: list[bpy.types.Object], instances: list[Array]) -> None:
        self._objects, self._instances = objects, instances

    def cast(self, entry: int, ray: Ray) -> tuple[float, Array] | None:
        if entry >= len(self._objects):
            triangles = self._instances[entry - len(self._objects)]
            if (found := rays.first_triangle(ray, triangles)) is None:
                return None
            a, b, c = triangles[found[1]]
            return found[0], cross(b - a, c - a)
        try:
            hit, location, normal, _ = self._objects[entry].ray_cast(ray.origin.tolist(), ray.direction.tolist())
        except RuntimeError:
            # It has no evaluated mesh.
            return None
        if not hit:
            return None
        return float((location[:] - ray.origin) @ ray.direction / (ray.direction @ ray.direction)), np.array(normal[:])


def evaluated_objects() -> list[int]:
    """Differs once an object has been hidden or revealed."""
    ids: list[int] = meshes.values(bpy.context.evaluated_depsgraph_get().objects, "session_uid", np.int32).tolist()
    return ids


def read_index() -> PickIndex:
    depsgraph = bpy.context.evaluated_depsgraph_get()
    collection = bpy.context.view_layer.objects
    objects = collection.values()
    kinds = np.array([obj.type for obj in objects], dtype=str)
    ids = meshes.values(collection, "session_uid", np.int32)
    matrices = meshes.values(collection, "matrix_world", np.float32, 16).reshape(-1, 4, 4).transpose(0, 2, 1)
    corners = meshes.values(collection, "bound_box", np.float32, 24).reshape(-1, 8, 3)
    corners[np.isin(kinds, WITHOUT_EXTENT)] = 0
    # Blender lists a box's lowest corner first and its highest seventh.
    lows, highs = corners[:, 0], corners[:, 6]
    has_surface = (kinds == "MESH") & (lows != highs).any(axis=1)

    instances = _instances(depsgraph)
    if instances:
        more_ids, more_matrices, triangles, more_lows, more_highs = zip(*instances, strict=True)
        ids, matrices = np.concatenate((ids, more_ids)), np.concatenate((matrices, more_matrices))
        lows, highs = np.concatenate((lows, more_lows)), np.concatenate((highs, more_highs))
        has_surface = np.concatenate((has_surface, np.ones(len(instances), dtype=bool)))
    surfaces = BlenderSurfaces(objects, list(triangles) if instances else [])
    heads = _bone_heads([objects[index] for index in np.flatnonzero(kinds == "ARMATURE")])
    return PickIndex(
        origins.of_scene(bpy.context.scene).position, ids, matrices, lows, highs, has_surface, surfaces, heads
    )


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


def _instances(depsgraph: bpy.types.Depsgraph) -> list[tuple[int, Array, Array, Array, Array]]:
    """Curves and text are among them: Blender lists their surface as an instance of themselves."""
    # Counting is done in C, and is many times faster than looking at each.
    if len(depsgraph.object_instances) == len(depsgraph.objects):
        return []
    shapes: dict[int, tuple[Array, Array, Array] | None] = {}
    found = []
    for instance in depsgraph.object_instances:
        if instance.is_instance and instance.object.type == "MESH":
            mesh = instance.object.data
            if mesh.as_pointer() not in shapes:
                shapes[mesh.as_pointer()] = _triangles(mesh)
            if shape := shapes[mesh.as_pointer()]:
                found.append((instance.parent.original.session_uid, np.array(instance.matrix_world), *shape))
    return found


def _triangles(mesh: bpy.types.Mesh) -> tuple[Array, Array, Array] | None:
    if not mesh.polygons:
        return None
    positions = meshes.points(mesh)
    return positions[meshes.triangles(mesh)], positions.min(axis=0), positions.max(axis=0)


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
