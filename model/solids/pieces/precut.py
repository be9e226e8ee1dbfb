"""A solid that knows its own convex pieces, because it was built from a plan."""

from collections.abc import Callable

import numpy as np

from ...vectors import Array
from ..brep.solid import Solid
from .cells import thickened
from .layers import prism_triangles
from .outlines import Ring, width

Piece = tuple[Array, Array]


class Precut(Solid):
    def __init__(self, solid: Solid, pieces: Callable[[float], list[Piece]]) -> None:
        super().__init__(solid.vertices, solid.topology)
        self.pieces = pieces


def prism(ring: Ring, low: float, high: float, slack: float) -> Piece:
    points = np.array([(point.real, point.imag, z) for point in ring for z in (low, high)])
    return thickened(points, slack) if min(high - low, width(ring)) < slack else (points, prism_triangles(len(ring)))
