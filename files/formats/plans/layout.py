"""Finding room for labels. A frame is a direction that is taken as the x axis, so that a label is an upright box."""

from collections.abc import Iterable, Sequence

import numpy as np

from ....model.solids.shapes.flat.polygons import Outline
from ....model.vectors import Array
from . import regions
from .drawing import Text

_MOST_PAIRS = 400_000


class Layout:
    """What has been put on the sheet. Labels keep off each other at any cost, and off lines where they can."""

    def __init__(self, runs: Sequence[Outline]) -> None:
        self.lines = regions.sides(runs, closed=False)
        self.labels = np.empty((0, 4), complex)

    def add(self, texts: Iterable[Text], runs: Sequence[Outline] = ()) -> None:
        self.labels = np.concatenate((self.labels, np.reshape([text.box for text in texts], (-1, 4))))
        self.lines = np.concatenate((self.lines, regions.sides(runs, closed=False)))

    def is_free(self, centres: Array, half: complex, way: complex) -> Array:
        """Of other labels."""
        places, others = centres / way, _near(self.labels / way, centres / way, half)
        low, high = _bounds(others)
        offsets, reach = places[:, None] - (low + high) / 2, half + (high - low) / 2
        free: Array = ~((np.abs(offsets.real) < reach.real) & (np.abs(offsets.imag) < reach.imag)).any(axis=1)
        return free

    def around(self, points: Array) -> "Layout":
        """The part that reaches into their box, which is quicker to ask."""
        part = Layout(())
        part.lines, part.labels = _near(self.lines, points, 0), _near(self.labels, points, 0)
        return part

    def crossings(self, centres: Array, half: complex, way: complex) -> Array:
        return crossings(self.lines, centres, half, way)


def crossings(lines: Array, centres: Array, half: complex, way: complex) -> Array:
    """How many of the lines pass through each box."""
    places, lines = centres / way, _near(lines / way, centres / way, half)
    counts = np.zeros(len(places), int)
    for part in np.array_split(lines, len(lines) * len(places) // _MOST_PAIRS + 1):
        offsets, run = places[:, None] - part.mean(axis=1), (part[:, 1] - part[:, 0]) / 2
        wide, high = np.abs(run.real), np.abs(run.imag)
        meets = (np.abs(offsets.real) < half.real + wide) & (np.abs(offsets.imag) < half.imag + high)
        counts += (meets & (np.abs((offsets * run.conj()).imag) <= wide * half.imag + high * half.real)).sum(axis=1)
    return counts


def are_within(sides: Array, points: Array) -> Array:
    a, b = sides[:, 0] - points[:, None], sides[:, 1] - points[:, None]
    to_the_right = ((a.conj() * b).imag > 0) == (b.imag > a.imag)
    within: Array = (((a.imag > 0) != (b.imag > 0)) & to_the_right).sum(axis=1) % 2 == 1
    return within


def readable(way: complex) -> complex:
    """From the foot of the sheet, or from its right."""
    return way if (way * (1 - 0.01j)).real > 0 else -way


def _bounds(shapes: Array) -> tuple[Array, Array]:
    low, high = (pick(shapes.real, axis=1) + 1j * pick(shapes.imag, axis=1) for pick in (np.min, np.max))
    return low, high


def _near(shapes: Array, places: Array, half: complex) -> Array:
    if not len(places):
        return shapes[:0]
    (low, high), (least, most) = _bounds(shapes), _bounds(places[None])
    before, after = high - least + half, most + half - low
    near: Array = shapes[(before.real > 0) & (before.imag > 0) & (after.real > 0) & (after.imag > 0)]
    return near
