"""Dragging one side of a block's base shape."""

import numpy as np

from ...model.solids import Block, Shape, limits
from ...model.solids.edits import warnings
from ...model.vectors import AXIS_NAMES, ZERO, Array, Vec3, unit
from ..level import edits, reach
from ..picking import Press
from ..reshaping import reshape
from ..revertible import Revertible
from ..snapping import to_step
from ..state import State
from ..tracks import AxisTrack
from ..world import Change, Subject
from .gesture import ONLY_THE_ACTIVE, EditDrag, Hint, Step, exactly
from .selecting import click


class ShapeDrag(EditDrag):
    """It says which features it skips or marks: in the header as it goes, and in a report at the end."""

    def __init__(self, state: State, press: Press, subject: Subject) -> None:
        super().__init__(state, press)
        assert subject.block is not None
        self.subject, self.block = subject, subject.block
        self.moving = [subject.id]
        self.edit = Revertible(self.world, [subject])
        self._warnings: list[str] = []

    def write(self, shape: Shape, shift: Vec3 = ZERO) -> None:
        if shape == self.block.shape:
            self.edit.revert()
            self._warnings = []
        else:
            self.show(*reshape(self.subject, shape, shift))

    def show(self, block: Block, changes: list[Change]) -> None:
        self.edit.apply(changes)
        self._warnings = warnings(self.block, block)

    def finish(self) -> Step | None:
        if step := super().finish():
            self.state.notices += self._warnings
        return step

    def header(self) -> str | None:
        return "    ".join(filter(None, (super().header(), *self._warnings[:2])))


class Resize(ShapeDrag):
    hints: tuple[Hint, ...] = (("0-9", "Type a Size"),)

    def __init__(self, state: State, press: Press, subject: Subject, axis: int, side: int, offset: Array) -> None:
        """`side` is 0 for the low one and 1 for the high one. `offset` leads from the block to the handle."""
        super().__init__(state, press, subject)
        self._press, self._axis, self._side, self._offset = press, axis, side, offset
        outward = subject.shown.linear[:, axis] * (1 if side else -1)
        self._direction, self._scale = unit(outward), float(np.linalg.norm(outward))
        handle = self.view.relative(subject.shown.position) + offset
        self._track = AxisTrack(self.view, handle, self._direction, self.start.pixel)
        self._length, self._name = self.block.shape.size[axis], "-+"[side] + AXIS_NAMES[axis]
        self._together = state.options.affect == "SELECTION"
        self._others = reach.of(self.world, self.world.selected() - {subject.id} if self._together else ())
        self.moving += self._others.ids
        if state.leaves_others_behind():
            self.hints = (*self.hints, ONLY_THE_ACTIVE)

    def update(self) -> None:
        length = self._proposed()
        if length == self.block.shape.size[self._axis]:
            self.write(self.block.shape)
        else:
            self.show(*edits.resized(self.subject, self._others.members, self._name, length))
        self._length = length

    def _proposed(self) -> float:
        if (typed := self.typed_length()) is not None:
            return typed
        before, free = self.block.shape.size[self._axis], self._track.follow(self.pointer.pixel)
        if target := self.find_target():
            snapped = target.distance_along(self.subject.shown, self._offset[None], self._direction, free)
            if snapped is not None:
                self.target = target
                return before + snapped / self._scale
        step = self.state.grid_step
        if self.state.options.snap_to_grid_lines:
            way = self.state.stepped(free, self.subject.shown, self._offset[None], self._direction)
            return max(round(before + way / self._scale, 9), min(step, before))
        return max(to_step(before + free / self._scale, step), min(step, before))

    def finish(self) -> Step | None:
        if self.dragging:
            return super().finish()
        # The handle sits in the middle of a face, which is just where people click to select that face.
        body = self._press.body
        return click(self.state, self.view, self.start, body) if body and body.id == self.subject.id else None

    def step(self) -> Step:
        self.state.notices += self._others.notices
        amount = limits.tidy(self._length - self.block.shape.size[self._axis])
        return Step("Resize", {"side": self._name, "selection": self._together, **exactly(amount=amount)})

    def readout(self) -> str:
        return f"Size {AXIS_NAMES[self._axis]}: {self.state.readout(self._length)}"
