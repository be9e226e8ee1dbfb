"""What applying one feature gives back."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from ...errors import Reason, SetoutError
from ...vectors import Array
from ..brep.solid import Solid
from ..brep.topology import Contact, Defect


class Maker(Protocol):
    """The feature that new faces are named after."""

    @property
    def id(self) -> int: ...

    @property
    def stem(self) -> str: ...


class Motion(NamedTuple):
    """For amounts strictly between `least` and `most`, the solid differs only by vertices moving in straight lines."""

    velocities: Array
    least: float
    most: float
    # Whether the range also ends where a face's outline would cross itself; the caller works that out.
    may_cross: bool = False


class Outcome(NamedTuple):
    solid: Solid
    face: str | None
    motion: Callable[[], Motion | None] = lambda: None  # Only previews ask, so it is not worked out before.


def refusal(defect: Defect) -> SetoutError:
    if isinstance(defect, Contact):
        return SetoutError(
            Reason.TOUCHES_ITSELF, "The block would touch itself along an edge or at a point; leave a gap or overlap"
        )
    return SetoutError(Reason.KERNEL_FAILED, f"Setout could not make a sound solid here ({defect}); try another value")
