"""Geometry on whole arrays of points, boxes and outlines."""

import numpy as np

from ..vectors import Array
from .tolerances import COINCIDENT, PARALLEL, TINY

# No edge of a real model is square to this, so it orders points without ties.
SKEW = np.array((0.8137, 0.5113, 0.2764))
_PAIRS_AT_ONCE = 60_000


def tolerance_for(points: Array) -> float:
    """Points closer than this are one point. Ten times finer, and slanted flush faces stop being flush."""
    return min(1e-7 * float(np.abs(points).max()), COINCIDENT)


def dots(a: Array, b: Array) -> Array:
    products: Array = np.einsum("...i,...i->...", a, b)
    return products


def crosses(a: Array, b: Array) -> Array:
    # np.cross spends longer on its arguments than on arrays of this size.
    x = a[..., 1] * b[..., 2] - a[..., 2] * b[..., 1]
    result = np.empty((*x.shape, 3))
    result[..., 0] = x
    result[..., 1] = a[..., 2] * b[..., 0] - a[..., 0] * b[..., 2]
    result[..., 2] = a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
    return result


def crosses_2d(a: Array, b: Array) -> Array:
    products: Array = a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
    return products


def lengths(vectors: Array) -> Array:
    result: Array = np.sqrt(dots(vectors, vectors))
    return result


def units(vectors: Array) -> Array:
    result: Array = vectors / np.maximum(lengths(vectors), TINY)[..., None]
    return result


def face_axes(normals: Array) -> Array:
    """Right and up, (n, 2, 3), for faces seen from outside. Up is +Z on walls and +Y on level faces."""
    x, y, z = normals.T
    level = np.hypot(x, y) < PARALLEL
    axes = np.zeros((len(normals), 2, 3))
    axes[:, 0, 0] = np.where(level, z, -y)
    axes[:, 0, 1] = np.where(level, 0.0, x)
    axes[:, 0] = units(axes[:, 0])
    axes[:, 1] = crosses(normals, axes[:, 0])
    return axes + 0.0


def following(loop: Array) -> Array:
    return np.concatenate((loop[1:], loop[:1]))


def signed_area(loop: Array) -> float:
    local = loop - loop[0]
    return float(crosses_2d(local[:-1], local[1:]).sum()) / 2


def encloses(loop: Array, point: Array) -> bool:
    start, end = loop - point, following(loop) - point
    spans = (start[:, 1] > 0) != (end[:, 1] > 0)
    return bool(np.count_nonzero(spans & ((crosses_2d(start, end) > 0) == (end[:, 1] > 0))) % 2)


def segment_distances(points: Array, starts: Array, ends: Array) -> Array:
    along, offset = ends - starts, points - starts
    share = np.clip(dots(offset, along) / np.maximum(dots(along, along), TINY), 0.0, 1.0)
    return lengths(offset - share[..., None] * along)


def clip_loop(loop: Array, heights: Array, tolerance: float) -> Array:
    """The part of a convex loop where the heights are not above zero."""
    levels = np.where(np.abs(heights) <= tolerance, 0.0, heights).tolist()
    if max(levels) <= 0:
        return loop
    kept = []
    for at, level in enumerate(levels):
        if levels[at - 1] * level < 0:
            kept.append(loop[at] + (loop[at - 1] - loop[at]) * (level / (level - levels[at - 1])))
        if level <= 0:
            kept.append(loop[at])
    return np.array(kept).reshape(-1, loop.shape[1])


def overlapping_boxes(low_a: Array, high_a: Array, low_b: Array, high_b: Array) -> tuple[Array, Array]:
    """Index pairs of the boxes that overlap; a pair may come twice. Halves space until all-against-all is cheap."""
    low_a, high_a, low_b, high_b = (np.ascontiguousarray(side.T) for side in (low_a, high_a, low_b, high_b))
    found_a, found_b = [], []
    pending = [(np.arange(low_a.shape[1]), np.arange(low_b.shape[1]))]
    while pending:
        a, b = pending.pop()
        la, ha, lb, hb = low_a[:, a], high_a[:, a], low_b[:, b], high_b[:, b]
        if len(a) * len(b) > _PAIRS_AT_ONCE:
            cut = (la + ha).mean(axis=1, keepdims=True) / 2
            halves = ((la <= cut, lb <= cut), (ha > cut, hb > cut))
            work = sum(in_a.sum(axis=1) * in_b.sum(axis=1) for in_a, in_b in halves)
            axis = int(np.argmin(work))
            if np.min(work) < 0.9 * len(a) * len(b):
                pending += [(a[in_a[axis]], b[in_b[axis]]) for in_a, in_b in halves]
                continue
        rows = max(1, 16 * _PAIRS_AT_ONCE // max(len(b), 1))
        for start in range(0, len(a) or 1, rows):
            part = slice(start, start + rows)
            overlap = np.ones((len(a[part]), len(b)), bool)
            for axis in range(len(la)):
                overlap &= la[axis, part, None] <= hb[axis]
                overlap &= ha[axis, part, None] >= lb[axis]
            i, j = np.divmod(np.flatnonzero(overlap), max(len(b), 1))
            found_a.append(a[part][i])
            found_b.append(b[j])
    return np.concatenate(found_a), np.concatenate(found_b)


def components(count: int, a: Array, b: Array) -> Array:
    """For each of `count` nodes, the lowest node that the links a-b connect it to."""
    root = np.arange(count)
    while True:
        root_a, root_b = root[a], root[b]
        apart = root_a != root_b
        if not apart.any():
            return root
        a, b = root_a[apart], root_b[apart]
        root[np.maximum(a, b)] = np.minimum(a, b)
        while not np.array_equal(higher := root[root], root):
            root = higher
