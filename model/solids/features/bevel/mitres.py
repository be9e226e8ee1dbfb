"""Corners in which the planes run on until they cut each other. That gives mitres and clean ends."""

import math

import numpy as np

from ....geometry.arrays import clip_loop
from ....geometry.tolerances import NEGLIGIBLE, SQUARE
from ....vectors import Array, cross
from .spokes import Corner, Spoke, meeting

_FAR = 1e5


def clipped(spokes: list[Spoke]) -> Corner | None:
    """For a vertex with only convex edges: each sector is what the other planes leave of its own."""
    corner = Corner()
    normals = np.array([spoke.normal for spoke in spokes])
    offsets = [float(spoke.point @ spoke.normal) for spoke in spokes]
    for own, spoke in enumerate(spokes):
        along, across = _FAR * spoke.direction, _FAR * cross(spoke.normal, spoke.direction)
        loop = spoke.point + np.array((along - across, -along - across, across - along, along + across))
        for other, (normal, offset) in enumerate(zip(normals, offsets, strict=True)):
            if other != own and len(loop):
                loop = clip_loop(loop, loop @ normal - offset, NEGLIGIBLE)
        near = np.abs(loop).max(axis=1, initial=0) < _FAR / 10
        if near.all() or not near.any():
            return None
        first = int(np.argmax(near & ~np.roll(near, 1)))
        path = np.roll(loop, -first, axis=0)[: near.sum()]
        corner.paths.append(list(dict.fromkeys(corner.index(point) for point in path)))
    return corner


def _piercing(spoke: Spoke, sector: Spoke) -> Array | None:
    slope = spoke.direction @ sector.normal
    if abs(slope) < SQUARE:
        return None
    point: Array = spoke.point + spoke.direction * ((sector.point - spoke.point) @ sector.normal) / slope
    return point


def zipped(around: list[Spoke], start: int) -> Corner | None:
    """Starts where the spokes on both sides of the sector before `start` meet, and closes spoke by spoke."""
    spokes = around[start:] + around[:start]
    here = meeting(spokes[0], spokes[-1])
    if here is None:
        return None
    corner = Corner([here], [[] for _ in spokes])
    paths, low, high = corner.paths, 0, len(spokes) - 2
    paths[-1], paths[low], paths[high] = [0], [0], [0]
    while low + 1 < high:
        on_low, on_high = _piercing(spokes[low + 1], spokes[high]), _piercing(spokes[high], spokes[low])
        if on_low is not None and on_high is not None and math.dist(on_low, on_high) > SQUARE:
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
    corner.paths = paths[-start:] + paths[:-start]
    return corner
