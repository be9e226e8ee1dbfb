from dataclasses import dataclass, field, replace
from typing import Annotated

import numpy as np

from ...vectors import Vec3
from ..brep.solid import Solid
from .shape import SIZE, Centred
from .swept import across_x


@dataclass(frozen=True)
class Wedge(Centred):
    """A ramp that rises toward +Y."""

    kind, title, icon = "WEDGE", "Wedge", "LINCURVE"
    about = "Add a parametric ramp"
    footprint = "RISING"

    size: Annotated[Vec3, replace(SIZE, start=(2, 4, 1))] = field()

    def solid(self) -> Solid:
        return across_x(self.size, np.array(((0, 0), (1, 0), (1, 1))), ("-Z", "+Y", "slope"))
