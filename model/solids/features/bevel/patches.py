"""Corners in which the strips end short of the vertex, and new faces close the hole between them."""

import math
from collections import Counter
from itertools import pairwise

import numpy as np

from ....geometry.tolerances import NEGLIGIBLE, SQUARE
from ....vectors import Array, cross
from .spokes import Corner, Spoke, arc_weights, meeting


def patched(spokes: list[Spoke], firsts: list[int], bevelled: tuple[bool, ...], segments: int, slide: bool) -> Corner:
    """With `slide`, rails run up to the sharp edges beside them. Without, those edges keep their whole length."""
    corner, count, origin = Corner(), len(spokes), np.zeros(3)
    ends = _spoke_ends(spokes) if slide else _short_ends(spokes)
    for edge, first in enumerate(firsts):
        if bevelled[edge]:
            right, left, along = ends[first], ends[first + segments], spokes[first].direction
            weights = arc_weights(spokes[first + segments].normal, spokes[first - 1].normal, segments)
            for step in range(1, segments):
                share = (1 - step / segments, step / segments) if slide and sum(bevelled) > 2 else weights[step]
                ends[first + step] = spokes[first + step].point + along * (np.dot(share, (right, left)) @ along)
    for index, spoke in enumerate(spokes):
        after = spokes[(index + 1) % count]
        path = [ends[index], ends[(index + 1) % count]]
        is_reflex = cross(spoke.direction, after.direction) @ spoke.normal < SQUARE
        between_sharp = not (spoke.is_rail or after.is_rail)
        if (between_sharp and (is_reflex or sum(bevelled) == 1)) or not (slide or spoke.starts_strip):
            path.insert(1, origin)
        corner.paths.append(list(dict.fromkeys(corner.index(point) for point in path)))

    runs = Counter(pair for path in corner.paths for pair in pairwise(path))
    hole = [(a, b) for a, b in runs if (b, a) not in runs]
    if hole:
        if slide and len(firsts) == 3 and all(bevelled) and segments > 1:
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
        if spoke.starts_strip or not (spoke.is_rail or after.is_rail) or (point := meeting(spoke, after)) is None:
            continue
        if spoke.is_rail and after.is_rail:
            ends[index] = ends[following] = point
            continue
        rail, sharp = (index, following) if spoke.is_rail else (following, index)
        reach = point @ spokes[sharp].direction
        if reach > 0 and (reach < 4 or spoke.direction @ after.direction > 0):
            ends[rail] = point
            reached.append((rail, sharp))
            if reach > ends[sharp] @ spokes[sharp].direction:
                ends[sharp] = point
    # Two rails can reach one edge at different points. The nearer backs off, or the patch would have no area there.
    for rail, sharp in reached:
        if (gap := math.dist(ends[rail], ends[sharp])) > SQUARE:
            ends[rail] = ends[rail] + spokes[rail].direction * gap
    return ends


def _short_ends(spokes: list[Spoke]) -> list[Array]:
    """Every strip stops clear of the others and tapers to the vertex."""
    ends = _spoke_ends(spokes)
    setback = 1 + max(
        0.0, *(float(end @ spoke.direction) for end, spoke in zip(ends, spokes, strict=True) if spoke.is_rail)
    )
    return [spoke.point + setback * spoke.direction * spoke.is_rail for spoke in spokes]


def _fill(corner: Corner, hole: list[tuple[int, int]], segments: int) -> None:
    """A fan of triangles; those that lie in one plane merge later."""
    rim = np.array([corner.points[a] for a, _ in hole])
    at_vertex = [a for a, _ in hole if not corner.points[a].any()]
    if at_vertex or len(hole) == 3:
        hub = at_vertex[0] if at_vertex else hole[0][0]
    else:
        centre = rim.mean(axis=0)
        is_flat = np.linalg.svd(rim - centre)[1][-1] < NEGLIGIBLE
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
        for step, index in enumerate(arc):
            steps = np.roll((segments - step, step, 0), side)
            grid[int(steps[0]), int(steps[1])] = index
            misses[side, step] = corner.points[index] - on_sphere(steps)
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
