"""Puts the nodes in the scene as objects, for Blender's exporters to find.

They go in the current scene because the glTF exporter switches the window to the scene that it exports, and
switching back would drop every change to an animated object that has not been keyed yet.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import bpy
import numpy as np
from mathutils import Matrix

from ..mirror.origins import Origin
from ..model import rotations
from .nodes import Node
from .scratch import Scratch


@dataclass(frozen=True)
class Stage:
    collection: bpy.types.Collection
    # By stand-in name. A mesh, light or camera goes by the first node that uses it.
    nodes: dict[str, Node]
    name_pattern: str
    origin: Origin
    meters_per_unit: float


def set_up(nodes: Sequence[Node], scratch: Scratch, origin: Origin, meters_per_unit: float, in_meters: bool) -> Stage:
    stage = Stage(scratch.collection(), {}, scratch.name_pattern, origin, meters_per_unit)
    factor = meters_per_unit if in_meters else 1.0
    resized: dict[bpy.types.ID, bpy.types.ID] = {}
    objects: dict[Node, bpy.types.Object] = {}
    for node in nodes:
        data = node.data
        if isinstance(data, bpy.types.Mesh) and node.shear is not None:
            data = _transformed(data, node.shear * factor, scratch)
        elif isinstance(data, bpy.types.Mesh) and factor != 1.0:
            if data not in resized:
                resized[data] = _transformed(data, np.identity(3) * factor, scratch)
            data = resized[data]
        obj = objects[node] = scratch.keep(bpy.data.objects.new(scratch.next_name(), data))
        if node.parent is not None:
            obj.parent = objects[node.parent]
        obj.location = node.relative_to(origin.position) * factor
        obj.rotation_mode = "QUATERNION"
        obj.rotation_quaternion = rotations.from_matrix(node.rotation)
        obj.scale = node.scale
        stage.collection.objects.link(obj)
        stage.nodes[obj.name] = node
        if data is not None:
            stage.nodes.setdefault(data.name, node)
    bpy.context.scene.collection.children.link(stage.collection)
    bpy.context.view_layer.update()
    return stage


def _transformed(mesh: bpy.types.Mesh, linear: np.ndarray, scratch: Scratch) -> bpy.types.Mesh:
    copy = scratch.keep(mesh.copy())
    copy.transform(Matrix(linear.tolist()).to_4x4())
    return copy
