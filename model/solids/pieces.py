"""Convex pieces for collision: space is cut along the solid's own faces, and cells that fit together are joined."""

import numpy as np

from ..errors import Reason, SetoutError
from ..vectors import Array
from .brep.geometry import PARALLEL, clip_loop, crosses, dots, lengths, overlapping_boxes
from .brep.solid import Solid
from .kernel import manifold

_CANDIDATES = 48


def convex_pieces(solid: Solid, slack: float = 0.0) -> list[tuple[Array, Array]]:
    """Vertices and triangles of pieces that do not overlap, and together fill the solid."""
    if not isinstance(solid, Solid):
        raise SetoutError(Reason.BAD_VALUE, f"Expected a solid, not {type(solid).__name__}")
    if solid.bends.min() > -PARALLEL and not solid.shells.any():
        return [(solid.vertices, solid.triangles)]
    return [(cell.vertices, cell.triangles) for cell in _joined(_cells(solid), solid.tolerance)]


def _cells(solid: Solid) -> list[manifold.Soup]:
    """The filled leaves of a partition of the bounding box. Each cell carries the surface that lies inside it."""
    low, high = np.array(solid.bounds)
    margin = (high - low).max() / 8
    box = np.array([np.where(corner, high + margin, low - margin) for corner in np.ndindex(2, 2, 2)])
    pending = [(manifold.hull(box), solid.vertices[solid.triangles], solid.triangle_faces)]
    tolerance, filled = 4 * solid.tolerance, []
    while pending:
        cell, triangles, faces = pending.pop()
        face = _best_cut(solid, triangles, faces, tolerance)
        for side in (1, -1):
            normal, offset = side * solid.topology.normals[face], side * solid.offsets[face]
            part = _clipped_cell(cell, normal, offset, tolerance)
            if part is None:
                continue
            kept, sources = _clipped_triangles(triangles, normal, offset, tolerance)
            if len(kept):
                pending.append((part, kept, faces[sources]))
            elif side == 1:
                filled.append(part)
    return filled


def _best_cut(solid: Solid, triangles: Array, faces: Array, tolerance: float) -> int:
    """A face with everything else on one side cuts nothing apart. Failing that, the largest splits the least."""
    areas = lengths(crosses(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]))
    totals = np.bincount(faces, areas)
    candidates = np.unique(faces)
    candidates = candidates[np.argsort(-totals[candidates].round(9), kind="stable")[:_CANDIDATES]]
    heights = triangles.reshape(-1, 3) @ solid.topology.normals[candidates].T - solid.offsets[candidates]
    bounding = heights.max(axis=0) <= tolerance
    return int(candidates[bounding.argmax()])


def _clipped_cell(cell: manifold.Soup, normal: Array, offset: float, tolerance: float) -> manifold.Soup | None:
    kept, _ = _clipped_triangles(cell.vertices[cell.triangles], normal, offset, tolerance)
    if not len(kept):
        return None
    part = manifold.hull(kept.reshape(-1, 3))
    return part if len(part.triangles) else None


def _clipped_triangles(triangles: Array, normal: Array, offset: float, tolerance: float) -> tuple[Array, Array]:
    """The parts behind a plane, and which triangle each came from. What lies in the plane is dropped."""
    heights = triangles @ normal - offset
    heights[np.abs(heights) <= tolerance] = 0
    behind, ahead = (heights < 0).any(axis=1), (heights > 0).any(axis=1)
    sources = np.flatnonzero(behind & ~ahead).tolist()
    parts = [triangles[sources]]
    for index in np.flatnonzero(behind & ahead).tolist():
        loop = clip_loop(triangles[index], heights[index], 0.0)
        parts.append(np.array([(loop[0], loop[k - 1], loop[k]) for k in range(2, len(loop))]))
        sources += [index] * (len(loop) - 2)
    return np.concatenate(parts), np.array(sources, np.intp)


def _volume(cell: manifold.Soup) -> float:
    a, b, c = cell.vertices[cell.triangles.T] - cell.vertices[0]
    return float(dots(crosses(a, b), c).sum()) / 6


def _joined(cells: list[manifold.Soup], tolerance: float) -> list[manifold.Soup]:
    """Joins neighbours whose hull adds no volume, until none is left."""
    while True:
        low = np.array([cell.vertices.min(axis=0) for cell in cells]) - tolerance
        high = np.array([cell.vertices.max(axis=0) for cell in cells]) + tolerance
        volumes = [_volume(cell) for cell in cells]
        free, joined = set(range(len(cells))), []
        first, second = overlapping_boxes(low, high, low, high)
        for i, j in sorted(set(zip(first.tolist(), second.tolist(), strict=True))):
            if i < j and i in free and j in free:
                both = manifold.hull(np.concatenate((cells[i].vertices, cells[j].vertices)))
                if _volume(both) <= (volumes[i] + volumes[j]) * (1 + 1e-10):
                    free -= {i, j}
                    joined.append(both)
        if not joined:
            return cells
        cells = joined + [cells[index] for index in sorted(free)]
