"""A block as brushes: its convex pieces, each face with the texture of the block's face that it lies in."""

import numpy as np

from ....model.geometry.arrays import units
from ....model.geometry.tolerances import NEGLIGIBLE, PARALLEL
from ....model.solids import Solid, convex_pieces
from ....model.solids.kernel import manifold
from ....model.solids.shapes.convex import hull_planes
from ....model.vectors import Array
from ..level import Item
from . import keys
from .alignment import Original
from .brushes import on_grid
from .syntax import Brush


def brushes_of(item: Item, at: Array, linear: Array) -> tuple[list[Brush], bool]:
    """`at` and `linear` take the block into the map. Also says whether faces of two materials had to become one."""
    assert item.block is not None
    solid, original = item.solid, Original(item.brush, at, linear, item.block.shape.size)
    clockwise = [0, 1, 2] if np.linalg.det(linear) < 0 else [1, 0, 2]
    to_normals = np.linalg.inv(linear)
    is_convex = solid.bends.min() > -PARALLEL and not solid.shells.any()
    brushes, merged = [], False
    for vertices, triangles in [(solid.vertices, solid.triangles)] if is_convex else convex_pieces(solid):
        triangles, normals, flush = _planes(vertices, triangles, 4 * solid.tolerance)
        textures = []
        for normal, own in zip(normals, flush, strict=True):
            under = _faces_under(solid, normal, vertices[own]) if item.face_materials else []
            materials = [item.face_materials.get(name, item.material) for name in under] or [item.material]
            merged |= len(set(materials)) > 1
            textures.append(materials[0] or keys.NO_TEXTURE)
        corners = on_grid(at + vertices @ linear.T)[triangles[:, clockwise]]
        faces = original.faces(corners, units(normals @ to_normals), textures)
        rows = sorted((*face, texture) for face, texture in zip(faces, textures, strict=True))
        _, points, alignments, names = zip(*rows, strict=True)
        brushes.append(Brush(0, points, names, alignments))
    return brushes, merged


def _planes(vertices: Array, triangles: Array, tolerance: float) -> tuple[Array, Array, Array]:
    """For each face of a piece: a triangle that spans it, its normal, and which of the vertices are in it."""
    normals, depths, leaders = hull_planes(vertices, triangles, tolerance)
    faces = np.unique(leaders)
    return triangles[faces], normals[faces], depths[faces] <= tolerance


def _faces_under(solid: Solid, normal: Array, points: Array) -> list[str]:
    """The faces of the block that share some area with a piece's face, the largest first."""
    normals = solid.topology.normals
    in_plane = (normals @ normal > 1 - NEGLIGIBLE) & (
        np.abs(normals @ points[0] - solid.offsets) <= 8 * solid.tolerance
    )
    faces = [solid.faces[index] for index in np.flatnonzero(in_plane).tolist()]
    if len(faces) > 1:
        flat = points @ faces[0].axes.T
        x, y = (flat - flat.mean(axis=0)).T
        outline = [flat[np.argsort(np.arctan2(y, x))]]
        areas = {face: manifold.shared_area(outline, face.flat_loops) for face in faces}
        faces = sorted((face for face in faces if areas[face] > NEGLIGIBLE), key=lambda face: -areas[face])
    return [face.name for face in faces]
