"""Smooth-edged lines and shapes as triangles, in pixels.

Blender's wide-line and point shaders differ between versions, and plain triangles do not. Every edge fades out over
a pixel, through a faint dark rim that keeps it readable on any background.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..model.geometry.tolerances import ROUNDING
from ..model.vectors import Array
from .colours import Colour

_RIM_OPACITY = 0.35
_SHAPE_RIM_OPACITY = 0.65
_LONGEST_MITRE = 2.0
# Across a line: nothing, rim, colour, colour, rim, nothing.
_SIDES = np.array((-1.0, -1.0, -1.0, 1.0, 1.0, 1.0))
_FRINGES = np.array((1.5, 0.5, -0.5, -0.5, 0.5, 1.5))
_QUARTER_TURN = np.array(((0.0, -1.0), (1.0, 0.0)))


@dataclass(frozen=True, eq=False)
class PixelMesh:
    pixels: Array
    colours: Array
    indices: Array


def polyline(points: Array, width: float, colour: Colour, opacity: float | Array, *, closed: bool) -> PixelMesh:
    return _ribbons(points[None], _mitres(points, closed)[None], width, colour, opacity, closed)


def segments(ends: Array, width: float, colour: Colour, opacity: float) -> PixelMesh:
    normals = _normals(ends[:, 1] - ends[:, 0])
    return _ribbons(ends, normals[:, None], width, colour, opacity, False)


def convex_shape(outline: Array, colour: Colour, opacity: float) -> PixelMesh:
    """The outline runs anticlockwise."""
    pixels = outline[:, None] + _mitres(outline, True)[:, None] * np.array((-0.5, 0.5, 1.5))[:, None]
    across = np.array(((*colour, opacity), (0, 0, 0, _SHAPE_RIM_OPACITY * opacity), (0, 0, 0, 0)))
    return PixelMesh(pixels.reshape(-1, 2), np.tile(across, (len(outline), 1)), _shape_indices(len(outline)))


def within(ends: Array, low: Array, high: Array) -> Array:
    """The parts of the segments that lie in a rectangle."""
    if ((ends >= low) & (ends <= high)).all():
        return ends
    starts, runs = ends[:, 0], ends[:, 1] - ends[:, 0]
    slopes = np.where(np.abs(runs) < ROUNDING, ROUNDING, runs)
    a, b = (low - starts) / slopes, (high - starts) / slopes
    shares = np.stack((np.minimum(a, b).max(axis=1).clip(0), np.maximum(a, b).min(axis=1).clip(max=1)), axis=1)
    return (starts[:, None] + shares[..., None] * runs[:, None])[shares[:, 0] < shares[:, 1]]


def dashes(ends: Array, period: float) -> Array:
    runs = ends[:, 1] - ends[:, 0]
    lengths = np.hypot(*runs.T)
    counts = np.ceil(lengths / period).astype(int)
    owner = np.repeat(np.arange(len(ends)), counts)
    starts = (np.arange(len(owner)) - np.repeat(counts.cumsum() - counts, counts)) * period
    shares = np.minimum(np.stack((starts, starts + 0.6 * period), axis=1) / lengths[owner, None], 1.0)
    return ends[owner, :1] + shares[..., None] * runs[owner, None]


def _normals(runs: Array) -> Array:
    """To the right of each run, which is outward on an anticlockwise outline."""
    return runs @ _QUARTER_TURN / np.maximum(np.hypot(runs[:, 0], runs[:, 1]), ROUNDING)[:, None]


def _mitres(points: Array, closed: bool) -> Array:
    padded = np.concatenate((points[-1:], points, points[:1])) if closed else points
    normals = _normals(padded[1:] - padded[:-1])
    if not closed:
        normals = np.concatenate((normals[:1], normals, normals[-1:]))
    before, after = normals[:-1], normals[1:]
    # Where a ring seen edge-on doubles back, the two normals would cancel and pinch the line.
    cosines = (before * after).sum(axis=1, keepdims=True)
    mitres = (before + after) / np.maximum(1 + cosines, 2 / _LONGEST_MITRE**2)
    return np.where(cosines < -0.95, after, mitres)


def _ribbons(
    lines: Array, normals: Array, width: float, colour: Colour, opacity: float | Array, closed: bool
) -> PixelMesh:
    count, length = lines.shape[:2]
    offsets = _SIDES * (max(width, 1.0) / 2 + _FRINGES)
    pixels = lines[:, :, None] + normals[:, :, None] * offsets[:, None]
    colours = np.empty((count, length, 6, 4))
    rim = (0.0, 0.0, 0.0, _RIM_OPACITY)
    colours[:] = ((0, 0, 0, 0), rim, (*colour, 1), (*colour, 1), rim, (0, 0, 0, 0))
    colours[..., 3] *= np.asarray(opacity)[..., None]
    indices = _strip_indices(length, 6, closed) + (np.arange(count, dtype=np.int32) * length * 6)[:, None, None]
    return PixelMesh(pixels.reshape(-1, 2), colours.reshape(-1, 4), indices.reshape(-1, 3))


@lru_cache(maxsize=64)
def _strip_indices(length: int, across: int, closed: bool) -> Array:
    rows = np.arange(length if closed else length - 1)[:, None]
    here, ahead = rows * across + np.arange(across - 1), (rows + 1) % length * across + np.arange(across - 1)
    return np.stack((here, here + 1, ahead + 1, here, ahead + 1, ahead), axis=-1).reshape(-1, 3).astype(np.int32)


@lru_cache(maxsize=16)
def _shape_indices(length: int) -> Array:
    fan = np.array([(0, 3 * each, 3 * each + 3) for each in range(1, length - 1)], dtype=np.int32)
    return np.concatenate((fan, _strip_indices(length, 3, True)))
