"""Changing a storey by hand: moving a wall or a corner, pushing a floor or a ceiling, and typing a dimension."""

import cmath
import math
from itertools import chain

import numpy as np

from ...model.errors import Reason, SetoutError
from ...model.geometry.rays import world_normal
from ...model.level.members import Member
from ...model.solids import limits
from ...model.solids.shapes.flat.polygons import along
from ...model.solids.shapes.storey import fitting, moving
from ...model.solids.shapes.storey.moving import Rearranged
from ...model.solids.shapes.storey.runs import are_parallel
from ...model.vectors import Array, unit
from ..aiming import LINE_PIXELS
from ..arrows import arrow_marks
from ..dimensions import dimension
from ..inputs import Pointer
from ..marks import Dot, Mark, Segments, Tone
from ..picking import Press
from ..snapping import decimal_sum, to_step
from ..state import State
from ..storeys import edits, sheets, twins
from ..storeys.parts import Chosen, Kind, Part, found, on_plan, seen, storey_of
from ..storeys.sheets import Sheet, sheet_of
from ..storeys.sizes import Size, sizes_of
from ..storeys.twins import Edit
from ..tracks import PlaneTrack, points_at_eye, rise
from ..view import View
from .gesture import Gesture, Hint, Step
from .resizing import ShapeDrag
from .selecting import click

# A storey with more walls and features than this is built once, as a drag of its walls ends.
_MOST_BUILT_LIVE, _WALLS_IN_A_FEATURE = 40, 10


class StoreyDrag(ShapeDrag):
    stands_alone = True
    step_name = ""

    def __init__(self, state: State, press: Press, subject: Member, part: Part | None) -> None:
        state.close_operation()
        super().__init__(state, press, subject)
        storey = storey_of(subject)
        assert storey is not None
        self.storey, self.part, self.press = storey, part, press
        self._twins, self._left_alone = edits.twins_to_edit(self.world, subject)
        self.moving += [each.member.serial for each in self._twins]
        work = len(storey.walls) + _WALLS_IN_A_FEATURE * len(self.block.features)
        self._is_live = work * (1 + len(self._twins)) <= _MOST_BUILT_LIVE
        self._built = storey
        self._waiting: Edit | None = None

    @property
    def _pending(self) -> Rearranged | None:
        return self._waiting.own if self._waiting and isinstance(self._waiting.own, Rearranged) else None

    def propose(self, edit: Edit) -> None:
        if isinstance(edit.own, Rearranged) and not self._is_live:
            self._waiting = edit
        else:
            self._build(edit)
            self._waiting = None

    def _build(self, edit: Edit) -> None:
        if (storey := edit.storey()) == self._built:
            return
        # What goes along is worked out from how things stood at the press.
        self.edit.revert()
        try:
            if storey == self.storey:
                self.write(storey)
            else:
                self.show(*edits.rebuilt(self.subject, edit, self._twins))
        except SetoutError:
            self.edit.apply(self._shown)
            raise
        self._built = storey

    def finish(self) -> Step | None:
        if self._waiting and not (self.typed and self.problem):
            self._build(self._waiting)
        self.state.notices += self._left_alone if self._built != self.storey else []
        if self.part and self.part != self.state.part:
            self.state.choose_part(self.part)
        if (step := super().finish()) and self.part and self.part.kind is Kind.OPENING:
            edits.remember(self.state, fitting.opening_numbered(self._built, self.part.id))
        return step

    def step(self) -> Step:
        return Step(self.step_name)

    def marks(self, view: View) -> list[Mark]:
        subject = self.world.subject(self.subject.id)
        if subject is None or (sheet := sheet_of(view, subject)) is None:
            return []
        pending, chosen = self._pending, found(subject, self.part)
        marks = [
            *sheets.below_marks(self.world, view, subject),
            *sheets.outline_marks(sheet),
            *chain(*sheets.swing_marks(sheet).values()),
            *sheets.stairs_marks(sheet),
        ]
        if pending:
            marks += sheets.moved_marks(sheet, pending)
        elif chosen:
            marks += sheets.chosen_marks(sheet, chosen)
        own = self.own_marks(sheet, chosen)
        marks += sheets.room_labels(sheet, self.world.units, own, pending).values()
        return [*marks, *own, *super().marks(view)]

    def own_marks(self, sheet: Sheet, chosen: Chosen | None) -> list[Mark]:
        return [
            mark for size in self.sizes(sheet, chosen) for mark in size.marks(sheet, self.state.readout(size.length))
        ]

    def sizes(self, sheet: Sheet, chosen: Chosen | None) -> list[Size]:
        sizes = sizes_of(sheet, chosen) if chosen else []
        return [size.after(self._pending) for size in sizes] if self._pending else sizes

    def track_on_plan(self, point: Array) -> PlaneTrack:
        return PlaneTrack(self.view, point, world_normal(self.subject.shown.linear, (0, 0, 1)), self.start.pixel)


def push_of(sheet: Sheet, chosen: Chosen) -> tuple[Array, Array] | None:
    """The foot of a part's arrow, from the eye, and the way in which it is pushed."""
    storey, side, linear = sheet.storey, chosen.part.side, sheet.subject.shown.linear
    if chosen.kind not in (Kind.WALL, Kind.ROOM):
        return None
    if chosen.kind is Kind.ROOM:
        room = storey.fabric.settings[chosen.index]
        ceiling = storey.fabric.ceiling_of(room) + storey.slab * (sheet.top is not None and room.ceiling)
        return sheet.seen(chosen.at, ceiling if side > 0 else room.level), unit(linear[:, 2])
    strip, height = storey.plan.strips[chosen.index], storey.walls[chosen.index].height
    if side == 0 and height and not sheet.view.is_from_above:
        return sheet.seen(chosen.at, sheets.floor_beside(storey, chosen.index, chosen.at) + height), unit(linear[:, 2])
    out = strip.way * 1j * (side or 1)
    return sheet.seen(chosen.at + out * strip.half, chosen.part.z), unit(linear @ (out.real, out.imag, 0.0))


class Push(StoreyDrag):
    """Moves a wall across itself, or a floor, a ceiling or a low wall's top up and down."""

    hints: tuple[Hint, ...] = (("0-9", "Type a Distance"), ("CTRL", "Grid Only"))

    def __init__(self, state: State, press: Press, chosen: Chosen, *, is_click: bool = False) -> None:
        """With `is_click` the press is on the wall itself, and selects that unless it moves."""
        super().__init__(state, press, chosen.subject, chosen.part)
        sheet = sheet_of(self.view, chosen.subject)
        if sheet is None or (push := push_of(sheet, chosen)) is None:
            raise SetoutError(Reason.BAD_VALUE, "Click the wall, floor or ceiling that is to move first")
        self._chosen, (self._foot, self._way), self._is_click = chosen, push, is_click
        self._out, up = on_plan(chosen.subject, self._way)
        self._is_upward = abs(up) > abs(self._out)
        self._scale = abs(up) if self._is_upward else abs(self._out)
        self.step_name = f"Edit {chosen.kind.value}" if self._is_upward else "Move Wall"
        self._amount, self._is_held = 0.0, True
        self._in_line: tuple[complex, complex] | None = None

    def update(self) -> None:
        free, typed = self._dragged() if self._is_held else 0.0, self.typed_length()
        self._in_line = None
        amount = self._snapped(free) if typed is None else limits.coordinate(typed, "A distance") * (1 - 2 * (free < 0))
        self.propose(self._pushed(amount))
        self._amount = amount

    def _dragged(self) -> float:
        view, start, pixel = self.view, self.start.pixel, self.pointer.pixel
        if not self.pointer.is_away_from(self.start, view) and self.typed:
            return 0.0
        return rise(view, self._foot, self._way, start, pixel) * self._scale

    def _snapped(self, free: float) -> float:
        shown = self.subject.shown
        points = (self._foot - self.view.relative(shown.position))[None]
        target = self.find_target()
        if target and (way := target.distance_along(shown, points, self._way, free / self._scale)) is not None:
            self.target = target
            return round(way * self._scale, 8)
        stepped = self.state.stepped(free / self._scale, shown, points, self._way) * self._scale
        return round(stepped if self._is_upward or self.pointer.ctrl else self._lined_up(free, stepped), 8) + 0.0

    def _lined_up(self, free: float, stepped: float) -> float:
        """With another wall that runs the same way."""
        strips, out = self.storey.plan.strips, self._out / self._scale
        own, reach = strips[self._chosen.index], self.view.length_of(LINE_PIXELS, self._foot)
        gaps = ((along(each.start - own.start, out), each) for each in strips if are_parallel(own, each))
        near = [(abs(gap - free), gap, each) for gap, each in gaps if abs(gap) > limits.MIN_SIZE]
        if not near or (best := min(near, key=lambda each: each[0]))[0] > reach:
            return stepped
        at = self._chosen.at + out * best[1]
        self._in_line = at, min(best[2][:2], key=lambda tip: abs(tip - at))
        return best[1]

    def _pushed(self, amount: float) -> Edit:
        chosen = self._chosen
        if not self._is_upward:
            return twins.wall_moved(self.storey, chosen.index, chosen.at, self._out / self._scale * amount)
        name = "level" if chosen.kind is Kind.ROOM and chosen.part.side < 0 else "height"
        return edits.edited(self.world, chosen, **{name: decimal_sum(edits.values_of(chosen)[name], amount)})

    def wait_for_a_number(self) -> None:
        self._is_held, self.dragging = False, True
        self.hints = (("0-9", "Type a Distance"), ("ENTER", "Confirm"))

    def release(self) -> bool:
        """A mere click on the arrow asks for a number."""
        if self._is_held and not (self.dragging or self._is_click):
            self.wait_for_a_number()
        return self._is_held

    def press_again(self) -> bool:
        return not (self.typed and self.problem)

    def finish(self) -> Step | None:
        return super().finish() if self.dragging else click(self.state, self.view, self.start, self.press.body)

    def header(self) -> str | None:
        return super().header() if self.dragging else None

    def readout(self) -> str:
        what = "Wall" if self._chosen.kind is Kind.WALL else "Ceiling" if self._chosen.part.side > 0 else "Floor"
        return f"{'Raise' if self._is_upward else 'Move'} {what}: {self.state.readout(self._amount)}"

    def own_marks(self, sheet: Sheet, chosen: Chosen | None) -> list[Mark]:
        view, marks = sheet.view, super().own_marks(sheet, chosen)
        if self._in_line:
            ends = sheet.seen([self._in_line], sheet.top or 0.0)
            marks.insert(0, Segments(ends, Tone.SNAP, 1.5, dashed=True))
        foot = view.relative(self.view.eye) + self._foot + self._way * (self._amount / self._scale)
        is_seen = view.in_front(foot) and not points_at_eye(view, foot, self._way)
        return [*(arrow_marks(view, foot, self._way, Tone.CHOSEN, gap=0) if is_seen else ()), *marks]


def typed_push(state: State, press: Press) -> Push:
    gesture = Push(state, press, edits.chosen_in(state))
    gesture.wait_for_a_number()
    return gesture


class CornerDrag(StoreyDrag):
    hints = (("SHIFT", "Lock to Axis"), ("0-9", "Type a Distance"), ("CTRL", "Grid Only"))
    step_name = "Move Corner"

    def __init__(self, state: State, press: Press, subject: Member, end: int, z: float) -> None:
        super().__init__(state, press, subject, None)
        corners = sheets.corners_of(self.storey)
        self._end, self._z = end, z
        self._at = self._from = corners[end]
        self._others = np.array([point for each, point in corners.items() if each != end])
        self._handle = seen(self.view, subject, self._from, z)
        self._track = self.track_on_plan(self._handle)

    def update(self) -> None:
        at = self._proposed()
        self.propose(Edit(self.storey) if at == self._from else twins.corner_moved(self.storey, self._end, at))
        self._at = at

    def _proposed(self) -> complex:
        way, typed = on_plan(self.subject, self._track.follow(self.pointer.pixel))[0], self.typed_length()
        axis = 1 + 0j if abs(way.real) >= abs(way.imag) else 1j
        if typed is not None:
            return self._from + axis * limits.coordinate(typed, "A distance") * (-1 if along(way, axis) < 0 else 1)
        if (target := self.find_target()) and target.normal is None:
            self.target = target
            return on_plan(self.subject, target.seen_from(self.subject.shown))[0]
        x, y = (self._along(way, each) if each == axis or not self.pointer.shift else None for each in (1 + 0j, 1j))
        return complex(self._from.real if x is None else x, self._from.imag if y is None else y)

    def _along(self, way: complex, axis: complex) -> float:
        """In line with another corner, or else a whole number of steps from where it was."""
        start, places = along(self._from, axis), (self._others * axis.conjugate()).real
        gaps = np.abs(places - start - along(way, axis))
        if len(gaps) and not self.pointer.ctrl and gaps.min() <= self.view.length_of(LINE_PIXELS, self._handle):
            return float(places[gaps.argmin()])
        return decimal_sum(start, to_step(along(way, axis), self.state.grid_step))

    def finish(self) -> Step | None:
        return super().finish() if self.dragging else click(self.state, self.view, self.start, self.press.body)

    def readout(self) -> str:
        way = self._at - self._from
        return f"Move Corner   X: {self.state.readout(way.real)}   Y: {self.state.readout(way.imag)}"

    def own_marks(self, sheet: Sheet, chosen: Chosen | None) -> list[Mark]:
        """The length and the angle of each wall that turns."""
        view, marks = sheet.view, list[Mark]()
        tips = [
            self.storey.plan.strips[end // 2][1 - end % 2] for end in moving.corner_ends(self.storey.plan, self._end)
        ]
        middle = view.project(sheet.seen([self._at, *tips], self._z))[0].mean(axis=0)
        for tip in tips:
            ends, run = sheet.seen([tip, self._at], self._z), self._at - tip
            text = f"{self.state.readout(abs(run))}   {round(math.degrees(cmath.phase(run)), 1) % 180:g}°"
            marks += dimension(view, ends, text, view.project(ends)[0].mean(axis=0) - middle)
        return [*marks, Dot(sheet.seen(self._at, self._z), Tone.CHOSEN, 4.5)]


class TypeSize(StoreyDrag):
    """A dimension that has been clicked, and waits for its new length."""

    def __init__(self, state: State, press: Press, chosen: Chosen, index: int) -> None:
        super().__init__(state, press, chosen.subject, chosen.part)
        sheet = sheet_of(self.view, chosen.subject)
        assert sheet is not None
        self._index, self._size, self._choice = index, sizes_of(sheet, chosen)[index], 0
        self.step_name = self._size.step
        other = (("TAB", "Move the Other Wall"),) if len(self._size.changes) > 1 else ()
        self.hints = (("0-9", "Type the Size"), *other, ("ENTER", "Confirm"))

    def move(self, pointer: Pointer) -> None:
        self.pointer = pointer

    def update(self) -> None:
        length = self.typed_length()
        self._waiting = None
        self.propose(Edit(self.storey) if length is None else self._size.changes[self._choice][0](self.world, length))

    def key(self, key: str) -> bool:
        if key != "TAB":
            return super().key(key)
        self._choice = (self._choice + 1) % len(self._size.changes)
        self.refresh()
        return False

    def release(self) -> bool:
        return False

    def press_again(self) -> bool:
        """The second press of a double-click has not gone anywhere else."""
        return not (self.typed and self.problem) and bool(self.typed or not self.pointer.double)

    def readout(self) -> str:
        return f"{self._size.name}: {self.state.readout(self._size.length)}"

    def own_marks(self, sheet: Sheet, chosen: Chosen | None) -> list[Mark]:
        marks: list[Mark] = []
        sizes, wall = self.sizes(sheet, chosen), self._size.changes[self._choice][1]
        # A room's longest side may become another, which changes the order of its sizes.
        alike = [size for size in sizes if {*(size.walls or ())} == {*(self._size.walls or ())}]
        typed = min(alike, key=lambda size: abs(sizes.index(size) - self._index), default=None)
        if typed and typed.walls and wall in typed.walls and not self._pending:
            marks += sheets.wall_marks(sheet, wall, typed.ends[typed.walls.index(wall)])
        for size in sizes:
            text = f"{self.typed}|" if size is typed and self.typed else self.state.readout(size.length)
            marks += size.marks(sheet, text, typing=size is typed)
        return marks


class ChoosePart(Gesture):
    """A click on a room's name."""

    def __init__(self, state: State, press: Press, part: Part) -> None:
        super().__init__(state, press)
        self._part = part

    def finish(self) -> Step | None:
        if not self.dragging:
            self.state.choose_part(None if self.start.double else self._part)
        return None
