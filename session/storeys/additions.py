"""What a drawn room or run of walls adds to a storey."""

import re
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from ...model.errors import Reason, SetoutError
from ...model.geometry.tolerances import NOTICEABLE, UNSEEN
from ...model.level.storeys import Twin
from ...model.solids import Storey, limits
from ...model.solids.shapes.flat.footprints import Strip
from ...model.solids.shapes.flat.polygons import Outline, across, area_of, holds, sides_of
from ...model.solids.shapes.storey import drawing, fitting
from ...model.solids.shapes.storey.parts import PlanWall, tidy_xy
from ...model.solids.shapes.storey.runs import are_parallel

# Nobody stands under less, so walls that are lower are railings and not a room's.
LOW_WALL_IN_METRES = 2.0


class Addition(NamedTuple):
    path: Outline
    closed: bool
    thickness: float
    align: str
    # Then the path is the room's clear outline.
    is_room: bool

    @staticmethod
    def room(outline: Outline, thickness: float) -> "Addition":
        return Addition(outline, True, thickness, "RIGHT" if area_of(outline) > 0 else "LEFT", True)

    def walls(self, storey: Storey) -> list[PlanWall]:
        return drawing.drawn_walls(storey, self.path, self.thickness, closed=self.closed, align=self.align)

    def added_to(self, storey: Storey, height: float, metre: float) -> Storey:
        """`height` is the clear one of the rooms that it closes. Walls that close none have it as their own."""
        height = limits.length(height, "The height")
        is_low = not self.is_room and height < min(LOW_WALL_IN_METRES * metre, storey.height)
        new = self._with_walls(storey, height if is_low else None)
        spaces = new.plan.spaces
        if self.is_room:
            own = [at for at, space in enumerate(spaces) if holds([self.path], space.middle)]
            if not own:
                raise SetoutError(Reason.BAD_OUTLINE, "That outline closes no room")
        else:
            was = storey.plan.spaces_at([space.middle for space in spaces])
            own = [at for at, old in enumerate(was) if old is None and not _is_known(storey, new, at)]
        if is_low:
            # What railings close is a balcony or a yard.
            for space in own:
                new = fitting.with_room_edited(new, space, ceiling=False)
        elif height != storey.height:
            if not own:
                return self._with_walls(storey, height)
            for space in own:
                new = fitting.with_room_edited(new, space, height=height)
        return new

    def _with_walls(self, storey: Storey, height: float | None) -> Storey:
        return drawing.with_path(storey, self.path, self.thickness, height=height, closed=self.closed, align=self.align)


def _is_known(old: Storey, new: Storey, space: int) -> bool:
    return any(room.id == new.fabric.settings[space].id for room in old.fabric.settings)


def absorbing(twin: Twin, other: Storey) -> Storey:
    """The twin's storey, with all that another on the same floor has. That one is the twin's lead."""
    own = twin.storey
    shift, names = own.first_free_id, {room.name for room in own.fabric.settings}
    free = (name for number in count(1) if (name := f"Room {number}") not in names)
    rooms = []
    for room in other.fabric.settings:
        at, ceiling = twin.point(complex(room.x, room.y)), other.fabric.ceiling_of(room)
        height = None if ceiling == own.height else limits.tidy(ceiling - room.level)
        name = next(free) if room.name in names and re.fullmatch(r"Room \d+", room.name) else room.name
        names.add(name)
        rooms.append(room._replace(id=room.id + shift, x=at.real, y=at.imag, name=name, height=height))
    walls = (each.between(twin.point(each.start), twin.point(each.end)) for each in other.walls)
    stairs = (each._replace(points=tuple(tidy_xy(twin.point(at)) for at in each.path)) for each in other.stairs)
    return own.having(
        walls=[*own.walls, *(each._replace(id=each.id + shift) for each in walls)],
        rooms=sorted((*own.fabric.settings, *rooms)),
        openings=[
            *own.openings,
            *(each._replace(id=each.id + shift, wall=each.wall + shift) for each in other.openings),
        ],
        stairs=[*own.stairs, *(each._replace(id=each.id + shift) for each in stairs)],
    )


def fitted(storey: Storey, outline: Outline) -> Outline:
    """With each side that lies in a wall, or in line with one that it adjoins, on that wall's face toward the room."""
    area = area_of(outline)
    if not area or any(abs(b - a) < limits.MIN_SIZE for a, b in sides_of(outline)):
        return outline
    sides = [Strip.between(a, b, 0.0) for a, b in sides_of(outline)]
    shifts = [_to_face(side, storey.plan.strips, 1 if area > 0 else -1, storey.reach) for side in sides]
    corners = []
    for at, (side, shift) in enumerate(zip(sides, shifts, strict=True)):
        before, start = sides[at - 1], side.placed(shift * 1j)
        turn = across(side.way, before.way)
        if abs(turn) > NOTICEABLE:
            start += side.way * across(before.placed(shifts[at - 1] * 1j) - start, before.way) / turn
        corners.append(complex(limits.tidy(start.real), limits.tidy(start.imag)))
    return corners if area_of(corners) * area > 0 else outline


def _to_face(side: Strip, walls: Sequence[Strip], inward: int, reach: float) -> float:
    """How far to its left. The wall that it runs along furthest decides."""
    found = []
    for wall in walls:
        if are_parallel(side, wall):
            a, b = side.local(wall.start), side.local(wall.end)
            shared = min(max(a.real, b.real), side.length) - max(min(a.real, b.real), 0.0)
            if abs(a.imag) <= wall.half + reach + UNSEEN and shared > -2 * wall.half - reach:
                found.append((shared, a.imag + inward * wall.half))
    return max(found)[1] if found else 0.0
