"""Whether an edit has run an opening into its own block's walls, or into another opening."""

import numpy as np

from ..errors import Reason, SetoutError
from ..solids import Block, build
from ..solids.cutouts import Cutout
from ..vectors import Array
from .apertures import GAP
from .clearance import Obstacle, Tunnel
from .studies import study


def check_free(old: Cutout, before: Block, new: Cutout, after: Block, metre: float, reason: Reason) -> None:
    """It must not newly run into a wall, the floor or the ceiling of its own block, or into another opening."""
    if (_lost(new, after) > _lost(old, before) + GAP).any():
        raise SetoutError(reason, f"The {new.kind.lower()} would run into a wall, the floor or the ceiling")
    if _met(new, after, metre) > _met(old, before, metre):
        raise SetoutError(reason, f"The {new.kind.lower()} would run into another opening")


def _lost(cutout: Cutout, block: Block) -> Array:
    """How much of its width and of its height the block itself stands in the way of."""
    solid, tunnel = build(block).solid, Tunnel(cutout.centre, cutout.axes, cutout.size, -GAP, cutout.depth + GAP)
    clear = tunnel.clear_of(Obstacle(solid.vertices, solid.triangles))
    left = np.zeros(2) if clear.is_empty() else np.ptp(np.reshape(clear.bounds(), (2, 2)), axis=0)
    lost: Array = cutout.size - left
    return lost


def _met(cutout: Cutout, block: Block, metre: float) -> int:
    """How many of the block's openings it overlaps, itself included."""
    others = [each for each in study(block, metre).cutouts if abs(each.axes[2] @ cutout.axes[2]) > 0.5]
    apart = (np.abs(cutout.axes @ (each.centre - cutout.centre)) for each in others)
    return sum(
        bool((gaps < (*np.add(each.size, cutout.size) / 2 - GAP, cutout.depth + GAP)).all())
        for gaps, each in zip(apart, others, strict=True)
    )
