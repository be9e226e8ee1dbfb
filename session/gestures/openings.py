"""Dragging an opening's rectangle: sliding it on its face, and moving its sides."""

import numpy as np

from ...model.errors import Reason, SetoutError
from ...model.geometry.rays import world_normal
from ...model.level.members import Member
from ...model.solids import Opening
from ...model.vectors import Array, Vec2
from ..grids import grid_marks
from ..level import edits
from ..marks import Line, Mark, Tone
from ..picking import Press
from ..snapping import decimal_sum, to_step
from ..state import State
from ..targets import EDGE_PIXELS
from ..tracks import PlaneTrack
from ..view import View
from ..workplanes import workplane_of
from .gesture import Step, exactly
from .operating import OperationDrag


def apply_first(state: State) -> None:
    state.history.apply_operation()
    if state.operation:
        raise SetoutError(Reason.BAD_VALUE, state.operation.problem or "The opening could not be applied")


class RectangleDrag(OperationDrag):
    """Works in the face's own coordinates: right and up from its lower left."""

    def __init__(self, state: State, press: Press, subject: Member) -> None:
        super().__init__(state, press, subject)
        face, placement = self.operation.draft.face, subject.shown
        assert face is not None and isinstance(self.before, Opening)
        self.extent, self.offset, self.size = face.extent, list(self.before.offset), list(self.before.size)
        self._corner = self.view.relative(placement.position) + placement.linear @ face.corner
        self._rest_of_row = self.before.figure.starts[-1]
        self.plane = workplane_of(self.world, subject, face)
        self._to_face = np.array((face.u, face.v)) @ np.linalg.pinv(placement.linear)
        # The face's lower left on the grid, and the world length of one unit along each of its axes.
        self._zero = self.plane.coordinates(placement, placement.linear @ face.corner)
        self._scales = np.linalg.norm(face.axes @ placement.linear.T, axis=1)
        self._track = PlaneTrack(self.view, self._corner, world_normal(placement.linear, face.normal), self.start.pixel)

    def way(self) -> Array:
        return self._to_face @ self._track.follow(self.pointer.pixel)

    def pressed(self) -> Array:
        return np.zeros(2) if self._track.start is None else self.on_face(self._track.start)

    def on_face(self, point: Array) -> Array:
        """Of a point from the eye."""
        return self._to_face @ (point - self._corner)

    def reach(self, axis: int) -> float:
        """How much of the face a slip of the hand covers."""
        at = self._corner if self._track.start is None else self._track.start
        return float(self.view.length_of(EDGE_PIXELS, at) / self._scales[axis])

    def on_grid(self, value: float, axis: int) -> float:
        """The nearest grid line or edge of the face, and never beyond that edge."""
        zero, scale = float(self._zero[axis]), float(self._scales[axis])
        line = round((to_step(zero + value * scale, self.state.grid_step) - zero) / scale, 9)
        snapped = 0.0 if value < abs(line - value) else min(max(line, 0.0), self.extent[axis])
        return self.extent[axis] if self.extent[axis] - value < abs(snapped - value) else snapped

    def show(self, offset: list[float], size: list[float]) -> None:
        self.operation.change(offset=tuple(offset), size=tuple(size))

    def marks(self, view: View) -> list[Mark]:
        at = self.plane.under(self.view, self.pointer.pixel)
        return [] if at is None else grid_marks(self.state, view, self.plane, at)

    def readout(self) -> str:
        feature, text = self.operation.feature, self.state.readout
        if not (self.operation.placed and isinstance(feature, Opening)):
            return "Opening: drag a rectangle"
        size, offset = feature.size, feature.offset
        return f"Opening: {text(size[0])} by {text(size[1])}, {text(offset[0])} from the left, {text(offset[1])} up"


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
            return super().finish()
        apply_first(state)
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

    def __init__(self, state: State, press: Press, subject: Member, axis: int, side: int) -> None:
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
