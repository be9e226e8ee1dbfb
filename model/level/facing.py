"""Objects as seen along a stretch: the box of each, and the gaps between the faces that look at each other."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ..geometry.arrays import clip_loop, crosses, crosses_2d, face_axes, following, overlapping_boxes, signed_area
from ..geometry.planes import Plane
from ..geometry.tolerances import NOTICEABLE
from ..solids import Box, limits
from ..vectors import Array
from .members import TOUCH, Member

_CUBE = Box((1, 1, 1)).solid()


class Seen:
    """In the plane's coordinates: right, up (the world's, for an upright plane), and height over the plane."""

    def __init__(self, member: Member, plane: Plane, axes: Array) -> None:
        self.member = member
        self.points = member.seen_from(plane.point) @ axes.T
        self.low, self.high = self.points.min(axis=0), self.points.max(axis=0)

    @staticmethod
    def all(members: "list[Member]", plane: Plane) -> "list[Seen]":
        normal = np.array(plane.normal)
        axes = np.vstack((face_axes(normal[None])[0], normal))
        return [Seen(member, plane, axes) for member in members]

    @property
    def is_crossed(self) -> bool:
        return bool(self.low[2] < -TOUCH and self.high[2] > TOUCH)

    @property
    def is_beyond(self) -> bool:
        """By its centre. An origin in the plane stays."""
        return bool(self.low[2] + self.high[2] > 2 * TOUCH if self.is_crossed else self.high[2] > TOUCH)

    @cached_property
    def _triangles(self) -> tuple[Array, Array]:
        """Their corners, and the upward part of each one's normal. Any other object than a block is its box."""
        if self.member.block:
            corners = self.points[self.member.solid.triangles]
            if np.linalg.det(self.member.placement.linear) < 0:
                corners = corners[:, ::-1]
        else:
            size = np.maximum(self.high - self.low, 4 * limits.MIN_SIZE * (self.high == self.low).all())
            corners = ((self.low + self.high) / 2 + _CUBE.vertices * size)[_CUBE.triangles]
        normals = crosses(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        return corners, normals[:, 2] / np.maximum(np.linalg.norm(normals, axis=1), TOUCH**2)

    def looking(self, sign: int) -> tuple[Array, Array]:
        """The triangles that look along the plane's normal, or against it, counter-clockwise; and their indices."""
        corners, slopes = self._triangles
        which = np.flatnonzero(sign * slopes > 100 * NOTICEABLE)
        return corners[which, ::sign], which


def gaps(fronts: Array, backs: Array, least: float, most: float) -> Iterator[tuple[int, int, float]]:
    """The pairs of triangles that overlap as seen along the normal, with a gap between these two sizes."""
    if not (len(fronts) and len(backs)):
        return
    low, high = (
        fronts.min(axis=1) + np.array((TOUCH, TOUCH, least)),
        fronts.max(axis=1) + np.array((-TOUCH, -TOUCH, most)),
    )
    pairs = overlapping_boxes(low, high, backs.min(axis=1), backs.max(axis=1))
    for front, back in dict.fromkeys(zip(*(each.tolist() for each in pairs), strict=True)):
        shared, knife = fronts[front], backs[back]
        for start, end in zip(knife[:, :2], following(knife)[:, :2], strict=True):
            shared = clip_loop(shared, crosses_2d(shared[:, :2] - start, end - start), 0.0) if len(shared) else shared
        if len(shared) > 2 and signed_area(shared[:, :2]) > TOUCH * np.ptp(shared[:, :2], axis=0).max():
            normal = crosses(knife[1] - knife[0], knife[2] - knife[0])
            if least <= (gap := float(((knife[0] - shared) @ normal / normal[2]).min())) <= most:
                yield front, back, gap
