"""The simplest shape that holds a brush. It is told from the planes, which is many times quicker than from a solid."""

import math
from typing import Any, NamedTuple

import numpy as np

from ...model.solids import Box, Convex, Prism, Shape
from ...model.solids.brep.geometry import face_axes
from ...model.vectors import Array, cross
from .brushes import Polytope, on_grid

UNTURNED = np.identity(3)
_EXACTLY = 1e-9


class Fit(NamedTuple):
    """Equal brushes give equal `values`, wherever they are. `at` is in the map's units, and `axes` are columns."""

    kind: type[Shape]
    values: tuple[Any, ...]
    at: Array
    axes: Array


def simplest(brush: Polytope, per_unit: float) -> Fit:
    """`per_unit` is the number of the map's units in one of the scene's."""
    normals = brush.normals[brush.faces]
    if len(normals) == 6 == np.count_nonzero(normals):
        return _fitted(Box, brush.corners, UNTURNED, per_unit)
    square = (np.abs(normals @ normals.T) < _EXACTLY).sum(axis=1) == len(normals) - 2
    opposed = (np.abs(normals[:, None] + normals).max(axis=2) < _EXACTLY).any(axis=1)
    caps = normals[square & opposed].tolist()
    if not caps:
        return _fitted(Convex, brush.corners, UNTURNED, per_unit)
    up = max(caps, key=lambda normal: (round(normal[2], 9), -round(normal[1], 9), normal[0]))
    if len(caps) == 6:
        right = max((normal for normal in caps if abs(np.dot(normal, up)) < 0.5), key=lambda normal: normal[0])
        return _fitted(Box, brush.corners, np.column_stack((right, cross(up, right), up)), per_unit)
    axes = UNTURNED if up[2] == 1 else np.column_stack((*face_axes(np.array([up]))[0], up))
    return _fitted(Prism, brush.corners, axes, per_unit)


def _fitted(kind: type[Shape], corners: Array, axes: Array, per_unit: float) -> Fit:
    local = corners if axes is UNTURNED else corners @ axes
    low, high = local.min(axis=0), local.max(axis=0)
    at, size = (low + high) / 2, high - low
    values: tuple[Any, ...]
    if kind is Box:
        values = (tuple(((size if axes is UNTURNED else on_grid(size)) / per_unit).tolist()),)
    elif kind is Convex:
        values = (tuple(sorted(map(tuple, ((local - at) / per_unit).tolist()))),)
    else:
        ring = ((local[local[:, 2] < at[2], :2] - at[:2]) / per_unit).tolist()
        x, y = (sum(each) / len(ring) for each in zip(*ring, strict=True))
        ring.sort(key=lambda point: math.atan2(point[1] - y, point[0] - x))
        values, at[2] = (tuple(map(tuple, ring)), float(size[2] / per_unit)), low[2]
    return Fit(kind, values, at if axes is UNTURNED else axes @ at, axes)
