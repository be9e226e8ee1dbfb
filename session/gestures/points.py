"""Moving, adding and removing the points of a prism."""

import numpy as np

from ...model.commands import SetBlock
from ...model.errors import Reason, SetoutError
from ...model.solids import Prism, with_shape
from ...model.vectors import Vec2, unit
from ..intersections import world_normal
from ..picking import Press
from ..revertible import Revertible
from ..snapping import decimal_sum, to_step
from ..state import State
from ..tracks import PlaneTrack
from ..world import Subject
from .gesture import EditDrag, Step


def prism_of(subject: Subject | None) -> Prism | None:
    return subject.block.shape if subject and subject.block and isinstance(subject.block.shape, Prism) else None


def remove_chosen_point(state: State) -> None:
    primary = state.world.primary()
    prism = prism_of(primary)
    if primary is None or primary.block is None or prism is None or state.point is None:
        raise SetoutError(Reason.BAD_VALUE, "Select a point of a prism first")
    state.world.apply([(primary.id, SetBlock(with_shape(primary.block, prism.without_point(state.point))))])
    state.point = None


class PointDrag(EditDrag):
    hints = (("CTRL", "Snap to Grid"), ("SHIFT", "Lock to Axis"), ("0-9", "Type a Distance"))

    def __init__(self, state: State, press: Press, subject: Subject, index: int, level: float, share: float) -> None:
        """Takes the point at `index` or adds one, that `share` of the way to the next. `level` is the handle's z."""
        super().__init__(state, press)
        prism = prism_of(subject)
        assert subject.block is not None and prism is not None
        self._subject, self._block, self._chosen_before = subject, subject.block, state.point
        self.moving = [subject.id]
        self.edit = Revertible(self.world, [subject])
        if share:
            x, y = np.dot((1 - share, share), (prism.points[index], prism.points[(index + 1) % len(prism.points)]))
            prism, index = prism.with_point_added(index, (float(x), float(y))), index + 1
            self._write(prism)
        self._prism, self._index = prism, index
        self._at = self._from = prism.points[index]
        self._inverse = np.linalg.pinv(subject.shown.linear)
        handle = self.view.relative(subject.shown.position) + subject.shown.linear @ (*self._from, level)
        self._track = PlaneTrack(self.view, handle, world_normal(subject.shown.linear, (0, 0, 1)), self.start.pixel)
        state.point = index

    def update(self) -> None:
        at = self._proposed()
        self._write(self._prism.with_point_moved(self._index, at))
        self._at = at

    def _proposed(self) -> Vec2:
        way = (self._inverse @ self._track.follow(self.pointer.pixel))[:2]
        typed = self.typed_length()
        locked = self.pointer.shift or typed is not None
        allowed = np.identity(2)[np.argmax(np.abs(way))] if locked else np.ones(2)
        way = way * allowed
        if typed is not None:
            way = typed * (unit(way) if way.any() else np.array((1.0, 0.0)))
        elif (target := self.find_target()) and target.normal is None:
            self.target = target
            x, y = np.where(allowed, (self._inverse @ target.seen_from(self._subject.shown))[:2], self._from)
            return (float(x), float(y))
        elif self.pointer.ctrl:
            way = np.array([to_step(each, self.state.grid_step) for each in way])
        return (decimal_sum(self._from[0], way[0]), decimal_sum(self._from[1], way[1]))

    def _write(self, prism: Prism) -> None:
        self.edit.apply([(self._subject.id, SetBlock(with_shape(self._block, prism)))])

    def step(self) -> Step:
        return Step("Edit Points")

    def finish(self) -> Step | None:
        step = super().finish()
        if step is None and self._prism == self._block.shape:
            self.state.point = self._index
        return step

    def cancel(self) -> None:
        super().cancel()
        self.state.point = self._chosen_before

    def readout(self) -> str:
        return f"Point X: {self.state.readout(self._at[0])}   Y: {self.state.readout(self._at[1])}"
