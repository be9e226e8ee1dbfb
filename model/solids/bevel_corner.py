"""How bevelled edges end at one vertex, for a bevel one unit wide with the vertex at the origin.

Seen from outside, lines leave the vertex like spokes: one for an edge that stays sharp, and a rail on each side of
every strip of a bevelled edge. Between two spokes lies a sector, which is an old face or a strip. A corner says
where the spokes end, how each sector's outline runs between them, and which patches close what is left.
"""

import math
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..vectors import Array, cross, unit

_SAME = 1e-6


class Spoke(NamedTuple):
    point: Array
    direction: Array
    normal: Array  # Of the sector that follows it, counter-clockwise.
    is_rail: bool
    starts_strip: bool


@dataclass
class Corner:
    points: list[Array] = field(default_factory=list)
    # For each sector, the points from where its own spoke ends to where the next one does.
    paths: list[list[int]] = field(default_factory=list)
    patches: list[list[int]] = field(default_factory=list)

    def index(self, point: Array) -> int:
        for index, known in enumerate(self.points):
            if math.dist(known, point) < _SAME:
                return index
        return self.add(point)

    def add(self, point: Array) -> int:
        self.points.append(point)
        return len(self.points) - 1


def arc_weights(left: Array, right: Array, segments: int) -> Array:
    """A circular arc between two faces, as shares of the unit step into the right face and into the left one."""
    angle = math.atan2(math.hypot(*cross(left, right)), float(left @ right))
    toward = np.sin(np.arange(segments + 1) / segments * angle) / math.sin(angle)
    sag = (1 - toward - toward[::-1]) / (2 * math.sin(angle / 2) ** 2)
    sag[[0, -1]] = 0
    return np.column_stack((toward[::-1] + sag, toward + sag))


@lru_cache(maxsize=1024)  # A block has few kinds of corner, however many it has.
def solve_corner(geometry: bytes, bevelled: tuple[bool, ...], segments: int) -> tuple[Corner, list[Spoke]]:
    """`geometry` holds, for each edge counter-clockwise, its direction and the normal of the face that follows it."""
    directions, normals = np.frombuffer(geometry).reshape(-1, 2, 3).transpose(1, 0, 2)
    spokes: list[Spoke] = []
    firsts = []
    for edge, (along, left) in enumerate(zip(directions, normals, strict=True)):
        firsts.append(len(spokes))
        if not bevelled[edge]:
            spokes.append(Spoke(np.zeros(3), along, left, False, False))
            continue
        right = normals[edge - 1]
        rails = arc_weights(left, right, segments) @ (cross(along, right), cross(left, along))
        spokes += [Spoke(a, along, unit(cross(along, b - a)), True, True) for a, b in pairwise(rails)]
        spokes.append(Spoke(rails[-1], along, left, True, False))

    chosen = [edge for edge, flag in enumerate(bevelled) if flag]
    start = None
    if len(chosen) == 1:
        start = firsts[chosen[0]]
    elif len(chosen) == 2:
        start = next((firsts[edge] for edge in chosen if bevelled[edge - 1]), None)
    corner = None if start is None else _zipped(spokes, start)
    return corner or _patched(spokes, firsts, bevelled, segments), spokes


def _meeting(a: Spoke, b: Spoke) -> Array | None:
    across = cross(a.direction, b.direction)
    if across @ across < 1e-10:
        return None
    point: Array = a.point + a.direction * (cross(b.point - a.point, b.direction) @ across) / (across @ across)
    return point


def _piercing(spoke: Spoke, sector: Spoke) -> Array | None:
    slope = spoke.direction @ sector.normal
    if abs(slope) < 1e-6:
        return None
    point: Array = spoke.point + spoke.direction * ((sector.point - spoke.point) @ sector.normal) / slope
    return point


def _zipped(around: list[Spoke], start: int) -> Corner | None:
    """Lets the planes run on until they cut each other, which gives mitres and clean ends, and needs no patch.

    The seam starts where the spokes on both sides of the sector before `start` meet, and closes spoke by spoke.
    """
    spokes = around[start:] + around[:start]
    here = _meeting(spokes[0], spokes[-1])
    if here is None:
        return None
    corner = Corner([here], [[] for _ in spokes])
    paths, low, high = corner.paths, 0, len(spokes) - 2
    paths[-1], paths[low], paths[high] = [0], [0], [0]
    while low + 1 < high:
        on_low, on_high = _piercing(spokes[low + 1], spokes[high]), _piercing(spokes[high], spokes[low])
        if on_low is not None and on_high is not None and math.dist(on_low, on_high) > _SAME:
            if (on_low - here) @ (on_high - here) > 0:
                low_first = math.dist(on_low, here) < math.dist(on_high, here)
            elif spokes[low].starts_strip != spokes[high].starts_strip:
                low_first = spokes[low].starts_strip
            else:
                return None
            on_low, on_high = (on_low, None) if low_first else (None, on_high)
        here = on_high if on_low is None else on_low
        if here is None:
            return None
        point = corner.index(here)
        paths[low].append(point)
        paths[high].insert(0, point)
        if on_low is not None:
            low += 1
            paths[low] = [point]
        if on_high is not None:
            high -= 1
            paths[high] = [point]
    slides = [corner.points[path[0]] @ s.direction for s, path in zip(spokes, paths, strict=True) if not s.is_rail]
    if len(slides) > 2 and min(slides) < -_SAME and max(slides) > _SAME:
        return None
    corner.paths = paths[-start:] + paths[:-start]
    return corner


def _patched(spokes: list[Spoke], firsts: list[int], bevelled: tuple[bool, ...], segments: int) -> Corner:
    """Ends every strip short of the vertex, and closes the hole between them."""
    corner, count, origin = Corner(), len(spokes), np.zeros(3)
    ends = _spoke_ends(spokes)
    for edge, first in enumerate(firsts):
        if bevelled[edge]:
            right, left, along = ends[first], ends[first + segments], spokes[first].direction
            weights = arc_weights(spokes[first + segments].normal, spokes[first - 1].normal, segments)
            for step in range(1, segments):
                share = (1 - step / segments, step / segments) if sum(bevelled) > 2 else weights[step]
                ends[first + step] = spokes[first + step].point + along * (np.dot(share, (right, left)) @ along)
    for index, spoke in enumerate(spokes):
        after = spokes[(index + 1) % count]
        path = [ends[index], ends[(index + 1) % count]]
        is_reflex = cross(spoke.direction, after.direction) @ spoke.normal < 1e-6
        if not (spoke.is_rail or after.is_rail) and (is_reflex or sum(bevelled) == 1):
            path.insert(1, origin)
        corner.paths.append(list(dict.fromkeys(corner.index(point) for point in path)))

    runs = Counter(pair for path in corner.paths for pair in pairwise(path))
    hole = [(a, b) for a, b in runs if (b, a) not in runs]
    if hole:
        if len(firsts) == 3 and all(bevelled) and segments > 1:
            _round_off(corner, spokes, firsts, segments)
        else:
            _fill(corner, hole, segments)
    return corner


def _spoke_ends(spokes: list[Spoke]) -> list[Array]:
    """Where each spoke beside an old face ends. A sharp edge that no rail reaches goes on to the vertex."""
    ends = [spoke.point for spoke in spokes]
    reached = []
    for index, spoke in enumerate(spokes):
        following = (index + 1) % len(spokes)
        after = spokes[following]
        if spoke.starts_strip or not (spoke.is_rail or after.is_rail) or (point := _meeting(spoke, after)) is None:
            continue
        if spoke.is_rail and after.is_rail:
            ends[index] = ends[following] = point
            continue
        rail, sharp = (index, following) if spoke.is_rail else (following, index)
        slide = point @ spokes[sharp].direction
        if slide > 0 and (slide < 4 or spoke.direction @ after.direction > 0):
            ends[rail] = point
            reached.append((rail, sharp))
            if slide > ends[sharp] @ spokes[sharp].direction:
                ends[sharp] = point
    # Two rails can reach one edge at different points. The nearer backs off, or the patch would have no area there.
    for rail, sharp in reached:
        if (gap := math.dist(ends[rail], ends[sharp])) > _SAME:
            ends[rail] = ends[rail] + spokes[rail].direction * gap
    return ends


def _fill(corner: Corner, hole: list[tuple[int, int]], segments: int) -> None:
    """A fan of triangles; those that lie in one plane merge later."""
    rim = np.array([corner.points[a] for a, _ in hole])
    at_vertex = [a for a, _ in hole if not corner.points[a].any()]
    if at_vertex or len(hole) == 3:
        hub = at_vertex[0] if at_vertex else hole[0][0]
    else:
        centre = rim.mean(axis=0)
        is_flat = np.linalg.svd(rim - centre)[1][-1] < 1e-9
        hub = corner.add(centre if is_flat or segments == 1 else 0.8 * centre)
    corner.patches = [[hub, a, b] for a, b in hole if hub not in (a, b)]


def _round_off(corner: Corner, spokes: list[Spoke], firsts: list[int], segments: int) -> None:
    """A triangular grid between three arcs, which lies on a sphere when the corner is square."""
    arcs = [[corner.paths[first + step][0] for step in range(segments + 1)] for first in firsts]
    tips = np.array([corner.points[arc[0]] for arc in arcs])
    normals = np.array([spokes[first - 1].normal for first in firsts])
    angles = np.arccos(np.clip((normals * np.roll(normals, -1, axis=0)).sum(axis=1), -1, 1))
    centre = (tips - normals * np.mean(1 / np.tan(angles / 2))).mean(axis=0)

    def on_sphere(steps: Array) -> Array:
        weights = np.sin(steps / segments * angles.mean())
        point: Array = centre + weights @ (tips - centre) / math.hypot(*(weights @ normals))
        return point

    grid = {}
    misses = np.zeros((3, segments + 1, 3))
    for side, arc in enumerate(arcs):
        for step, point in enumerate(arc):
            steps = np.roll((segments - step, step, 0), side)
            grid[int(steps[0]), int(steps[1])] = point
            misses[side, step] = corner.points[point] - on_sphere(steps)
    for i in range(1, segments):
        for j in range(1, segments - i):
            steps = np.array((i, j, segments - i - j))
            point = on_sphere(steps)
            # On a skewed corner the arcs leave the sphere; each pulls the points near it along.
            for side in range(3):
                a, b = steps[side], steps[(side + 1) % 3]
                pull = a / (segments - b) * misses[side, b] + b / (segments - a) * misses[side, segments - a]
                point += pull * (a + b) / (2 * segments)
            grid[i, j] = corner.add(point)
    for i in range(segments):
        for j in range(segments - i):
            corner.patches.append([grid[i + 1, j], grid[i, j + 1], grid[i, j]])
            if i + j < segments - 1:
                corner.patches.append([grid[i + 1, j], grid[i + 1, j + 1], grid[i, j + 1]])
