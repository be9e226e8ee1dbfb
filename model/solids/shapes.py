"""The base shapes of a block, as values."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from ..errors import Reason, SetoutError
from ..vectors import Vec2, Vec3, Vector, finite_numbers
from . import limits
from .geometry import crosses_2d, following, lengths, overlapping_boxes, segment_distances, tolerance_for


def _size(value: object) -> Vec3:
    x, y, z = finite_numbers(value, 3, "Size")
    return (limits.length(x, "Size"), limits.length(y, "Size"), limits.length(z, "Size"))


@dataclass(frozen=True)
class _Centred:
    size: Vec3

    def __post_init__(self) -> None:
        object.__setattr__(self, "size", _size(self.size))

    @property
    def bounds(self) -> tuple[Vec3, Vec3]:
        x, y, z = self.size
        return (-x / 2, -y / 2, -z / 2), (x / 2, y / 2, z / 2)

    def resized(self, size: Vector) -> Self:
        return replace(self, size=_size(size))


@dataclass(frozen=True)
class Box(_Centred):
    kind: ClassVar[str] = "BOX"


@dataclass(frozen=True)
class Wedge(_Centred):
    """A ramp that rises toward +Y."""

    kind: ClassVar[str] = "WEDGE"


@dataclass(frozen=True)
class Cylinder(_Centred):
    """Stands along Z and fills its size, so it is elliptical when x and y differ."""

    segments: int = 24
    kind: ClassVar[str] = "CYLINDER"

    def __post_init__(self) -> None:
        super().__post_init__()
        segments = limits.whole_number(self.segments, 3, limits.MAX_CYLINDER_SEGMENTS, "The number of segments")
        object.__setattr__(self, "segments", segments)


@dataclass(frozen=True)
class Stairs(_Centred):
    """A solid flight that rises toward +Y."""

    steps: int
    kind: ClassVar[str] = "STAIRS"

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "steps", limits.whole_number(self.steps, 1, limits.MAX_STEPS, "The number of steps"))
        limits.length(min(self.size[1:]) / self.steps, "The depth and height of a step")


@dataclass(frozen=True)
class Prism:
    """A footprint that rises from z = 0. `sides[i]` is the lasting id of the side from point i to the next."""

    points: tuple[Vec2, ...]
    height: float
    sides: tuple[int, ...] = ()
    next_side: int = 0
    kind: ClassVar[str] = "PRISM"

    def __post_init__(self) -> None:
        points = _footprint(self.points)
        if not isinstance(self.sides, tuple | list) or len(self.sides) not in (0, len(points)):
            raise SetoutError(Reason.BAD_VALUE, "A prism needs one side id for each point")
        sides = tuple(limits.whole_number(side, 1, limits.MAX_ID - 1, "A side id") for side in self.sides)
        sides = sides or tuple(range(1, len(points) + 1))
        if len(set(sides)) < len(sides):
            raise SetoutError(Reason.BAD_VALUE, "A prism's side ids must differ")
        next_side = limits.whole_number(self.next_side, 0, limits.MAX_ID, "A side id")
        object.__setattr__(self, "points", points)
        object.__setattr__(self, "height", limits.length(self.height, "Height"))
        object.__setattr__(self, "sides", sides)
        object.__setattr__(self, "next_side", max(next_side, max(sides) + 1))

    @property
    def bounds(self) -> tuple[Vec3, Vec3]:
        xs, ys = zip(*self.points, strict=True)
        return (min(xs), min(ys), 0.0), (max(xs), max(ys), self.height)

    @property
    def size(self) -> Vec3:
        low, high = self.bounds
        return (high[0] - low[0], high[1] - low[1], self.height)

    def resized(self, size: Vector) -> Self:
        """Scaled about the centre of the footprint's bounds."""
        new, old, (low, high) = _size(size), self.size, self.bounds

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


Shape = Box | Wedge | Cylinder | Stairs | Prism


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
