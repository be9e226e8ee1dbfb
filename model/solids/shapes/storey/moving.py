"""Moving a wall or a corner. A drag shows the `Rearranged` plan, which is quick, and builds only as it ends."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from ....errors import Reason, SetoutError
from ....geometry.tolerances import UNSEEN
from ... import limits
from ..flat.footprints import Strip
from ..flat.polygons import Outline, across, along, area_of, clipped
from .doorways import check_clear, doorways_of
from .headroom import check_stairs_clear
from .joints import GLANCING
from .matching import carried_rings, with_walls
from .parts import PlanWall, WallOpening
from .plan import FloorPlan
from .runs import are_parallel, crossing, ends_on, kept_in_place, run_of, with_end

if TYPE_CHECKING:
    from .shape import Storey


class Rearranged:
    """A storey with some walls in new places. Making one refuses what is in the way, and builds nothing."""

    def __init__(self, old: "Storey", walls: Mapping[int, PlanWall]) -> None:
        self.old = old
        # By index, those that differ.
        self.walls = {index: wall for index, wall in walls.items() if wall != old.walls[index]}
        for index, wall in self.walls.items():
            if abs(wall.end - wall.start) < limits.MIN_SIZE:
                raise crushing(old, index)
        self._strips = {index: wall.strip for index, wall in self.walls.items()}
        plan, rooms = old.plan, old.fabric.settings
        spaces = sorted({space for index in self.walls for space in plan.bounded[index]})
        # By room id, the rings of those that change, while they keep their corners.
        self.outlines: dict[int, list[Outline]] = {}
        for space in spaces:
            self._check_passing(space)
            self.outlines[rooms[space].id] = rings = carried_rings(plan, plan.spaces[space], self._strips)
            if area_of(rings[0]) <= 0:
                raise SetoutError(Reason.TOO_LARGE, f"That would turn {rooms[space].title} inside out")
        self._check_openings()
        check_stairs_clear(old, self.walls.values())

    @cached_property
    def openings(self) -> list[WallOpening]:
        old, index = self.old, self.old.plan.index
        return [
            kept_in_place(each, old.walls[at], self.walls[at]) if (at := index[each.wall]) in self.walls else each
            for each in old.openings
        ]

    def storey(self) -> "Storey":
        """This can still be refused, if a room would come open."""
        walls = [self.walls.get(index, wall) for index, wall in enumerate(self.old.walls)]
        return with_walls(self.old, walls, self.openings, keeps_rooms=True) if self.walls else self.old

    def _check_passing(self, space: int) -> None:
        plan = self.old.plan
        walls = plan.spaces[space].walls
        for index in walls.intersection(self._strips):
            old, new = plan.strips[index], self._strips[index]
            if abs(old.local(new.start).imag) + abs(old.local(new.end).imag) < UNSEEN and old.half == new.half:
                continue
            for other in walls.difference((index,)):
                before, after = plan.strips[other], self._strips.get(other, plan.strips[other])
                was, now = _clearances(old, before), _clearances(new, after)
                if (
                    was
                    and now
                    and any(
                        _passes(was, now, side, old.half + before.half, new.half + after.half, self.old.reach)
                        for side in (-1, 1)
                    )
                ):
                    room, wall = self.old.fabric.settings[space], self.old.walls[other]
                    message = f"That would turn {room.title} inside out: {wall.title} is in the way"
                    raise SetoutError(Reason.TOO_LARGE, message)

    def _check_openings(self) -> None:
        old, strips = self.old, self._strips.values()
        near = {
            each.opening.id
            for each in old.fabric.doorways
            if old.plan.index[each.opening.wall] in self.walls
            or any(strip.gap_to(each.middle) < abs(each.high - each.low) + old.reach for strip in strips)
        }
        if near:
            walls = {wall.id: self.walls.get(index, wall) for index, wall in enumerate(old.walls)}
            openings = [each for each in self.openings if each.id in near]
            check_clear(doorways_of(walls, openings, old.reach), old.fabric.doorways)


def _clearances(own: Strip, other: Strip) -> list[float]:
    """How far to the left of a wall the ends of that part of another lie, which is abreast of it."""
    margin, far = own.half + other.half, 4 * limits.MAX_SIZE
    part = clipped(
        [own.local(other.start), own.local(other.end)], complex(margin, -far), complex(own.length - margin, far)
    )
    return [point.imag for point in part]


def _passes(was: list[float], now: list[float], side: int, old: float, new: float, reach: float) -> bool:
    return min(side * each for each in was) > old + reach and max(side * each for each in now) <= new + reach


def crushing(storey: "Storey", wall: int) -> SetoutError:
    plan, title = storey.plan, storey.walls[wall].title
    if not plan.bounded[wall]:
        return SetoutError(Reason.TOO_LARGE, f"That would crush {title}")
    room = storey.fabric.settings[min(plan.bounded[wall], key=lambda space: plan.spaces[space].area)]
    return SetoutError(Reason.TOO_LARGE, f"That would crush {title}, and turn {room.title} inside out")


def wall_moved(storey: "Storey", wall: int, delta: complex) -> Rearranged:
    """The wall's straight run goes across by that much. Only one that is joined to nothing also goes along."""
    plan = storey.plan
    run = run_of(plan, wall)
    left = plan.strips[wall].way * 1j
    step, walls = left * along(delta, left), {}
    followers = [(end, index) for index in run for end in ends_on(plan, index) if end // 2 not in run]
    hosts = {
        end: [host for host in plan.joints.hosts[end] if host not in run] for at in run for end in (2 * at, 2 * at + 1)
    }
    if not followers and not any(hosts.values()):
        return _Slid(
            storey, {at: storey.walls[at].between(*(tip + delta for tip in plan.strips[at][:2])) for at in run}
        )
    for index in run:
        own = plan.strips[index]
        walls[index] = storey.walls[index].between(
            *(tip + _slide(plan, tip, hosts[2 * index + at], own, step) for at, tip in enumerate((own.start, own.end)))
        )
        if along(walls[index].end - walls[index].start, own.way) < limits.MIN_SIZE:
            raise crushing(storey, index)
    return Rearranged(storey, _with_followers(storey, walls, followers))


class _Slid(Rearranged):
    """Walls that have moved whole, with their openings."""

    @cached_property
    def openings(self) -> list[WallOpening]:
        return list(self.old.openings)


def _slide(plan: FloorPlan, tip: complex, hosts: list[int], own: Strip, step: complex) -> complex:
    """An end goes along the wall that it is on: of several, the one that leads furthest that way."""
    rails = [plan.strips[host] for host in hosts if crossing(own, plan.strips[host]) is not None]
    if not rails:
        return step
    rail = max(rails, key=lambda rail: max(along(rail.start - tip, step), along(rail.end - tip, step)))
    return rail.way * across(own.way, step) / across(own.way, rail.way)


def _with_followers(
    storey: "Storey", walls: dict[int, PlanWall], followers: list[tuple[int, int]]
) -> dict[int, PlanWall]:
    """Each of these ends keeps its distance from the centre line of its host, and its wall keeps its direction."""
    plan, moved = storey.plan, dict(walls)
    for end, host in followers:
        own, old, new = plan.strips[end // 2], plan.strips[host], walls[host].strip
        tip, out, _ = plan.joints.footprints.tip(end)
        if are_parallel(own, old) or _runs_on(plan, end, walls):
            continue
        local, turn = old.local(tip), across(new.way, out)
        if abs(turn) < GLANCING:
            place = new.placed(complex(local.real * new.length / old.length, local.imag))
        else:
            place = tip + out * (local.imag - new.local(tip).imag) / turn
        moved[end // 2] = with_end(moved.get(end // 2, storey.walls[end // 2]), end, place)
    for index in moved.keys() - walls.keys():
        if along(moved[index].end - moved[index].start, plan.strips[index].way) < limits.MIN_SIZE:
            raise crushing(storey, index)
    return moved


def _runs_on(plan: FloorPlan, end: int, moving: Mapping[int, PlanWall]) -> bool:
    """Whether another wall goes on from this end, in line. The two are then one wall that the others end on."""
    tip, out, half = plan.joints.footprints.tip(end)
    for host in plan.joints.hosts[end]:
        other = plan.strips[host]
        in_line = (
            host not in moving and are_parallel(other, plan.strips[end // 2]) and abs(other.local(tip).imag) <= half
        )
        if in_line and max(along(other.start - tip, out), along(other.end - tip, out)) > other.length / 2:
            return True
    return False


def corner_ends(plan: FloorPlan, end: int) -> list[int]:
    """The ends that make one corner with this one, whether they share a point or only reach each other."""
    ends = [end]
    for each in ends:
        ends += [
            other
            for other in ends_on(plan, each // 2)
            if other not in ends and other ^ 1 not in ends and _meet(plan, each, other)
        ]
    return ends


def _meet(plan: FloorPlan, one: int, other: int) -> bool:
    (a, _, half), (b, _, their_half) = plan.joints.footprints.tip(one), plan.joints.footprints.tip(other)
    return other // 2 in plan.joints.hosts[one] and abs(a - b) <= 1.5 * (half + their_half) + 2 * plan.joints.reach


def corner_moved(storey: "Storey", end: int, to: complex) -> Rearranged:
    """The walls at the corner turn about their other ends."""
    plan, ends = storey.plan, corner_ends(storey.plan, end)
    walls = {each // 2: with_end(storey.walls[each // 2], each, to) for each in ends}
    for index, wall in walls.items():
        if abs(wall.end - wall.start) < limits.MIN_SIZE:
            raise crushing(storey, index)
    fixed = {mate for each in ends for mate in corner_ends(plan, each ^ 1)}
    followers = [
        (other, at) for at in walls for other in ends_on(plan, at) if other // 2 not in walls and other not in fixed
    ]
    return Rearranged(storey, _with_followers(storey, walls, followers))
