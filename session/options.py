"""The tools and their options. They are editor state, and never saved."""

from dataclasses import dataclass
from enum import Enum

GRID_STEPS_IN_METRES = (0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0)


class Tool(Enum):
    SELECT = "SELECT"
    MOVE = "MOVE"
    ROTATE = "ROTATE"
    DRAW = "DRAW"


@dataclass
class Options:
    local: bool = False
    # "PRIMARY" or "SELECTION".
    affect: str = "PRIMARY"
    # "OBJECT", "CURSOR" or "CORNER".
    pivot: str = "OBJECT"
    grid_step_in_metres: float = 0.05
    angle_step: float = 15.0
    snap_to_blocks: bool = False
    show_dimensions: bool = False
    # The kind of shape that the Draw tool makes.
    shape: str = "BOX"

    def step_grid(self, *, coarser: bool) -> None:
        now = self.grid_step_in_metres
        if coarser:
            self.grid_step_in_metres = min((step for step in GRID_STEPS_IN_METRES if step > now), default=now)
        else:
            self.grid_step_in_metres = max((step for step in GRID_STEPS_IN_METRES if step < now), default=now)
