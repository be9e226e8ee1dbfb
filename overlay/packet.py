"""From marks to one packet of float32 triangles, relative to the eye."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

import numpy as np

from ..model.vectors import Array, unit
from ..session.marks import Cone, Dot, Emphasis, Fill, Label, Line, Mark, Segments, box_on_screen, edges_of
from ..session.view import View
from . import strokes
from .colours import EXTRA_PIXELS, Colour, colour_of
from .strokes import PixelMesh

_DASH_PIXELS = 10
_ANGLES = np.linspace(0, 2 * np.pi, 20, endpoint=False)
_CIRCLE = np.stack((np.cos(_ANGLES), np.sin(_ANGLES)), axis=1)
_SQUARE = np.array(((-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0))) * 0.9
# No point of it is on an axis, so each belongs to one corner.
_ROUND_CORNERS = np.stack((np.cos(_ANGLES + np.pi / 20), np.sin(_ANGLES + np.pi / 20)), axis=1)
_PLATE_RADIUS_PIXELS = 4
_ARC = np.linspace(0, 1, 14)
# Pixel coordinates beyond this would lose their fractions in float32, so such lines are cut to the view.
_FAR_PIXELS = 1e4


@dataclass(frozen=True, eq=False)
class Packet:
    positions: Array
    colours: Array
    indices: Array


def build(shown: Iterable[tuple[Mark, Emphasis]], view: View) -> Packet | None:
    pieces = [piece for mark, emphasis in shown if (piece := _piece(mark, emphasis, view))]
    if not pieces:
        return None
    starts = accumulate((len(piece.positions) for piece in pieces[:-1]), initial=0)
    return Packet(
        np.concatenate([piece.positions for piece in pieces]),
        np.concatenate([piece.colours for piece in pieces]),
        np.concatenate([piece.indices + start for piece, start in zip(pieces, starts, strict=True)]),
    )


# A change of hover changes one or two marks, and the others keep their triangles.
@lru_cache(maxsize=256)
def _piece(mark: Mark, emphasis: Emphasis, view: View) -> Packet | None:
    colour = colour_of(mark.tone, emphasis)
    if isinstance(mark, Fill):
        points = mark.triangles.reshape(-1, 3)
        tints = np.broadcast_to((*colour, mark.opacity), (len(points), 4))
        corners = np.arange(len(points), dtype=np.int32).reshape(-1, 3)
    elif flat := _flattened(mark, view, colour, EXTRA_PIXELS[emphasis]):
        triangles, depth = flat
        points, tints, corners = view.unproject(triangles.pixels, depth), triangles.colours, triangles.indices
    else:
        return None
    if not view.perspective:
        # Depth means nothing to an orthographic view, and would only use up float32's digits.
        points = view.unproject(view.project(points)[0], 0.0)
    return Packet(points.astype(np.float32), tints.astype(np.float32), corners) if len(points) else None


def _flattened(
    mark: Line | Segments | Cone | Dot | Label, view: View, colour: Colour, extra: float
) -> tuple[PixelMesh, float] | None:
    """The mark in pixels, and the one depth that it is put back at: nothing is depth tested."""
    scale = view.ui_scale
    if isinstance(mark, Label):
        low, high = box_on_screen(mark, view)
        radius = _PLATE_RADIUS_PIXELS * scale
        outline = np.where(_ROUND_CORNERS > 0, high - radius, low + radius) + _ROUND_CORNERS * radius
        plate = strokes.convex_shape(outline, colour, 0.85)
        return (plate, float(view.depth(mark.point))) if view.in_front(mark.point) else None
    if isinstance(mark, Dot):
        if not view.in_front(mark.point):
            return None
        centre, depth = view.project(mark.point)
        outline = centre + (_SQUARE if mark.square else _CIRCLE) * ((mark.radius + 2 * extra) * scale)
        if mark.hollow:
            return strokes.polyline(outline, 2 * scale, colour, mark.opacity, closed=True), float(depth)
        return strokes.convex_shape(outline, colour, 1.0 if extra else mark.opacity), float(depth)
    if isinstance(mark, Cone):
        return _cone(mark, view, colour, (mark.radius + extra) * scale)

    width = (mark.width + extra) * scale
    if isinstance(mark, Line):
        pixels, depths = view.project(mark.points)
        if (not view.perspective or depths.min() > 0) and np.abs(pixels).max() < _FAR_PIXELS:
            opacity = 1.0 if extra else mark.opacity
            return strokes.polyline(pixels, width, colour, opacity, closed=mark.closed), float(depths.max())
        mark = Segments(edges_of(mark.points, closed=mark.closed), mark.tone)
    ends, left = view.clipped(mark.ends)
    pixels, depths = view.project(ends[left])
    pixels = strokes.within(pixels, np.full(2, -width - 2), np.add(view.size, width + 2))
    if mark.dashed:
        pixels = strokes.dashes(pixels, _DASH_PIXELS * scale)
    return (strokes.segments(pixels, width, colour, mark.opacity), float(depths.max())) if len(pixels) else None


def _cone(cone: Cone, view: View, colour: Colour, radius: float) -> tuple[PixelMesh, float] | None:
    """The silhouette: the tip, and the part of the base's ellipse between the two tangents from it."""
    ends = np.array((cone.base, cone.tip))
    if not view.in_front(ends).all():
        return None
    (base, tip), depths = view.project(ends)
    length = math.dist(base, tip)
    along = (tip - base) / length if length else np.array((1.0, 0.0))
    across = np.array((-along[1], along[0]))
    minor = max(radius * abs(float(unit(cone.tip - cone.base) @ view.toward_eye(cone.base))), 0.01)
    tangent = math.acos(minor / length) if length > minor else 0.2
    angles = (tangent + _ARC * (math.tau - 2 * tangent))[:, None]
    outline = base + np.cos(angles) * (minor * along) + np.sin(angles) * (radius * across)
    if length > minor:
        outline = np.concatenate((tip[None], outline))
    return strokes.convex_shape(outline, colour, 1.0), float(depths.max())
