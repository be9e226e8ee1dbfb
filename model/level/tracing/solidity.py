"""Telling the pairs that are walls from those that only face each other, such as the jambs of a door."""

from collections.abc import Sequence

from ...solids.shapes.flat.polygons import along, area_of, clipped
from ...vectors import Array
from .bands import Band, groups, indexed
from .gaps import WIDEST
from .lines import chains
from .pairs import THICKEST, Pairing


def solid_bands(lines: Array) -> list[Band]:
    """A slender pair is a wall. That tells which side of its outline is solid, which decides for the others."""
    pairing = Pairing(lines)
    bands = _with_slender_marked(pairing.bands([0] * len(lines)))
    sides = _solid_sides(lines, bands)
    if any(band.is_sure and _support(band, pairing.lines, sides) < 0 for band in bands):
        bands = _with_slender_marked(pairing.bands(sides))
    _turn_mullions(bands)
    kept = [band for band in bands if band.is_sure]
    stubby = [band for band in bands if not band.is_sure and _support(band, pairing.lines, sides) >= 0]
    _mark_in_line(kept, stubby)
    nearby = indexed(kept)
    for band in sorted(stubby, key=lambda each: (not each.is_sure, each.half)):
        is_solid = band.is_sure or _support(band, pairing.lines, sides) > 0 or band.length >= 2 * band.half
        if is_solid and not any(_overlap(band, other) for other in nearby.along(band.tip(0), band.tip(1), band.half)):
            kept.append(band)
            nearby.add(band, band.tip(0), band.tip(1), band.half)
    return kept


def _with_slender_marked(bands: list[Band]) -> list[Band]:
    """The chords of a curved wall count together."""
    nearby = indexed(bands)
    links: dict[Band, list[Band]] = {band: [] for band in bands}
    for band in (each for each in bands if each.length < 4 * each.half):
        for other in nearby.along(band.tip(0), band.tip(1), band.half):
            if other is not band and _runs_on(band, other) and other not in links[band]:
                links[band].append(other)
                links[other].append(band)
    for group in groups(links):
        is_slender = sum(band.length for band in group) >= 4 * group[0].half
        for band in group:
            band.is_sure = is_slender
    return bands


def _runs_on(band: Band, other: Band) -> bool:
    return abs(band.half - other.half) < 0.2 * band.half and any(
        along(band.out(end), other.out(its)) < -0.85 and abs(band.tip(end) - other.tip(its)) < 0.6 * band.half
        for end in (0, 1)
        for its in (0, 1)
    )


def _inward(band: Band, lines: Sequence[Sequence[complex]]) -> list[tuple[int, int]]:
    """Its faces, each with the side of it that the band is on."""
    return [
        (line, side if along(lines[line][1] - lines[line][0], band.way) > 0 else -side)
        for line, side in zip(band.faces, (1, -1), strict=True)
    ]


def _support(band: Band, lines: Sequence[Sequence[complex]], sides: Sequence[int]) -> int:
    return sum(side * sides[line] for line, side in _inward(band, lines))


def _solid_sides(lines: Array, bands: Sequence[Band]) -> list[int]:
    listed, sides = lines.tolist(), [0] * len(lines)
    votes = [{1: 0.0, -1: 0.0} for _ in listed]
    for band in (each for each in bands if each.is_sure):
        for line, side in _inward(band, listed):
            votes[line][side] += band.length
    for chain, is_closed in chains(lines):
        left, right = (sum(votes[line][side * way] for line, way in chain) for side in (1, -1))
        side = 1 if left > 3 * right else -1 if right > 3 * left else 0
        # A small closed outline by itself is a column.
        if is_closed and not left + right and abs(area := area_of([listed[at][way < 0] for at, way in chain])) < 1:
            side = 1 if area > 0 else -1
        for line, way in chain:
            sides[line] = side * way
    return sides


def _turn_mullions(bands: list[Band]) -> None:
    """A pier that is narrower than its wall is thick looks like a short wall across that one."""
    nearby = indexed(band for band in bands if band.is_sure)
    for index, band in enumerate(bands):
        if 2 * band.half < band.length < THICKEST:
            middle, way = (band.tip(0) + band.tip(1)) / 2, band.way * 1j
            turned = Band(middle, way, [-band.half, band.half], band.length / 2, is_sure=True)
            in_line = nearby.along(middle - way * WIDEST, middle + way * WIDEST, 0)
            if any(turned.is_flush_with(other) for other in in_line) and not any(
                other is not band and _touch(band, other) for other in nearby.along(middle, middle, THICKEST)
            ):
                bands[index] = turned


def _touch(band: Band, other: Band) -> bool:
    low, high = complex(band.span[0], -band.half), complex(band.span[1], band.half)
    return bool(clipped([band.local(point) for point in other.body], low - 0.1 - 0.1j, high + 0.1 + 0.1j))


def _mark_in_line(sure: Sequence[Band], stubby: Sequence[Band]) -> None:
    """Piers between windows, and the short arms of a junction beside a door."""
    nearby = indexed([*sure, *stubby])
    links: dict[Band, list[Band]] = {band: [] for band in stubby}
    for band in stubby:
        for other in nearby.along(band.origin - band.way * WIDEST, band.origin + band.way * WIDEST, 0):
            if other is not band and band.is_flush_with(other) and other not in links[band]:
                links[band].append(other)
                links.setdefault(other, []).append(band)
    for group in groups(links):
        if any(band.is_sure for band in group) and group[0].half < THICKEST / 2.5:
            for band in group:
                band.is_sure = True


def _overlap(band: Band, other: Band) -> bool:
    low, high = complex(band.span[0], -band.half), complex(band.span[1], band.half)
    shared = clipped([band.local(point) for point in other.body], low, high)
    return bool(shared) and abs(area_of(shared)) > 0.5 * min(band.length * band.half, other.length * other.half)
