"""A whole storey stretched, scaled or mirrored."""

from collections.abc import Callable
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from ....errors import Reason, SetoutError
from ....geometry.planes import Plane
from ....vectors import ZERO, Array, Vec3
from ... import limits
from ..flat.polygons import along, bounds_of
from ..rings import Ring
from .fitting import overlap
from .matching import checked_against, with_walls
from .moving import Rearranged, corner_ends, crushing
from .parts import PlanWall, Void, WallOpening, Well, tidy_xy
from .runs import dealt_out, tied

if TYPE_CHECKING:
    from .shape import Storey


def stretched_in_plan(storey: "Storey", plane: Plane, amount: float) -> "Storey":
    """A wall that runs along the plane goes whole with the side that holds it, as doors and windows do."""
    plan, origin, way = storey.plan, complex(*plane.point[:2]), complex(*plane.normal[:2])

    def is_beyond(point: complex) -> bool:
        return along(point - origin, way) > -limits.MIN_SIZE / 10

    def goes(end: int) -> bool:
        # The plane may pass through the wall that an end is on, between the end and that wall's centre line.
        own = plan.strips[end // 2]
        for host in (plan.strips[each] for each in plan.joints.hosts[end]):
            if is_beyond(host.start) == is_beyond(host.end) and abs(along(host.way, way)) < abs(along(own.way, way)):
                return is_beyond(host.start)
        return is_beyond(plan.joints.footprints.tip(min(corner_ends(plan, end)))[0])

    walls = []
    for index, wall in enumerate(storey.walls):
        walls.append(
            new := wall.between(
                wall.start + way * amount * goes(2 * index), wall.end + way * amount * goes(2 * index + 1)
            )
        )
        if along(new.end - new.start, plan.strips[index].way) < limits.MIN_SIZE:
            raise crushing(storey, index)
    ids, openings = count(storey.first_free_id), []
    for opening in storey.openings:
        index = plan.index[opening.wall]

        def place(at: float, index: int = index) -> tuple[int, float]:
            old, new = plan.strips[index], walls[index].strip
            with_end = is_beyond(old.placed(at)) != is_beyond(old.start)
            return walls[index].id, at + (new.length - old.length) * with_end

        openings += dealt_out(opening, place, ids)
    return _with_all_moved(storey, walls, openings, lambda point: way * amount * is_beyond(point))


def _with_all_moved(
    storey: "Storey", walls: list[PlanWall], openings: list[WallOpening], step: Callable[[complex], complex]
) -> "Storey":
    """Stairs keep their size, and take the `step` of their middle."""
    Rearranged(storey.having(openings=(), stairs=(), wells=()), dict(enumerate(walls)))
    stairs = [each.along(point + step(sum(bounds_of(each.path)) / 2) for point in each.path) for each in storey.stairs]
    new = with_walls(storey, walls, openings, keeps_rooms=True, stairs=stairs)
    if (pairs := _overlapping(new)) and len(pairs) > len(_overlapping(storey)):
        raise SetoutError(Reason.TOO_LARGE, "{} and {} would be in each other's way".format(*pairs[0]))
    return new


def _overlapping(storey: "Storey") -> list[tuple[str, str]]:
    by_wall: dict[int, list[int]] = {}
    gaps = storey.fabric.gaps
    for index, gap in enumerate(gaps):
        by_wall.setdefault(gap.doorway.opening.wall, []).append(index)
    pairs = ((gaps[a], gaps[b]) for row in by_wall.values() for a in row for b in row if a < b)
    return [(a.doorway.opening.title.capitalize(), b.doorway.opening.title) for a, b in pairs if overlap(a, b)]


def stretched_upright(storey: "Storey", level: float, up: float, amount: float) -> tuple["Storey", float]:
    """Also returns how far its floor goes. A plane that lies in a slab stretches the rooms just inside that."""
    level = min(max(level, limits.MIN_SIZE), storey.height - limits.MIN_SIZE)
    shift = min(up, 0) * amount

    def moved(height: float) -> float:
        return limits.tidy(height + up * amount * ((height - level) * up > 0) - shift)

    fabric, rooms = storey.fabric, []
    for room in fabric.settings:
        floor, ceiling = moved(room.level), moved(fabric.ceiling_of(room))
        if ceiling - floor < limits.NEAR_MISS:
            raise SetoutError(Reason.TOO_LARGE, f"That would crush {room.title}")
        rooms.append(room._replace(level=floor, height=room.height and limits.tidy(ceiling - floor)))
    if moved(storey.height) < limits.NEAR_MISS:
        raise SetoutError(Reason.TOO_LARGE, "That would crush it")
    sills = {}
    for gap in fabric.gaps:
        if (opening := gap.doorway.opening).sill:
            middle = (gap.bottom + gap.top) / 2
            sills[opening.id] = limits.tidy(opening.sill + moved(middle) - middle - moved(gap.floor) + gap.floor)
            if sills[opening.id] < 0:
                raise SetoutError(Reason.TOO_LARGE, f"{opening.title.capitalize()} would reach below the floor")
    openings = [each._replace(sill=sills.get(each.id, each.sill)) for each in storey.openings]
    return checked_against(
        storey, storey.having(height=moved(storey.height), rooms=sorted(rooms), openings=openings)
    ), shift


def stairs_stretched(storey: "Storey", plane: Plane, amount: float) -> tuple["Storey", Vec3]:
    """Stairs that stand alone: their path grows, or their rise. Also returns the origin's shift."""
    if plane.axis == 2:
        stairs = [each._replace(rise=limits.tidy((each.rise or 0.0) + amount)) for each in storey.stairs]
        return checked_against(storey, storey.having(stairs=stairs)), (0.0, 0.0, -amount * (plane.normal[2] < 0) + 0.0)
    if plane.normal[2]:
        raise storey.cannot_stretch()
    origin, way = complex(*plane.point[:2]), complex(*plane.normal[:2])
    stairs = [
        each.along(point + way * amount * (along(point - origin, way) > 0) for point in each.path)
        for each in storey.stairs
    ]
    return checked_against(storey, storey.having(stairs=stairs)), ZERO


def spread(storey: "Storey", centre: complex, factors: tuple[float, float]) -> "Storey":
    """With its centre lines scaled. Walls keep their thickness, and openings their size."""

    def moved(point: complex) -> complex:
        return centre + complex((point - centre).real * factors[0], (point - centre).imag * factors[1])

    walls = [wall.between(moved(wall.start), moved(wall.end)) for wall in tied(storey, lambda _: True)]
    openings = []
    for opening in storey.openings:
        index, row = storey.plan.index[opening.wall], (opening.copies - 1) * opening.spacing / 2
        middle = moved(storey.plan.strips[index].placed(opening.along + row))
        openings.append(opening._replace(along=limits.tidy(walls[index].checked().strip.local(middle).real - row)))
    return _with_all_moved(storey, walls, openings, lambda point: moved(point) - point)


def transformed(storey: "Storey", linear: Array, rounded: Callable[[float], float]) -> "Storey | None":
    """Everything in it mapped, if the matrix keeps it upright."""
    (a, b), (c, d) = linear[:2, :2].tolist()
    area, rise = a * d - b * c, float(linear[2, 2])
    if rise <= 0 or np.abs(linear[2, :2]).max() or np.abs(linear[:2, 2]).max():
        return None

    def mapped(point: complex) -> complex:
        return complex(a * point.real + b * point.imag, c * point.real + d * point.imag)

    def placed(point: complex) -> complex:
        return complex(rounded(mapped(point).real), rounded(mapped(point).imag))

    def raised(height: float | None) -> float | None:
        return height and rounded(height * rise)

    gains = {wall.id: abs(mapped(wall.strip.way)) / abs(wall.strip.way) for wall in storey.walls}
    walls = [
        wall.between(placed(wall.start), placed(wall.end))._replace(
            thickness=rounded(wall.thickness * abs(area) / gains[wall.id]), height=raised(wall.height)
        )
        for wall in storey.walls
    ]
    rooms = []
    for room in storey.rooms:
        x, y = tidy_xy(placed(complex(room.x, room.y)))
        rooms.append(room._replace(x=x, y=y, height=raised(room.height), level=rounded(room.level * rise)))
    openings = []
    for each in storey.openings:
        at, width, spacing = (rounded(length * gains[each.wall]) for length in (each.along, each.width, each.spacing))
        each = each._replace(
            along=at, width=width, spacing=spacing, height=rounded(each.height * rise), sill=rounded(each.sill * rise)
        )
        openings.append(each if area > 0 else each.mirrored())
    heights = {"height": rounded(storey.height * rise), "slab": rounded(storey.slab * rise)}
    gain = abs(area) ** 0.5

    def ring(points: Ring) -> Ring:
        return tuple(tidy_xy(placed(complex(*point))) for point in points)

    stairs = [
        each._replace(
            points=ring(each.points),
            width=rounded(each.width * gain),
            **{name: raised(getattr(each, name)) for name in ("rise", "railing", "riser", "headroom", "above")},  # type: ignore[arg-type]
        )
        for each in storey.stairs
    ]
    wells = [Well(ring(each.points), rounded(each.width * gain), rounded(each.railing * rise)) for each in storey.wells]
    voids = [Void(ring(each.outline), tuple(map(ring, each.holes))) for each in storey.voids]
    parts = {"walls": walls, "rooms": rooms, "openings": openings, "stairs": stairs, "wells": wells, "voids": voids}
    return storey.having(reach=rounded(storey.reach * gain), **parts, **heights)
