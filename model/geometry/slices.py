"""Where a plane cuts a closed triangle mesh. It needs no kernel, and says which triangle each piece came from."""

import numpy as np

from ..vectors import Array
from .rays import crossings


def cut_edges(points: Array, edges: Array, heights: Array) -> tuple[Array, Array]:
    """Which pairs of point indices pass from a height of at most zero to one above, and the part from there up."""
    through = np.flatnonzero((heights[edges] > 0).sum(axis=1) == 1)
    # From its lower end, so that an edge is cut at the very same point in both of its triangles.
    low, high = np.take_along_axis(edges[through], np.argsort(heights[edges[through]], axis=1), axis=1).T
    shares = heights[low] / (heights[low] - heights[high])
    return through, np.stack((points[low] + (points[high] - points[low]) * shares[:, None], points[high]), axis=1)


def rim(points: Array, triangles: Array, heights: Array) -> tuple[Array, Array]:
    """The outline of the cut, (n, 2, 3), and the triangle that each segment crosses."""
    sides = np.stack((triangles, np.roll(triangles, -1, axis=1)), axis=-1).reshape(-1, 2)
    through, parts = cut_edges(points, sides, heights)
    return parts[:, 0].reshape(-1, 2, 3), through[::2] // 3


def cap(outline: Array) -> Array:
    """Triangles that fill a level rim. Between two neighbouring values of x, the inside is a stack of trapezia."""
    xs = np.unique(outline[..., 0])
    strip, pairs = crossings(outline[..., :2], (xs[:-1] + xs[1:]) / 2)
    start, end = outline[pairs, 0], outline[pairs, 1]
    left, right = (
        start + (end - start) * ((x[:, None] - start[..., 0]) / (end - start)[..., 0])[..., None]
        for x in (xs[strip], xs[strip + 1])
    )
    return np.concatenate((left, right), axis=1)[:, ((0, 2, 3), (0, 3, 1))].reshape(-1, 3, 3)
