"""UVs by where a face is in the world, so that a texture runs on from one block to the next."""

from dataclasses import replace

import numpy as np

from ...model.geometry.arrays import crosses, dots
from ...scene.snapshot.nodes import Node
from ...scene.snapshot.surfaces import Surface, unit_normals
from ...scene.store import grid_material
from .job import Job


def map_by_position(level: Job) -> None:
    """To faces with the grid material, which Blender draws this way, and to whole blocks if that is asked for."""
    for node in level.nodes:
        if node.surface is not None:
            # A mesh that was edited may have been unwrapped on purpose.
            whole = level.options.world_uvs and node.block is not None
            chosen = [whole or grid_material.is_grid(material) for material in node.surface.materials]
            if any(chosen):
                node.surface = _mapped(node, node.surface, chosen, level)


def _mapped(node: Node, surface: Surface, chosen: list[bool], level: Job) -> Surface:
    """The faces of a material that is not chosen keep their UVs."""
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
    uvs = np.einsum("cij,cj->ci", axes[polygons], places) * level.metres_per_unit
    mapped = np.array(chosen)[0 if surface.paint is None else surface.paint[polygons], None]
    return replace(surface, uvs=np.where(mapped, uvs, 0 if surface.uvs is None else surface.uvs), altered=True)
