"""An opening as it is drawn on its face."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import following, units
from ..geometry.tolerances import FAR_ROUNDING
from ..vectors import Array, Vec2
from . import limits

OUTLINES = ("RECTANGLE", "ARCH", "ROUND")
# In a half circle. Even, so that a corner lies at the crown and the opening is as high as its size.
_SEGMENTS = 16
_ANGLES = np.arange(2 * _SEGMENTS) * np.pi / _SEGMENTS
_CIRCLE = np.column_stack((np.cos(_ANGLES), np.sin(_ANGLES))).round(15)


class Figure(NamedTuple):
    size: Vec2
    offset: Vec2
    outline: str = "RECTANGLE"
    copies: int = 1
    spacing: float = 0.0
    # What each gap of a row has more than `spacing`, unless they are all alike.
    slack: tuple[float, ...] = ()

    @property
    def starts(self) -> list[float]:
        """From the first copy's left side to each one's."""
        return [copy * self.spacing + sum(self.slack[:copy]) for copy in range(self.copies)]

    def starting(self, starts: Sequence[float]) -> "Figure":
        """With a copy at each of these distances from its left side."""
        gaps = [limits.tidy(after - before) for before, after in pairwise(starts)]
        kept = not gaps or any(abs(gap - self.spacing) < FAR_ROUNDING for gap in gaps)
        spacing = self.spacing if kept else min(gaps)
        slack = tuple(0.0 if abs(gap - spacing) < FAR_ROUNDING else limits.tidy(gap - spacing) for gap in gaps)
        offset = (limits.tidy(self.offset[0] + starts[0]) if starts[0] else self.offset[0], self.offset[1])
        return Figure(self.size, offset, self.outline, len(starts), spacing, slack if any(slack) else ())

    @property
    def span(self) -> tuple[Array, Array]:
        """The lower left and upper right of the whole row."""
        low = np.array(self.offset)
        return low, low + self.size + ((self.copies - 1) * self.spacing + sum(self.slack), 0)

    def boxes(self) -> list[tuple[Array, Array]]:
        lows = [np.add(self.offset, (start, 0)) for start in self.starts]
        return [(low, low + self.size) for low in lows]

    def loops(self) -> list[Array]:
        return [self.loop_in(low, high)[0] for low, high in self.boxes()]

    def loop_in(self, low: Array, high: Array) -> tuple[Array, list[str]]:
        """Counter-clockwise, with the name of the side that leaves each point."""
        (left, bottom), (right, top) = low, high
        if self.outline == "RECTANGLE":
            return np.array(((left, bottom), (right, bottom), (right, top), (left, top))), [
                "bottom",
                "right",
                "top",
                "left",
            ]
        if self.outline == "ROUND":
            return (low + high) / 2 + _CIRCLE * (high - low) / 2, [f"round{side + 1}" for side in range(2 * _SEGMENTS)]
        radius, names = (right - left) / 2, [f"arch{side + 1}" for side in range(_SEGMENTS)]
        if top - bottom < radius + limits.NEAR_MISS:
            return (left + radius, bottom) + _CIRCLE[: _SEGMENTS + 1] * (radius, top - bottom), [*names, "bottom"]
        head = (left + radius, top - radius) + _CIRCLE[: _SEGMENTS + 1] * radius
        head[[0, -1], 0] = right, left
        return np.vstack(((left, bottom), (right, bottom), head)), ["bottom", "right", *names, "left"]


def outward_of(loop: Array) -> Array:
    return units(following(loop) - loop)[:, ::-1] * (1, -1)
