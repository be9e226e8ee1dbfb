"""The view layer as arrays, read in bulk. Comparing two scans finds what has moved, grown, come or gone."""

from collections.abc import Callable
from typing import NamedTuple

import bpy
import numpy as np

from ...model.vectors import Array
from ..store import meshes


class Scan(NamedTuple):
    """A row for each object. Those of a hidden one may be out of date, as Blender does not evaluate it."""

    ids: Array
    # By columns, from Blender's zero.
    matrices: Array
    # The low and the high corner, in the object's own space.
    bounds: Array
    # How many objects Blender draws, and how many instances.
    drawn: int
    instances: int
    # How many the scene has, with those of excluded collections.
    in_scene: int

    def differing(self, old: "Scan") -> Array:
        """The rows that are not as they were, of a scan of the same objects."""
        # As bits, so that a NaN equals itself.
        changes = (new.view(np.int32) != was.view(np.int32) for new, was in zip(self[1:3], old[1:3], strict=True))
        return np.union1d(*(np.flatnonzero(each.ravel()) // each[0].size for each in changes))


class Instance(NamedTuple):
    owner: int
    source: int
    matrix: Array
    triangles: Array
    bounds: Array


def take(depsgraph: bpy.types.Depsgraph) -> Scan:
    objects = bpy.context.view_layer.objects
    drawn = len(depsgraph.objects)
    return Scan(
        meshes.values(objects, "session_uid", np.int32),
        meshes.values(objects, "matrix_world", np.float32, 16).reshape(-1, 4, 4),
        # Blender lists a box's lowest corner first and its highest seventh.
        np.ascontiguousarray(meshes.values(objects, "bound_box", np.float32, 24).reshape(-1, 8, 3)[:, ::6]),
        drawn,
        # Counting is done in C, and is many times faster than looking at each.
        len(depsgraph.object_instances) - drawn,
        len(bpy.context.scene.objects),
    )


def instances(
    depsgraph: bpy.types.Depsgraph, is_part: Callable[[bpy.types.DepsgraphObjectInstance], bool]
) -> list[Instance]:
    """All but the parts of copies. Blender lists the surface of a curve or a text as an instance of itself."""
    shapes: dict[int, tuple[Array, Array] | None] = {}
    found = []
    for instance in depsgraph.object_instances:
        if instance.is_instance and instance.object.type == "MESH" and not is_part(instance):
            mesh = instance.object.data
            if mesh.as_pointer() not in shapes:
                shapes[mesh.as_pointer()] = _shape(mesh)
            if shape := shapes[mesh.as_pointer()]:
                ids = instance.parent.original.session_uid, instance.object.original.session_uid
                found.append(Instance(*ids, np.array(instance.matrix_world, np.float32), *shape))
    return found


def _shape(mesh: bpy.types.Mesh) -> tuple[Array, Array] | None:
    if not mesh.polygons:
        return None
    points = meshes.points(mesh)
    return points[meshes.triangles(mesh)], np.array((points.min(axis=0), points.max(axis=0)))
