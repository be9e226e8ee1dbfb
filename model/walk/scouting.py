"""Where the player is stuck on the way to a goal, and why.

A scout works back from the goal, tile by tile, along the way that asks least of what the player cannot do. The cause
is the first thing on that way, seen from the start, that the player cannot do.
"""

import heapq
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

import numpy as np

from ..vectors import Array, vec3
from .arrays import Work, lengths, path_to
from .causes import LOW, NO_WAY, STEP, Cause, Scout, in_the_way
from .flood import Flood
from .ground import Place
from .leaps import Ends, flights, is_walled, leaps, likeliest, pairs, span
from .meshes import enclosing
from .rests import SKIN
from .tiles import Tile

# How many tiles are searched for one goal, before a way is found and after.
_MOST_SEARCHED, _MOST_COMPARED = 256, 24
# In footings. Scouts that have not been asked for longest are let go.
_MOST_HELD = 1_000_000
_MOST_GAPS = 200


class Stuck(NamedTuple):
    tile: Tile
    node: int
    cause: Cause


class Scouting:
    """For a flood that has spread as far as it goes."""

    def __init__(self, flood: Flood, goals: Iterable[Place]) -> None:
        self._goals = {place for place in goals if place.region not in flood.regions.get(place.tile, ())}
        self._flood, self._ground, self._player = flood, flood.ground, flood.ground.player
        self._found: dict[Place, Stuck | None] = {}
        # Regions to which not even the scout finds a way.
        self._sealed: set[Place] = set()

    def stuck_before(self, goal: Array, tile: Tile | None, footings: Array) -> Work[Stuck]:
        """`footings` are the player's own at the goal, if it has any."""
        around = enclosing(self._ground.source, goal + np.array((0, 0, self._player.lowest / 8)))
        if tile is None or around is not None:
            return Stuck(*self._nearest_to(goal), Cause(NO_WAY, "GOAL", () if around is None else (around,)))
        place = Place(tile, int(tile.region[footings[0]]) if len(footings) else -1 - len(self._found))
        self._goals.discard(place)
        if place not in self._found and place not in self._sealed:
            ends = (yield from self._scout(tile)).under(goal, self._player.height / 2)[:1]
            if not len(ends):
                return Stuck(*self._nearest_to(goal), Cause(NO_WAY, "GOAL"))
            self._found[place] = found = yield from self._search(tile, ends)
            if found and len(footings) and self._goals:
                # What keeps the player from this goal keeps it from those that it would go on to.
                onward = Flood(self._ground, tile, int(footings[0]), self._flood)
                yield from onward.spread(self._goals)
                met = {each for each in self._goals if each.region in onward.regions.get(each.tile, ())}
                self._found |= dict.fromkeys(met, found)
                self._goals -= met
        if found := self._found.get(place):
            return found
        tile, node = self._nearest_to(goal)
        return Stuck(tile, node, in_the_way(tile.site, tile.points[node], goal))

    def _scout(self, tile: Tile) -> Work[Scout]:
        scouts = self._ground.scouts
        scouts[tile] = scouts.pop(tile) if tile in scouts else (yield from Scout.of(tile, self._ground.cell))
        while len(scouts) > 2 and sum(len(each.points) + 1000 for each in scouts.values()) > _MOST_HELD:
            del scouts[next(iter(scouts))]
        return scouts[tile]

    def _search(self, first: Tile, ends: Array) -> Work[Stuck | None]:
        ground, turns = self._ground, count()
        reached = np.array([tile.site.centre for tile in self._flood.regions])
        # What each tile's footings are known to cost, the player's regions that they are in, and what is to be tried.
        totals: dict[Tile, Array] = {}
        beyond: dict[Tile, set[int]] = {}
        lately: dict[Tile, set[int]] = {}
        offered: dict[Tile, list[tuple[Array, Array]]] = {first: [(ends, np.zeros(1))]}
        waiting, best, stuck, left = [(0.0, -1, 0.0, first)], np.inf, None, _MOST_SEARCHED

        def offer(tile: Tile, nodes: Array, costs: Array) -> None:
            better = costs < totals[tile][nodes] - 40 * ground.cell if tile in totals else np.isfinite(costs)
            if better.any():
                offered.setdefault(tile, []).append((nodes[better], costs[better]))
                least = float(costs[better].min())
                further = max(lengths(reached - tile.site.centre).min() - 1.5 * ground.width, 0)
                heapq.heappush(waiting, (least + 2 * further, next(turns), least, tile))

        while waiting and left > 0:
            _, _, least, tile = heapq.heappop(waiting)
            if tile in offered and least < best:
                scout, left = (yield from self._scout(tile)), left - 1
                total = totals.setdefault(tile, np.full(len(scout.points), np.inf))
                nodes, costs = map(np.concatenate, zip(*offered.pop(tile), strict=True))
                cost, found = yield from self._within(scout, total, nodes, costs, best)
                met = scout.twins[1, total[scout.twins[0]] < np.inf]
                met = set(np.unique(tile.region[met]).tolist()).difference(self._flood.regions.get(tile, ()))
                lately.setdefault(tile, set()).update(met.difference(beyond.setdefault(tile, set())))
                beyond[tile] |= met
                if cost < best:
                    best, stuck, left = cost, found, min(left, _MOST_COMPARED)
                near = scout.points[scout.outer[total[scout.outer] < best]]
                for other in (yield from ground.beside(tile)):
                    if not (tile.site.apron and other.site.apron) or (other.site.depths(near) > 0).any():
                        its_scout = yield from self._scout(other)
                        own, its = scout.meeting(its_scout)
                        # Dearer the further in, so that the other tile follows the way for as long as it can see it.
                        deeper = np.maximum(other.site.depths(its_scout.points[its]) + 8 * ground.cell, 0)
                        apart = lengths(scout.points[own] - its_scout.points[its])
                        offer(other, its, total[own] + apart + 2 * np.minimum(deeper, 16 * ground.cell))
            if not waiting and stuck is None and self._player.leap:
                for tile, edge in (yield from self._leaps_into(lately, beyond)):
                    apart = lengths((yield from self._scout(tile)).points - edge)
                    offer(tile, np.flatnonzero(apart <= self._player.radius), apart[apart <= self._player.radius])
                lately = {}
        if stuck is None and not waiting:
            self._sealed.update(Place(tile, region) for tile, regions in beyond.items() for region in regions)
        # Across a pit, the way through it is seldom the one that was meant.
        gap, excess = yield from self._gap(beyond)
        return gap if gap and (stuck is None or (self._player.leap and 400 * excess < best)) else stuck

    def _within(
        self, scout: Scout, total: Array, seeds: Array, offers: Array, best: float
    ) -> Work[tuple[float, Stuck | None]]:
        """Lowers what each footing costs. Returns the least of one that the player has reached, if it is the best."""
        twin = np.full(len(total), -1)
        own, its = scout.twins[:, self._flood.reaches(scout.tile, scout.twins[1])]
        twin[own] = its
        by = yield from scout.backward.search(total, seeds, offers, 60 * self._ground.cell, twin >= 0)
        if not len(own) or (least := total[own].min()) >= best:
            return np.inf, None
        node = own[total[own].argmin()]
        path = path_to(node, scout.backward.tails(by))[::-1]
        return least, Stuck(scout.tile, int(twin[node]), scout.cause(path))

    def _brinks(self, beyond: dict[Tile, set[int]]) -> Work[tuple[list[Tile], list[Array]]]:
        """The tiles within a leap of some regions, and which of their brinks are in those regions."""
        tiles: dict[Tile, None] = {}
        for tile in beyond:
            tiles |= dict.fromkeys((yield from self._ground.near(tile, self._ground.reach)))
        return list(tiles), [np.isin(tile.brinks.region, list(beyond.get(tile, ()))) for tile in tiles]

    def _leaps_into(self, lately: dict[Tile, set[int]], beyond: dict[Tile, set[int]]) -> Work[list[tuple[Tile, Array]]]:
        """Edges from which the player would leap into those regions, if only it could get to them."""
        tiles, inside = yield from self._brinks({tile: regions for tile, regions in lately.items() if regions})
        if not tiles:
            return []
        known = ([*beyond.get(tile, ()), *self._flood.regions.get(tile, ())] for tile in tiles)
        others = [~np.isin(tile.brinks.region, own) for tile, own in zip(tiles, known, strict=True)]
        offs = Ends.of(tiles, others)
        rows, _ = yield from leaps(self._ground, offs, Ends.of(tiles, inside), backward=True)
        return [(tiles[offs.tile[row]], offs.brinks.edge[row]) for row in rows]

    def _gap(self, beyond: dict[Tile, set[int]]) -> Work[tuple[Stuck | None, float]]:
        """The leap into those regions that is missed by least, and by how much."""
        player, (tiles, inside) = self._player, (yield from self._brinks(beyond))
        offs = Ends.of(tiles, [self._flood.reaches(tile, tile.brinks.node) for tile in tiles])
        ons, widest = Ends.of(tiles, inside), self._ground.reach - 2 * player.radius
        off, on, gap, rise = yield from pairs(
            offs, ons, widest, -player.height - player.drop, player.jump + player.height
        )
        faults = (gap - span(player, np.minimum(rise, player.jump)), rise - player.climb, -rise - player.drop)
        excess = np.maximum(faults, 0).sum(axis=0) + gap / 1000
        kept = likeliest(offs, ons, off, on, excess)
        kept = kept[np.argsort(excess[kept])[:_MOST_GAPS]]
        one, other = offs.brinks.of(off[kept]), ons.brinks.of(on[kept])
        air, _ = yield from flights(self._ground, one, other)
        top = np.maximum(one.edge[:, 2], other.edge[:, 2]) + player.step
        is_open = np.bincount(air.line, is_walled(air) | (air.low > top[air.line]), len(kept)) == 0
        if not is_open.any():
            return None, np.inf
        line = is_open.argmax()
        row, place, blamed = kept[line], vec3(other.edge[line]), (int(other.owner[line]), int(one.owner[line]))
        ceilings = np.flatnonzero((air.line == line) & (air.ceiling >= 0))
        is_out_of_reach = faults[0][row] > 0 or player.jump < rise[row] <= player.step
        if is_out_of_reach or not (max(faults[1][row], faults[2][row]) > 0 or len(ceilings)):
            cause = Cause(NO_WAY, "GAP", blamed, place, float(gap[row]), float(rise[row]))
        elif faults[1][row] > 0:
            cause = Cause(STEP, "", blamed[:1], place, float(rise[row]))
        elif faults[2][row] > 0:
            cause = Cause(NO_WAY, "DROP", blamed[1:], place, -float(rise[row]))
        else:
            lowest = ceilings[air.high[ceilings].argmin()]
            height = float(air.high[lowest] + player.height - one.edge[line, 2] - 2 * SKIN * player.radius)
            # The lowest arc that is as long: one that is cut short at its top, from where the player falls.
            tops = np.linspace(max(rise[row], 0), player.hop, 100)
            shares = 1 - np.sqrt(1 - tops / player.hop) + np.sqrt((tops - rise[row]) / player.hop)
            top = tops[min(int(np.searchsorted(shares * player.leap / 2, gap[row])), 99)]
            cause = Cause(LOW, "LEAP", (int(air.ceiling[lowest]),), None, height, needed=player.height + float(top))
        return Stuck(tiles[offs.tile[off[row]]], int(one.node[line]), cause), float(excess[row])

    def _nearest_to(self, goal: Array) -> tuple[Tile, int]:
        least, found = np.inf, []
        bounds = {tile: -tile.site.depths(goal[None])[0] - self._ground.width / 8 for tile in self._flood.regions}
        for tile in sorted(bounds, key=bounds.__getitem__):
            if bounds[tile] < least:
                nodes = np.flatnonzero(self._flood.reaches(tile, np.arange(len(tile.points))))
                # A storey up or down is further than it looks.
                apart = lengths((tile.points[nodes] - goal) * (1, 1, 2))
                if apart.min() < least:
                    least, found = apart.min(), [(tile, int(nodes[apart.argmin()]))]
        return found[0]
