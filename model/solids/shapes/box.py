from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...vectors import Vec3
from ..brep.solid import Solid
from .shape import Centred
from .swept import swept

_UNIT = swept([np.array(((1, -1), (1, 1), (-1, 1), (-1, -1))) / 2], ("+X", "+Y", "-X", "-Y"), -0.5, 0.5)


@dataclass(frozen=True)
class Box(Centred):
    kind, title, icon = "BOX", "Block", "MESH_CUBE"
    about = "Add a parametric box whose faces can be pushed, inset and bevelled in Object Mode"
    symmetry = (0, 1, 2)

    def solid(self) -> Solid:
        return _solid(self.size)

    def check(self) -> None:
        """Every box within the limits is sound."""


@lru_cache(maxsize=8)  # An edit asks several times, and what is known of a solid goes by its identity.
def _solid(size: Vec3) -> Solid:
    solid = Solid(_UNIT.vertices * size, _UNIT.topology, _UNIT.layout)
    solid.triangulation = _UNIT.triangulation
    return solid
