"""A selected storey's plan in a view: its rooms' outlines, names and areas, its doors, and the selected part."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ...model.lengths import Units
from ...model.level.members import Member
from ...model.level.remains import Remains, remains_of
from ...model.level.stacks import Seat
from ...model.numerals import to_places
from ...model.solids import Storey
from ...model.solids.shapes.flat.polygons import Outline, area_of, rectangle, sides_of
from ...model.solids.shapes.storey import questions
from ...model.solids.shapes.storey.fabric import Gap
from ...model.solids.shapes.storey.moving import Rearranged
from ...model.solids.shapes.storey.parts import tidy_xy
from ...model.solids.shapes.storey.runs import piece_of
from ...model.solids.shapes.storey.swings import leaves_of
from ...model.vectors import Array
from ..dimensions import clear_of
from ..marks import Fill, Label, Line, Mark, Segments, Tone, quad_triangles
from ..view import View
from ..world import World
from . import flights
from .parts import Chosen, Kind, on_plan, seen, storey_below, storey_of

# Of each kind of mark that can be pressed. Each is tested on every move of the pointer.
MOST_MARKS = 150
_LEAST_ROOM_PIXELS, _LEAST_DOOR_PIXELS = 40, 12
_SQUARE_FOOT = 0.3048**2


@dataclass(frozen=True, eq=False)
class Sheet:
    view: View
    subject: Member
    storey: Storey
    # Where the walls end for this view: at the section, or at the top. None if it does not look down on them.
    top: float | None
    # Whether the ceilings hide the floors, so that the plan is drawn over them.
    is_roofed: bool

    @property
    def left(self) -> Remains:
        assert self.subject.block is not None
        return remains_of(self.subject.block)

    def seen(self, points: ArrayLike, z: ArrayLike) -> Array:
        return seen(self.view, self.subject, points, z)

    def floor(self, level: float) -> float:
        return self.top if self.is_roofed and self.top is not None else level

    def pixels_to(self, length: float, point: Array) -> float:
        return length / self.view.length_of(1, point)

    def in_sight(self, points: Array) -> list[int]:
        """Their indices, from the middle of the view outward."""
        pixels, _ = self.view.project(points)
        half = np.divide(self.view.size, 2)
        shown = np.flatnonzero(self.view.in_front(points) & (np.abs(pixels - half) < half).all(axis=1))
        nearest: list[int] = shown[np.argsort(np.hypot(*(pixels[shown] - half).T))].tolist()
        return nearest


@lru_cache(maxsize=8)
def sheet_of(view: View, subject: Member) -> Sheet | None:
    storey = storey_of(subject)
    if storey is None or not (storey.walls or storey.stairs):
        return None
    (_, _, bottom), (_, _, top) = storey.bounds
    position = view.relative(subject.shown.position)
    cut = top if view.section is None else on_plan(subject, (0, 0, view.section - subject.shown.position[2]))[1]
    if cut <= bottom:
        return None
    is_roofed = cut >= storey.height and any(room.ceiling for room in storey.fabric.settings)
    top = min(top, cut)
    is_above = on_plan(subject, -position)[1] > top if view.perspective else view.forward[2] < -0.1
    return Sheet(view, subject, storey, top if is_above else None, is_roofed)


def area_text(area: float, units: Units) -> str:
    in_metres = area * units.metres_per_unit**2
    return f"{to_places(in_metres / _SQUARE_FOOT, 0):,} ft²" if units.is_imperial else f"{to_places(in_metres, 2):,} m²"


def room_labels(
    sheet: Sheet, units: Units, beside: Sequence[Mark] = (), moved: Rearranged | None = None
) -> dict[int, Label]:
    """By space. From indoors only the room of the eye has one, as the others would show through its walls."""
    storey, labels, left = sheet.storey, {}, sheet.left
    if not (rooms := left.rooms):
        return {}
    points = sheet.seen([*map(left.middle_of, rooms)], [sheet.floor(each.room.level) for each in rooms])
    shown, others = sheet.in_sight(points), [mark for mark in beside if isinstance(mark, Label)]
    if sheet.top is None:
        eye = on_plan(sheet.subject, -sheet.view.relative(sheet.subject.shown.position))[0]
        shown = [at for at in shown if rooms[at].space == questions.space_at(storey, eye)] if rooms[1:] else shown
    for at in shown[:MOST_MARKS]:
        space, room, _, _, is_whole = rooms[at]
        rings = moved.outlines.get(room.id) if moved and is_whole else None
        area = sum(map(area_of, rings)) if rings else rooms[at].area if is_whole else left.area_of(space)
        if sheet.pixels_to(abs(area) ** 0.5, points[at]) >= _LEAST_ROOM_PIXELS:
            label = Label(points[at], f"{room.name}\n{area_text(area, units)}")
            labels[space] = clear_of(label, others, sheet.view) if others else label
    return labels


@lru_cache(maxsize=8)
def outline_marks(sheet: Sheet) -> list[Mark]:
    """What the ceilings hide."""
    if sheet.top is None or not sheet.is_roofed:
        return []
    rings = [ring for each in sheet.left.rooms for ring in each.rings]
    marks: list[Mark] = [Segments(_sides(sheet, rings, sheet.top), Tone.BOX, 1.5)] if rings else []
    if gaps := [_body(gap) for gap in sheet.left.gaps()]:
        marks.append(Fill(_quads(sheet, gaps, sheet.top), Tone.BOX, 0.6))
    return marks


@lru_cache(maxsize=8)
def stairs_marks(sheet: Sheet) -> list[Mark]:
    """On a plan, which would not show them whole."""
    shown = sheet.storey.fabric.climbs if sheet.view.is_from_above and sheet.storey.walls else ()
    climbs = filter(sheet.left.has_stairs, shown)
    return [mark for climb in climbs for mark in flights.step_marks(sheet.view, sheet.subject, climb, Tone.BOX)]


def below_marks(world: World, view: View, subject: Member) -> list[Mark]:
    """The walls of the storey under one that the section cuts, faintly on its floor."""
    storey = storey_of(subject)
    if storey is None or view.section is None or not 0 < view.section - subject.shown.position[2] <= storey.height:
        return []
    below = storey_below(world, subject)
    return _faint(view, below, subject) if below and world.is_visible(below.id, view) else []


@lru_cache(maxsize=4)
def _faint(view: View, below: Member, subject: Member) -> list[Mark]:
    """Without the walls that have one of the upper storey's right over them."""
    lower, upper = storey_of(below), storey_of(subject)
    if lower is None or upper is None or view.toward_eye(view.relative(subject.shown.position))[2] <= 0:
        return []
    seat = Seat.between(below.shown, subject.shown)
    covered = {(tidy_xy(seat.down(each.start)), tidy_xy(seat.down(each.end)), each.thickness) for each in upper.walls}
    bodies = [each.strip.body for each in lower.walls if (each[1:3], each[3:5], each.thickness) not in covered]
    if not bodies:
        return []
    corners = seen(view, below, bodies, seat.height(0))
    sides = np.stack((corners, np.roll(corners, 1, axis=1)), axis=2).reshape(-1, 2, 3)
    fill = Fill(corners[:, ((0, 1, 2), (0, 2, 3))].reshape(-1, 3, 3), Tone.CAP, 0.25)
    return [fill, Segments(sides, Tone.SECTION, 1.0, dashed=True, opacity=0.6)]


def swing_marks(sheet: Sheet) -> dict[int, list[Line]]:
    """Each door's leaves and arcs, by its gap."""
    doors = [(at, gap) for at, gap in enumerate(sheet.storey.fabric.gaps) if gap.doorway.opening.kind == "DOOR"]
    doors = [(at, gap) for at, gap in doors if not sheet.left.gone or sheet.left.has(gap.doorway.middle)]
    if sheet.top is None or not doors:
        return {}
    points = sheet.seen([gap.doorway.middle for _, gap in doors], [sheet.floor(gap.floor) for _, gap in doors])
    return {
        doors[each][0]: leaf_marks(sheet, doors[each][1])
        for each in sheet.in_sight(points)[:MOST_MARKS]
        if sheet.pixels_to(doors[each][1].doorway.opening.width, points[each]) >= _LEAST_DOOR_PIXELS
    }


def leaf_marks(sheet: Sheet, gap: Gap, tone: Tone = Tone.BOX) -> list[Line]:
    return [Line(sheet.seen(leaf, sheet.floor(gap.floor)), tone, 1.5) for leaf in leaves_of(gap, sheet.storey.metre)]


def chosen_marks(sheet: Sheet, chosen: Chosen) -> list[Mark]:
    storey = sheet.storey
    if chosen.kind is Kind.ROOM:
        room = storey.fabric.settings[chosen.index]
        is_ceiling = chosen.part.side > 0 and sheet.top is None
        z = storey.fabric.ceiling_of(room) if is_ceiling else sheet.floor(room.level)
        rings = [ring for each in sheet.left.rooms if each.space == chosen.index for ring in each.rings]
        return [Segments(_sides(sheet, rings, z), Tone.CHOSEN, 2.0)] if rings else []
    if chosen.kind is Kind.STAIRS:
        return flights.step_marks(sheet.view, sheet.subject, chosen.climb, Tone.CHOSEN)
    if chosen.kind is Kind.WALL:
        return wall_marks(sheet, chosen.index, chosen.at)
    gaps = [gap for gap in storey.fabric.gaps if gap.doorway.opening.id == chosen.part.id]
    return [mark for gap in gaps for mark in gap_marks(sheet, gap)]


def wall_marks(sheet: Sheet, wall: int, at: complex) -> list[Mark]:
    """The piece between two junctions, which is what Delete and the fields act on."""
    storey = sheet.storey
    strip, low, high, _ = piece_of(storey.plan, wall, at)
    body = [strip.placed(each) for each in rectangle(complex(low, -strip.half), complex(high, strip.half))]
    z = wall_top(sheet, wall, at)
    return [Fill(_quads(sheet, [body], z), Tone.CHOSEN, 0.55), Line(sheet.seen(body, z), Tone.CHOSEN, 1.5, closed=True)]


def floor_beside(storey: Storey, wall: int, at: complex) -> float:
    """The higher one."""
    along = storey.plan.strips[wall].local(at).real
    spaces = storey.plan.beside(wall, along - storey.reach, along + storey.reach)
    rooms = [storey.fabric.settings[space] for space in spaces if space is not None]
    return max((room.level for room in [room for room in rooms if room.floor] or rooms), default=0.0)


def wall_top(sheet: Sheet, wall: int, at: complex) -> float:
    """Or its foot, for an eye that is below its top."""
    floor, height = floor_beside(sheet.storey, wall, at), sheet.storey.walls[wall].height
    if height and not (sheet.is_roofed and sheet.top is not None):
        return floor + height if sheet.top is None else min(floor + height, sheet.top)
    return floor if sheet.top is None else sheet.top


def near_face(sheet: Sheet, gap: Gap) -> float:
    """How far to the left of its wall's centre line the face lies that looks at the eye."""
    doorway = gap.doorway
    toward = on_plan(sheet.subject, sheet.view.toward_eye(sheet.seen(doorway.middle, gap.bottom)))[0]
    return (doorway.high if (toward * doorway.strip.way.conjugate()).imag > 0 else doorway.low).imag


def gap_corners(sheet: Sheet, gap: Gap) -> Array:
    """Its rectangle on the wall or, from above, through it."""
    doorway = gap.doorway
    if sheet.view.is_from_above:
        return sheet.seen(_body(gap), gap.bottom if sheet.top is None else sheet.top)
    ends = (doorway.low.real, doorway.high.real)
    start, end = (doorway.strip.placed(complex(each, near_face(sheet, gap))) for each in ends)
    return sheet.seen([start, end, end, start], [gap.bottom, gap.bottom, gap.top, gap.top])


def gap_marks(sheet: Sheet, gap: Gap) -> list[Mark]:
    corners = gap_corners(sheet, gap)
    opacity = 0.45 if sheet.view.is_from_above else 0.15
    return [Fill(quad_triangles(corners), Tone.CHOSEN, opacity), Line(corners, Tone.CHOSEN, 2.0, closed=True)]


def moved_marks(sheet: Sheet, moved: Rearranged) -> list[Mark]:
    """Where walls will go, in a storey too large to be built for each move of the pointer."""
    bodies = [wall.strip.body for wall in moved.walls.values()]
    if not bodies:
        return []
    z = 0.0 if sheet.top is None else sheet.top
    return [Fill(_quads(sheet, bodies, z), Tone.CHOSEN, 0.55), Segments(_sides(sheet, bodies, z), Tone.CHOSEN)]


@lru_cache(maxsize=4)
def corners_of(storey: Storey) -> dict[int, complex]:
    return questions.corners(storey)


def _body(gap: Gap) -> Outline:
    return [gap.doorway.strip.placed(each) for each in rectangle(gap.doorway.low, gap.doorway.high)]


def _sides(sheet: Sheet, rings: Iterable[Outline], z: float) -> Array:
    return sheet.seen([side for ring in rings for side in sides_of(ring)], z)


def _quads(sheet: Sheet, quads: Sequence[Outline], z: float) -> Array:
    return sheet.seen(quads, z)[:, ((0, 1, 2), (0, 2, 3))].reshape(-1, 3, 3)
