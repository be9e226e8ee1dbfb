from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from ...model.vectors import Array
from ..gestures.gesture import Gesture
from ..marks import Cone, Mark, Segments, Tone
from ..picking import Press
from ..state import State
from ..view import View

ARROW_PIXELS = 90
_GAP_PIXELS, _HEAD_PIXELS = 14, 20


@dataclass(frozen=True, eq=False)
class Handle:
    """One description of something to grab, for drawing and for hit testing alike."""

    key: Hashable
    marks: Sequence[Mark]
    begin: Callable[[State, Press], Gesture]
    # If there are any, the handle shows only while the pointer is on it or on one of these.
    reveals_on: Sequence[Mark] = ()

    @property
    def yields(self) -> bool:
        return bool(self.reveals_on)


def arrow_marks(view: View, foot: Array, direction: Array, tone: Tone, gap: float = _GAP_PIXELS) -> list[Mark]:
    pixel = view.length_of(1, foot) * direction
    neck = foot + (ARROW_PIXELS - _HEAD_PIXELS) * pixel
    return [Segments(np.array([(foot + gap * pixel, neck)]), tone, 2.5), Cone(neck, foot + ARROW_PIXELS * pixel, tone)]
