"""UVs by where a face is in the world, so that a texture runs on from one block to the next."""

from dataclasses import replace

import numpy as np

from ...checks import problems
from ...model.geometry.arrays import crosses, dots
from ...scene.snapshot.nodes import Node
from ...scene.snapshot.surfaces import Surface, unit_normals
from ...scene.store import blocks, grid_material
from .job import Job


def apply(level: Job) -> None:
    """To faces with the grid material, which Blender draws this way, and to whole blocks if that is asked for."""
    # UV units per scene unit. The first release's grid material scales its UVs to metres itself.
    metres = level.metres_per_unit
    used = {material for node in level.nodes if node.surface for material in node.surface.materials}
    grids = {each: 1.0 if grid_material.scales_uvs(each) else metres for each in used if grid_material.is_grid(each)}
    for node in level.nodes:
        if node.surface is not None:
            others = metres if level.options.world_uvs and _has_a_blocks_uvs(node) else 0.0
            scales = [grids.get(material, others) for material in node.surface.materials]
            if any(scales):
                node.surface = _mapped(node, node.surface, scales, level)


def _has_a_blocks_uvs(node: Node) -> bool:
    """A mesh that was edited may have been unwrapped on purpose."""
    source = node.source
    return source is not None and blocks.has_record(source) and problems.refusal(source) is None


def _mapped(node: Node, surface: Surface, scales: list[float], level: Job) -> Surface:
    """A material whose scale is zero keeps its UVs."""
    points, polygons = surface.points @ node.linear.T, surface.corner_polygons
    a, b, c = points[surface.corners[surface.triangles.T]]
    normals = np.zeros((len(surface.starts), 3))
    np.add.at(normals, polygons[surface.triangles[:, 0]], crosses(b - a, c - a))
    normals = unit_normals(normals)
    across = normals @ ((0, 1, 0), (-1, 0, 0), (0, 0, 0))
    across[dots(across, across) < grid_material.LEVEL**2] = (1, 0, 0)
    across = unit_normals(across)
    axes = np.stack((across, crosses(normals, across)), axis=1)
    places = points[surface.corners] + np.subtract(node.position, level.origin.position)
    uvs = np.einsum("cij,cj->ci", axes[polygons], places)
    scale = np.array(scales)[0 if surface.paint is None else surface.paint[polygons], None]
    return replace(surface, uvs=np.where(scale, uvs * scale, 0 if surface.uvs is None else surface.uvs), altered=True)
