"""A way right through a block's wall or floor, whether a feature or the shape itself makes it."""

from collections.abc import Hashable
from typing import NamedTuple

from ..vectors import Array, Vec2

DOOR, WINDOW, HOLE = KINDS = ("DOOR", "WINDOW", "HOLE")

# In metres. A door may be a step up. What is lower than a door counts as on the floor only within a slab's thickness.
_STEP, _SLAB = 0.4, 0.25
_DOOR_HEIGHT, _VENT_HEIGHT = 1.5, 0.6


def noun_in_a_wall(height: float, sill: float) -> str:
    """Both are in metres. A vent and a hatch are of the kind HOLE."""
    if height >= _DOOR_HEIGHT:
        return "Door" if sill <= _STEP else "Window"
    return "Window" if sill > _SLAB else "Hatch" if height > _VENT_HEIGHT else "Vent"


class Cutout(NamedTuple):
    """One door, window or hole, in its block's own space. A row has one for each of its copies."""

    # Tells it from the block's others, through edits.
    key: Hashable
    kind: str
    # On the face where it starts. The rows of `axes` are right, up, and out of that face.
    centre: Array
    axes: Array
    size: Vec2
    depth: float
    # From the higher of the floors beside it, or else from the foot of its wall.
    sill: float = 0.0
    outline: str = "RECTANGLE"
    # The id of the feature that makes it, if one does.
    feature: int | None = None
