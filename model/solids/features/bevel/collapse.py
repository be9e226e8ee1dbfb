"""Widening a bevel past the amount at which a short edge's strip runs out, so that its neighbours meet behind it."""

from itertools import pairwise

import numpy as np

from ....geometry.arrays import components, dots, lengths
from ....geometry.tolerances import NEGLIGIBLE
from ....vectors import Array
from ...brep.assemble import Edges
from ...brep.topology import Defect, Topology

_MOST_EVENTS = 256


class Widening:
    """Every face's plane moves at a steady rate. Where an edge shrinks away, its ends are solved again."""

    def __init__(self, topology: Topology, origins: Array, velocities: Array, tolerance: float) -> None:
        self.origins, self.velocities, self.tolerance = origins.copy(), velocities.copy(), tolerance
        self.normals = topology.normals
        self.rates = dots(velocities[topology.first_vertices], topology.normals)
        faces = topology.corner_faces[topology.loop_starts[:-1]].tolist()
        rings = (topology.corners[start:end].tolist() for start, end in pairwise(topology.loop_starts))
        self.loops: list[tuple[int, list[int]]] = list(zip(faces, rings, strict=True))

    def edges_at(self, start: float, amount: float, lasting: set[int]) -> Edges:
        """From `start`, an amount at which every edge still has a length. No `lasting` face may go."""
        for _ in range(_MOST_EVENTS):
            rows = [(ring[at - 1], ring[at], face) for face, ring in self.loops for at in range(len(ring))]
            starts, ends, faces = np.array(rows).T
            closing = self.velocities[ends] - self.velocities[starts]
            along = self.origins[ends] - self.origins[starts] + start * closing
            shrinks = (dots(along, closing) < -NEGLIGIBLE * lengths(along)) & (lengths(along) > self.tolerance)
            step = float((lengths(along[shrinks]) / lengths(closing[shrinks])).min(initial=np.inf))
            if (start := start + step) > amount:
                return Edges(self.origins + amount * self.velocities, starts, ends, faces)
            gone = shrinks & (lengths(along + step * closing) <= self.tolerance)
            same = components(len(self.origins), starts[gone], ends[gone]).tolist()
            rings = ((face, [same[vertex] for vertex in ring]) for face, ring in self.loops)
            rings = ((face, [v for at, v in enumerate(ring) if v != ring[at - 1]]) for face, ring in rings)
            self.loops = [(face, ring) for face, ring in rings if len(ring) > 2]
            if not gone.any() or lasting - {face for face, _ in self.loops}:
                break
            for vertex in {same[vertex] for vertex in starts[gone].tolist()}:
                self._solve(vertex, set(faces[gone].tolist()), start)
        raise Defect("the bevel does not close up")

    def _solve(self, vertex: int, shortened: set[int], amount: float) -> None:
        """If its planes do not stay at one point, a face that has lost an edge draws back and leaves a new one."""
        place = self.origins[vertex] + amount * self.velocities[vertex]
        fan = [(face, ring, ring.index(vertex)) for face, ring in self.loops if vertex in ring]
        if (velocity := self._velocity([face for face, _, _ in fan])) is not None:
            self.origins[vertex], self.velocities[vertex] = place - amount * velocity, velocity
            return
        by_before = {ring[at - 1]: (face, ring, at) for face, ring, at in fan}
        by_after = {ring[(at + 1) % len(ring)]: (face, ring, at) for face, ring, at in fan}
        for face, ring, at in (corner for corner in fan if corner[0] in shortened):
            left, right = by_before.get(ring[(at + 1) % len(ring)]), by_after.get(ring[at - 1])
            velocity = self._velocity([other for other, _, _ in fan if other != face])
            if not (left and right) or velocity is None:
                continue
            if (drawing_back := self._velocity([face, left[0], right[0]])) is not None:
                ring[at] = new = len(self.origins)
                left[1].insert(left[2], new)
                right[1].insert(right[2] + 1, new)
                self.origins[vertex], self.velocities[vertex] = place - amount * velocity, velocity
                self.origins = np.vstack((self.origins, place - amount * drawing_back))
                self.velocities = np.vstack((self.velocities, drawing_back))
                return
        raise Defect("the bevel does not close up")

    def _velocity(self, faces: list[int]) -> Array | None:
        if len(faces) < 3:
            return None
        velocity: Array = np.linalg.lstsq(self.normals[faces], self.rates[faces], rcond=NEGLIGIBLE)[0]
        return velocity if np.abs(self.normals[faces] @ velocity - self.rates[faces]).max() < 10 * NEGLIGIBLE else None
