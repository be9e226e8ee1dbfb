"""The shapes that a session shows. Drawing and hit testing both read these, so what is drawn is what is hit.

Points are relative to the eye. Sizes are pixels at UI scale 1.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from ..model.vectors import Array, Vec2, Vector
from . import intersections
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
        found = intersections.first_triangle(view.ray(pixel), mark.triangles, 0.0 if view.perspective else -np.inf)
        return (np.inf, np.inf) if found is None else (0.0, found[0])
    if isinstance(mark, Dot):
        at, depth = view.project(mark.point)
        gap = float(np.hypot(*(at - pixel))) / view.ui_scale - mark.radius
        return (gap, float(depth)) if view.in_front(mark.point) else (np.inf, np.inf)
    if isinstance(mark, Cone):
        ends, half = np.array([(mark.base, mark.tip)]), mark.radius / 2
    else:
        ends = mark.ends if isinstance(mark, Segments) else edges_of(mark.points, closed=mark.closed)
        half = mark.width / 2
    pixels, depths = view.project(ends)
    starts, runs = pixels[:, 0], pixels[:, 1] - pixels[:, 0]
    along = np.clip(((pixel - starts) * runs).sum(axis=1) / np.maximum((runs * runs).sum(axis=1), 1e-12), 0, 1)
    gaps = np.hypot(*(starts + along[:, None] * runs - pixel).T)
    gaps[~view.in_front(ends).all(axis=1)] = np.inf
    nearest = int(np.argmin(gaps))
    return float(gaps[nearest]) / view.ui_scale - half, float(depths[nearest].mean())
