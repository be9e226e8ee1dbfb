"""A part of the level's collision as one heap of triangles, and what a ball over a point touches of them.

Most of a blockout is level or plumb, and is worked out far more cheaply than what slopes.
"""

from typing import NamedTuple

import numpy as np

from ..geometry.tolerances import NEGLIGIBLE, SLIGHT, SQUARE, TINY
from ..vectors import Array
from .arrays import codes, dots, lengths

# The cosine of a fold that is none to speak of.
FLAT = 1 - SLIGHT**2


class Walls(NamedTuple):
    """Plumb faces between two plumb ends. A level face's free edge is one with no height."""

    # Seen from above, with the front on the right. Then the heights at the two ends.
    ends: Array
    bottoms: Array
    tops: Array
    # The triangle that it is part of, and those that it meets at its bottom and its top.
    own: Array
    under: Array
    over: Array


class Triangles:
    """Both sides of a triangle are in the way, but its back is no floor: engines let a player fall through that."""

    def __init__(self, corners: Array, mesh: Array) -> None:
        sides = np.roll(corners, -1, axis=1) - corners
        kept = (lengths(sides) > 0).all(axis=1)
        self.corners, self.sides, self.mesh = corners[kept], sides[kept], mesh[kept]
        normals = np.cross(self.sides[:, 0], self.sides[:, 1])
        self.normals = normals / np.maximum(lengths(normals), TINY)[:, None]
        self.bottom, self.top = self.corners[..., 2].min(axis=1), self.corners[..., 2].max(axis=1)
        # The triangle across each side, or -1.
        self.across = _across(self.corners, self.mesh)
        self.fold = np.where(self.across < 0, -1, dots(self.normals[:, None], self.normals[self.across]))

        self.level = np.abs(self.normals[:, 2])
        self.bears = self.normals[:, 2] > -SLIGHT
        self.covers = self.level > SQUARE
        self.gradient = -self.normals[:, :2] / np.where(self.covers, self.normals[:, 2], np.inf)[:, None]
        self._at_origin = self.corners[:, 0, 2] - dots(self.gradient, self.corners[:, 0, :2])
        is_level = self.covers & (self.top - self.bottom <= NEGLIGIBLE)
        self.flats, self.slopes = np.flatnonzero(is_level), np.flatnonzero(self.covers & ~is_level)
        self.walls = self._walls(is_level)

        # Tables with a column for each face, so that many can be looked up in one pass over memory.
        ends, bottoms, tops = self.walls[:3]
        self.wall_table = np.vstack((_lines(ends[:, 0], ends[:, 1]), *_heights(ends, bottoms), *_heights(ends, tops)))
        self.flat_table = np.vstack((*self._sides(self.flats)[:, :3], self.top[self.flats]))
        self.slope_table = np.vstack((*self._sides(self.slopes), self._planes()))

    def plane(self, which: Array, xy: Array) -> Array:
        """The height of each triangle's plane over a point."""
        return self._at_origin[which] + self.gradient[:, 0][which] * xy[:, 0] + self.gradient[:, 1][which] * xy[:, 1]

    def nearest(self, which: Array, points: Array) -> Array:
        """The point of each triangle that is nearest to the given one."""
        corners, sides, normals = self.corners[which], self.sides[which], self.normals[which]
        offsets = points[:, None] - corners
        on_sides = corners + sides * np.clip(dots(offsets, sides) / dots(sides, sides), 0, 1)[..., None]
        on_side = on_sides[np.arange(len(which)), lengths(on_sides - points[:, None]).argmin(axis=1)]
        inside = (dots(np.cross(sides, offsets), normals[:, None]) > 0).all(axis=1)
        return np.where(inside[:, None], points - normals * dots(offsets[:, 0], normals)[:, None], on_side)

    def _sides(self, which: Array) -> Array:
        """For each side: its line, with the face on its left; its height and rise; how far the face leans a touch."""
        if not len(which):
            return np.empty((3, 8, 0))
        ends, which = self.corners[which][:, ((0, 1), (1, 2), (2, 0))].reshape(-1, 2, 3), np.repeat(which, 3)
        ends = np.where(self.normals[which, 2, None, None] < 0, ends[:, ::-1], ends)
        line = _lines(ends[:, 0, :2], ends[:, 1, :2])
        lean = dots(self.gradient[which], line[:2].T) * self.level[which]
        rows = np.vstack((line, *_heights(ends[..., :2], ends[..., 2]), lean))
        return rows.reshape(8, -1, 3).transpose(2, 0, 1)

    def _planes(self) -> Array:
        return np.vstack((self.gradient.T, self._at_origin, self.level))[:, self.slopes]

    def _walls(self, is_level: Array) -> Walls:
        which = np.flatnonzero(~self.covers)
        corners, rows = self.corners[which], np.arange(len(which))
        way = self.normals[which, :2][:, ::-1] * (-1, 1)
        places = dots(corners[..., :2] - corners[:, :1, :2], way[:, None])
        order = np.argsort(places, axis=1).T
        (a, b, c), (from_a, from_b, from_c) = corners[rows, order], places[rows, order]
        # Each is cut in two at its middle corner.
        cut = a[:, 2] + (c[:, 2] - a[:, 2]) * (from_b - from_a) / np.maximum(from_c - from_a, TINY)
        met = self.across[which]
        # The side that a corner is not on is the one after it.
        met = np.where(met < 0, which[:, None], met)[rows, (order + 1) % 3]
        ends = np.concatenate((np.stack((a, b), axis=1), np.stack((b, c), axis=1)))
        long = np.concatenate((np.column_stack((a[:, 2], cut)), np.column_stack((cut, c[:, 2]))))
        is_up, short_met, long_met = np.tile(b[:, 2] > cut, 2), np.append(met[2], met[0]), np.tile(met[1], 2)
        halves = Walls(
            ends[..., :2],
            np.minimum(ends[..., 2], long),
            np.maximum(ends[..., 2], long),
            np.tile(which, 2),
            np.where(is_up, long_met, short_met),
            np.where(is_up, short_met, long_met),
        )
        # Any other edge of a level face belongs to a plumb or a sloping one too.
        own, side = np.nonzero(is_level[:, None] & (self.fold < 0) & ((self.across < 0) | is_level[self.across]))
        ends = np.stack((self.corners[own, side], self.corners[own, (side + 1) % 3]), axis=1)
        edges = Walls(ends[..., :2], ends[..., 2], ends[..., 2], own, own, own)
        return self._stacked(Walls(*map(np.concatenate, zip(halves, edges, strict=True))))

    def _stacked(self, walls: Walls) -> Walls:
        """Joins those of one mesh that lie one on the other, as the two halves of a rectangle do."""
        kept = np.flatnonzero(lengths(walls.ends[:, 1] - walls.ends[:, 0]) > NEGLIGIBLE)
        place = codes(np.column_stack((walls.ends.reshape(-1, 4), self.mesh[walls.own]))[kept], NEGLIGIBLE)
        order = np.lexsort(((walls.bottoms + walls.tops).sum(axis=1)[kept], place))
        ends, bottoms, tops, own, under, over = (each[kept[order]] for each in walls)
        is_first = np.ones(len(order), dtype=bool)
        is_first[1:] = (np.diff(place[order]) != 0) | (np.abs(bottoms[1:] - tops[:-1]) > NEGLIGIBLE).any(axis=1)
        first, last = np.flatnonzero(is_first), np.flatnonzero(np.roll(is_first, -1))
        # Back in the order of the meshes, which is the same in every tile.
        back = np.argsort(kept[order][first])
        first, last = first[back], last[back]
        return Walls(ends[first], bottoms[first], tops[last], own[first], under[first], over[last])


# Each of these takes a column of its table for each point, and gives the rows in which a ball over the point can
# touch the face, with the lowest and the highest centre at which it does.


def touching_walls(table: Array, x: Array, y: Array, radius: float) -> tuple[Array, Array, Array]:
    square, along = _beside(table, x, y, radius)
    left = square - (along - np.minimum(np.maximum(along, 0), table[4])) ** 2
    rows = np.flatnonzero(left > 0)
    reach = np.sqrt(left[rows])
    low, high = table[5][rows] - reach, table[7][rows] + reach
    for found, start, sign in ((low, 5, -1), (high, 7, 1)):
        tilted = np.flatnonzero(table[start + 1][rows])
        own = rows[tilted]
        ends = _on_edge(square[own], along[own], table[4][own], table[start][own], table[start + 1][own], sign)
        found[tilted] = np.where(np.isnan(ends), found[tilted], ends)
    return rows, low, high


def touching_flats(table: Array, x: Array, y: Array, radius: float) -> tuple[Array, Array, Array]:
    # The allowance leaves no crack along a seam.
    a, b, c = (table[row] * x + table[row + 1] * y - table[row + 2] > -radius / 2000 for row in (0, 3, 6))
    rows = np.flatnonzero(a & b & c)
    height = table[9][rows]
    return rows, height - radius, height + radius


def touching_slopes(table: Array, x: Array, y: Array, radius: float) -> tuple[Array, Array, Array]:
    low, high = np.full((2, len(x)), np.nan)
    under = over = np.True_
    for side in (table[:8], table[8:16], table[16:24]):
        within = side[0] * x + side[1] * y - side[2]
        rows = np.flatnonzero(np.abs(within) < radius)
        near = side[:7].take(rows, axis=1)
        square, along = _beside(near, x[rows], y[rows], radius)
        low[rows] = np.fmin(low[rows], _on_edge(square, along, near[4], near[5], near[6], -1))
        high[rows] = np.fmax(high[rows], _on_edge(square, along, near[4], near[5], near[6], 1))
        # The ball touches a slope uphill of its centre.
        within += radius / 2000
        under, over = under & (within >= radius * side[7]), over & (within >= -radius * side[7])
    plane, lift = table[24] * x + table[25] * y + table[26], radius / table[27]
    low, high = np.where(under, plane - lift, low), np.where(over, plane + lift, high)
    rows = np.flatnonzero(high > low)
    return rows, low[rows], high[rows]


def _beside(line: Array, x: Array, y: Array, radius: float) -> tuple[Array, Array]:
    """The upright plane through a line cuts a circle from the ball: its squared radius, and how far along it is."""
    return radius**2 - (line[0] * x + line[1] * y - line[2]) ** 2, line[1] * x - line[0] * y - line[3]


def _on_edge(square: Array, along: Array, run: Array, start: Array, rise: Array, sign: int) -> Array:
    with np.errstate(invalid="ignore"):
        at = np.minimum(np.maximum(along + sign * rise * np.sqrt(square / (1 + rise**2)), 0), run)
        return start + rise * at + sign * np.sqrt(square - (at - along) ** 2)


def _lines(starts: Array, ends: Array) -> Array:
    """Five rows: x and y of the way to the left, where the start is along that and along the line, and the length."""
    run = np.maximum(lengths(ends - starts), TINY)
    along = (ends - starts) / run[:, None]
    left = along[:, ::-1] * (-1, 1)
    return np.vstack((left.T, dots(left, starts), dots(along, starts), run))


def _heights(ends: Array, heights: Array) -> tuple[Array, Array]:
    return heights[:, 0], (heights[:, 1] - heights[:, 0]) / np.maximum(lengths(ends[:, 1] - ends[:, 0]), TINY)


def _across(corners: Array, mesh: Array) -> Array:
    # By place and not by index, because imported meshes often repeat a point for each face.
    rows = np.column_stack((corners.reshape(-1, 3), np.repeat(mesh, 3)))
    order = np.lexsort(rows.T)
    points = np.empty(len(rows), dtype=np.int64)
    points[order] = np.cumsum(np.diff(rows[order], axis=0, prepend=0).any(axis=1))
    tails, heads = points, np.roll(points.reshape(-1, 3), -1, axis=1).ravel()
    keys, reverses = tails * (len(rows) + 1) + heads, heads * (len(rows) + 1) + tails
    order = np.argsort(keys)
    first, last = (np.searchsorted(keys[order], reverses, side) for side in ("left", "right"))
    return np.where(last - first == 1, order[last - 1] // 3, -1).reshape(-1, 3)
