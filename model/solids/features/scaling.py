"""What Blender's Apply has done to a solid: scaled, turned or mirrored it about its origin."""

from typing import Any, NamedTuple

import numpy as np

from ...geometry.tolerances import SQUARE
from ...vectors import Array, unit
from ..brep.solid import Face, Solid
from ..recognition import meant
from .drift import distance_to


class Scaling(NamedTuple):
    """The solids that a feature starts from, before and after a matrix that is known to within `noise`."""

    before: Solid
    after: Solid
    linear: Array
    noise: float

    def counterpart(self, face: Face) -> Face:
        return counterpart(face, self.after, self.linear)

    def length(self, value: float) -> float:
        return float(meant(value, self.noise))

    def lengths(self, values: Array) -> Any:
        return meant(values, self.noise).tolist()

    def depth(self, face: Face) -> float:
        """How much longer things have become square to the face."""
        return float(self.linear @ face.normal @ self.counterpart(face).normal)

    def breadth(self, face: Face | None) -> float:
        """The same along the face or, with none, in all directions."""
        size = abs(float(np.linalg.det(self.linear)))
        return float(size ** (1 / 3) if face is None else abs(size / self.depth(face)) ** 0.5)


def counterpart(face: Face, solid: Solid, linear: Array) -> Face:
    leans = solid.topology.normals @ unit(face.normal @ np.linalg.inv(linear))
    point = linear @ face.inner_point
    rivals = (solid.faces[index] for index in np.flatnonzero(leans >= leans.max() - SQUARE).tolist())
    return min(rivals, key=lambda other: distance_to(other, point))
