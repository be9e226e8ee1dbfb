import math
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np

from .. import limits
from ..brep.solid import Solid
from ..parameters import Count
from .shape import Centred
from .swept import swept

_ON_AXIS = {0.0: "+X", 90.0: "+Y", 180.0: "-X", 270.0: "-Y"}


@dataclass(frozen=True)
class Cylinder(Centred):
    """Stands along Z and fills its size, so it is elliptical when x and y differ."""

    kind, title, icon = "CYLINDER", "Cylinder", "MESH_CYLINDER"
    about = "Add a parametric cylinder"
    footprint = "ROUND"

    segments: Annotated[int, Count("Segments", 3, limits.MAX_CYLINDER_SEGMENTS)] = 24

    def reflected(self, axis: int) -> Self | None:
        return self if axis or self.segments % 2 == 0 else None

    def solid(self) -> Solid:
        """Sides are named by their bearing, so that with another count a name is the same side or none."""
        count = self.segments
        angles = (np.arange(count) - 0.5) * math.tau / count
        ring = np.column_stack((np.cos(angles), np.sin(angles))).round(15)
        low, high = ring.min(axis=0), ring.max(axis=0)
        names = [_ON_AXIS.get(bearing := 360 * side / count) or f"side{bearing:.5g}" for side in range(count)]
        outline = (ring - (low + high) / 2) / (high - low) * self.size[:2]
        return swept([outline], names, -self.size[2] / 2, self.size[2] / 2)
