"""What a level plane cuts of some bodies, and the edges that are seen below it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ....model.geometry import slices
from ....model.geometry.arrays import overlapping_boxes
from ....model.geometry.tolerances import NOTICEABLE
from ....model.solids.shapes.flat.polygons import Outline
from ....model.vectors import Array
from . import regions
from .bodies import Body
from .drawing import FLOOR, Layer
from .regions import HAIR, Region


class Patch(NamedTuple):
    """Something that is seen from above. With no layer, it only hides what is under it."""

    height: float
    region: Region
    layer: Layer | None


def cut_through(body: Body, height: float) -> tuple[Region, list[Outline]]:
    """Also the lines that close round nothing, as where a wall is only a sheet."""
    points = body.points
    ends, crossed = slices.rim(points, body.triangles, points[:, 2] - height)
    lines, normals = ends[..., :2] @ (1, 1j), _normals(body)[crossed, :2] @ (1, 1j)
    is_backward = ((lines[:, 1] - lines[:, 0]) * normals.conj()).imag < 0
    onward = defaultdict(list)
    for start, end in np.where(is_backward[:, None], lines[:, ::-1], lines).round(9).tolist():
        if start != end:
            onward[start].append(end)
    entered = {end for each in onward.values() for end in each}
    rings, runs = [], []
    for first in sorted(onward, key=entered.__contains__):
        while onward[first]:
            run = [first]
            while onward.get(run[-1]):
                run.append(onward[run[-1]].pop())
            if run[0] == run[-1]:
                rings.append(run[:-1])
            else:
                runs.append(run)
    return regions.region_of(rings), runs


def upward(body: Body) -> tuple[Array, Array]:
    """The corners of the triangles that face up, and whether each is level."""
    normals = _normals(body)
    lengths = np.linalg.norm(normals, axis=1)
    chosen = normals[:, 2] > 10 * NOTICEABLE * lengths
    corners = body.points[body.triangles[chosen]]
    return corners[:, :: -1 if np.linalg.det(body.linear) < 0 else 1], np.ptp(corners[..., 2], axis=1) < HAIR


def patches(bodies: Sequence[Body], low: float, high: float) -> Iterator[Patch]:
    """All that is level at one height is one patch, so that no seam shows. So are the slopes of one body."""
    by_height: dict[tuple[float, Body | None], Region] = defaultdict(list)
    for body in bodies:
        corners, is_level = upward(body)
        tops, rings = corners[..., 2].max(axis=1), corners[..., :2] @ (1, 1j)
        seen = (corners[..., 2].min(axis=1) < high) & (tops > low)
        for top, ring in zip(tops[seen & is_level].round(3).tolist(), rings[seen & is_level].tolist(), strict=True):
            by_height[top, None].append(ring)
        if (sloping := seen & ~is_level).any():
            by_height[min(tops[sloping].max(), high) - NOTICEABLE, body] = rings[sloping].tolist()
    return (Patch(height, regions.seamless(rings), FLOOR) for (height, _), rings in by_height.items())


def edges_seen(all_patches: Sequence[Patch]) -> Iterator[tuple[Layer, Outline]]:
    """Of each patch's outline, what no higher one covers or has drawn."""
    ordered = sorted((each for each in all_patches if each.region), key=lambda each: -each.height)
    covers = [(at, ring) for at, each in enumerate(ordered) for ring in regions.grown(each.region, 5 * HAIR)]
    if not covers:
        return
    owners, (low, high) = np.array([at for at, _ in covers]), regions.boxes([ring for _, ring in covers])
    whole = regions.boxes([[point for ring in each.region for point in ring] for each in ordered])
    above = defaultdict(list)
    for patch, ring in np.column_stack(overlapping_boxes(*whole, low, high)).tolist():
        if owners[ring] < patch:
            above[patch].append(ring)
    for at, (_, region, layer) in enumerate(ordered):
        if layer and len(lines := regions.sides(regions.without(region, [covers[i][1] for i in set(above[at])]))):
            is_own = regions.lie_on(lines.mean(axis=1), regions.sides(region))
            yield from ((layer, run) for run in _runs(lines[is_own & (np.abs(np.diff(lines))[:, 0] > 20 * HAIR)]))


def _runs(lines: Array) -> list[Outline]:
    runs: list[Outline] = []
    for start, end in lines.tolist():
        if not runs or runs[-1][-1] != start:
            runs.append([start])
        runs[-1].append(end)
    return runs


def _normals(body: Body) -> Array:
    a, b, c = body.points[body.triangles].transpose(1, 0, 2)
    normals: Array = np.cross(b - a, c - a) * np.sign(np.linalg.det(body.linear))
    return normals
