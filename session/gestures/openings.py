"""Dragging an opening's rectangle out on a face, sliding it, and moving its sides."""

import numpy as np

from ...model.errors import Reason, SetoutError
from ...model.geometry.rays import world_normal
from ...model.solids import Opening
from ...model.vectors import Array, Vec2
from ..amounts import last_values
from ..grids import grid_marks
from ..inputs import Pointer
from ..level import edits
from ..marks import Line, Mark, Tone
from ..pick_index import Hit
from ..picking import Press, face_under
from ..snapping import decimal_sum, to_step
from ..state import State
from ..tracks import PlaneTrack
from ..view import View
from ..workplanes import workplane_of
from ..world import Subject
from .gesture import Step, exactly
from .operating import OperationDrag
from .selecting import Click, select


def _apply_first(state: State) -> None:
    state.history.apply_operation()
    if state.operation:
        raise SetoutError(Reason.BAD_VALUE, state.operation.problem or "The opening could not be applied")


class RectangleDrag(OperationDrag):
    """Works in the face's own coordinates: right and up from its lower left."""

    def __init__(self, state: State, press: Press, subject: Subject) -> None:
        super().__init__(state, press, subject)
        face, placement = self.operation.draft.face, subject.shown
        assert face is not None and isinstance(self.before, Opening)
        self.extent, self.offset, self.size = face.extent, list(self.before.offset), list(self.before.size)
        self._corner = self.view.relative(placement.position) + placement.linear @ face.corner
        self._rest_of_row = (self.before.count - 1) * self.before.spacing
        self._plane = workplane_of(self.world, subject, face)
        self._to_face = np.array((face.u, face.v)) @ np.linalg.pinv(placement.linear)
        self._track = PlaneTrack(self.view, self._corner, world_normal(placement.linear, face.normal), self.start.pixel)

    def way(self) -> Array:
        return self._to_face @ self._track.follow(self.pointer.pixel)

    def pressed(self) -> Array:
        return np.zeros(2) if self._track.start is None else self._to_face @ (self._track.start - self._corner)

    def on_grid(self, value: float, axis: int) -> float:
        """The nearest grid line or edge of the face, and never beyond that edge."""
        snapped = min(max(to_step(value, self.state.grid_step), 0.0), self.extent[axis])
        return self.extent[axis] if self.extent[axis] - value < abs(snapped - value) else snapped

    def show(self, offset: list[float], size: list[float]) -> None:
        self.operation.change(offset=tuple(offset), size=tuple(size))

    def marks(self, view: View) -> list[Mark]:
        at = self._plane.under(self.view, self.pointer.pixel)
        return [] if at is None else grid_marks(self.state, view, self._plane, at)

    def readout(self) -> str:
        feature, text = self.operation.feature, self.state.readout
        if not (self.operation.placed and isinstance(feature, Opening)):
            return "Opening: drag a rectangle"
        size, offset = feature.size, feature.offset
        return f"Opening: {text(size[0])} by {text(size[1])}, {text(offset[0])} from the left, {text(offset[1])} up"


class NewRectangle(RectangleDrag):
    def key(self, key: str) -> bool:
        """Two sizes cannot be typed as one number; the sidebar takes them."""
        return key == "ENTER"

    def update(self) -> None:
        way = self.way()
        start = self.pressed()
        spans = [sorted((self.on_grid(start[i], i), self.on_grid(start[i] + way[i], i))) for i in range(2)]
        size = [decimal_sum(high, -low) for low, high in spans]
        if all(size):
            last = {} if self.operation.placed else last_values(self.state, Opening.kind)
            carried = {name: last[name] for name in ("amount", "outline") if name in last}
            self.operation.change(offset=tuple(low for low, _ in spans), size=tuple(size), **carried)

    def repeat_last(self) -> None:
        """Centred on the press. On a wall it is level with the last one, or else as far above the wall's foot."""
        last = last_values(self.state, Opening.kind)
        if not last:
            raise SetoutError(Reason.BAD_VALUE, "There is no opening to repeat yet. Drag a rectangle")
        room = [max(decimal_sum(self.extent[i], -last["size"][i]), 0.0) for i in range(2)]
        left, up = (min(self.on_grid(self.pressed()[i] - last["size"][i] / 2, i), room[i]) for i in range(2))
        if self._plane.axes[1, 2] > 0.99 and (sill := self.state.options.last_sill) is not None:
            level = round(sill - self.view.eye[2] - self._corner[2], 6)
            up = level if 0 <= level <= room[1] else min(last["offset"][1], room[1])
        self.operation.change(**last | {"offset": (left, up)})


class NextOpening(Click):
    """A press beside the open opening, on any block. A drag or a Shift-click applies that one and starts another."""

    def __init__(self, state: State, press: Press, hit: Hit) -> None:
        super().__init__(state, press, hit)
        self._press, self._id = press, hit.id
        self._rectangle: NewRectangle | None = None

    def move(self, pointer: Pointer) -> None:
        was_dragging = self.dragging
        super().move(pointer)
        if self.dragging and not was_dragging:
            try:
                self._start_another()
            except SetoutError as error:
                self.problem = str(error)
        if self._rectangle:
            self._rectangle.move(pointer)
            self.problem = self._rectangle.problem

    def _start_another(self) -> NewRectangle:
        state = self.state
        if state.operation and state.operation.placed:
            _apply_first(state)
        # A step of its own, or adjusting the next opening would cut it into the block before.
        if state.owner != self._id and (step := select(state, (self._id,), Pointer(self.start.pixel))):
            state.history.record(step)
        subject = self.world.subject(self._id)
        face = (
            face_under(subject.solid, subject.shown, self.view, self.start.pixel) if subject and subject.solid else None
        )
        if subject is None or face is None:
            raise SetoutError(Reason.OFF_FACE, "The last opening has taken that part of the face away")
        state.choose_face(face.name)
        state.open_operation(Opening.kind)
        self._rectangle = NewRectangle(state, self._press, subject)
        return self._rectangle

    def finish(self) -> Step | None:
        if self.dragging or not self.start.shift:
            return super().finish()
        self._start_another().repeat_last()
        return None

    def cancel(self) -> None:
        if self._rectangle:
            self._rectangle.cancel()

    def header(self) -> str | None:
        return self._rectangle.header() if self._rectangle else self.problem

    def marks(self, view: View) -> list[Mark]:
        return self._rectangle.marks(view) if self._rectangle else []


class SlideRectangle(RectangleDrag):
    hints = (("SHIFT", "Lock to Axis"), ("ALT", "Duplicate"), ("0-9", "Type a Distance"))
    # Once Alt is held: the way from the opening to its copy.
    _to_copy: Vec2 | None = None

    def update(self) -> None:
        way, typed = self.way(), self.typed_length()
        dominant = int(np.argmax(np.abs(way)))
        steps = [to_step(each, self.state.grid_step) for each in way]
        if typed is not None:
            steps[dominant] = typed if way[dominant] >= 0 else -typed
        if self.pointer.shift or typed is not None:
            steps[1 - dominant] = 0.0
        spans = (self.size[0] + self._rest_of_row, self.size[1])
        room = [max(decimal_sum(self.extent[i], -spans[i]), 0.0) for i in range(2)]
        offset = [min(max(decimal_sum(self.offset[i], steps[i]), 0.0), room[i]) for i in range(2)]
        if self.pointer.alt or self._to_copy:
            self.operation.show(self.before)
            self._to_copy = (decimal_sum(offset[0], -self.offset[0]), decimal_sum(offset[1], -self.offset[1]))
        else:
            self.show(offset, self.size)

    def finish(self) -> Step | None:
        state, neighbours = self.state, self.state.neighbours
        if not (neighbours and self._to_copy and any(self._to_copy)) or self.problem:
            return None
        _apply_first(state)
        edits.repeat_opening(state, neighbours, self.before.id, 1, self._to_copy)
        values = {"id": self.before.id, "neighbours": state.options.through_neighbours}
        return Step("Repeat Opening", values | exactly(delta=self._to_copy))

    def readout(self) -> str:
        if self._to_copy is None:
            return super().readout()
        return "Copy: {} to the right, {} up".format(*map(self.state.readout, self._to_copy))

    def marks(self, view: View) -> list[Mark]:
        face, shown = self.operation.draft.face, self.subject.shown
        if not (self._to_copy and face and isinstance(self.before, Opening)):
            return super().marks(view)
        loops = ((loop + self._to_copy @ face.axes) @ shown.linear.T for loop in self.before.outlines(face))
        copy = (Line(view.relative(shown.position) + loop, Tone.FEATURE, closed=True) for loop in loops)
        return [*super().marks(view), *copy]


class MoveSide(RectangleDrag):
    hints = (("0-9", "Type a Size"),)

    def __init__(self, state: State, press: Press, subject: Subject, axis: int, side: int) -> None:
        super().__init__(state, press, subject)
        self._axis, self._side = axis, side

    def update(self) -> None:
        axis, side = self._axis, self._side
        ends = [self.offset[axis], decimal_sum(self.offset[axis], self.size[axis])]
        if (typed := self.typed_length()) is not None:
            ends[side] = decimal_sum(ends[1 - side], typed if side else -typed)
        else:
            ends[side] = self.on_grid(ends[side] + self.way()[axis], axis)
        offset, size = self.offset.copy(), self.size.copy()
        offset[axis], size[axis] = ends[0], decimal_sum(ends[1], -ends[0])
        self.show(offset, size)
