"""A wall while it is being found, and finding what is near one."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from ...solids.shapes.flat.polygons import Outline, across, rectangle

Thing = TypeVar("Thing")
# Walls whose faces are this near each other's are one wall.
FLUSH = 0.004
_CELL = 2.0


@dataclass(eq=False, slots=True)
class Band:
    """Its start is end 0, and its end is end 1."""

    origin: complex
    way: complex
    # The distances of its ends from the origin.
    span: list[float]
    half: float
    # The lines of its right and its left face.
    faces: tuple[int, int] = (-1, -1)
    # Whether it is slender, or in line with one that is. If not, which way it runs is a guess.
    is_sure: bool = False
    joined: list[bool] = field(default_factory=lambda: [False, False])
    # The stretches that no lines were drawn for.
    gaps: list[tuple[complex, complex]] = field(default_factory=list)

    @staticmethod
    def between(start: complex, end: complex, half: float) -> "Band":
        return Band(start, (end - start) / abs(end - start), [0.0, abs(end - start)], half, is_sure=True)

    @property
    def length(self) -> float:
        return self.span[1] - self.span[0]

    @property
    def body(self) -> Outline:
        corners = rectangle(complex(self.span[0], -self.half), complex(self.span[1], self.half))
        return [self.origin + self.way * corner for corner in corners]

    def tip(self, end: int) -> complex:
        return self.origin + self.way * self.span[end]

    def out(self, end: int) -> complex:
        return self.way if end else -self.way

    def local(self, point: complex) -> complex:
        return (point - self.origin) * self.way.conjugate()

    def extend(self, end: int, distance: float) -> None:
        self.span[end] += distance if end else -distance

    def is_flush_with(self, other: "Band") -> bool:
        longer, shorter = (self, other) if self.length > other.length else (other, self)
        return (
            abs(self.half - other.half) < FLUSH
            and abs(across(self.way, other.way)) < 0.01
            and all(abs(longer.local(shorter.tip(end)).imag) < FLUSH for end in (0, 1))
        )


class Nearby(Generic[Thing]):
    """Things that lie along segments, in a grid that can be added to."""

    def __init__(self) -> None:
        self._cells: dict[tuple[int, int], list[Thing]] = defaultdict(list)

    def add(self, thing: Thing, start: complex, end: complex, margin: float) -> None:
        for cell in dict.fromkeys(_cells(start, end, margin)):
            self._cells[cell].append(thing)

    def along(self, start: complex, end: complex, margin: float) -> list[Thing]:
        return list({thing: None for cell in _cells(start, end, margin) for thing in self._cells.get(cell, ())})


def _cells(start: complex, end: complex, margin: float) -> Iterator[tuple[int, int]]:
    steps = int(abs(end - start) / _CELL) + 1
    step = (end - start) / steps
    wide, high = abs(step.real) / 2 + margin, abs(step.imag) / 2 + margin
    for at in range(steps):
        middle = start + step * (at + 0.5)
        for x in range(math.floor((middle.real - wide) / _CELL), math.floor((middle.real + wide) / _CELL) + 1):
            for y in range(math.floor((middle.imag - high) / _CELL), math.floor((middle.imag + high) / _CELL) + 1):
                yield x, y


def indexed(bands: Iterable[Band]) -> Nearby[Band]:
    nearby: Nearby[Band] = Nearby()
    for band in bands:
        nearby.add(band, band.tip(0), band.tip(1), band.half)
    return nearby


def without_span(spans: list[tuple[float, float]], low: float, high: float) -> list[tuple[float, float]]:
    return [(a, b) for start, end in spans for a, b in ((start, min(end, low)), (max(start, high), end)) if b > a]


def groups(links: dict[Thing, list[Thing]]) -> Iterator[list[Thing]]:
    """Of the keys that are linked to each other. Each link is listed from both sides."""
    seen = set()
    for first in links:
        if first not in seen:
            seen.add(first)
            group = [first]
            for each in group:
                group += [other for other in links[each] if other not in seen]
                seen.update(links[each])
            yield group
