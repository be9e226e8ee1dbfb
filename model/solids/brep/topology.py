"""How a solid's faces hang together, apart from where its vertices are. Solids that differ only there share one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...geometry.arrays import face_axes
from ...vectors import Array
from .naming import Tag


class Defect(Exception):
    """A mesh that is not a sound solid. Operations repair it or turn it into a refusal."""


class Contact(Defect):
    """The surface meets itself."""


@dataclass(frozen=True, eq=False)
class Topology:
    """Corners run loop by loop and loops face by face, the outer loop first. A corner is also the edge leaving it."""

    corners: Array
    loop_starts: Array  # With the end as a last entry; so is face_starts.
    face_starts: Array  # Into loops.
    normals: Array
    tags: Sequence[Tag]

    @cached_property
    def face_corner_starts(self) -> Array:
        starts: Array = self.loop_starts[self.face_starts]
        return starts

    @property
    def first_vertices(self) -> Array:
        """One vertex of each face, which with its normal gives its plane."""
        firsts: Array = self.corners[self.face_corner_starts[:-1]]
        return firsts

    @cached_property
    def corner_faces(self) -> Array:
        return np.repeat(np.arange(len(self.tags)), np.diff(self.face_corner_starts))

    @cached_property
    def next_corners(self) -> Array:
        return next_in_loops(self.loop_starts)

    @cached_property
    def ends(self) -> Array:
        """The vertex that each corner's edge leads to."""
        ends: Array = self.corners[self.next_corners]
        return ends

    @cached_property
    def twins(self) -> Array:
        return twin_edges(self.corners, self.ends)

    @cached_property
    def neighbours(self) -> Array:
        """The face across each corner's edge."""
        neighbours: Array = self.corner_faces[self.twins]
        return neighbours

    @cached_property
    def axes(self) -> Array:
        return face_axes(self.normals)

    @cached_property
    def index(self) -> dict[str, int]:
        return {tag.name: face for face, tag in enumerate(self.tags)}

    def corners_of(self, face: int) -> slice:
        return slice(self.face_corner_starts[face], self.face_corner_starts[face + 1])

    def loop_starts_of(self, face: int) -> tuple[int, ...]:
        """Counted from the face's first corner."""
        starts = self.loop_starts[self.face_starts[face] : self.face_starts[face + 1] + 1]
        return tuple((starts - starts[0]).tolist())


def starts_of(sizes: Sequence[int] | Array) -> Array:
    starts = np.zeros(len(sizes) + 1, np.intp)
    np.cumsum(sizes, out=starts[1:])
    return starts


def ranges(starts: Array, sizes: Array) -> Array:
    """All of range(start, start + size), one after the other."""
    offsets = starts_of(sizes)
    result: Array = np.repeat(starts - offsets[:-1], sizes) + np.arange(offsets[-1])
    return result


def next_in_loops(loop_starts: Array) -> Array:
    successors = np.arange(1, loop_starts[-1] + 1)
    successors[loop_starts[1:] - 1] = loop_starts[:-1]
    return successors


def cycles(successors: Array) -> tuple[Array, Array]:
    """The items in the order in which they follow each other, and where each cycle starts."""
    pending = successors.tolist()
    order, starts = [], [0]
    for first, edge in enumerate(pending):
        if edge >= 0:
            order.append(first)
            while edge != first:
                order.append(edge)
                pending[edge], edge = -1, pending[edge]
            starts.append(len(order))
    return np.array(order), np.array(starts)


def twin_edges(starts: Array, ends: Array) -> Array:
    """For each directed edge, the one that runs the other way."""
    keys = (np.minimum(starts, ends) << 32) | np.maximum(starts, ends)
    order = np.argsort(keys)
    first, second = order[0::2], order[1::2]
    if len(first) != len(second) or (keys[first] != keys[second]).any():
        raise Defect("the surface is not closed")
    if (keys[first[1:]] == keys[first[:-1]]).any():
        raise Contact("more than two faces meet at an edge")
    if (starts[first] != ends[second]).any():
        raise Defect("a face is inside out")
    twins = np.empty_like(order)
    twins[first], twins[second] = second, first
    return twins
