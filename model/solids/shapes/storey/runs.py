"""Walls as a user means them: a whole straight run, the piece between two junctions, and the ends at a corner."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from ....geometry.tolerances import NOTICEABLE
from ... import limits
from ..flat.footprints import Strip
from ..flat.polygons import across
from .joints import GLANCING
from .parts import PlanWall, WallOpening
from .plan import FloorPlan

if TYPE_CHECKING:
    from .shape import Storey


class WallPiece(NamedTuple):
    """Of a straight run, between two distances along the wall that was pointed at."""

    strip: Strip
    low: float
    high: float
    # The indices of the run's walls.
    run: list[int]


def are_parallel(one: Strip, other: Strip) -> bool:
    return abs(across(one.way, other.way)) < NOTICEABLE


def crossing(one: Strip, other: Strip) -> float | None:
    """How far along the first its centre line meets the other's, unless they run alongside each other."""
    turn = across(one.way, other.way)
    return None if abs(turn) < GLANCING else across(other.start - one.start, other.way) / turn


def run_of(plan: FloorPlan, wall: int) -> list[int]:
    """The wall's index, then those of the walls that go on in line with it or lie flat against it."""
    joints, run = plan.joints, [wall]
    for index in run:
        own = plan.strips[index]
        beyond = {
            each for end in (2 * index, 2 * index + 1) for host in joints.hosts[end] for each in joints.neighbours[host]
        }
        for other in sorted({*joints.neighbours[index], *beyond}.difference(run)):
            if are_parallel(own, theirs := plan.strips[other]) and _goes_with(plan, index, other, own, theirs):
                run.append(other)
    return run


def _goes_with(plan: FloorPlan, index: int, other: int, own: Strip, theirs: Strip) -> bool:
    low, high = sorted((own.local(theirs.start), own.local(theirs.end)), key=lambda point: point.real)
    gap, reach = max(low.real - own.length, -high.real), plan.joints.reach
    offset = abs((low if low.real > 0 else high).imag)
    if gap < -2 * max(own.half, theirs.half):
        return offset <= own.half + theirs.half + reach
    if offset > max(own.half, theirs.half) + limits.NEAR_MISS:
        return False
    # Two that end on the faces of a third are in line across it.
    hosts = [{*plan.joints.hosts[2 * each], *plan.joints.hosts[2 * each + 1]} for each in (index, other)]
    return any(gap <= 2 * (plan.strips[host].half + reach) for host in hosts[0] & hosts[1]) or gap <= reach


def ends_on(plan: FloorPlan, wall: int) -> Iterator[int]:
    """The ends of other walls that lie on it."""
    ends = (end for other in plan.joints.neighbours[wall] for end in (2 * other, 2 * other + 1))
    return (end for end in ends if wall in plan.joints.hosts[end])


def piece_of(plan: FloorPlan, wall: int, point: complex) -> WallPiece:
    strip, run = plan.strips[wall], run_of(plan, wall)
    tips = [strip.local(tip).real for index in run for tip in plan.strips[index][:2]]
    low, high = min(tips), max(tips)
    at = min(max(strip.local(point).real, 0.0), strip.length)
    stations = []
    for index in run:
        own, ending = plan.strips[index], {end // 2: end for end in ends_on(plan, index)}
        for other in plan.joints.neighbours[index]:
            theirs = plan.strips[other]
            a, b = own.local(theirs.start), own.local(theirs.end)
            if are_parallel(own, theirs):
                continue
            if other in ending:
                found = crossing(strip, theirs)
                station = (
                    strip.local(theirs.end if ending[other] % 2 else theirs.start).real if found is None else found
                )
            elif a.imag * b.imag < 0:
                station = strip.local(theirs.start + (theirs.end - theirs.start) * a.imag / (a.imag - b.imag)).real
            else:
                continue
            # What only runs on within the other wall is no piece.
            margin = theirs.half + plan.joints.reach
            stations += [station] * (low + margin < station < high - margin)
    low = max((station for station in stations if station <= at), default=low)
    return WallPiece(strip, low, min((station for station in stations if station > at), default=high), run)


def with_end(wall: PlanWall, end: int, place: complex) -> PlanWall:
    return wall.between(wall.start, place) if end % 2 else wall.between(place, wall.end)


def tied(storey: "Storey", hosts: Callable[[int], bool]) -> list[PlanWall]:
    """With the ends that meet these walls taken to their centre lines, where no change of thickness can part them."""
    plan, walls = storey.plan, list(storey.walls)
    for end, found in enumerate(plan.joints.hosts):
        own, way = plan.strips[end // 2], 1 if end % 2 else -1
        stations = [at for host in found if (at := crossing(own, plan.strips[host])) is not None]
        if stations and len(plan.joints.mates[end]) == 1 and (hosts(end // 2) or any(map(hosts, found))):
            at = way * max(way * station for station in stations)
            if (at > own.length / 2) == (way > 0):
                walls[end // 2] = with_end(walls[end // 2], end, own.placed(at))
    return walls


def kept_in_place(opening: WallOpening, old: PlanWall, new: PlanWall) -> WallOpening:
    """On a wall that has moved or turned, or has other ends."""
    if old.start == new.start:
        return opening
    if old.end == new.end:
        return opening._replace(along=limits.tidy(opening.along + new.strip.length - old.strip.length))
    return opening._replace(along=limits.tidy(new.strip.local(old.strip.placed(opening.along)).real))


def dealt_out(
    opening: WallOpening, place: Callable[[float], tuple[int, float] | None], ids: Iterator[int]
) -> list[WallOpening]:
    """A row whose openings go different ways. `place` gives each one's wall and distance, or None to drop it."""
    rows: list[WallOpening] = []
    for wall, at in filter(None, map(place, opening.middles)):
        last = rows[-1] if rows else None
        if last and last.wall == wall and abs(last.along + last.copies * last.spacing - at) < limits.NEAR_MISS / 10:
            rows[-1] = last._replace(copies=last.copies + 1)
        else:
            rows.append(
                opening._replace(id=next(ids) if rows else opening.id, wall=wall, along=limits.tidy(at), copies=1)
            )
    return rows
