"""Rays against planes, boxes and triangles."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from ..vectors import Array, Vector, cross, unit
from .tolerances import NEGLIGIBLE, ROUNDING, TINY, UNSEEN

_CORNER_CHOICES = np.array(list(product((False, True), repeat=3)))
BOX_EDGES = np.array([(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit])


@dataclass(frozen=True, eq=False)
class Ray:
    origin: Array
    direction: Array

    def at(self, distance: float) -> Array:
        return self.origin + distance * self.direction


def box_corners(low: Vector, high: Vector) -> Array:
    """(8, 3), or (n, 8, 3) for n boxes."""
    return np.where(_CORNER_CHOICES, np.asarray(high)[..., None, :], np.asarray(low)[..., None, :])


def on_plane(ray: Ray, point: Vector, normal: Vector, *, forward_only: bool) -> Array | None:
    slope = float(ray.direction @ normal)
    if abs(slope) < NEGLIGIBLE:
        return None
    distance = float((point - ray.origin) @ normal) / slope
    return None if forward_only and distance <= 0 else ray.at(distance)


def through_boxes(ray: Ray, lows: Array, highs: Array, nearest: float, farthest: float) -> tuple[Array, Array]:
    """Which of the (3, n) axis-aligned boxes the ray passes through, and where it enters those."""
    direction = np.where(np.abs(ray.direction) < TINY, TINY, ray.direction)
    enter, leave = nearest, farthest
    for axis in range(3):
        first, last = (lows, highs) if direction[axis] > 0 else (highs, lows)
        enter = np.maximum(enter, (first[axis] - ray.origin[axis]) / direction[axis])
        leave = np.minimum(leave, (last[axis] - ray.origin[axis]) / direction[axis])
    passed = np.flatnonzero(enter <= leave)
    return passed, np.asarray(enter)[passed]


def first_triangle(ray: Ray, triangles: Array, nearest: float = 0.0) -> tuple[float, int] | None:
    """The distance, in lengths of the ray's direction, to the first of (n, 3, 3) triangles, and its index."""
    (distance,), (index,) = first_triangles(ray.origin[None], ray.direction, triangles, nearest)
    return (float(distance), int(index)) if distance < np.inf else None


def first_triangles(starts: Array, direction: Array, triangles: Array, nearest: float = 0.0) -> tuple[Array, Array]:
    """The same for a few parallel rays. One that misses goes an infinite distance."""
    if not len(triangles):
        return np.full(len(starts), np.inf), np.zeros(len(starts), np.intp)
    across = unit(cross(direction, np.identity(3)[np.argmin(np.abs(direction))]))
    basis = np.array((across, unit(cross(direction, across)), direction / (direction @ direction)))
    # Seen along a ray, it is the origin, and a triangle is hit if it surrounds that.
    corners = (basis @ (triangles - starts[0]).reshape(-1, 3).T).reshape(3, 1, -1, 3)
    x, y, along = corners - (basis @ (starts - starts[0]).T)[..., None, None]
    weights = x[..., (1, 2, 0)] * y[..., (2, 0, 1)] - y[..., (1, 2, 0)] * x[..., (2, 0, 1)]
    areas = weights.sum(axis=2)
    inside = np.nonzero(((weights * areas[..., None]) >= 0).all(axis=2) & (areas != 0))
    reached = (weights[inside] * along[inside]).sum(axis=1) / areas[inside]
    distances = np.full(areas.shape, np.inf)
    distances[inside] = np.where(reached < nearest, np.inf, reached)
    return distances.min(axis=1), distances.argmin(axis=1)


def crossings(edges: Array, xs: Array) -> tuple[Array, Array]:
    """Each stretch of an upright line that is inside an outline, (n, 2, 2): which line, and the edges at its ends."""
    (x0, y0), (x1, y1) = edges.transpose(1, 2, 0)
    line, edge = np.nonzero((x0 <= xs[:, None]) != (x1 <= xs[:, None]))
    order = np.lexsort((y0[edge] + (xs[line] - x0[edge]) / (x1 - x0)[edge] * (y1 - y0)[edge], line))
    return line[order][::2], edge[order].reshape(-1, 2)


def into_object(ray: Ray, linear: Array, position: Vector) -> Ray:
    """The ray in an object's own space. Its direction is not normalised, so distances stay the world's."""
    try:
        inverse = np.linalg.inv(linear)
    except np.linalg.LinAlgError:
        # Scaled to nothing along an axis: it is given a little thickness, so that it can still be clicked.
        left, sizes, right = np.linalg.svd(linear)
        inverse = right.T @ np.diag(1 / np.maximum(sizes, UNSEEN * max(sizes[0], UNSEEN))) @ left.T
    return Ray(inverse @ (ray.origin - position), inverse @ ray.direction)


def world_normal(linear: Array, normal: Vector) -> Array:
    """An object's outward normal in world axes. Cofactors, unlike an inverse, exist for a flattened object too."""
    x, y, z = linear.T
    cofactors = np.array((cross(y, z), cross(z, x), cross(x, y)))
    is_mirrored = cofactors[0] @ x < -ROUNDING * np.linalg.norm(cofactors[0]) * np.linalg.norm(x)
    return unit(normal @ cofactors) * (-1 if is_mirrored else 1)
