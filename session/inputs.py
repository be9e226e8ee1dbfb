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


def typed_on(text: str, key: str) -> str | None:
    """A number's text after one more key. None if the key is not for it: a letter cannot start one."""
    if key == "BACKSPACE":
        return text[:-1]
    return text + key if len(key) == 1 and (text or key in "0123456789.,-+(") else None
