"""A finished plan, as the writers take it."""

import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from ....model.solids.shapes.flat.polygons import Outline, bounds_of, rectangle
from .measures import Measures


class Layer(NamedTuple):
    name: str
    # Millimetres on paper.
    weight: float
    # For SVG, and as an index into the colours of CAD programs.
    colour: str
    cad_colour: int


WALL = Layer("A-WALL", 0.35, "#000000", 7)
HEAD = Layer("A-WALL-HEAD", 0.09, "#b0b0b0", 9)
LOW_WALL = Layer("A-WALL-PRHT", 0.25, "#000000", 7)
FLOOR = Layer("A-FLOR-OTLN", 0.13, "#707070", 8)
STAIRS = Layer("A-FLOR-STRS", 0.18, "#000000", 7)
DOOR = Layer("A-DOOR", 0.18, "#000000", 3)
WINDOW = Layer("A-GLAZ", 0.18, "#000000", 4)
ROUTE = Layer("A-ANNO-ROUT", 0.5, "#138a36", 3)
BLOCKED = Layer("A-ANNO-ROUT-STOP", 0.5, "#d02020", 1)
ROOM = Layer("A-AREA-IDEN", 0.13, "#000000", 7)
DIMENSION = Layer("A-ANNO-DIMS", 0.13, "#24527a", 5)
NOTE = Layer("A-ANNO-NOTE", 0.18, "#000000", 7)
# In the order in which they are drawn.
LAYERS = (FLOOR, STAIRS, HEAD, WALL, LOW_WALL, DOOR, WINDOW, ROUTE, BLOCKED, DIMENSION, ROOM, NOTE)
# The height of a capital, in font sizes.
CAPITAL = 0.72


class Text(NamedTuple):
    """One line, by its middle."""

    text: str
    at: complex
    size: float
    way: complex
    layer: Layer
    # Whether it starts at the left of its box, should the font be narrower than was allowed for.
    is_flush_left: bool = False

    @property
    def anchor(self) -> complex:
        return self.at - self.way * width_of(self.text) * self.size / 2 * self.is_flush_left

    @property
    def box(self) -> Outline:
        half = complex(width_of(self.text), 1.2) * self.size / 2
        return [self.at + self.way * corner for corner in rectangle(-half, half)]


class Dimension(NamedTuple):
    start: complex
    end: complex
    # Its line goes this way, through this point.
    way: complex
    through: complex
    label: Text

    @property
    def line(self) -> Outline:
        return [self.through + self.way * ((each - self.through) / self.way).real for each in (self.start, self.end)]


@dataclass
class Drawing:
    title: str
    # The true position of its zero.
    origin: complex
    scale: float
    measures: Measures
    # The rings of what is cut.
    walls: list[Outline] = field(default_factory=list)
    # One that ends where it starts is closed.
    strokes: dict[Layer, list[Outline]] = field(default_factory=lambda: defaultdict(list))
    texts: list[Text] = field(default_factory=list)
    dimensions: list[Dimension] = field(default_factory=list)

    @property
    def mm(self) -> float:
        """The metres in a millimetre of paper."""
        return self.scale / 1000

    @property
    def bounds(self) -> tuple[complex, complex]:
        runs = [*self.walls, *(run for runs in self.strokes.values() for run in runs)]
        runs += [text.box for text in self.texts] + [each.label.box + each.line for each in self.dimensions]
        return bounds_of(point for run in runs for point in run)


def width_of(text: str) -> float:
    """In font sizes. The reader's program chooses the font, so this allows for a wide one."""
    return sum(
        1.05
        if unicodedata.east_asian_width(letter) in "WF" or letter in "MWmw@%"
        else 0.8
        if letter.isupper()
        else 0.64
        for letter in text
    )


def one_line(name: str) -> str:
    """Without the characters that neither format can hold."""
    kept = (" " if unicodedata.category(each) in ("Cc", "Cs") or each in "\ufffe\uffff" else each for each in name)
    return " ".join("".join(kept).split())
