"""Faces as Blender's polygons, which can have no holes and cannot visit a vertex twice."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import SKEW, components, lengths
from ...vectors import Array
from .topology import Topology, cycles, next_in_loops, ranges, starts_of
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

    # Numbered by place, so that a vertex that the outline visits twice counts as one.
    places = np.unique(points.view(complex)[:, 0], return_inverse=True)[1]
    keys = (starts << 32) | ends
    by_key = np.argsort(keys)
    across = by_key[np.searchsorted(keys, (ends[inner] << 32) | starts[inner], sorter=by_key) % len(keys)]
    in_turn = sorted(reversed(range(len(inner))), key=[diagonal in tour for diagonal in diagonals].__getitem__)
    polygons = _dissolved(places[triangles].tolist(), (inner[in_turn] // 3).tolist(), (across[in_turn] // 3).tolist())

    owners, is_side = polygons.repeat(3), np.ones(len(starts), bool)
    is_side[inner] = is_side[across] = owners[inner] != owners[across]
    sides = by_key[is_side[by_key]]
    leaving, arriving = (np.argsort((owners[sides] << 32) | tips[sides]) for tips in (starts, ends))
    onward = np.empty_like(sides)
    onward[arriving] = leaving
    order, polygon_starts = cycles(onward)
    return starts[sides[order]], np.diff(polygon_starts)


def _dissolved(triangles: list[list[int]], lefts: list[int], rights: list[int]) -> Array:
    """The polygon that each triangle ends up in, when two are joined wherever they share only a diagonal."""
    visited, joined = [set(corners) for corners in triangles], list(range(len(triangles)))
    for large, small in zip(lefts, rights, strict=True):
        while joined[large] != large:
            large = joined[large]
        while joined[small] != small:
            small = joined[small]
        if len(visited[large]) < len(visited[small]):
            large, small = small, large
        if large != small and len(visited[small] & visited[large]) == 2:
            visited[large] |= visited[small]
            joined[small] = large
    return components(len(joined), np.arange(len(joined)), np.array(joined))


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
