"""Carrying a wall on across the gap that was left in it for a door or a window."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...solids.shapes.flat.polygons import across, along, bounds_of, clipped
from .bands import FLUSH, Band, Nearby, indexed
from .junctions import free_ends, joined
from .symbols import Symbols

# The widest gap: between two ends in line, from an end to a corner in line, and from an end to the face of a wall.
WIDEST, _TO_CORNER, _TO_FACE = 6.0, 3.5, 1.3
_WITH_SYMBOL, _ROUND_A_BEND = 12.0, 2.5
# Anything narrower is wall.
NARROWEST = 0.3
_THICKEST_NIB = 0.25


class Hit(NamedTuple):
    """A band that lies ahead of an end, and its end that is nearer."""

    near: float
    far: float
    band: Band
    end: int
    is_in_line: bool
    # Whether it goes on at both sides.
    crosses: bool


Rule = Callable[[Band, list[Hit]], tuple[Hit, float] | None]


def closed(bands: list[Band], symbols: Symbols, *, guess: bool) -> list[Band]:
    """The surest kinds first, since each gives the ends that are left something to meet."""
    bands = joined(bands)
    if not guess:
        # The first round makes whole the walls that the second round's ends stop at.
        for _ in range(2):
            _close(bands, Symbols({}), lambda band, hits: (hits[0], NARROWEST))
            bands = joined(bands)
        return bands
    for rule in (_in_line, _to_corner):
        _close(bands, symbols, rule)
        bands = joined(bands)
    bands = joined(bands + list(_bends(bands, symbols)))
    _close(bands, symbols, lambda band, hits: (hits[0], NARROWEST if symbols.has_doors else _TO_FACE))
    return joined(bands)


def _in_line(band: Band, hits: list[Hit]) -> tuple[Hit, float] | None:
    if hits[0].near < NARROWEST:
        return hits[0], NARROWEST
    for hit in hits:
        if hit.crosses:
            break
        if hit.is_in_line:
            if not (band.is_sure or hit.band.is_sure):
                return hit, 2.0
            return hit, WIDEST if not hit.band.joined[hit.end] or band.is_flush_with(hit.band) else _TO_CORNER
    return None


def _to_corner(band: Band, hits: list[Hit]) -> tuple[Hit, float] | None:
    """One that ends just at this one's far face is the other jamb."""
    hit = hits[0]
    is_jamb = abs(abs(band.local(hit.band.tip(hit.end)).imag) - band.half) < 5 * FLUSH
    return (hit, WIDEST) if is_jamb and band.is_sure and not hit.crosses and not hit.band.joined[hit.end] else None


def _close(bands: list[Band], symbols: Symbols, rule: Rule) -> None:
    nearby, found = indexed(bands), []
    for band, end in free_ends(bands):
        hits = _ahead(band, end, nearby, _WITH_SYMBOL if symbols.has_any else WIDEST)
        if hits and (chosen := rule(band, hits)):
            hit, widest = chosen
            if not band.is_sure and (2 * band.half > _THICKEST_NIB or not band.joined[1 - end]):
                widest = NARROWEST
            gap = band.tip(end), band.tip(end) + band.out(end) * hit.near
            if hit.near <= widest or symbols.between(*gap, band.half):
                found.append((hit, band, end, gap))
    done = set()
    # Of two that face each other, the thinner one takes the gap.
    for hit, band, end, gap in sorted(found, key=lambda each: (round(each[0].near, 2), each[1].half)):
        other = hit.band
        is_jog = hit.near < NARROWEST and abs(other.half - band.half) < FLUSH and not band.is_flush_with(other)
        if (band, end) not in done or is_jog:
            band.extend(end, hit.near)
            band.gaps.append(gap)
            band.joined[end] = hit.is_in_line
            if hit.is_in_line:
                other.joined[hit.end] = True
            if not hit.crosses:
                done.add((other, hit.end))


def _ahead(band: Band, end: int, nearby: Nearby[Band], reach: float) -> list[Hit]:
    tip, out, hits = band.tip(end), band.out(end), []
    half = band.half - min(FLUSH, band.half / 2)
    for other in nearby.along(tip, tip + out * reach, band.half):
        if other is band or abs(across(out, other.origin - tip)) > band.half + other.half + max(map(abs, other.span)):
            continue
        body = [(point - tip) / out for point in other.body]
        if part := clipped(body, complex(FLUSH / 4, -half), complex(reach, half)):
            (near, far), (low, high) = bounds_of(part), bounds_of(body)
            tips = [(other.tip(each) - tip) / out for each in (0, 1)]
            is_in_line = abs(across(out, other.way)) < 0.03
            its = min((0, 1), key=lambda each: tips[each].real if is_in_line else abs(tips[each].imag))
            if is_in_line and near.real > NARROWEST and far.imag - near.imag < min(band.half, other.half):
                is_in_line = False
            crosses = not is_in_line and min(-low.imag, high.imag) > band.half + 0.05
            hits.append(Hit(near.real if near.real > FLUSH / 2 else 0.0, far.real, other, its, is_in_line, crosses))
    return sorted(hits, key=lambda hit: hit.near)


def _bends(bands: list[Band], symbols: Symbols) -> Iterator[Band]:
    """A window in a curved wall, or round a corner: two ends point at one place, with nothing between."""
    walls, ends = indexed(bands), [(band, end) for band, end in free_ends(bands) if band.is_sure]
    nearby: Nearby[int] = Nearby()
    clear = []
    for index, (band, end) in enumerate(ends):
        hits = _ahead(band, end, walls, _ROUND_A_BEND)
        clear.append(hits[0].far if hits else _ROUND_A_BEND)
        nearby.add(index, band.tip(end), band.tip(end), 0)
    found = []
    for index, (band, end) in enumerate(ends):
        tip, out = band.tip(end), band.out(end)
        for at in nearby.along(tip, tip, 2 * _ROUND_A_BEND):
            other, its = ends[at]
            turn = across(out, other.out(its))
            if at > index and abs(turn) > 0.03 and abs(band.half - other.half) < 0.3 * band.half:
                own, theirs = (across(other.tip(its) - tip, way) / turn for way in (other.out(its), out))
                if 0 < own < clear[index] and 0 < theirs < clear[at] and along(out, other.out(its)) < 0.1:
                    found.append((own + theirs, own, theirs, index, at))
    for _, own, theirs, index, at in sorted(found):
        (band, end), (other, its) = ends[index], ends[at]
        if band.joined[end] or other.joined[its]:
            continue
        tips, corner = (band.tip(end), other.tip(its)), band.tip(end) + band.out(end) * own
        is_curve = along(band.out(end), other.out(its)) < -0.8 and min(own, theirs) > 0.5 * max(own, theirs)
        has_symbol = any(symbols.between(tip, corner, band.half) for tip in tips)
        if is_curve:
            chord = Band.between(*tips, band.half)
            chord.gaps, chord.joined = [tips], [True, True]
            yield chord
        elif has_symbol or max(own, theirs) < _TO_FACE + band.half:
            for each, which, distance in ((band, end, own), (other, its, theirs)):
                each.gaps.append((each.tip(which), corner))
                each.extend(which, distance)
        else:
            continue
        band.joined[end] = other.joined[its] = True
