"""Dragging the amount of an open operation. Releasing leaves the preview open, so none of this is an undo step."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from ...model.frames import Placement
from ...model.level.members import Member
from ...model.solids import Carve, Face, Feature, Opening
from ...model.vectors import AXIS_NAMES, Array, unit
from ..operation import OpenOperation
from ..picking import Press
from ..snapping import decimal_sum, to_step
from ..state import State
from ..tracks import AxisTrack
from .gesture import Drag, Step

# A push this close to the opposite face goes all the way, in pixels.
STOP_PIXELS = 6
# A step that would leave less than this of a wall goes all the way too.
SKIN_IN_METRES = 0.025


@dataclass(frozen=True, eq=False)
class Arrow:
    """An operation's arrow, from the block's position in world axes."""

    face: Face
    foot: Array
    direction: Array
    # World length per unit of amount.
    scale: float


def arrow_of(operation: OpenOperation, placement: Placement) -> Arrow | None:
    if not operation.placed or "amount" not in operation.feature.values:
        return None
    face, foot, direction = operation.feature.handle(operation.draft.before)
    way = placement.linear @ direction
    return Arrow(face, placement.linear @ foot, unit(way), float(np.linalg.norm(way))) if way.any() else None


class OperationDrag(Drag):
    def __init__(self, state: State, press: Press, subject: Member) -> None:
        super().__init__(state, press)
        assert state.operation is not None
        self.operation, self.subject = state.operation, subject
        self.before, self._was_placed = self.operation.feature, self.operation.placed
        self.moving = [subject.id]

    @property
    def has_typed(self) -> bool:
        return bool(self.typed)

    def finish(self) -> Step | None:
        if self.has_typed and self.problem:
            # Keeping the last value that could be read would pass a typing slip off as what was meant.
            self.cancel()
        elif self.has_typed:
            self.operation.has_typed = True
        return None

    def cancel(self) -> None:
        if self.operation.is_open:
            self.operation.show(self.before)
            self.operation.placed = self._was_placed

    def interrupt(self) -> None:
        if self.operation.is_open:
            self.operation.reset()


class AmountDrag(OperationDrag):
    hints = (("0-9", "Type an Amount"),)

    def __init__(self, state: State, press: Press, subject: Member, arrow: Arrow, grabbed: Array) -> None:
        super().__init__(state, press, subject)
        self._arrow, self._amount = arrow, self.operation.amount
        self._track = AxisTrack(self.view, grabbed, arrow.direction, self.start.pixel)
        self._stop_reach = self.view.length_of(STOP_PIXELS, grabbed) / arrow.scale

    def update(self) -> None:
        amount = self._proposed()
        # An opening pushed to the far side is one that goes through, however thick the wall becomes.
        stops = self.operation.draft.stops if isinstance(self.before, Opening) else ()
        through = bool(stops) and (amount == stops[0] if self.typed else amount <= stops[0])
        self.operation.change(amount=None if through else amount)

    def _proposed(self) -> float:
        if (typed := self.typed_length()) is not None:
            return typed
        arrow, free = self._arrow, self._track.follow(self.pointer.pixel)
        wanted, step = self._amount + free / arrow.scale, self.state.grid_step
        stepped = decimal_sum(self._amount, to_step(free / arrow.scale, step))
        if self.before.pushes:
            if self.state.options.snap_to_grid_lines:
                way = self.state.stepped(free, self.subject.shown, arrow.foot[None], arrow.direction)
                stepped = round(self._amount + way / arrow.scale, 9)
            if target := self.find_target():
                snapped = target.distance_along(self.subject.shown, arrow.foot[None], arrow.direction, free)
                if snapped is not None:
                    self.target = target
                    return self._amount + snapped / arrow.scale
            skin = min(step / 2, SKIN_IN_METRES / self.world.units.metres_per_unit)
            for stop in self.operation.draft.stops:
                # Never past half way back, so that a thin wall can still be left as it is.
                reach = max(min(self._stop_reach, step, -stop / 2), abs(wanted - stepped))
                leaves_skin = stepped < 0 and abs(stepped - stop) < skin
                if (leaves_skin or abs(wanted - stop) <= reach) and self._can_reach(stop):
                    return stop
        return stepped

    def _can_reach(self, stop: float) -> bool:
        """Pushing a whole box to its far side leaves nothing, and must not keep the drag from the step before."""
        return self.operation.propose(amount=stop)

    def readout(self) -> str:
        feature = self.operation.feature
        amount = "through" if feature.amount is None else self.state.readout(feature.amount)
        return f"{feature.kind.title()}: {amount}"


class DragAlong(OperationDrag):
    """`way` is a unit vector of the block's own, and `grabbed` is relative to the eye."""

    def __init__(self, state: State, press: Press, subject: Member, way: Array, grabbed: Array) -> None:
        super().__init__(state, press, subject)
        shown = subject.shown.linear @ way
        self._track = AxisTrack(self.view, grabbed, unit(shown), self.start.pixel)
        self._scale = float(np.linalg.norm(shown))

    def travel(self) -> float:
        return self._track.follow(self.pointer.pixel) / self._scale

    def length(self) -> float:
        """In whole grid steps."""
        return to_step(self.travel(), self.state.grid_step)


def _overhang(feature: Feature) -> float:
    return cast(float, feature.values["overhang"])


class OverhangDrag(DragAlong):
    hints = (("0-9", "Type an Overhang"),)

    def update(self) -> None:
        if (overhang := self.typed_length()) is None:
            overhang = max(decimal_sum(_overhang(self.before), self.length()), 0.0)
        self.operation.change(overhang=overhang)

    def readout(self) -> str:
        return f"Overhang: {self.state.readout(_overhang(self.operation.feature))}"


class CarveDrag(DragAlong):
    """Moves a reopened carve along one of the block's axes."""

    hints = (("0-9", "Type a Distance"),)

    def __init__(self, state: State, press: Press, subject: Member, axis: int, grabbed: Array) -> None:
        super().__init__(state, press, subject, np.identity(3)[axis], grabbed)
        self._axis, self._distance = axis, 0.0

    def update(self) -> None:
        assert isinstance(self.before, Carve)
        distance = self.typed_length()
        if distance is None:
            distance = self.length()
        offset = list(self.before.offset)
        offset[self._axis] = decimal_sum(offset[self._axis], distance)
        self.operation.change(offset=offset)
        self._distance = distance

    def readout(self) -> str:
        return f"Move the carve along {AXIS_NAMES[self._axis]}: {self.state.readout(self._distance)}"
