"""The regions that the player gets to from a start, and the way to any footing in them."""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection
from itertools import count

import numpy as np

from ..vectors import Array, Vec3
from .arrays import Work, lengths, path_to
from .ground import Ground, Link, Place
from .leaps import Ends, leaps
from .tiles import CROUCH, DETOURS, LEAP, MOVES, WALK, Tile

Searched = tuple[Array, Array, Array, Array]
# In tiles. A way is searched in stages that know nothing of the one before, so that an edit undoes only one.
_STAGE = 4


class Flood:
    """It leaps only to where no other way leads: each leap has to be tried against the geometry."""

    def __init__(self, ground: Ground, tile: Tile, node: int, beside: "Flood | None" = None) -> None:
        """It keeps out of where the flood `beside` it has been."""
        self.ground, self._node, self._start = ground, node, tile.points[node]
        self._barred = beside._came if beside else {}
        self.regions: dict[Tile, set[int]] = defaultdict(set)
        self._came: dict[Place, tuple[Place, Link] | None] = {}
        self._totals: dict[Place, float] = {}
        self._searched: dict[Place, Searched] = {}
        self._turns = count()
        first = Place(tile, int(tile.region[node]))
        self._waiting: list[tuple[float, int, Place, Vec3, tuple[Place, Link] | None]] = [
            (0.0, -1, first, tuple(tile.points[node].tolist()), None)
        ]

    def spread(self, until: Collection[Place] | None) -> Work[None]:
        """As far as it goes, or until it has come to all of these."""
        wanted, new = set(until or ()), defaultdict(set)
        while self._waiting and (wanted or until is None):
            total, _, place, spot, came = heapq.heappop(self._waiting)
            if place not in self._came:
                self._came[place], self._totals[place] = came, total
                self.regions[place.tile].add(place.region)
                new[place.tile].add(place.region)
                wanted.discard(place)
                for link in (yield from self.ground.links(place.tile)).get(place.region, ()):
                    self._offer(place, spot, link)
                yield
            if not self._waiting and self.ground.player.leap and (wanted or until is None):
                for tile, regions in new.items():
                    for region, link in (yield from self._leaps_from(tile, frozenset(regions))):
                        self._offer(Place(tile, region), tuple(tile.points[link.tails[0]].tolist()), link)
                new.clear()

    def reaches(self, tile: Tile, nodes: Array) -> Array:
        return np.isin(tile.region[nodes], list(self.regions.get(tile, ())))

    def way_to(self, tile: Tile, node: int) -> Work[tuple[Array, list[str]]]:
        """The points from the start, and the move from each to the next."""
        place: Place | None = Place(tile, int(tile.region[node]))
        chain = []
        while place:
            chain.append(place)
            place = came[0] if (came := self._came[place]) else None
        tiles: set[Tile] = set()
        for place in reversed(chain):
            is_afresh = place.tile not in tiles and len(tiles) % _STAGE == 0
            tiles.add(place.tile)
            if place not in self._searched:
                self._searched[place] = yield from place.tile.search(place.region, *self._seeds(place, is_afresh))
        points, kinds, crouches = [], [], []
        for place in chain:
            nodes, _, before, moves = self._searched[place]
            path = path_to(int(np.searchsorted(nodes, node)), before)
            points.append(place.tile.points[nodes[path]])
            crouches.append(place.tile.crouches[nodes[path]])
            kinds.append(moves[path])
            if came := self._came[place]:
                link = came[1]
                rows = np.flatnonzero(link.heads == nodes[path[0]])
                node, kinds[-1][0] = int(link.tails[rows[self._offers(*came)[rows].argmin()]]), MOVES.index(link.move)
        way, kind, low = (np.concatenate(each[::-1]) for each in (points, kinds, crouches))
        # Where tiles meet, a footing is in both.
        kept = np.append(True, lengths(np.diff(way, axis=0)) > self.ground.cell / 100)
        way, kind, low = way[kept], kind[kept][1:], low[kept]
        kind[(kind == MOVES.index(WALK)) & (low[1:] | low[:-1])] = MOVES.index(CROUCH)
        return way, [MOVES[each] for each in kind.tolist()]

    def _offer(self, place: Place, spot: Vec3, link: Link) -> None:
        if link.to not in self._came and link.to not in self._barred:
            apart, nearest = min((math.dist(spot, each), each) for each in link.spots)
            total = self._totals[place] + apart + DETOURS[link.move] * self.ground.player.radius
            heapq.heappush(self._waiting, (total, next(self._turns), link.to, nearest, (place, link)))

    def _offers(self, place: Place, link: Link) -> Array:
        nodes, total, _, _ = self._searched[place]
        apart = lengths(link.to.tile.points[link.heads] - place.tile.points[link.tails])
        return total[np.searchsorted(nodes, link.tails)] + apart

    def _seeds(self, place: Place, is_afresh: bool) -> tuple[Array, Array]:
        if not (came := self._came[place]):
            return np.array([self._node]), np.zeros(1)
        # Rounded, so that an edit earlier on the way seldom has this search done again.
        offers = lengths(place.tile.points[came[1].heads] - self._start) if is_afresh else self._offers(*came)
        step = self.ground.player.radius
        return came[1].heads, np.round((offers - offers.min()) / step) * step

    def _leaps_from(self, tile: Tile, regions: frozenset[int]) -> Work[list[tuple[int, Link]]]:
        own = np.flatnonzero(np.isin(tile.brinks.region, list(regions)))
        if not len(own):
            return []
        ground = self.ground
        tiles = yield from ground.near(tile, ground.reach)
        name = (LEAP, tile, regions, tuple(frozenset(self.regions.get(each, ())) for each in tiles))
        if name not in ground.known:
            offs = Ends.of([tile], [own])
            ons = Ends.of(tiles, [~self.reaches(each, each.brinks.node) for each in tiles])
            found = []
            for off, on in zip(*(yield from leaps(ground, offs, ons)), strict=True):
                link = Link.of(tiles[ons.tile[on]], LEAP, offs.brinks.node[[off]], ons.brinks.node[[on]])
                found.append((int(offs.brinks.region[off]), link))
            margin = tile.site.half + ground.reach
            ground.known[name] = (found, tile.site.centre[:2] + np.array(((-margin,), (margin,))))
        return ground.known[name][0]  # type: ignore[no-any-return]
