"""Faces as Blender's polygons, which can have no holes and cannot visit a vertex twice."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...vectors import Array
from .geometry import SKEW, lengths
from .topology import Topology, next_in_loops, ranges, starts_of
from .triangles import triangulate_outline

Edge = tuple[int, int]
# Holes visited in all, over the attempts at one face's tour.
_TOUR_EFFORT = 200


class MeshData(NamedTuple):
    """Ready for `foreach_set`. The index arrays are shared between meshes: do not write to them."""

    positions: Array
    corner_verts: Array
    loop_starts: Array
    polygon_faces: Array
    uvs: Array


class Layout(NamedTuple):
    """The part of a mesh that stays the same while vertices move."""

    corner_verts: Array
    loop_starts: Array
    polygon_faces: Array
    corner_axes: Array

    def mesh(self, vertices: Array) -> MeshData:
        # Projecting block-local positions keeps a texture still while the face's outline changes.
        uvs = np.einsum("cij,cj->ci", self.corner_axes, vertices.take(self.corner_verts, axis=0))
        return MeshData(
            vertices.astype(np.float32), self.corner_verts, self.loop_starts, self.polygon_faces, uvs.astype(np.float32)
        )

    def sharing(self, other: "Layout") -> "Layout":
        """With the other's very index arrays if they are equal, which tells a writer that only positions changed."""
        same = all(np.array_equal(mine, theirs) for mine, theirs in zip(self[:3], other[:3], strict=True))
        return other._replace(corner_axes=self.corner_axes) if same else self


def divided_faces(vertices: Array, topology: Topology) -> Array:
    """Which faces need more than one polygon: those with holes, and those whose outline comes to a place twice."""
    divided: Array = np.diff(topology.face_starts) > 1
    x, y, z = vertices.T
    along = x * SKEW[0] + y * SKEW[1] + z * SKEW[2]
    visits = np.sort((topology.corner_faces << 32) | np.searchsorted(np.sort(along), along)[topology.corners])
    divided[visits[1:][visits[1:] == visits[:-1]] >> 32] = True
    return divided


def lay_out(vertices: Array, topology: Topology) -> Layout:
    divided = divided_faces(vertices, topology)
    whole = np.flatnonzero(~divided)
    whole_sizes = np.diff(topology.face_corner_starts)[whole]
    corners, sizes, faces = [ranges(topology.face_corner_starts[whole], whole_sizes)], [whole_sizes], [whole]
    for face in np.flatnonzero(divided).tolist():
        span = topology.corners_of(face)
        flat = vertices[topology.corners[span]] @ topology.axes[face].T
        polygon_corners, polygon_sizes = _divide(flat.tobytes(), topology.loop_starts_of(face))
        corners.append(polygon_corners + span.start)
        sizes.append(polygon_sizes)
        faces.append(np.full(len(polygon_sizes), face))
    order = np.concatenate(corners)
    return Layout(
        topology.corners[order].astype(np.int32),
        starts_of(np.concatenate(sizes))[:-1].astype(np.int32),
        np.concatenate(faces).astype(np.int32),
        topology.axes.take(topology.corner_faces[order], axis=0),
    )


@lru_cache(maxsize=256)
def _divide(data: bytes, loop_starts: tuple[int, ...]) -> tuple[Array, Array]:
    """Triangulates, then dissolves every diagonal that can go. Those of a tour through the holes are tried last."""
    points = np.frombuffer(data).reshape(-1, 2)
    triangles = triangulate_outline(points, loop_starts)
    starts, ends = triangles.ravel(), triangles[:, (1, 2, 0)].ravel()
    successors = next_in_loops(np.array(loop_starts))
    inner = np.flatnonzero((starts < ends) & (successors[starts] != ends))
    inner = inner[np.argsort(lengths(points[starts[inner]] - points[ends[inner]]).round(9), kind="stable")]
    diagonals = list(zip(starts[inner].tolist(), ends[inner].tolist(), strict=True))
    tour = _tour(diagonals, np.repeat(np.arange(len(loop_starts) - 1), np.diff(loop_starts)).tolist())

    # Keyed by place, so that a vertex that the outline visits twice counts as one.
    places: dict[tuple[float, float], int] = {}
    place = [places.setdefault((x, y), len(places)) for x, y in points.tolist()]
    polygons = [{a: b, b: c, c: a} for a, b, c in triangles.tolist()]
    visited = [{place[corner] for corner in polygon} for polygon in polygons]
    owner = {edge: index for index, polygon in enumerate(polygons) for edge in polygon.items()}
    for a, b in sorted(reversed(diagonals), key=tour.__contains__):
        large, small = owner[a, b], owner.get((b, a), owner[a, b])
        if len(polygons[large]) < len(polygons[small]):
            large, small, a, b = small, large, b, a
        if len(visited[small] & visited[large]) == 2:
            del polygons[small][b]
            polygons[large] |= polygons[small]
            visited[large] |= visited[small]
            owner |= dict.fromkeys(polygons[small].items(), large)
            polygons[small] = {}
    loops = sorted(_walk(polygon) for polygon in polygons if polygon)
    return np.concatenate(loops), np.array([len(loop) for loop in loops])


def _tour(diagonals: list[Edge], loop_of: list[int]) -> set[Edge]:
    """Bridges from the outline through as many holes as possible and back. A tour of them all leaves two polygons."""
    exits: dict[int, list[Edge]] = {loop: [] for loop in loop_of}
    for a, b in diagonals:
        if loop_of[a] != loop_of[b]:
            exits[loop_of[a]].append((a, b))
            exits[loop_of[b]].append((b, a))
    around = {loop: {loop_of[b] for _, b in edges} for loop, edges in exits.items()}
    tours = []
    for attempt in range(min(len(exits[0]), 1 + _TOUR_EFFORT // (loop_of[-1] + 1))):
        tours.append(_greedy_tour(exits, around, loop_of, attempt))
        if len(tours[-1]) == len(exits) and loop_of[tours[-1][-1][1]] == 0:
            break
    best = min(tours, key=lambda tour: (len(tour) < len(exits) or loop_of[tour[-1][1]] != 0, len(tour)), default=[])
    return {(min(edge), max(edge)) for edge in best}


def _greedy_tour(
    exits: dict[int, list[Edge]], around: dict[int, set[int]], loop_of: list[int], start: int
) -> list[Edge]:
    """Sets out along one of the outline's bridges. Holes that it strands get side trips."""
    unvisited = set(exits) - {0}
    bridges: list[Edge] = []
    options = [exits[0][start]]
    while options:
        path: list[Edge] = []
        while options:
            # Taking the hole with the fewest ways on first strands the fewest.
            path.append(min(options, key=lambda edge: len(around[loop_of[edge[1]]] & unvisited)))
            entry = path[-1][1]
            unvisited.remove(loop_of[entry])
            options = [(a, b) for a, b in exits[loop_of[entry]] if a != entry and loop_of[b] in unvisited]
        entry, on_path = path[-1][1], {loop_of[b] for _, b in path}
        back = [
            (a, b) for a, b in exits[loop_of[entry]] if a != entry and b != path[0][0] and loop_of[b] not in on_path
        ]
        bridges += path + back[:1]
        options = [(b, a) for hole in unvisited for a, b in exits[hole] if loop_of[b] not in unvisited]
    return bridges


def _walk(successors: dict[int, int]) -> list[int]:
    loop = [min(successors)]
    for _ in range(len(successors) - 1):
        loop.append(successors[loop[-1]])
    return loop
