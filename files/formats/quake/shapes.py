"""The simplest shape that holds a brush. It is told from the planes, which is many times quicker than from a solid."""

import math
from typing import NamedTuple

import numpy as np

from ....model.geometry.arrays import face_axes
from ....model.geometry.tolerances import NEGLIGIBLE
from ....model.solids import Box, Convex, Prism, Shape
from ....model.vectors import Array, Vec3, cross, vec3
from .brushes import Polytope, on_grid


class Fit(NamedTuple):
    shape: Shape
    # Of the shape's origin from the brush's lowest corner, in the map's units.
    offset: Vec3
    # The shape's own, as columns, unless they are the map's.
    axes: Array | None = None


def simplest(brush: Polytope, per_unit: float) -> Fit:
    """`per_unit` is the number of the map's units in one of the scene's."""
    normals, (x, y, z) = brush.normals.take(brush.faces, axis=0), brush.size
    if len(normals) == 6 == np.count_nonzero(normals):
        return Fit(Box((x / per_unit, y / per_unit, z / per_unit)), (x / 2, y / 2, z / 2))
    rises = normals[:, 2].tolist()
    if rises.count(0) == len(rises) - 2 and 1 in rises and -1 in rises and not _is_square(normals):
        return Fit(_prism(brush.corners.tolist(), (x / 2, y / 2, z / 2), z, per_unit), (x / 2, y / 2, 0.0))
    square = (np.abs(normals @ normals.T) < NEGLIGIBLE).sum(axis=1) == len(normals) - 2
    opposed = (np.abs(normals[:, None] + normals).max(axis=2) < NEGLIGIBLE).any(axis=1)
    if caps := normals[square & opposed].tolist():
        return _turned(brush.corners, caps, per_unit)
    points = ((brush.corners - (x / 2, y / 2, z / 2)) / per_unit).tolist()
    return Fit(Convex(tuple(sorted(points))), (x / 2, y / 2, z / 2))


def _is_square(normals: Array) -> bool:
    return len(normals) == 6 and np.count_nonzero(np.abs(normals @ normals.T) < NEGLIGIBLE) == 24


def _turned(corners: Array, caps: list[list[float]], per_unit: float) -> Fit:
    """A box, or a prism that does not stand upright. Of its possible tops, the highest is taken."""
    up = max(caps, key=lambda normal: (round(normal[2], 9), -round(normal[1], 9), normal[0]))
    if len(caps) == 6:
        right = np.array(max(normal for normal in caps if abs(np.dot(normal, up)) < 0.5))
    else:
        right = face_axes(np.array([up]))[0, 0]
    axes = np.array((right, cross(up, right), up)).T
    local = corners @ axes
    low, high = local.min(axis=0), local.max(axis=0)
    middle, size = (low + high) / 2, on_grid(high - low)
    if len(caps) == 6:
        return Fit(Box(vec3(size / per_unit)), vec3(axes @ middle), axes)
    prism = _prism(local.tolist(), vec3(middle), float(size[2]), per_unit)
    return Fit(prism, vec3(axes @ (*middle[:2], low[2])), axes)


def _prism(corners: list[list[float]], middle: Vec3, height: float, per_unit: float) -> Prism:
    ring = [((x - middle[0]) / per_unit, (y - middle[1]) / per_unit) for x, y, z in corners if z < middle[2]]
    x, y = (sum(each) / len(ring) for each in zip(*ring, strict=True))
    return Prism(tuple(sorted(ring, key=lambda point: math.atan2(point[1] - y, point[0] - x))), height / per_unit)
