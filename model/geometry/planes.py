"""A plane as a value, for the edits that act on one side of one."""

from typing import NamedTuple

import numpy as np

from ..errors import Reason, SetoutError
from ..vectors import Array, Vec3, Vector, finite_vec3, unit, vec3
from .tolerances import LAST_DIGITS, SQUARE


class Plane(NamedTuple):
    point: Vec3
    normal: Vec3

    @staticmethod
    def checked(point: object, normal: object, what: str = "The direction") -> "Plane":
        way = np.array(finite_vec3(normal, what))
        if not way.any():
            raise SetoutError(Reason.BAD_VALUE, f"{what} cannot be zero")
        return Plane(finite_vec3(point, "The point"), squared(unit(way / np.abs(way).max()), LAST_DIGITS))

    def heights(self, points: Vector) -> Array:
        """Above zero on the side that the normal points to."""
        heights: Array = np.subtract(points, self.point) @ self.normal
        return heights

    @property
    def axis(self) -> int | None:
        """The axis that the plane is square to."""
        return next((axis for axis in range(3) if abs(self.normal[axis]) == 1), None)


def squared(direction: Array, noise: float = SQUARE) -> Vec3:
    """A unit vector without the rounding that keeps it off an axis, or off the level."""
    return vec3(unit(np.where(np.abs(direction) < noise, 0.0, direction)) + 0.0)
