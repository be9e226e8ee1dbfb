"""Puts one object in the scene for each part that is left to Blender's exporters, under a stand-in name.

They go in the current scene because the glTF exporter switches the window to the scene that it exports, and
switching back would drop every change to an animated object that has not been keyed yet.
"""

from dataclasses import dataclass, field
from typing import TypeAlias

import bpy
import numpy as np
from mathutils import Matrix

from ...scene.snapshot.nodes import Node
from ...scene.snapshot.scratch import Scratch
from ...scene.snapshot.surfaces import Surface
from .job import Job

# A material, and the name of the UV map that it finds on the mesh.
Swatch = tuple[bpy.types.Material | None, str]
Part: TypeAlias = Surface | bpy.types.ID | Swatch


@dataclass(frozen=True)
class Stage:
    collection: bpy.types.Collection | None = None
    # The name of each part's object. A swatch's object is a triangle with that material.
    names: dict[Part, str] = field(default_factory=dict)


def part_of(node: Node) -> Part | None:
    """What the node holds, if Blender's exporter is to write it."""
    return node.surface if node.surface and node.surface.copy else node.device


def swatches_of(surface: Surface) -> list[Swatch]:
    return [(material, surface.uv_name) for material in surface.materials]


def set_up(level: Job, *always: Swatch) -> Stage:
    """With no collection, if there is nothing for Blender's exporter to do."""
    first_users: dict[Part, Node | None] = dict.fromkeys(always)
    for node in level.nodes:
        if part := part_of(node):
            first_users.setdefault(part, node)
        elif node.surface:
            first_users.update((swatch, None) for swatch in swatches_of(node.surface) if swatch[0])
    if not first_users:
        return Stage()
    scratch, names = level.scratch, {}
    collection = scratch.collection()
    for part, user in first_users.items():
        data = _triangle(part, scratch) if isinstance(part, tuple) else _data(part, scratch)
        obj = scratch.keep(bpy.data.objects.new(scratch.next_name(), data))
        if user and user.device:
            # A camera's focus and aim, and a light's area, depend on it.
            obj.matrix_world = Matrix(user.linear.tolist()).to_4x4()
            obj.location = np.subtract(user.position, level.origin.position)
        collection.objects.link(obj)
        names[part] = obj.name
    bpy.context.scene.collection.children.link(collection)
    return Stage(collection, names)


def _triangle(swatch: Swatch, scratch: Scratch) -> bpy.types.Mesh:
    material, uv_name = swatch
    mesh = scratch.keep(bpy.data.meshes.new(scratch.next_name()))
    mesh.from_pydata([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [], [(0, 1, 2)])
    mesh.uv_layers.new(name=uv_name)
    if material:
        mesh.materials.append(material)
    return mesh


def _data(part: Surface | bpy.types.ID, scratch: Scratch) -> bpy.types.ID:
    if not isinstance(part, Surface):
        return part
    if part.copy is None or not part.altered:
        return part.copy
    mesh = scratch.keep(part.copy.copy())
    if part.flipped:
        mesh.flip_normals()
    mesh.attributes["position"].data.foreach_set("vector", part.points.astype(np.float32).ravel())
    if part.uvs is not None:
        if not mesh.uv_layers:
            mesh.uv_layers.new(name=part.uv_name)
        mesh.attributes[part.uv_name].data.foreach_set("vector", part.uvs.astype(np.float32).ravel())
    # Neither `foreach_set` nor `update` drops the mesh's cached bounds and normals. Assigning to a vertex does.
    mesh.vertices[0].co = part.points[0].tolist()
    mesh.update()
    if mesh.has_custom_normals:
        mesh.normals_split_custom_set(part.normals)
    return mesh
