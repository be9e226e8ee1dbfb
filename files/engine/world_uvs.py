"""UVs by where a face is in the world, so that a texture runs on from one block to the next."""

from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np

from ...model.geometry.arrays import crosses, dots
from ...model.vectors import Array
from ...scene.snapshot.surfaces import Surface, unit_normals
from ...scene.store import grid_material
from .job import Job


def map_by_position(level: Job) -> None:
    """To faces with the grid material, which Blender draws this way, and to whole blocks if that is asked for."""
    users = Counter(node.source.data for node in level.nodes if node.surface and node.source and not node.is_instance)
    made: dict[tuple[Surface, bytes], Surface] = {}
    is_grid = cache(grid_material.is_grid)
    for node in level.nodes:
        if (surface := node.surface) is not None:
            # A mesh that was edited may have been unwrapped on purpose.
            whole = level.options.world_uvs and node.block is not None
            chosen = [whole or is_grid(material) for material in surface.materials]
            if not any(chosen):
                continue
            # Copies and twins are mapped in a space of their own, or each would need its own mesh.
            if node.inside or (node.source and users[node.source.data] > 1 and not whole):
                matrix = node.inside.innermost if node.inside else np.diag((*node.scale, 1))
                key = (surface, matrix.tobytes())
                if key not in made:
                    linear = matrix[:3, :3] if node.baked is None else matrix[:3, :3] @ np.linalg.pinv(node.baked)
                    made[key] = _mapped(surface, linear, matrix[:3, 3], chosen, level)
                node.surface = made[key]
            else:
                offset = np.subtract(node.position, level.origin.position)
                node.surface = _mapped(surface, node.linear, offset, chosen, level)


def _mapped(surface: Surface, linear: Array, offset: Array, chosen: list[bool], level: Job) -> Surface:
    """The faces of a material that is not chosen keep their UVs."""
    points, polygons = surface.points @ linear.T, surface.corner_polygons
    a, b, c = points[surface.corners[surface.triangles.T]]
    normals: Array = np.zeros((len(surface.starts), 3))
    np.add.at(normals, polygons[surface.triangles[:, 0]], crosses(b - a, c - a))
    normals = unit_normals(normals) * (-1.0 if np.linalg.det(linear) < 0 else 1.0)
    across = normals @ ((0, 1, 0), (-1, 0, 0), (0, 0, 0))
    across[dots(across, across) < grid_material.LEVEL**2] = (1, 0, 0)
    across = unit_normals(across)
    axes = np.stack((across, crosses(normals, across)), axis=1)
    places = points[surface.corners] + offset
    uvs = np.einsum("cij,cj->ci", axes[polygons], places) * level.metres_per_unit
    mapped = np.array(chosen)[0 if surface.paint is None else surface.paint[polygons], None]
    return replace(surface, uvs=np.where(mapped, uvs, 0 if surface.uvs is None else surface.uvs), altered=True)
