"""Texture alignment: a block keeps the brush that it was read from, and its faces are aligned as that one's were."""

import math
from typing import NamedTuple

import numpy as np

from ....model.errors import SetoutError
from ....model.geometry.arrays import dots, units
from ....model.geometry.tolerances import ROUNDING, UNSEEN
from ....model.vectors import Array, Vec3
from . import syntax
from .brushes import on_grid, plane_normals, plane_points
from .syntax import Brush, spelled

_LARGEST = 2.0**32


def remembered(brush: Brush, at: Vec3, axes_and_size: str) -> str:
    """With where the block's origin was in the map, and the nine and three numbers of its axes there and its size."""
    return f"{at[0]} {at[1]} {at[2]} {axes_and_size}\n{syntax.brush_text(brush)}"


class BrushFace(NamedTuple):
    # Its place among the faces of the brush that was read.
    order: float
    points: str
    alignment: str


class Original:
    """The brush that a block was read from, if any, seen from where the block is in the map now."""

    def __init__(self, text: str, at: Array, linear: Array, size: Vec3) -> None:
        self._brush: Brush | None = None
        head, _, body = text.partition("\n")
        try:
            was = np.array(head.split(), dtype=float).reshape(5, 3)
            brush = syntax.Parser(f"{{{body}}}", []).entities()[0].brushes[0]
        except (ValueError, IndexError, SetoutError):
            return
        self._points = plane_points([brush])
        if not (np.abs(was).max() < _LARGEST and np.abs(self._points).max() < _LARGEST and np.linalg.det(was[1:4])):
            return
        self._brush = brush
        self._normals = plane_normals(self._points)
        # From a point of the map now, to where that point of the block was.
        self._back = was[1:4] @ np.linalg.inv(linear)
        self._shift = on_grid(was[0] - self._back @ at)
        self._unturned = np.abs(self._back - np.identity(3)).max() < ROUNDING
        if self._unturned and was[4].tolist() != list(size):
            # Dragging one side moves the block's origin, and the textures should not slide with that.
            self._shift = np.zeros(3)
        self._outward = units(self._normals @ self._back)

    def faces(self, corners: Array, normals: Array) -> list[BrushFace]:
        """For planes that are each given by three corners, which run clockwise."""
        if self._brush is None:
            return list(map(_new_face, corners.tolist(), normals.tolist()))
        nearest = (normals @ self._outward.T).argmax(axis=1)
        alike = dots(normals, self._outward[nearest]) > 0.5
        # A face that has not moved keeps its own points, which are often whole numbers where its corners are not.
        points, before = self._points[nearest], self._normals[nearest]
        gaps = np.abs(dots(corners - points[:, :1], before[:, None])).max(axis=1)
        unmoved = (gaps < UNSEEN) & (dots(before, normals) > 0.5)
        found, chosen = [], np.where(unmoved[:, None, None], points, corners).tolist()
        for face, index in enumerate(nearest.tolist()):
            values = syntax.numbers(text := self._brush.alignments[index])
            if not alike[face] or max(map(abs, values)) > _LARGEST:
                found.append(_new_face(chosen[face], normals[face].tolist()))
                continue
            values = values if text.startswith("[") else _from_standard(values, before[face].tolist())
            found.append(BrushFace(index, _points_text(chosen[face]), _text(self._carried(values))))
        return found

    def _carried(self, values: list[float]) -> list[float]:
        if self._unturned and not self._shift.any():
            return values
        for start, scale in ((0, 9), (4, 10)):
            axis = np.array(values[start : start + 3])
            turned = axis @ self._back
            stretch = 1.0 if self._unturned or not axis.any() else math.hypot(*turned) / math.hypot(*axis)
            size = round(values[scale], 12) or 1
            offset = values[start + 3] + axis @ self._shift / size
            values[start : start + 4] = np.round([*(turned / stretch), offset], 12).tolist()
            values[scale] = round(size / stretch, 12)
        return values


def _new_face(points: list[list[float]], normal: list[float]) -> BrushFace:
    return BrushFace(math.inf, _points_text(points), _text(_from_standard([0, 0, 0, 1, 1], normal)))


def _from_standard(values: list[float], normal: list[float]) -> list[float]:
    """Standard projects along the nearest axis: Z if there is a tie, and then X."""
    u_offset, v_offset, degrees, u_scale, v_scale, *flags = values
    x, y, z = (round(abs(each), 9) for each in normal)
    across, down = (0, 1) if z >= max(x, y) else (1, 2) if x >= y else (0, 2)
    cosine, sine = (round(function(math.radians(degrees % 360)), 15) for function in (math.cos, math.sin))
    u, v = [0.0] * 3, [0.0] * 3
    u[across], u[down], v[across], v[down] = cosine, sine, sine, -cosine
    return [*u, u_offset, *v, v_offset, degrees, u_scale or 1, v_scale or 1, *flags]


def _text(values: list[float]) -> str:
    """Quake II's three flags are kept. Other games' extra numbers have no place in Valve 220."""
    rest = values[8:14] if len(values) >= 14 else values[8:11]
    return f"[ {spelled(*values[:4])} ] [ {spelled(*values[4:8])} ] {spelled(*rest)}"


def _points_text(points: list[list[float]]) -> str:
    return " ".join(f"( {spelled(*point)} )" for point in points)
