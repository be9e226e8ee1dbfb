"""The slope that stands in for steps."""

from contextlib import suppress
from functools import lru_cache

import numpy as np

from ...model.errors import SetoutError
from ...model.geometry.tolerances import UNSEEN
from ...model.solids import Block, Stairs, Storey, Wedge, build, convex_pieces, edits
from ...model.solids.kernel import manifold
from ...model.vectors import Array

Piece = tuple[Array, Array]
# Relative to a flight's height.
_TOLERANCE = 1e-7


@lru_cache(maxsize=64)
def built_in(block: Block) -> Block:
    """A storey's own stairs are always ramps, unless a feature needs their steps."""
    if isinstance(block.shape, Storey) and block.shape.stairs:
        with suppress(SetoutError):
            ramped = edits.reshaped(block, block.shape.having(has_ramps=True), follow=True)
            if not edits.warnings(block, ramped):
                return ramped
    return block


def of_block(block: Block, slack: float) -> list[Piece]:
    """Stairs lose the corners of their steps. A landing, or whatever else stands above the nosings, stays as it is."""
    stairs = block.shape
    if not isinstance(stairs, Stairs):
        return hull(build(block).solid.vertices)
    if not block.features:
        return convex_pieces(Wedge(stairs.size).solid())
    pieces = []
    for points, triangles in convex_pieces(build(block).solid, slack):
        above = points[:, 2] / stairs.size[2] - points[:, 1] / stairs.size[1]
        if _TOLERANCE < above.max() < 1 / stairs.steps + _TOLERANCE:
            pieces += _part_below(points, triangles, np.where(np.abs(above) < _TOLERANCE, 0, above))
        else:
            pieces.append((points, triangles))
    return pieces


def hull(points: Array) -> list[Piece]:
    """Nothing, if the points lie in a plane."""
    extents = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    if len(points) < 4 or extents[2] <= UNSEEN * extents[0]:
        return []
    wrapped = manifold.hull(points)
    return [(wrapped.vertices, wrapped.triangles)]


def _part_below(points: Array, triangles: Array, above: Array) -> list[Piece]:
    if above.min() >= 0:
        return []
    low, high = triangles.ravel(), triangles[:, (1, 2, 0)].ravel()
    crossing = (above[low] < 0) & (above[high] > 0)
    low, high = low[crossing], high[crossing]
    shares = (above[low] / (above[low] - above[high]))[:, None]
    return hull(np.concatenate((points[above <= 0], points[low] + shares * (points[high] - points[low]))))
