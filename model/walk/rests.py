"""The places where a capsule comes to rest, and the moves between them.

Over one point, each triangle forbids the capsule one range of heights. It rests at the bottom of each gap between them.
"""

import numpy as np

from ..vectors import Array
from .arrays import Lists, counting, dots, least_of_each, lengths
from .plan import BATCH, Plan
from .player import Player

# In cells. The capsule is this much smaller than it says, so that an exact fit passes in spite of float32 meshes.
SKIN = 1 / 300


class Rests:
    """Sorted by sample, and then upward."""

    def __init__(self, plan: Plan, player: Player, xy: Array, squares: Array) -> None:
        self.plan, self.player, self.skin = plan, player, SKIN * plan.cell
        triangles, radius = plan.triangles, player.radius - self.skin
        self._floor = triangles.bottom.min() - 2 * player.height
        self._range = triangles.top.max() + 2 * player.height - self._floor
        work = np.cumsum(plan.crowding[squares])
        batches = np.split(np.arange(len(xy)), np.flatnonzero(np.diff(work // (2 * BATCH))) + 1)
        found = zip(*(self._gaps(xy, squares, batch) for batch in batches), strict=True)
        # `feet` is the bottom of the capsule, and `highest` how high that could be before it met the `ceiling`.
        self.sample, self.feet, self.highest, self.support, self.ceiling = map(np.concatenate, found)
        self.xy, self.square = xy[self.sample], squares[self.sample]

        self.contact = np.column_stack((self.xy, self.feet))
        aside = np.flatnonzero(np.abs(triangles.top[self.support] - self.feet) > self.skin / 100)
        self.contact[aside] = triangles.nearest(self.support[aside], self.contact[aside] + (0, 0, radius))
        # Otherwise it hangs on an edge or a steep face, and slides off.
        self.stands = self.feet + radius - self.contact[:, 2] >= radius * player.least_level
        self.stands &= triangles.bears[self.support]
        self.leans = self.stands & (self.feet < self.contact[:, 2] - self.skin) & (plan.sizes[self.square] == 1)
        self._on_floor = triangles.level[self.support] >= player.least_level
        self.gradient = triangles.gradient[self.support] * self._on_floor[:, None]

    def points(self, which: Array) -> Array:
        return np.column_stack((self.xy[which], self.feet[which]))

    def apart(self, one: Array, other: Array) -> Array:
        x, y = self.xy.T.copy()
        return np.sqrt((x[one] - x[other]) ** 2 + (y[one] - y[other]) ** 2 + (self.feet[one] - self.feet[other]) ** 2)

    def under(self, mark: Array, depth: float) -> Array:
        """A marker's footings, best first: its own or, if it is too near a wall, those from which it is touched."""
        radius, sunk = self.player.radius, max(self.player.step, self.player.radius)
        close = np.flatnonzero(np.abs(self.xy[:, 0] - mark[0]) <= radius)
        apart, below = lengths(self.xy[close] - mark[:2]), mark[2] - self.feet[close]
        # Not one under the floor that the marker is on.
        kept = self.stands[close] & (apart <= radius) & (below >= -sunk) & (below <= depth)
        kept &= mark[2] <= self.highest[close] + self.player.height
        own = kept & (apart <= self.plan.cell / 8)
        kept = own if own.any() else kept
        return close[kept][np.argsort((apart + np.abs(below))[kept])]

    def straightened(self, points: Array) -> Array:
        """The path without the corners that can be cut."""
        bends = lengths(np.diff(points, 2, axis=0)) > self.skin
        points, parity = points[np.concatenate(([True], bends, [True]))[: len(points)]], 0
        untried = np.ones(len(points), dtype=bool)
        while untried[1:-1].any():
            corners, parity = np.arange(1 + parity, len(points) - 1, 2), 1 - parity
            if len(corners := corners[untried[corners]]):
                cut = corners[self._are_clear(points[corners - 1], points[corners + 1])]
                untried[corners], untried[cut - 1], untried[cut + 1] = False, True, True
                points, untried = np.delete(points, cut, axis=0), np.delete(untried, cut)
        return points

    def _are_clear(self, starts: Array, ends: Array) -> Array:
        """Whether the player can stand all along each straight line."""
        counts = np.ceil(lengths(ends - starts) * 2 / self.plan.cell).astype(np.int64) + 1
        line, nth = counting(counts)
        points = starts[line] + (ends - starts)[line] * ((nth + 0.5) / counts[line])[:, None]
        squares = self.plan.square_at(points[:, :2])
        rests = Rests(self.plan, self.player, points[:, :2], np.maximum(squares, 0))
        on_line = rests.stands & (np.abs(rests.feet - points[rests.sample, 2]) <= self.plan.cell / 8)
        return np.bincount(line[rests.sample[on_line]], minlength=len(counts)) == counts

    def ground(self, which: Array, xy: Array) -> Array:
        """The height that the floor under each rest has, or would have, at a point nearby."""
        triangles, support = self.plan.triangles, self.support[which]
        plane = np.clip(triangles.plane(support, xy), triangles.bottom[support], triangles.top[support])
        return np.where(self._on_floor[which], plane, self.contact[which, 2])

    def rise(self, lower: Array, upper: Array) -> Array:
        """The height of the step from one rest to another, leaving out what a slope gains on the way."""
        return self.contact[upper, 2] - self.ground(lower, self.contact[upper, :2])

    def moves(self, start_height: float, step: float, drop: float) -> tuple[Array, Array]:
        """The moves from rest to rest, standing at both. Those too high to matter, such as on walls, are left out."""
        tails, heads = self._facing(np.flatnonzero(self.contact[:, 2] <= self._highest_from(start_height, step)))
        # Leaning out from both sides, it could otherwise cross a gap that it would fall through.
        leaps = np.flatnonzero(self.leans[tails] & self.leans[heads])
        leaps = leaps[lengths(self.contact[tails[leaps], :2] - self.contact[heads[leaps], :2]) > 2 * self.player.radius]
        tails, heads = np.delete(tails, leaps), np.delete(heads, leaps)
        standing = self.stands[tails] & self.stands[heads]
        easy = standing & ~self.are_uneven(tails, heads)
        rest = np.flatnonzero(standing & ~easy)
        easy[rest] = self.is_slope(tails[rest], heads[rest])
        start, end = tails[~easy], heads[~easy]
        # A hanging capsule counts as being where it would slide to.
        landing = self._landings(start, end)
        kept = (landing[start] != landing[end]) & self.stands[landing[start]] & self.stands[landing[end]]
        start, end = start[kept], end[kept]
        origin, target = landing[start], landing[end]
        kept = np.maximum(self.rise(origin, start), self.rise(origin, end)) <= step + self.skin
        kept &= self.rise(target, origin) <= max(drop, step) + self.skin
        return np.append(tails[easy], origin[kept]), np.append(heads[easy], target[kept])

    def are_uneven(self, tails: Array, heads: Array) -> Array:
        heights = self.contact[:, 2].copy()
        return np.abs(heights[heads] - heights[tails]) > self.skin

    def is_slope(self, tails: Array, heads: Array) -> Array:
        """Whether the slopes at the two ends account for the change of height."""
        fits, slack = np.ones(len(tails), dtype=bool), 20 * self.skin
        # The feet alone would roll up a kerb, and the points of contact alone would miss one at the foot of a ramp.
        for way in (self.points(heads) - self.points(tails), self.contact[heads] - self.contact[tails]):
            first, second = (way[:, 2] - dots(self.gradient[end], way[:, :2]) for end in (tails, heads))
            fits &= (np.minimum(first, second) <= slack) & (np.maximum(first, second) >= -slack)
        return fits

    def _gaps(self, xy: Array, squares: Array, batch: Array) -> tuple[Array, ...]:
        self.plan.pause()
        triangles, radius = self.plan.triangles, self.player.radius - self.skin
        index, which = self.plan.touching(xy[batch], squares[batch], radius)
        low, high = triangles.touched(which, xy.take(batch[index], axis=0), radius)
        low -= self.player.height - 2 * self.skin - radius
        hit = np.flatnonzero(high > low)
        hit = hit[np.argsort(index[hit] * self._range + low[hit])]
        index, which, low, high = index[hit], which[hit], low[hit], high[hit] - radius
        # At an edge, the tread and not the riser is the support.
        tops = index * self._range + high + triangles.level[which] * triangles.bears[which] * (self.skin / 100)
        topmost = np.maximum.accumulate(np.where(tops == np.maximum.accumulate(tops), np.arange(len(tops)), 0))
        last = np.diff(index, append=-1) != 0
        highest, ceiling = np.where(last, np.inf, np.roll(low, -1)), np.where(last, -1, np.roll(which, -1))
        gap = highest >= high[topmost]
        return batch[index[gap]], high[topmost[gap]], highest[gap], which[topmost[gap]], ceiling[gap]

    def _highest_from(self, height: float, step: float) -> float:
        """No climb from that height can pass the first range of heights, deeper than a step, that has no floor."""
        triangles = self.plan.triangles
        floors = np.flatnonzero(np.bincount(self.support[self.stands]))
        floors = floors[np.argsort(triangles.bottom[floors])]
        tops = np.maximum.accumulate(np.append(height, triangles.top[floors])) + step + 20 * self.skin
        return float(tops[np.argmax(np.append(triangles.bottom[floors], np.inf) > tops)])

    def _facing(self, chosen: Array) -> tuple[Array, Array]:
        """For each of those rests and each sample beside it, the one there whose gap it would move into."""
        _, firsts, sample = np.unique(self.sample[chosen], return_index=True, return_inverse=True)
        xy, feet, highest = self.xy[chosen[firsts]], self.feet[chosen], self.highest[chosen]
        one, other = self.plan.neighbours(xy, self.square[chosen[firsts]])
        rests, slack, sloping = Lists.of(sample, len(xy)), self.player.radius, self.gradient[chosen].any(axis=1)
        keys = sample * self._range + np.minimum(highest - self._floor, self._range * 0.999)
        found = [(one[:0], one[:0])]
        for start in range(0, len(one), BATCH):
            self.plan.pause()
            index, tails = rests.each(one[start : start + BATCH])
            there, climb, tilted = other[start + index], np.zeros(len(tails)), np.flatnonzero(sloping[tails])
            climb[tilted] = dots(self.gradient[chosen[tails[tilted]]], xy[there[tilted]] - xy[sample[tails[tilted]]])
            heights = np.clip(feet[tails] + climb - slack - self._floor, 0, self._range * 0.99)
            heads = np.minimum(np.searchsorted(keys, there * self._range + heights), len(keys) - 1)
            kept = (sample[heads] == there) & (feet[heads] <= highest[tails] + climb + slack)
            found.append((chosen[tails[kept]], chosen[heads[kept]]))
        tails, heads = map(np.concatenate, zip(*found, strict=True))
        return tails, heads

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
