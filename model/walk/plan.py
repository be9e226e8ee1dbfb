"""Where a tile is sampled, seen from above.

Its squares are small only near edges, so open floor costs next to nothing. No grid would find every tight passage, so
more samples lie just where the player brushes along an edge: a passage that is wide enough has some, at any angle.
"""

import numpy as np

from ..geometry.tolerances import TINY
from ..vectors import Array
from .arrays import Lists, codes, counting, dots, lengths
from .columns import Columns, Grid
from .player import Player
from .triangles import FLAT, Triangles

# Samples this many cells apart are neighbours: a little more than the diagonal.
HOP = 1.45
# In cells: the largest square where tiles overlap.
GATE = 8
# The cosine of a fold as gentle as a terrain's.
_GENTLE = np.cos(np.radians(20))


class Plan:
    """The grid reaches an `apron` of cells into the neighbouring tiles. `closed` is known for each mesh."""

    def __init__(self, columns: Columns, closed: Array, player: Player, apron: int, marks: Array) -> None:
        self.columns, self.triangles, self.grid = columns, columns.triangles, columns.grid
        self.player, self.cell, self.apron, self._marks = player, columns.grid.cell, apron, marks
        triangles, walls = self.triangles, self.triangles.walls
        walkable = triangles.level >= player.least_level
        # The folds that are not a wall's top or bottom.
        which, side = np.nonzero(triangles.covers[:, None] & (triangles.fold < FLAT))
        across = triangles.across[which, side]
        kept = (across < which) & (triangles.covers[across] | (across < 0))
        which, side, across = which[kept], side[kept], across[kept]
        folds = np.stack((triangles.corners[which, side], triangles.corners[which, (side + 1) % 3]), axis=1)
        is_gentle = (triangles.fold[which, side] > _GENTLE) & walkable[which] & walkable[across]
        self._folds = folds[~is_gentle]
        # Lines with something on their left, and how high that reaches. A sheet has two fronts.
        sheets = ~closed[triangles.mesh[walls.own]]
        lines = (walls.ends, walls.ends[sheets, ::-1], self._folds[..., :2], self._folds[:, ::-1, :2])
        tops = (walls.tops, walls.tops[sheets], self._folds[..., 2], self._folds[..., 2])
        self._lines, self._tops = _distinct(np.concatenate(lines), np.concatenate(tops).max(axis=1), self.cell / 1000)
        self._skirts = self._where_slopes_bar()
        self._split(folds[is_gentle, :, :2], triangles.slopes[(~walkable & triangles.bears)[triangles.slopes]])

    def square_at(self, xy: Array) -> Array:
        return self._squares[self.grid.cell_at(xy)]

    def samples(self, radius: float) -> tuple[Array, Array]:
        """Points, and for each the height below which it is of use. The squares' centres come first, in order."""
        cell, (skirts, floors) = self.cell, self._skirts
        extras = [
            self._along(self._lines, self._tops, radius),
            self._around_ends(radius),
            self._along(skirts, floors + cell, 0),
            # Under a ridge, and in a gully.
            self._along(self._folds[..., :2], self._folds[..., 2].max(axis=1) + radius, 0),
        ]
        lean = radius * np.sqrt(1 - self.player.least_level**2)
        if self.player.leap and lean < 1.2 * cell:
            # The cells alone might have no place to take off from.
            extras.append(self._along(self._lines, self._tops, 0.9 * lean))
        xy, tops = map(np.concatenate, zip(*extras, strict=True))
        kept = (np.abs(xy) < self.grid.side * cell / 2).all(axis=1) & (self.sizes[self.square_at(xy)] == 1)
        xy, tops = _distinct(xy[kept], tops[kept], cell / 12)
        always = np.concatenate((self.centres, self._marks, self._gates()))
        return np.concatenate((always, xy)), np.append(np.full(len(always), np.inf), tops)

    def neighbours(self, xy: Array, squares: Array) -> tuple[Array, Array]:
        """The pairs of samples that have nothing unseen between them, each once."""
        within, (first, second) = Lists.of(squares, len(self.sizes)), self._adjacent()
        pair, one = within.each(first)
        row, other = within.each(second[pair])
        one = one[row]
        coarse, (x, y) = self.sizes[squares] > 1, xy.T.copy()
        near = (x[one] - x[other]) ** 2 + (y[one] - y[other]) ** 2 <= (HOP * self.cell) ** 2
        kept = (near | coarse[one] | coarse[other]) & ((one < other) | (squares[one] != squares[other]))
        return one[kept], other[kept]

    def _split(self, gentle: Array, steep: Array) -> None:
        side, cell, radius = self.grid.side, self.cell, self.player.radius
        along, _ = _ways(self._lines)
        # Only a line's front needs a close look.
        shift = along[:, None] * np.array((-1, 1))[:, None] + (along[:, ::-1] * (1, -1))[:, None]
        fine = self._covered(self._lines + shift * radius / 2, (radius + cell) / 2)
        fine |= self._covered(self._skirts[0], cell) | self._covered(self.triangles.corners[steep, :, :2], radius)
        fine |= self._covered(np.stack((self._marks, self._marks), axis=1), radius)
        sizes, uneven = np.ones((side, side), dtype=np.int64), self._covered(gentle, radius)
        size = 2
        while size <= side - 2 * self.apron:
            # A square never lies across the tile's border.
            part = (slice(self.apron % size, side - self.apron % size) if size <= GATE else self._core,) * 2
            busy = (fine | uneven if size > 4 else fine)[part]
            calm = ~busy.reshape(len(busy) // size, size, -1, size).any(axis=(1, 3))
            sizes[part][calm.repeat(size, axis=0).repeat(size, axis=1)] = size
            size *= 2
        y, x = np.indices((side, side))
        x, y = x - (x - self.apron) % sizes, y - (y - self.apron) % sizes
        corner = (y * side + x).ravel()
        is_corner = corner == np.arange(side**2)
        self._squares, self.sizes = (np.cumsum(is_corner) - 1)[corner], sizes.ravel()[is_corner]
        cells = np.column_stack((x.ravel()[is_corner], y.ravel()[is_corner]))
        self.centres = (cells + self.sizes[:, None] / 2 - side / 2) * cell

    @property
    def _core(self) -> slice:
        return slice(self.apron, self.grid.side - self.apron)

    def _covered(self, loops: Array, margin: float) -> Array:
        side = self.grid.side
        if not len(loops):
            return np.zeros((side, side), dtype=bool)
        _, first, last = self.grid.runs(loops, margin)
        changes = np.bincount(first, minlength=side**2 + 1) - np.bincount(last, minlength=side**2 + 1)
        return (np.cumsum(changes[:-1]) > 0).reshape(side, side)

    def _gates(self) -> Array:
        """Where a large square lies in a neighbour's apron, the samples that the neighbour has there."""
        half = self.grid.side / 2 - self.apron
        row = np.arange(GATE / 2 - half, half, GATE) if self.apron else np.empty(0)
        xy = np.stack(np.meshgrid(row, row), axis=-1).reshape(-1, 2)
        xy = xy[np.abs(xy).max(axis=1) > half - GATE] * self.cell
        return xy[self.sizes[self.square_at(xy)] > GATE]

    def _adjacent(self) -> tuple[Array, Array]:
        """Each square with itself, and with each that it touches."""
        count, grid = len(self.sizes), self._squares.reshape(self.grid.side, -1)
        ones = (grid[:, :-1], grid[:-1], grid[:-1, :-1], grid[:-1, 1:])
        others = (grid[:, 1:], grid[1:], grid[1:, 1:], grid[1:, :-1])
        one, other = (np.concatenate([part.ravel() for part in each]) for each in (ones, others))
        one, other = one[one != other], other[one != other]
        is_fine = (self.sizes[one] == 1) & (self.sizes[other] == 1)
        coarse = np.unique((np.minimum(one, other) * count + np.maximum(one, other))[~is_fine])
        own = np.arange(count)
        return np.concatenate((own, one[is_fine], coarse // count)), np.concatenate(
            (own, other[is_fine], coarse % count)
        )

    def _where_slopes_bar(self) -> tuple[Array, Array]:
        """Lines on a level floor, which are no mesh's edge, at which a slope stops the player. Also their heights."""
        triangles, player = self.triangles, self.player
        slopes = triangles.slopes[(triangles.normals[:, 2] < player.least_level)[triangles.slopes]]
        flats = triangles.flats[triangles.bears[triangles.flats]]
        normals = triangles.normals[slopes]
        # Where the feet are while the capsule touches the face.
        corners = triangles.corners[slopes] + normals[:, None] * (player.radius + self.cell / 100)
        corners[..., 2] -= np.where(normals[:, 2] > 0, player.radius, player.lowest - player.radius)[:, None]
        flats = flats[np.argsort(triangles.top[flats])]
        first = np.searchsorted(triangles.top[flats], corners[..., 2].min(axis=1), "right")
        which, nth = counting(np.searchsorted(triangles.top[flats], corners[..., 2].max(axis=1), "right") - first)
        floor, plan = flats[first[which] + nth], triangles.corners[..., :2]
        is_over = corners[..., :2].min(axis=1)[which] <= plan.max(axis=1)[floor]
        is_over &= corners[..., :2].max(axis=1)[which] >= plan.min(axis=1)[floor]
        found = np.column_stack((which, triangles.top[floor]))[is_over.all(axis=1)]
        which, heights = found[np.unique(codes(found, self.cell / 1000), return_index=True)[1]].T
        starts = corners[which.astype(np.int64)]
        ends = np.roll(starts, -1, axis=1)
        crosses = (starts[..., 2] < heights[:, None]) != (ends[..., 2] < heights[:, None])
        starts, ends = starts[crosses], ends[crosses]
        shares = (np.repeat(heights, 2) - starts[:, 2]) / (ends[:, 2] - starts[:, 2])
        return (starts + (ends - starts) * shares[:, None])[:, :2].reshape(-1, 2, 2), heights

    def _along(self, lines: Array, tops: Array, offset: float) -> tuple[Array, Array]:
        """Points to the right of each line, as far as it is in the grid."""
        along, run = _ways(lines)
        # Under a cell apart, so that each is in a square that touches the last one's.
        pieces = np.ceil(run / (0.9 * self.cell))
        middle, reach, spacing = -dots(lines[:, 0], along), self.grid.side * self.cell * 0.71, run / pieces
        first = np.clip((middle - reach) / spacing, 0, pieces + 1).astype(np.int64)
        line, nth = counting(np.clip((middle + reach) / spacing + 1, 0, pieces + 1).astype(np.int64) - first)
        starts = lines[:, 0] + along[:, ::-1] * (offset, -offset)
        return starts[line] + along[line] * ((first[line] + nth) * spacing[line])[:, None], tops[line]

    def _around_ends(self, radius: float) -> tuple[Array, Array]:
        along, _ = _ways(self._lines)
        out = along[:, ::-1] * (1, -1)
        turns = np.linspace(0, np.pi / 2, int(np.pi / 2 * radius / (0.9 * self.cell)) + 2)[1:]
        points = []
        for end, ahead in ((self._lines[:, 0], -along), (self._lines[:, 1], along)):
            # The first of these fits into a square corner, such as a hatch's.
            points.append(end + radius * (out - ahead))
            points += [end + radius * (out * np.cos(turn) + ahead * np.sin(turn)) for turn in turns]
        return np.concatenate(points), np.tile(self._tops, len(points))


def has_edges(triangles: Triangles, grid: Grid) -> bool:
    """Whether anything but open level faces is within the grid."""
    plan = triangles.corners[..., :2]
    return bool(len(grid.runs(triangles.walls.ends, 0)[0]) or len(grid.runs(plan[triangles.slopes], 0)[0]))


def _ways(lines: Array) -> tuple[Array, Array]:
    run = np.maximum(lengths(lines[:, 1] - lines[:, 0]), TINY**0.25)
    return (lines[:, 1] - lines[:, 0]) / run[:, None], run


def _distinct(things: Array, tops: Array, size: float) -> tuple[Array, Array]:
    """The first of those in one place, with the greatest of their tops. Storeys repeat the same lines."""
    flat = things.reshape(len(things), int(np.prod(things.shape[1:])))
    _, firsts, index = np.unique(codes(flat, size), return_index=True, return_inverse=True)
    highest = np.full(len(firsts), -np.inf)
    np.maximum.at(highest, index, tops)
    order = np.argsort(firsts)
    return things[firsts[order]], highest[order]
