"""A flat region on a face, and the tool solid that it sweeps out."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...geometry.arrays import crosses, dots, lengths, units
from ...geometry.tolerances import NOTICEABLE, PARALLEL
from ...geometry.wavefront import Tangled, grown
from ...vectors import Array, vec3
from ..brep.naming import Border
from ..brep.solid import Face
from ..brep.topology import Defect, next_in_loops, starts_of
from ..brep.triangles import triangulate_outline
from ..kernel.manifold import Soup


@dataclass(frozen=True, eq=False)
class Profile:
    """Loops of points on a face's plane. The edge leaving each point has an outward direction and a name."""

    face: Face
    points: Array
    loop_starts: Sequence[int]
    outward: Array
    names: Sequence[str]

    @property
    def normal(self) -> Array:
        normal: Array = self.face.solid.topology.normals[self.face.index]
        return normal

    def heights(self, points: Array) -> Array:
        heights: Array = (points - self.points[0]) @ self.normal
        return heights

    def borders(self, inset: float) -> tuple[Border, ...]:
        offsets = (dots(self.points, self.outward) - inset).tolist()
        return tuple(map(Border, map(vec3, self.outward.tolist()), offsets, self.names))

    def widened(self, distance: float) -> "Profile":
        """With every edge moved outward, and the corners kept sharp."""
        flat = (self.points @ self.face.axes.T @ (1, 1j)).tolist()
        try:
            rings = grown([flat[a:b] for a, b in pairwise(self.loop_starts)], distance, self.face.solid.tolerance)
        except Tangled:
            raise Defect("the wider outline crosses itself") from None
        places, sides = zip(*(corner for ring in rings for corner in ring), strict=True)
        points = self.face.lifted(np.array(places).view(float).reshape(-1, 2))
        starts = starts_of([len(ring) for ring in rings]).tolist()
        return Profile(self.face, points, starts, self.outward[list(sides)], [self.names[side] for side in sides])

    def swept(self, height: float, first_label: int, start: float = 0.0) -> Soup:
        """The prism from `start` to a height. Its labels count up: the far end, the near end, then the sides."""
        count = len(self.points)
        cap = triangulate_outline(self.points @ self.face.axes.T, self.loop_starts)
        here, ahead = np.arange(count), next_in_loops(np.array(self.loop_starts))
        sides = np.array((here, ahead, ahead + count, here, ahead + count, here + count)).T.reshape(-1, 3)
        triangles = np.concatenate((cap + count, cap[:, ::-1], sides))
        labels = np.concatenate((np.arange(2).repeat(len(cap)), here.repeat(2) + 2)) + first_label
        vertices = np.concatenate((self.points + start * self.normal, self.points + height * self.normal))
        return Soup(vertices, triangles if height > 0 else triangles[:, ::-1], labels)


def outline_of(face: Face) -> Profile:
    topology = face.solid.topology
    corners, normal = topology.corners_of(face.index), topology.normals[face.index]
    neighbours = topology.neighbours[corners]
    outward = units(crosses(face.solid.vertices[topology.ends[corners]] - face.points, normal))
    # The two planes give an edge's direction more exactly than its ends do, and flush faces must be found flush.
    beside = topology.normals[neighbours]
    across = beside - (beside @ normal)[:, None] * normal
    creased = lengths(across) > NOTICEABLE
    outward[creased] = (units(across) * np.sign(dots(across, outward))[:, None])[creased]

    names = [topology.tags[neighbour].name for neighbour in neighbours.tolist()]
    if borders := face.tag.borders:
        directions, offsets = np.array([b.outward for b in borders]), np.array([b.offset for b in borders])
        for edge in range(len(names)):
            misfit = lengths(directions - outward[edge]) + np.abs(directions @ face.points[edge] - offsets)
            if misfit.min() < 10 * (face.solid.tolerance + PARALLEL):
                names[edge] = borders[misfit.argmin()].name
    return Profile(face, face.points, face.loop_starts, outward, names)
