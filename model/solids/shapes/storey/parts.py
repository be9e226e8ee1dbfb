"""What a storey stores of its walls, rooms and openings. Each is one row of the record, and has a lasting id."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

from ....errors import Reason, SetoutError
from ....records import short_text
from ... import limits
from ...parameters import Flag, one_of
from ..flat.footprints import Strip

MAX_WALLS = 5_000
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
        return f"Wall {self.id}"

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
        return f"{self.kind.title()} {self.id}"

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


Part = TypeVar("Part", PlanWall, RoomSetting, WallOpening)


def rows_of(kind: type[Part], noun: str) -> Callable[[Any], tuple[Part, ...]]:
    """The check for a list of one kind."""

    def checked(rows: Any) -> tuple[Part, ...]:
        if not isinstance(rows, tuple | list):
            raise SetoutError(Reason.BAD_VALUE, f"A storey's {noun}s must be a list, not {type(rows).__name__}")
        check_count(len(rows), noun)
        found = []
        for row in rows:
            if not isinstance(row, tuple | list) or not 0 <= len(kind._fields) - len(row) <= len(kind._field_defaults):
                raise SetoutError(Reason.BAD_VALUE, f"Each {noun} must be a list of {', '.join(kind._fields)}")
            found.append(kind(*row).checked())
        return tuple(found)

    return checked


def check_count(count: int, noun: str) -> None:
    if count > MAX_WALLS:
        raise SetoutError(Reason.OVER_LIMIT, f"A storey can have at most {MAX_WALLS:,} {noun}s")


def tidy_xy(point: complex) -> tuple[float, float]:
    return limits.tidy(point.real), limits.tidy(point.imag)


def _id(value: object) -> int:
    if type(value) is int and 0 < value < limits.MAX_ID:
        return value
    return limits.whole_number(value, 1, limits.MAX_ID - 1, "An id")


def _length_or_none(value: object) -> float | None:
    return None if value is None else limits.length(value, "The height")
