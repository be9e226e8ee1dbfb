"""The solid that stands on an arrangement's cells, each filled between some heights."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ....vectors import Vec3
from ...brep.assemble import Edges, Labels, assemble
from ...brep.naming import Tag
from ...brep.solid import Solid
from ...brep.topology import Contact
from ...kernel.repair import rejoined
from .arrangement import Arrangement, Side
from .polygons import across, along


class Layer(NamedTuple):
    """A stretch of height that is filled, and the faces that end it."""

    low: float
    high: float
    under: Tag
    over: Tag


Column = tuple[Layer, ...]
# From an edge and a height on the upright face there: that face's tag, and the side that it lies along.
Namer = Callable[[int, float], tuple[Tag, Side]]


def united(layers: Iterable[Layer]) -> Column:
    column: list[Layer] = []
    for layer in sorted(layers, key=lambda layer: layer.low):
        if not column or layer.low > column[-1].high:
            column.append(layer)
        elif layer.high > column[-1].high:
            column[-1] = column[-1]._replace(high=layer.high, over=layer.over)
    return tuple(column)


def without(column: Column, gap: Layer) -> Column:
    """The gap's `under` is the face that is left below it."""
    kept = []
    for layer in column:
        if layer.low < gap.low:
            kept.append(layer if layer.high <= gap.low else layer._replace(high=gap.low, over=gap.under))
        if layer.high > gap.high:
            kept.append(layer if layer.low >= gap.high else layer._replace(low=gap.high, under=gap.over))
    return tuple(kept)


def raised(cells: Arrangement, columns: Sequence[Column], namer: Namer, rank: Callable[[Tag], object]) -> Solid:
    """Flush faces with one seam are joined, under the name of the lowest rank."""
    numbers: dict[Column, int] = {}
    kinds = np.array([numbers.setdefault(column, len(numbers)) for column in columns])[cells.cells]
    distinct = list(numbers)
    heights = sorted({height for column in distinct for layer in column for height in layer[:2]})
    level_of, count = {height: level for level, height in enumerate(heights)}, len(heights)
    labels: dict[tuple[Tag, Vec3, object], int] = {}

    @cache
    def caps(kind: int) -> set[tuple[int, int, bool]]:
        ends = (end for layer in distinct[kind] for end in ((layer.low, layer.under, -1), (layer.high, layer.over, 1)))
        return {(level_of[z], labels.setdefault((tag, (0.0, 0.0, up), z), len(labels)), up > 0) for z, tag, up in ends}

    @cache
    def step(own: int, other: int) -> tuple[set[tuple[int, int, bool]], list[tuple[int, int, float]]]:
        """The level faces that end between two columns, and the heights at which only the first is filled."""
        bare = distinct[own]
        for layer in distinct[other]:
            bare = without(bare, layer)
        return caps(own) - caps(other), [(level_of[low], level_of[high], (low + high) / 2) for low, high, *_ in bare]

    rows: list[tuple[int, int, int]] = []
    uprights: list[tuple[int, int, int, int]] = []
    stops: dict[int, set[int]] = defaultdict(set)
    twins = np.arange(len(kinds)) ^ 1
    edges = np.flatnonzero(kinds != kinds[twins])
    table = np.column_stack((edges, kinds[edges], kinds[edges ^ 1], cells.vertices[edges], cells.vertices[edges ^ 1]))
    for edge, own, other, tail, head in table.tolist():
        (ending, bare), tail, head = step(own, other), tail * count, head * count
        for level, label, is_up in ending:
            rows.append((tail + level, head + level, label) if is_up else (head + level, tail + level, label))
            stops[tail].add(level)
            stops[head].add(level)
        for low, high, middle in bare:
            tag, side = namer(edge, middle)
            label = labels.setdefault((tag, *_plane(cells, edge, side)), len(labels))
            rows += [(tail + low, head + low, label), (head + high, tail + high, label)]
            uprights += [(head, low, high, label), (tail, high, low, label)]
    for vertex, start, end, label in uprights:
        way = 1 if start < end else -1
        for level in sorted([each for each in stops[vertex] if 0 < (each - start) * way <= (end - start) * way])[::way]:
            rows.append((vertex + start, vertex + level, label))
            start = level

    made = list(labels)
    order = sorted(range(len(made)), key=lambda label: rank(made[label][0]))  # type: ignore[arg-type,return-value]
    tags, normals = [made[label][0] for label in order], np.array([made[label][1] for label in order], float) + 0.0
    packed = np.array(rows)
    used, ends = np.unique(packed[:, :2].ravel(), return_inverse=True)
    places = cells.points[used // count]
    vertices = np.column_stack((places.real, places.imag, np.array(heights)[used % count])) + 0.0
    outlines, named = (
        Edges(vertices, ends[::2], ends[1::2], np.argsort(order)[packed[:, 2]]),
        Labels(tags, normals, 0, 0),
    )
    try:
        return assemble(outlines, named).solid
    except Contact:
        return assemble(rejoined(outlines, named, cells.flatness), named).solid


def _plane(cells: Arrangement, edge: int, side: Side) -> tuple[Vec3, object]:
    """Its side's, unless the edge has been bent to reach a corner close by."""
    tail, head, way = cells.tails[edge], cells.tails[edge ^ 1], side.end - side.start
    way /= abs(way)
    if abs(across(way, tail - side.start)) > cells.flatness or abs(across(way, head - side.start)) > cells.flatness:
        way = (head - tail) / abs(head - tail)
        return (way.imag, -way.real, 0.0), edge
    return ((way.imag, -way.real, 0.0) if along(way, head - tail) > 0 else (-way.imag, way.real, 0.0)), side
