from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

import numpy as np

from ...vectors import Vec3
from .. import limits
from ..brep.solid import Solid
from ..parameters import Count
from .shape import SIZE, Centred
from .swept import across_x

_COMFORTABLE_RISER_IN_METRES = 0.18


@dataclass(frozen=True)
class Stairs(Centred):
    """A solid flight that rises toward +Y."""

    kind, title, icon = "STAIRS", "Stairs", "IPO_CONSTANT"
    about = "Add parametric stairs"
    footprint = "RISING"

    size: Annotated[Vec3, replace(SIZE, start=(1, 3, 2))]
    steps: Annotated[int, Count("Steps", 1, limits.MAX_STEPS, start=12)]

    def __post_init__(self) -> None:
        super().__post_init__()
        limits.length(min(self.size[1:]) / self.steps, "The depth and height of a step")

    @classmethod
    def drawn(cls, metre: float, **given: Any) -> Self:
        steps = round(given["size"][2] / (_COMFORTABLE_RISER_IN_METRES * metre))
        return cls.started(metre, steps=min(max(steps, 1), 200), **given)

    def solid(self) -> Solid:
        steps = self.steps
        points, names = [(0, 0), (steps, 0)], ["-Z", "+Y"]
        for step in range(steps, 0, -1):
            points += [(step, step), (step - 1, step)]
            names += ["+Z" if step == steps else f"tread{step}", "-Y" if step == 1 else f"riser{step}"]
        return across_x(self.size, np.array(points) / steps, names)
