"""The cells that outlines divide the floor into, and which outlines cover each."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ....geometry.arrays import components, overlapping_boxes, tolerance_for
from ....vectors import Array
from ...brep.contacts import CLEARANCE
from ...brep.topology import Defect, cycles
from .noding import flat, noded
from .polygons import Outline, holds, sides_of

OUTSIDE = 0


class Cover(NamedTuple):
    """What an outline stands for: a kind of thing, which one, and which part of that."""

    kind: str
    owner: int
    part: int = 0


class Side(NamedTuple):
    """A side of an outline, which lies to its left."""

    cover: Cover
    start: complex
    end: complex


def sides_around(outlines: Iterable[tuple[Cover, Outline]]) -> list[Side]:
    return [Side(cover, start, end) for cover, ring in outlines for start, end in sides_of(ring)]


class Arrangement:
    """Edges come in pairs: `edge ^ 1` runs the other way. An edge's cell is on its left."""

    def __init__(self, sides: Sequence[Side], runs: Array | None = None, owners: Array | None = None) -> None:
        """`runs` are the starts and ends of pieces of the sides, if those are divided already."""
        self.sides = sides
        if runs is None or owners is None:
            runs, owners = np.array([side[1:] for side in sides]), np.arange(len(sides))
        # A solid on these cells is flat within the first. What is nearer than the second would touch in it.
        self.flatness = tolerance_for(flat(runs))
        self.tolerance = (2 * CLEARANCE + 2) * self.flatness
        numbers = 2 * np.arange(len(runs))
        points, tails, heads, origins = noded(runs.ravel(), numbers, numbers + 1, self.tolerance)
        toggles = self._keep_edges(points, tails, heads, owners[origins])
        self._trace_cells()
        self.covers = self._covers(toggles)

    def refined(self, outlines: Iterable[tuple[Cover, Outline]], cells: Mapping[int, Cover]) -> "Arrangement":
        """With more outlines, and with those of some of its own cells."""
        edges = [(edge, cover) for cell, cover in cells.items() for loop in self.loops[cell] for edge in loop]
        added = [Side(cover, self.tails[edge], self.tails[edge ^ 1]) for edge, cover in edges] + sides_around(outlines)
        old = self.points[self.vertices[np.column_stack((self.side_edges, self.side_edges ^ 1))]]
        runs = np.concatenate((old, [side[1:] for side in added]))
        owners = np.concatenate((self.edge_sides, len(self.sides) + np.arange(len(added))))
        return Arrangement([*self.sides, *added], runs, owners)

    def ring(self, loop: Sequence[int]) -> Outline:
        return [self.tails[edge] for edge in loop]

    def longest_sides(self, kind: str) -> dict[int, Side]:
        """For each edge that runs along sides of this kind, the longest of them."""
        sizes = np.array([abs(side.end - side.start) * (side.cover.kind == kind) for side in self.sides])
        rows = np.flatnonzero(sizes[self.edge_sides])
        rows = rows[np.argsort(sizes[self.edge_sides[rows]], kind="stable")]
        pairs = zip(self.side_edges[rows].tolist(), self.edge_sides[rows].tolist(), strict=True)
        return {edge: self.sides[side] for edge, side in pairs}

    def regions(self, cells: set[int]) -> Iterator[list[Outline]]:
        """Each connected part of these cells together, as an outline and its holes."""
        edges = (edge for cell in sorted(cells) for loop in self.loops[cell] for edge in loop)
        pending = dict.fromkeys(edge for edge in edges if self.cells[edge ^ 1] not in cells)
        loops = []
        while pending:
            loop, edge = [], next(iter(pending))
            while edge in pending:
                del pending[edge]
                loop.append(edge)
                edge = self.onward[edge]
                while self.cells[edge ^ 1] in cells:
                    edge = self.onward[edge ^ 1]
            loops.append(loop)
        if len(loops) == 1:
            yield [self.ring(loops[0])]
            return
        areas = [self._area(loop) for loop in loops]
        found = [[self.ring(loop)] for area, loop in sorted(zip(areas, loops, strict=True)) if area > 0]
        for hole in (self.ring(loop) for area, loop in zip(areas, loops, strict=True) if area < 0):
            next(rings for rings in found if holds(rings[:1], (hole[0] + hole[1]) / 2)).append(hole)
        yield from found

    def _area(self, loop: list[int]) -> float:
        first = self.tails[loop[0]]
        return sum(((self.tails[edge] - first).conjugate() * (self.tails[edge ^ 1] - first)).imag for edge in loop) / 2

    def _keep_edges(self, points: Array, tails: Array, heads: Array, owners: Array) -> list[set[Cover]]:
        """Returns the outlines that each pair of edges leads into or out of."""
        keys, pairs = np.unique((np.minimum(tails, heads) << 32) | np.maximum(tails, heads), return_inverse=True)
        toggles: list[set[Cover]] = [set() for _ in keys]
        for pair, side in zip(pairs.tolist(), owners.tolist(), strict=True):
            toggles[pair] ^= {self.sides[side].cover}
        # An outline with no width runs there and back.
        real = np.array([bool(each) for each in toggles], bool)
        if not real.any():
            raise Defect("it has no width")
        kept = real[pairs]
        self.points = points
        self.vertices: Array = np.column_stack((keys[real] >> 32, keys[real] & 0xFFFFFFFF)).ravel()
        self.tails: Outline = points[self.vertices].tolist()
        # Row by row, an edge and a side that it runs along.
        self.side_edges: Array = (2 * (np.cumsum(real) - 1)[pairs] + (tails > heads))[kept]
        self.edge_sides: Array = owners[kept]
        return [each for each in toggles if each]

    def _trace_cells(self) -> None:
        vertices, twins = self.vertices, np.arange(len(self.vertices)) ^ 1
        tails, heads = self.points[vertices], self.points[vertices[twins]]
        around = np.lexsort((np.angle(heads - tails), vertices))
        hubs, before = vertices[around], np.arange(-1, len(around) - 1)
        firsts = np.flatnonzero(np.diff(hubs, prepend=-1))
        before[firsts] = np.append(firsts[1:], len(around)) - 1
        onward = np.empty_like(around)
        onward[around ^ 1] = around[before]
        order, starts = cycles(onward)
        first = np.repeat(tails[order[starts[:-1]]], np.diff(starts))
        areas = np.add.reduceat(((tails[order] - first).conjugate() * (heads[order] - first)).imag, starts[:-1]) / 2
        edges = order.tolist()
        loops = [edges[start:end] for start, end in zip(starts[:-1].tolist(), starts[1:].tolist(), strict=True)]
        outers, rims = np.flatnonzero(areas > 0), np.flatnonzero(areas <= 0)
        cells = np.zeros(len(loops), np.intp)
        cells[outers] = 1 + np.arange(len(outers))
        if len(rims) > 1:
            islands = components(len(self.points), vertices, vertices[twins])[vertices[order[starts[:-1]]]]
            low, high = (each.reduceat(flat(tails[order]), starts[:-1]) for each in (np.minimum, np.maximum))
            i, j = overlapping_boxes(low[rims], low[rims], low[outers], high[outers])
            for rim, outer in sorted(zip(rims[i].tolist(), outers[j].tolist(), strict=True), key=lambda p: areas[p[1]]):
                if cells[rim] == OUTSIDE and islands[rim] != islands[outer]:
                    cells[rim] = cells[outer] * holds([self.ring(loops[outer])], self.tails[loops[rim][0]])
        # For each cell, the edges of its outline and then those of its holes.
        self.loops: list[list[list[int]]] = [[], *([loops[outer]] for outer in outers.tolist())]
        for rim in rims.tolist():
            self.loops[cells[rim]].append(loops[rim])
        by_edge = np.empty_like(order)
        by_edge[order] = np.repeat(cells, np.diff(starts))
        self.cells: list[int] = by_edge.tolist()
        self.onward: list[int] = onward.tolist()
        self.areas: list[float] = np.bincount(cells, areas).tolist()

    def _covers(self, toggles: list[set[Cover]]) -> list[frozenset[Cover]]:
        covers: dict[int, frozenset[Cover]] = {OUTSIDE: frozenset()}
        pending = [OUTSIDE]
        for cell in pending:
            for loop in self.loops[cell]:
                for edge in loop:
                    if (other := self.cells[edge ^ 1]) not in covers:
                        covers[other] = covers[cell] ^ toggles[edge >> 1]
                        pending.append(other)
        return [covers[cell] for cell in range(len(self.loops))]
