"""The places in a tile where a capsule comes to rest, and the moves between them."""

from typing import NamedTuple

import numpy as np

from ..vectors import Array
from .arrays import Work, counting, dots, least_of_each, lengths
from .columns import Columns, Gaps
from .plan import Plan
from .player import Player

# In radii. The capsule is this much smaller than it says, so that an exact fit passes in spite of float32 meshes.
SKIN = 1 / 1000
_BATCH = 32_768


class Moves(NamedTuple):
    """Each is a row of tails over a row of heads."""

    # Once for both ways.
    level: Array
    sloping: Array
    # Up or down from one footing to another, with how far the way rises above the tail and falls to the head.
    stepping: Array
    rise: Array
    fall: Array
    # Slides that leave the tile: the footing that each began on, over the rest at which it is last seen.
    leaving: Array
    # For each rest, the one that it slides to.
    landing: Array


def gaps_for(player: Player, columns: Columns, xy: Array) -> Work[Gaps]:
    skin = SKIN * player.radius
    return columns.gaps(xy, player.radius - skin, player.lowest - 2 * skin)


class Rests:
    """Sorted by sample, and then upward. A player that can crouch does."""

    def __init__(self, columns: Columns, player: Player, xy: Array, gaps: Gaps, below: Array | None = None) -> None:
        self.triangles, self.player, self.skin = columns.triangles, player, SKIN * player.radius
        triangles, radius = self.triangles, player.radius - self.skin
        kept = triangles.bears[gaps.support]
        if below is not None:
            kept &= gaps.feet < below[gaps.point] - self.skin
        # `feet` is the bottom of the capsule, and `highest` how high that could be before it met the `ceiling`.
        self.sample, self.feet, self.highest, self.support, self.ceiling = (each[kept] for each in gaps[:5])
        self.xy = xy[self.sample]

        self.contact = np.column_stack((self.xy, self.feet))
        aside = np.flatnonzero(np.abs(triangles.top[self.support] - self.feet) > self.skin / 100)
        self.contact[aside] = triangles.nearest(self.support[aside], self.contact[aside] + (0, 0, radius))
        self.height = self.contact[:, 2].copy()
        # Otherwise it hangs on an edge or a steep face, and slides off.
        self.stands = self.feet + radius - self.height >= radius * player.least_level
        self._on_floor = triangles.level[self.support] >= player.least_level
        self.gradient = triangles.gradient[self.support] * self._on_floor[:, None]
        # Out over an edge: lower than its floor's slope alone would have it.
        sag = radius * (1 - np.where(self._on_floor, triangles.level[self.support], 1))
        self.leans = self.stands & (np.abs(self.height - self.feet - sag) > self.skin)
        self.crouches = self.highest - self.feet < player.height - player.lowest

    @staticmethod
    def of(plan: Plan, player: Player) -> "Work[Rests]":
        xy, below = plan.samples(player.radius)
        gaps = yield from gaps_for(player, plan.columns, xy)
        return Rests(plan.columns, player, xy, gaps, below)

    def points(self, which: Array) -> Array:
        return np.column_stack((self.xy[which], self.feet[which]))

    def ground(self, which: Array, xy: Array) -> Array:
        """The height that the floor under each rest has, or would have, at a point nearby."""
        triangles, support = self.triangles, self.support[which]
        plane = np.clip(triangles.plane(support, xy), triangles.bottom[support], triangles.top[support])
        return np.where(self._on_floor[which], plane, self.height[which])

    def rise(self, lower: Array, upper: Array) -> Array:
        """The height of the step from one rest to another, leaving out what a slope gains on the way."""
        return self.height[upper] - self.ground(lower, self.contact[upper, :2])

    def is_slope(self, tails: Array, heads: Array) -> Array:
        """Whether the slopes at the two ends account for the change of height."""
        fits, slack = np.ones(len(tails), dtype=bool), 20 * self.skin
        # The feet alone would roll up a kerb, and the points of contact alone would miss one at the foot of a ramp.
        for way in (self.points(heads) - self.points(tails), self.contact[heads] - self.contact[tails]):
            first, second = (way[:, 2] - dots(self.gradient[end], way[:, :2]) for end in (tails, heads))
            fits &= (np.minimum(first, second) <= slack) & (np.maximum(first, second) >= -slack)
        return fits

    def moves(self, plan: Plan) -> Work[Moves]:
        """From footing to footing, however high or deep."""
        level, other = yield from self._facing(plan)
        level, other = self._bridged(level), self._bridged(other)
        tails, heads = other
        standing = self.stands[tails] & self.stands[heads]
        easy = standing & (np.abs(self.height[heads] - self.height[tails]) <= self.skin)
        tilted = self.gradient.any(axis=1)
        rest = np.flatnonzero(standing & ~easy & (tilted[tails] | tilted[heads]))
        easy[rest] = self.is_slope(tails[rest], heads[rest])
        yield
        start, end = tails[~easy], heads[~easy]
        # A hanging capsule counts as being where it would slide to.
        landing = self._landings(start, end)
        origin, target = landing[start], landing[end]
        is_leaving = self.stands[start] & ~self.stands[target] & (self.feet[end] < self.feet[start])
        kept = (origin != target) & self.stands[origin] & self.stands[target]
        leaving, (start, end, origin, target) = (
            np.array((start, target))[:, is_leaving],
            (each[kept] for each in (start, end, origin, target)),
        )
        yield
        rise = np.maximum(self.rise(origin, start), self.rise(origin, end))
        # Many ways lead from one footing to the same other.
        best = least_of_each(origin * len(self.feet) + target, rise)
        origin, target = origin[best], target[best]
        stepping = np.array((origin, target))
        return Moves(level, other[:, easy], stepping, rise[best], self.rise(target, origin), leaving, landing)

    def _bridged(self, moves: Array) -> Array:
        """Leaning out from both sides, it could otherwise cross a gap that it would fall through."""
        both = np.flatnonzero(self.leans[moves[0]] & self.leans[moves[1]])
        apart = lengths(self.contact[moves[0, both], :2] - self.contact[moves[1, both], :2])
        return np.delete(moves, both[apart > 2 * self.player.radius], axis=1)

    def _facing(self, plan: Plan) -> Work[tuple[Array, Array]]:
        """For each rest and each sample beside it, the one there whose gap it would move into. Level ones are apart."""
        firsts = np.flatnonzero(np.diff(self.sample, prepend=-1))
        counts, xy = np.diff(firsts, append=len(self.sample)), self.xy[firsts]
        one, other = plan.neighbours(xy, plan.square_at(xy))
        sample = np.repeat(np.arange(len(firsts)), counts)
        floor, slack, tilted = self.feet.min(initial=0), self.player.radius, self.gradient.any(axis=1)
        spacing = self.feet.max(initial=0) - floor + 2 * slack
        keys = sample * spacing + np.minimum(self.highest - floor, spacing * 0.999)
        plain = np.where(self.stands & ~self.leans & ~tilted, self.feet, np.nan)
        level, found = [np.empty((2, 0), dtype=np.int64)], [np.empty((2, 0), dtype=np.int64)]
        for start in range(0, len(one), _BATCH):
            yield
            here, beside = one[start : start + _BATCH], other[start : start + _BATCH]
            for is_back in (False, True):
                # Most often, the first rest here is level with the first one there, and so on.
                index, nth = counting(counts[here])
                there, tails = beside[index], firsts[here][index] + nth
                heads = firsts[there] + np.minimum(nth, counts[there] - 1)
                is_level = np.abs(plain[tails] - plain[heads]) <= self.skin
                if not is_back:
                    level.append(np.array((tails[is_level], heads[is_level])))
                    unmatched = np.bincount(index[is_level], minlength=len(here)) < counts[beside]
                    here, beside = beside[unmatched], here[unmatched]
                else:
                    is_level &= nth < counts[there]
                tails, there = tails[~is_level], there[~is_level]
                climb, rows = np.zeros(len(tails)), np.flatnonzero(tilted[tails])
                climb[rows] = dots(self.gradient[tails[rows]], xy[there[rows]] - self.xy[tails[rows]])
                heights = np.clip(self.feet[tails] + climb - slack - floor, 0, spacing * 0.99)
                heads = np.minimum(np.searchsorted(keys, there * spacing + heights), len(keys) - 1)
                kept = (sample[heads] == there) & (keys[heads] >= there * spacing + heights)
                kept &= self.feet[heads] <= self.highest[tails] + climb + slack
                found.append(np.array((tails[kept], heads[kept])))
        return np.hstack(level), np.hstack(found)

    def _landings(self, tails: Array, heads: Array) -> Array:
        """Where each rest slides to: the highest footing just below it or, failing that, straight downhill."""
        down = ~self.stands[tails] & (self.feet[heads] < self.feet[tails] - self.skin)
        tails, heads = tails[down], heads[down]
        fall = self.feet[tails] - self.feet[heads]
        steepness = fall / (lengths(self.xy[heads] - self.xy[tails]) + self.skin)
        best = least_of_each(tails, np.where(self.stands[heads], -1 / fall, 1 / steepness))
        landing = np.arange(len(self.feet))
        landing[tails[best]] = heads[best]
        while not np.array_equal(further := landing[landing], landing):
            landing = further
        return landing
