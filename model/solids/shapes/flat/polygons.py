"""Small outlines as lists of complex numbers, which have too few points for numpy to pay."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

Outline = list[complex]


def across(a: complex, b: complex) -> float:
    """The cross product: above zero where `b` points to the left of `a`."""
    return a.real * b.imag - a.imag * b.real


def along(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


def sides_of(ring: Outline) -> Iterator[tuple[complex, complex]]:
    return zip(ring, ring[1:] + ring[:1], strict=True)


def area_of(ring: Outline) -> float:
    return sum([across(a - ring[0], b - ring[0]) for a, b in pairwise(ring)]) / 2


def crossings(rings: Sequence[Outline], y: float) -> list[float]:
    """Where the sides cross a level line, from left to right."""
    return sorted(
        a.real + (y - a.imag) * (b.real - a.real) / (b.imag - a.imag)
        for ring in rings
        for a, b in sides_of(ring)
        if (a.imag > y) != (b.imag > y)
    )


def holds(rings: Sequence[Outline], point: complex) -> bool:
    return sum([x > point.real for x in crossings(rings, point.imag)]) % 2 == 1


def point_within(rings: Sequence[Outline]) -> complex:
    """The middle of the largest strip between two corners' heights, so well inside."""
    heights = sorted({point.imag for ring in rings for point in ring})
    found = []
    for low, high in sorted(pairwise(heights), key=lambda pair: pair[0] - pair[1])[:4]:
        xs = crossings(rings, y := (low + high) / 2)
        found += [((b - a) * (high - low), (a + b) / 2, y) for a, b in zip(xs[::2], xs[1::2], strict=True)]
    return complex(*max(found)[1:])


def nearest_on(point: complex, start: complex, end: complex) -> complex:
    run = end - start
    return start + run * min(max(along(point - start, run) / (along(run, run) or 1.0), 0.0), 1.0)


def clipped(ring: Outline, low: complex, high: complex) -> Outline:
    """The part of a convex outline, or of a segment, within a box."""
    for way, limit in ((1, high.real), (-1, -low.real), (1j, high.imag), (-1j, -low.imag)):
        levels = [along(point, way) - limit for point in ring]
        if ring and max(levels) > 0:
            kept = []
            for at, level in enumerate(levels):
                if levels[at - 1] * level < 0:
                    kept.append(ring[at] + (ring[at - 1] - ring[at]) * (level / (level - levels[at - 1])))
                if level <= 0:
                    kept.append(ring[at])
            ring = kept
    return ring


def bounds_of(points: Iterable[complex]) -> tuple[complex, complex]:
    xs, ys = zip(*((point.real, point.imag) for point in points), strict=True)
    return complex(min(xs), min(ys)), complex(max(xs), max(ys))


def rectangle(low: complex, high: complex) -> Outline:
    return [low, complex(high.real, low.imag), high, complex(low.real, high.imag)]


def hull_of(points: Iterable[complex]) -> Outline:
    ordered = sorted(set(points), key=lambda point: (point.real, point.imag))
    ring: Outline = []
    for run in (ordered, ordered[::-1]):
        chain: Outline = []
        for point in run:
            while len(chain) > 1 and across(chain[-1] - chain[-2], point - chain[-2]) <= 0:
                chain.pop()
            chain.append(point)
        ring += chain[:-1]
    return ring


def corners_of(ring: Outline, tolerance: float) -> list[int]:
    """The indices of the points that do more than divide a straight side."""
    return [
        at
        for at, (before, point, after) in enumerate(zip(ring[-1:] + ring[:-1], ring, ring[1:] + ring[:1], strict=True))
        if abs(across(after - before, point - before)) > tolerance * abs(after - before)
    ]
