from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

import numpy as np

from ...errors import Reason, SetoutError
from ...vectors import Vec2, Vec3, Vector, finite_numbers
from .. import limits
from ..brep.geometry import (
    crosses_2d,
    following,
    lengths,
    overlapping_boxes,
    segment_distances,
    signed_area,
    tolerance_for,
)
from ..brep.solid import Solid
from ..parameters import Count, Data, Length
from .shape import SIZE, Shape
from .swept import swept


def _point(value: object) -> Vec2:
    x, y = finite_numbers(value, 2, "A point")
    return (limits.coordinate(x, "A coordinate"), limits.coordinate(y, "A coordinate"))


def _footprint(values: Any) -> tuple[Vec2, ...]:
    try:
        count = None if isinstance(values, str | bytes | dict | set | frozenset) else len(values)
    except (TypeError, OverflowError):
        count = None
    if count is None:
        raise SetoutError(Reason.BAD_VALUE, "A prism's points must be a list of (x, y) pairs")
    if count > limits.MAX_POINTS:
        raise SetoutError(Reason.OVER_LIMIT, f"A prism can have at most {limits.MAX_POINTS} points")
    if count < 3:
        raise SetoutError(Reason.BAD_OUTLINE, "A prism needs at least three points")
    points = tuple(_point(value) for value in values)
    _check_simple(points)
    return points


def _check_simple(points: tuple[Vec2, ...]) -> None:
    starts = np.array(points)
    ends = following(starts)
    limits.coordinate(float(np.ptp(starts, axis=0).max()), "A prism's size")
    gap = 10 * tolerance_for(starts)
    if lengths(ends - starts).min() <= gap:
        raise SetoutError(Reason.BAD_OUTLINE, "Two neighbouring points of the prism are in the same place")
    low, high = np.minimum(starts, ends) - gap, np.maximum(starts, ends) + gap
    i, j = overlapping_boxes(low, high, low, high)
    a, b, c, d = starts[i], ends[i], starts[j], ends[j]
    touching = (segment_distances(a, c, d) <= gap) & (i != j) & (i != (j + 1) % len(points))
    # The margin keeps rounding from making two sides on one line cross.
    margin = gap * 1e-3 * (lengths(b - a) + lengths(d - c))
    sides = crosses_2d(b - a, c - a), crosses_2d(b - a, d - a), crosses_2d(d - c, a - c), crosses_2d(d - c, b - c)
    crossing = (sides[0] * sides[1] < 0) & (sides[2] * sides[3] < 0) & (np.abs(sides).min(axis=0) > margin)
    if (touching | crossing).any():
        raise SetoutError(Reason.BAD_OUTLINE, "The prism's sides would cross or touch each other")
    limits.length(float(np.ptp(starts, axis=0).min()), "A prism's size")


def _side_ids(values: object) -> tuple[int, ...]:
    if not isinstance(values, tuple | list):
        raise SetoutError(Reason.BAD_VALUE, "A prism needs one side id for each point")
    return tuple(limits.whole_number(side, 1, limits.MAX_ID - 1, "A side id") for side in values)


@dataclass(frozen=True)
class Prism(Shape):
    """A footprint that rises from z = 0. `sides[i]` is the lasting id of the side from point i to the next."""

    kind, title, icon = "PRISM", "Prism", "SEQ_CHROMA_SCOPE"
    about = "Add a parametric prism, whose footprint is edited point by point"
    footprint = "POLYGON"

    points: Annotated[tuple[Vec2, ...], Data("Points", _footprint)]
    height: Annotated[float, Length("Height", start=2.0)]
    sides: Annotated[tuple[int, ...], Data("Side ids", _side_ids, hidden=True)] = ()
    next_side: Annotated[int, Count("A side id", 0, limits.MAX_ID, hidden=True)] = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        sides = self.sides or tuple(range(1, len(self.points) + 1))
        if not len(set(sides)) == len(sides) == len(self.points):
            raise SetoutError(Reason.BAD_VALUE, "A prism needs a side id of its own for each point")
        object.__setattr__(self, "sides", sides)
        object.__setattr__(self, "next_side", max(self.next_side, max(sides) + 1))

    def solid(self) -> Solid:
        outline, names = np.array(self.points), [f"side{side}" for side in self.sides]
        if signed_area(outline) < 0:
            outline, names = following(outline)[::-1], names[::-1]
        return swept([outline], names, 0.0, self.height, keep_seams=True)

    def edited(self, **values: Any) -> Self:
        shape = self.with_points(values.pop("points")) if "points" in values else self
        return super(Prism, shape).edited(**values)

    @property
    def bounds(self) -> tuple[Vec3, Vec3]:
        xs, ys = zip(*self.points, strict=True)
        return (min(xs), min(ys), 0.0), (max(xs), max(ys), self.height)

    @property
    def size(self) -> Vec3:  # type: ignore[override]
        low, high = self.bounds
        return (high[0] - low[0], high[1] - low[1], self.height)

    def resized(self, size: Vector) -> Self:
        """Scaled about the centre of the footprint's bounds."""
        new, old, (low, high) = SIZE.checked(size), self.size, self.bounds

        def scaled(value: float, axis: int) -> float:
            centre = (low[axis] + high[axis]) / 2
            return value if new[axis] == old[axis] else centre + (value - centre) * new[axis] / old[axis]

        return replace(self, points=tuple((scaled(x, 0), scaled(y, 1)) for x, y in self.points), height=new[2])

    def with_point_moved(self, index: int, xy: Vector) -> Self:
        at = self._index(index)
        return replace(self, points=(*self.points[:at], _point(xy), *self.points[at + 1 :]))

    def with_point_added(self, after_index: int, xy: Vector) -> Self:
        """The first half of the divided side keeps its id."""
        at = self._index(after_index) + 1
        points = (*self.points[:at], _point(xy), *self.points[at:])
        return replace(self, points=points, sides=(*self.sides[:at], self.next_side, *self.sides[at:]))

    def without_point(self, index: int) -> Self:
        """The side that led to the point keeps its id."""
        at = self._index(index)
        points = self.points[:at] + self.points[at + 1 :]
        return replace(self, points=points, sides=self.sides[:at] + self.sides[at + 1 :])

    def with_points(self, points: object) -> Self:
        """With as many points as before, they count as moved. Otherwise a side follows the point it starts at."""
        new = _footprint(points)
        known = dict(zip(self.points, self.sides, strict=True))
        if len(new) == len(self.points) and set(new) != set(known):
            return replace(self, points=new)
        was = dict(zip(self.points, self.points[1:] + self.points[:1], strict=True))
        ends = new[1:] + new[:1]
        if all(was.get(end) == start for start, end in zip(new, ends, strict=True)):  # The same sides, walked backward.
            return replace(self, points=new, sides=tuple(known[end] for end in ends))
        fresh = iter(range(self.next_side, self.next_side + len(new)))
        return replace(self, points=new, sides=tuple(known.get(point) or next(fresh) for point in new))

    def _index(self, index: object) -> int:
        at = limits.whole_number(index, 0, limits.MAX_ID, "A point's index")
        if at >= len(self.points):
            raise SetoutError(Reason.BAD_VALUE, f"The prism has points 0 to {len(self.points) - 1}, not {at}")
        return at
