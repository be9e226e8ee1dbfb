"""What walls cover of the floor: a strip each, cut to a mitre where two share an end."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....geometry.tolerances import NEGLIGIBLE
from .polygons import Outline, across, along, area_of, hull_of

# The longest mitres, in half thicknesses. Past them a spike is cut off, and a change of thickness is a step.
_LONGEST_SHARP, _LONGEST_BLUNT = 20.0, 2.0


class Strip(NamedTuple):
    """A wall in plan. In its own frame it runs along the real axis from zero, and its left is positive."""

    start: complex
    end: complex
    way: complex
    length: float
    half: float

    @staticmethod
    def between(start: complex, end: complex, thickness: float) -> "Strip":
        length = abs(end - start)
        return Strip(start, end, (end - start) / length, length, thickness / 2)

    def local(self, point: complex) -> complex:
        return (point - self.start) * self.way.conjugate()

    def placed(self, local: complex) -> complex:
        return self.start + local * self.way

    @property
    def body(self) -> Outline:
        side = self.way * self.half * 1j
        return [self.start - side, self.end - side, self.end + side, self.start + side]

    @property
    def rank(self) -> tuple[float, ...]:
        """Settles a tie between walls, whatever order and direction they were drawn in. The thickest is the highest."""
        return self.half, round(self.length, 6), (self.start + self.end).real, (self.start + self.end).imag

    def gap_to(self, point: complex) -> float:
        """Zero inside it."""
        own = self.local(point)
        return abs(complex(max(-own.real, own.real - self.length, 0), max(abs(own.imag) - self.half, 0)))


class Footprints:
    """Wall `i` has the ends `2 * i` and `2 * i + 1`. Looking out of an end, side 1 is its left and -1 its right."""

    def __init__(
        self, strips: Sequence[Strip], joints: Sequence[tuple[int, int]], sharpest: float = _LONGEST_SHARP
    ) -> None:
        """`joints` are the pairs of ends to mitre."""
        self.strips, self._sharpest = strips, sharpest
        # How far each side goes on past its end.
        self.overhangs = [{-1: 0.0, 1: 0.0} for _ in range(2 * len(strips))]
        # Convex additions, each with its wall.
        self.patches: list[tuple[int, Outline]] = []
        mitres = [self._mitre(*joint) for joint in joints]
        for (one, other), mitre in zip(joints, mitres, strict=True):
            for side, (own, theirs) in mitre.items() if len(mitre) == 2 else ():
                self.overhangs[one][side], self.overhangs[other][-side] = own, theirs
        # The joints that could not be cut to a mitre. Each takes a mitre from two walls, which may cramp those.
        self.filled: set[tuple[int, int]] = set()
        while True:
            cramped = {wall for wall in range(len(strips)) if self._shortest_side(wall) <= 0}
            due = [
                (joint, mitre)
                for joint, mitre in zip(joints, mitres, strict=True)
                if joint not in self.filled and (len(mitre) < 2 or joint[0] // 2 in cramped or joint[1] // 2 in cramped)
            ]
            if not due:
                break
            for joint, mitre in due:
                self.filled.add(joint)
                self._fill_corner(*joint, mitre)

    def tip(self, end: int) -> tuple[complex, complex, float]:
        """Its place, the direction out of it, and half its thickness."""
        strip = self.strips[end // 2]
        return (strip.end, strip.way, strip.half) if end % 2 else (strip.start, -strip.way, strip.half)

    def cap(self, end: int) -> Outline:
        place, out, half = self.tip(end)
        return [place + out * complex(self.overhangs[end][side], side * half) for side in (-1, 1)]

    def body(self, wall: int) -> Outline:
        """Counter-clockwise, from the start of its left side."""
        return self.cap(2 * wall) + self.cap(2 * wall + 1)

    def outlines(self) -> Iterator[tuple[int, Outline]]:
        yield from ((wall, self.body(wall)) for wall in range(len(self.strips)))
        yield from self.patches

    def patch(self, wall: int, points: Outline) -> None:
        if len(ring := hull_of(points)) > 2 and area_of(ring) > NEGLIGIBLE * self.strips[wall].half ** 2:
            self.patches.append((wall, ring))

    def _mitre(self, one: int, other: int) -> dict[int, tuple[float, float]]:
        """For each side of the first end that can be mitred, how far it and the other's run on to meet."""
        (place, out, half), (their_place, their_out, their_half) = self.tip(one), self.tip(other)
        turn, is_blunt = across(out, their_out), along(out, their_out) < 0
        if abs(turn) < NEGLIGIBLE:
            return dict.fromkeys((-1, 1), (along(their_place - place, out), 0.0)) if is_blunt else {}
        longest, found = (_LONGEST_BLUNT if is_blunt else self._sharpest) * max(half, their_half), {}
        for side in (-1, 1):
            gap = their_place - place - 1j * side * (their_half * their_out + half * out)
            runs = across(gap, their_out) / turn, across(gap, out) / turn
            if max(abs(runs[0]), abs(runs[1])) <= longest:
                found[side] = runs
        return found

    def _shortest_side(self, wall: int) -> float:
        start, end = self.overhangs[2 * wall], self.overhangs[2 * wall + 1]
        return self.strips[wall].length + min(start[1] + end[-1], start[-1] + end[1])

    def _fill_corner(self, one: int, other: int, mitre: dict[int, tuple[float, float]]) -> None:
        """Where there is no room to cut a mitre, both ends stay square and the notch between them is filled."""
        self.overhangs[one], self.overhangs[other] = {-1: 0.0, 1: 0.0}, {-1: 0.0, 1: 0.0}
        place, out, _ = self.tip(one)
        outer = 1 if across(out, self.tip(other)[1]) > 0 else -1
        own, theirs = self.cap(one)[outer > 0], self.cap(other)[outer < 0]
        tip = own + out * mitre[outer][0] if min(mitre.get(outer, (0.0,))) > 0 else (own + theirs) / 2
        self.patch(one // 2, [place, own, tip])
        self.patch(other // 2, [place, self.tip(other)[0], theirs, tip])
        if place != self.tip(other)[0]:
            self.patch(one // 2, self.cap(one) + self.cap(other))


def side_name(strip: Strip, start: complex, end: complex) -> str:
    """Which face of its wall a side of a footprint is."""
    run = (end - start) * strip.way.conjugate()
    if abs(run.imag) < 0.01 * abs(run.real):
        return "right" if run.real > 0 else "left"
    return "end" if along(start + end - strip.start - strip.end, strip.way) > 0 else "start"
