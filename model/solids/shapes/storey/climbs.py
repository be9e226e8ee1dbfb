"""Stairs laid out along their path: landings at the turns, equal risers between, and the well that they need."""

import cmath
import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from ....errors import Reason, SetoutError
from ....geometry.tolerances import NOTICEABLE, UNSEEN
from ... import limits
from ..flat.footprints import Strip
from ..flat.polygons import Outline, across, along, clipped, hull_of
from .parts import Stairway, Well, tidy_xy

_SHARPEST_TURN = math.radians(135)


class Leg(NamedTuple):
    """From one point of the path to the next. Its flight lies between `first` and `last`, and the rest is landing."""

    strip: Strip
    first: float
    last: float
    # For the turn at its start and at its end, the tangent of half of it. A turn to the left is positive.
    mitres: tuple[float, float]

    @property
    def run(self) -> float:
        return self.last - self.first

    def at(self, distance: float, side: float) -> complex:
        """On its left edge for a `side` of 1, and on its right for -1."""
        return self.strip.placed(complex(distance, side * self.strip.half))

    def corner(self, end: int, side: float) -> complex:
        shift = side * self.strip.half * self.mitres[end]
        return self.at(self.strip.length - shift if end else shift, side)


def legs_of(path: Sequence[complex], width: float) -> list[Leg]:
    strips = [Strip.between(a, b, width) for a, b in pairwise(path)]
    turns = [cmath.phase(after.way / before.way) for before, after in pairwise(strips)]
    if sharp := [at for at, turn in enumerate(turns, 1) if abs(turn) > _SHARPEST_TURN + NOTICEABLE]:
        raise SetoutError(Reason.BAD_OUTLINE, f"The stairs double back at point {sharp[0]}. A U takes two turns")
    mitres = [0.0, *(limits.tidy(math.tan(turn / 2)) for turn in turns), 0.0]
    landings = [0.0, *(width / 2 * max(abs(mitre), 1.0) for mitre in mitres[1:-1]), 0.0]
    legs = []
    for at, strip in enumerate(strips):
        first, last = landings[at], strip.length - landings[at + 1]
        if last - first < -limits.NEAR_MISS:
            needed = f"{landings[at] + landings[at + 1]:.6g} for its landings, and is {strip.length:.6g} long"
            raise SetoutError(Reason.BAD_OUTLINE, f"The stairs' leg from point {at} needs {needed}")
        legs.append(
            Leg(strip, first, last if last - first >= limits.NEAR_MISS else first, (mitres[at], mitres[at + 1]))
        )
    return legs


class Climb:
    """Each riser stands at the near edge of its tread, so the last tread is level with the floor that it reaches."""

    def __init__(self, stairway: Stairway, foot: float, head: float, planned: float) -> None:
        """`planned` is the rise to make room for, if that is more than there is at present."""
        self.stairway, self.foot, self.head = stairway, foot, head
        if head - foot < limits.MIN_SIZE:
            raise SetoutError(Reason.BAD_VALUE, f"{stairway.title.capitalize()} would have nothing to climb")
        self.legs = legs_of(stairway.path, stairway.width)
        self.planned = max(planned, head - foot)
        self.risers = max(math.ceil(self.planned / stairway.riser - UNSEEN), 1)
        if self.risers > limits.MAX_STEPS:
            raise SetoutError(Reason.OVER_LIMIT, f"Stairs can have at most {limits.MAX_STEPS} risers")
        # By leg. Each riser goes where it leaves the longest tread.
        self.counts = [0] * len(self.legs)
        for _ in range(self.risers):
            self.counts[max(range(len(self.legs)), key=lambda at: self.legs[at].run / (self.counts[at] + 1))] += 1
        self.going = min(leg.run / count for leg, count in zip(self.legs, self.counts, strict=True) if count)
        if self.going < limits.MIN_SIZE:
            raise self.too_short()
        self.riser = (head - foot) / self.risers
        # At each point of the path.
        self.levels = [self.level(steps) for steps in accumulate(self.counts, initial=0)]

    def level(self, steps: int) -> float:
        return round(self.foot + (self.head - self.foot) * steps / self.risers, 9) + 0.0

    @property
    def _least_going(self) -> float:
        return self.planned / self.risers / math.tan(math.radians(self.stairway.slope))

    @property
    def is_too_steep(self) -> bool:
        return self.going < self._least_going - UNSEEN

    def too_short(self) -> SetoutError:
        """However the length is shared out, each further flight wastes less than one tread."""
        length, runs = sum(leg.strip.length for leg in self.legs), [leg.run for leg in self.legs]
        treads = self.risers + max(sum(run > 0 for run in runs) - 1, 0)
        needed = math.ceil((length - sum(runs) + treads * self._least_going) * 100 - UNSEEN) / 100
        rise = f"rise {self.planned:.6g} at no more than {self.stairway.slope:.3g}°"
        message = f"To {rise}, {self.stairway.title} would need a path {needed:g} long, not {length:.6g}"
        return SetoutError(Reason.TOO_LARGE, message)

    def height_at(self, leg: int, distance: float) -> float:
        """Of the ramp through the steps' inner corners, which is what a player walks on."""
        own, low, high = self.legs[leg], self.levels[leg], self.levels[leg + 1]
        return low + (high - low) * min(max((distance - own.first) / own.run, 0.0), 1.0) if own.run else low

    def heights_over(self, point: complex, margin: float = 0.0) -> Iterator[float]:
        for at, leg in enumerate(self.legs):
            local = leg.strip.local(point)
            if 0 <= local.real <= leg.strip.length and abs(local.imag) < leg.strip.half + margin:
                yield self.height_at(at, local.real)

    def samples(self) -> Iterator[tuple[complex, float]]:
        """Points along its middle, with their heights."""
        for at, leg in enumerate(self.legs):
            count = self.counts[at] + 3
            for distance in ((step + 0.5) / count * leg.strip.length for step in range(count)):
                yield leg.strip.placed(distance), self.height_at(at, distance)

    def well(self, ceiling: float) -> Well:
        """From the first tread that has less than its headroom under this ceiling."""
        steps = math.floor((ceiling - self.stairway.headroom - self.foot) / self.riser + UNSEEN)
        steps, path = min(max(steps, 0), self.risers - 1), self.stairway.path
        for at, (leg, count) in enumerate(zip(self.legs, self.counts, strict=True)):
            if steps < count:
                path = [leg.strip.placed(leg.first + leg.run * steps / count), *path[at + 1 :]]
                break
            steps -= count
        return Well(tuple(map(tidy_xy, path)), self.stairway.width, self.stairway.railing)


def outlines_of(path: Sequence[complex], width: float, margin: float = 0.0) -> list[Outline]:
    """Convex, and together all that lies along the path. The margin goes round every side but the head."""
    legs, found = legs_of(path, width), []
    side = 1 + 2 * margin / width
    for at, leg in enumerate(legs):
        start = [leg.corner(0, each) if at else leg.at(-margin, each) for each in (side, -side)]
        found.append(hull_of([*start, leg.corner(1, side), leg.corner(1, -side)]))
    # Between the flights of a U, a finger of floor would only be in the way.
    for at, (before, leg, after) in enumerate(zip(legs, legs[1:], legs[2:], strict=False)):
        if 0 < leg.run < width and along(before.strip.way, after.strip.way) < UNSEEN - 1:
            depth = min(before.last + margin * (at == 0), after.strip.length - after.first + margin)
            inward = math.copysign(1, across(before.strip.way, leg.strip.way))
            near, far = leg.at(leg.first, inward), leg.at(leg.last, inward)
            found.append(hull_of([near, far, near - before.strip.way * depth, far - before.strip.way * depth]))
    return [outline for outline in found if len(outline) > 2]


def first_in_the_way(path: Sequence[complex], width: float, wall: Strip) -> tuple[int, float] | None:
    """The leg that a wall stands in, and how far along it. Stairs that are drawn by eye may sink into one a little."""
    inset = width / 5
    for at, strip in enumerate(Strip.between(a, b, width) for a, b in pairwise(path)):
        low, high = 0.0 if at else inset, strip.length - (inset if at == len(path) - 2 else 0.0)
        body = [strip.local(point) for point in wall.body]
        if part := clipped(body, complex(low, inset - strip.half), complex(high, strip.half - inset)):
            return at, min(point.real for point in part)
    return None
