"""Chooses how the bevel ends at a vertex: the cleanest construction that is sound there."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ....geometry.arrays import crosses, crosses_2d, dots, lengths, segment_distances, units
from ....geometry.tolerances import NOTICEABLE, SLIGHT, SQUARE
from ....vectors import Array, cross, unit
from ...brep.topology import Defect
from .mitres import clipped, zipped
from .patches import patched
from .spokes import Corner, Spoke, arc_weights


@lru_cache(maxsize=1024)  # A block has few kinds of corner, however many it has.
def solve_corner(
    geometry: bytes, bevelled: tuple[bool, ...], segments: int, reach: float
) -> tuple[Corner, list[Spoke]]:
    """`geometry` holds, for each edge counter-clockwise, its direction and the normal of the face that follows it.

    A corner that stays within `reach` of the vertex is preferred to a cleaner one that does not.
    """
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

    # Where three edges meet, the first choice is known to be sound.
    is_plain = len(bevelled) == 3 and lengths(crosses(normals, normals[[2, 0, 1]])).min() > NOTICEABLE
    is_convex = dots(crosses(normals, np.roll(normals, 1, axis=0)), directions).min() > NOTICEABLE
    too_long: list[Corner] = []
    for corner in _candidates(spokes, firsts, bevelled, segments, is_convex):
        if corner and ((is_plain and not too_long) or _is_sound(corner, spokes)):
            if lengths(np.array(corner.points)).max() <= reach:
                return corner, spokes
            too_long.append(corner)
    if not too_long:
        raise Defect("the bevel has no clean end at one corner")
    return too_long[0], spokes


def _candidates(
    spokes: list[Spoke], firsts: list[int], bevelled: tuple[bool, ...], segments: int, is_convex: bool
) -> Iterator[Corner | None]:
    if sum(bevelled) > 2:
        yield patched(spokes, firsts, bevelled, segments, slide=True)
    if is_convex and len(bevelled) > 3:
        yield clipped(spokes)
    # From a face between two bevelled edges if there is one, else from a face beside one.
    for edge in sorted(range(len(firsts)), key=lambda at: -2 * bevelled[at] - bevelled[at - 1]):
        yield zipped(spokes, firsts[edge])
    yield patched(spokes, firsts, bevelled, segments, slide=True)
    yield patched(spokes, firsts, bevelled, segments, slide=False)


def _is_sound(corner: Corner, spokes: list[Spoke]) -> bool:
    points = np.array(corner.points)
    ends = zip(spokes, spokes[1:] + spokes[:1], corner.paths, corner.paths[1:] + corner.paths[:1], strict=True)
    if not all(path[-1] == onward[0] and _is_simple(points[path], spoke, after) for spoke, after, path, onward in ends):
        return False
    facing = {(b, a): spoke.normal for spoke, path in zip(spokes, corner.paths, strict=True) for a, b in pairwise(path)}
    for a, b, c in corner.patches:
        normal = cross(points[b] - points[a], points[c] - points[a])
        if math.hypot(*normal) < SQUARE:
            return False
        facing |= dict.fromkeys(((a, b), (b, c), (c, a)), unit(normal))
    return all((b, a) in facing and normal @ facing[b, a] > -0.999 for (a, b), normal in facing.items())


def _is_simple(path: Array, spoke: Spoke, after: Spoke) -> bool:
    """Whether a sector's outline, in along one spoke and out along the other, neither crosses itself nor curls."""
    axes = np.array((spoke.direction, cross(spoke.normal, spoke.direction))).T
    far = 1e3 * (1 + np.abs(path).max())
    line = np.vstack((path[-1] + far * after.direction, path[::-1], path[0] + far * spoke.direction)) @ axes
    starts, ends = line[:-1], line[1:]
    along = units(ends - starts)
    turns = np.arctan2(crosses_2d(along[:-1], along[1:]), dots(along[:-1], along[1:]))
    x, y = after.direction @ axes
    opening = 0.0 if spoke.starts_strip else math.atan2(y, x) % math.tau
    if np.abs(turns).max() > math.pi - SLIGHT or abs(turns.sum() + opening - math.pi) > NOTICEABLE:
        return False
    i, j = np.nonzero(np.abs(np.subtract.outer(range(len(starts)), range(len(starts)))) > 1)
    straddles = np.zeros((len(starts), len(starts)), bool)
    start_side, end_side = (crosses_2d(along[i], tips[j] - starts[i]) for tips in (starts, ends))
    straddles[i, j] = start_side * end_side < -(SQUARE**2)
    gaps = np.minimum(*(segment_distances(tips[j], starts[i], ends[i]) for tips in (starts, ends)))
    return not ((straddles & straddles.T).any() or (gaps < SQUARE).any())
