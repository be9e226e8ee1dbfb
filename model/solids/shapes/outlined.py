"""What the shapes share that rise from points on the floor: editing those points, and naming the sides between."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, Self

import numpy as np

from ...errors import Reason, SetoutError
from ...geometry.arrays import lengths, signed_area
from ...geometry.planes import Plane
from ...vectors import ZERO, Array, Vec2, Vec3, Vector
from .. import limits
from ..brep.solid import Face
from ..parameters import Count, Data, Length
from .rings import Ring, checked_points, cleaned
from .shape import Shape


def _side_ids(values: object) -> tuple[int, ...]:
    if not isinstance(values, tuple | list):
        raise SetoutError(Reason.BAD_VALUE, "An outline needs one side id for each point")
    return tuple(limits.whole_number(side, 1, limits.MAX_ID - 1, "A side id") for side in values)


POINTS = Data("Points", checked_points)
HEIGHT = Length("Height", start=2.0)
SIDES = Data("Side ids", _side_ids, hidden=True)
NEXT_SIDE = Count("A side id", 0, limits.MAX_ID, hidden=True)


class Outlined(Shape):
    """Points are counted through all the rings. `sides[i]` is the lasting id of the side that leaves point i."""

    points: Ring
    height: float
    closed: bool
    sides: tuple[int, ...]
    next_side: int

    def __post_init__(self) -> None:
        super().__post_init__()
        least, count = 3 if self.closed else 2, len(self.all_points)
        if min(map(len, self.rings)) < least:
            raise SetoutError(
                Reason.BAD_OUTLINE, f"The outline needs at least {'three' if self.closed else 'two'} points"
            )
        if count > limits.MAX_POINTS:
            raise SetoutError(Reason.OVER_LIMIT, f"An outline can have at most {limits.MAX_POINTS} points")
        sides = self.sides or tuple(range(1, count + 1))
        if not len(set(sides)) == len(sides) == count:
            raise SetoutError(Reason.BAD_VALUE, "An outline needs a side id of its own for each point")
        object.__setattr__(self, "sides", sides)
        object.__setattr__(self, "next_side", max(self.next_side, max(sides) + 1))

    @property
    def rings(self) -> tuple[Ring, ...]:
        return (self.points,)

    @property
    def all_points(self) -> Ring:
        return tuple(point for ring in self.rings for point in ring)

    def with_rings(self, rings: Sequence[Ring], **values: Any) -> Self:
        return self.having(points=rings[0], **values)

    def edited(self, **values: Any) -> Self:
        self.check_names(values, "size")
        size = values.pop("size", self)
        rings = self._rings_in(values)
        shape = self.with_rings(rings, sides=self._sides_for(rings), **values)
        return shape if size is self else shape.resized(size)

    def _rings_in(self, values: dict[str, Any]) -> list[Ring]:
        """Takes the outline out of an edit's values."""
        if "points" not in values:
            return [self.points]
        return [cleaned(values.pop("points"), closed=values.get("closed", self.closed) is not False)]

    def with_points(self, points: object) -> Self:
        return self.edited(points=points)

    def with_point_moved(self, index: int, xy: Vector) -> Self:
        ring, at = self._locate(index)
        return self._spliced(ring, at, at + 1, (xy,), self.sides)

    def with_point_added(self, after_index: int, xy: Vector) -> Self:
        """The first half of the divided side keeps its id."""
        ring, at = self._locate(after_index)
        sides = (*self.sides[: after_index + 1], self.next_side, *self.sides[after_index + 1 :])
        return self._spliced(ring, at + 1, at + 1, (xy,), sides)

    def without_point(self, index: int) -> Self:
        """The side that led to the point keeps its id. A hole goes with its third point."""
        ring, at = self._locate(index)
        if ring and len(self.rings[ring]) == 3:
            first = index - at
            return self._spliced(ring, 0, 3, (), self.sides[:first] + self.sides[first + 3 :])
        return self._spliced(ring, at, at + 1, (), self.sides[:index] + self.sides[index + 1 :])

    def next_point(self, index: int) -> int | None:
        """Where the side that leaves this point ends. None at the end of an open path."""
        ring, at = self._locate(index)
        return index + 1 if at + 1 < len(self.rings[ring]) else index - at if self.closed else None

    def moved(self, points: Array, **values: Any) -> Self:
        """With each point at a new place."""
        flat = iter([(limits.tidy(x), limits.tidy(y)) for x, y in points.tolist()])
        return self.with_rings([tuple(islice(flat, len(ring))) for ring in self.rings], **values)

    def _scaled(self, factors: Vector, **values: Any) -> Self:
        points = np.array(self.all_points)
        centre = (points.min(axis=0) + points.max(axis=0)) / 2
        return self.moved(np.where(np.equal(factors, 1), points, centre + (points - centre) * factors), **values)

    def with_face_moved(self, face: Face, amount: float) -> Self:
        """The sides at its two ends keep their directions."""
        number = re.match(r"[a-z]+(\d+)", face.name)
        points, normal = np.array(self.all_points), np.array(face.normal[:2])
        if not number:
            points[0 if face.name == "start" else -1] += amount * normal
            return self.moved(points)
        start = self.sides.index(int(number[1]))
        after = {index: self.next_point(index) for index in range(len(points))}
        end = after[start]
        assert end is not None
        before = next((index for index, following in after.items() if following == start), None)
        moved = points.copy()
        for index, neighbour in ((start, before), (end, after[end])):
            along = normal if neighbour is None else points[neighbour] - points[index]
            rise = float(along @ normal)
            # Beside a side that is nearly in line, the corner would run far along it.
            moved[index] += amount * (along / rise if abs(rise) > 0.1 * lengths(along) else normal)
        return self._not_folded(moved)

    def stretched(self, plane: Plane, amount: float) -> tuple[Self, Vec3]:
        if plane.axis == 2:
            return self.stretched_box(plane, amount)
        if plane.normal[2]:
            raise self.cannot_stretch()
        points = np.array(self.all_points)
        beyond = plane.heights(np.column_stack((points, np.zeros(len(points))))) > -limits.MIN_SIZE / 10
        return self._not_folded(points + amount * beyond[:, None] * plane.normal[:2]), ZERO

    def _not_folded(self, moved: Array) -> Self:
        points = np.array(self.all_points)
        for index in range(len(points)):
            end = self.next_point(index)
            if end is not None and (moved[end] - moved[index]) @ (points[end] - points[index]) <= 0:
                raise SetoutError(Reason.TOO_LARGE, f"That would crush the side from point {index}")
        return self.moved(moved)

    def reflected(self, axis: int) -> Self | None:
        return None if axis == 2 else self.moved(np.array(self.all_points) * ((-1, 1), (1, -1))[axis])

    def _spliced(self, ring: int, start: int, end: int, points: Iterable[Any], sides: Sequence[int]) -> Self:
        rings = list(self.rings)
        rings[ring] = (*rings[ring][:start], *points, *rings[ring][end:])
        return self.with_rings([each for each in rings if each], sides=sides)

    def _locate(self, index: object) -> tuple[int, int]:
        at = limits.whole_number(index, 0, limits.MAX_ID, "A point's index")
        for ring, points in enumerate(self.rings):
            if at < len(points):
                return ring, at
            at -= len(points)
        raise SetoutError(Reason.BAD_VALUE, f"The outline has points 0 to {len(self.sides) - 1}, not {index}")

    def _sides_for(self, rings: Sequence[Ring]) -> tuple[int, ...]:
        ids, fresh = iter(self.sides), iter(range(self.next_side, limits.MAX_ID))
        old = [dict(zip(ring, ids, strict=False)) for ring in self.rings]
        old += [{}] * (len(rings) - len(old))
        kept = (side for ring, known in zip(rings, old, strict=False) for side in _kept_ids(ring, known, self.closed))
        return tuple(side or next(fresh) for side in kept)


def _kept_ids(new: Ring, known: dict[Vec2, int], closed: bool) -> list[int | None]:
    """With as many points as before, they count as moved. Otherwise a side follows the point that it starts at."""
    if closed and len(new) > 2 and known and signed_area(np.array(new)) * signed_area(np.array(list(known))) < 0:
        backward = _kept_ids(new[::-1], known, closed)[::-1]
        return backward[1:] + backward[:1]
    if len(new) != len(known):
        return [known.get(point) if point not in new[:index] else None for index, point in enumerate(new)]
    ids, places = list(known.values()), {point: index for index, point in enumerate(known)}
    # The list may start at another point. Those that have stayed say at which.
    turns = [(places[point] - index) % len(new) for index, point in enumerate(new) if closed and point in places]
    turn = max(sorted(set(turns)), key=turns.count, default=0)
    return [*ids[turn:], *ids[:turn]]
