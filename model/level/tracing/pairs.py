"""Which parallel lines are the two faces of a wall."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ...errors import Reason, SetoutError
from ...solids.shapes.flat.polygons import across, along
from ...vectors import Array
from .bands import Band
from .lines import neighbours, seen_along

THINNEST, THICKEST = 0.03, 0.9
# The sine between the faces of one wall, as between chords of two arcs that were divided differently.
_SPLAY = 0.14
_SHORTEST = 0.008
# A long line this near a wall is a further layer of it, and two walls this near are the leaves of one.
_LAYER, _CAVITY, _LONG = 0.3, 0.16, 1.0
_MOST_ABREAST = 300


class Pairing:
    def __init__(self, lines: Array) -> None:
        a, b = neighbours(lines, THICKEST)
        ends, lengths = seen_along(lines, a, b)
        runs = ends[:, 1] - ends[:, 0]
        keep = np.abs(runs.imag) < _SPLAY * np.abs(runs)
        a, b, ends, lengths, runs = a[keep], b[keep], ends[keep], lengths[keep], runs[keep]
        shared = np.clip(ends.real, 0, lengths[:, None])
        apart = np.abs(ends.imag[:, :1] + (shared - ends.real[:, :1]) * (runs.imag / runs.real)[:, None])
        overlap, distance = np.ptp(shared, axis=1), apart.mean(axis=1)
        keep = (overlap > _SHORTEST) & (distance < THICKEST + 1e-4) & (np.ptp(apart, axis=1) < 0.3 * distance)
        # A thin pair counts for more than a thick one, and a long one for more than the jambs of a door.
        with np.errstate(all="ignore"):
            worth = np.minimum(overlap / distance, 2) * (1 + np.minimum(overlap, _LONG)) / (distance + 0.15)
        worth[distance < THINNEST - 1e-4] = 0
        self.lines: list[list[complex]] = lines.tolist()
        self._worth: dict[int, dict[int, float]] = defaultdict(dict)
        for one, other, value in zip(a[keep].tolist(), b[keep].tolist(), worth[keep].tolist(), strict=True):
            self._worth[one][other] = self._worth[other][one] = value

    def bands(self, sides: Sequence[int]) -> list[Band]:
        """`sides` has 1 for a line whose wall is known to be on its left, -1 for its right, and else 0."""
        return [band for way, family in self._families() for band in self._swept(way, family, sides)]

    def _run(self, line: int) -> complex:
        return self.lines[line][1] - self.lines[line][0]

    def _families(self) -> Iterator[tuple[complex, list[int]]]:
        """Lines that face each other, directly or through others, and all run one way."""
        seen = set()
        for first in sorted(self._worth, key=lambda line: -abs(self._run(line))):
            if first not in seen:
                seen.add(first)
                way, family = self._run(first) / abs(self._run(first)), [first]
                for line in family:
                    for other in self._worth[line].keys() - seen:
                        if abs(across(way, self._run(other))) < _SPLAY * abs(self._run(other)):
                            seen.add(other)
                            family.append(other)
                yield way, family

    def _swept(self, way: complex, family: list[int], sides: Sequence[int]) -> Iterator[Band]:
        origin = self.lines[family[0]][0]
        rays, upward = {}, {}
        starting, ending = defaultdict(list), defaultdict(list)
        for line in family:
            a, b = ((point - origin) / way for point in self.lines[line])
            upward[line] = sides[line] * (1 if a.real < b.real else -1)
            slope = (b.imag - a.imag) / (b.real - a.real)
            rays[line] = a.imag - slope * a.real, slope
            starting[min(a.real, b.real)].append(line)
            ending[max(a.real, b.real)].append(line)
        active: set[int] = set()
        stretches: dict[tuple[int, int], list[list[float]]] = defaultdict(list)
        for low, high in pairwise(sorted({*starting, *ending})):
            active.update(starting.get(low, ()))
            active.difference_update(ending.get(low, ()))
            if len(active) > _MOST_ABREAST:
                message = f"Over {_MOST_ABREAST} lines lie side by side. Choose the walls' layers only"
                raise SetoutError(Reason.OVER_LIMIT, message)
            if high - low > 1e-4:
                stack = sorted((rays[line][0] + rays[line][1] * (low + high) / 2, line) for line in active)
                for pair in self._matched(stack, upward):
                    if stretches[pair] and low - stretches[pair][-1][1] < _SHORTEST:
                        stretches[pair][-1][1] = high
                    else:
                        stretches[pair].append([low, high])
        for pair, found in stretches.items():
            for low, high in (each for each in found if each[1] - each[0] > _SHORTEST):
                middle = (low + high) / 2
                right, left = (rays[line][0] + rays[line][1] * middle for line in pair)
                own = sum(run if along(run, way) > 0 else -run for run in map(self._run, pair))
                own, centre = own / abs(own), origin + way * complex(middle, (left + right) / 2)
                yield Band(centre, own, [low - middle, high - middle], (left - right) / 2 * along(own, way), pair)

    def _matched(self, stack: list[tuple[float, int]], upward: dict[int, int]) -> list[tuple[int, int]]:
        """The best way to pair the lines that one cut across them meets, in order, with each in one pair at most."""
        totals, partners = [0.0], []
        for top, (level, line) in enumerate(stack):
            best, partner, worth = totals[top], -1, self._worth[line]
            for bottom in range(top - 1, max(top - 9, -1), -1):
                below, other = stack[bottom]
                if level - below > 1.2 * THICKEST:
                    break
                if upward[other] - upward[line] >= 0 and worth.get(other) and totals[bottom] + worth[other] > best:
                    best, partner = totals[bottom] + worth[other], bottom
            totals.append(best)
            partners.append(partner)
        pairs, top = [], len(stack) - 1
        while top > 0:
            if partners[top] >= 0:
                pairs.append([partners[top], top])
                top = partners[top]
            top -= 1
        return [(stack[bottom][1], stack[top][1]) for bottom, top in self._layered(stack, pairs[::-1], upward)]

    def _layered(
        self, stack: list[tuple[float, int]], pairs: list[list[int]], upward: dict[int, int]
    ) -> list[list[int]]:
        """Takes in the lines of plaster, cladding and cavities."""
        paired = {at for pair in pairs for at in pair}

        def is_layer(at: int, beside: int) -> bool:
            if not 0 <= at < len(stack) or at in paired or upward[stack[at][1]] == at - beside:
                return False
            distance = abs(stack[at][0] - stack[beside][0])
            return distance < THINNEST or (distance < _LAYER and abs(self._run(stack[at][1])) > _LONG)

        walls: list[list[int]] = []
        for pair in pairs:
            for side, step in ((0, -1), (1, 1)):
                while is_layer(pair[side] + step, pair[side]) and stack[pair[1]][0] - stack[pair[0]][0] < THICKEST / 2:
                    pair[side] += step
                    paired.add(pair[side])
            if walls and (under := stack[walls[-1][1]])[0] + _CAVITY > stack[pair[0]][0]:
                is_long = min(abs(self._run(line)) for line in (under[1], stack[pair[0]][1])) > _LONG
                if is_long and stack[pair[1]][0] - stack[walls[-1][0]][0] < THICKEST:
                    pair[0] = walls.pop()[0]
            walls.append(pair)
        return walls
