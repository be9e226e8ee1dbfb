"""A way right through a block's wall or floor, whether a feature or the shape itself makes it."""

from collections.abc import Hashable
from typing import NamedTuple

from ..vectors import Array, Vec2

DOOR, WINDOW, HOLE = KINDS = ("DOOR", "WINDOW", "HOLE")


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
