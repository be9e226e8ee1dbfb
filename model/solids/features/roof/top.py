"""The outline of a block's top, which is what a roof stands on."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ....errors import Reason, SetoutError
from ....geometry.arrays import encloses, segment_distances, signed_area, units
from ....geometry.tolerances import PARALLEL
from ....vectors import Array
from ...brep.assemble import Edges, successors_of
from ...brep.solid import Face, Solid
from ...brep.topology import cycles
from ...kernel import manifold

_UP = np.array(((0.0, 0.0, 1.0),))
# The cosine of 5 degrees. A surveyed facade is several sides that are nearly in line, and they make one gable.
_IN_LINE = 0.9962
# The faces of a path of walls. What those go round is a room, although it has no floor.
_WALL = re.compile(r"(left|right)\d")


class Top(NamedTuple):
    """Edges are the solid's corners that start them. A side is an edge of `rings`, counted through them all."""

    face: Face
    # For each face of the solid, whether it is part of the top.
    faces: Array
    rings: list[Array]
    # The edges around openings that the roof closes.
    covered: Array

    @property
    def edges(self) -> Array:
        return np.concatenate(self.rings)

    @property
    def walls(self) -> list[str]:
        """The name of the face under each side."""
        topology = self.face.solid.topology
        return [topology.tags[face].name for face in topology.neighbours[self.edges].tolist()]

    @property
    def ends(self) -> tuple[Array, Array]:
        solid, edges = self.face.solid, self.edges
        return solid.vertices[solid.topology.corners[edges]], solid.vertices[solid.topology.ends[edges]]

    def wall_near(self, point: Array) -> str:
        """Seen from above."""
        starts, ends = self.ends
        distances = segment_distances(point[:2], starts[:, :2], ends[:, :2])
        if distances.min() > np.ptp(starts, axis=0).max():
            message = f"A gable's point is near no side: it lies {distances.min():g} from the block"
            raise SetoutError(Reason.BAD_VALUE, message)
        return self.walls[int(distances.argmin())]

    def runs_over(self, walls: tuple[str, ...]) -> set[int]:
        """The sides over these faces, and those that go on in line with them."""
        found: set[int] = set()
        if not walls:
            return found
        (starts, ends), names, first = self.ends, self.walls, 0
        ways = units(ends - starts)
        for size in map(len, self.rings):
            for side in (side for side in range(size) if names[first + side] in walls):
                for step in (1, -1):
                    at = side
                    while ways[first + at % size] @ ways[first + side] > _IN_LINE:
                        found.add(first + at % size)
                        at += step
            first += size
        return found


@lru_cache(maxsize=4)
def top_of(solid: Solid) -> Top:
    topology, heights = solid.topology, solid.vertices[:, 2]
    level = np.abs(topology.normals - _UP).max(axis=1) < PARALLEL
    faces = level & (heights[topology.first_vertices] >= heights.max() - 4 * solid.tolerance)
    if not faces.any():
        lack = "has a roof already" if any(tag.name.startswith("roof") for tag in topology.tags) else "has none"
        raise SetoutError(Reason.OFF_FACE, f"A roof needs a level top to stand on, and this block {lack}")
    chosen = np.flatnonzero(faces).tolist()
    face = solid.faces[chosen[0]]
    if all(topology.tags[index].name.startswith("stairs") for index in chosen):
        raise SetoutError(Reason.OFF_FACE, "Its stairs rise above its top. A roof belongs on the top storey")
    if len(chosen) == 1:
        edges, starts = np.arange(len(topology.corners))[topology.corners_of(face.index)], list(face.loop_starts)
    else:
        edges = np.flatnonzero(faces[topology.corner_faces] & ~faces[topology.neighbours])
        outline = Edges(solid.vertices, topology.corners[edges], topology.ends[edges], np.zeros(len(edges), np.intp))
        order, loop_starts = cycles(successors_of(outline, _UP))
        edges, starts = edges[order], loop_starts.tolist()
    rings = [edges[start:end] for start, end in pairwise(starts)]
    if len(rings) == 1:
        return Top(face, faces, rings, edges[:0])

    loops = [solid.vertices[topology.corners[ring], :2] for ring in rings]
    below = np.flatnonzero((topology.normals[:, 2] > PARALLEL) & ~faces).tolist()
    floors = [loop[:, :2] for index in below for loop in solid.faces[index].loops]
    rooms = [loop for ring, loop in zip(rings, loops, strict=True) if _is_room(solid, ring, loop, floors)]
    closed = [any(room is loop or encloses(room, loop[:2].mean(axis=0)) for room in rooms) for loop in loops]
    covered = np.concatenate([edges[:0], *(ring for ring, shut in zip(rings, closed, strict=True) if shut)])
    return Top(face, faces, [ring for ring, shut in zip(rings, closed, strict=True) if not shut], covered)


def _is_room(solid: Solid, ring: Array, loop: Array, floors: list[Array]) -> bool:
    """A hole in the top that is mostly open to the ground is a courtyard, and gets no roof."""
    if (area := -signed_area(loop)) < 0:
        return False
    tags = (solid.topology.tags[face] for face in solid.topology.neighbours[ring].tolist())
    if any(_WALL.match(tag.name) for tag in tags):
        return True
    return bool(floors) and manifold.shared_area([loop[::-1]], floors) > area / 2
