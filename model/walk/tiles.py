"""One square of the level: the footings in it, in regions that the player walks freely, and the moves between them."""

from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from ..vectors import Array
from .arrays import Graph, Work, codes, components, finish, least_of_each, lengths
from .columns import Columns, Grid
from .plan import GATE, Plan
from .player import Player
from .rests import Moves, Rests, gaps_for
from .triangles import Triangles

WALK, CROUCH, DROP, JUMP, LEAP = MOVES = ("WALK", "CROUCH", "DROP", "JUMP", "LEAP")
# In radii: how much further a route goes to spare the player one of these.
DETOURS = {WALK: 0, DROP: 4, JUMP: 30, LEAP: 30}
_SQUARE = np.array(((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)))
_MOST_SEARCHES = 64


class Site:
    """All that a tile is made from. Corners and marks are from its centre, so that map coordinates keep their digits.

    An open site has no apron: nothing is in the way on it, nor for some way around.
    """

    def __init__(
        self, player: Player, centre: Array, grid: Grid, apron: int, marks: Array, meshes: tuple[Array, ...]
    ) -> None:
        self.player, self.centre, self.grid, self.apron, self.marks = player, centre, grid, apron, marks
        # Of each triangle, and then of each mesh.
        self.corners, self.mesh, self.owners, self.closed = meshes
        self.half = grid.cell * (grid.side / 2 - apron)
        digest = blake2b(repr((player, grid, apron)).encode(), digest_size=16)
        for each in (centre, marks, self.corners, self.owners[self.mesh], self.closed[self.mesh]):
            digest.update(each.tobytes())
        self.digest = digest.digest()

    def depths(self, points: Array) -> Array:
        """How far inside its border each true position is."""
        return self.half - np.abs(points[:, :2] - self.centre[:2]).max(axis=1)

    def owner_of(self, triangles: Array) -> Array:
        return self.owners[columns_of(self).triangles.mesh[triangles]]

    def plan(self) -> Plan:
        return Plan(columns_of(self), self.closed, self.player, self.apron, self.marks)


@lru_cache(maxsize=48)
def columns_of(site: Site) -> Columns:
    return Columns(Triangles(site.corners, site.mesh), site.grid, site.player.radius)


class Brinks(NamedTuple):
    """Footings at an edge, from which to leap or on which to land."""

    node: Array
    region: Array
    feet: Array
    edge: Array
    owner: Array
    crouches: Array

    def of(self, rows: Array) -> "Brinks":
        return Brinks(*(each[rows] for each in self))


class Footings:
    """The rests on which a capsule stands, at true positions."""

    def __init__(self, site: Site, rests: Rests, which: Array) -> None:
        self.site, self.player = site, rests.player
        self.points, self.height = rests.points(which) + site.centre, rests.height[which]
        self.headroom = (rests.highest - rests.feet)[which].astype(np.float32)
        self.mesh = rests.triangles.mesh[rests.support[which]].astype(np.int32)

    def under(self, mark: Array, depth: float) -> Array:
        """A marker's footings, best first: its own or, if it is too near a wall, those from which it is touched."""
        radius, sunk = self.player.radius, max(self.player.step, self.player.radius)
        close = np.flatnonzero(np.abs(self.points[:, 0] - mark[0]) <= radius)
        apart, below = lengths(self.points[close, :2] - mark[:2]), mark[2] - self.points[close, 2]
        # Not one under the floor that the marker is on.
        kept = (apart <= radius) & (below >= -sunk) & (below <= depth)
        kept &= below <= self.headroom[close] + self.player.lowest
        own = kept & (apart <= radius / 16)
        kept = own if own.any() else kept
        return close[kept][np.argsort((apart + np.abs(below))[kept])]

    def meeting(self, other: "Footings") -> tuple[Array, Array]:
        """Pairs of its own and a neighbour's, between which it walks straight. As a rule they are in one place."""
        if self.site.apron and other.site.apron:
            (own, own_codes), (its, its_codes) = self._in_overlap, other._in_overlap
            _, rows, other_rows = np.intersect1d(own_codes, its_codes, assume_unique=True, return_indices=True)
            return own[rows], its[other_rows]
        if (other.site.apron, other.site.half) > (self.site.apron, self.site.half):
            return other.meeting(self)[::-1]
        # The other is open: any two places on one of its floors will do.
        depths = other.site.depths(self.points)
        own = np.flatnonzero(depths > 0) if self.site.apron else np.arange(len(depths))
        floors = codes(np.column_stack((self.site.owners[self.mesh[own]], self.height[own])), self.player.radius / 100)
        its_floors = codes(np.column_stack((other.site.owners[other.mesh], other.height)), self.player.radius / 100)
        found = [np.empty((2, 0), dtype=np.int64)]
        for floor in np.intersect1d(floors, its_floors):
            here, there = own[floors == floor], np.flatnonzero(its_floors == floor)
            here = here[np.argsort(-depths[here], kind="stable")[:16]]
            apart = lengths(self.points[here, None] - other.points[there])
            found.append(np.array((here, there[apart.argmin(axis=1)])))
        ones, others = np.hstack(found)
        return ones, others

    @cached_property
    def _in_overlap(self) -> tuple[Array, Array]:
        near = np.flatnonzero(self.site.depths(self.points) < self.site.apron * self.site.grid.cell)
        found, rows = np.unique(codes(self.points[near], self.player.radius / 200), return_index=True)
        return near[rows].astype(np.int32), found


class Tile(Footings):
    """It depends on its site alone, so it is kept for as long as that stays the same."""

    def __init__(self, site: Site, plan: Plan, rests: Rests, moves: Moves) -> None:
        which, player = np.flatnonzero(rests.stands), site.player
        super().__init__(site, rests, which)
        node = (np.cumsum(rests.stands) - 1).astype(np.int32)
        self.crouches, sample = rests.crouches[which], rests.sample[which]
        self.square = plan.square_at(rests.xy[which]).astype(np.uint16)
        # In cells, if it is a square's centre.
        self._sizes = np.where(sample < len(plan.sizes), plan.sizes[self.square], 0).astype(np.uint8)
        self._leans = rests.leans[which] | rests.gradient[which].any(axis=1)
        # Walls and brinks, which not every engine's character takes well.
        spots = codes(np.column_stack((self.square, self.height / player.height)), 1.0)
        awkward = np.isin(spots, spots[(self._sizes == 0) & (plan.sizes[self.square] == 1)])
        self._weights = np.where(self.crouches | rests.leans[which], 4, np.where(awkward, 1.5, 1)).astype(np.float32)

        step, skin = player.step + rests.skin, rests.skin
        kept = (moves.rise <= player.climb + skin) & (moves.fall <= max(player.drop + skin, step))
        rise, fall, slopes = moves.rise[kept], moves.fall[kept], np.zeros(moves.sloping.shape[1])
        kinds = np.where(rise > step, MOVES.index(JUMP), np.where(fall > step, MOVES.index(DROP), 0))
        self._level = node[moves.level]
        self.moves = node[np.hstack((moves.sloping, moves.stepping[:, kept]))]
        self.kinds = np.append(slopes, kinds).astype(np.uint8)
        detours = np.array([DETOURS.get(move, 0) for move in MOVES])[kinds] * player.radius
        self._extras = np.append(slopes, detours + 10 * np.minimum(np.maximum(rise, fall), step)).astype(np.float32)

        tails, heads = self.moves[:, self.kinds == 0].astype(np.int64)
        ways = np.sort(np.minimum(tails, heads) * len(which) + np.maximum(tails, heads))
        both = np.divmod(ways[1:][ways[1:] == ways[:-1]], max(len(which), 1))
        self.region = components(len(which), *np.hstack((self._level, both))).astype(np.int32)
        self.brinks = self._brinks(rests, which)
        self._slides(rests, moves, node)
        self._searches: dict[bytes, tuple[Array, Array, Array, Array]] = {}
        self._floors: tuple[frozenset[int], Array] | None = None

    @staticmethod
    def of(site: Site) -> "Work[Tile]":
        columns_of(site)
        yield
        plan = site.plan()
        yield
        rests = yield from Rests.of(plan, site.player)
        yield
        moves = yield from rests.moves(plan)
        yield
        return Tile(site, plan, rests, moves)

    def search(self, region: int, seeds: Array, totals: Array) -> Work[tuple[Array, Array, Array, Array]]:
        """A region's nodes and, for each, the least cost from the seeds, the index of the one before, and the move."""
        key = seeds.tobytes() + totals.tobytes()
        if key not in self._searches:
            inside = self.region == region
            nodes, index = np.flatnonzero(inside), np.cumsum(inside) - 1
            level, kept = self._level[:, inside[self._level[0]]], inside[self.moves].all(axis=0)
            tails, heads = index[np.hstack((level, level[::-1], self.moves[:, kept]))]
            x, y, z = (self.points[nodes] - self.site.centre).T.astype(np.float32, order="C")
            costs = np.sqrt((x[tails] - x[heads]) ** 2 + (y[tails] - y[heads]) ** 2 + (z[tails] - z[heads]) ** 2)
            weights = self._weights[nodes]
            # Beside a wall, a long hop would clip its corner.
            costs *= np.where((weights[tails] > 1) & (costs > self.site.grid.cell * 1.01), 1.5, 1) * weights[heads]
            costs[level.size :] += self._extras[kept]
            graph, total = Graph(len(nodes), tails, heads, costs), np.full(len(nodes), np.inf)
            by = yield from graph.search(total, index[seeds], totals, 4 * self.player.radius)
            kinds = np.pad(np.append(np.zeros(level.size, np.uint8), self.kinds[kept])[graph.order], (0, 1))
            if len(self._searches) > _MOST_SEARCHES:
                self._searches.clear()
            self._searches[key] = (nodes, total, graph.tails(by), kinds[by])
        return self._searches[key]

    def floor(self, regions: frozenset[int]) -> Array:
        """The corners of what lies straight under the player, who may be leaning over a brink or onto a stair."""
        if self._floors is None or self._floors[0] != regions:
            site, player = self.site, self.player
            which = np.flatnonzero(np.isin(self.region, list(regions)) & (self._sizes > 0))
            which = which[site.depths(self.points[which]) > 0]
            level, other = which[~self._leans[which]], which[self._leans[which]]
            centres, sizes = _merged(self.points[level] - site.centre, self._sizes[level].astype(int), site)
            pieces = [centres[:, None] + np.pad(_SQUARE, ((0, 0), (0, 1))) * (sizes * site.grid.cell)[:, None, None]]
            if len(other):
                plumb = Player(player.radius / 2, player.radius / 100, 0, player.slope)
                columns, xy = columns_of(site), self.points[other, :2] - site.centre[:2]
                rests = Rests(columns, plumb, xy, finish(gaps_for(plumb, columns, xy)))
                below = np.abs(self.points[other[rests.sample], 2] - rests.feet)
                under = np.flatnonzero(below <= player.step + player.radius)
                under = under[least_of_each(rests.sample[under], -rests.feet[under])]
                xy = (
                    rests.xy[under, None]
                    + _SQUARE * self._sizes[other[rests.sample[under]], None, None] * site.grid.cell
                )
                pieces.append(np.dstack((xy, np.transpose([rests.ground(under, xy[:, each]) for each in range(4)]))))
            self._floors = (regions, np.concatenate(pieces) + site.centre)
        return self._floors[1]

    def _brinks(self, rests: Rests, which: Array) -> Brinks:
        """For each short stretch of edge, the footing that leans out furthest."""
        site, radius = self.site, self.player.radius
        nodes = np.flatnonzero(rests.leans[which] & (site.depths(self.points) > 0))
        edges = rests.contact[which[nodes]] + site.centre
        out = (self.points[nodes] - edges)[:, :2]
        ways = np.round(np.arctan2(*out.T) / (np.pi / 2)) % 4
        stretches = codes(np.column_stack((edges / radius, ways, self.region[nodes])), 1.0) >> 1
        kept = least_of_each(np.unique(stretches, return_inverse=True)[1], -lengths(out))
        nodes, owners = nodes[kept], site.owners[self.mesh[nodes[kept]]]
        return Brinks(nodes, self.region[nodes], self.points[nodes], edges[kept], owners, self.crouches[nodes])

    def _slides(self, rests: Rests, moves: Moves, node: Array) -> None:
        """A slide down a long steep face may end in the next tile. Each half is a node and the code of a place."""
        site, size = self.site, self.player.radius / 200
        steep = np.flatnonzero(~rests.stands & (rests.triangles.level[rests.support] < self.player.least_level))
        steep = steep[site.depths(rests.points(steep) + site.centre) < GATE * site.grid.cell]
        tails, ends = moves.leaving[:, np.isin(moves.leaving[1], steep)]
        self.slides_out = (node[tails], codes(rests.points(ends) + site.centre, size))
        steep = steep[rests.stands[moves.landing[steep]]]
        self.slides_in = (node[moves.landing[steep]], codes(rests.points(steep) + site.centre, size))


def _merged(centres: Array, sizes: Array, site: Site) -> tuple[Array, Array]:
    """Four level squares that make a larger one are replaced by it."""
    for size in (1, 2, 4, 8):
        rows, width = np.flatnonzero(sizes == size), 2 * size * site.grid.cell
        larger = centres[rows]
        larger[:, :2] = (np.floor((larger[:, :2] + site.half) / width) + 0.5) * width - site.half
        _, first, index, counts = np.unique(codes(larger, site.grid.cell / 100), True, True, True)
        gone, whole = rows[counts[index] == 4], first[counts == 4]
        centres = np.concatenate((np.delete(centres, gone, axis=0), larger[whole]))
        sizes = np.append(np.delete(sizes, gone), np.full(len(whole), 2 * size))
    return centres, sizes
