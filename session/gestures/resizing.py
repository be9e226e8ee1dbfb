"""Dragging one side of a block's base shape."""

import numpy as np

from ...model.commands import SetBlock, SetFrame
from ...model.solids import with_shape
from ...model.vectors import AXIS_NAMES, Array, unit, vec3
from ..picking import Press
from ..revertible import Revertible
from ..snapping import tidied, to_step
from ..state import State
from ..tracks import AxisTrack
from ..world import Subject
from .gesture import EditDrag, Step
from .selecting import click


class Resize(EditDrag):
    hints = (("0-9", "Type a Size"),)

    def __init__(self, state: State, press: Press, subject: Subject, axis: int, side: int, offset: Array) -> None:
        """`side` is 0 for the low one and 1 for the high one. `offset` leads from the block to the handle."""
        super().__init__(state, press)
        assert subject.block is not None
        self._press, self._subject, self._block = press, subject, subject.block
        self._axis, self._side, self._offset = axis, side, offset
        outward = subject.shown.linear[:, axis] * (1 if side else -1)
        self._direction, self._scale = unit(outward), float(np.linalg.norm(outward))
        handle = self.view.relative(subject.shown.position) + offset
        self._track = AxisTrack(self.view, handle, self._direction, self.start.pixel)
        self._length = self._block.shape.size[axis]
        self.moving = [subject.id]
        self.edit = Revertible(self.world, [subject])

    def update(self) -> None:
        old, axis = self._block.shape, self._axis
        length = self._proposed()
        if length == old.size[axis]:
            self.edit.revert()
        else:
            shape = old.resized(vec3(length if each == axis else size for each, size in enumerate(old.size)))
            opposite = 1 - self._side
            shift = old.bounds[opposite][axis] - shape.bounds[opposite][axis]
            placement, id = self._subject.placement, self._subject.id
            frame = tidied(placement.moved(placement.linear[:, axis] * shift), placement.frame)
            self.edit.apply([(id, SetBlock(with_shape(self._block, shape))), (id, SetFrame(frame))])
        self._length = length

    def _proposed(self) -> float:
        if (typed := self.typed_length()) is not None:
            return typed
        before, free = self._block.shape.size[self._axis], self._track.follow(self.pointer.pixel)
        if target := self.find_target():
            snapped = target.distance_along(self._subject.shown, self._offset[None], self._direction, free)
            if snapped is not None:
                self.target = target
                return before + snapped / self._scale
        step = self.state.grid_step
        return max(to_step(before + free / self._scale, step), min(step, before))

    def finish(self) -> Step | None:
        if self.dragging:
            return super().finish()
        # The handle sits in the middle of a face, which is just where people click to select that face.
        body = self._press.body
        return click(self.state, self.view, self.start, body) if body and body.id == self._subject.id else None

    def step(self) -> Step:
        return Step("Resize")

    def readout(self) -> str:
        return f"Size {AXIS_NAMES[self._axis]}: {self.state.readout(self._length)}"
