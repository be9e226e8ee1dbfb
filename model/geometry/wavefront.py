"""Moves every side of an outline to its left at once. The paths of the corners are its straight skeleton.

Whatever comes together in one place is one event: its corners end there, and the sides that are left are joined anew
in the order in which they lie around it. So corners that meet, sides that close up and ties need no cases of their own.
Points are complex numbers in lists: an outline has too few for numpy to pay.
"""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from .tolerances import NEGLIGIBLE

# Radians. Sides further than this from doubling back do not lie on each other, however short they are.
_WIDEST_FOLD = 0.1


class Tangled(Exception):
    """Rounding has left the sides in an order that no outline has."""


class Arc(NamedTuple):
    """The path of a corner from one node to another, and the sides that it lay between."""

    start: int
    end: int
    left: int
    right: int


@dataclass(eq=False, slots=True)
class _Corner:
    node: int
    place: complex
    born: float
    # The sides that end and start in it.
    before: int
    after: int
    velocity: complex = 0j
    previous: "_Corner" = field(init=False, repr=False)
    next: "_Corner" = field(init=False, repr=False)

    def at(self, time: float) -> complex:
        return self.place + self.velocity * (time - self.born)


class Wavefront:
    """Side i starts at point i of the rings, which is node i. A `still` side stays, and the rest move at unit speed."""

    def __init__(self, rings: Sequence[Sequence[complex]], tolerance: float, still: Sequence[int] = ()) -> None:
        self._tolerance = tolerance
        self.nodes = [(point, 0.0) for ring in rings for point in ring]
        self.arcs: list[Arc] = []
        self.directions: list[complex] = []
        self._speeds = [1.0] * len(self.nodes)
        for side in still:
            self._speeds[side] = 0.0
        # Each side's corners are those that start a piece of it. The dictionaries are sets that keep their order.
        self._corners: dict[_Corner, None] = {}
        self._pieces: list[dict[_Corner, None]] = [{} for _ in self.nodes]
        self._events: list[tuple[float, int, _Corner, _Corner | int]] = []
        self._folds: list[_Corner] = []
        self._turns = count()
        for ring in rings:
            first, size = len(self.directions), len(ring)
            corners = [_Corner(first + at, ring[at], 0.0, first + (at - 1) % size, first + at) for at in range(size)]
            for corner, following in zip(corners, corners[1:] + corners[:1], strict=True):
                self._add(corner)
                corner.next, following.previous = following, corner
                self.directions.append((step := following.place - corner.place) / abs(step))
        # Multiplying by the first turns a side onto the real axis, where it starts at the height of the second.
        self._lines = [
            (way.conjugate(), (point * way.conjugate()).imag, speed)
            for way, (point, _), speed in zip(self.directions, self.nodes, self._speeds, strict=True)
        ]

    def run(self, until: float = math.inf) -> list[list[tuple[complex, int]]]:
        """The rings that are left by then: each corner, and the side that starts there."""
        self._until = until + self._tolerance
        self._start(list(self._corners), set())
        # Each event uses up a corner or joins sides for good, so a longer run is going round in a circle.
        most_arcs = 16 * len(self.nodes)
        while (self._folds or self._events) and self._corners and len(self.arcs) < most_arcs:
            if self._folds:
                self._close_fold(self._folds.pop())
                continue
            time, _, corner, other = heappop(self._events)
            if corner not in self._corners:
                continue
            if isinstance(other, int):
                if any(self._holds(start, corner.at(time), time) for start in self._pieces[other]):
                    self._meet(corner.at(time), time, [corner])
            elif corner.next is other:
                self._meet(min(corner, other, key=lambda each: abs(each.velocity)).at(time), time, [corner, other])
        if self._corners and (until == math.inf or len(self.arcs) >= most_arcs):
            raise Tangled
        return self._rings(until)

    def _rings(self, time: float) -> list[list[tuple[complex, int]]]:
        rings, left = [], dict(self._corners)
        while left:
            ring, corner = [], next(iter(left))
            while corner in left:
                del left[corner]
                ring.append((corner.at(time), corner.after))
                corner = corner.next
            rings.append(ring)
        return rings

    def _add(self, corner: _Corner) -> None:
        self._corners[corner] = self._pieces[corner.after][corner] = None

    def _start(self, corners: list[_Corner], met: set[int]) -> None:
        """Sets new corners going, and looks ahead for them. They are already on the sides that have just `met`."""
        moving = []
        for corner in corners:
            if (velocity := self._velocity(corner)) is None:
                self._folds.append(corner)
            else:
                corner.velocity = velocity
                moving.append(corner)
        for start in dict.fromkeys(each for corner in moving for each in (corner.previous, corner)):
            end, back = start.next, self._lines[start.after][0]
            if (rate := ((start.velocity - end.velocity) * back).real) > NEGLIGIBLE:
                now = max(start.born, end.born)
                self._expect(now + max(((end.at(now) - start.at(now)) * back).real, 0.0) / rate, start, end)
        for corner in moving:
            if (self.directions[corner.after] * self._lines[corner.before][0]).imag < -NEGLIGIBLE:
                self._aim(corner, met | {corner.before, corner.after})

    def _aim(self, corner: _Corner, spared: set[int]) -> None:
        """An inside corner may run into any side. Whether it hits more than the side's line is seen at the time."""
        place, velocity, now = corner.place, corner.velocity, corner.born
        for side, (back, height, speed) in enumerate(self._lines):
            if (rate := speed - (velocity * back).imag) > NEGLIGIBLE and side not in spared:
                gap = (place * back).imag - height - speed * now
                if gap > -self._tolerance and self._pieces[side]:
                    self._expect(now + max(gap, 0.0) / rate, corner, side)

    def _expect(self, time: float, corner: _Corner, other: _Corner | int) -> None:
        if time <= self._until:
            heappush(self._events, (time, next(self._turns), corner, other))

    def _velocity(self, corner: _Corner) -> complex | None:
        """None for a fold, where two sides lie in one line and the corner is at the end of one of them at once."""
        first, second = self.directions[corner.before], self.directions[corner.after]
        speed, next_speed, turn = self._speeds[corner.before], self._speeds[corner.after], second / first
        if corner.previous is corner.next:
            return None
        if turn.real > 0 and speed == next_speed:
            return speed * 1j * (first + second) / (1 + turn.real)
        if abs(turn.imag) < _WIDEST_FOLD:
            length = abs(self._fold_end(corner).at(corner.born) - corner.place)
            if abs(turn.imag) * length <= self._tolerance:
                return None
        return (speed * second - next_speed * first) / turn.imag

    def _fold_end(self, corner: _Corner) -> _Corner:
        """The nearer end of sides that double back. Of two that run on, the one that moves overtakes all the other."""
        if (self.directions[corner.after] / self.directions[corner.before]).real > 0:
            return corner.next if self._speeds[corner.before] else corner.previous
        return min(corner.previous, corner.next, key=lambda each: abs(each.at(corner.born) - corner.place))

    def _close_fold(self, corner: _Corner) -> None:
        if corner in self._corners:
            end = self._fold_end(corner)
            self._meet(end.at(corner.born), corner.born, [corner, end])

    def _holds(self, start: _Corner, point: complex, time: float) -> bool:
        """Whether a point on a side's line is on the piece that starts in this corner."""
        back, slack = self._lines[start.after][0], self._tolerance
        return ((start.at(time) - point) * back).real <= slack and ((point - start.next.at(time)) * back).real <= slack

    def _meet(self, point: complex, time: float, known: list[_Corner]) -> None:
        ending, passing, slack = dict.fromkeys(known), [], self._tolerance
        for corner in self._corners:
            back, height, speed = self._lines[corner.after]
            if abs((point * back).imag - height - speed * time) <= slack and self._holds(corner, point, time):
                passing.append(corner)
                ending.update((end, None) for end in (corner, corner.next) if abs(end.at(time) - point) <= 2 * slack)
        # The corners that the pieces of side through this place come from, and those that they go to.
        starts = dict.fromkeys((*passing, *(each for corner in ending for each in (corner.previous, corner))))
        tails = [start for start in starts if start not in ending]
        heads = [start.next for start in starts if start.next not in ending]

        there = (each.node for each in ending if abs(each.place - point) <= slack and time - each.born <= slack)
        if (node := next(there, len(self.nodes))) == len(self.nodes):
            self.nodes.append((point, time))
        for corner in ending:
            del self._corners[corner], self._pieces[corner.after][corner]
            if corner.node != node:
                self.arcs.append(Arc(corner.node, node, corner.before, corner.after))
        born = []
        for head in heads:
            tail = tails[0] if len(tails) == 1 else min(tails, key=lambda each: self._angle(each, head, point, time))
            tails.remove(tail)
            born.append(corner := _Corner(node, point, time, tail.after, head.before))
            corner.previous, corner.next = tail, head
            tail.next = head.previous = corner
            self._add(corner)
        self._start(born, {start.after for start in starts})

    def _angle(self, tail: _Corner, head: _Corner, point: complex, time: float) -> float:
        """Between two sides that would meet in a point, on their left. Those that have crossed by a hair have none."""
        angle = cmath.phase(-self.directions[tail.after] / self.directions[head.before])
        length = min(abs(tail.at(time) - point), abs(head.at(time) - point))
        return angle if angle > -_WIDEST_FOLD and angle * length >= -self._tolerance else angle + math.tau


def grown(rings: Sequence[Sequence[complex]], distance: float, tolerance: float) -> list[list[tuple[complex, int]]]:
    """Counter-clockwise outlines and clockwise holes, with each side moved out. Corners and sides are as from `run`."""
    sides, backward = list[int](), []
    for ring in rings:
        sides += reversed(range(len(sides), len(sides) + len(ring)))
        backward.append([ring[0], *ring[:0:-1]])
    return [
        [(ring[at][0], sides[ring[at - 1][1]]) for at in range(0, -len(ring), -1)]
        for ring in Wavefront(backward, tolerance).run(distance)
    ]
