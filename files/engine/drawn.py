"""What an engine draws: nothing of an object whose role is unseen, and in a loaded map no face with a tool texture."""

from collections.abc import Sequence
from dataclasses import replace

import bmesh
import bpy
import numpy as np

from ...model.alignment import Alignment
from ...model.geometry.arrays import units
from ...model.geometry.tolerances import SQUARE
from ...model.vectors import Array
from ...scene.snapshot import surfaces
from ...scene.snapshot.nodes import Node
from ...scene.snapshot.scratch import Scratch
from ...scene.snapshot.surfaces import Surface
from ...scene.store import blocks, maps, roles
from ..formats.level import MAP_KEY
from ..formats.quake import alignment, contents
from ..formats.quake.brushes import plane_normals, plane_points
from ..palette import material_name


def of_nodes(nodes: Sequence[Node], scratch: Scratch) -> dict[Node, Surface | None]:
    """Nodes that shared a surface still do. Outside a map, a material that is called "skip" or "null" is only that."""
    has_map = any(MAP_KEY in obj for obj in bpy.context.scene.objects)
    found: dict[Node, Surface | None] = {}
    trimmed: dict[Surface, Surface | None] = {}
    for node in nodes:
        surface = found[node] = node.surface if node.role in roles.SEEN else None
        if surface is None or node.source is None or not blocks.has_record(node.source):
            continue
        if (text := maps.alignment_text(node.source.data)) or has_map:
            if surface not in trimmed:
                trimmed[surface] = _only(surface, _by_texture(surface) & _by_flags(surface, text), scratch)
            found[node] = trimmed[surface]
    return found


def _by_texture(surface: Surface) -> Array:
    drawn = np.array([not each or contents.is_drawn(material_name(each)) for each in surface.materials])
    return drawn[np.zeros(len(surface.starts), int) if surface.paint is None else surface.paint]


def _by_flags(surface: Surface, text: str) -> Array | bool:
    """Quake 2 can hide a face of any texture."""
    lines = (line.rpartition(")")[2].split(None, 1) for line in text.split("\n"))
    if surface.normals is None or all(contents.is_drawn("", contents.flags_of(line[-1])) for line in lines if line):
        return True
    source = Alignment.parsed(text)
    if source is None or (brush := alignment.brush_of(source)) is None:
        return True
    hidden = [not contents.is_drawn("", contents.flags_of(each)) for each in brush.alignments]
    normals = units(plane_normals(plane_points([brush]))[hidden] @ source.axes)
    drawn: Array = (surface.normals[surface.starts] @ normals.T < 1 - SQUARE).all(axis=1)
    return drawn


def _only(surface: Surface, polygons: Array, scratch: Scratch) -> Surface | None:
    if polygons.all() or not polygons.any():
        return surface if polygons.all() else None
    if surface.copy:
        mesh, editing = scratch.keep(surface.copy.copy()), bmesh.new()
        editing.from_mesh(mesh)
        bmesh.ops.delete(editing, geom=[face for face in editing.faces if not polygons[face.index]], context="FACES")
        editing.to_mesh(mesh)
        editing.free()
        return replace(surfaces.read(mesh, list(mesh.materials)), copy=mesh)
    kept, sizes = polygons[surface.corner_polygons], surface.sizes[polygons]
    points, corners = np.unique(surface.corners[kept], return_inverse=True)
    used, paint = np.unique([0] if surface.paint is None else surface.paint[polygons], return_inverse=True)
    return replace(
        surface,
        points=surface.points[points],
        corners=corners,
        starts=np.cumsum(sizes) - sizes,
        triangles=(np.cumsum(kept) - 1)[surface.triangles[kept[surface.triangles[:, 0]]]],
        normals=None if surface.normals is None else surface.normals[kept],
        uvs=None if surface.uvs is None else surface.uvs[kept],
        materials=tuple(surface.materials[index] for index in used),
        paint=paint if len(used) > 1 else None,
    )
