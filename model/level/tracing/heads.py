"""Some plans outline the wall that is left over each opening, its head. Then no gap has to be guessed at."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from ...vectors import Array
from .bands import FLUSH, Band, Nearby, without_span
from .lines import ON_LINE, neighbours, seen_along
from .pairs import THICKEST


def unbroken(walls: Array, heads: Array) -> Array:
    """The lines of both, less the jambs where they meet."""
    lines = np.concatenate((walls, heads))
    a, b = neighbours(lines, ON_LINE)
    ends, lengths = seen_along(lines, a, b)
    is_short = np.abs(np.diff(lines))[np.maximum(a, b), 0] < THICKEST
    shared = ((a < len(walls)) != (b < len(walls))) & is_short & (np.abs(ends.imag).max(axis=1) < ON_LINE)
    shared &= np.ptp(np.clip(ends.real, 0, lengths[:, None]), axis=1) > ON_LINE
    others = defaultdict(list)
    for one, other in zip(a[shared].tolist(), b[shared].tolist(), strict=True):
        others[one].append(other)
        others[other].append(one)
    parts = []
    for index, found in others.items():
        (start, end), spans = lines[index].tolist(), [(0.0, 1.0)]
        for shares in ((lines[found] - start) / (end - start)).real.tolist():
            spans = without_span(spans, *sorted(shares))
        parts += [(start + (end - start) * low, start + (end - start) * high) for low, high in spans]
    return np.concatenate((np.delete(lines, list(others), axis=0), np.reshape(parts, (-1, 2))))


def open_under(heads: Iterable[list[complex]], nearby: Nearby[Band]) -> None:
    """Gives each wall a gap where the lines of a head run along it."""
    spans = defaultdict(list)
    for start, end in heads:
        for band in nearby.along(start, end, 0):
            a, b = band.local(start), band.local(end)
            low, high = max(min(a.real, b.real), band.span[0]), min(max(a.real, b.real), band.span[1])
            if high - low > 10 * abs(a.imag - b.imag) + FLUSH and abs(a.imag + b.imag) / 2 < band.half + 5 * FLUSH:
                spans[band].append([low, high])
    for band, found in spans.items():
        united: list[list[float]] = []
        for low, high in sorted(found):
            if united and low < united[-1][1] - FLUSH:
                united[-1][1] = max(united[-1][1], high)
            else:
                united.append([low, high])
        band.gaps += [(band.origin + band.way * low, band.origin + band.way * high) for low, high in united]
