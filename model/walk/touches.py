"""What a ball over one point touches: `columns` for a single point, for which plain Python is quicker than numpy."""

import math
from typing import NamedTuple

import numpy as np

from ..vectors import Array, Vec3
from .meshes import Source, cut_out
from .triangles import Triangles

# The level is read in patches of so many buckets each way, and a bucket is as wide as the ball.
_BUCKETS = 8
_MOST_PATCHES = 256


class Touch(NamedTuple):
    """The lowest and the highest centre at which the ball touches a face, and where it then does."""

    low: float
    high: float
    under: Vec3
    over: Vec3
    # Whether `over` is within the face and not on its edge, and the triangle that it is on.
    is_within: bool
    normal: Vec3
    top: float


Face = tuple[list[float], Vec3, float]
Faces = tuple[list[Face], list[Face], list[Face]]


class Surroundings:
    """Read as the ball comes near, so that the size of the level does not matter. Points are from an origin."""

    def __init__(self, source: Source, origin: Vec3, radius: float) -> None:
        self._source, self._origin, self._radius = source, np.array(origin), radius
        self._patches: dict[tuple[int, int], tuple[Triangles, list[Array]]] = {}
        self._buckets: dict[tuple[int, int], Faces] = {}

    def touches(self, x: float, y: float) -> list[Touch]:
        """From the lowest up."""
        radius = self._radius
        bucket = (math.floor(x / (2 * radius)), math.floor(y / (2 * radius)))
        walls, flats, slopes = self._buckets.get(bucket) or self._read(bucket)
        found = []
        for row, normal, top in walls:
            if abs(row[0] * x + row[1] * y - row[2]) < radius and (over := _on_edge(row, 7, x, y, radius, 1)):
                under = _on_edge(row, 5, x, y, radius, -1) or over
                found.append(Touch(under[0], over[0], under[1], over[1], False, normal, top))
        slack = -radius / 2000
        for (a, b, c, d, e, f, g, h, i, z), normal, top in flats:
            if a * x + b * y - c > slack and d * x + e * y - f > slack and g * x + h * y - i > slack:
                found.append(Touch(z - radius, z + radius, (x, y, z), (x, y, z), True, normal, top))
        found += filter(None, (_on_slope(*face, x, y, radius) for face in slopes))
        found.sort()
        return found

    def _read(self, bucket: tuple[int, int]) -> Faces:
        width, patch = 2 * self._radius, (bucket[0] // _BUCKETS, bucket[1] // _BUCKETS)
        if patch not in self._patches:
            if len(self._patches) > _MOST_PATCHES:
                self._patches, self._buckets = {}, {}
            low = np.multiply(patch, _BUCKETS * width) + self._origin[:2] - width
            high = low + (_BUCKETS + 2) * width
            corners, mesh = cut_out(self._source.meshes_of(self._source.owners_in(low, high)), low, high)
            triangles = Triangles(corners - self._origin, mesh)
            plans = (
                triangles.walls.ends,
                *(triangles.corners[each, :, :2] for each in (triangles.flats, triangles.slopes)),
            )
            self._patches[patch] = triangles, [np.hstack((each.min(axis=1), -each.max(axis=1))) for each in plans]
        triangles, boxes = self._patches[patch]
        low, found = (np.array(bucket) - 0.51) * width, []
        tables = (triangles.wall_table, triangles.flat_table, triangles.slope_table)
        for table, own, box in zip(
            tables, (triangles.walls.over, triangles.flats, triangles.slopes), boxes, strict=True
        ):
            rows = np.flatnonzero((box <= (*(low + 2.02 * width), *-low)).all(axis=1))
            normals, tops = map(tuple, triangles.normals[own[rows]].tolist()), triangles.top[own[rows]].tolist()
            found.append(list(zip(table.T[rows].tolist(), normals, tops, strict=True)))
        self._buckets[bucket] = (found[0], found[1], found[2])
        return self._buckets[bucket]


def _on_edge(row: list[float], at: int, x: float, y: float, radius: float, sign: int) -> tuple[float, Vec3] | None:
    """The centre's height and the point of contact, on a line whose height and rise are `at` that place in its row."""
    left_x, left_y, offset, begin, run = row[:5]
    start, rise = row[at], row[at + 1]
    aside, along = left_x * x + left_y * y - offset, left_y * x - left_x * y - begin
    if (square := radius * radius - aside * aside) <= 0:
        return None
    place = min(max(along + sign * rise * math.sqrt(square / (1 + rise * rise)), 0), run)
    if (square := square - (place - along) ** 2) <= 0:
        return None
    z, ahead = start + rise * place, place - along
    return z + sign * math.sqrt(square), (x - left_x * aside + left_y * ahead, y - left_y * aside - left_x * ahead, z)


def _on_slope(row: list[float], normal: Vec3, top: float, x: float, y: float, radius: float) -> Touch | None:
    sides = (row[:8], row[8:16], row[16:24])
    within = [side[0] * x + side[1] * y - side[2] + radius / 2000 for side in sides]
    if min(within) < -radius:
        return None
    ends, is_within = [], False
    for sign in (-1, 1):
        if is_within := all(each >= -sign * radius * side[7] for each, side in zip(within, sides, strict=True)):
            z = row[24] * x + row[25] * y + row[26] + sign * radius / row[27]
            back = math.copysign(radius, normal[2]) * sign
            ends.append((z, (x - back * normal[0], y - back * normal[1], z - back * normal[2])))
        elif edges := [found for side in sides if (found := _on_edge(side, 5, x, y, radius, sign))]:
            ends.append(max(edges) if sign > 0 else min(edges))
        else:
            return None
    return Touch(ends[0][0], ends[1][0], ends[0][1], ends[1][1], is_within, normal, top)
