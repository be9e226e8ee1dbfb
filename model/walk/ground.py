"""The level as tiles, which are made when the walk first comes to them and kept until something in them changes.

Tiles are of one size, but for open ground, where one may be any power of two larger.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from ..errors import Reason, SetoutError
from ..vectors import Array, Vec3
from .arrays import Work
from .causes import Scout
from .columns import Gaps, Grid
from .meshes import Mesh, Source, cut_out
from .plan import GATE, has_edges
from .player import Player
from .rests import Rests, gaps_for
from .tiles import DROP, MOVES, WALK, Site, Tile, columns_of
from .triangles import Triangles

# They bound time and memory: the triangles in one tile, and the tiles and the footings of one walk.
MOST_TRIANGLES, MOST_TILES, MOST_FOOTINGS = 100_000, 40_000, 16_000_000
# In cells.
SIDE = 128
# In metres. A passage 5 cm too narrow bars the player's centre for a longer stretch than one hop between such cells.
_LARGEST_CELL = 0.15
_LEVELS, _MOST_ON_OPEN_GROUND, _SPOTS, _READ_AT_ONCE = 8, 8, 5, 32

# How many times its side is doubled, and its column and row among those of that size.
Key = tuple[int, int, int]

# By their sites' digests. A new Ground, as after undo or for a script, finds here what an earlier one still holds.
_made: WeakValueDictionary[bytes, Tile] = WeakValueDictionary()


class Place(NamedTuple):
    tile: Tile
    region: int


class Link(NamedTuple):
    """The moves of one kind from one region to another."""

    to: Place
    move: str
    tails: Array
    heads: Array
    # A few of the heads, far apart, for a rough search.
    spots: list[Vec3]

    @staticmethod
    def of(tile: Tile, move: str, tails: Array, heads: Array) -> "Link":
        points = tile.points[heads]
        order = np.argsort(points[:, np.ptp(points[:, :2], axis=0).argmax()])
        spots = points[order[:: max(1, (len(order) - 1) // (_SPOTS - 1))]]
        return Link(Place(tile, int(tile.region[heads[0]])), move, tails, heads, list(map(tuple, spots.tolist())))


class _Entry(NamedTuple):
    # None where it is empty, or split into four.
    site: Site | None
    is_split: bool
    owners: frozenset[int]


class Ground:
    """For one player."""

    def __init__(self, source: Source, player: Player, metre: float = 1.0, after: "Ground | None" = None) -> None:
        self.source, self.player, self.metre = source, player, metre
        self.cell = max(min(player.radius / 2, _LARGEST_CELL * metre), player.radius / 6)
        self.width = SIDE * self.cell
        self._apron = GATE * math.ceil((player.radius / self.cell + 4) / GATE)
        # The longest leap that is looked for, which is a long way down.
        self.reach = 2 * max(player.leap, 5 * player.radius) + 2 * player.radius
        self._marks: frozenset[Vec3] = frozenset()
        self._entries: dict[Key, _Entry] = {}
        self._tiles: dict[Key, Tile] = {}
        self._keys: dict[Tile, Key] = {}
        self._footings = 0
        self._around: dict[tuple[Key, float], list[Key]] = {}
        self._links: dict[Key, dict[int, list[Link]]] = {}
        # What others have worked out from some tiles, and the box that it depends on.
        self.known: dict[object, tuple[Any, Array]] = {}
        # Tiles that may have changed. They are held until the next change, since most will be found the same.
        self._doubted: list[Tile] = []
        # The scouts of the tiles that needed one last.
        self.scouts: dict[Tile, Scout] = {}
        if after and after.player == player:
            self._doubted, self.scouts = list(after._keys) or after._doubted, after.scouts

    def mark(self, marks: Iterable[Vec3]) -> None:
        """The Starts and the Goals, each of which gets a sample of its own."""
        old, self._marks = self._marks, frozenset(marks)
        self.change((), [np.array((each[:2], each[:2])) for each in old ^ self._marks])

    def change(self, owners: Collection[int], boxes: Collection[Array]) -> None:
        """Tells it whose meshes have changed, and the two corners of each box that they are now in."""
        if not self._entries or not (owners or boxes):
            return
        # What has been split stays so.
        keys, changed = [key for key, entry in self._entries.items() if not entry.is_split], set(owners)
        spans = self._box(np.array(keys).reshape(-1, 3)) + self._margin * np.array(((-1,), (1,)))
        met = _overlapping(spans, boxes).tolist()
        stale = [key for key, is_met in zip(keys, met, strict=True) if is_met or changed & self._entries[key].owners]
        doubted = []
        for key in stale:
            del self._entries[key]
            if tile := self._tiles.pop(key, None):
                self._footings -= len(tile.points)
                doubted.append(tile)
                del self._keys[tile]
        self._doubted = doubted + [each for each in self._doubted if each not in self._keys][: 4 * len(doubted) + 64]
        self._forget([self._box(np.array(key)) for key in stale])

    def tile_at(self, point: Array | Vec3) -> Work[Tile | None]:
        corner = np.array(point[:2])
        for key in (yield from self._keys_in(corner, corner)):
            return (yield from self._tile(key))
        return None

    def near(self, tile: Tile, distance: float) -> Work[list[Tile]]:
        """It and the tiles within a distance of it."""
        key, found = self._keys[tile], []
        if (key, distance) not in self._around:
            low, high = self._box(np.array(key))
            self._around[key, distance] = yield from self._keys_in(low - distance, high + distance)
        for each in self._around[key, distance]:
            found.append((yield from self._tile(each)))
        return found

    def links(self, tile: Tile) -> Work[dict[int, list[Link]]]:
        """For each region, the ways out of it but leaps."""
        key = self._keys[tile]
        if key not in self._links:
            found = defaultdict(list)
            ways: list[tuple[Any, ...]] = [
                (tile, move, *tile.moves[:, tile.kinds == kind]) for kind, move in enumerate(MOVES)
            ]
            for other in (yield from self.beside(tile)):
                ways += [(other, WALK, *tile.meeting(other)), (other, DROP, *self._slides(tile, other))]
                yield
            for other, move, tails, heads in ways:
                pairs = tile.region[tails].astype(np.int64) << 32 | other.region[heads]
                order = np.argsort(pairs, kind="stable")
                if other is tile:
                    order = order[(tile.region[tails] != tile.region[heads])[order]]
                for rows in np.split(order, np.flatnonzero(np.diff(pairs[order])) + 1) if len(order) else ():
                    found[int(tile.region[tails[rows[0]]])].append(Link.of(other, move, tails[rows], heads[rows]))
            self._links[key] = dict(found)
        return self._links[key]

    def beside(self, tile: Tile) -> Work[list[Tile]]:
        """Those that share a side with it."""
        own = tile.site
        return [
            other
            for other in (yield from self.near(tile, self.cell))
            if other is not tile
            and np.abs(other.site.centre - own.centre)[:2].min() < own.half + other.site.half - self.cell
        ]

    def over(self, xy: Array) -> Work[list[tuple[Array, Site, Gaps]]]:
        """The gaps over any true positions: for each tile that some are in, their rows."""
        cells = np.floor(xy / self.width + 0.5).astype(np.int64)
        names = cells[:, 0] * (1 << 31) + cells[:, 1]
        order, rows = np.argsort(names, kind="stable"), defaultdict(list)
        for part in np.split(order, np.flatnonzero(np.diff(names[order])) + 1) if len(xy) else ():
            corner = cells[part[0]] * self.width
            for key in (yield from self._keys_in(corner, corner)):
                rows[key].append(part)
        found = []
        for key, parts in rows.items():
            site, own = (yield from self._tile(key)).site, np.concatenate(parts)
            found.append((own, site, (yield from gaps_for(self.player, columns_of(site), xy[own] - site.centre[:2]))))
        return found

    def rests_over(self, xy: Array) -> Work[list[tuple[Array, Rests]]]:
        return [
            (rows, Rests(columns_of(site), self.player, xy[rows] - site.centre[:2], gaps))
            for rows, site, gaps in (yield from self.over(xy))
        ]

    def _forget(self, boxes: list[Array]) -> None:
        """What was worked out from the tiles in these boxes."""
        if self._around:
            asked = list(self._around)
            margins = np.array([distance for _, distance in asked])[:, None, None] * np.array((-1, 1))[:, None]
            for row in np.flatnonzero(_overlapping(self._box(np.array([key for key, _ in asked])) + margins, boxes)):
                self._around.pop(asked[row])
                self._links.pop(asked[row][0], None)
        if self.known:
            names = list(self.known)
            for row in np.flatnonzero(_overlapping(np.array([box for _, box in self.known.values()]), boxes)):
                del self.known[names[row]]

    def _slides(self, tile: Tile, other: Tile) -> tuple[Array, Array]:
        (tails, ends), (heads, starts) = tile.slides_out, other.slides_in
        if not len(tails) or not len(heads):
            return tails[:0], heads[:0]
        order = np.argsort(starts)
        rows = order[np.minimum(np.searchsorted(starts[order], ends), len(order) - 1)]
        kept = (starts[rows] == ends) & (tile.height[tails] - other.height[heads[rows]] <= self.player.drop)
        return tails[kept], heads[rows][kept]

    def _box(self, keys: Array) -> Array:
        """Its two corners. Zero is in the middle of a tile, so that a small level needs just one."""
        width = self.width * 2.0 ** keys[..., :1]
        low = keys[..., 1:] * width - self.width / 2
        return np.stack((low, low + width), axis=-2)

    @property
    def _margin(self) -> float:
        """How far around a tile it looks. One that is open has nothing within a leap of it."""
        return max(self.reach if self.player.leap else 0, self._apron * self.cell + self.player.radius) + self.cell

    def _keys_in(self, low: Array, high: Array) -> Work[list[Key]]:
        (left, bottom), (right, top) = (
            np.floor(each / self.width + 0.5).astype(np.int64).tolist() for each in (low, high)
        )

        def within(level: int, columns: range, rows: range) -> Iterator[Key]:
            for x in range(max(left >> level, columns.start), min((right >> level) + 1, columns.stop)):
                for y in range(max(bottom >> level, rows.start), min((top >> level) + 1, rows.stop)):
                    yield level, x, y

        everywhere = range(-(1 << 62), 1 << 62)
        found, waiting = [], list(within(_LEVELS, everywhere, everywhere))
        while waiting:
            level, x, y = key = waiting.pop()
            if key not in self._entries:
                self._entries[key] = yield from self._survey(key)
                yield
            if self._entries[key].is_split:
                waiting += within(level - 1, range(2 * x, 2 * x + 2), range(2 * y, 2 * y + 2))
            elif self._entries[key].site:
                found.append(key)
        return found

    def _survey(self, key: Key) -> Work[_Entry]:
        (low, high), margin, is_large = self._box(np.array(key)), self._margin, key[0] > 0
        owners = self.source.owners_in(low - margin, high + margin)
        centre, half = np.append((low + high) / 2, 0), (high - low)[0] / 2
        marks = np.array(sorted(self._marks)).reshape(-1, 3)[:, :2] - centre[:2]
        marks = marks[np.abs(marks).max(axis=1) < half + self._apron * self.cell]
        may_be_open = not len(marks) and len(owners) <= _MOST_ON_OPEN_GROUND
        if not owners or (is_large and not may_be_open):
            return _Entry(None, bool(owners), frozenset())
        meshes = []
        for first in range(0, len(owners), _READ_AT_ONCE):
            meshes += self.source.meshes_of(owners[first : first + _READ_AT_ONCE])
            yield
        grid, apron = self._open_grid(meshes, centre, half, margin) if may_be_open else None, 0
        if grid is None:
            if is_large:
                return _Entry(None, True, frozenset())
            grid, apron = Grid(self.cell, SIDE + 2 * self._apron), self._apron
        margin = apron * self.cell + self.player.radius + self.cell
        corners, index = cut_out(meshes, low - margin, high + margin)
        if len(corners) > MOST_TRIANGLES:
            raise too_large()
        about = (np.array([mesh.owner for mesh in meshes]), np.array([mesh.closed for mesh in meshes]))
        site = Site(self.player, centre, grid, apron, marks, (corners - centre, index, *about))
        return _Entry(site if len(corners) else None, False, frozenset(owners))

    def _open_grid(self, meshes: list[Mesh], centre: Array, half: float, margin: float) -> Grid | None:
        """A coarse one, if there is nothing but floor, or but one large slab."""
        corners, index = cut_out(meshes, centre[:2] - half - margin, centre[:2] + half + margin)
        # As a rule, a corner within it is enough to tell.
        has_corner = (np.abs(corners[..., :2] - centre[:2]) < half).all(axis=2).any()
        if len(corners) > 1000 or (has_corner and index[0] != index[-1]):
            return None
        if not len(corners) or not has_edges(Triangles(corners - centre, index), Grid((half + margin) / 4, 8)):
            return Grid(half, 2)
        finest = meshes[index[0]].slab_width / SIDE if index[0] == index[-1] else 0
        if finest < 2 * self.cell:
            return None
        side = 1 << min(max(round(math.log2(2 * half / finest)), 1), 7)
        return Grid(2 * half / side, side)

    def _tile(self, key: Key) -> Work[Tile]:
        if key not in self._tiles:
            site = self._entries[key].site
            assert site
            if len(self._tiles) > MOST_TILES or self._footings > MOST_FOOTINGS:
                raise too_large()
            tile = _made.get(site.digest) or (yield from Tile.of(site))
            self._entries[key] = self._entries[key]._replace(site=tile.site)
            self._tiles[key], self._keys[tile], _made[site.digest] = tile, key, tile
            self._footings += len(tile.points)
        return self._tiles[key]


def too_large() -> SetoutError:
    return SetoutError(Reason.OVER_LIMIT, "The level is too large or too detailed to walk. Check one part at a time")


def box_around(points: Array, margin: float = 0.0) -> Array:
    return np.array((points[..., :2].min(axis=-2) - margin, points[..., :2].max(axis=-2) + margin)).swapaxes(0, -2)


def _overlapping(boxes: Array, others: Collection[Array]) -> Array:
    found = np.zeros(len(boxes), dtype=bool)
    for low, high in others:
        found |= ((boxes[:, 0] <= high) & (boxes[:, 1] >= low)).all(axis=1)
    return found
