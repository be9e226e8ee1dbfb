"""A block's `Alignment` as the faces of the brushes that it is written as."""

import math
from typing import NamedTuple

import numpy as np

from ....model.alignment import LARGEST, Alignment
from ....model.errors import SetoutError
from ....model.geometry.arrays import crosses, dots, lengths, units
from ....model.geometry.tolerances import NEGLIGIBLE, NOTICEABLE, PARALLEL, ROUNDING, UNSEEN
from ....model.vectors import Array, Vec3, cross, unit
from . import syntax
from .brushes import on_grid, plane_normals, plane_points
from .syntax import Brush, spelled

# A texture that is projected at a flatter angle than about 17 degrees is only streaks.
_LEAST_FACING = 0.3
# Of cosines. Faces are alike if they are less than 60 degrees apart.
_TIE = 1e-5
_ALIKE = 0.5 + _TIE
_UNALIGNED = [0.0, 0.0, 0.0, 1.0, 1.0]


def remembered(brush: Brush, at: Vec3, axes: str, entity: str) -> str:
    """The text of an `Alignment`. `entity` is the classname of the one whose child the block is, if any."""
    comment = f"// {entity}\n" if entity.isidentifier() else ""
    return f"{at[0]} {at[1]} {at[2]} {axes}\n{comment}{syntax.brush_text(brush)}"


def brush_of(alignment: Alignment) -> Brush | None:
    try:
        brush = syntax.Parser(f"{{{alignment.brush}}}", []).entities()[0].brushes[0]
    except (IndexError, SetoutError):
        return None
    return brush if max(map(abs, syntax.numbers(" ".join(brush.points + brush.alignments)))) < LARGEST else None


def turn_since_loaded(text: str, linear: Array, entity: str) -> Array | None:
    """How a block has been turned and mirrored, if it was loaded as a brush of such an entity."""
    alignment = Alignment.parsed(text)
    if alignment is None or not alignment.brush.startswith(f"// {entity}\n"):
        return None
    return units((linear @ np.linalg.inv(alignment.axes)).T).T


class BrushFace(NamedTuple):
    # Its place among the faces of the brush that was read.
    order: float
    points: str
    alignment: str


class Original:
    """The brush that a block was read from, if any, seen from where the block is in the map now."""

    def __init__(self, text: str, at: Array, linear: Array, size: Vec3) -> None:
        alignment = Alignment.parsed(text)
        self._brush = brush_of(alignment) if alignment else None
        if alignment is None or self._brush is None:
            return
        self._points = plane_points([self._brush])
        self._normals = plane_normals(self._points)
        # From a point of the map now, to where that point of the block was.
        self._back = alignment.axes @ np.linalg.inv(linear)
        self._shift = on_grid(alignment.at - self._back @ at)
        self._unturned = np.abs(self._back - np.identity(3)).max() < ROUNDING
        if self._unturned and alignment.of_size(size).size:
            self._shift = np.zeros(3)
        self._normals_back = np.linalg.inv(self._back)

    def faces(self, corners: Array, normals: Array, textures: list[str]) -> list[BrushFace]:
        """For planes that are each given by three corners, which run clockwise."""
        if self._brush is None:
            return [
                BrushFace(math.inf, _points_text(points), _text(_from_standard(_UNALIGNED, normal)))
                for points, normal in zip(corners.round(10).tolist(), normals.tolist(), strict=True)
            ]
        # Every choice is made in the space that the brush came from, so that no move or turn can change it.
        were = units(normals @ self._normals_back)
        leans = (were @ self._normals.T).round(8)
        same_texture = np.array(textures)[:, None] == np.array(self._brush.textures)
        scores = leans + 4 * (leans == 1) + (same_texture & (leans > _ALIKE))
        # The first of those that tie: the normal of a small face is too rough to decide between them.
        nearest = (scores > scores.max(axis=1, keepdims=True) - _TIE).argmax(axis=1)
        # A face that has not moved keeps its own points, which are often whole numbers where its corners are not,
        # unless they are so nearly in a line that rounding would matter.
        points, before = self._points[nearest], self._normals[nearest]
        gaps = np.abs(dots(corners - points[:, :1], before[:, None])).max(axis=1)
        unmoved = (gaps < UNSEEN) & (dots(before, normals) > 0.5)
        sides = points - np.roll(points, 1, axis=1)
        unmoved &= lengths(crosses(sides[:, 0], sides[:, 1])) > NOTICEABLE * lengths(sides).max(axis=1)
        found, chosen = [], np.where(unmoved[:, None, None], points, corners.round(10)).tolist()
        for face, index in enumerate(nearest.tolist()):
            values = self._values(index)
            if leans[face, index] < 1 and not (leans[face, index] > _ALIKE and _spans(values, were[face])):
                # Flags go with a texture: a new side of a pool is water too.
                flags = self._values(int(same_texture[face].argmax()) if same_texture[face].any() else index)[11:]
                values = _from_standard(_UNALIGNED + flags, were[face].tolist())
            order = index if leans[face, index] > _ALIKE else math.inf
            found.append(BrushFace(order, _points_text(chosen[face]), _text(self._carried(values))))
        return found

    def _values(self, index: int) -> list[float]:
        assert self._brush is not None
        values = syntax.numbers(text := self._brush.alignments[index])
        return values if text.startswith("[") else _from_standard(values, self._normals[index].tolist())

    def _carried(self, values: list[float]) -> list[float]:
        if self._unturned and not self._shift.any():
            return values
        for start, scale in ((0, 9), (4, 10)):
            axis = np.array(values[start : start + 3])
            turned = axis @ self._back
            stretch = 1.0 if self._unturned or not axis.any() else math.hypot(*turned) / math.hypot(*axis)
            size = round(values[scale], 12) or 1
            offset = values[start + 3] + axis @ self._shift / size
            values[start : start + 4] = [*np.round(turned / stretch, 12).tolist(), round(float(offset), 9)]
            values[scale] = round(size / stretch, 12)
        return values


def _spans(values: list[float], normal: Array) -> bool:
    along = cross(values[:3], values[4:7])
    return bool(np.abs(along).max() > PARALLEL and abs(unit(along) @ normal) > _LEAST_FACING)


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
    """The three flags of Quake 2 and 3 are kept. Other games' extra numbers have no place in Valve 220."""
    rest = values[8:14] if len(values) >= 14 else values[8:11]
    return f"[ {spelled(*values[:4])} ] [ {spelled(*values[4:8])} ] {spelled(*rest)}"


def _points_text(points: list[list[float]]) -> str:
    """A compiler leaks through a plane that leans by a last digit, so a square one is made exactly so.

    Only those are cut to six decimals. That would tilt any other.
    """
    columns = list(zip(*points, strict=True))
    if any(level := [max(column) - min(column) < 100 * NEGLIGIBLE for column in columns]):
        # Twice, so that noise cannot decide which way a half goes.
        points = [[round(round(value, 7), 6) for value in point] for point in points]
        for point in points[1:]:
            point[level.index(True)] = points[0][level.index(True)]
    return " ".join(f"( {spelled(*point)} )" for point in points)
