"""Where the level is sampled, seen from above.

A quadtree is fine only near edges, so open floor costs next to nothing. No grid would find every tight passage, so more
samples lie just where the player brushes along an edge: a passage that is wide enough has some, at any angle.
"""

from collections.abc import Callable

import numpy as np

from ..errors import Reason, SetoutError
from ..geometry.tolerances import FOLDED, SQUARE
from ..vectors import Array
from .arrays import Lists, counting, dots, lengths
from .player import Player
from .triangles import FLAT, Triangles

# The most squares along edges, and the most pairs of a square and a triangle near it. They bound time and memory.
MOST_SQUARES, MOST_PAIRS = 2_000_000, 8_000_000
# Samples this many cells apart are neighbours: a little more than the diagonal.
HOP = 1.45
BATCH = 16_384

_QUARTERS = np.array(((0, 0), (1, 0), (0, 1), (1, 1)))
_AROUND = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y])
# The cosine of a fold as gentle as a terrain's.
_GENTLE = np.cos(np.radians(20))


class Plan:
    def __init__(
        self, triangles: Triangles, player: Player, cell: float, marks: Array, pause: Callable[[], object]
    ) -> None:
        self.triangles, self.player, self.cell, self.pause = triangles, player, cell, pause
        self._walkable = triangles.level >= player.least_level
        # The edges of a chamfer stand for it well enough.
        heights = dots(triangles.inward, np.roll(triangles.corners, 1, axis=1)[..., :2] - triangles.corners[..., :2])
        self._sloped = triangles.covers & (triangles.level < FLAT) & (heights.min(axis=1) > cell / 2)
        # For each side of each triangle, the size in cells down to which the squares near it are split.
        self._detail = self._details()
        # Each edge is counted from both of its triangles.
        sizes = self._detail * cell
        if (triangles.run * (2 * player.radius / sizes + 1) / sizes).sum() / 2 > MOST_SQUARES:
            raise too_large()
        self._split(np.concatenate((marks, *(marks + 2 * cell * _AROUND[:, None]))))

    def square_at(self, xy: Array) -> Array:
        """The square that holds each point, or -1 where there is nothing to touch."""
        return self._square_of(np.floor((xy - self._corner) / self.cell).astype(np.int64))

    def samples(self, radius: float, marks: Array) -> tuple[Array, Array]:
        """Points, and the square of each. The squares' centres come first, in order."""
        extra = np.concatenate((marks, self._along_edges(radius), self._along_slopes))
        squares = self.square_at(extra)
        fine = np.flatnonzero((squares >= 0) & (self.sizes[squares] == 1))
        spots = _morton(((extra[fine] - self._corner) * (12 / self.cell)).astype(np.int64))
        kept = fine[np.unique(spots, return_index=True)[1]]
        return np.concatenate((self.centres, extra[kept])), np.concatenate((np.arange(len(self.sizes)), squares[kept]))

    def touching(self, xy: Array, squares: Array, radius: float) -> tuple[Array, Array]:
        """The triangles that a ball over each point may touch, each after the index of its point."""
        index, pair = self._pairs.each(squares)
        kept = np.flatnonzero(self._apart[pair] <= (radius + lengths(xy - self.centres[squares]))[index])
        return index[kept], self._which[pair[kept]]

    def neighbours(self, xy: Array, squares: Array) -> tuple[Array, Array]:
        """The pairs of samples that have nothing unseen between them, each way round."""
        index, beside = self._beside.each(squares)
        row, other = Lists.of(squares, len(self.sizes)).each(beside)
        one = index[row]
        coarse, (x, y) = self.sizes[squares] > 1, xy.T.copy()
        near = (x[one] - x[other]) ** 2 + (y[one] - y[other]) ** 2 <= (HOP * self.cell) ** 2
        kept = (near | coarse[one] | coarse[other]) & (one != other)
        return one[kept], other[kept]

    def _details(self) -> Array:
        triangles, across, fold = self.triangles, self.triangles.across, self.triangles.fold
        gentle = (fold > _GENTLE) & self._walkable[:, None] & self._walkable[across]
        detail = np.where((fold > FLAT) | (triangles.run == 0), np.inf, np.where(gentle, 4.0, 1.0))
        # Nothing lies beyond the rim of the world, so the edge of a huge ground slab needs no close look.
        runs, points = np.where(detail == 1, triangles.run, 0), triangles.corners[..., :2].reshape(-1, 2)
        for edge in zip(*np.unravel_index(np.argsort(-runs, axis=None)[:64], runs.shape), strict=True):
            if runs[edge] > 256 * self.cell:
                depths = (points - triangles.corners[edge][:2]) @ triangles.inward[edge]
                if min(-depths.min(), depths.max()) < self.cell / 10:
                    detail[edge] = max(1.0, np.ptp(depths) / self.cell / 128)
        return detail

    def _split(self, marks: Array) -> None:
        points = self.triangles.corners[..., :2].reshape(-1, 2)
        margin = self.player.radius + 2 * self.cell
        self._corner = points.min(axis=0) - margin
        depth = int(np.ceil(np.log2((points.max(axis=0) + margin - self._corner).max() / self.cell)))
        if depth > 27:
            raise too_large()
        self._span = 1 << depth
        marked = _morton(np.clip((marks - self._corner) / self.cell, 0, self._span - 1).astype(np.int64))
        cells, which = np.zeros((1, 2), dtype=np.int64), np.arange(len(self.triangles.mesh))
        square = np.zeros_like(which)
        leaves, pairs, count = [], [], 0
        for level in range(depth, -1, -1):
            size = 1 << level
            centres = self._corner + (cells + size / 2) * self.cell
            square, which, apart, split = self._near(centres, size, square, which)
            split |= np.isin(_morton(cells) >> 2 * level, marked >> 2 * level) & (size > 1)
            calm = ~split[square]
            crossed, self._along_slopes = self._crossings(centres, size, square[calm], which[calm])
            split[crossed] = size > 1
            leaf = ~split & (np.bincount(square, minlength=len(cells)) > 0)
            done = leaf[square]
            leaves.append((cells[leaf], np.full(leaf.sum(), size), centres[leaf]))
            pairs.append((count + (np.cumsum(leaf) - 1)[square[done]], which[done], apart[done]))
            count += leaf.sum()
            if sum(len(each[0]) for each in pairs) + 4 * (~done).sum() > MOST_PAIRS:
                raise too_large()
            cells = (cells[split] + _QUARTERS[:, None] * (size // 2)).reshape(-1, 2)
            square = ((np.cumsum(split) - 1)[square[~done]] + np.arange(4)[:, None] * split.sum()).ravel()
            which = np.tile(which[~done], 4)
        cells, self.sizes, self.centres = map(np.concatenate, zip(*leaves, strict=True))
        square, self._which, self._apart = map(np.concatenate, zip(*pairs, strict=True))
        self._pairs = Lists.of(square, count)
        self.crowding = np.diff(self._pairs.starts)
        codes = _morton(cells)
        self._order = np.argsort(codes)
        self._codes = codes[self._order]
        self._beside = self._adjacent(cells)

    def _near(self, centres: Array, size: int, square: Array, which: Array) -> tuple[Array, Array, Array, Array]:
        """Drops the triangles that are out of a square's reach, and finds the squares that an edge wants split."""
        half = size * self.cell / np.sqrt(2)
        reach = (1.01 * self.player.radius + half) ** 2
        apart, split, wanted = np.empty(len(which)), np.zeros(len(centres), dtype=bool), (self._detail < size).T.copy()
        for start in range(0, len(which), BATCH):
            self.pause()
            part = slice(start, start + BATCH)
            squares, inside = self.triangles.plan_distances(which[part], centres.take(square[part], axis=0))
            apart[part] = np.where(inside, 0, squares.min(axis=0))
            split[square[part][((squares <= reach) & wanted.take(which[part], axis=1)).any(axis=0)]] = True
        kept = apart <= reach
        return square[kept], which[kept], np.sqrt(apart[kept]), split

    def _crossings(self, centres: Array, size: int, square: Array, which: Array) -> tuple[Array, Array]:
        """Where a slope rises through a floor, or a ceiling comes down to the head: lines that are no mesh's edge.

        Returns the squares that one crosses, and in each a point just on its free side.
        """
        slopes, faces = np.flatnonzero(self._sloped[which]), np.flatnonzero(self.triangles.covers[which])
        near, found = Lists.of(square[faces], len(centres)), [(square[:0], centres[:0])]
        for start in range(0, len(slopes), BATCH // 8):
            self.pause()
            index, row = near.each(square[slopes[start : start + BATCH // 8]])
            one, two, own = which[slopes[start + index]], which[faces[row]], square[slopes[start + index]]
            for floor, other in ((one, two), (two, one)):
                for overhead in (False, True):
                    rows, points = self._meeting(floor, other, overhead, centres, own, size)
                    found.append((own[rows], points))
        squares, points = map(np.concatenate, zip(*found, strict=True))
        return squares, points

    def _meeting(
        self, floor: Array, other: Array, overhead: bool, centres: Array, square: Array, size: int
    ) -> tuple[Array, Array]:
        """The rows in which a capsule on the floor just touches the other face in the square, and where."""
        triangles, radius = self.triangles, self.player.radius
        side, body = (-1, self.player.height - 2 * radius) if overhead else (1, 0)
        kept = self._walkable[floor] & (triangles.bottom[other] <= triangles.top[floor] + body + 2 * radius)
        kept &= triangles.top[other] >= triangles.bottom[floor] + body - radius
        # One mesh's floors meet at its edges.
        rows = np.flatnonzero(
            kept & (overhead | ~self._walkable[other] | (triangles.mesh[floor] != triangles.mesh[other]))
        )
        floor, other, xy = floor[rows], other[rows], centres[square[rows]]
        tilt = triangles.gradient[floor] - triangles.gradient[other]
        room = triangles.plane(floor, xy) - triangles.plane(other, xy) + body
        room += radius / triangles.level[floor] - side * radius / triangles.level[other]
        steepness = lengths(tilt)
        hit = np.flatnonzero((steepness > FOLDED) & (np.abs(room) <= steepness * size * self.cell / np.sqrt(2)))
        room, steepness = room[hit], steepness[hit]
        points = xy[hit] + tilt[hit] * ((side * self.cell / 100 - room / steepness) / steepness)[:, None]
        # The planes meet there. The triangles may not.
        (_, stood), (low, high) = (triangles.touched(each[hit], points, radius) for each in (floor, other))
        real = np.abs(stood + body - (low if overhead else high)) <= steepness * self.cell / 50
        return rows[hit[real]], points[real]

    def _along_edges(self, radius: float) -> Array:
        """Points a `radius` from each sharp edge, along its open sides and around its ends."""
        triangles = self.triangles
        which, side = np.nonzero(self._detail == 1)
        start, along = triangles.corners[which, side, :2], triangles.along[which, side]
        run, out = triangles.run[which, side], along[:, ::-1] * (1, -1)
        # An edge's two triangles run along it in opposite ways, so each looks after the side on its right.
        across = triangles.across[which, side]
        facing = dots((triangles.normals[which] + triangles.normals[across])[:, :2], out)
        lines = np.column_stack((start, along, run))
        reverses = np.column_stack((start + along * run[:, None], -along, run))
        lines = np.concatenate((lines[(facing > -SQUARE) | ~triangles.closed[which]], reverses[across < 0]))
        # Storeys, and the top and the foot of a wall, repeat the same lines.
        lines = lines[np.unique(np.round(lines / self.cell, 3), axis=0, return_index=True)[1]]
        start, along, run = lines[:, :2], lines[:, 2:4], lines[:, 4]
        out = along[:, ::-1] * (1, -1)
        # Under a cell, so that each is in a square that touches the last one's.
        spacing = 0.9 * self.cell
        pieces = np.ceil(run / spacing).astype(np.int64)
        line, nth = counting(pieces + 1)
        points = [start[line] + along[line] * (nth * (run / pieces)[line])[:, None] + out[line] * radius]
        turns = np.linspace(0, np.pi / 2, int(np.pi / 2 * radius / spacing) + 2)[1:]
        for end, ahead in ((start, -along), (start + along * run[:, None], along)):
            # The first of these fits into a square corner, such as a hatch's.
            points.append(end + radius * (out - ahead))
            points += [end + radius * (out * np.cos(turn) + ahead * np.sin(turn)) for turn in turns]
        return np.concatenate(points)

    def _square_of(self, cells: Array) -> Array:
        codes = _morton(np.clip(cells, 0, self._span - 1))
        place = np.searchsorted(self._codes, codes, "right") - 1
        square = self._order[place]
        return np.where((place >= 0) & (codes - self._codes[place] < self.sizes[square] ** 2), square, -1)

    def _adjacent(self, cells: Array) -> Lists:
        """Each square, those that share a side with it, and those of its own size that share a corner."""
        own, sizes = self._order, self.sizes[self._order]
        pairs, cells = [(own, own)], cells[own]
        for step in ((1, 0), (0, 1), (1, 1), (1, -1), (-1, 0), (0, -1)):
            other = self._square_of(cells + np.where(np.greater(step, 0), sizes[:, None], step))
            size = np.where((other >= 0) & (other != own), self.sizes[other], 0)
            kept = ((size == sizes) & (max(step) > 0)) | ((size > sizes) & (0 in step))
            pairs += [(own[kept], other[kept]), (other[kept], own[kept])]
        one, other = map(np.concatenate, zip(*pairs, strict=True))
        starts, order = Lists.of(one, len(own))
        return Lists(starts, other[order])


def too_large() -> SetoutError:
    return SetoutError(Reason.OVER_LIMIT, "The level is too large or too detailed to walk. Check one part at a time")


def _morton(cells: Array) -> Array:
    """The bits of x and y in turn, so that every square of the tree is one range of numbers."""
    for shift in (16, 8, 4, 2, 1):
        cells = (cells | cells << shift) & ((1 << 64) - 1) // ((1 << shift) + 1)
    return cells[:, 0] | cells[:, 1] << 1
