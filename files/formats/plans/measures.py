"""Lengths and areas as a plan writes them."""

from fractions import Fraction
from typing import NamedTuple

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
        text = f"{metres / UNITS[self.unit]:.{('mm', 'cm', '', 'm').index(self.unit)}f}"
        return text if self.unit == "mm" else text.removesuffix("0").removesuffix(".")

    def area(self, square_metres: float) -> str:
        return f"{square_metres / UNITS['ft'] ** 2:.1f} ft²" if self.is_imperial else f"{square_metres:.2f} m²"
