"""What is where in a storey. Points are complex, in the block's own space; walls and spaces go by their indices."""

import re
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from ...brep.solid import Face
from ..flat.polygons import across, along, holds, nearest_on, sides_of
from .climbs import outlines_of
from .fabric import Gap
from .moving import corner_ends
from .runs import crossing

if TYPE_CHECKING:
    from .shape import Storey


class Owners(NamedTuple):
    """What a face belongs to. A wall's face inside a room has both."""

    wall: int | None = None
    space: int | None = None
    # By id.
    opening: int | None = None
    stairs: int | None = None


class Clearance(NamedTuple):
    """A clear dimension, from the face of one wall to the face of another."""

    start: complex
    end: complex
    start_wall: int
    end_wall: int

    @property
    def length(self) -> float:
        return abs(self.end - self.start)


def wall_at(storey: "Storey", point: complex, within: float | None = None) -> int | None:
    """Of the walls that hold the point, the one whose centre line is nearest. Else the nearest within reach."""
    margin, footprints = storey.reach if within is None else within, storey.plan.strips
    found = [(gap, at) for at, strip in enumerate(footprints) if (gap := strip.gap_to(point)) <= margin + strip.half]
    ranked = [
        (round(gap, 6), abs(point - nearest_on(point, *footprints[at][:2])), at)
        for gap, at in found
        if gap <= margin or holds([storey.plan.joints.footprints.body(at)], point)
    ]
    return min(ranked)[2] if ranked else None


def corners(storey: "Storey") -> dict[int, complex]:
    """One end of each corner, and where its walls' centre lines meet."""
    found, seen = {}, set()
    for end in range(2 * len(storey.walls)):
        if end not in seen:
            seen.update(corner_ends(storey.plan, end))
            found[end] = corner_of(storey, end)
    return found


def corner_of(storey: "Storey", end: int) -> complex:
    plan = storey.plan
    own = plan.strips[end // 2]
    stations = (crossing(own, plan.strips[other // 2]) for other in corner_ends(plan, end))
    return next((own.placed(at) for at in stations if at is not None), own.end if end % 2 else own.start)


def corner_at(storey: "Storey", point: complex, within: float | None = None) -> int | None:
    """The nearest end of a wall."""
    margin = storey.reach if within is None else within
    tips = (
        (abs(strip[at] - point), strip, 2 * index + at)
        for index, strip in enumerate(storey.plan.strips)
        for at in (0, 1)
    )
    near = [(gap, end) for gap, strip, end in tips if gap <= margin + 3 * strip.half]
    return min(near)[1] if near else None


def space_at(storey: "Storey", point: complex) -> int | None:
    return storey.plan.spaces_at([point])[0]


def gap_at(storey: "Storey", point: complex, height: float | None = None) -> Gap | None:
    """The door or window there, at any height unless one is given."""
    for gap in storey.fabric.gaps:
        local, low, high = gap.doorway.strip.local(point), gap.doorway.low, gap.doorway.high
        in_plan = (
            low.real <= local.real <= high.real and low.imag - storey.reach <= local.imag <= high.imag + storey.reach
        )
        if in_plan and (height is None or gap.bottom <= height <= gap.top):
            return gap
    return None


def stairs_at(storey: "Storey", point: complex) -> int | None:
    """The id of the stairs whose middle is nearest, of those that lie over the point."""
    near = [
        (min(abs(point - nearest_on(point, a, b)) for a, b in pairwise(each.path)), each.id)
        for each in storey.stairs
        if any(holds([ring], point) for ring in outlines_of(each.path, each.width, storey.reach))
        or abs(point - each.path[-1]) <= each.width / 2
    ]
    return min(near)[1] if near else None


def owners_of(storey: "Storey", face: Face, point: complex | None = None) -> Owners:
    """Also of a face that a feature has made from one of the storey's. Walls in line share a face: give the point."""
    name = (face.name, *face.sources)[-1]
    numbers = {kind: int(number) for kind, number in re.findall(r"([a-z]+)(\d+)", name)}
    room = next((numbers[kind] for kind in ("room", "floor", "ceiling", "over", "under") if kind in numbers), None)
    space = next((at for at, each in enumerate(storey.fabric.settings) if each.id == room), None)
    wall = storey.plan.index.get(numbers.get("wall", 0))
    if point is not None and wall is not None and storey.plan.strips[wall].gap_to(point) > storey.reach:
        wall = wall if (found := wall_at(storey, point)) is None else found
    return Owners(wall, space, numbers.get("door", numbers.get("window")), numbers.get("stairs"))


def room_clearances(storey: "Storey", space: int) -> list[Clearance]:
    """Through its middle: along its longest side, and square to that."""
    found = storey.plan.spaces[space]
    start, end = max(sides_of(found.rings[0]), key=lambda side: abs(side[1] - side[0]))
    way = (end - start) / abs(end - start)
    return [each for turn in (1, 1j) if (each := clearance_through(storey, space, found.middle, way * turn))]


def wall_clearances(storey: "Storey", wall: int, point: complex) -> list[Clearance]:
    """From each of its faces that has a room in front of it, abreast of the point, to the wall opposite."""
    strip, found = storey.plan.strips[wall], []
    for side in (1j, -1j):
        probe = strip.placed(strip.local(point).real + side * (strip.half + storey.reach / 2))
        if (space := space_at(storey, probe)) is not None:
            found.append(clearance_through(storey, space, probe, strip.way * side))
    return [each for each in found if each]


def clearance_through(storey: "Storey", space: int, point: complex, way: complex) -> Clearance | None:
    found, hits = storey.plan.spaces[space], []
    for ring, faces in zip(found.rings, found.faces, strict=True):
        for (a, b), (wall, _) in zip(sides_of(ring), faces, strict=True):
            first, last = across(way, a - point), across(way, b - point)
            if (first > 0) != (last > 0):
                hits.append((along(a + (b - a) * first / (first - last) - point, way), wall))
    behind, ahead = [hit for hit in hits if hit[0] <= 0], [hit for hit in hits if hit[0] > 0]
    if not behind or not ahead:
        return None
    (back, start_wall), (on, end_wall) = max(behind), min(ahead)
    return Clearance(point + way * back, point + way * on, start_wall, end_wall)
