"""From planes to corners, for all of a map's brushes at once. Lengths are in the map's units."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from ....model.geometry.arrays import crosses, dots, lengths, units
from ....model.geometry.tolerances import COINCIDENT, LAST_DIGITS, NEGLIGIBLE, ROUNDING
from ....model.solids.brep.topology import starts_of
from ....model.vectors import Array, Vec3
from ..limits import MAX_BRUSH_FACES
from .syntax import Brush, numbers

_FARTHEST = 1e9
_GRID = 64
_VALUES_AT_ONCE = 200_000


class Polytope(NamedTuple):
    # The lowest corner of its bounds, from which its own corners are measured, and the size of those bounds.
    low: Vec3
    size: Vec3
    corners: Array
    # Outward, one for each face of the brush.
    normals: Array
    # The faces that bound it. One that only touches it, misses it or repeats another is left out.
    faces: list[int]


def on_grid(values: Array) -> Array:
    """Takes the noise off the values that were meant to be round."""
    rounded = np.rint(values * _GRID) / _GRID
    return np.where(np.abs(values - rounded) < COINCIDENT / 10, rounded, values) + 0.0


def plane_points(brushes: Sequence[Brush]) -> Array:
    return np.array(numbers("".join([points for brush in brushes for points in brush.points]))).reshape(-1, 3, 3)


def plane_normals(points: Array) -> Array:
    """The points run clockwise, seen from outside. Three in a line give zero."""
    normals = crosses(points[..., 0, :] - points[..., 1, :], points[..., 2, :] - points[..., 1, :])
    normals = units(normals * (lengths(normals) > NEGLIGIBLE)[..., None])
    return np.where(np.abs(normals) < ROUNDING, 0.0, normals)


def polytopes(brushes: Sequence[Brush]) -> list[Polytope | str]:
    """For each brush its solid, or why it has none."""
    found: list[Polytope | str] = [f"it has under 4 or over {MAX_BRUSH_FACES} faces"] * len(brushes)
    by_count = defaultdict(list)
    for index, brush in enumerate(brushes):
        if 4 <= len(brush.points) <= MAX_BRUSH_FACES:
            by_count[len(brush.points)].append(index)
    for count, indices in by_count.items():
        step = max(1, 2 * _VALUES_AT_ONCE // count**3)
        for start in range(0, len(indices), step):
            batch = indices[start : start + step]
            points = plane_points([brushes[index] for index in batch]).reshape(len(batch), count, 3, 3)
            for index, polytope in zip(batch, _polytopes(points), strict=True):
                found[index] = polytope
    return found


def _polytopes(points: Array) -> list[Polytope | str]:
    near = (np.abs(points) < _FARTHEST).all(axis=(1, 2, 3))
    points = np.where(near[:, None, None, None], points, 0.0)
    normals = plane_normals(points)
    offsets = dots(normals, points[:, :, 0])
    owners, corners, planes, endless = _edge_ends(normals, offsets)

    # A corner is the end of several edges, and is known by the planes that it lies on.
    keys = np.column_stack((owners.astype(">u4")[:, None].view(np.uint8), planes))
    first = np.unique(np.ascontiguousarray(keys).view(f"V{keys.shape[1]}"), return_index=True)[1]
    owners, corners = owners[first], on_grid(corners[first])
    touching = np.unpackbits(planes[first], axis=1, count=offsets.shape[1])
    counts, low = np.zeros(offsets.shape, int), np.full((len(points), 3), np.inf)
    size, starts = np.zeros_like(low), starts_of(np.bincount(owners, minlength=len(points)))
    if len(solid := np.flatnonzero(np.diff(starts))):
        counts[solid] = np.add.reduceat(touching, starts[solid], dtype=int)
        low[solid] = np.minimum.reduceat(corners, starts[solid])
        corners -= low[owners]
        size[solid] = np.maximum.reduceat(corners, starts[solid])
    repeats = np.tril(normals @ normals.swapaxes(1, 2) > 1 - LAST_DIGITS, -1) & (counts >= 3)[:, None]
    bounding = (counts >= 3) & ~repeats.any(axis=2)

    faults = {
        "it is too far away": ~near,
        "the points of a face are in a line": (lengths(normals) == 0).any(axis=1),
        "its faces do not close": endless,
        "its faces enclose nothing": (bounding.sum(axis=1) < 4) | (np.diff(starts) < 4),
    }
    whys = np.select(list(faults.values()), list(faults), "").tolist()
    rows = zip(whys, low.tolist(), size.tolist(), pairwise(starts.tolist()), normals, bounding.tolist(), strict=True)
    faces = range(points.shape[1])
    return [
        why or Polytope(tuple(at), tuple(extent), corners[start:end], own, list(compress(faces, bounds)))
        for why, at, extent, (start, end), own, bounds in rows
    ]


def _edge_ends(normals: Array, offsets: Array) -> tuple[Array, Array, Array, Array]:
    """Clips the line between each two planes by the rest.

    Gives each end's brush, its place and a bit for each plane that it lies on, and then which brushes are open.
    """
    owners, ends, planes, endless = [], [], [], np.zeros(len(normals), bool)
    pairs = np.array(np.triu_indices(normals.shape[1], 1))
    across = np.ascontiguousarray(normals.swapaxes(1, 2))
    for i, j in np.array_split(pairs, 1 + pairs.shape[1] * offsets.size // _VALUES_AT_ONCE, axis=1):
        along = crosses(normals[:, i], normals[:, j])
        sines = np.maximum(lengths(along), NEGLIGIBLE)[..., None]
        along /= sines
        base = crosses(offsets[:, i, None] * normals[:, j] - offsets[:, j, None] * normals[:, i], along) / sines
        slopes, room = along @ across, offsets[:, None] - base @ across
        level = np.abs(slopes) < NEGLIGIBLE
        reach = room / np.where(level, 1.0, slopes)
        low = np.where(slopes <= -NEGLIGIBLE, reach, -np.inf).max(axis=2)
        high = np.where(slopes >= NEGLIGIBLE, reach, np.inf).min(axis=2)
        edges = (sines[..., 0] > NEGLIGIBLE) & (high - low > COINCIDENT) & ~(level & (room < -COINCIDENT)).any(axis=2)
        closed = high - low < _FARTHEST
        endless |= (edges & ~closed).any(axis=1)
        kept = np.nonzero(edges & closed)
        for end in (low[kept][:, None], high[kept][:, None]):
            owners.append(kept[0])
            ends.append(base[kept] + along[kept] * end)
            planes.append(np.packbits(np.abs(room[kept] - slopes[kept] * end) < COINCIDENT, axis=1))
    return np.concatenate(owners), np.concatenate(ends), np.concatenate(planes), endless
