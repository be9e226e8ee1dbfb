"""Dragging a ring."""

import math

import numpy as np

from ...model import lengths, rotations
from ...model.level.members import Member
from ...model.vectors import AXIS_NAMES, Array, cross
from ..marks import AXIS_TONES, Fill, Mark, Segments
from ..picking import Press
from ..revertible import Revertible
from ..snapping import to_step
from ..state import State
from ..tracks import RingTrack
from ..view import View
from .gesture import ONLY_THE_ACTIVE, EditDrag, Hint, Step

RING_PIXELS = 90


class Turn(EditDrag):
    hints: tuple[Hint, ...] = (("CTRL", "Snap to Angle"), ("0-9", "Type an Angle"))

    def __init__(self, state: State, press: Press, primary: Member, axis: int, direction: Array) -> None:
        super().__init__(state, press)
        self._axis, self._direction, self._local = axis, direction, state.options.local
        self._position, self._to_pivot = primary.shown.position, state.to_pivot(primary)
        self._group = state.group_led_by(primary)
        self.edit = Revertible(self.world, self._group.movers)
        self.degrees = 0.0
        if state.leaves_others_behind():
            self.hints = (*self.hints, ONLY_THE_ACTIVE)
        # How far it is turned about this axis already.
        w, *vector = primary.shown.orientation
        self._twist = math.degrees(2 * math.atan2(direction @ vector, w))
        pivot = self._pivot(self.view)
        self._track = RingTrack(self.view, pivot, direction, self.view.length_of(RING_PIXELS, pivot), self.start.pixel)

    def update(self) -> None:
        degrees = self._track.follow(self.pointer.pixel)
        if self.typed:
            degrees = lengths.parse_number(self.typed)
        elif self.pointer.ctrl:
            start = self._twist if self.state.options.snap_to_grid_lines else 0.0
            degrees = to_step(start + degrees, self.state.options.angle_step) - start
        turn = rotations.about(np.identity(3)[self._axis], degrees)
        self.edit.apply(self._group.turned(turn, local=self._local, to_pivot=self._to_pivot), yielding=True)
        self.degrees = degrees

    def step(self) -> Step:
        values = {"axis": AXIS_NAMES[self._axis], "angle": math.radians(self.degrees), "local": self._local}
        ids = [mover.id for mover in self._group.movers]
        return Step("Rotate", values | {"selection": self.state.options.affect == "SELECTION", "ids": ids})

    def readout(self) -> str:
        degrees = round(self.degrees, 2) + 0.0
        return f"Rotate about {'Local' if self._local else 'World'} {AXIS_NAMES[self._axis]}: {degrees:g}°"

    def marks(self, view: View) -> list[Mark]:
        """The swept angle. Past a whole turn it overlaps itself, and so darkens."""
        pivot, start = self._pivot(view), self._track.start
        if start is None or not self.degrees or not view.in_front(pivot):
            return []
        shown = math.copysign(abs(self.degrees) % 360 + min(abs(self.degrees) // 360, 3) * 360, self.degrees)
        angles = np.radians(np.linspace(0, shown, max(2, int(abs(shown) / 4) + 2)))[:, None]
        spokes = np.cos(angles) * start + np.sin(angles) * cross(self._direction, start)
        rim = pivot + view.length_of(RING_PIXELS, pivot) * spokes
        fan = np.stack((np.broadcast_to(pivot, rim[1:].shape), rim[:-1], rim[1:]), axis=1)
        tone = AXIS_TONES[self._axis]
        return [Fill(fan, tone, 0.3), Segments(np.array([(pivot, rim[0]), (pivot, rim[-1])]), tone, 1.5)]

    def _pivot(self, view: View) -> Array:
        return view.relative(self._position) + self._to_pivot
