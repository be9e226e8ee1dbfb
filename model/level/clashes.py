"""Blocks that are in each other's way: two in the same place, or one that seals another's opening."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..frames import Placement
from ..geometry.arrays import components, overlapping_boxes
from ..geometry.tolerances import NOTICEABLE
from ..solids import Block, Opening, Solid, build
from ..vectors import Array
from .crossings import first_crossings
from .steps import features_on_solids

# In metres. Nothing gets through an opening that has a wall within `_GAP`.
_GAP = 0.125
_SAME = 0.0005
_RAY_SPACING = 0.25
_FEWEST_RAYS, _MOST_RAYS = 5, 48


class Sightlines(NamedTuple):
    """Parallel rays through an opening, in its block's space. They reach a little past it at both ends."""

    feature: int
    starts: Array
    direction: Array
    lengths: Array


class Body(NamedTuple):
    """All that the search needs of a block, small enough to be kept for a whole level."""

    vertices: Array
    triangles: Array
    volume: float
    passages: tuple[Sightlines, ...]


class Placed(NamedTuple):
    """A figure in the world. It cannot be scaled to nothing."""

    figure: Body
    position: Array
    linear: Array
    low: Array
    high: Array


class Sealed(NamedTuple):
    """The block and the feature whose opening is sealed, and the blocks that do it, the widest first."""

    block: int
    feature: int
    by: list[int]


def figure_of(block: Block, metre: float = 1.0) -> Body:
    built = build(block)
    passages = [
        passage
        for feature, before in features_on_solids(block)
        if isinstance(feature, Opening) and not feature.muted and feature.id not in built.problems
        for passage in _passages(feature, before, built.solid, metre)
    ]
    return Body(built.solid.vertices, built.solid.triangles, built.solid.volume, tuple(passages))


def placed(figure: Body, placement: Placement) -> Placed:
    points = placement.to_world(figure.vertices)
    return Placed(figure, np.array(placement.position), placement.linear, points.min(axis=0), points.max(axis=0))


def crowded(lows: Array, highs: Array, have_openings: Array, metre: float = 1.0) -> Array:
    """Which blocks could be in a clash, going by any boxes that contain them."""
    # Equal boxes are merged first, or a pile of copies would make a pair of every two.
    boxes, box_of, counts = np.unique(np.hstack((lows, highs)), axis=0, return_inverse=True, return_counts=True)
    box_of, found = box_of.ravel(), counts > 1
    low, high = boxes[:, :3] - _SAME * metre, boxes[:, 3:] + _SAME * metre
    middles = (low + high) / 2
    a, b = overlapping_boxes(middles, middles, low, high)
    found[a[(a != b) & ((low[a] <= middles[b]) & (middles[b] <= high[a])).all(axis=1)]] = True
    open_ones = np.unique(box_of[have_openings])
    found[overlapping_boxes(low[open_ones] - _GAP * metre, high[open_ones] + _GAP * metre, low, high)[1]] = True
    return np.flatnonzero(found[box_of])


def originals(blocks: Sequence[Placed], metre: float = 1.0) -> Iterator[int]:
    """For each block in turn, the first one that fills the same space: itself, unless it is a duplicate."""
    if not blocks:
        return
    tolerance = _SAME * metre
    cells, cell_of = np.unique(np.floor(np.hstack(_bounds(blocks)) / tolerance), axis=0, return_inverse=True)
    clusters = components(len(cells), *overlapping_boxes(cells - 1, cells + 1, cells, cells))[cell_of.ravel()]
    distinct: dict[int, list[int]] = {}
    for index, cluster in enumerate(clusters.tolist()):
        earlier = distinct.setdefault(cluster, [])
        first = next((other for other in earlier if _same_space(blocks[other], blocks[index], tolerance)), index)
        if first == index:
            earlier.append(index)
        yield first


def sealed(blocks: Sequence[Placed], owners: Sequence[int], obstacles: Sequence[int]) -> Iterator[Sealed | None]:
    """For each passage of the `owners` in turn, what seals it, or None. Several `obstacles` may do it together."""
    passages = [(index, passage) for index in owners for passage in blocks[index].figure.passages]
    if not (passages and obstacles):
        return
    lows, highs = _bounds([blocks[index] for index in obstacles])
    reaches = []
    for index, passage in passages:
        ends = np.vstack((passage.starts, passage.starts + np.outer(passage.lengths, passage.direction)))
        points = blocks[index].position + ends @ blocks[index].linear.T
        reaches.append((points.min(axis=0), points.max(axis=0)))
        yield None
    near: list[set[int]] = [set() for _ in passages]
    spans = np.array(reaches)
    first, second = overlapping_boxes(spans[:, 0], spans[:, 1], lows, highs)
    for which, obstacle in zip(first.tolist(), second.tolist(), strict=True):
        near[which].add(obstacles[obstacle])
    for (index, passage), others in zip(passages, near, strict=True):
        stops = {other: _stopped(passage, blocks[index], blocks[other]) for other in sorted(others - {index})}
        by = sorted((other for other in stops if stops[other].any()), key=lambda other: -stops[other].sum())
        yield Sealed(index, passage.feature, by) if by and np.any(list(stops.values()), axis=0).all() else None


def _bounds(blocks: Sequence[Placed]) -> tuple[Array, Array]:
    return np.array([block.low for block in blocks]), np.array([block.high for block in blocks])


def _same_space(a: Placed, b: Placed, tolerance: float) -> bool:
    """Equal volumes, and all the corners of one are the other's. An inset adds corners, but no space."""
    volumes = [each.figure.volume * abs(np.linalg.det(each.linear)) for each in (a, b)]
    if abs(volumes[0] - volumes[1]) > NOTICEABLE * volumes[0]:
        return False
    corners = (each.figure.vertices @ each.linear.T + (each.position - a.position) for each in (a, b))
    few, many = sorted(corners, key=len)
    return len(np.unique(overlapping_boxes(few - tolerance, few + tolerance, many, many)[0])) == len(few)


def _passages(opening: Opening, before: Solid, after: Solid, metre: float) -> Iterator[Sightlines]:
    """The rays that the opening lets through the wall. A niche has none, nor has the part that overlaps a floor."""
    if (opening.amount or 0.0) > 0:
        return
    face, gap = opening.face_on(before), _GAP * metre
    direction = -np.array(face.normal)
    counts = [min(max(math.ceil(side / (_RAY_SPACING * metre)), _FEWEST_RAYS), _MOST_RAYS) for side in opening.size]
    grid = (np.indices(counts).reshape(2, -1).T + 0.5) / counts * opening.size
    whole, cut = before.vertices[before.triangles], after.vertices[after.triangles]
    for low, _ in opening.figure.boxes():
        starts = face.lifted(face.frame[0] + low + grid)
        depths = first_crossings(whole, starts, direction, exits_only=True)[0]
        distances, inside = first_crossings(cut, starts - _SAME * metre * direction, direction)
        clear = np.isfinite(depths) & ~inside & (distances > depths + 2 * _SAME * metre)
        if clear.any():
            yield Sightlines(opening.id, starts[clear] - gap * direction, direction, depths[clear] + 2 * gap)


def _stopped(passage: Sightlines, owner: Placed, other: Placed) -> Array:
    """Which of the rays meet the other block's material."""
    inverse = np.linalg.inv(other.linear)
    starts = (passage.starts @ owner.linear.T + (owner.position - other.position)) @ inverse.T
    triangles = other.figure.vertices[other.figure.triangles]
    distances, inside = first_crossings(triangles, starts, inverse @ owner.linear @ passage.direction)
    stopped: Array = inside | (distances <= passage.lengths)
    return stopped
