"""Storeys that stand on each other: what one opens in the next, and how high it holds it.

Each is whole by itself, so all of this is worked out in the edit, and stored by value in both.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..errors import Reason, SetoutError, naming
from ..frames import Placement
from ..geometry.tolerances import SLIGHT, TINY
from ..solids import Block, Storey, limits
from ..solids.shapes.flat.polygons import bounds_of
from ..solids.shapes.rings import Ring
from ..solids.shapes.storey import headroom
from ..solids.shapes.storey.climbs import Climb
from ..solids.shapes.storey.matching import checked_against
from ..solids.shapes.storey.parts import RoomSetting, Stairway, Void, Well
from ..vectors import Array, Vec3
from .members import Member
from .remains import remains_of


class Seat(NamedTuple):
    """Where a storey is, in the space of another."""

    linear: Array
    offset: Array

    @staticmethod
    def between(lower: Placement, upper: Placement) -> "Seat":
        inverse = np.linalg.pinv(lower.linear)
        return Seat((inverse @ upper.linear).round(12) + 0.0, (inverse @ lower.offset_to(upper)).round(9) + 0.0)

    @property
    def is_upright(self) -> bool:
        (a, b, c), (d, e, f), (g, h, up) = self.linear.tolist()
        return bool(max(map(abs, (c, f, g, h))) < SLIGHT * up and abs(a * e - b * d) > TINY)

    @property
    def gain(self) -> float:
        """What its lengths in plan are multiplied by."""
        return abs(float(np.linalg.det(self.linear[:2, :2]))) ** 0.5

    def height(self, own: float) -> float:
        return float(self.offset[2] + self.linear[2, 2] * own)

    def down(self, point: complex) -> complex:
        """From its own plan to the other's."""
        (a, b, _), (c, d, _), _ = self.linear.tolist()
        x, y, _ = self.offset.tolist()
        return complex(a * point.real + b * point.imag + x, c * point.real + d * point.imag + y)

    def up(self, point: complex) -> complex:
        (a, b, _), (c, d, _), _ = self.linear.tolist()
        step = point - self.down(0j)
        return complex(d * step.real - b * step.imag, a * step.imag - c * step.real) / (a * d - b * c)


class Upper(NamedTuple):
    name: str
    shape: Storey
    seat: Seat

    def stands_on(self, lower: Storey) -> bool:
        """One that hangs from the other at about its level is a wing of it."""
        return self.seat.is_upright and self.seat.height(0) > lower.height / 2

    def rests_on(self, lower: Storey) -> bool:
        """Whether no storey would fit between the two."""
        return abs(self.gap_over(lower)) < lower.height / 2

    def gap_over(self, lower: Storey) -> float:
        """Between the two slabs."""
        return self.seat.height(-self.shape.slab) - lower.top


def storey_in(block: Block | None) -> Storey | None:
    """Stairs that stand alone are no part of a stack."""
    shape = block.shape if block else None
    return shape if isinstance(shape, Storey) and not shape.is_stairs_alone else None


def upper_on(lower: Member, member: Member) -> Upper | None:
    """If both are storeys, and the second is higher. Whether it hangs from the first is not asked."""
    below, shape = storey_in(lower.block), storey_in(member.block)
    if below is None or shape is None:
        return None
    upper = Upper(member.name, shape, Seat.between(lower.shown, member.shown))
    return upper if upper.stands_on(below) else None


def are_stacked(one: Member, other: Member) -> bool:
    return any(b.ancestors[:1] == (a.id,) and upper_on(a, b) for a, b in ((one, other), (other, one)))


def standing_on(lower: Member, members: Sequence[Member]) -> Member | None:
    """The first of these that hangs from a storey and is over its walls."""
    below = storey_in(lower.block)
    for member in members if below else ():
        upper = upper_on(lower, member) if member.ancestors[:1] == (lower.id,) else None
        if below and upper and overlap_in_plan(below, upper.shape, upper.seat):
            return member
    return None


def building_of(lead: Member, members: Sequence[Member]) -> list[Member]:
    """The storeys among these that stand on each other with the lead, from the lowest up."""
    by_id = {member.id: member for member in (*members, lead)}
    below: dict[Hashable, Member] = {
        member.id: lower
        for member in by_id.values()
        if member.ancestors and (lower := by_id.get(member.ancestors[0])) and upper_on(lower, member)
    }
    while lead.id in below:
        lead = below[lead.id]
    found = [lead]
    for lower in found:
        found += [by_id[id] for id, each in below.items() if each is lower]
    return sorted(found, key=lambda member: (member.shown.position[2], member.serial))


def overlap_in_plan(lower: Storey, upper: Storey, seat: Seat | None = None) -> bool:
    """By the boxes of their walls. One with no walls yet may come to lie anywhere."""
    if not (lower.walls and upper.walls):
        return True
    place = seat.down if seat else complex
    low, high = bounds_of(end for wall in lower.walls for end in (wall.start, wall.end))
    first, last = bounds_of(place(end) for wall in upper.walls for end in (wall.start, wall.end))
    return max((first - high).real, (first - high).imag, (low - last).real, (low - last).imag) <= lower.reach


def plan_bounds(storey: Storey) -> tuple[Vec3, Vec3]:
    """Of the walls' centre lines, at the floor."""
    low, high = bounds_of(end for wall in storey.walls for end in (wall.start, wall.end))
    return (low.real, low.imag, 0.0), (high.real, high.imag, 0.0)


def shared_in_plan(lower: Storey, upper: Upper) -> float:
    """The area that the boxes of their walls share. Neighbours that share a wall have none."""
    if not (lower.walls and upper.shape.walls):
        return 0.0
    low, high = bounds_of(end for wall in lower.walls for end in (wall.start, wall.end))
    first, last = bounds_of(upper.seat.down(end) for wall in upper.shape.walls for end in (wall.start, wall.end))
    width = min(high.real, last.real) - max(low.real, first.real)
    depth = min(high.imag, last.imag) - max(low.imag, first.imag)
    return width * depth if min(width, depth) > 2 * max(wall.thickness for wall in lower.walls) else 0.0


def joined(lower: Storey, uppers: Sequence[Upper]) -> Storey:
    """The lower with its stairs at the floors above, and its ceiling open under voids."""
    by_height = sorted(uppers, key=lambda upper: upper.seat.height(0))
    stairs = tuple(each if each.rise else each._replace(above=_above(each, lower, by_height)) for each in lower.stairs)
    voids = tuple(void for upper in by_height if upper.gap_over(lower) < lower.height / 2 for void in _voids(upper))
    if (stairs, voids) != (lower.stairs, lower.voids):
        lower = checked_against(lower, lower.having(stairs=stairs, voids=voids))
    return lower


def _above(stairway: Stairway, lower: Storey, uppers: Sequence[Upper]) -> float | None:
    """Stairs that no room is over come out on a terrace or, if they are outdoors, at the next storey's level."""
    levels = [upper.seat.height(room.level) for upper in uppers if (room := room_reached(stairway, upper))]
    if uppers and not levels and not _spaces_at_head(stairway, lower, complex):
        levels = [upper.seat.height(0) for upper in uppers if upper.shape.walls]
    return round(levels[0] - lower.top, 8) + 0.0 if levels else None


def room_reached(stairway: Stairway, upper: Upper) -> RoomSetting | None:
    """One with a floor, if there is one."""
    rooms = [upper.shape.fabric.settings[space] for space in _spaces_at_head(stairway, upper.shape, upper.seat.up)]
    return max(rooms, key=lambda room: room.floor, default=None)


def _spaces_at_head(stairway: Stairway, storey: Storey, place: Callable[[complex], complex]) -> list[int]:
    """A step beyond it, a step before it, and past a wall that it ends at."""
    *_, before, head = stairway.path
    step = (head - before) / abs(head - before) * stairway.width / 4
    spaces = storey.plan.spaces_at([place(head + step * count) for count in (1, -1, 2)])
    return [space for space in spaces if space is not None]


def _voids(upper: Upper) -> Iterator[Void]:
    shape = upper.shape
    if not all(room.floor for room in shape.rooms):
        for room, space in zip(shape.fabric.settings, shape.plan.spaces, strict=True):
            if not room.floor:
                outline, *holes = (_rounded([upper.seat.down(point) for point in ring]) for ring in space.rings)
                yield Void(outline, tuple(holes))


def wells_over(lowers: Iterable[tuple[Block, Storey, Upper]]) -> tuple[Well, ...]:
    """A storey's wells, from each that it rests on. Stairs that a split or a carve has taken away need none."""
    found: list[Well] = []
    for block, lower, upper in lowers:
        own = _wells(lower, upper, remains_of(block).has_stairs)
        found += [well for well in own if not any(are_alike(well, each) for each in found)]
    return tuple(found)


def _wells(lower: Storey, upper: Upper, is_left: Callable[[Climb], bool]) -> Iterator[Well]:
    _, shape, seat = upper
    if not (shape.walls and lower.stairs):
        return
    low, high = bounds_of(end for wall in shape.walls for end in (wall.start, wall.end))
    for climb in filter(is_left, lower.fabric.climbs):
        well = lower.fabric.own_wells.get(climb.stairway.id)
        if well and seat.height(-shape.slab) < climb.head + climb.stairway.headroom:
            first, last = bounds_of(path := [seat.up(point) for point in well.path])
            gaps = (first - high).real, (first - high).imag, (low - last).real, (low - last).imag
            if max(gaps) < (width := round(well.width / seat.gain, 8)) / 2:
                yield Well(_rounded(path), width, round(well.railing / float(seat.linear[2, 2]), 8))


def _rounded(points: Sequence[complex]) -> Ring:
    return tuple((round(point.real, 8) + 0.0, round(point.imag, 8) + 0.0) for point in points)


def obstacles(lower: Storey, upper: Upper) -> dict[int, str]:
    """The walls and stairs of the upper that are in the way of the lower's stairs, by id."""
    found = {wall.id: wall.title for wall in headroom.walls_over(upper.shape.wells, upper.shape.walls)}
    for climb in lower.fabric.climbs if upper.shape.stairs else ():
        if other := headroom.passing_over(climb, upper.shape.fabric.climbs, upper.seat.up, upper.seat.height(0)):
            found[other.stairway.id] = other.stairway.title
    return found


def check_way_up(name: str, lower: Storey, upper: Upper, before: tuple[Storey, Upper]) -> None:
    """Refuses what has come to be in the way."""
    if found := obstacles(lower, upper):
        for id in sorted(found.keys() - obstacles(*before).keys()):
            with naming(upper.name):
                message = f"{found[id]} and the stairs from '{name}' would be in each other's way"
                raise SetoutError(Reason.TOO_LARGE, message)


def are_alike(one: object, other: object) -> bool:
    """For stairs, wells and voids. Blender's own edits leave float32's rounding in them."""
    if isinstance(one, tuple) and isinstance(other, tuple):
        return len(one) == len(other) and all(map(are_alike, one, other))
    if isinstance(one, float) and isinstance(other, float):
        return abs(one - other) < limits.NEAR_MISS
    return one == other
