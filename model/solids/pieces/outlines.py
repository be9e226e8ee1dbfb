"""Convex parts of a flat outline, by a cut from each inside corner.

Points are complex numbers in lists: an outline has too few for numpy to pay.
"""

import cmath
from typing import NamedTuple

from ..brep.topology import Defect

Ring = list[complex]
# No side of a real model is square to this direction.
_ACROSS = cmath.rect(1, -0.4137)
# A cut keeps this many slacks away from the corners that it does not end at.
_BERTH = 20


class _Cut(NamedTuple):
    length: float
    side: int  # It ends on the side that leads to this corner.
    end: complex
    is_clear: bool = True


def convex_parts(rings: list[Ring], slack: float, tolerance: float, *, halving: bool = False) -> list[Ring]:
    """From a counter-clockwise outline and its clockwise holes. A dent no deeper than the slack is filled in.

    With `halving`, every cut halves its corner, however near it passes to another.
    """
    outline, *holes = rings
    berth, deepest_filled = max(_BERTH * slack, 100 * tolerance), max(0.99 * slack, tolerance)
    best_cut = _halving_cut if halving else _best_cut
    berth = 100 * tolerance if halving else berth
    # A cut from the furthest corner of the furthest hole can meet no other hole.
    for hole in sorted(holes, key=lambda ring: -max((point * _ACROSS).real for point in ring)):
        first = max(zip([(point * _ACROSS).real for point in hole], _dents(hole), range(len(hole)), strict=True))[2]
        hole = hole[first:] + hole[:first]
        before, after = _divided(outline, best_cut(hole, outline, berth, tolerance))
        outline = [*before, *hole, hole[0], *after]
    parts: list[Ring] = []
    pending = [outline]
    while pending:
        ring = pending.pop()
        dents = _dents(ring)
        hull, deep = _hull_or_dent(ring, dents, deepest_filled, tolerance)
        if deep is None:
            parts.append(hull)
            continue
        ring, dents = ring[deep:] + ring[:deep], dents[deep:] + dents[:deep]
        # Exact pieces become brushes, which are better square than few.
        others = [at for at in range(2, len(ring) - 1) if dents[at] > deepest_filled] if slack and not halving else []
        cut = _joining_cut(ring, others, berth, tolerance) or best_cut(ring, ring, berth, tolerance)
        before, after = _divided(ring, cut)
        pending += [before, [ring[0], *after]]
    return [part for part in parts if len(part) > 2]


def width(ring: Ring) -> float:
    """No more than a convex ring's least width."""
    first, last, area, perimeter = ring[0], ring[-1], 0.0, 0.0
    for point in ring:
        area += ((last - first).conjugate() * (point - first)).imag
        perimeter += abs(point - last)
        last = point
    return area / perimeter


def _dents(ring: Ring) -> list[float]:
    """The depth of each corner between its neighbours. This is `_depth`, written out for speed."""
    return [
        ((end - start).conjugate() * (point - start)).imag / (abs(end - start) or 1.0)
        for start, point, end in zip(ring[-1:] + ring[:-1], ring, ring[1:] + ring[:1], strict=True)
    ]


def _depth(start: complex, point: complex, end: complex) -> float:
    """How far the point lies to the left of a line."""
    chord = end - start
    return (chord.conjugate() * (point - start)).imag / (abs(chord) or 1.0)


def _hull_or_dent(ring: Ring, dents: list[float], slack: float, tolerance: float) -> tuple[Ring, int | None]:
    """A corner that is too deep to fill in or, if there is none, the convex ring."""
    if (deepest := max(dents)) < -tolerance:
        return ring, None
    if deepest > slack:
        return [], dents.index(deepest)
    # Shallow dents can add up to a deep one, as along a curve.
    count, first = len(ring), max(range(len(ring)), key=lambda at: (ring[at] * _ACROSS).real)
    twice, kept, pockets = ring + ring, [first], [(slack, -1)]
    for at in range(first + 1, first + count + 1):
        while len(kept) > 1 and _depth(twice[kept[-2]], twice[kept[-1]], twice[at]) >= -tolerance:
            kept.pop()
            start, end = twice[kept[-1]], twice[at]
            pockets += [(_depth(start, twice[k], end), k) for k in range(kept[-1] + 1, at) if dents[k % count] > 0]
            if (worst := max(pockets))[1] >= 0:
                return [], worst[1] % count
            del pockets[1:]
        kept.append(at)
    return [twice[at] for at in kept[:-1]], None


def _joining_cut(ring: Ring, others: list[int], berth: float, tolerance: float) -> _Cut | None:
    """From the first corner to another inside corner, if one cut does for both."""
    start = ring[0]
    facing = [at for at in others if _splits(ring, 0, ring[at]) and _splits(ring, at, start)]
    for end in sorted((ring[at] for at in facing), key=lambda end: abs(end - start))[:2]:
        cut = _cut(ring, start, (end - start) / abs(end - start), berth, tolerance, True)
        if cut.is_clear and cut.end == end:
            return cut
    return None


def _splits(ring: Ring, at: int, toward: complex) -> bool:
    """Whether a cut toward a point leaves both parts of an inside corner convex."""
    step = (toward - ring[at]).conjugate()
    return (step * (ring[at - 1] - ring[at])).imag > 0 > (step * (ring[at + 1] - ring[at])).imag


def _best_cut(own: Ring, ring: Ring, berth: float, tolerance: float) -> _Cut:
    """From the first corner of `own`. A square corner is cut in line with one of its sides, any other in half."""
    start = own[0]
    onward, backward = (step / abs(step) for step in (start - own[-1], start - own[1]))
    if abs((onward * backward.conjugate()).real) < 0.5:
        cuts = [_cut(ring, start, direction, berth, tolerance, own is ring) for direction in (onward, backward)]
        if clear := [cut for cut in cuts if cut.is_clear]:
            return min(clear, key=lambda cut: cut.length)
    return _halving_cut(own, ring, berth, tolerance)


def _halving_cut(own: Ring, ring: Ring, berth: float, tolerance: float) -> _Cut:
    start = own[0]
    onward, backward = (step / abs(step) for step in (start - own[-1], start - own[1]))
    halving = (onward - backward) * 1j + onward + backward
    return _cut(ring, start, halving / abs(halving), berth, tolerance, own is ring)


def _cut(ring: Ring, start: complex, direction: complex, berth: float, tolerance: float, may_turn_back: bool) -> _Cut:
    """As far as the ring. Rather than pass close by a corner and leave a sliver, it ends there."""
    turn = direction.conjugate()
    local = [(point - start) * turn for point in ring]
    length, side, end, last = cmath.inf, 0, start, local[-1]
    for at, point in enumerate(local):
        if last.imag <= tolerance and point.imag >= -tolerance and point.imag - last.imag > tolerance:
            share = 0 if last.imag >= -tolerance else 1 if point.imag <= tolerance else last.imag / (last - point).imag
            reach = last.real + share * (point - last).real
            if tolerance < reach < length and (0 < share < 1 or _opens_leftward(local, at - 1 + int(share))):
                length, side = reach, at
                end = ring[at] if share == 1 else ring[at - 1] + share * (ring[at] - ring[at - 1])
        last = point
    if length == cmath.inf:
        raise Defect("a cut does not end")
    near = [
        (point.real, at)
        for at, point in enumerate(local)
        if -berth < point.imag < berth and -berth < point.real < length + berth and ring[at] not in (start, end)
    ]
    if not near:
        return _Cut(length, side, end)
    reach, at = min(near)
    step = ring[at] - start
    if reach > 8 * berth and (may_turn_back or (step * _ACROSS).real > 0):
        return _cut(ring, start, step / abs(step), 0.0, tolerance, may_turn_back)
    return _Cut(length, side, end, is_clear=False)


def _opens_leftward(ring: Ring, at: int) -> bool:
    """Where a ring comes to one place twice, only one of its corners there is open toward a cut."""
    onward, back = ring[(at + 1) % len(ring)] - ring[at], ring[at - 1] - ring[at]
    return cmath.phase(-1 / onward) % cmath.tau <= cmath.phase(back / onward) % cmath.tau


def _divided(ring: Ring, cut: _Cut) -> tuple[Ring, Ring]:
    """The corners up to the cut's end, and those from it on."""
    side = cut.side or len(ring)
    before, after = ring[:side], ring[side:]
    return before + [cut.end] * (before[-1] != cut.end), [cut.end] * (after[:1] != [cut.end]) + after
