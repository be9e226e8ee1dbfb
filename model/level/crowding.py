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
    was, now = _met(old, before, metre), _met(new, after, metre)
    # A cut that overlaps a wall beside it may go on along that wall, and is then not narrowed by it.
    is_tunnel = any(each.depth > 2 * max(other.depth for other in (old, *was)) for each in now)
    if is_tunnel or (_lost(new, after) > _lost(old, before) + GAP).any():
        raise SetoutError(reason, f"The {new.kind.lower()} would run into a wall, the floor or the ceiling")
    if len(now) > len(was):
        raise SetoutError(reason, f"The {new.kind.lower()} would run into another opening")


def _lost(cutout: Cutout, block: Block) -> Array:
    """How much of its width and of its height the block itself stands in the way of."""
    solid, tunnel = build(block).solid, Tunnel(cutout.centre, cutout.axes, cutout.size, -GAP, cutout.depth + GAP)
    clear = tunnel.clear_of(Obstacle(solid.vertices, solid.triangles))
    left = np.zeros(2) if clear.is_empty() else np.ptp(np.reshape(clear.bounds(), (2, 2)), axis=0)
    lost: Array = cutout.size - left
    return lost


def _met(cutout: Cutout, block: Block, metre: float) -> list[Cutout]:
    """The block's openings that it overlaps, itself included."""

    def overlaps(other: Cutout) -> bool:
        reach = (*np.add(other.size, cutout.size) / 2 - GAP, cutout.depth + GAP)
        return bool((np.abs(cutout.axes @ (other.centre - cutout.centre)) < reach).all())

    others = study(block, metre).cutouts
    return [each for each in others if abs(each.axes[2] @ cutout.axes[2]) > 0.5 and overlaps(each)]
