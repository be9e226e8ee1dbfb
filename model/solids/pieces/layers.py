"""Convex pieces of a solid whose faces are all level or upright, seen along some axis. That is a flat problem."""

from functools import lru_cache
from itertools import pairwise

import numpy as np

from ...geometry.arrays import dots, encloses, signed_area
from ...geometry.tolerances import ROUNDING
from ...vectors import Array
from ..brep.assemble import Edges, successors_of
from ..brep.solid import Face, Solid
from ..brep.topology import cycles
from ..kernel.repair import imprinted
from .cells import thickened
from .outlines import convex_parts, width

_UP = np.array(((0.0, 0.0, 1.0),))


def level_faces(solid: Solid) -> list[Face]:
    """The faces that all the others are square to, if there are such: the most intricate one, or those square to Z."""
    normals, starts = solid.topology.normals, solid.topology.face_corner_starts
    found = []
    for axis in (normals[(starts[1:] - starts[:-1]).argmax()], _UP[0]):
        level = np.abs(normals @ axis) > ROUNDING
        faces = [Face(solid, index) for index in level.nonzero()[0].tolist()]
        if np.abs(normals[level] @ faces[0].axes.T).max() <= ROUNDING:
            if len(faces) == 2:
                return faces
            found = faces
    return found


def layered_pieces(levels: list[Face], slack: float) -> list[tuple[Array, Array]]:
    """A part that several layers have in common is one piece."""
    top, solid = levels[0], levels[0].solid
    normal = solid.topology.normals[top.index]
    heights = sorted(float(face.points[0] @ normal) for face in levels)
    spans: list[list[float]] = []
    parts: list[list[complex]] = []
    below: dict[frozenset[complex], list[float]] = {}
    for low, high in pairwise(heights):
        if high - low > 4 * solid.tolerance:
            here = {}
            for loops in [top.flat_loops] if len(levels) == 2 else _section(top, low + 0.41372 * (high - low)):
                for part in convex_parts([loop.view(complex)[:, 0].tolist() for loop in loops], slack, solid.tolerance):
                    if (span := below.get(key := frozenset(part))) is None:
                        spans.append(span := [low, high])
                        parts.append(part)
                    span[1], here[key] = high, span
            below = here

    flat = np.array([point for part in parts for point in part]).view(float).reshape(-1, 2) @ top.axes
    both = flat[:, None] + np.repeat(spans, [len(part) for part in parts], axis=0)[..., None] * normal
    pieces, start = [], 0
    for part, (low, high) in zip(parts, spans, strict=True):
        points = both[start : (start := start + len(part))].reshape(-1, 3)
        is_thin = len(parts) > 1 and min(high - low, width(part)) < slack
        pieces.append(thickened(points, slack) if is_thin else (points, prism_triangles(len(part))))
    return pieces


def _section(top: Face, height: float) -> list[list[Array]]:
    solid, topology = top.solid, top.solid.topology
    normal = topology.normals[top.index]
    above = solid.vertices @ normal - height
    down = np.flatnonzero((above[topology.corners] > 0) & (above[topology.ends] <= 0))
    if not len(down):
        return []
    upper, lower = topology.corners[down], topology.ends[down]
    flat = solid.vertices[[upper, lower]] @ top.axes.T
    points = flat[0] + (flat[1] - flat[0]) * (above[upper] / (above[upper] - above[lower]))[:, None]
    # Seen from outside, the outline crosses a face from an edge that runs down to the next that runs up.
    entered, left = (
        np.lexsort((dots(points, (topology.normals[faces] @ top.axes.T)[:, ::-1] * (-1, 1)), faces))
        for faces in (topology.corner_faces[down], topology.neighbours[down])
    )
    successors = np.empty_like(left)
    successors[entered] = left
    return regions_of(points, successors, 2 * solid.tolerance)


def regions_of(points: Array, successors: Array, tolerance: float) -> list[list[Array]]:
    """Each outline with its holes. Where loops touch, they are traced again so that every corner is solid inside."""
    spatial, count = np.column_stack((points, np.zeros(len(points)))), len(points)
    edges = imprinted(Edges(spatial, np.arange(count), successors, np.zeros(count, np.intp)), _UP, tolerance)
    order, starts = cycles(successors_of(edges, _UP))
    loops = sorted(np.split(points[edges.starts[order]], starts[1:-1]), key=lambda loop: abs(signed_area(loop)))
    regions = [[loop] for loop in loops if signed_area(loop) > 0]
    for hole in (loop for loop in loops if signed_area(loop) < 0):
        probe = hole[0] + 0.41372 * (hole[1] - hole[0])
        next(region for region in regions if encloses(region[0], probe)).append(hole)
    return regions


@lru_cache(maxsize=64)
def prism_triangles(count: int) -> Array:
    """For a counter-clockwise outline whose lower and upper vertices alternate."""
    rows = [row for at in range(2, 2 * count - 2, 2) for row in ((0, at + 2, at), (1, at + 1, at + 3))]
    for at in range(0, 2 * count, 2):
        ahead = (at + 2) % (2 * count)
        rows += [(at, ahead, ahead + 1), (at, ahead + 1, at + 1)]
    triangles = np.array(rows, np.intp)
    triangles.flags.writeable = False
    return triangles
