"""The arrow that handles and drags show."""

import numpy as np

from ..model.vectors import Array
from .marks import Cone, Mark, Segments, Tone
from .view import View

ARROW_PIXELS = 90
_GAP_PIXELS, _HEAD_PIXELS = 14, 20


def arrow_marks(view: View, foot: Array, direction: Array, tone: Tone, gap: float = _GAP_PIXELS) -> list[Mark]:
    pixel = view.length_of(1, foot) * direction
    neck = foot + (ARROW_PIXELS - _HEAD_PIXELS) * pixel
    return [Segments(np.array([(foot + gap * pixel, neck)]), tone, 2.5), Cone(neck, foot + ARROW_PIXELS * pixel, tone)]
