from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from ..gestures.gesture import Gesture
from ..marks import Mark
from ..picking import Press
from ..state import State


@dataclass(frozen=True, eq=False)
class Handle:
    """One description of something to grab, for drawing and for hit testing alike."""

    key: Hashable
    marks: Sequence[Mark]
    begin: Callable[[State, Press], Gesture]
    # If there are any, the handle shows only while the pointer is on it or on one of these.
    reveals_on: Sequence[Mark] = ()
    # The part of its marks that takes a press, if not all of them do.
    grips: Sequence[Mark] = ()

    @property
    def yields(self) -> bool:
        return bool(self.reveals_on)
