"""The solids of stairs: flights with a sloping soffit, and landings."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ....geometry.tolerances import UNSEEN
from ....vectors import Array
from ...pieces.precut import Piece, prism
from ..flat.footprints import Strip
from ..flat.noding import flat
from ..flat.polygons import Outline, area_of, corners_of, hull_of
from ..swept import swept
from .climbs import Climb, Leg


class Swept(NamedTuple):
    """A profile between two depths. The rows of `axes` are the direction of those, and the profile's x and y."""

    profile: Outline
    # Of the side that leaves each point, and then of the far face and the near one.
    names: list[str]
    near: float
    far: float
    axes: Array
    origin: Array

    @staticmethod
    def across(strip: Strip, profile: Outline, names: list[str], left: float, right: float) -> "Swept":
        """The profile is seen from the strip's right: along it, and up."""
        way = strip.way
        axes = np.array(((way.imag, -way.real, 0), (way.real, way.imag, 0), (0, 0, 1)))
        return Swept(profile, names, -left, -right, axes, np.array((strip.start.real, strip.start.imag, 0)))

    def mesh(self) -> tuple[Array, Array, Array, Array]:
        """Vertices, triangles, the face of each, and the faces' normals."""
        own = swept([flat(np.array(self.profile))], self.names[:-2], self.near, self.far, axis=0)
        return own.vertices @ self.axes + self.origin, *own.triangulation, own.topology.normals @ self.axes + 0.0

    def piece(self, convex: Outline, slack: float) -> Piece:
        points, triangles = prism(convex, self.near, self.far, slack)
        return points[:, (2, 0, 1)] @ self.axes + self.origin, triangles


def parts_of(climb: Climb, *, as_ramp: bool) -> Iterator[Swept]:
    stem, steps = f"stairs{climb.stairway.id}", 0
    for at, (leg, count) in enumerate(zip(climb.legs, climb.counts, strict=True)):
        if at and climb.levels[at] > climb.foot:
            yield _landing(climb, at, stem)
        if leg.run and climb.levels[at + 1] > climb.foot:
            top, names = _treads(climb, leg, steps, count, as_ramp)
            under = _soffit(climb, at)
            sides = [*("soffit" if max(a.imag, b.imag) > climb.foot else "foot" for a, b in pairwise(under)), "end"]
            # Counter-clockwise: up the soffit, and back down the steps.
            profile, sides = under + top[::-1], [f"{side}{at + 1}" for side in sides] + names[::-1]
            profile, sides = (profile[:-1], sides) if top[0] == under[0] else (profile, [*sides, f"start{at + 1}"])
            named = [f"{stem}.{side}" for side in (*sides, f"right{at + 1}", f"left{at + 1}")]
            yield Swept.across(leg.strip, profile, named, leg.strip.half, -leg.strip.half)
        steps += count


def pieces_of(climb: Climb, slack: float, *, as_ramp: bool) -> Iterator[Piece]:
    """A step is a wedge on the ramp."""
    for part in parts_of(climb, as_ramp=True):
        yield from (part.piece(each, slack) for each in _convex(part.profile))
    steps = 0
    for leg, count in () if as_ramp else zip(climb.legs, climb.counts, strict=True):
        top = _treads(climb, leg, steps, count, as_ramp=False)[0]
        part = Swept.across(leg.strip, top, [], leg.strip.half, -leg.strip.half)
        yield from (part.piece(top[2 * step : 2 * step + 3][::-1], slack) for step in range(count))
        steps += count


def _treads(climb: Climb, leg: Leg, steps: int, count: int, as_ramp: bool) -> tuple[Outline, list[str]]:
    """From the foot up, with the name of each side. `steps` is how many come before the leg."""
    if as_ramp or not count:
        return [complex(leg.first, climb.level(steps)), complex(leg.last, climb.level(steps + count))], [f"ramp{steps}"]
    points, names = [complex(leg.first, climb.level(steps))], []
    for step in range(1, count + 1):
        level = climb.level(steps + step)
        points += [complex(points[-1].real, level), complex(leg.first + leg.run * step / count, level)]
        names += [f"riser{steps + step}", f"tread{steps + step}"]
    return points, names


def _underside(climb: Climb, level: float) -> float:
    """One full riser under the ramp, but not under the floor, and not so near to that as to leave a crack."""
    depth = climb.stairway.riser
    return round(level - depth, 9) if level - depth > climb.foot + depth / 10 else climb.foot


def _soffit(climb: Climb, at: int) -> Outline:
    leg, levels = climb.legs[at], climb.levels[at : at + 2]
    low, high = (_underside(climb, level) for level in levels)
    ends = [complex(leg.first, low), complex(leg.last, high)]
    if (
        low == climb.foot < high
        and (share := (low + climb.stairway.riser - levels[0]) / (levels[1] - levels[0])) > 0.01
    ):
        ends.insert(1, complex(leg.first + leg.run * share, low))
    return ends


def _landing(climb: Climb, at: int, stem: str) -> Swept:
    before, after = climb.legs[at - 1 : at + 1]
    right, left = (
        [before.at(before.last, side), after.corner(0, side), after.at(after.first, side)] for side in (-1, 1)
    )
    ring = right + left[::-1]
    ring = [point for index, point in enumerate(ring) if abs(point - ring[index - 1]) > climb.stairway.width / 500]
    ring = [ring[index] for index in corners_of(ring, UNSEEN * climb.stairway.width)]
    names = [*(f"landing{at}.side{side + 1}" for side in range(len(ring))), f"landing{at}", f"landing{at}.soffit"]
    level, upright = climb.levels[at], np.identity(3)[[2, 0, 1]]
    return Swept(ring, [f"{stem}.{name}" for name in names], _underside(climb, level), level, upright, np.zeros(3))


def _convex(ring: Outline) -> list[Outline]:
    """Only the landing of a gentle turn is not convex, at its inner corner."""
    if area_of(hull := hull_of(ring)) <= area_of(ring) * (1 + UNSEEN):
        return [ring]
    inner = next(at for at, point in enumerate(ring) if point not in hull)
    turned, half = ring[inner:] + ring[:inner], len(ring) // 2
    return [turned[: half + 1], [*turned[half:], turned[0]]]
