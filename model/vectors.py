"""Three-vectors: tuples of Python floats where values are stored, float64 arrays where they are worked on."""

import math
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import Reason, SetoutError

Vec2 = tuple[float, float]
Vec3 = tuple[float, float, float]
Array = NDArray[Any]
Vector = Sequence[float] | Array

ZERO: Vec3 = (0.0, 0.0, 0.0)
AXIS_NAMES = "XYZ"


def finite_number(value: object, what: str) -> float:
    if type(value) is not float:
        if isinstance(value, bool) or not isinstance(value, Real):
            raise SetoutError(Reason.BAD_VALUE, f"{what} must be a number, not {type(value).__name__}")
        try:
            value = float(value)
        except OverflowError:
            value = math.inf
    if not math.isfinite(value):
        raise SetoutError(Reason.BAD_VALUE, f"{what} must be finite, not {value}")
    return value


def finite_numbers(values: Any, count: int, what: str) -> tuple[float, ...]:
    try:
        fits = len(values) == count and not isinstance(values, str | bytes | dict | set)
    except (TypeError, OverflowError, ReferenceError):
        fits = False
    if not fits:
        raise SetoutError(Reason.BAD_VALUE, f"{what} must be {count} numbers")
    return tuple([finite_number(value, what) for value in values])


def finite_vec3(values: object, what: str) -> Vec3:
    x, y, z = finite_numbers(values, 3, what)
    return (x, y, z)


def vec3(values: Iterable[float]) -> Vec3:
    x, y, z = values
    return (float(x), float(y), float(z))


def cross(a: Vector, b: Vector) -> Array:
    # np.cross is about twenty times slower on a single pair.
    return np.array((a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]))


def unit(vector: Vector) -> Array:
    """The vector at length one; a zero vector stays zero."""
    return np.asarray(vector, dtype=np.float64) / (math.hypot(*vector) or 1.0)
