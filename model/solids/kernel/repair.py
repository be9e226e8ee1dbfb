"""Takes out of a boolean's result what has no thickness.

Slanted faces are flush only to within rounding, so the kernel can leave sheets, cracks and needles between them.
Here faces that lie on each other cancel, points that coincide become one, and edges are divided where a point lies
on them. Nothing moves by more than a hair, and the result is validated like any other.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

import numpy as np

from ...geometry.arrays import (
    PARALLEL,
    components,
    crosses,
    dots,
    face_axes,
    following,
    lengths,
    overlapping_boxes,
    segment_distances,
    tolerance_for,
)
from ...vectors import Array
from ..brep.assemble import Edges, Labels
from ..brep.pinches import unpinched
from ..brep.topology import Defect
from . import manifold
from .manifold import Soup


def repairs(soup: Soup, labels: Labels) -> Iterator[Edges]:
    """The gentlest first. The others also close up hairs, as where a cut grazes a wall that is off square."""
    for reach, angle in ((2, PARALLEL), (20, 0.01), (60, 0.01)):
        tolerance = reach * tolerance_for(soup.vertices)
        with suppress(Defect):
            yield rejoined(_without_sheets(soup, labels.normals, tolerance, angle), labels, tolerance)


def rejoined(edges: Edges, labels: Labels, tolerance: float) -> Edges:
    """The outlines joined by where they lie, whatever vertices they had."""
    return unpinched(imprinted(edges, labels.normals, tolerance), labels.normals)


def imprinted(edges: Edges, normals: Array, tolerance: float) -> Edges:
    """With one vertex for each place, on every edge that passes through it."""
    return _cancelled(_divided(_cancelled(_welded(edges, normals, tolerance)), tolerance))


def _without_sheets(soup: Soup, normals: Array, tolerance: float, angle: float) -> Edges:
    corners = soup.vertices[soup.triangles]
    facing = normals[soup.labels]
    solid = np.flatnonzero(dots(crosses(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), facing) > 0)
    low, high = corners[solid].min(axis=1) - tolerance, corners[solid].max(axis=1) + tolerance
    i, j = (solid[index] for index in overlapping_boxes(low, high, low, high))
    opposed = lengths(facing[i] + facing[j]) < angle
    i, j = i[opposed], j[opposed]
    thin = np.abs(dots(corners[i] - corners[j, :1], facing[j, None])).max(axis=1, initial=0) <= tolerance
    i, j = np.concatenate((i[thin], j[thin])), np.concatenate((j[thin], i[thin]))
    against = defaultdict(set)
    for label, other in zip(soup.labels[i].tolist(), j.tolist(), strict=True):
        against[label].add(other)

    plain = ~np.isin(soup.labels, list(against))
    triangles = soup.triangles[plain]
    parts = [(soup.vertices, triangles.ravel(), triangles[:, (1, 2, 0)].ravel(), soup.labels[plain].repeat(3))]
    count = len(soup.vertices)
    for label, others in against.items():
        axes, own = face_axes(normals[[label]])[0], corners[soup.labels == label]
        covering = corners[sorted(others), ::-1]
        for loop in manifold.region_without(list(own @ axes.T), list(covering @ axes.T)):
            indices = np.arange(count, count := count + len(loop))
            points = loop @ axes + normals[label] * (own[0, 0] @ normals[label])
            parts.append((points, indices, following(indices), np.full(len(loop), label)))
    return Edges(*map(np.concatenate, zip(*parts, strict=True)))


def _welded(edges: Edges, normals: Array, tolerance: float) -> Edges:
    points, starts = edges.vertices, edges.starts
    same = components(len(points), *overlapping_boxes(points - tolerance, points + tolerance, points, points))
    # Points that were clearly apart meet where their faces stay flattest.
    gaps, placed = points - points[same], points.copy()
    for vertex in np.unique(same[lengths(gaps) > 4 * tolerance_for(points)]).tolist():
        leaving = same[starts] == vertex
        facing = normals[edges.labels[leaving]]
        placed[vertex] += np.linalg.lstsq(facing, dots(facing, gaps[starts[leaving]]), rcond=0.05)[0]
    return Edges(placed, same[starts], same[edges.ends], edges.labels)


def _cancelled(edges: Edges) -> Edges:
    """Without the edges that one face runs along in both directions."""
    counts = Counter(zip(edges.starts.tolist(), edges.ends.tolist(), edges.labels.tolist(), strict=True))
    left = [(a, b, label) for (a, b, label), count in counts.items() for _ in range(count - counts[b, a, label])]
    return Edges(edges.vertices, *np.array(left, np.intp).reshape(-1, 3).T)


def _divided(edges: Edges, tolerance: float) -> Edges:
    points, starts, ends, labels = edges
    used = np.unique(starts)
    p, q = points[starts], points[ends]
    edge, vertex = overlapping_boxes(np.minimum(p, q) - tolerance, np.maximum(p, q) + tolerance, *[points[used]] * 2)
    vertex = used[vertex]
    on = segment_distances(points[vertex], p[edge], q[edge]) <= tolerance
    stops = defaultdict(set)
    along = dots(points[vertex] - p[edge], (q - p)[edge])
    for index, distance, stop in zip(edge[on].tolist(), along[on].tolist(), vertex[on].tolist(), strict=True):
        if stop not in (starts[index], ends[index]):
            stops[index].add((distance, stop))
    rows = [
        (a, b, label)
        for index, (start, end, label) in enumerate(zip(starts.tolist(), ends.tolist(), labels.tolist(), strict=True))
        for a, b in pairwise((start, *(stop for _, stop in sorted(stops.get(index, ()))), end))
    ]
    return Edges(points, *np.array(rows, np.intp).reshape(-1, 3).T)
