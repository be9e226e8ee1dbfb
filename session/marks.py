"""The shapes that a session shows. Drawing and hit testing both read these, so what is drawn is what is hit.

Points are relative to the eye. Sizes are pixels at UI scale 1.
"""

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


Mark = Line | Segments | Cone | Dot | Fill


@dataclass(frozen=True, eq=False)
class Label:
    point: Array
    text: str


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
