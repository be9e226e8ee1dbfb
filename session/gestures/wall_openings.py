"""A storey's doors and windows: placing one, sliding it, moving its sides and turning its leaf.

A place on a wall is how far along it, and how high.
"""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from ...model import lengths
from ...model.geometry.rays import world_normal
from ...model.geometry.tolerances import NOTICEABLE
from ...model.level.members import Member
from ...model.solids import Storey, limits
from ...model.solids.shapes.flat.footprints import Strip
from ...model.solids.shapes.flat.polygons import along
from ...model.solids.shapes.storey import fitting, questions
from ...model.solids.shapes.storey.fabric import Gap
from ...model.solids.shapes.storey.runs import are_parallel
from ...model.solids.shapes.storey.swings import sides_with_room
from ...model.vectors import Vec2
from ..marks import Mark
from ..picking import Press
from ..snapping import decimal_sum, to_step
from ..state import State
from ..storeys import edits, sheets, twins
from ..storeys.parts import WALL_PIXELS, Chosen, Kind, Part, on_plan, opening_part, seen, spot_under, storey_of
from ..storeys.sheets import Sheet, floor_beside, sheet_of
from ..storeys.sizes import clear_span, sizes_of
from ..targets import EDGE_PIXELS
from ..tracks import PlaneTrack
from ..typed_values import TypedValues
from ..view import View
from ..workplanes import Workplane
from .gesture import Gesture, Hint, Step
from .tabbing import Tabbing
from .walls import StoreyDrag


class WallPlace(NamedTuple):
    wall: int
    at: complex
    z: float
    # Whether it was pointed at from above, where a drag has no height.
    is_flat: bool


class WallTrack:
    """The pointer on a wall's face or, from above, along the wall alone."""

    def __init__(self, state: State, press: Press, subject: Member, place: WallPlace) -> None:
        storey, (wall, at, z, flat) = storey_of(subject), place
        assert storey is not None
        self._subject, self._storey, self._step, self.is_flat = subject, storey, state.grid_step, flat
        self.strip = strip = storey.plan.strips[wall]
        view, point = press.view, seen(press.view, subject, at, z)
        normal = (0, 0, 1) if flat else (-strip.way.imag, strip.way.real, 0)
        self._track = PlaneTrack(view, point, world_normal(subject.shown.linear, normal), press.pointer.pixel)
        start = point if self._track.start is None else self._track.start
        pressed, height = on_plan(subject, start - view.relative(subject.shown.position))
        self.pressed = (strip.local(pressed).real, height)
        # How much of the wall a slip of the hand covers.
        self.slip = view.length_of(EDGE_PIXELS, point)

    def way(self, pixel: Vec2) -> Vec2:
        run, up = on_plan(self._subject, self._track.follow(pixel))
        return along(run, self.strip.way), up

    def on_grid(self, distance: float) -> float:
        zero = along(self.strip.start, self.strip.way)
        return round(to_step(zero + distance, self._step) - zero, 9)

    def over_floor(self, height: float) -> float:
        return 0.0 if height < self.slip else to_step(height, self._step)

    def placed(self, middle: float, width: float, rest: float = 0.0) -> tuple[int, complex]:
        """The wall that is there in line with this one, and the nearest place on it that clears the others."""
        storey, strips, point = self._storey, self._storey.plan.strips, self.strip.placed(middle)
        in_line = (
            at
            for at, each in enumerate(strips)
            if are_parallel(each, self.strip) and abs(self.strip.local(each.start).imag) <= self.strip.half
        )
        wall = min(in_line, key=lambda at: (strips[at].gap_to(point), strips[at] != self.strip))
        # A row runs the way of its wall, and so cannot go over to one that runs the other way.
        wall = strips.index(self.strip) if rest else wall
        own = strips[wall].local(point).real
        low, high = clear_span(storey, wall, own)
        return wall, strips[wall].placed(own if rest else max(min(own, high - width / 2), low + width / 2))


def wall_pressed(press: Press, plane: Workplane) -> WallPlace | None:
    """Where an opening that starts on this plane would be in a storey's wall, if it would."""
    subject, view, pixel = plane.block, press.view, press.pointer.pixel
    storey = storey_of(subject)
    if subject is None or storey is None or not storey.walls:
        return None
    spot = spot_under(subject, view, pixel)
    if spot and (spot.face is None or view.is_from_above) and not spot.is_upright:
        slip = view.length_of(WALL_PIXELS, seen(view, subject, spot.at, spot.z))
        wall = questions.wall_at(storey, spot.at, slip)
        return None if wall is None else WallPlace(wall, spot.at, spot.z, True)
    point = plane.under(view, pixel) if plane.face and not plane.face.normal[2] else None
    if point is None or plane.face is None:
        return None
    at, z = on_plan(subject, plane.relative(view, (*point, 0)) - view.relative(subject.shown.position))
    out, slip = complex(*plane.face.normal[:2]), view.length_of(EDGE_PIXELS, seen(view, subject, at, z))
    # Just within the wall, and not within the next one round the corner.
    near = (
        (strip.gap_to(at), index)
        for index, strip in enumerate(storey.plan.strips)
        if abs(along(strip.way, out)) < NOTICEABLE
    )
    gap, wall = min(near, default=(np.inf, 0))
    return WallPlace(wall, at, z, False) if gap <= storey.plan.strips[wall].half * 2 + slip else None


class NewWallOpening(Tabbing):
    """It is only outlined until the release, so that the Opening tool stays in hand."""

    hints: tuple[Hint, ...] = (("0-9", "Type a Size"), ("TAB", "Width, Height, Sill"))
    _NAMES = ("width", "height", "sill")

    def __init__(self, state: State, press: Press, subject: Member, place: WallPlace) -> None:
        super().__init__(state, press)
        storey = storey_of(subject)
        assert storey is not None
        self._subject, self._storey, self._track = subject, storey, WallTrack(state, press, subject, place)
        self._floor = floor_beside(storey, place.wall, place.at)
        self._usual = edits.next_opening(state)
        self._sizes = TypedValues(*[lambda text: lengths.parse_length(text, self.world.units)] * 3)
        self._new: Storey | None = None

    def update(self) -> None:
        track, values = self._track, dict(self._usual)
        (start, z), (run, up) = track.pressed, track.way(self.pointer.pixel)
        if abs(up) > track.slip and not track.is_flat:
            low, high = sorted(track.over_floor(each - self._floor) for each in (z, z + up))
            values |= {"sill": low, "height": decimal_sum(high, -low)}
        if is_wide := abs(run) > track.slip:
            values["width"] = abs(round(track.on_grid(start + run) - track.on_grid(start), 9))
        typed = zip(self._NAMES, self._sizes.values(self.typed), strict=True)
        values |= {name: value for name, value in typed if value is not None}
        half = limits.length(values["width"], "The width") / 2
        middle = track.on_grid(start) + np.copysign(half, run) if is_wide else track.on_grid(start - half) + half
        wall, point = track.placed(float(middle), 2 * half)
        values |= _hanging(self._storey, wall, point, 2 * half)
        self._new = fitting.with_opening(self._storey, twins.kind_at(values["sill"]), wall, point, **values)

    def place_usual(self) -> Step | None:
        self.update()
        return self.finish()

    def _gap(self) -> Gap | None:
        return self._new.fabric.gaps[-1] if self._new else None

    def finish(self) -> Step | None:
        gap = self._gap()
        if self._new is None or gap is None or (self.has_typed and self.problem):
            return None
        edits.rebuild(self.state, self._subject, twins.refitted(self._storey, self._new))
        edits.remember(self.state, gap.doorway.opening)
        self.state.choose_part(opening_part(gap))
        return Step("Add Opening")

    def readout(self) -> str:
        asked = f"    {self._NAMES[self._sizes.current].title()}:" if self.has_typed else ""
        return (_described(self.state, gap) if (gap := self._gap()) else "Opening") + asked

    def marks(self, view: View) -> list[Mark]:
        old, gap = sheet_of(view, self._subject), self._gap()
        if old is None or gap is None or self._new is None:
            return []
        sheet = Sheet(view, self._subject, self._new, old.top, old.is_roofed)
        chosen = Chosen(self._subject, self._new, opening_part(gap), len(self._new.fabric.gaps) - 1, gap.doorway.middle)
        sizes = (size.marks(sheet, self.state.readout(size.length)) for size in sizes_of(sheet, chosen))
        return [*sheets.gap_marks(sheet, gap), *(mark for marks in sizes for mark in marks)]


def _hanging(storey: Storey, wall: int, point: complex, width: float) -> dict[str, str]:
    """A door opens into the room that has fewer, which is seldom the hall, if it can, and against the nearer corner."""
    strip, doors = storey.plan.strips[wall], [each for each in storey.fabric.doorways if each.opening.kind == "DOOR"]

    def beside(middle: complex, line: Strip) -> list[int | None]:
        return storey.plan.spaces_at([middle + line.way * side * (line.half + storey.reach) for side in (1j, -1j)])

    counts = Counter(space for each in doors for space in beside(each.middle, each.strip))
    left, right = (
        (np.inf, 0.0) if space is None else (counts[space], storey.plan.spaces[space].area)
        for space in beside(point, strip)
    )
    low, high = clear_span(storey, wall, at := strip.local(point).real)
    sides = sides_with_room(storey.plan, wall, at, width, storey.metre)
    return {"swing": sides[0 if left <= right else -1], "hinge": "START" if at - low <= high - at else "END"}


def _described(state: State, gap: Gap) -> str:
    opening, text = gap.doorway.opening, state.readout
    sill = f", {text(opening.sill)} up" if opening.sill else ""
    return f"{opening.kind.title()}: {text(opening.width)} by {text(opening.height)}{sill}"


class OpeningDrag(StoreyDrag):
    step_name = "Edit Opening"

    def __init__(self, state: State, press: Press, chosen: Chosen) -> None:
        super().__init__(state, press, chosen.subject, chosen.part)
        sheet, gap = sheet_of(self.view, chosen.subject), chosen.gap
        assert sheet is not None
        self.opening, is_flat = gap.doorway.opening, self.view.is_from_above
        self.wall = self.storey.plan.index[self.opening.wall]
        at = gap.doorway.strip.placed(sheets.near_face(sheet, gap) * 1j + self.opening.along)
        z = sheet.top if is_flat and sheet.top is not None else gap.bottom
        self.track = WallTrack(state, press, chosen.subject, WallPlace(self.wall, at, z, is_flat))

    def readout(self) -> str:
        chosen = self.state.chosen()
        return _described(self.state, chosen.gap) if chosen and chosen.kind is Kind.OPENING else "Opening"


class SlideOpening(OpeningDrag):
    hints = (("SHIFT", "Lock to Axis"), ("ALT", "Duplicate"), ("0-9", "Type a Distance"))
    _copies = False

    def update(self) -> None:
        opening, track, typed = self.opening, self.track, self.typed_length()
        way = track.way(self.pointer.pixel)
        # A door stays on its floor.
        way = way if opening.sill and not track.is_flat else (way[0], 0.0)
        steps, main = [to_step(each, self.state.grid_step) for each in way], int(abs(way[1]) > abs(way[0]))
        if typed is not None:
            steps[main] = typed if way[main] >= 0 else -typed
        if self.pointer.shift or typed is not None:
            steps[1 - main] = 0.0
        middle, rest = opening.along + steps[0], (opening.copies - 1) * opening.spacing
        place = track.placed(middle, opening.width, rest) if typed is None else (self.wall, track.strip.placed(middle))
        values: dict[str, Any] = {"sill": max(decimal_sum(opening.sill, steps[1]), 0.0)}
        if along(self.storey.plan.strips[place[0]].way, track.strip.way) < 0:
            values |= {"hinge": "END" if opening.hinge == "START" else "START", "swing": opening.mirrored().swing}
        self._copies = self._copies or self.pointer.alt
        storey, id = self.storey, opening.id
        if self._copies and any(steps):
            id = storey.first_free_id
            storey = storey.having(openings=[*storey.openings, opening._replace(id=id)])
        self.propose(twins.refitted(self.storey, twins.with_opening_edited(storey, id, place, **values)))
        assert self.part is not None
        self.part = self.part._replace(id=id)


class MoveJamb(OpeningDrag):
    """One side of its rectangle. `axis` is 0 along the wall and 1 up it."""

    hints = (("0-9", "Type a Size"),)

    def __init__(self, state: State, press: Press, chosen: Chosen, axis: int, side: int) -> None:
        super().__init__(state, press, chosen)
        self._axis, self._side = axis, side

    def update(self) -> None:
        opening, track, side = self.opening, self.track, self._side
        way, typed = track.way(self.pointer.pixel)[self._axis], self.typed_length()
        low, size = (opening.sill, opening.height) if self._axis else (opening.along - opening.width / 2, opening.width)
        ends = [round(low, 9), round(low + size, 9)]
        if typed is not None:
            ends[side] = decimal_sum(ends[1 - side], typed if side else -typed)
        elif self._axis:
            ends[side] = track.over_floor(ends[side] + way)
        else:
            start, end = clear_span(self.storey, self.wall, opening.along)
            ends[side] = min(max(track.on_grid(ends[side] + way), start), end)
        size, middle = decimal_sum(ends[1], -ends[0]), track.strip.placed(sum(ends) / 2)
        if self._axis:
            self.propose(edits.opening_edited(self.storey, opening.id, sill=ends[0], height=size))
        else:
            self.propose(edits.opening_edited(self.storey, opening.id, (self.wall, middle), width=size))


class FlipDoor(Gesture):
    """A click on a door's arc hangs it the next of its four ways."""

    def __init__(self, state: State, press: Press, subject: Member, part: Part) -> None:
        super().__init__(state, press)
        self._subject, self._part = subject, part

    def finish(self) -> Step | None:
        storey = storey_of(self._subject)
        if self.dragging or storey is None:
            return None
        edits.rebuild(
            self.state, self._subject, twins.refitted(storey, fitting.with_door_flipped(storey, self._part.id))
        )
        self.state.choose_part(self._part)
        return Step("Edit Opening")
