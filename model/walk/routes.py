"""From the ground, a start and some goals to a trail to each goal, and the floor that can be reached."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..vectors import Array, Vec3
from .arrays import Work, counting, lengths
from .causes import NO_WAY, Cause
from .flood import Flood
from .ground import Ground, Place, box_around
from .meshes import enclosing
from .player import CROUCHED_PACE
from .scouting import Scouting
from .tiles import CROUCH, DROP, WALK, Tile

Line = tuple[Vec3, Vec3, str]


@dataclass(frozen=True)
class Trail:
    """The feet's way to a goal or, if there is a `cause`, to where the player is stuck."""

    points: tuple[Vec3, ...]
    # How it gets from each point to the next.
    moves: tuple[str, ...] = ()
    seconds: float = 0.0
    cause: Cause | None = None

    @property
    def length(self) -> float:
        return sum(map(math.dist, self.points, self.points[1:]))


@dataclass(frozen=True)
class Walked:
    trails: tuple[Trail, ...]
    # For each tile, the four corners of each piece of floor that can be reached. The same array while it is the same.
    floors: tuple[Array, ...] = ()

    @property
    def floor(self) -> Array:
        return np.concatenate((np.empty((0, 4, 3)), *self.floors))


def walking(ground: Ground, start: Vec3, goals: Sequence[Vec3], *, shaded: bool) -> Work[Walked]:
    (trails,), floors = yield from walking_from(ground, [start], goals, shaded=shaded)
    return Walked(trails, tuple(floors))


def walking_from(
    ground: Ground, starts: Sequence[Vec3], goals: Sequence[Vec3], *, shaded: bool
) -> Work[tuple[list[tuple[Trail, ...]], list[Array]]]:
    """Starts and goals must be marked on the ground. Unless it is to be `shaded`, it stops at the last goal."""
    trails, floors, reached = [], [], defaultdict[Tile, frozenset[int]](frozenset)
    for start in starts:
        own, flood = yield from _trails(ground, start, goals, shaded)
        trails.append(own)
        for tile, regions in flood.regions.items() if flood and shaded else ():
            reached[tile] |= regions
    for tile, all_regions in reached.items():
        floors.append(tile.floor(all_regions))
        yield
    return trails, floors


def _trails(
    ground: Ground, start: Vec3, goals: Sequence[Vec3], whole: bool
) -> Work[tuple[tuple[Trail, ...], Flood | None]]:
    player = ground.player
    first = yield from ground.tile_at(start)
    around = enclosing(ground.source, np.add(start, (0, 0, player.lowest / 2)))
    sources = first.under(np.array(start), max(player.drop, player.height / 2)) if first else np.empty(0)
    if not first or around is not None or not len(sources):
        cause = Cause(NO_WAY, "START", () if around is None else (around,))
        return (Trail((start,), cause=cause),) * len(goals), None
    flood, ends = Flood(ground, first, int(sources[0])), []
    for goal in goals:
        tile = yield from ground.tile_at(goal)
        ends.append((tile, tile.under(np.array(goal), player.height / 2) if tile else np.empty(0, int)))
    best = [Place(tile, int(tile.region[nodes[0]])) for tile, nodes in ends if tile and len(nodes)]
    yield from flood.spread(None if whole or len(best) < len(goals) else best)

    ways, causes, scouting = [], list[Cause | None](), Scouting(flood, best)
    for goal, (tile, nodes) in zip(goals, ends, strict=True):
        if tile and (reached := flood.reaches(tile, nodes)).any():
            node = int(nodes[reached][0])
            causes.append(None)
        else:
            tile, node, cause = yield from scouting.stuck_before(np.array(goal), tile, nodes)
            causes.append(cause)
        ways.append(_without_straights(*(yield from flood.way_to(tile, node)), ground.cell / 300))
    yield from _straighten(ground, ways)
    trails = (
        Trail(tuple(points), tuple(moves), _seconds(ground, points, moves), cause)
        for (points, moves), cause in zip(ways, causes, strict=True)
    )
    return tuple(trails), flood


def _without_straights(points: Array, moves: list[str], slack: float) -> tuple[list[Vec3], list[str]]:
    kept = np.ones(len(points), dtype=bool)
    kept[1:-1] = lengths(np.diff(points, 2, axis=0)) > slack
    kept[1:-1] |= np.array([not _are_alike(*each) for each in pairwise(moves)], dtype=bool)
    return list(map(tuple, points[kept].tolist())), [moves[index] for index in np.flatnonzero(kept[:-1])]


def _are_alike(one: str, other: str) -> bool:
    return one == other and one in (WALK, CROUCH)


def _straighten(ground: Ground, ways: list[tuple[list[Vec3], list[str]]]) -> Work[None]:
    """Takes out the corners that can be cut. Most ways begin alike, and share the work."""
    blocked: set[Line] = set()
    while cuts := [(points, moves, *cut) for points, moves in ways for cut in _next_cuts(points, moves, blocked)]:
        if lines := list(dict.fromkeys(line for *_, line in cuts if line not in ground.known)):
            ends = np.array([line[:2] for line in lines])
            clear = yield from _are_clear(ground, ends, np.array([line[2] == CROUCH for line in lines]))
            ground.known.update(zip(lines, zip(clear.tolist(), box_around(ends), strict=True), strict=True))
        for points, moves, corner, line in reversed(cuts):
            if ground.known[line][0]:
                del points[corner], moves[corner]
            else:
                blocked.add(line)
        yield


def _next_cuts(points: list[Vec3], moves: list[str], blocked: set[Line]) -> list[tuple[int, Line]]:
    """No two side by side. Which goes first depends on their places alone, so an edit changes nothing far from it."""
    lines = zip(points, points[2:], moves[1:], strict=False)
    untried = {
        corner: line
        for corner, line in enumerate(lines, 1)
        if _are_alike(moves[corner - 1], moves[corner]) and line not in blocked
    }
    turns, last = {corner: hash(points[corner]) for corner in untried}, math.inf
    return [
        (corner, line)
        for corner, line in untried.items()
        if turns.get(corner - 1, last) > turns[corner] <= turns.get(corner + 1, last)
    ]


def _are_clear(ground: Ground, ends: Array, crouched: Array) -> Work[Array]:
    """Whether the player stands all along each straight line, and never out over an edge."""
    ways = ends[:, 1] - ends[:, 0]
    counts = np.ceil(lengths(ways) * 1.5 / ground.cell).astype(np.int64) + 1
    line, nth = counting(counts)
    points, found = ends[line, 0] + ways[line] * ((nth + 0.5) / counts[line])[:, None], np.zeros(len(line), dtype=bool)
    for rows, rests in (yield from ground.rests_over(points[:, :2])):
        own = rows[rests.sample]
        fits = rests.stands & ~rests.leans & (crouched[line[own]] | ~rests.crouches)
        found[own[fits & (np.abs(rests.feet - points[own, 2]) <= ground.cell / 8)]] = True
    return np.bincount(line, ~found, len(counts)) == 0


def _seconds(ground: Ground, points: list[Vec3], moves: list[str]) -> float:
    player, gravity, total = ground.player, ground.player.gravity(ground.metre), 0.0
    for (one, other), move in zip(pairwise(points), moves, strict=True):
        on_foot = math.dist(one[:2], other[:2]) / player.speed
        if move in (WALK, CROUCH):
            total += on_foot / (CROUCHED_PACE if move == CROUCH else 1)
        else:
            up = 0 if move == DROP else player.hop
            total += max(on_foot, sum(math.sqrt(2 * max(each, 0) / gravity) for each in (up, up + one[2] - other[2])))
    return total
