"""Input, as plain values."""

import math
from dataclasses import dataclass

from ..model.vectors import Vec2
from .view import View

CLICK_PIXELS = 4


@dataclass(frozen=True)
class Pointer:
    pixel: Vec2
    shift: bool = False
    ctrl: bool = False
    alt: bool = False
    double: bool = False

    def is_away_from(self, other: "Pointer", view: View) -> bool:
        return math.dist(self.pixel, other.pixel) > CLICK_PIXELS * view.ui_scale
