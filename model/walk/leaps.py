"""Leaps: from one brink, along a straight line seen from above, to another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..vectors import Array
from .arrays import Work, counting, dots, least_of_each, lengths
from .ground import Ground
from .player import Player
from .rests import SKIN
from .tiles import Brinks, Tile

# In seconds: what a player may be late by.
_LATE = 1 / 60
# For each region that might be reached, how many leaps are looked at closely.
_TRIES = 6
_BATCH = 1 << 17


class Ends(NamedTuple):
    """The brinks of several tiles. `tile` is an index, and `place` a number for each tile and region."""

    brinks: Brinks
    tile: Array
    place: Array

    @staticmethod
    def of(tiles: Sequence[Tile], chosen: Sequence[Array]) -> "Ends":
        parts = [tile.brinks.of(rows) for tile, rows in zip(tiles, chosen, strict=True)]
        brinks = Brinks(*map(np.concatenate, zip(*parts, strict=True)))
        index = np.repeat(np.arange(len(parts)), [len(part.node) for part in parts])
        return Ends(brinks, index, np.unique(index << 32 | brinks.region, return_inverse=True)[1])


def span(player: Player, rise: Array) -> Array:
    """The widest gap that it leaps, to an edge so much higher."""
    if not player.leap:
        return np.zeros_like(rise)
    return player.leap * np.minimum((1 + np.sqrt(np.maximum(1 - rise / player.hop, 0))) / 2, 2)


def leaps(ground: Ground, offs: Ends, ons: Ends, *, backward: bool = False) -> Work[tuple[Array, Array]]:
    """The rows of two brinks: one leap to each region that can be leapt to or, if `backward`, one from each."""
    player, skin = ground.player, SKIN * ground.player.radius
    off, on, gap, rise = yield from pairs(
        offs, ons, 2 * player.leap, -max(player.drop, player.step), player.jump + skin
    )
    effort = gap / (span(player, rise) + 2 * skin)
    kept = effort <= 1
    off, on, effort = off[kept], on[kept], effort[kept]
    kept = likeliest(offs, ons, off, on, effort)
    kept = kept[(yield from _have_room(ground, offs.brinks.feet[off[kept]], ons.brinks.feet[on[kept]]))]
    found, sought = [kept[:0]], offs.place[off] if backward else ons.place[on]
    # Of leaps that are alike, the one in the middle.
    places, count = offs.brinks.feet[off[kept]], np.maximum(np.bincount(sought[kept]), 1)
    middles = np.transpose([np.bincount(sought[kept], axis) / count for axis in places.T])
    effort[kept] += lengths(places - middles[sought[kept]]) / player.leap / 20
    while len(kept):
        # The easiest, and others spread evenly among the rest: those side by side tend to fail alike.
        kept = kept[np.lexsort((effort[kept], sought[kept]))]
        counts = np.bincount(sought[kept])
        place, nth = counting(counts)
        is_tried = nth % (counts[place] // (_TRIES * len(found) ** 2) + 1) == 0
        tried = kept[is_tried]
        _, works = yield from flights(ground, offs.brinks.of(off[tried]), ons.brinks.of(on[tried]))
        tried = tried[works]
        found.append(tried[least_of_each(sought[tried], effort[tried])])
        kept = kept[~is_tried & ~np.isin(place, sought[tried])]
    rows = np.concatenate(found)
    return off[rows], on[rows]


def pairs(offs: Ends, ons: Ends, widest: float, lowest: float, highest: float) -> Work[tuple[Array, ...]]:
    """The rows of the brinks that face each other, the gap between their edges, and the rise."""
    one, other, found = offs.brinks, ons.brinks, [(np.empty(0, int), np.empty(0, int))]
    # In strips, so that each batch is a small area with few brinks near it.
    order = np.lexsort((one.edge[:, 0], one.edge[:, 1] // widest))
    for start in range(0, len(order), 64):
        rows = order[start : start + 64]
        low, high = one.edge[rows].min(axis=0), one.edge[rows].max(axis=0)
        near = (other.edge >= low + np.array((-widest, -widest, lowest))).all(axis=1)
        near = np.flatnonzero(near & (other.edge <= high + np.array((widest, widest, highest))).all(axis=1))
        edges, its_edges = ((each - low).T.astype(np.float32) for each in (one.edge[rows], other.edge[near]))
        x, y = (its_edges[axis] - edges[axis][:, None] for axis in (0, 1))
        gaps, (out, its_out) = np.sqrt(x * x + y * y), (_outward(one, rows), _outward(other, near))
        facing = (x * out[0][:, None] + y * out[1][:, None] > gaps / 5) & (x * its_out[0] + y * its_out[1] < -gaps / 5)
        own, its = np.nonzero(facing & (gaps <= widest))
        found.append((rows[own], near[its]))
        yield
    off, on = map(np.concatenate, zip(*found, strict=True))
    ways = other.edge[on] - one.edge[off]
    kept = (ways[:, 2] >= lowest) & (ways[:, 2] <= highest)
    return off[kept], on[kept], lengths(ways[kept, :2]), ways[kept, 2]


def likeliest(offs: Ends, ons: Ends, off: Array, on: Array, effort: Array) -> Array:
    """Of those pairs, the easiest from each brink to each region, and to each brink from each region."""
    order, count = np.argsort(effort), len(offs.place) + len(ons.place)
    groups = (off * count + ons.place[on], on * count + offs.place[off])
    return order[np.union1d(*(np.unique(each[order], return_index=True)[1] for each in groups))]


class Air(NamedTuple):
    """Along each of some lines, end to end: the range that the feet may be in, and what ends it above."""

    line: Array
    along: Array
    low: Array
    high: Array
    ceiling: Array


def flights(ground: Ground, offs: Brinks, ons: Brinks) -> Work[tuple[Air, Array]]:
    """Whether the player, who can hold back in the air, gets from each brink to the other."""
    player, metre = ground.player, ground.metre
    air = yield from _air(ground, offs.feet, ons.feet, ground.cell * 2 / 3)
    line, firsts = air.line, np.flatnonzero(np.diff(air.line, prepend=-1))
    high = air.high - np.where(offs.crouches | ons.crouches, 0, player.height - player.lowest)[line]
    if not player.leap:
        return air._replace(high=high), np.zeros(len(firsts), dtype=bool)
    gravity, speed, peak = player.gravity(metre), player.air_speed(metre), offs.edge[:, 2] + player.hop

    def falling(depth: Array) -> Array:
        return np.sqrt(2 * np.maximum(depth, 0) / gravity)

    # Its head may meet the ceiling on the way up, and it falls from there.
    top = np.minimum(peak, high[firsts])
    whole = falling(peak - offs.feet[:, 2])[line]
    turn, top, peak = whole - falling(peak - top)[line], top[line], peak[line]
    earliest = np.where(high < top - SKIN * player.radius, turn + falling(top - high), 0)
    earliest = np.maximum(earliest, whole - falling(peak - air.low))
    latest = turn + falling(top - air.low)
    # Each line's times are put beyond the last one's, so that one pass finds how long it has been held up.
    apart = line * (earliest.max(initial=0) + air.along.max(initial=0) / speed + 1)
    times = np.maximum.accumulate(earliest - air.along / speed + apart) - apart + air.along / speed
    fails = (air.low > np.minimum(top, high)) | ((times + _LATE > latest) & (air.along > 0))
    fails |= is_walled(air)
    return air._replace(high=high), np.bincount(line, fails, len(firsts)) == 0


def is_walled(air: Air) -> Array:
    """Where the free range does not meet the one before it."""
    found = np.zeros(len(air.line), dtype=bool)
    found[1:] = (np.diff(air.line) == 0) & ((air.low[1:] > air.high[:-1]) | (air.low[:-1] > air.high[1:]))
    return found


def _have_room(ground: Ground, starts: Array, ends: Array) -> Work[Array]:
    """A first look, at so few points that it just cannot miss a wall."""
    air = yield from _air(ground, starts, ends, 2 * ground.player.radius, is_inner=True)
    fails = air.low > starts[air.line, 2] + ground.player.hop + ground.player.radius
    return np.bincount(air.line, fails | is_walled(air), len(starts)) == 0


def _air(ground: Ground, starts: Array, ends: Array, spacing: float, *, is_inner: bool = False) -> Work[Air]:
    ways = ends - starts
    runs = np.sqrt(dots(ways[:, :2], ways[:, :2]))
    pieces = np.ceil(runs / spacing).astype(np.int64) + (runs == 0)
    line, nth = counting(pieces + (-1 if is_inner else 1))
    shares = (nth + is_inner) / pieces[line]
    points = starts[line] + ways[line] * shares[:, None]
    low, high, ceiling = np.full(len(line), -np.inf), np.full(len(line), np.inf), np.full(len(line), -1)
    for start in range(0, len(points), _BATCH):
        for rows, site, gaps in (yield from ground.over(points[start : start + _BATCH, :2])):
            # The lowest gap that reaches up to the straight line.
            rows = rows + start
            heights, high[rows] = points[rows, 2] - ground.player.radius / 100, gaps.void
            above = np.flatnonzero((gaps.highest >= heights[gaps.point]) & (gaps.void < heights)[gaps.point])
            above = above[np.diff(gaps.point[above], prepend=-1) != 0]
            own = rows[gaps.point[above]]
            low[own], high[own] = gaps.feet[above], gaps.highest[above]
            ceiling[rows] = np.where(gaps.lowest < 0, -1, site.owner_of(gaps.lowest))
            ceiling[own] = np.where(gaps.ceiling[above] < 0, -1, site.owner_of(gaps.ceiling[above]))
    return Air(line, shares * runs[line], low, high, ceiling)


def _outward(brinks: Brinks, rows: Array) -> Array:
    ways = brinks.feet[rows, :2] - brinks.edge[rows, :2]
    return (ways / np.maximum(lengths(ways), SKIN**2)[:, None]).T.astype(np.float32)
