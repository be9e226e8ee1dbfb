"""Outlines: taking them as they come, and checking that they are simple."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...errors import Reason, SetoutError
from ...geometry.arrays import crosses_2d, lengths, overlapping_boxes, segment_distances, tolerance_for
from ...geometry.tolerances import NOTICEABLE
from ...vectors import Array, Vec2, finite_numbers
from .. import limits
from ..brep.topology import next_in_loops, starts_of

Ring = tuple[Vec2, ...]


def items(values: Any, what: str) -> Any:
    """The list itself, if it is one and is not too long."""
    try:
        count = None if isinstance(values, str | bytes | dict | set | frozenset) else len(values)
    except (TypeError, OverflowError):
        count = None
    if count is None:
        raise SetoutError(Reason.BAD_VALUE, f"{what} must be a list, not {type(values).__name__}")
    if count > limits.MAX_POINTS:
        raise SetoutError(Reason.OVER_LIMIT, f"{what} can number at most {limits.MAX_POINTS}")
    return values


def checked_points(values: Any, width: int = 2) -> tuple[Any, ...]:
    return tuple([_checked_point(point, width, index) for index, point in enumerate(items(values, "The points"))])


def _checked_point(point: Any, width: int, index: int) -> tuple[float, ...]:
    # A file's points come by the thousand, and are floats already.
    sized = type(point) in (tuple, list) and len(point) == width
    if sized and all([type(each) is float and abs(each) <= limits.MAX_SIZE for each in point]):
        return tuple(point)
    return tuple([limits.coordinate(each, f"Point {index}") for each in finite_numbers(point, width, f"Point {index}")])


def cleaned(values: Any, *, closed: bool = True, what: str = "Point") -> Ring:
    """Without a z on each point, repeated points, or the last point of a ring that ends where it starts."""
    points: list[Vec2] = []
    for index, point in enumerate(items(values, "The points")):
        width = 3 if hasattr(point, "__len__") and len(point) == 3 else 2
        x, y = finite_numbers(point, width, f"{what} {index}")[:2]
        if not points or not _same(points[-1], (x, y)):
            points.append((x, y))
    return tuple(points[:-1] if closed and len(points) > 1 and _same(points[0], points[-1]) else points)


def _same(a: Vec2, b: Vec2) -> bool:
    return abs(a[0] - b[0]) + abs(a[1] - b[1]) < limits.MIN_SIZE / 10


def check_simple(rings: Sequence[Ring | Array], numbers: Sequence[int] = ()) -> None:
    """`numbers` says which of the user's points each one stands for."""
    if len(rings) == 1 and isinstance(rings[0], tuple) and _is_plainly_convex(rings[0]):
        return
    starts = np.concatenate(rings)
    ahead = next_in_loops(starts_of([len(ring) for ring in rings]))
    ends, numbers = starts[ahead], numbers or range(len(starts))
    limits.coordinate(float(np.ptp(starts, axis=0).max()), "The outline's size")
    gap, sizes = 10 * tolerance_for(starts), lengths(ends - starts)
    if sizes.min() <= gap:
        raise SetoutError(
            Reason.BAD_OUTLINE, f"Point {numbers[int(sizes.argmin())]} and the next are in the same place"
        )
    low, high = np.minimum(starts, ends) - gap, np.maximum(starts, ends) + gap
    i, j = overlapping_boxes(low, high, low, high)
    a, b, c, d = starts[i], ends[i], starts[j], ends[j]
    touching = (segment_distances(a, c, d) <= gap) & (i != j) & (i != ahead[j])
    # The margin keeps rounding from making two sides on one line cross.
    margin = gap * NOTICEABLE * (sizes[i] + sizes[j])
    sides = crosses_2d(b - a, c - a), crosses_2d(b - a, d - a), crosses_2d(d - c, a - c), crosses_2d(d - c, b - c)
    crossing = (sides[0] * sides[1] < 0) & (sides[2] * sides[3] < 0) & (np.abs(sides).min(axis=0) > margin)
    if len(bad := np.flatnonzero(touching | crossing)):
        first, second = sorted((numbers[i[bad[0]]], numbers[j[bad[0]]]))
        message = f"The sides from point {first} and point {second} would cross or touch each other"
        raise SetoutError(Reason.BAD_OUTLINE, message)
    limits.length(float(np.ptp(starts, axis=0).min()), "The outline's size")


def _is_plainly_convex(ring: Ring) -> bool:
    """Once round, always turning one way, with no corner near the line of the side before or after it."""
    points = [complex(*point) for point in ring]
    sides = [end - start for start, end in zip(points, points[1:] + points[:1], strict=True)]
    way, total, reach = math.copysign(1, (sides[-1].conjugate() * sides[0]).imag), 0.0, 0.0
    for before, after in zip(sides[-1:] + sides[:-1], sides, strict=True):
        turn, longer = before.conjugate() * after, max(abs(before), abs(after))
        if way * turn.imag <= 2 * limits.MIN_SIZE * longer:
            return False
        total, reach = total + math.atan2(turn.imag, turn.real), reach + longer
    return abs(total) < 7 and reach < limits.MAX_SIZE
