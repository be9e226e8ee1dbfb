"""Where faces stop short of a corner or a T, the centre lines go on to meet."""

from collections.abc import Iterator

from ...solids.shapes.flat.polygons import across, along
from .bands import FLUSH, Band, groups, indexed

# How far an end may be from where the faces would have it, and how far it ever moves.
_SLACK, _FARTHEST = 0.05, 1.2
_SHALLOW = 0.25


def free_ends(bands: list[Band]) -> Iterator[tuple[Band, int]]:
    return ((band, end) for band in bands for end in (0, 1) if not band.joined[end])


def joined(bands: list[Band]) -> list[Band]:
    nearby, moves = indexed(bands), []
    for band, end in free_ends(bands):
        tip = band.tip(end)
        others = nearby.along(tip, tip + band.out(end) * _FARTHEST / 2, band.half + _FARTHEST / 2)
        meetings = [found for other in others if (found := _meeting(band, end, other))]
        if bends := [distance for distance, sine in meetings if sine < _SHALLOW]:
            moves.append((band, end, min(bends, key=abs)))
        elif meetings:
            moves.append((band, end, max(meetings)[0]))
    for band, end, distance in moves:
        band.extend(end, distance)
        band.joined[end] = True
    return _united(bands)


def _meeting(band: Band, end: int, other: Band) -> tuple[float, float] | None:
    """How far ahead its centre line meets the other's, if they touch there; and the sine between them."""
    tip, out = band.tip(end), band.out(end)
    if (sine := abs(turn := across(out, other.way))) < 0.015:
        return None
    distance, cosine = across(other.origin - tip, other.way) / turn, along(out, other.way)
    at = other.local(tip + out * distance).real
    beyond, its = max((other.span[0] - at, 0), (at - other.span[1], 1))
    if beyond > min((band.half + other.half * abs(cosine)) / sine, _FARTHEST) + _SLACK:
        return None
    # In the open angle of a bend, the faces reach almost to the centre lines' meeting.
    is_bend = (beyond > FLUSH or sine < _SHALLOW) and along(out, other.out(its)) < 0
    depth = abs(other.half + band.half * abs(cosine) * (-1 if is_bend else 1)) / sine
    if sine < _SHALLOW and not (is_bend and beyond > -_SLACK and depth < band.half + _SLACK):
        return None
    reach = min(depth, _FARTHEST) + _SLACK
    return (distance, sine) if max(-reach, -0.45 * band.length) <= distance <= reach else None


def _united(bands: list[Band]) -> list[Band]:
    """Those that are flush and touch become one."""
    nearby = indexed(bands)
    links: dict[Band, list[Band]] = {band: [] for band in bands}
    for band in bands:
        for tip in (band.tip(0), band.tip(1)):
            for other in nearby.along(tip, tip, FLUSH):
                touches = other.span[0] - FLUSH < other.local(tip).real < other.span[1] + FLUSH
                if touches and other is not band and band.is_flush_with(other) and other not in links[band]:
                    links[band].append(other)
                    links[other].append(band)
    return [each for group in groups(links) for each in _as_one(group)]


def _as_one(group: list[Band]) -> list[Band]:
    if len(group) == 1:
        return group
    longest = max(group, key=lambda band: band.length)
    ends = [(longest.local(band.tip(end)), band.joined[end]) for band in group for end in (0, 1)]
    # A slow curve stays in pieces.
    if any(abs(place.imag) > 3 * FLUSH for place, _ in ends):
        return group
    span = [pick(place.real for place, _ in ends) for pick in (min, max)]
    is_joined = [any(flag for place, flag in ends if abs(place.real - at) < FLUSH) for at in span]
    gaps, is_sure = [gap for band in group for gap in band.gaps], any(band.is_sure for band in group)
    return [Band(longest.origin, longest.way, span, longest.half, longest.faces, is_sure, is_joined, gaps)]
