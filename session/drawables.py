"""What the Draw tool can make, and what a new block is called."""

from typing import NamedTuple

from ..model.solids import SHAPES, Block, Box, Cylinder, Prism, Shape, Storey


class Drawable(NamedTuple):
    kind: type[Shape]
    title: str
    about: str
    icon: str


_HOW = {"POLYGON": "Click its corners, or drag a rectangle"}
_SHAPES = {
    name: Drawable(kind, name.title(), _HOW.get(kind.footprint, "Drag its footprint"), kind.icon)
    for name, kind in SHAPES.items()
    if kind.footprint not in ("PATH", "PLAN") and name != "STAIRS"
}
DRAWABLES = {
    "BOX": _SHAPES["BOX"],
    "ROOM": Drawable(Storey, "Room", "Drag its clear size, or click its corners. It joins the walls it meets", "HOME"),
    "WALLS": Drawable(
        Storey, "Walls", "Click along the floor, or drag one wall. Across a room, it divides that", SHAPES["WALLS"].icon
    ),
    "STAIRS": Drawable(
        Storey, "Stairs", "Click along their middle from the foot up, or drag one flight", SHAPES["STAIRS"].icon
    ),
    **_SHAPES,
    "HOLE": Drawable(Prism, "Hole", "Click its corners, or drag a rectangle, on top of a prism", "SELECT_SUBTRACT"),
}


def name_for(block: Block, metre: float) -> str:
    """By its proportions."""
    shape = block.shape
    thin, long = sorted(each / metre for each in shape.size[:2])
    height = shape.size[2] / metre
    if isinstance(shape, Box | Cylinder | Prism):
        if height >= max(2, 2.5 * long) and long <= 2 * thin:
            return "Pillar"
        if thin <= 0.6 and min(long, height) >= 3 * thin:
            return "Wall"
        if height <= 0.6 and thin >= max(1.5, 4 * height):
            return "Floor"
    return shape.title
