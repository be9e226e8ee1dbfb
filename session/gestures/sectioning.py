"""Dragging a section's height. It belongs to the view, so none of this is an undo step."""

import numpy as np

from ...model.vectors import Array
from ..picking import Press
from ..sections import floor_shown, section_moved, survey
from ..snapping import decimal_sum, to_step
from ..state import State
from ..tracks import rise
from .gesture import Drag

UP = np.array((0.0, 0.0, 1.0))


class SectionDrag(Drag):
    hints = (("0-9", "Type a Height"),)

    def __init__(self, state: State, press: Press, grabbed: Array) -> None:
        super().__init__(state, press)
        assert self.view.section is not None
        self._grabbed = grabbed
        self._height = self._before = self.view.section

    def update(self) -> None:
        if (height := self.typed_length()) is None:
            way = rise(self.view, self._grabbed, UP, self.start.pixel, self.pointer.pixel)
            height = decimal_sum(self._before, to_step(way, self.state.grid_step))
        self.world.cut_section(self.view, height)
        survey(self.state, height, self.view.eye)
        self._height = height

    def finish(self) -> None:
        section_moved(self.state, self._height, self.view.eye)

    def cancel(self) -> None:
        self.world.cut_section(self.view, self._before)

    def readout(self) -> str:
        state = self.state
        floor = floor_shown(state, self._height) if state.locked_floor is None else state.locked_floor
        return f"Section at Z: {state.readout(self._height)}   Floor: {state.readout(floor)}"
