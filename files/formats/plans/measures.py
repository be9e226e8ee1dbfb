"""Lengths and areas as a plan writes them."""

from fractions import Fraction
from typing import NamedTuple

from ....model.numerals import to_places
from ..units import UNITS


class Measures(NamedTuple):
    # "mm", "cm", "m" or "in".
    unit: str

    @staticmethod
    def for_shown(symbol: str) -> "Measures":
        """By the unit that the scene shows its lengths in."""
        return Measures({"mm": "mm", "cm": "cm", "ft": "in", "in": "in", "mi": "in", "thou": "in"}.get(symbol, "m"))

    @property
    def is_imperial(self) -> bool:
        return self.unit == "in"

    @property
    def title(self) -> str:
        return {"mm": "millimetres", "cm": "centimetres", "m": "metres", "in": "feet and inches"}[self.unit]

    def length(self, metres: float) -> str:
        """To the millimetre, or to an eighth of an inch."""
        if self.is_imperial:
            inches, eighths = divmod(round(metres / UNITS["in"] * 8), 8)
            return f"{inches // 12}'-{inches % 12}{f' {Fraction(eighths, 8)}' if eighths else ''}\""
        text = str(to_places(metres / UNITS[self.unit], ("mm", "cm", "", "m").index(self.unit)))
        return text if self.unit == "mm" else text.removesuffix("0").removesuffix(".")

    def area(self, square_metres: float) -> str:
        if self.is_imperial:
            return f"{to_places(square_metres / UNITS['ft'] ** 2, 1)} ft²"
        return f"{to_places(square_metres, 2)} m²"
