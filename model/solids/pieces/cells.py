"""Convex cells of any solid: space is cut along the solid's own faces, and cells that fit together are joined."""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import clip_loop, crosses, lengths, overlapping_boxes, units
from ...geometry.tolerances import PARALLEL
from ...vectors import Array
from ..brep.solid import Solid
from ..kernel import manifold

_CANDIDATES = 48


class _Cell(NamedTuple):
    points: Array
    planes: Array  # Each is an outward normal and its offset.


def convex_cells(solid: Solid, slack: float) -> list[Array]:
    """The points that each cell is the hull of."""
    cells = _joined(_cells(solid), 4 * solid.tolerance)
    # Half, since a corner stands out further than the planes that meet in it.
    return [cell.points for cell in (_joined(cells, slack / 2) if slack > 8 * solid.tolerance else cells)]


def thickened(points: Array, least: float) -> tuple[Array, Array]:
    """The hull of the points, grown evenly to both sides in each direction in which it is too thin."""
    hull = manifold.hull(points)
    for _ in range(3 if least else 0):
        # The least width lies square to two edges.
        starts, ends = hull.triangles.ravel(), hull.triangles[:, (1, 2, 0)].ravel()
        edges = (hull.vertices[ends] - hull.vertices[starts])[starts < ends]
        edges = edges[np.argsort(-lengths(edges))[:_CANDIDATES]]
        across = crosses(edges[:, None], edges).reshape(-1, 3)
        directions = units(across[lengths(across) > 0])
        widths = np.ptp(points @ directions.T, axis=0)
        if widths.min() > least:
            break
        step = directions[widths.argmin()] * (1.05 * least - widths.min()) / 2
        hull = manifold.hull(np.concatenate((points - step, points + step)))
        points = hull.vertices
    return hull.vertices, hull.triangles


def _cells(solid: Solid) -> list[_Cell]:
    """The filled leaves of a partition of the bounding box. Each cell carries the surface that lies inside it."""
    low, high = np.array(solid.bounds)
    margin = (high - low).max() / 8
    box = np.array([np.where(corner, high + margin, low - margin) for corner in np.ndindex(2, 2, 2)])
    pending = [(manifold.hull(box), np.empty((0, 4)), solid.vertices[solid.triangles], solid.triangle_faces)]
    tolerance, filled = 4 * solid.tolerance, []
    while pending:
        cell, cuts, triangles, faces = pending.pop()
        face = _best_cut(solid, triangles, faces, tolerance)
        for side in (1, -1):
            normal, offset = side * solid.topology.normals[face], side * solid.offsets[face]
            kept, sources = _clipped_triangles(triangles, normal, offset, tolerance)
            part = _clipped_cell(cell, normal, offset, tolerance) if len(kept) or side == 1 else None
            if part is None:
                continue
            planes = np.vstack((cuts, (*normal, offset)))
            if len(kept):
                pending.append((part, planes, kept, faces[sources]))
            else:
                bounding = (_heights(part.vertices, planes) >= -tolerance).sum(axis=0) > 2
                filled.append(_Cell(part.vertices, planes[bounding]))
    return filled


def _heights(points: Array, planes: Array) -> Array:
    heights: Array = points @ planes[:, :3].T - planes[:, 3]
    return heights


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


def _joined(cells: list[_Cell], margin: float) -> list[_Cell]:
    """Joins neighbours that are convex together, to within the margin, until none is left."""
    while True:
        low = np.array([cell.points.min(axis=0) for cell in cells]) - margin
        high = np.array([cell.points.max(axis=0) for cell in cells]) + margin
        free, joined = set(range(len(cells))), []
        first, second = overlapping_boxes(low, high, low, high)
        for i, j in sorted(set(zip(first.tolist(), second.tolist(), strict=True))):
            if i < j and i in free and j in free and (both := _union(cells[i], cells[j], margin)):
                free -= {i, j}
                joined.append(both)
        if not joined:
            return cells
        cells = joined + [cells[index] for index in sorted(free)]


def _union(a: _Cell, b: _Cell, margin: float) -> _Cell | None:
    """Each must lie within all the planes of the other, but for the one between them.

    The planes are kept as they were cut, so that the margins of one join after another do not add up.
    """
    beyond_a, beyond_b = (_heights(q.points, p.planes).max(axis=0) > margin for p, q in ((a, b), (b, a)))
    if not beyond_a.any():
        planes = a.planes
    elif not beyond_b.any():
        planes = b.planes
    elif np.abs(a.planes[beyond_a][:, None] + b.planes[beyond_b]).max() < PARALLEL:
        planes = np.concatenate((a.planes[~beyond_a], b.planes[~beyond_b]))
    else:
        return None
    return _Cell(np.concatenate((a.points, b.points)), planes)
