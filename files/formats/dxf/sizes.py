"""How large a drawing is in each unit, and which unit it is likely to be in."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from ....model.vectors import Array
from ..limits import unreadable
from ..units import UNITS, metres_in
from .linework import Linework

# By the code of $INSUNITS.
CODES = {1: "in", 2: "ft", 4: "mm", 5: "cm", 6: "m", 21: "us-ft"}
_RARE_IN_METRES = {3: 1609.344, 7: 1000.0, 8: 2.54e-8, 9: 2.54e-5, 10: 0.9144, 13: 1e-6, 14: 0.1, 15: 10.0, 16: 100.0}
_NAMES = {"mm": "millimetres", "cm": "centimetres", "m": "metres", "in": "inches", "ft": "feet"}
# The longer side of a plan. Someone who names the unit is believed further than a file is.
_BELIEVED_OF_FILE, _BELIEVED_OF_USER = (2.0, 2000.0), (1.0, 10_000.0)
_USUAL_SIZE, _DOOR_WIDTHS = 20.0, (0.6, 1.15)
_MOST_SAMPLED = 20_000


@dataclass(frozen=True)
class Extent:
    """Of the bulk of a drawing, in its own numbers. A stray line at the map's zero does not count."""

    low: Array
    high: Array
    # The metres in the unit that the file states.
    stated: float | None
    swings: list[float]

    @classmethod
    def of(cls, linework: Linework) -> Self:
        if not linework.layers:
            raise unreadable("Its model space has no lines")
        points = np.concatenate(list(linework.layers.values())).reshape(-1, 3)
        low, high = np.percentile(points[:: len(points) // _MOST_SAMPLED + 1], (10, 90), axis=0, method="nearest")
        margin = 500 * (high - low).max() or np.inf
        bulk = points[((points >= low - margin) & (points <= high + margin)).all(axis=1)]
        stated = UNITS[CODES[linework.unit]] if linework.unit in CODES else _RARE_IN_METRES.get(linework.unit)
        return cls(bulk.min(axis=0), bulk.max(axis=0), stated, linework.swings)

    @property
    def likely(self) -> str | None:
        """Of the units that give a building's size: the one with most doors of a door's width, or the usual size."""

        def merit(unit: str) -> tuple[int, float]:
            # Where the size cannot decide, metric drawings are the more common.
            doubt = abs(math.log(self._longest * UNITS[unit] / _USUAL_SIZE)) + {"in": 0.7, "ft": 1.0}.get(unit, 0)
            return self._doors(UNITS[unit]), -doubt

        return max((unit for unit in _NAMES if self._fits(UNITS[unit], _BELIEVED_OF_FILE)), key=merit, default=None)

    def metres_per_number(self, unit: object) -> float:
        return metres_in(unit) or self.stated or UNITS[self.likely or "m"]

    def size(self, metres: float) -> str:
        sides = ((self.high - self.low)[:2] * metres).tolist()
        return " x ".join(f"{side:,.1f}" if side >= 10 else f"{side:.3g}" for side in sides) + " m"

    def is_believed(self, unit: object) -> bool:
        return self._fits(self.metres_per_number(unit), _BELIEVED_OF_FILE if unit is None else _BELIEVED_OF_USER)

    def is_doubted(self, unit: object) -> bool:
        """The stated unit gives a size that a building could have, but the doors speak for another."""
        if unit is not None or not self.stated or not self.likely or self._doors(self.stated):
            return False
        return self._doors(UNITS[self.likely]) >= max(len(self.swings) / 3, 2)

    def advice(self) -> str:
        if (unit := self.likely) is None:
            return "If that is right, choose its unit"
        return f"It is probably in {_NAMES[unit]}, and {self.size(UNITS[unit])}: choose the unit '{unit}'"

    def check(self, unit: object) -> list[str]:
        """Refuses a size that no building has. Returns warnings."""
        metres = self.metres_per_number(unit)
        name = next((name for each, name in _NAMES.items() if UNITS[each] == metres), f"units of {metres:g} m")
        if not self.is_believed(unit):
            source = ", as it states," if unit is None and self.stated else ""
            advice = f". {self.advice()}" if unit is None or self.likely else ""
            raise unreadable(f"In {name}{source} it would be {self.size(metres)}, which no building is{advice}")
        if unit is None and not self.stated:
            return [f"It states no unit. It was read in {name}, which makes it {self.size(metres)}"]
        return [f"In {name}, as it states, it has no door of a door's width. {self.advice()}"] * self.is_doubted(unit)

    def _doors(self, metres: float) -> int:
        return sum(_DOOR_WIDTHS[0] <= radius * metres <= _DOOR_WIDTHS[1] for radius in self.swings)

    @property
    def _longest(self) -> float:
        return float((self.high - self.low).max())

    def _fits(self, metres: float, limits: tuple[float, float]) -> bool:
        return limits[0] <= round(self._longest * metres, 6) <= limits[1]
