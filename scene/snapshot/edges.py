"""The edges that the viewport shows of meshes and curves."""

from collections.abc import Sequence

import bpy
import numpy as np

from ...model.errors import Reason, SetoutError
from ...model.geometry.tolerances import FOLDED
from ...model.vectors import Array
from ..store.meshes import points, values
from ..transform import placements

_WITH_EDGES = ("MESH", "CURVE", "FONT", "SURFACE")


def in_world(objects: Sequence[bpy.types.Object]) -> dict[bpy.types.Object, Array]:
    """Pairs of true positions for each object, with those of its instances."""
    depsgraph, reader = bpy.context.evaluated_depsgraph_get(), placements.Reader()
    parts = {obj: [_own(obj.evaluated_get(depsgraph))] for obj in objects}
    instancers = {obj for obj in objects if obj.type in ("EMPTY", "MESH")}
    for instance in depsgraph.object_instances if len(depsgraph.object_instances) > len(depsgraph.objects) else ():
        if instance.is_instance and instance.parent.original in instancers:
            matrix = np.array(instance.parent.matrix_world.inverted_safe() @ instance.matrix_world)
            parts[instance.parent.original].append(_own(instance.object) @ matrix[:3, :3].T + matrix[:3, 3])
    found = {}
    for obj, own in parts.items():
        placement = reader.shown(obj)
        found[obj] = np.concatenate(own) @ placement.linear.T + placement.position
        if not np.isfinite(found[obj]).all():
            raise SetoutError(Reason.BAD_VALUE, f"A vertex of '{obj.name}' is not at a finite position")
    return found


def _own(shown: bpy.types.Object) -> Array:
    if shown.type not in _WITH_EDGES or (mesh := shown.to_mesh()) is None:
        return np.empty((0, 2, 3))
    try:
        edges = values(mesh.edges, "vertices", np.int32, 2).reshape(-1, 2)
        lines: Array = points(mesh).astype(np.float64)[edges[~_within_faces(mesh)]]
        return lines
    finally:
        shown.to_mesh_clear()


def _within_faces(mesh: bpy.types.Mesh) -> Array:
    """The edges that only divide a flat face, as those inside a filled curve do."""
    edge = values(mesh.loops, "edge_index", np.int32)
    normals = values(mesh.polygons, "normal", np.float32, 3).reshape(-1, 3)
    normals = np.repeat(normals, values(mesh.polygons, "loop_total", np.int32), axis=0)
    sums = np.zeros((len(mesh.edges), 3))
    np.add.at(sums, edge, normals)
    is_flat = np.linalg.norm(sums, axis=1) > 2 - FOLDED
    found: Array = (np.bincount(edge, minlength=len(mesh.edges)) == 2) & is_flat
    return found
