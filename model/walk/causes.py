"""Why a goal cannot be reached.

A scout, far smaller and nimbler than the player, looks for the least wrong way. Its first fault is the cause.
"""

from dataclasses import dataclass

import numpy as np

from ..geometry.tolerances import NEGLIGIBLE
from ..vectors import Array, Vec3, vec3
from .arrays import Lists, dots, lengths, path_to, search
from .player import Player
from .rests import Rests

NARROW, LOW, STEP, STEEP, NO_WAY = "NARROW", "LOW", "STEP", "STEEP", "NO_WAY"


@dataclass(frozen=True)
class Cause:
    reason: str
    # Of NO_WAY: "START" or "GOAL" if it has no floor and room to stand, "DROP", or "" if nothing leads there.
    detail: str = ""
    # The meshes at fault, the likelier first, and a point on that one.
    meshes: tuple[int, ...] = ()
    place: Vec3 | None = None
    # The width, height or slope that was found.
    measure: float | None = None


class Scout:
    def __init__(self, rests: Rests, reached: Array, marks: Array) -> None:
        self._player, self._reached, self._plan = rests, np.flatnonzero(reached), rests.plan
        plan, player = rests.plan, rests.player
        # Any thinner, and it could hop through a wall.
        radius = 0.75 * plan.cell
        small = Player(max(player.height / 4, 2 * radius), radius, 0, max(80, player.slope), 0)
        self._own = own = Rests(plan, small, *plan.samples(radius, marks[:, :2]))
        tails, heads = own.moves(rests.feet[reached].max(), step=player.height, drop=np.inf)

        # For each of the scout's rests, a rest of the player's in the same place, and a reached one if there is any.
        self._twin = np.full(len(own.feet), -1)
        index, twin = Lists.of(rests.square, len(plan.sizes)).each(own.square)
        alike = rests.stands[twin] & (
            np.abs(rests.contact[twin, 2] - own.contact[index, 2]) <= player.step / 2 + plan.cell / 2
        )
        for kept in (alike, alike & reached[twin]):
            self._twin[index[kept]] = twin[kept]
        known = (self._twin >= 0) & reached[self._twin]
        tails, heads = tails[~known[heads]], heads[~known[heads]]

        stoop = np.maximum(1 - (own.highest - own.feet + small.height) / player.height, 0)
        costs = own.apart(tails, heads) * np.where(self._twin < 0, 30 + 100 * stoop, 1)[heads]
        uneven = np.flatnonzero(own.are_uneven(tails, heads))
        step, steep, fall = self._faults(tails[uneven], heads[uneven])
        costs[uneven] += 400 * np.maximum(step - player.step, 0) + 30 * steep + 100 * np.maximum(fall - player.drop, 0)
        self._total, self._before = search(
            len(own.feet), tails, heads, costs, np.flatnonzero(known), 30 * plan.cell, plan.pause
        )

    def stuck_before(self, goal: Array) -> tuple[int, Cause]:
        """The player's last rest on the way to the goal, and what is wrong with the next stretch."""
        player, own = self._player.player, self._own
        ends = own.under(goal, player.height / 2)
        around = self._plan.triangles.enclosing(goal + np.array((0, 0, own.player.height / 2)))
        if around is not None or not len(ends):
            return self._nearest_to(goal), Cause(NO_WAY, "GOAL", () if around is None else (around,))
        if not np.isfinite(self._total[ends[0]]):
            stuck = self._nearest_to(goal)
            return stuck, self._in_the_way(self._player.points(np.array([stuck]))[0], goal)
        path = path_to(ends[0], self._before)
        return self._twin[path[0]], self._cause(path)

    def _faults(self, tails: Array, heads: Array) -> tuple[Array, Array, Array]:
        """For each move: the step up, the climb on a face that is too steep for the player, and the fall."""
        own, triangles = self._own, self._plan.triangles
        stepped, climb = ~own.is_slope(tails, heads), own.feet[heads] - own.feet[tails]
        steep = own.gradient[heads].any(axis=1) & (
            triangles.level[own.support[heads]] < self._player.player.least_level
        )
        return own.rise(tails, heads) * stepped, np.abs(climb) * steep, own.rise(heads, tails) * stepped

    def _cause(self, path: Array) -> Cause:
        own, player, triangles = self._own, self._player.player, self._plan.triangles
        # Up to where the player could stand again.
        footing = np.flatnonzero(self._twin[path[1:]] >= 0)
        path = path[: footing[0] + 3] if len(footing) else path

        def blaming(reason: str, rest: int, measure: float, detail: str = "") -> Cause:
            mesh = int(triangles.mesh[own.support[rest]])
            return Cause(reason, detail, (mesh,), vec3(own.contact[rest]), float(measure))

        step, steep, fall = self._faults(path[:-1], path[1:])
        if len(high := np.flatnonzero(step > player.step + own.skin)):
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
            which, _, apart = self._around(own.points(path)[self._twin[path].argmin()])
            if len(which) and apart.min() < player.radius:
                return Cause(NARROW, "", (int(triangles.mesh[which[apart.argmin()]]),))
        return narrow or Cause(NO_WAY)

    def _lowest(self, covered: Array) -> Cause | None:
        if not len(covered):
            return None
        own, player, triangles = self._own, self._player.player, self._plan.triangles
        heads = np.column_stack((own.xy[covered], own.highest[covered] + own.player.height - own.player.radius))
        places = triangles.nearest(own.ceiling[covered], heads)
        heights = places[:, 2] - own.ground(covered, places[:, :2])
        lowest, height = heights.argmin(), float(heights.min())
        # On a slope, the capsule's round ends need more than its height.
        measure = height if height < player.height - own.skin else None
        cause = Cause(LOW, "", (int(triangles.mesh[own.ceiling[covered[lowest]]]),), vec3(places[lowest]), measure)
        return cause if height < player.height + player.radius else None

    def _around(self, feet: Array) -> tuple[Array, Array, Array]:
        """Triangles near the player's body, the point of each that is nearest to its axis, and how far that is."""
        plan, player = self._plan, self._player.player
        ring = feet[:2] + player.radius * np.array(((0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)))
        squares = plan.square_at(ring)
        which = np.unique(plan.touching(ring[squares >= 0], squares[squares >= 0], player.radius)[1])
        low = min(player.step + player.radius, player.height - player.radius)
        heights = np.linspace(low, player.height - player.radius, 7)
        # The knees come last, so that a kerb is blamed only if nothing else is there.
        axis = feet + np.outer(np.append(heights, player.step + plan.cell / 4), (0, 0, 1))
        axis, which = np.repeat(axis, len(which), axis=0), np.tile(which, len(axis))
        points = plan.triangles.nearest(which, axis)
        offsets: Array = points - axis
        beside = (np.abs(offsets[:, 2]) < 0.5 * lengths(offsets)) & (points[:, 2] > feet[2] + player.step + NEGLIGIBLE)
        return which[beside], points[beside], lengths(offsets[beside, :2])

    def _narrowest(self, places: Array) -> Cause | None:
        """The least distance between two things on opposite sides of a place, if the player is wider."""
        triangles, width, found = self._plan.triangles, 2 * self._player.player.radius, None
        for feet in places:
            which, points, apart = self._around(feet)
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
                meshes = tuple(dict.fromkeys(triangles.mesh[which[pair]].tolist()))
                found = Cause(NARROW, "", meshes, vec3(points[pair[0]]), float(width))
        return found

    def _nearest_to(self, goal: Array) -> int:
        # A storey up or down is further than it looks.
        return int(self._reached[lengths((self._player.points(self._reached) - goal) * (1, 1, 2)).argmin()])

    def _in_the_way(self, feet: Array, goal: Array) -> Cause:
        which, points, apart = self._around(feet)
        ahead = (dots(points[:, :2] - feet[:2], goal[:2] - feet[:2]) > 0) & (apart < 1.5 * self._player.player.radius)
        if not ahead.any():
            return Cause(NO_WAY)
        return Cause(NO_WAY, "", (int(self._plan.triangles.mesh[which[ahead][apart[ahead].argmin()]]),))
