"""What may not stand in the way of stairs."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from ....errors import Reason, SetoutError
from ..flat.polygons import bounds_of
from .climbs import Climb, first_in_the_way
from .parts import PlanWall, Well

if TYPE_CHECKING:
    from .shape import Storey


def faults_of(storey: "Storey") -> dict[tuple[int, int], SetoutError]:
    """By the id of the stairs, and that of what is in their way. For a path that is too short, that is 0."""
    faults, climbs = {}, storey.fabric.climbs
    for climb in climbs:
        own = climb.stairway
        if climb.is_too_steep:
            faults[own.id, 0] = climb.too_short()
        faults |= {(own.id, wall.id): _clash(wall.title, own.title) for wall in walls_across(climb, storey.walls)}
        if other := passing_over(climb, climbs):
            clash = _clash(own.title, "other stairs")
            low = SetoutError(
                Reason.TOO_LARGE, f"{own.title.capitalize()} would pass over themselves with too little headroom"
            )
            faults[own.id, other.stairway.id] = low if other is climb else clash
    return faults


def walls_across(climb: Climb, walls: Iterable[PlanWall]) -> Iterator[PlanWall]:
    """Stairs with a rise of their own have none: a few steps may lead through a doorway."""
    own = climb.stairway
    for wall, place in _crossings(own.path, own.width, walls) if own.rise is None else ():
        if wall.height is None or climb.foot + wall.height > climb.height_at(*place) + climb.riser:
            yield wall


def walls_over(wells: Iterable[Well], walls: Collection[PlanWall]) -> list[PlanWall]:
    return [wall for well in wells for wall, _ in _crossings(well.path, well.width, walls)]


def check_stairs_clear(storey: "Storey", moved: Collection[PlanWall]) -> None:
    """Refuses walls that have come to stand in its stairs, or over those from below."""
    for climb in storey.fabric.climbs:
        for wall in walls_across(climb, moved):
            if not any(each.id == wall.id for each in walls_across(climb, storey.walls)):
                raise _clash(wall.title, climb.stairway.title)
    for wall in walls_over(storey.wells, moved):
        if not any(each.id == wall.id for each in walls_over(storey.wells, storey.walls)):
            raise _clash(wall.title, "the stairs from below")


def _crossings(
    path: Sequence[complex], width: float, walls: Iterable[PlanWall]
) -> Iterator[tuple[PlanWall, tuple[int, float]]]:
    low, high = bounds_of(path)
    for wall in walls:
        margin = width + wall.thickness
        is_near = (
            min(wall.x1, wall.x2) - margin < high.real
            and max(wall.x1, wall.x2) + margin > low.real
            and min(wall.y1, wall.y2) - margin < high.imag
            and max(wall.y1, wall.y2) + margin > low.imag
        )
        if is_near and (place := first_in_the_way(path, width, wall.strip)):
            yield wall, place


def passing_over(
    climb: Climb, others: Iterable[Climb], place: Callable[[complex], complex] = complex, level: float = 0.0
) -> Climb | None:
    """The first that leaves it too little headroom. `place` leads into their plan, whose floor is at `level`."""
    own, samples = climb.stairway, [(place(point), height - level) for point, height in climb.samples()]
    for other in others:
        highest = own.headroom + other.stairway.riser
        heights = ((over, height) for point, height in samples for over in other.heights_over(point, own.width / 4))
        if any(2 * own.riser < over - height < highest for over, height in heights):
            return other
    return None


def _clash(one: str, other: str) -> SetoutError:
    return SetoutError(Reason.TOO_LARGE, f"{one.capitalize()} and {other} would be in each other's way")
