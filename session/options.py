"""The tools and their options. They are editor state, and never saved in a file."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from ..model.solids import Feature
from ..model.solids.shapes.storey.drawing import ALIGNMENTS
from .drawables import DRAWABLES

GRID_STEPS_IN_METRES = (0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0)
IMPERIAL_STEPS_IN_METRES = tuple(
    round(0.0254 * inches, 9) for inches in (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 3, 6, 12, 24, 60, 120, 300)
)

_CHOICES = {
    "affect": ("PRIMARY", "SELECTION"),
    "pivot": ("OBJECT", "CURSOR", "CORNER"),
    "shape": tuple(DRAWABLES),
    "align": ALIGNMENTS,
}


class Tool(Enum):
    SELECT = "SELECT"
    MOVE = "MOVE"
    ROTATE = "ROTATE"
    DRAW = "DRAW"


@dataclass
class Options:
    local: bool = False
    affect: str = "PRIMARY"
    pivot: str = "OBJECT"
    grid_step_in_metres: float = 0.05
    # The grid step of scenes in feet and inches.
    imperial_step_in_metres: float = 0.0508
    angle_step: float = 15.0
    snap_to_blocks: bool = False
    draw_snaps_to_blocks: bool = True
    snap_to_grid_lines: bool = False
    through_neighbours: bool = True
    plane_handles: bool = False
    show_dimensions: bool = False
    # What the Draw tool makes, how thick its walls are, and on which side of the line they lie.
    shape: str = "BOX"
    thickness_in_metres: float = 0.2
    align: str = "CENTER"
    start_from_last: bool = True
    # What was last drawn, and last applied of each kind of feature, with the length of a metre in that scene.
    last_height_in_metres: float | None = None
    last_clear_height_in_metres: float | None = None
    # What a click on a storey's wall places, and the last of each kind.
    last_wall_kind: str = "DOOR"
    last_wall_openings: dict[str, tuple[dict[str, Any], float]] = field(default_factory=dict)
    last_stairs: tuple[dict[str, Any], float] | None = None
    # The true height of the foot of the last opening, if that was in a wall.
    last_sill: float | None = None
    last_features: dict[str, tuple[Feature, float]] = field(default_factory=dict)

    def allows(self, name: str, value: object) -> bool:
        if type(value) is not type(getattr(self, name)):
            return False
        return 1e-6 <= value <= 1e4 if isinstance(value, float) else value in _CHOICES.get(name, (False, True))
