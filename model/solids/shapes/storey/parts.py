"""What a storey stores of its walls, rooms, openings and stairs. Each is one row of the record."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

from ....errors import Reason, SetoutError
from ....records import short_text
from ... import limits
from ...parameters import Flag, one_of
from ..flat.footprints import Strip
from ..rings import Ring, checked_points, items

MAX_WALLS, MAX_STAIRS, MAX_STAIR_POINTS = 5_000, 50, 32
KINDS, OUTLINES = ("DOOR", "WINDOW"), ("RECTANGLE", "ARCH", "ROUND")
HINGES, SWINGS = ("START", "END"), ("LEFT", "RIGHT")


class PlanWall(NamedTuple):
    """By its centre line. Its left and right are those of one who walks from its start to its end."""

    id: int
    x1: float
    y1: float
    x2: float
    y2: float
    thickness: float
    # Over the higher floor beside it. None reaches the ceiling.
    height: float | None = None

    @property
    def start(self) -> complex:
        return complex(self.x1, self.y1)

    @property
    def end(self) -> complex:
        return complex(self.x2, self.y2)

    @property
    def strip(self) -> Strip:
        return Strip.between(complex(self.x1, self.y1), complex(self.x2, self.y2), self.thickness)

    @property
    def title(self) -> str:
        return f"a wall {abs(self.end - self.start):.4g} long"

    def between(self, start: complex, end: complex) -> "PlanWall":
        return PlanWall(self.id, *tidy_xy(start), *tidy_xy(end), self.thickness, self.height)

    def checked(self) -> "PlanWall":
        ends = [limits.coordinate(each, "A coordinate") for each in self[1:5]]
        thickness, height = limits.length(self.thickness, "The thickness"), _length_or_none(self.height)
        wall = PlanWall(_id(self.id), ends[0], ends[1], ends[2], ends[3], thickness, height)
        limits.length(abs(wall.end - wall.start), "The length")
        return wall


class RoomSetting(NamedTuple):
    """Of the room that holds the point x, y."""

    id: int
    x: float
    y: float
    name: str
    # Clear, over its own floor. With None its ceiling is at the storey's height.
    height: float | None = None
    level: float = 0.0
    floor: bool = True
    ceiling: bool = True

    @property
    def title(self) -> str:
        return f"'{self.name}'"

    def checked(self) -> "RoomSetting":
        return RoomSetting(
            _id(self.id),
            limits.coordinate(self.x, "A coordinate"),
            limits.coordinate(self.y, "A coordinate"),
            short_text(self.name, "A room's name"),
            _length_or_none(self.height),
            limits.coordinate(self.level, "The level"),
            Flag("floor", name="floor").checked(self.floor),
            Flag("ceiling", name="ceiling").checked(self.ceiling),
        )


class WallOpening(NamedTuple):
    """A door or a window, or a row of them."""

    id: int
    kind: str
    wall: int
    # From the wall's start to the middle of the first.
    along: float
    width: float
    height: float
    # Over the higher floor beside it.
    sill: float = 0.0
    outline: str = "RECTANGLE"
    copies: int = 1
    spacing: float = 0.0
    # The jamb that a door hangs on, and the side of the wall that it opens to.
    hinge: str = "START"
    swing: str = "LEFT"

    @property
    def title(self) -> str:
        return f"a {self.kind.lower()} {self.width:.4g} wide"

    @property
    def middles(self) -> Iterator[float]:
        return (self.along + copy * self.spacing for copy in range(self.copies))

    def mirrored(self) -> "WallOpening":
        return self._replace(swing=SWINGS[self.swing == "LEFT"])

    def checked(self) -> "WallOpening":
        width, height = limits.length(self.width, "The width"), limits.length(self.height, "The height")
        if (sill := limits.coordinate(self.sill, "The sill")) < 0:
            raise SetoutError(Reason.BAD_VALUE, f"The sill cannot be under the floor, as {sill:g} is")
        outline = one_of(self.outline, OUTLINES, "The outline")
        copies = limits.whole_number(self.copies, 1, limits.MAX_ROW, "The count")
        spacing = limits.coordinate(self.spacing, "The spacing")
        if copies > 1 and spacing < width + limits.NEAR_MISS:
            raise SetoutError(Reason.BAD_VALUE, f"Openings {width:g} wide need a spacing of more than that")
        if outline == "ARCH" and height < width / 2 - limits.NEAR_MISS:
            raise SetoutError(Reason.BAD_VALUE, f"An arch {width:g} wide must be at least {width / 2:g} high")
        return WallOpening(
            _id(self.id),
            one_of(self.kind, KINDS, "The kind"),
            _id(self.wall),
            limits.coordinate(self.along, "The distance along the wall"),
            width,
            height,
            sill,
            outline,
            copies,
            spacing,
            one_of(self.hinge, HINGES, "The hinge"),
            one_of(self.swing, SWINGS, "The swing"),
        )


class Stairway(NamedTuple):
    """Stairs, by the path along their middle from the foot up."""

    id: int
    points: Ring
    width: float
    # None reaches the floor above.
    rise: float | None = None
    # The height of the one around their well, or 0.
    railing: float = 0.0
    # What they were sized for: the highest riser, the least headroom, and the steepest slope in degrees.
    riser: float = 0.19
    headroom: float = 2.1
    slope: float = 45.0
    # How far the floor that they reach lies over the storey's top. With None they end on that top.
    above: float | None = None

    @property
    def title(self) -> str:
        return "the stairs"

    @property
    def path(self) -> list[complex]:
        return [complex(*point) for point in self.points]

    def along(self, path: Iterable[complex]) -> "Stairway":
        return self._replace(points=tuple(map(tidy_xy, path)))

    def checked(self) -> "Stairway":
        if not 1 <= (slope := limits.coordinate(self.slope, "The slope")) < 90:
            raise SetoutError(Reason.BAD_VALUE, f"The slope must be from 1 to under 90 degrees, not {slope:g}")
        return Stairway(
            _id(self.id),
            _path(self.points),
            limits.length(self.width, "The width"),
            None if self.rise is None else limits.length(self.rise, "The rise"),
            _railing(self.railing),
            limits.length(self.riser, "The riser"),
            limits.length(self.headroom, "The headroom"),
            slope,
            None if self.above is None else limits.coordinate(self.above, "The floor above"),
        )


class Well(NamedTuple):
    """The opening that stairs need in a slab, by the part of their path that is under it."""

    points: Ring
    width: float
    railing: float = 0.0

    @property
    def path(self) -> list[complex]:
        return [complex(*point) for point in self.points]

    def checked(self) -> "Well":
        return Well(_path(self.points), limits.length(self.width, "The width"), _railing(self.railing))


class Void(NamedTuple):
    """Where the room above has no floor."""

    outline: Ring
    holes: tuple[Ring, ...] = ()

    @property
    def rings(self) -> list[list[complex]]:
        return [[complex(*point) for point in ring] for ring in (self.outline, *self.holes)]

    def checked(self) -> "Void":
        rings = [checked_points(ring) for ring in (self.outline, *items(self.holes, "The holes"))]
        if min(map(len, rings)) < 3:
            raise SetoutError(Reason.BAD_OUTLINE, "The outline needs at least three points")
        return Void(rings[0], tuple(rings[1:]))


Part = TypeVar("Part", PlanWall, RoomSetting, WallOpening, Stairway, Well, Void)


def rows_of(kind: type[Part], noun: str, most: int = MAX_WALLS) -> Callable[[Any], tuple[Part, ...]]:
    """The check for a list of one kind."""

    def checked(rows: Any) -> tuple[Part, ...]:
        if not isinstance(rows, tuple | list):
            raise SetoutError(Reason.BAD_VALUE, f"A storey's {noun}s must be a list, not {type(rows).__name__}")
        check_count(len(rows), noun, most)
        found = []
        for row in rows:
            if not isinstance(row, tuple | list) or not 0 <= len(kind._fields) - len(row) <= len(kind._field_defaults):
                raise SetoutError(Reason.BAD_VALUE, f"Each {noun} must be a list of {', '.join(kind._fields)}")
            found.append(kind(*row).checked())
        return tuple(found)

    return checked


def check_count(count: int, noun: str, most: int = MAX_WALLS) -> None:
    if count > most:
        raise SetoutError(Reason.OVER_LIMIT, f"A storey can have at most {most:,} {noun}s")


def tidy_xy(point: complex) -> tuple[float, float]:
    return limits.tidy(point.real), limits.tidy(point.imag)


def _id(value: object) -> int:
    if type(value) is int and 0 < value < limits.MAX_ID:
        return value
    return limits.whole_number(value, 1, limits.MAX_ID - 1, "An id")


def _path(points: object) -> Ring:
    path = checked_points(points)
    if len(path) < 2:
        raise SetoutError(Reason.BAD_OUTLINE, "Stairs need at least two points")
    if len(path) > MAX_STAIR_POINTS:
        raise SetoutError(Reason.OVER_LIMIT, f"Stairs can have at most {MAX_STAIR_POINTS} points")
    if short := [at for at, (a, b) in enumerate(pairwise(path)) if math.dist(a, b) < limits.MIN_SIZE]:
        raise SetoutError(Reason.BAD_OUTLINE, f"Point {short[0]} of the stairs and the next are in the same place")
    return path


def _railing(height: object) -> float:
    return 0.0 if limits.coordinate(height, "The railing") == 0 else limits.length(height, "The railing")


def _length_or_none(value: object) -> float | None:
    return None if value is None else limits.length(value, "The height")
