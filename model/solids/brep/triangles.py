"""Triangles for a solid's faces, without slivers where the outline allows it."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ...geometry.arrays import crosses, crosses_2d, dots, units
from ...geometry.tolerances import ROUNDING, SLIGHT, TINY, UNSEEN
from ...vectors import Array
from ..kernel import manifold
from .topology import Topology, ranges

_QUAD = np.array(((0, 1, 2), (0, 2, 3)))


def triangulate_faces(vertices: Array, topology: Topology) -> tuple[Array, Array]:
    """Triangles as vertex indices, and the face of each."""
    corners, starts = topology.corners, topology.face_corner_starts
    along = units(vertices[topology.ends] - vertices[corners])
    turns = dots(crosses(along, along[topology.next_corners]), topology.normals[topology.corner_faces])
    convex = (np.minimum.reduceat(turns, starts[:-1]) > SLIGHT) & (np.diff(topology.face_starts) == 1)

    fans = np.flatnonzero(convex)
    counts = np.diff(starts)[fans] - 2
    second = ranges(starts[fans] + 1, counts)
    parts = [np.stack((np.repeat(starts[fans], counts), second, second + 1), axis=1)]
    for face in np.flatnonzero(~convex).tolist():
        flat = vertices[corners[topology.corners_of(face)]] @ topology.axes[face].T
        parts.append(triangulate_outline(flat, topology.loop_starts_of(face)) + starts[face])
    triangles = np.concatenate(parts)
    return corners[triangles], topology.corner_faces[triangles[:, 0]]


def triangulate_outline(points: Array, loop_starts: Sequence[int]) -> Array:
    if len(points) == 4 and _is_convex(points.tolist()):
        return _QUAD
    return _triangulate(points.tobytes(), tuple(loop_starts))


def _is_convex(points: list[list[float]]) -> bool:
    ring = [complex(x, y) for x, y in points]
    turns = [(ring[at - 1] - ring[at - 2]).conjugate() * (ring[at] - ring[at - 1]) for at in range(len(ring))]
    return all(turn.imag > SLIGHT * abs(turn) for turn in turns)


@lru_cache(maxsize=256)  # Most faces come through a feature unchanged.
def _triangulate(data: bytes, loop_starts: tuple[int, ...]) -> Array:
    points = np.frombuffer(data).reshape(-1, 2)
    points = points - points[0]
    triangles = manifold.triangulate([points[start:end] for start, end in pairwise(loop_starts)])
    flat = _fullness(points[triangles]) < UNSEEN
    return _flip_flat(points, triangles, np.flatnonzero(flat).tolist()) if flat.any() else triangles


def _fullness(triangles: Array) -> Array:
    edges = triangles[:, (1, 2, 0)] - triangles
    fullness: Array = crosses_2d(edges[:, 0], edges[:, 1]) / np.maximum(dots(edges, edges).max(axis=1), TINY)
    return fullness


def _flip_flat(points: Array, triangles: Array, flat: list[int]) -> Array:
    """Points in a row, such as the sills of several windows, make the kernel return triangles with no area."""
    rows, places = triangles.tolist(), (points @ (1, 1j)).tolist()
    owner = {(row[k - 1], row[k]): index for index, row in enumerate(rows) for k in range(3)}

    def fullness(a: int, b: int, c: int) -> float:
        ab, bc = places[b] - places[a], places[c] - places[b]
        return float((ab.conjugate() * bc).imag / max(abs(ab), abs(bc), abs(ab + bc), TINY) ** 2)

    # A flat triangle behind another flat one must wait for it. Each flip doubles the worst fullness, so this ends.
    while flat:
        index = flat.pop()
        row = rows[index]
        longest = max(range(3), key=lambda k: abs(places[row[k]] - places[row[k - 1]]))
        a, b, c = row[longest - 1], row[longest], row[longest - 2]
        if (other := owner.get((b, a))) is None or fullness(a, b, c) >= UNSEEN:
            continue
        d = sum(rows[other]) - a - b
        worst = max(min(fullness(a, b, c), fullness(b, a, d)), ROUNDING)
        if min(fullness(c, a, d), fullness(d, b, c)) <= 2 * worst or (c, d) in owner or (d, c) in owner:
            continue
        rows[index], rows[other] = [c, a, d], [d, b, c]
        del owner[a, b], owner[b, a]
        owner |= {(c, a): index, (a, d): index, (d, c): index, (d, b): other, (b, c): other, (c, d): other}
        flat += [owner[edge] for edge in ((a, c), (c, b), (d, a), (b, d)) if edge in owner]
    return np.array(rows, np.intp)
