"""Dragging an opening's rectangle out on a face, sliding it, and moving its sides."""

import numpy as np

from ...model.solids import Opening
from ...model.vectors import Array
from ..intersections import world_normal
from ..picking import Press
from ..snapping import decimal_sum, to_step
from ..state import State
from ..tracks import PlaneTrack
from ..world import Subject
from .operating import OperationDrag


class RectangleDrag(OperationDrag):
    """Works in the face's own coordinates: right and up from its lower left."""

    def __init__(self, state: State, press: Press, subject: Subject) -> None:
        super().__init__(state, press, subject)
        face, placement = self.operation.draft.face, subject.shown
        assert face is not None and isinstance(self.before, Opening)
        self.extent, self.offset, self.size = face.extent, list(self.before.offset), list(self.before.size)
        self._corner = self.view.relative(placement.position) + placement.linear @ face.corner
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
            self.show([low for low, _ in spans], size)


class SlideRectangle(RectangleDrag):
    hints = (("SHIFT", "Lock to Axis"), ("0-9", "Type a Distance"))

    def update(self) -> None:
        way, typed = self.way(), self.typed_length()
        dominant = int(np.argmax(np.abs(way)))
        steps = [to_step(each, self.state.grid_step) for each in way]
        if typed is not None:
            steps[dominant] = typed if way[dominant] >= 0 else -typed
        if self.pointer.shift or typed is not None:
            steps[1 - dominant] = 0.0
        room = [max(decimal_sum(self.extent[i], -self.size[i]), 0.0) for i in range(2)]
        self.show([min(max(decimal_sum(self.offset[i], steps[i]), 0.0), room[i]) for i in range(2)], self.size)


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
