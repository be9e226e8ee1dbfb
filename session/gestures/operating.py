"""Dragging the amount of an open operation. Releasing leaves the preview open, so none of this is an undo step."""

from dataclasses import dataclass

import numpy as np

from ...model.frames import Placement
from ...model.solids import Extrude, Face, Hollow, Inset, Opening
from ...model.vectors import Array, unit
from ..modeling import Modeling
from ..picking import Press
from ..snapping import decimal_sum, to_step
from ..state import State
from ..tracks import AxisTrack
from ..world import Subject
from .gesture import Drag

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


def arrow_of(modeling: Modeling, placement: Placement) -> Arrow | None:
    if not modeling.placed:
        return None
    feature = modeling.feature
    face = modeling.draft.face or max(modeling.draft.before.faces, key=lambda each: (each.normal[2], each.area))
    foot, normal = np.array(face.inner_point), np.array(face.normal)
    if isinstance(feature, Opening):
        u, v = np.add(feature.offset, np.divide(feature.size, 2))
        foot = face.corner + u * np.array(face.u) + v * np.array(face.v)
    if isinstance(feature, Extrude | Opening):
        foot = foot + normal * modeling.amount
    way = placement.linear @ (-normal if isinstance(feature, Inset | Hollow) else normal)
    return Arrow(face, placement.linear @ foot, unit(way), float(np.linalg.norm(way))) if way.any() else None


class OperationDrag(Drag):
    def __init__(self, state: State, press: Press, subject: Subject) -> None:
        super().__init__(state, press)
        assert state.modeling is not None
        self.modeling, self.subject = state.modeling, subject
        self.before, self._was_placed = self.modeling.feature, self.modeling.placed
        self.moving = [subject.id]

    def cancel(self) -> None:
        if self.modeling.is_open:
            self.modeling.show(self.before)
            self.modeling.placed = self._was_placed

    def interrupt(self) -> None:
        if self.modeling.is_open:
            self.modeling.reset()


class AmountDrag(OperationDrag):
    hints = (("0-9", "Type an Amount"),)

    def __init__(self, state: State, press: Press, subject: Subject, arrow: Arrow, grabbed: Array) -> None:
        super().__init__(state, press, subject)
        self._arrow, self._amount = arrow, self.modeling.amount
        self._track = AxisTrack(self.view, grabbed, arrow.direction, self.start.pixel)
        self._stop_reach = self.view.length_of(STOP_PIXELS, grabbed) / arrow.scale

    def update(self) -> None:
        amount = self._proposed()
        # An opening pushed to the far side is one that goes through, however thick the wall becomes.
        stops = self.modeling.draft.stops if isinstance(self.before, Opening) else ()
        through = bool(stops) and (amount == stops[0] if self.typed else amount <= stops[0])
        self.modeling.change(amount=None if through else amount)

    def _proposed(self) -> float:
        if (typed := self.typed_length()) is not None:
            return typed
        arrow, free = self._arrow, self._track.follow(self.pointer.pixel)
        wanted, step = self._amount + free / arrow.scale, self.state.grid_step
        stepped = decimal_sum(self._amount, to_step(free / arrow.scale, step))
        if isinstance(self.before, Extrude | Opening):
            if target := self.find_target():
                snapped = target.distance_along(self.subject.shown, arrow.foot[None], arrow.direction, free)
                if snapped is not None:
                    self.target = target
                    return self._amount + snapped / arrow.scale
            skin = min(step / 2, SKIN_IN_METRES / self.world.units.metres_per_unit)
            for stop in self.modeling.draft.stops:
                # Never past half way back, so that a thin wall can still be left as it is.
                reach = max(min(self._stop_reach, step, -stop / 2), abs(wanted - stepped))
                leaves_skin = stepped < 0 and abs(stepped - stop) < skin
                if (leaves_skin or abs(wanted - stop) <= reach) and self._can_reach(stop):
                    return stop
        return stepped

    def _can_reach(self, stop: float) -> bool:
        """Pushing a whole box to its far side leaves nothing, and must not keep the drag from the step before."""
        return self.modeling.propose(amount=stop)

    def readout(self) -> str:
        feature = self.modeling.feature
        amount = "through" if feature.amount is None else self.state.readout(feature.amount)
        return f"{feature.kind.title()}: {amount}"
