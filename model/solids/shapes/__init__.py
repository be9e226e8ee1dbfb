"""The base shapes of a block, one to a file."""

from .box import Box
from .convex import Convex
from .cylinder import Cylinder
from .outlined import Outlined
from .prism import Prism
from .shape import Shape
from .stairs import Stairs
from .storey import Storey
from .walls import Walls
from .wedge import Wedge

# In the order of the menus.
SHAPES: dict[str, type[Shape]] = {
    shape.kind: shape for shape in (Box, Prism, Walls, Wedge, Cylinder, Stairs, Convex, Storey)
}

__all__ = ["SHAPES", "Box", "Convex", "Cylinder", "Outlined", "Prism", "Shape", "Stairs", "Storey", "Walls", "Wedge"]
