"""Moving, adding and removing the points of a prism, of walls or of a convex block."""

import numpy as np

from ...model.errors import Reason, SetoutError
from ...model.geometry.rays import world_normal
from ...model.level.members import Member
from ...model.solids.edits import warnings
from ...model.solids.shapes.convex import Convex
from ...model.solids.shapes.outlined import Outlined
from ...model.vectors import AXIS_NAMES, Array, unit
from ..picking import Press
from ..reshaping import pointed_shape, points_of, reshape
from ..snapping import decimal_sum
from ..state import State
from ..tracks import PlaneTrack, rise
from .gesture import Step
from .resizing import ShapeDrag


def remove_chosen_point(state: State) -> None:
    primary = state.world.primary()
    shape = pointed_shape(primary)
    if primary is None or primary.block is None or shape is None or state.point is None:
        raise SetoutError(Reason.BAD_VALUE, "Select a point of a block first")
    block, changes = reshape(primary, shape.without_point(state.point))
    state.world.apply(changes)
    state.notices += warnings(primary.block, block)
    state.point = None


class PointDrag(ShapeDrag):
    hints = (("CTRL", "Snap to Grid"), ("SHIFT", "Lock to Axis"), ("0-9", "Type a Distance"))

    def __init__(self, state: State, press: Press, subject: Member, index: int, at: Array, *, adding: bool) -> None:
        """Takes the point at `index`, or adds one after it. `at` is the handle's place in the block."""
        super().__init__(state, press, subject)
        shape, self._chosen_before, self._added = pointed_shape(subject), state.point, adding
        assert shape is not None
        if adding and isinstance(shape, Outlined):
            shape, index = shape.with_point_added(index, at[:2].tolist()), index + 1
            self.write(shape)
        if isinstance(shape, Convex):
            self.hints = (*self.hints, ("ALT", "Up and Down"))  # type: ignore[assignment]
        self._shape, self._index = shape, index
        self._at = self._from = np.array(points_of(shape)[index])
        self._inverse, self._offset = np.linalg.pinv(subject.shown.linear), subject.shown.linear @ at
        self._handle = self.view.relative(subject.shown.position) + self._offset
        self._track = PlaneTrack(
            self.view, self._handle, world_normal(subject.shown.linear, (0, 0, 1)), self.start.pixel
        )
        state.point = index

    def update(self) -> None:
        at = self._proposed()
        self.write(self._shape.with_point_moved(self._index, at.tolist()))
        self._at = at

    def _proposed(self) -> Array:
        count, shown, typed = len(self._from), self.subject.shown, self.typed_length()
        if count == 3 and self.pointer.alt:
            up, allowed = shown.directions[:, 2], np.identity(3)[2]
            way = self._inverse @ up * rise(self.view, self._handle, up, self.start.pixel, self.pointer.pixel)
        else:
            way = self._inverse @ self._track.follow(self.pointer.pixel)
            locked = self.pointer.shift or typed is not None
            allowed = np.identity(3)[np.argmax(np.abs(way[:2]))] if locked else np.array((1.0, 1.0, 0.0))
        way = way * allowed
        if typed is not None:
            way = typed * (unit(way) if way.any() else allowed)
        elif (target := self.find_target()) and target.normal is None:
            self.target = target
            free = allowed if self.pointer.shift or self.pointer.alt else np.ones(3)
            return np.where(free[:count], (self._inverse @ target.seen_from(shown))[:count], self._from)
        elif self.pointer.ctrl:
            steps = [self.state.stepped(way[i], shown, self._offset[None], shown.directions[:, i]) for i in range(3)]
            way = steps * allowed
        return np.array([decimal_sum(self._from[axis], way[axis]) for axis in range(count)])

    def step(self) -> Step:
        return Step("Edit Points")

    def finish(self) -> Step | None:
        step = super().finish()
        if step is None and not self._added:
            self.state.point = self._index
        return step

    def cancel(self) -> None:
        super().cancel()
        self.state.point = self._chosen_before

    def readout(self) -> str:
        return "Point " + "   ".join(f"{AXIS_NAMES[i]}: {self.state.readout(each)}" for i, each in enumerate(self._at))
