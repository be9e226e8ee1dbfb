"""Why the player cannot follow a scout, who is far smaller and nimbler, through one tile."""

from dataclasses import dataclass

import numpy as np

from ..geometry.tolerances import NEGLIGIBLE
from ..vectors import Array, Vec3, vec3
from .arrays import Graph, Lists, Work, dots, lengths
from .plan import Plan
from .player import Player
from .rests import Moves, Rests
from .tiles import Footings, Site, Tile, columns_of

NARROW, LOW, STEP, STEEP, NO_WAY = "NARROW", "LOW", "STEP", "STEEP", "NO_WAY"


@dataclass(frozen=True)
class Cause:
    reason: str
    # Of NO_WAY: "START" or "GOAL" if it has no floor and room to stand, "DROP", "GAP", or "" if nothing leads there.
    # Of LOW: "LEAP" if it is in one that the head meets the ceiling.
    detail: str = ""
    # The owners of the meshes at fault, the likelier first, and a point on that one.
    meshes: tuple[int, ...] = ()
    place: Vec3 | None = None
    # The width, height or slope that was found.
    measure: float | None = None
    # Of a gap: how much higher its far side is.
    rise: float = 0.0
    # Of a leap under a ceiling: the height that it takes.
    needed: float = 0.0


class Scout(Footings):
    """Its moves cost their length, and far more for whatever in them the player cannot do."""

    def __init__(self, tile: Tile, plan: Plan, own: Rests, moves: Moves) -> None:
        self._rest, player = np.flatnonzero(own.stands), tile.player
        super().__init__(tile.site, own, self._rest)
        self.tile, self._own = tile, own
        self.outer = np.flatnonzero(tile.site.depths(self.points) < 0)
        # Pairs of its own footing and one of the player's in the same place.
        index, twin = Lists.of(tile.square, len(plan.sizes)).each(plan.square_at(own.xy[self._rest]))
        alike = np.abs(tile.height[twin] - self.height[index]) <= player.step / 2 + plan.cell / 2
        self.twins = np.array((index[alike], twin[alike]), dtype=np.int32)
        self._has_twin = np.bincount(self._rest[index[alike]], minlength=len(own.feet)) > 0

        uneven = np.hstack((moves.sloping, moves.stepping[:, moves.rise <= player.height + player.jump]))
        tails, heads = both = np.hstack((moves.level, moves.level[::-1], uneven))
        stoop = np.maximum(1 - (own.highest - own.feet + own.player.height) / player.lowest, 0)
        x, y = own.xy.T.astype(np.float32, order="C")
        costs = np.sqrt((x[tails] - x[heads]) ** 2 + (y[tails] - y[heads]) ** 2)
        costs *= np.where(self._has_twin, 1, 30 + 100 * stoop).astype(np.float32)[heads]
        step, steep, fall = self._faults(*uneven)
        wrong = 400 * np.maximum(step - player.climb, 0) + 30 * steep + 100 * np.maximum(fall - player.drop, 0)
        costs[moves.level.size :] += wrong
        tails, heads = (np.cumsum(own.stands) - 1).astype(np.int32)[both]
        self.backward = Graph(len(self._rest), heads, tails, costs)

    @staticmethod
    def of(tile: Tile, cell: float) -> "Work[Scout]":
        player, plan = tile.player, tile.site.plan()
        # Any thinner, and it could hop through a wall.
        radius = 0.75 * cell
        small = Player(max(player.lowest / 4, 2 * radius), radius, 0, max(80, player.slope), 0)
        own = yield from Rests.of(plan, small)
        moves = yield from own.moves(plan)
        yield
        return Scout(tile, plan, own, moves)

    def _faults(self, tails: Array, heads: Array) -> tuple[Array, Array, Array]:
        """For each move: the step up, the climb on a face that is too steep for the player, and the fall."""
        own, triangles = self._own, self._own.triangles
        stepped, climb = ~own.is_slope(tails, heads), own.feet[heads] - own.feet[tails]
        steep = own.gradient[heads].any(axis=1) & (triangles.level[own.support[heads]] < self.tile.player.least_level)
        return own.rise(tails, heads) * stepped, np.abs(climb) * steep, own.rise(heads, tails) * stepped

    def cause(self, nodes: Array) -> Cause:
        """The first thing along a path that the player cannot do."""
        path = self._rest[nodes]
        own, player, triangles = self._own, self.tile.player, self._own.triangles
        # Up to where the player could stand again.
        footing = np.flatnonzero(self._has_twin[path[1:]])
        path = path[: footing[0] + 3] if len(footing) else path

        def blaming(reason: str, rest: int, measure: float, detail: str = "") -> Cause:
            mesh = int(self.site.owner_of(own.support[rest]))
            return Cause(reason, detail, (mesh,), vec3(own.contact[rest] + self.site.centre), float(measure))

        step, steep, fall = self._faults(path[:-1], path[1:])
        if len(high := np.flatnonzero(step > player.climb + own.skin)):
            return blaming(STEP, path[high[0] + 1], step[high[0]])
        if steep.sum() > own.skin and np.ptp(own.contact[path, 2]) > player.step:
            rest = path[steep.argmax() + 1]
            return blaming(STEEP, rest, np.degrees(np.arccos(triangles.level[own.support[rest]])))
        if len(long := np.flatnonzero(fall > max(player.drop, player.step) + own.skin)):
            return blaming(NO_WAY, path[long[0]], fall[long[0]], "DROP")

        low = self._lowest(path[own.ceiling[path] >= 0])
        if low and low.measure:
            return low
        places = own.points(path[:12])
        places = np.concatenate((places, (places[1:] + places[:-1]) / 2))
        # A hatch is met on the way down.
        falling = np.flatnonzero(fall > player.step)
        midair = np.column_stack((own.xy[path[falling + 1]], own.feet[path[falling]] - player.height / 2))
        narrow = self._narrowest(np.concatenate((places, midair))) or low
        if narrow is None:
            which, _, apart = _around(self.site, own.points(path)[self._has_twin[path].argmin()])
            if len(which) and apart.min() < player.radius:
                return Cause(NARROW, "", (int(self.site.owner_of(which[apart.argmin()])),))
        return narrow or Cause(NO_WAY)

    def _lowest(self, covered: Array) -> Cause | None:
        if not len(covered):
            return None
        own, player, triangles = self._own, self.tile.player, self._own.triangles
        heads = np.column_stack((own.xy[covered], own.highest[covered] + own.player.height - own.player.radius))
        places = triangles.nearest(own.ceiling[covered], heads)
        heights = places[:, 2] - own.ground(covered, places[:, :2])
        lowest, height = heights.argmin(), float(heights.min())
        # On a slope, the capsule's round ends need more than its height.
        measure = height if height < player.lowest - own.skin else None
        blamed = int(self.site.owner_of(own.ceiling[covered[lowest]]))
        cause = Cause(LOW, "", (blamed,), vec3(places[lowest] + self.site.centre), measure)
        return cause if height < player.lowest + player.radius else None

    def _narrowest(self, places: Array) -> Cause | None:
        """The least distance between two things on opposite sides of a place, if the player is wider."""
        triangles, width, found = self._own.triangles, 2 * self.tile.player.radius, None
        for feet in places:
            which, points, apart = _around(self.site, feet)
            if not len(which):
                continue
            ways, first = points[:, :2] - feet[:2], apart.argmin()
            gaps = np.where(ways @ ways[first] < -0.5 * apart * apart[first], lengths(ways - ways[first]), np.inf)
            if gaps.min() < width - self._own.skin:
                width, pair = gaps.min(), np.array((first, gaps.argmin()))
                # Of a crate and a wall, the crate is the one to move.
                sizes = [
                    np.ptp(triangles.corners[triangles.mesh == mesh], axis=(0, 1)).max()
                    for mesh in triangles.mesh[which[pair]]
                ]
                pair = pair[np.argsort(sizes, kind="stable")]
                meshes = tuple(dict.fromkeys(self.site.owner_of(which[pair]).tolist()))
                found = Cause(NARROW, "", meshes, vec3(points[pair[0]] + self.site.centre), float(width))
        return found


def in_the_way(site: Site, feet: Array, goal: Array) -> Cause:
    """What the player stands against, toward the goal."""
    feet, goal = feet - site.centre, goal - site.centre
    which, points, apart = _around(site, feet)
    ahead = (dots(points[:, :2] - feet[:2], goal[:2] - feet[:2]) > 0) & (apart < 1.5 * site.player.radius)
    if not ahead.any():
        return Cause(NO_WAY)
    return Cause(NO_WAY, "", (int(site.owner_of(which[ahead][apart[ahead].argmin()])),))


def _around(site: Site, feet: Array) -> tuple[Array, Array, Array]:
    """Triangles near the player's body, the point of each that is nearest to its axis, and how far that is."""
    triangles, player = columns_of(site).triangles, site.player
    which = np.flatnonzero((triangles.top > feet[2]) & (triangles.bottom < feet[2] + player.lowest))
    offsets = triangles.corners[which, :, :2] - feet[:2]
    which = which[(np.maximum(offsets.min(axis=1), -offsets.max(axis=1)) < 2 * player.radius).all(axis=1)]
    low = min(player.step + player.radius, player.lowest - player.radius)
    heights = np.linspace(low, player.lowest - player.radius, 7)
    # The knees come last, so that a kerb is blamed only if nothing else is there.
    axis = feet + np.outer(np.append(heights, player.step + player.radius / 8), (0, 0, 1))
    axis, which = np.repeat(axis, len(which), axis=0), np.tile(which, len(axis))
    points = triangles.nearest(which, axis)
    offsets = points - axis
    beside = (np.abs(offsets[:, 2]) < 0.5 * lengths(offsets)) & (points[:, 2] > feet[2] + player.step + NEGLIGIBLE)
    return which[beside], points[beside], lengths(offsets[beside, :2])
