"""Segments into whole lines, and which lines continue each other."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ...errors import Reason, SetoutError
from ...geometry.arrays import components, overlapping_boxes
from ...solids.shapes.flat.noding import flat, same_places
from ...vectors import Array

# Ends this near each other were meant to meet, and a point this near a line was meant to be on it.
MEETING, ON_LINE = 0.015, 0.001
_MOST_NEIGHBOURS = 4_000_000


def main_direction(lines: Array) -> complex:
    """The one that most of the length lies along or square to."""
    runs = lines[:, 1] - lines[:, 0]
    lengths = np.abs(runs)
    quadrupled = (runs / lengths) ** 4
    bins = np.round(np.angle(quadrupled) * 50).astype(int) + 160
    among = bins == np.bincount(bins, lengths).argmax()
    angle = float(np.angle(quadrupled[among][lengths[among].argmax()])) / 4
    return 1 + 0j if abs(angle) < 1e-5 else complex(np.exp(1j * angle))


def neighbours(lines: Array, distance: float) -> tuple[Array, Array]:
    """Pairs whose boxes come that near, the longer line first."""
    ends = flat(lines)
    low, high = ends.min(axis=1) - distance / 2, ends.max(axis=1) + distance / 2
    # A sample tells of a scribble before its pairs fill the memory.
    for step in (400, 20, 1):
        a, b = overlapping_boxes(low[::step], high[::step], low, high)
        if len(a) * step > _MOST_NEIGHBOURS:
            raise SetoutError(Reason.OVER_LIMIT, "The lines are too dense to be walls. Choose the walls' layers only")
    a, b = np.divmod(np.unique((a * len(lines) + b)[a < b]), len(lines))
    lengths = np.abs(lines[:, 1] - lines[:, 0])
    return np.where(lengths[a] >= lengths[b], (a, b), (b, a))  # type: ignore[return-value]


def seen_along(lines: Array, a: Array, b: Array) -> tuple[Array, Array]:
    """The ends of each b in the frame of its a, and that one's length."""
    runs = lines[a, 1] - lines[a, 0]
    return (lines[b] - lines[a, :1]) * (np.abs(runs) / runs)[:, None], np.abs(runs)


def whole(lines: Array) -> Array:
    """Those that lie on each other, or run straight on, become one."""
    a, b = neighbours(lines, MEETING)
    ends, lengths = seen_along(lines, a, b)
    on = (np.abs(ends.imag).max(axis=1) < ON_LINE) & (np.abs(np.diff(ends.imag)) < 0.02 * np.abs(np.diff(ends)))[:, 0]
    on &= (ends.real.max(axis=1) > -MEETING) & (ends.real.min(axis=1) < lengths + MEETING)
    roots = components(len(lines), a[on], b[on])
    is_alone = np.bincount(roots)[roots] == 1
    groups = defaultdict(list)
    for index in np.flatnonzero(~is_alone).tolist():
        groups[roots[index]].append(index)
    return np.concatenate([lines[is_alone], *(_united(lines[group]) for group in groups.values())])


def _united(lines: Array) -> Array:
    points = lines.ravel()
    start = points[np.abs(points - points[0]).argmax()]
    end = points[np.abs(points - start).argmax()]
    # A slow curve of many chords is not a line.
    is_straight = np.abs(((points - start) / (end - start)).imag).max() * abs(end - start) < 3 * ON_LINE
    return np.array([(start, end)]) if is_straight else lines


def chains(lines: Array) -> Iterator[tuple[list[tuple[int, int]], bool]]:
    """Lines that follow each other with no fork, each with 1 or -1 for its direction; and whether they close."""
    tips = lines.ravel()
    onward: dict[int, int] = {}
    for tolerance in (ON_LINE, MEETING):
        at_place = defaultdict(list)
        free = [end for end in range(len(tips)) if end not in onward]
        for end, place in zip(free, same_places(tips[free], tolerance).tolist() if free else (), strict=True):
            at_place[place].append(end)
        for one, other in (ends for ends in at_place.values() if len(ends) == 2):
            onward[one], onward[other] = other, one
    seen = set()
    for first in sorted(range(len(tips)), key=onward.__contains__):
        chain, entry = [], first
        while entry >= 0 and entry // 2 not in seen:
            seen.add(entry // 2)
            chain.append((entry // 2, -1 if entry % 2 else 1))
            entry = onward.get(entry ^ 1, -1)
        if chain:
            yield chain, entry == first
