from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Self

import numpy as np

from ...vectors import Vec3, Vector
from .. import limits
from ..brep.solid import Solid
from ..parameters import Count, Length
from .shape import SIZE, Centred
from .swept import across_x

_COMFORTABLE_RISER_IN_METRES = 0.18
_MOST_COUNTED_STEPS = 200


@dataclass(frozen=True)
class Stairs(Centred):
    """A solid flight that rises toward +Y."""

    kind, title, icon = "STAIRS", "Stairs", "IPO_CONSTANT"
    about = "Add parametric stairs"
    footprint = "RISING"

    size: Annotated[Vec3, replace(SIZE, start=(1, 3, 2))] = field()
    steps: Annotated[int, Count("Steps", 1, limits.MAX_STEPS, start=12)]
    # While this is not zero, the number of steps follows the height.
    riser: Annotated[float, Length("Riser", 0, since=2, hidden=True)] = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        limits.length(min(self.size[1:]) / self.steps, "The depth and height of a step")

    @classmethod
    def drawn(cls, metre: float, **given: Any) -> Self:
        riser = _COMFORTABLE_RISER_IN_METRES * metre
        return cls(given["size"], _steps_for(given["size"], riser), riser)

    @property
    def derived(self) -> dict[str, float]:
        return {"Riser": self.size[2] / self.steps, "Going": self.size[1] / self.steps}

    def resized(self, size: Vector) -> Self:
        size = SIZE.checked(size)
        return self.having(size=size, steps=_steps_for(size, self.riser) if self.riser else self.steps)

    def edited(self, **values: Any) -> Self:
        counted_by_hand = self.riser and values.get("steps", self.steps) != self.steps
        return self.having(riser=0.0).edited(**values) if counted_by_hand else super().edited(**values)

    def solid(self) -> Solid:
        steps = self.steps
        points, names = [(0, 0), (steps, 0)], ["-Z", "+Y"]
        for step in range(steps, 0, -1):
            points += [(step, step), (step - 1, step)]
            names += ["+Z" if step == steps else f"tread{step}", "-Y" if step == 1 else f"riser{step}"]
        return across_x(self.size, np.array(points) / steps, names)


def _steps_for(size: Vector, riser: float) -> int:
    return min(max(round(size[2] / riser), 1), _MOST_COUNTED_STEPS)
