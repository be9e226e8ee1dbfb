"""Dividing segments wherever they meet, so that afterwards they share only their ends."""

import numpy as np

from ....geometry.arrays import components, overlapping_boxes
from ....geometry.tolerances import NOTICEABLE
from ....vectors import Array
from ...brep.topology import Defect

# No side of a real plan is square to this direction.
_SKEW = np.exp(-0.4137j)
_MOST_ROUNDS = 12


def flat(points: Array) -> Array:
    """Complex numbers as rows of x and y."""
    return np.stack((points.real, points.imag), axis=-1)


def boxes_of(starts: Array, ends: Array, margin: float | Array) -> tuple[Array, Array]:
    """Along the longest segment's axes, in which a turned building's boxes are still tight."""
    runs = ends - starts
    turn = np.exp(-1j * np.angle(runs[np.abs(runs).argmax()]))
    a, b = flat(starts * turn), flat(ends * turn)
    return np.minimum(a, b) - margin, np.maximum(a, b) + margin


def same_places(points: Array, tolerance: float) -> Array:
    """For each point, the first of those that are one with it."""
    distinct, firsts, which = np.unique(points, return_index=True, return_inverse=True)
    levels = (distinct * _SKEW).real
    order = np.argsort(levels)
    levels, ordered, firsts_in_order = levels[order], distinct[order], firsts[order]
    links = [(np.arange(len(points)), firsts[which])]
    at, step = np.arange(len(order) - 1), 1
    while len(at := at[levels[at + step] - levels[at] <= tolerance]):
        near = at[np.abs(ordered[at + step] - ordered[at]) <= tolerance]
        links.append((firsts_in_order[near], firsts_in_order[near + step]))
        step += 1
        at = at[at + step < len(order)]
    return components(len(points), *map(np.concatenate, zip(*links, strict=True)))


def noded(points: Array, tails: Array, heads: Array, tolerance: float) -> tuple[Array, Array, Array, Array]:
    """The points, the tails and heads of the pieces, and the segment that each is a piece of."""
    origins, is_settled = np.arange(len(tails)), False
    # What moves no further than this cannot have come to cross anything else.
    still = NOTICEABLE * tolerance
    for _ in range(_MOST_ROUNDS):
        same = same_places(points, tolerance)
        is_settled &= bool(np.abs(points[same] - points).max() <= still)
        points, tails, heads = points[same], same[tails], same[heads]
        long = tails != heads
        tails, heads, origins = tails[long], heads[long], origins[long]
        if is_settled:
            return points, tails, heads, origins
        segments, stops, points, bend = _meetings(points, tails, heads, tolerance)
        is_settled = bend <= still
        count = len(tails)
        shares = ((points[stops] - points[tails[segments]]) / (points[heads] - points[tails])[segments]).real
        segments = np.concatenate((np.arange(count), segments, np.arange(count)))
        order = np.lexsort((np.concatenate((np.full(count, -np.inf), shares, np.full(count, np.inf))), segments))
        segments, stops = segments[order], np.concatenate((tails, stops, heads))[order]
        onward = np.flatnonzero(segments[1:] == segments[:-1])
        tails, heads, origins = stops[onward], stops[onward + 1], origins[segments[onward]]
    raise Defect("its outlines lie too close together")


def _meetings(points: Array, tails: Array, heads: Array, tolerance: float) -> tuple[Array, Array, Array, float]:
    """Segments and the points to divide them at, with the crossings added; and how far that bends any."""
    starts, ends = points[tails], points[heads]
    low, high = boxes_of(starts, ends, tolerance)
    i, j = overlapping_boxes(low, high, low, high)
    i, j = np.divmod(np.unique((i * len(tails) + j)[i < j]), len(tails))
    sizes = np.abs(ends - starts)
    turns = (ends - starts).conjugate() / sizes
    segments, stops, bend, crossing = [], [], 0.0, np.ones(len(i), bool)
    for own, other in ((i, j), (j, i)):
        a, b = ((tips[other] - starts[own]) * turns[own] for tips in (starts, ends))
        crossing &= a.imag * b.imag < 0
        for local, vertex in ((a, tails[other]), (b, heads[other])):
            shared = (vertex == tails[own]) | (vertex == heads[own])
            on = (np.abs(local.imag) <= tolerance) & (local.real > 0) & (local.real < sizes[own]) & ~shared
            crossing &= ~(on | shared)
            segments.append(own[on])
            stops.append(vertex[on])
            bend = max(bend, float(np.abs(local.imag[on]).max(initial=0)))
    # Sides on one line seem to cross by rounding alone.
    crossing &= np.maximum(np.abs(a.imag), np.abs(b.imag)) > NOTICEABLE * tolerance
    a, b, i, j = a[crossing], b[crossing], i[crossing], j[crossing]
    new = starts[i] + (ends - starts)[i] * (a.imag / (a.imag - b.imag))
    # On a side along an axis, that coordinate is the side's own to the last digit.
    new.real = np.where(starts.real[j] == ends.real[j], starts.real[j], new.real)
    new.imag = np.where(starts.imag[j] == ends.imag[j], starts.imag[j], new.imag)
    numbers = len(points) + np.arange(len(new))
    segments, stops = [*segments, i, j], [*stops, numbers, numbers]
    return np.concatenate(segments), np.concatenate(stops), np.concatenate((points, new)), bend
