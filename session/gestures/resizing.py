"""Dragging one side of a block's base shape."""

import numpy as np

from ...model.errors import Reason, SetoutError
from ...model.level.members import Member
from ...model.level.through import links_of
from ...model.solids import Block, Shape, limits
from ...model.solids.edits import warnings
from ...model.vectors import AXIS_NAMES, ZERO, Array, Vec3, unit
from ..arrows import arrow_marks
from ..inputs import Pointer
from ..level.sides import SIDES, SharedSide, side_of
from ..marks import Mark, Tone
from ..picking import Press
from ..reshaping import reshape
from ..revertible import Revertible
from ..snapping import to_step
from ..state import State
from ..tracks import AxisTrack, points_at_eye, rise
from ..view import View
from ..world import Change
from .gesture import ONLY_THE_ACTIVE, EditDrag, Hint, Step, exactly
from .selecting import click


class ShapeDrag(EditDrag):
    """It says which features it skips or marks: in the header as it goes, and in a report at the end."""

    def __init__(self, state: State, press: Press, subject: Member) -> None:
        super().__init__(state, press)
        assert subject.block is not None
        self.subject, self.block = subject, subject.block
        self.moving = [subject.id]
        self.edit = Revertible(self.world, [subject])
        self._warnings: list[str] = []
        self._shown: list[Change] = []

    def write(self, shape: Shape, shift: Vec3 = ZERO) -> None:
        if shape == self.block.shape:
            self.edit.revert()
            self._warnings, self._shown = [], []
        else:
            self.show(*reshape(self.subject, shape, shift))

    def show(self, block: Block, changes: list[Change]) -> None:
        ids = {id for id, _ in changes}
        subjects = filter(None, map(self.world.subject, ids))
        if any(not ids.isdisjoint(each.ancestors) or (each.block and links_of(each.block)) for each in subjects):
            # A child's new frame, and a door's part in another block, are worked out from how they were at the press.
            self.edit.revert()
            try:
                self.edit.apply(changes)
            except SetoutError:
                self.edit.apply(self._shown)
                raise
        else:
            self.edit.apply(changes)
        self._shown = changes
        self._warnings = warnings(self.block, block)

    def finish(self) -> Step | None:
        if step := super().finish():
            self.state.notices += self._warnings
        return step

    def header(self) -> str | None:
        return "    ".join(filter(None, (super().header(), *self._warnings[:2])))


class Resize(ShapeDrag):
    hints: tuple[Hint, ...] = (("0-9", "Type a Size"),)

    def __init__(self, state: State, press: Press, subject: Member, axis: int, side: int, offset: Array) -> None:
        """`side` is 0 for the low one and 1 for the high one. `offset` leads from the block to the handle."""
        super().__init__(state, press, subject)
        self._press, self._axis, self._side, self._offset = press, axis, side, offset
        outward = subject.shown.linear[:, axis] * (1 if side else -1)
        self._direction, self._scale = unit(outward), float(np.linalg.norm(outward))
        handle = self.view.relative(subject.shown.position) + offset
        self._track = AxisTrack(self.view, handle, self._direction, self.start.pixel)
        self._length, self._name = self.block.shape.size[axis], "-+"[side] + AXIS_NAMES[axis]
        self._together = state.options.affect == "SELECTION"
        self._shared = SharedSide(self.world, subject, self._name, together=self._together)
        self.moving += self._shared.whom.ids
        if state.leaves_others_behind() and not self._shared.whom.members:
            self.hints = (*self.hints, ONLY_THE_ACTIVE)

    def update(self) -> None:
        length = self._proposed()
        if length == self.block.shape.size[self._axis]:
            self.write(self.block.shape)
        else:
            self.show(*self._shared.resized(length))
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
        self.state.notices += self._shared.whom.notices
        amount = limits.tidy(self._length - self.block.shape.size[self._axis])
        return Step("Resize", {"side": self._name, "selection": self._together, **exactly(amount=amount)})

    def readout(self) -> str:
        return f"Size {AXIS_NAMES[self._axis]}: {self.state.readout(self._length)}"


class MoveSides(ShapeDrag):
    """The selected face. A menu starts it, so nothing moves until there is a press or a number."""

    hints = (("LMB", "Drag the Face"), ("0-9", "Type a Distance"), ("ENTER", "Confirm"))

    def __init__(self, state: State, press: Press) -> None:
        subject = state.world.primary()
        face = subject.shown_solid.find(state.face) if subject and subject.shown_solid else None
        if subject is None or face is None:
            raise SetoutError(Reason.BAD_VALUE, "Click the wall, floor or ceiling that is to move first")
        super().__init__(state, press, subject)
        self._side = side_of(self.block, face)
        self._shared = SharedSide(self.world, subject, self._side, together=True)
        self.moving += self._shared.whom.ids
        self._offset, self._outward = subject.shown.linear @ face.inner_point, np.array(self._shared.plane.normal)
        self._from: Pointer | None = None
        self._amount, self.dragging = 0.0, True

    def update(self) -> None:
        amount = self.typed_length()
        if amount is None:
            amount = limits.tidy(self._dragged(self._from) / self._shared.scale) if self._from else 0.0
        if amount:
            self.show(*self._shared.moved(amount))
        else:
            self.write(self.block.shape)
        self._amount = amount

    def _dragged(self, start: Pointer) -> float:
        shown, points = self.subject.shown, self._offset[None]
        grabbed = self.view.relative(shown.position) + self._offset
        free = rise(self.view, grabbed, self._outward, start.pixel, self.pointer.pixel)
        target = self.find_target()
        if target and (snapped := target.distance_along(shown, points, self._outward, free)) is not None:
            self.target = target
            return snapped
        return self.state.stepped(free, shown, points, self._outward)

    def press_again(self) -> bool:
        if self._from is None and not self.typed:
            self._from = self.pointer
            return False
        return not (self.typed and self.problem)

    def release(self) -> bool:
        """After a mere click it goes on, with no button held."""
        return self._from is not None and not self.typed and self.pointer.is_away_from(self._from, self.view)

    def step(self) -> Step:
        self.state.notices += self._shared.whom.notices
        return Step("Resize", {"side" if self._side in SIDES else "face": self._side, **exactly(amount=self._amount)})

    def readout(self) -> str:
        return f"Move outward: {self.state.readout(self._amount)}"

    def marks(self, view: View) -> list[Mark]:
        way = self._outward * (self._amount * self._shared.scale)
        foot = view.relative(self.subject.shown.position) + self._offset + way
        is_seen = view.in_front(foot) and not points_at_eye(view, foot, self._outward)
        return [*(arrow_marks(view, foot, self._outward, Tone.CHOSEN, gap=0) if is_seen else ()), *super().marks(view)]
