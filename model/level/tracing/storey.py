"""From segments to a storey with its doors and windows."""

from collections.abc import Iterator, Mapping
from itertools import count
from typing import NamedTuple

import numpy as np

from ...errors import Reason, SetoutError
from ...solids import Storey, limits
from ...solids.shapes.flat.polygons import across, bounds_of, clipped
from ...solids.shapes.storey.doorways import doorways_of
from ...solids.shapes.storey.matching import with_walls
from ...solids.shapes.storey.parts import PlanWall, WallOpening, check_count
from ...solids.shapes.storey.plan import plan_of
from ...solids.shapes.storey.swings import sides_with_room
from ...vectors import Array
from . import gaps, heads, lines
from .bands import Band, Nearby, indexed, without_span
from .layers import HEAD, OPENING
from .solidity import solid_bands
from .symbols import Symbol, Symbols

MAX_LINES = 100_000
_MOST_METRES = 500_000
_THICKNESS, _DOOR_HEIGHT, _SILL = 0.2, 2.1, 0.9
_SHORTEST = 0.002
# Finer than any plan is drawn, and coarser than what single precision does to a mesh.
_DIGITS = 5


class Traced(NamedTuple):
    storey: Storey
    are_centre_lines: bool
    # The segments, or the parts of them, that no wall lies on.
    unused: Array


def traced(segments: Array, height: float, metre: float = 1.0, marks: Mapping[str, Array] | None = None) -> Traced:
    """Segments are rows of two complex numbers, in scene units. `marks` are those of symbols, by their layers' kind."""
    empty = Storey.empty(metre, height=height)
    if not len(drawn := _checked(segments / metre)):
        raise SetoutError(Reason.NO_EDGES, "There are no lines to make walls of")
    way = lines.main_direction(drawn)
    turned = {kind: _checked(each / metre) / way for kind, each in (marks or {}).items()}
    over = turned.pop(HEAD, drawn[:0])
    whole = lines.whole(_checked(heads.unbroken(drawn / way, over)) if len(over) else drawn / way)
    symbols = Symbols({kind: each.tolist() for kind, each in turned.items()})
    bands = solid_bands(whole)
    if are_centre_lines := not _pair_up(whole, bands):
        check_count(len(whole), "wall")
        bands = [Band.between(start, end, _THICKNESS / 2) for start, end in whole.tolist()]
    bands = [band for band in gaps.closed(bands, symbols, guess=not len(over)) if band.length > 5 * _SHORTEST]
    check_count(len(bands), "wall")

    ids, nearby, walls, openings = count(empty.first_free_id), indexed(bands), [], []
    heads.open_under(over.tolist(), nearby)
    for band in bands:
        start, end = (point * way * metre for point in _tidy_ends(band))
        thickness = limits.tidy(round(2 * band.half, _DIGITS - 1) * metre)
        walls.append(PlanWall(next(ids), 0, 0, 0, 0, thickness).between(start, end))
    plan = plan_of(tuple(walls), empty.reach)
    for index, (band, wall) in enumerate(zip(bands, walls, strict=True)):
        for low, high in _clear_gaps(band, nearby):
            symbol = symbols.between(band.origin + band.way * low, band.origin + band.way * high, band.half)
            middle, width = round((low + high) / 2 - band.span[0], _DIGITS), round(high - low, _DIGITS - 1)
            place = limits.tidy(middle * metre), limits.tidy(width * metre)
            if symbol and symbol.kind == OPENING:
                is_outer = None in plan.beside(index, place[0] - place[1] / 4, place[0] + place[1] / 4)
                symbol = Symbol("WINDOW" if is_outer else "DOOR")
            symbol = symbol or Symbol("DOOR")
            if not symbol.swing:
                symbol = symbol._replace(swing=sides_with_room(plan, index, *place, metre)[0])
            openings.append(_opening(next(ids), wall, place, symbol, empty.height, metre))
    ways = doorways_of({wall.id: wall for wall in walls}, openings, empty.reach)
    clear = [each.opening for each in ways if sum(each.obstacles.values()) <= limits.NEAR_MISS]
    unused = np.reshape([part for start, end in whole.tolist() for part in _uncovered(start, end, nearby)], (-1, 2))
    return Traced(with_walls(empty, walls, clear), are_centre_lines, unused * way * metre)


def _checked(segments: Array) -> Array:
    lengths = np.abs(segments[:, 1] - segments[:, 0])
    if not np.isfinite(lengths).all():
        raise SetoutError(Reason.BAD_VALUE, "A point of the lines is not at a finite position")
    if len(segments) > MAX_LINES or lengths.sum() > _MOST_METRES:
        most = f"{MAX_LINES:,} lines, and {_MOST_METRES // 1000} km of them"
        raise SetoutError(Reason.OVER_LIMIT, f"Walls can be made from at most {most}. Choose the walls' layers only")
    return segments[lengths > _SHORTEST]


def _pair_up(whole: Array, bands: list[Band]) -> bool:
    """A few centre lines may happen to lie near each other, as along a cupboard."""
    total = np.abs(whole[:, 1] - whole[:, 0]).sum()
    thin = sum(band.length for band in bands if band.is_sure and 2 * band.half < 0.45)
    return bool(2 * thin > 0.2 * total or 2 * sum(band.length for band in bands) > 0.45 * total)


def _tidy_ends(band: Band) -> list[complex]:
    """One that is a hair off an axis comes to lie on it, so that parallel walls are exactly so."""
    start, end = band.tip(0), band.tip(1)
    xs, ys = (
        [(a + b) / 2] * 2 if abs(a - b) < 1e-4 else [a, b] for a, b in ((start.real, end.real), (start.imag, end.imag))
    )
    return [complex(round(x, _DIGITS), round(y, _DIGITS)) for x, y in zip(xs, ys, strict=True)]


def _clear_gaps(band: Band, nearby: Nearby[Band]) -> Iterator[tuple[float, float]]:
    """Each gap, less the walls that end in it."""
    side = band.half + 0.055
    for gap in band.gaps:
        low, high = sorted(band.local(point).real for point in gap)
        spans = [(max(low, band.span[0]), min(high, band.span[1]))]
        for other in nearby.along(*gap, side) if high - low >= gaps.NARROWEST else ():
            body = [band.local(point) for point in other.body]
            if abs(across(band.way, other.way)) >= 0.5 and (part := clipped(body, low - side * 1j, high + side * 1j)):
                spans = without_span(spans, *(corner.real for corner in bounds_of(part)))
        yield from (span for span in spans if span[1] - span[0] >= gaps.NARROWEST)


def _opening(
    id: int, wall: PlanWall, place: tuple[float, float], symbol: Symbol, ceiling: float, metre: float
) -> WallOpening:
    top = min(_DOOR_HEIGHT * metre, ceiling)
    sill = limits.tidy(min(_SILL * metre, top / 2)) if symbol.kind == "WINDOW" else 0.0
    height = limits.tidy(top - sill)
    return WallOpening(id, symbol.kind, wall.id, *place, height, sill, hinge=symbol.hinge, swing=symbol.swing)


def _uncovered(start: complex, end: complex, nearby: Nearby[Band]) -> list[tuple[complex, complex]]:
    length = abs(end - start)
    way, spans = (end - start) / length, [(0.0, length)]
    for band in nearby.along(start, end, 0.5):
        # A mitre reaches past the end of a centre line.
        low, high = (band.span[end] + sign * (band.half * band.joined[end] + 0.02) for end, sign in ((0, -1), (1, 1)))
        side = (band.half + 0.02) * 1j
        if part := clipped([band.local(start), band.local(end)], low - side, high + side):
            distances = [abs(point - band.local(start)) for point in part]
            if not (spans := without_span(spans, min(distances), max(distances))):
                break
    return [(start + way * low, start + way * high) for low, high in spans if high - low > 0.1]
