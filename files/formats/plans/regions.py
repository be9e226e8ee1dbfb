"""Areas, as lists of rings that go counter-clockwise round what they hold."""

from collections.abc import Sequence

import numpy as np

from ....model.geometry.arrays import overlapping_boxes
from ....model.solids.kernel import manifold
from ....model.solids.shapes.flat.noding import flat
from ....model.solids.shapes.flat.polygons import Outline, area_of
from ....model.vectors import Array

Region = list[Outline]
# Blocks that were meant to touch are nearer than this, in metres.
HAIR = 1e-4


def region_of(rings: Sequence[Outline]) -> Region:
    """Of an outline and its holes that may have been mirrored."""
    return [ring[::-1] for ring in rings] if sum(map(area_of, rings)) < 0 else list(rings)


def without(region: Region, other: Region) -> Region:
    return _rings(manifold.region_without(_loops(region), _loops(other))) if region else []


def grown(region: Region, distance: float) -> Region:
    return _rings(manifold.shrink(_loops(region), -distance, HAIR / 5)) if region else []


def seamless(region: Region) -> Region:
    """With neither cracks nor slivers."""
    return grown(grown(grown(region, HAIR), -2 * HAIR), HAIR)


def sides(runs: Sequence[Outline], *, closed: bool = True) -> Array:
    """Rows of two points."""
    ends = ((run, run[1:] + run[:closed]) for run in runs)
    return np.array([pair for both in ends for pair in zip(*both, strict=False)], complex).reshape(-1, 2)


def boxes(rings: Sequence[Outline]) -> tuple[Array, Array]:
    loops = _loops(rings)
    low, high = (np.reshape([pick(loop, axis=0) for loop in loops], (-1, 2)) for pick in (np.min, np.max))
    return low, high


def lie_on(points: Array, lines: Array) -> Array:
    places, ends = flat(points), flat(lines)
    point, line = overlapping_boxes(places - HAIR, places + HAIR, ends.min(axis=1), ends.max(axis=1))
    run = lines[line, 1] - lines[line, 0]
    found = np.zeros(len(points), bool)
    found[point[np.abs(((points[point] - lines[line, 0]) * run.conj()).imag) < HAIR * np.abs(run)]] = True
    return found


def _loops(region: Sequence[Outline]) -> list[Array]:
    return [flat(np.array(ring, complex)) for ring in region]


def _rings(loops: Sequence[Array]) -> Region:
    return [(loop @ (1, 1j)).tolist() for loop in loops]
