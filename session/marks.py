"""The shapes that a session shows. Drawing and hit testing both read these, so what is drawn is what is hit.

Points are relative to the eye. Sizes are pixels at UI scale 1.
"""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

import numpy as np

from ..model.geometry import rays
from ..model.geometry.tolerances import ROUNDING
from ..model.vectors import Array, Vec2, Vector
from .view import View

GRAB_PIXELS = 6
LINE_OF_TEXT_PIXELS = 14


class Tone(Enum):
    X = auto()
    Y = auto()
    Z = auto()
    BOX = auto()
    LOCK = auto()
    POINT = auto()
    CHOSEN = auto()
    SNAP = auto()
    ENCLOSING = auto()
    CROSSING = auto()
    GUIDE = auto()
    GRID = auto()
    SECTION = auto()
    CAP = auto()
    FEATURE = auto()
    LINK = auto()
    # Behind text, and behind the text that the keys would change.
    PLATE = auto()
    TYPING = auto()


AXIS_TONES = (Tone.X, Tone.Y, Tone.Z)


class Emphasis(Enum):
    NORMAL = auto()
    HOVERED = auto()
    DRAGGED = auto()


@dataclass(frozen=True, eq=False)
class Line:
    points: Array
    tone: Tone
    width: float = 2.0
    closed: bool = False
    # One value, or one for each point.
    opacity: float | Array = 1.0


@dataclass(frozen=True, eq=False)
class Segments:
    """Separate straight lines, (n, 2, 3)."""

    ends: Array
    tone: Tone
    width: float = 1.5
    dashed: bool = False
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Cone:
    base: Array
    tip: Array
    tone: Tone
    radius: float = 6.0


@dataclass(frozen=True, eq=False)
class Dot:
    point: Array
    tone: Tone
    radius: float = 5.0
    square: bool = False
    hollow: bool = False
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Fill:
    triangles: Array
    tone: Tone
    opacity: float = 0.15


@dataclass(frozen=True, eq=False)
class Label:
    """Text on a plate, centred on a point or so many pixels from it. As a handle's mark, it can be clicked."""

    point: Array
    # It may have several lines.
    text: str
    tone: Tone = Tone.PLATE
    shift: Vec2 = (0.0, 0.0)


Mark = Line | Segments | Cone | Dot | Fill | Label


def box_on_screen(label: Label, view: View) -> Array:
    """The plate's low and high pixel. It is sized without a font, so that a press finds it with no window too."""
    lines = label.text.split("\n")
    width = max(sum(map(_width_of, line)) for line in lines)
    half = np.ceil(np.array((width + 10, LINE_OF_TEXT_PIXELS * len(lines) + 4)) * view.ui_scale / 2)
    middle = np.round(view.project(label.point)[0] + np.multiply(label.shift, view.ui_scale))
    return np.array((middle - half, middle + half))


def _width_of(character: str) -> float:
    if character in " .,:'|ijlI":
        return 3.2
    return 11.0 if character in "mwMW" or unicodedata.east_asian_width(character) in "WF" else 7.0


def nearest_axis_tone(normal: Vector) -> Tone:
    return AXIS_TONES[int(np.argmax(np.abs(normal)))]


def edges_of(points: Array, *, closed: bool = True) -> Array:
    ends = np.stack((points, np.roll(points, -1, axis=0)), axis=1)
    return ends if closed else ends[:-1]


def quad_triangles(corners: Array) -> Array:
    return corners[np.array(((0, 1, 2), (0, 2, 3)))]


def grab(marks: Iterable[Mark], view: View, pixel: Vec2) -> tuple[float, float] | None:
    """The gap to the nearest of the marks, and its depth, if that is within reach. On a mark, the gap is zero."""
    gap, depth = min(_distance(mark, view, pixel) for mark in marks)
    return (max(gap, 0.0), depth) if gap <= GRAB_PIXELS else None


def _distance(mark: Mark, view: View, pixel: Vec2) -> tuple[float, float]:
    """From the pixel to the mark's edge in UI pixels, and the mark's depth there."""
    if isinstance(mark, Fill):
        found = rays.first_triangle(view.ray(pixel), mark.triangles, 0.0 if view.perspective else -np.inf)
        return (np.inf, np.inf) if found is None else (0.0, found[0])
    if isinstance(mark, Label):
        low, high = box_on_screen(mark, view)
        is_on = view.in_front(mark.point) and (low <= pixel).all() and (pixel <= high).all()
        return (0.0, float(view.depth(mark.point))) if is_on else (np.inf, np.inf)
    outline = _outline(mark, view)
    (left, bottom), (right, top) = outline.reach
    if not (left <= pixel[0] <= right and bottom <= pixel[1] <= top):
        return (np.inf, np.inf)
    offsets = pixel - outline.starts
    along = (offsets * outline.slopes).sum(axis=1).clip(0, 1)
    gaps = np.hypot(*(offsets - along[:, None] * outline.runs).T)
    nearest = int(gaps.argmin())
    return float(gaps[nearest]) / view.ui_scale - outline.half_width, float(outline.depths[nearest])


@dataclass(frozen=True, eq=False)
class _Outline:
    """A mark as segments on the screen. A dot is one of no length."""

    starts: Array
    runs: Array
    # Each run over its squared length.
    slopes: Array
    depths: Array
    half_width: float
    # The lowest and highest pixel from which it can be grabbed.
    reach: list[list[float]]


@lru_cache(maxsize=1024)
def _outline(mark: Line | Segments | Cone | Dot, view: View) -> _Outline:
    if isinstance(mark, Dot):
        ends, half = np.array([(mark.point, mark.point)]), mark.radius
    elif isinstance(mark, Cone):
        ends, half = np.array([(mark.base, mark.tip)]), mark.radius / 2
    else:
        ends = mark.ends if isinstance(mark, Segments) else edges_of(mark.points, closed=mark.closed)
        half = mark.width / 2
    pixels, depths = view.project(ends[view.in_front(ends).all(axis=1)])
    runs, margin = pixels[:, 1] - pixels[:, 0], (half + GRAB_PIXELS) * view.ui_scale
    slopes = runs / np.maximum((runs * runs).sum(axis=1, keepdims=True), ROUNDING)
    low, high = pixels.min(axis=(0, 1), initial=np.inf) - margin, pixels.max(axis=(0, 1), initial=-np.inf) + margin
    return _Outline(pixels[:, 0], runs, slopes, depths.mean(axis=1), half, [low.tolist(), high.tolist()])
