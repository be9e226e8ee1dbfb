"""The clear dimensions of a selected wall, room or opening, and what typing one of them does."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...model.geometry.tolerances import NOTICEABLE
from ...model.solids import Storey, limits
from ...model.solids.shapes.flat.polygons import across
from ...model.solids.shapes.storey import questions
from ...model.solids.shapes.storey.moving import Rearranged
from ...model.solids.shapes.storey.questions import Clearance
from ..dimensions import dimension
from ..marks import Mark
from ..world import World
from . import edits, twins
from .parts import Chosen, Kind
from .sheets import Sheet, floor_beside, near_face
from .twins import Edit

# A room's dimensions run this far in from two of its sides, which leaves the middle to its name.
_INSET_PIXELS = 26
_LEAST_PIXELS = 8

Change = Callable[[World, float], Edit]


@dataclass(frozen=True)
class Size:
    name: str
    ends: tuple[complex, complex]
    heights: tuple[float, float]
    # The ways in which it can be given another length, the likeliest first. Each has the wall that it moves, if any.
    changes: Sequence[tuple[Change, int | None]]
    step: str
    # The walls that it runs between.
    walls: tuple[int, int] | None = None
    # It is drawn beside its ends, on the side away from this point and height.
    beside: tuple[complex, float] | None = None

    @property
    def length(self) -> float:
        return round(float(np.hypot(abs(self.ends[1] - self.ends[0]), self.heights[1] - self.heights[0])), 9)

    def after(self, moved: Rearranged) -> "Size":
        """With each end on its wall's face, where that has gone."""
        if self.walls is None:
            return self
        way, ends = self.ends[1] - self.ends[0], list(self.ends)
        for at, wall in enumerate(self.walls):
            if wall in moved.walls and abs(turn := across((new := moved.walls[wall].strip).way, way)) > NOTICEABLE**2:
                old = moved.old.plan.strips[wall]
                ends[at] += way * (old.local(ends[at]).imag - new.local(ends[at]).imag) / turn
        return replace(self, ends=(ends[0], ends[1]))

    def marks(self, sheet: Sheet, text: str, *, typing: bool = False) -> list[Mark]:
        view, ends = sheet.view, sheet.seen(self.ends, self.heights)
        pixels, _ = view.project(ends)
        if not typing and np.hypot(*(pixels[1] - pixels[0])) < _LEAST_PIXELS * view.ui_scale:
            return []
        if self.beside is None:
            return dimension(view, ends, text, np.array((0.3, 1.0)), typing=typing, gap=0)
        away = pixels.mean(axis=0) - view.project(sheet.seen(*self.beside))[0]
        return dimension(view, ends, text, away if np.hypot(*away) > 1 else np.array((0.3, 1.0)), typing=typing)


def sizes_of(sheet: Sheet, chosen: Chosen) -> list[Size]:
    return {Kind.WALL: _of_wall, Kind.ROOM: _of_room, Kind.OPENING: _of_opening, Kind.STAIRS: _of_stairs}[chosen.kind](
        sheet, chosen
    )


def _clear(sheet: Sheet, clearance: Clearance, movers: Sequence[int]) -> Size:
    storey, (start, end, *walls) = sheet.storey, clearance
    way = (end - start) / clearance.length

    def change(wall: int, _: World, length: float) -> Edit:
        growth = limits.tidy(limits.length(length, "A clear size") - clearance.length)
        at, sign = (end, 1) if wall == walls[1] else (start, -1)
        return twins.wall_moved(storey, wall, at, way * growth * sign)

    space = questions.space_at(storey, (start + end) / 2)
    z = sheet.floor(0.0 if space is None else storey.fabric.settings[space].level)
    changes = [(partial(change, wall), wall) for wall in movers]
    return Size("Clear size", (start, end), (z, z), changes, "Move Wall", (walls[0], walls[1]))


def _of_wall(sheet: Sheet, chosen: Chosen) -> list[Size]:
    sizes = []
    for each in questions.wall_clearances(sheet.storey, chosen.index, chosen.at):
        sizes.append(_clear(sheet, each, (each.start_wall, each.end_wall)))
    if (height := sheet.storey.walls[chosen.index].height) and not sheet.view.is_from_above:
        floor = floor_beside(sheet.storey, chosen.index, chosen.at)
        sizes.append(_of_value(chosen, "height", (chosen.at, chosen.at), (floor, floor + height)))
    return sizes


def _of_room(sheet: Sheet, chosen: Chosen) -> list[Size]:
    storey, space = sheet.storey, chosen.index
    room, middle, sizes = storey.fabric.settings[space], storey.plan.spaces[space].middle, []
    z, both = sheet.floor(room.level), questions.room_clearances(storey, space)
    for own in both:
        other = both[own is both[0]] if len(both) == 2 else None
        clearance = own if other is None else _set_aside(sheet, space, own, other, z)
        # A shared wall gives way, which leaves the building's outside as it is. Else the far one on the screen does.
        x, y = np.diff(sheet.view.project(sheet.seen(clearance[:2], z))[0], axis=0)[0]
        ends = [(clearance.start_wall, clearance.start), (clearance.end_wall, clearance.end)][:: -1 if x + y > 0 else 1]
        sizes.append(_clear(sheet, clearance, [wall for wall, _ in sorted(ends, key=lambda e: _is_outer(storey, *e))]))
    if not sheet.view.is_from_above:
        foot = max(
            (point for point in storey.plan.spaces[space].rings[0]),
            key=lambda point: float(sheet.view.depth(sheet.seen(point, z))),
        )
        foot += (middle - foot) * 0.25
        sizes.append(_of_value(chosen, "height", (foot, foot), (room.level, storey.fabric.ceiling_of(room))))
    return sizes


def _set_aside(sheet: Sheet, space: int, own: Clearance, other: Clearance, z: float) -> Clearance:
    """Toward an end of the other dimension, if it is as long there: the one that the near walls do not hide."""
    view, middle = sheet.view, sheet.storey.plan.spaces[space].middle

    def rank(end: complex) -> float:
        point = sheet.seen(end, z)
        return float(view.project(point)[0].sum() if view.is_from_above else -view.depth(point))

    for end in sorted(other[:2], key=rank):
        share = min(_INSET_PIXELS / sheet.pixels_to(abs(middle - end), sheet.seen(end, z)), 0.4)
        point = end + (middle - end) * (share if view.is_from_above else 0.35)
        found = questions.clearance_through(sheet.storey, space, point, (own.end - own.start) / own.length)
        if found and abs(found.length - own.length) < limits.NEAR_MISS / 10:
            return found
    return own


def _is_outer(storey: Storey, wall: int, at: complex) -> bool:
    along = storey.plan.strips[wall].local(at).real
    return None in storey.plan.beside(wall, along - limits.MIN_SIZE, along + limits.MIN_SIZE)


def _of_stairs(sheet: Sheet, chosen: Chosen) -> list[Size]:
    """The length of each leg. What comes after it goes along."""
    climb, sizes = chosen.climb, []
    path = climb.stairway.path

    def change(leg: int, world: World, length: float) -> Edit:
        strip = climb.legs[leg].strip
        way = strip.way * (limits.length(length, "The length") - strip.length)
        return edits.edited(world, chosen, points=[point + way * (at > leg) for at, point in enumerate(path)])

    for leg, level in enumerate(climb.levels[:-1]):
        ends, beside = (path[leg], path[leg + 1]), (sum(path) / len(path), level)
        sizes.append(Size("Length", ends, (level, level), [(partial(change, leg), None)], "Edit Stairs", None, beside))
    return sizes


def _of_value(chosen: Chosen, name: str, ends: tuple[complex, complex], heights: tuple[float, float]) -> Size:
    changes = [(lambda world, length: edits.edited(world, chosen, **{name: length}), None)]
    return Size(name.title(), ends, heights, changes, f"Edit {chosen.kind.value}")


def clear_span(storey: Storey, wall: int, along: float) -> tuple[float, float]:
    """From where to where along a wall nothing meets either of its faces."""
    low, high = -np.inf, np.inf
    for is_left in (False, True):
        spans: list[list[float]] = []
        for each in storey.plan.frontages.get((wall, is_left), ()):
            if spans and each.low <= spans[-1][1] + limits.NEAR_MISS:
                spans[-1][1] = max(spans[-1][1], each.high)
            else:
                spans.append([each.low, each.high])
        if spans:
            start, end = min(spans, key=lambda span: max(span[0] - along, along - span[1]))
            low, high = max(low, start), min(high, end)
    return (round(low, 9), round(high, 9)) if np.isfinite(low) else (0.0, storey.plan.strips[wall].length)


def _of_opening(sheet: Sheet, chosen: Chosen) -> list[Size]:
    storey, gap, is_plan = sheet.storey, chosen.gap, sheet.view.is_from_above
    (opening, _, strip, low, high, *_), wall = gap.doorway, storey.plan.index[gap.doorway.opening.wall]
    # On a plan they go on the side that the leaf leaves free.
    face = (low if opening.swing == "LEFT" else high).imag if is_plan else near_face(sheet, gap)
    z = sheet.floor(gap.floor) if is_plan else gap.top
    centre = (gap.doorway.middle, z if is_plan else (gap.bottom + gap.top) / 2)

    def on_wall(*places: float) -> tuple[complex, complex]:
        return strip.placed(complex(places[0], face)), strip.placed(complex(places[-1], face))

    def slid(way: int, old: float, _: World, length: float) -> Edit:
        along = opening.along + way * (limits.coordinate(length, "A distance") - old)
        return edits.opening_edited(storey, opening.id, (wall, strip.placed(along)))

    start, end = clear_span(storey, wall, (low + high).real / 2)
    sizes = [
        Size("Distance", on_wall(a, b), (z, z), [(partial(slid, way, b - a), None)], "Edit Opening")
        for a, b, way in ((start, low.real, 1), (high.real, end, -1))
        if b >= a
    ]
    sizes.append(_of_value(chosen, "width", on_wall(low.real, high.real), (z, z)))
    if not is_plan:
        sizes.append(_of_value(chosen, "height", on_wall(high.real), (gap.bottom, gap.top)))
        sizes += [_of_value(chosen, "sill", on_wall(high.real), (gap.floor, gap.bottom))] * bool(opening.sill)
    behind = strip.placed(complex((low + high).real / 2, -face * 10)) if is_plan else centre[0]
    return [replace(size, beside=_abreast(size, behind, centre, strip.way)) for size in sizes]


def _abreast(size: Size, behind: complex, centre: tuple[complex, float], way: complex) -> tuple[complex, float]:
    """The point that a dimension keeps away from, brought level with its middle."""
    if size.ends[0] == size.ends[1]:
        return behind, sum(size.heights) / 2
    return behind + way * ((sum(size.ends) / 2 - behind) * way.conjugate()).real, centre[1]
