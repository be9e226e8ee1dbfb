"""Starting an opening on any block: a drag gives its rectangle, and a click one of the last size."""

import math
from functools import cache

import numpy as np

from ...model import lengths
from ...model.errors import Reason, SetoutError
from ...model.geometry.tolerances import NOTICEABLE, SLIGHT
from ...model.level.members import Member
from ...model.solids import Face, Opening, limits
from ...model.vectors import Array, Vec2
from ..amounts import last_values
from ..floors import floors_of
from ..inputs import Pointer, typed_on
from ..landing import plane_moved_onto
from ..marks import Mark
from ..picking import Press, face_under
from ..snapping import decimal_sum
from ..state import State
from ..targets import EDGE_PIXELS, Snapper
from ..typed_values import TypedValues
from ..view import View
from ..workplanes import Workplane, workplane_at, workplane_under
from .gesture import Step
from .openings import RectangleDrag, apply_first
from .selecting import Click, select
from .tabbing import Tabbing
from .wall_openings import NewWallOpening, wall_pressed

# What a click places before any opening has been made.
_DOOR_IN_METRES, _HATCH_IN_METRES = (0.9, 2.1), (1.0, 1.0)
_DIRECTIONS = 16


class NewRectangle(Tabbing, RectangleDrag):
    hints = (("0-9", "Type a Size"), ("TAB", "Width, Height"))

    def __init__(self, state: State, press: Press, subject: Member, meeting: list[Workplane]) -> None:
        """`meeting` are the faces that meet where the press is. The rectangle starts exactly on them."""
        super().__init__(state, press, subject)
        self._sizes = TypedValues(self._read_size, self._read_size)
        self._is_upright = self.plane.axes[1, 2] > 1 - NOTICEABLE
        self._last = last_values(state, Opening.kind)
        usual = tuple(map(state.in_units, _DOOR_IN_METRES if self._is_upright else _HATCH_IN_METRES))
        self._usual: Vec2 = self._last.get("size", usual)
        self._start = [self._start_along(axis, meeting) for axis in range(2)]

    def _read_size(self, text: str) -> float:
        return limits.length(lengths.parse_length(text, self.world.units), "The size")

    def _start_along(self, axis: int, meeting: list[Workplane]) -> float:
        pressed = float(self.pressed()[axis])
        for other in meeting:
            if abs(other.axes[2] @ self.plane.axes[axis]) > 1 - SLIGHT:
                line = round(float(self.on_face(other.relative(self.view, (0, 0, 0)))[axis]), 8) + 0.0
                if abs(line - pressed) <= 3 * self.reach(axis):
                    return min(max(line, 0.0), self.extent[axis])
        return self.on_grid(pressed, axis)

    def update(self) -> None:
        way, typed = self.way(), self._sizes.values(self.typed)
        lows, size = zip(*(self._span(axis, way, typed[axis]) for axis in range(2)), strict=True)
        if all(size):
            last = self._last if self.state.options.start_from_last and not self.operation.placed else {}
            carried = {name: last[name] for name in ("amount", "outline") if name in last}
            self.operation.change(offset=lows, size=size, **carried)

    def _span(self, axis: int, way: Array, size: float | None) -> tuple[float, float]:
        """Its low end and its length. A drag straight up a wall is the middle of an opening of the usual width."""
        start, is_still = self._start[axis], abs(way[axis]) < self.reach(axis)
        is_straight = axis == 0 and self._is_upright and abs(way[1]) > 4 * self.reach(1)
        if size is None and is_still and (is_straight or self.has_typed):
            size = min(self._usual[axis], self.extent[axis])
        if size is None:
            low, high = sorted((start, self.on_grid(self.pressed()[axis] + way[axis], axis)))
            return low, decimal_sum(high, -low)
        behind = (0.0 if axis and self._is_upright else size / 2) if is_still else size if way[axis] < 0 else 0.0
        return self._within(decimal_sum(start, -behind), size, axis), size

    def _within(self, low: float, size: float, axis: int) -> float:
        return max(min(low, decimal_sum(self.extent[axis], -size)), 0.0)

    def place_usual(self) -> None:
        """Centred on the press. On a wall it is level with the last one, or else as far above the wall's foot."""
        size, pressed = self._usual, self.pressed()
        left, up = (self._within(self.on_grid(pressed[i] - size[i] / 2, i), size[i], i) for i in range(2))
        if self._is_upright and not self._last:
            floors = (self._over_foot(floor.height) for floor in floors_of(self.subject, self.state.metre))
            up = self._within(max((each for each in floors if each < pressed[1]), default=0.0), size[1], 1)
        elif self._is_upright and (sill := self.state.options.last_sill) is not None:
            level = self._over_foot(sill)
            up = (
                level if level == self._within(level, size[1], 1) else self._within(self._last["offset"][1], size[1], 1)
            )
        self.operation.change(**self._last | {"size": size, "offset": (left, up)})

    def _over_foot(self, height: float) -> float:
        return round(float(self.on_face(np.array((0.0, 0.0, height - self.view.eye[2])))[1]), 6) + 0.0

    def readout(self) -> str:
        asked = f"    {('Width', 'Height')[self._sizes.current]}:" if self.has_typed else ""
        return super().readout() + asked


class StartOpening(Click):
    """A press beside the open opening. It applies that one, and starts another."""

    hints = NewRectangle.hints

    def __init__(self, state: State, press: Press) -> None:
        super().__init__(state, press, press.body)
        self._press = press
        self._rectangle: NewRectangle | NewWallOpening | None = None
        self._on: Workplane | None = None
        pressed = workplane_at(self.world, self.view, self.start.pixel, self.hit) if self.hit else None
        self._pressed = pressed if pressed and self._can_cut(pressed) else None
        self._ahead = self._faces_ahead()

    @property
    def is_on_a_block(self) -> bool:
        return any((self._pressed, *self._ahead))

    def _can_cut(self, plane: Workplane) -> bool:
        return bool(plane.block and not plane.block.locked and self.world.can_select(plane.block.id, self.view))

    def _faces_ahead(self) -> list[Workplane | None]:
        """The face that a drag would move onto, for each direction. Later, the preview would be in the way."""
        world, view, start = self.world, self.view, self.start.pixel
        target, reach = Snapper(world, view).target(start), 4 * EDGE_PIXELS * view.ui_scale
        under = cache(lambda pixel: workplane_under(world, view, pixel))
        angles = np.linspace(0, math.tau, _DIRECTIONS, endpoint=False).tolist()
        ends = ((start[0] + reach * math.cos(each), start[1] + reach * math.sin(each)) for each in angles)
        planes = (plane_moved_onto(view, start, end, under, target, self._can_cut) for end in ends)
        return [plane if self._can_cut(plane) else self._pressed for plane in planes]

    def move(self, pointer: Pointer) -> None:
        super().move(pointer)
        if not self.dragging:
            return
        x, y = np.subtract(pointer.pixel, self.start.pixel)
        plane = self._ahead[round(math.atan2(y, x) / math.tau * _DIRECTIONS) % _DIRECTIONS]
        rectangle = self._rectangle
        if plane and _which_face(plane) != _which_face(self._on) and not (rectangle and rectangle.has_typed):
            self._try_start(plane)
        if self._rectangle:
            self._rectangle.move(pointer)
            self.problem = self._rectangle.problem

    def key(self, key: str) -> bool:
        plane = self._pressed or next(filter(None, self._ahead), None)
        if self._on is None and plane and typed_on("", key):
            self.dragging = True
            self._try_start(plane)
        if self._rectangle is None:
            return False
        ends = self._rectangle.key(key)
        self.problem = self._rectangle.problem
        return ends

    def _try_start(self, plane: Workplane) -> None:
        self.cancel()
        self._rectangle, self._on = None, plane
        try:
            self._start_on(plane, may_redraw=not self.start.shift)
        except SetoutError as error:
            self.problem = str(error)

    def _start_on(self, plane: Workplane, *, may_redraw: bool) -> NewRectangle | NewWallOpening:
        """A drag on the open opening's own face draws that anew, unless its values were typed."""
        state, operation = self.state, self.state.operation
        assert plane.block and plane.face and operation
        id, is_own = plane.block.id, state.owner == plane.block.id
        names = (plane.face.name, *plane.face.sources)
        in_wall = wall_pressed(self._press, plane)
        may_redraw = may_redraw and is_own and not in_wall
        if not (may_redraw and operation.placed and operation.feature.face in names and not state.has_typed):
            if operation.placed:
                apply_first(state)
            # A step of its own, or adjusting the next opening would cut it into the block before.
            if not is_own and (step := select(state, (id,), Pointer(self.start.pixel))):
                state.history.record(step)
            name = self._face_now(id, plane.face).name
            state.choose_face(name)
            if state.operation:
                state.operation.move_to(name)
            else:
                state.open_operation(Opening.kind)
        subject = self.world.subject(id)
        assert subject is not None
        if in_wall:
            self._rectangle = NewWallOpening(state, self._press, subject, in_wall)
        else:
            self._rectangle = NewRectangle(state, self._press, subject, [each for each in self._ahead if each])
        return self._rectangle

    def _face_now(self, id: int, face: Face) -> Face:
        """The opening that has just been applied may have divided it."""
        subject = self.world.subject(id)
        if subject and subject.shown_solid:
            under = face_under(subject.shown_solid, subject.shown, self.view, self.start.pixel)
            if found := under if under and face.name in under.sources else subject.shown_solid.find(face.name):
                return found
        raise SetoutError(Reason.OFF_FACE, "The last opening has taken that part of the face away")

    def finish(self) -> Step | None:
        if self.dragging:
            return self._rectangle.finish() if self._rectangle else None
        operation = self.state.operation
        # Whoever has reopened an opening is changing things, not adding them.
        if self._pressed is None or operation is None or (operation.feature.id and not self.start.shift):
            return super().finish()
        return self._start_on(self._pressed, may_redraw=False).place_usual()

    def cancel(self) -> None:
        if self._rectangle:
            self._rectangle.cancel()

    def interrupt(self) -> None:
        if self._rectangle:
            self._rectangle.interrupt()

    def header(self) -> str | None:
        return self._rectangle.header() if self._rectangle else self.problem

    def marks(self, view: View) -> list[Mark]:
        return self._rectangle.marks(view) if self._rectangle else []


def _which_face(plane: Workplane | None) -> tuple[int, str] | None:
    return (plane.block.id, plane.face.name) if plane and plane.block and plane.face else None
