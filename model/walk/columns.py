"""The room that there is for a capsule over a point.

Over one point, each face forbids the capsule one range of heights. It rests at the bottom of each gap between them.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..geometry.tolerances import TINY
from ..vectors import Array
from .arrays import Work, counting, ranges
from .triangles import Triangles, touching_flats, touching_slopes, touching_walls

# Pairs of a point and a face that are worked on at once: enough for numpy, and few enough for the processor's cache.
_BATCH = 32_768


class Grid(NamedTuple):
    """A square of cells around zero, numbered row by row."""

    cell: float
    side: int

    def in_cells(self, xy: Array) -> Array:
        return xy / self.cell + self.side / 2

    def cell_at(self, xy: Array) -> Array:
        x, y = np.clip(self.in_cells(xy), 0, self.side - 1).astype(np.int64).T
        return y * self.side + x

    def runs(self, loops: Array, margin: float) -> tuple[Array, Array, Array]:
        """The cells within a margin of each segment or triangle: its index, and a range of cells, for each row."""
        if not len(loops):
            return np.empty(0, int), np.empty(0, int), np.empty(0, int)
        loops, margin = self.in_cells(loops), margin / self.cell
        first = np.clip(loops[..., 1].min(axis=1) - margin, 0, self.side).astype(np.int64)
        last = np.clip(loops[..., 1].max(axis=1) + margin + 1, 0, self.side).astype(np.int64)
        which, row = counting(last - first)
        row += first[which]
        left, right = np.full(len(row), np.inf), np.full(len(row), -np.inf)
        for side in range(1 if loops.shape[1] == 2 else 3):
            ends = loops[:, (side - 1, side)]
            ends = np.where(ends[:, :1, 1:] > ends[:, 1:, 1:], ends[:, ::-1], ends).reshape(-1, 4)
            slope = ((ends[:, 2] - ends[:, 0]) / np.maximum(ends[:, 3] - ends[:, 1], TINY**0.25))[which]
            x0, y0, x1, y1 = np.repeat(ends.T, last - first, axis=1)
            low, high = np.maximum(row - margin, y0), np.minimum(row + 1 + margin, y1)
            x0, x1, is_met = x0 + (low - y0) * slope, x1 - (y1 - high) * slope, low <= high
            left = np.where(is_met, np.minimum(left, np.minimum(x0, x1)), left)
            right = np.where(is_met, np.maximum(right, np.maximum(x0, x1)), right)
        left, right = (np.clip(each, 0, self.side).astype(np.int64) for each in (left - margin, right + margin + 1))
        kept = np.flatnonzero(right > left)
        return which[kept], (row * self.side + left)[kept], (row * self.side + right)[kept]


class Gaps(NamedTuple):
    """Sorted by point, and then upward. Under all that there is lies a gap with no bottom, which is not listed."""

    point: Array
    # The lowest and highest place of the capsule's bottom, and the triangles that it then touches, or -1.
    feet: Array
    highest: Array
    support: Array
    ceiling: Array
    # For each point, the `highest` and the `ceiling` of the gap with no bottom.
    void: Array
    lowest: Array


class Columns:
    """For a capsule of at most this radius, over points within the grid."""

    def __init__(self, triangles: Triangles, grid: Grid, radius: float) -> None:
        self.triangles, self.grid = triangles, grid
        plan, walls, flats, slopes = triangles.corners[..., :2], triangles.walls, triangles.flats, triangles.slopes
        self._kinds = (
            (touching_walls, triangles.wall_table, grid.runs(walls.ends, radius), walls.under, walls.over),
            (touching_flats, triangles.flat_table, grid.runs(plan[flats], radius / 1000), flats, flats),
            (touching_slopes, triangles.slope_table, grid.runs(plan[slopes], radius), slopes, slopes),
        )

    def gaps(self, xy: Array, radius: float, height: float) -> Work[Gaps]:
        cells = self.grid.cell_at(xy)
        order = np.argsort(cells, kind="stable")
        # In the order of their cells, the points in a run of cells are one range.
        starts = np.concatenate(([0], np.cumsum(np.bincount(cells, minlength=self.grid.side**2))))
        spans = []
        for _, _, (which, first, last), _, _ in self._kinds:
            kept = np.flatnonzero(starts[last] > starts[first])
            spans.append((which[kept], starts[first[kept]], starts[last[kept]]))
        work = sum(int((last - first).sum()) for _, first, last in spans)
        limits = np.linspace(0, len(xy), work // _BATCH + 2).astype(np.int64)
        found, (x, y) = [], xy[order].T.copy()
        void, lowest = np.full(len(xy), np.inf), np.full(len(xy), -1)
        for low, high in pairwise(limits):
            yield
            touched = self._touched(spans, x, y, low, high, radius)
            (point, *bottoms), between = self._between(touched, radius, height)
            void[order[point]], lowest[order[point]] = bottoms
            found.append(between)
        point, *rest = map(np.concatenate, zip(*found, strict=True))
        back = np.argsort(order[point], kind="stable")
        feet, highest, support, ceiling = (each[back] for each in rest)
        return Gaps(order[point[back]], feet, highest, support, ceiling, void, lowest)

    def _touched(
        self, spans: list[tuple[Array, Array, Array]], x: Array, y: Array, start: int, end: int, radius: float
    ) -> tuple[Array, Array, Array, Array, Array]:
        found = [(np.empty(0, int), np.empty(0), np.empty(0), np.empty(0, int), np.empty(0, int))]
        for (touching, table, _, under, over), (which, first, last) in zip(self._kinds, spans, strict=True):
            if len(kept := np.flatnonzero((last > start) & (first < end))):
                which, first = which[kept], np.maximum(first[kept], start)
                counts = np.minimum(last[kept], end) - first
                point = ranges(first, counts)
                rows, low, high = touching(np.repeat(table[:, which], counts, axis=1), x[point], y[point], radius)
                which = np.repeat(which, counts)[rows]
                found.append((point[rows], low, high, under[which], over[which]))
        point, low, high, under, over = map(np.concatenate, zip(*found, strict=True))
        return point, low, high, under, over

    def _between(self, touched: tuple[Array, ...], radius: float, height: float) -> tuple[tuple[Array, ...], ...]:
        """The gaps with no bottom, and the others."""
        point, low, high, under, over = touched
        if not len(point):
            return (point, low, under), (point, low, high, over, under)
        low, high = low - (height - radius), high - radius
        spacing = high.max() - low.min() + radius
        order = np.argsort((point - point.min()) * spacing + low)
        point, low, high, over = point[order], low[order], high[order], over[order]
        # At an edge, the tread and not the riser is the support.
        tops = (point - point[0]) * spacing + high + self.triangles.normals[:, 2][over] * (radius / 50_000)
        topmost = np.maximum.accumulate(np.where(tops == np.maximum.accumulate(tops), np.arange(len(tops)), 0))
        is_last = np.append(point[1:] != point[:-1], True)
        firsts = np.flatnonzero(np.roll(is_last, 1))
        voids = (point[firsts], low[firsts], under[order[firsts]])
        highest = np.where(is_last, np.inf, np.roll(low, -1))
        gap = np.flatnonzero(highest >= high[topmost])
        ceiling = np.where(is_last[gap], -1, under[order[(gap + 1) % len(order)]])
        return voids, (point[gap], high[topmost[gap]], highest[gap], over[topmost[gap]], ceiling)
