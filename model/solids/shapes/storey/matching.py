"""The last step of every edit: rooms find their settings again, and what is in the way refuses it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from ....errors import Reason, SetoutError
from ....geometry.arrays import overlapping_boxes
from ....geometry.tolerances import NOTICEABLE, UNSEEN
from ... import limits
from ...kernel import manifold
from ..flat.footprints import Strip
from ..flat.noding import flat
from ..flat.polygons import Outline, across, holds, sides_of
from .doorways import check_clear
from .headroom import faults_of
from .parts import PlanWall, RoomSetting, WallOpening, check_count
from .plan import FloorPlan, Space, plan_of

if TYPE_CHECKING:
    from .shape import Storey


def with_walls(
    old: "Storey",
    walls: Iterable[PlanWall],
    openings: Iterable[WallOpening],
    *,
    keeps_rooms: bool = False,
    **more: object,
) -> "Storey":
    """With `keeps_rooms` the walls have only moved, and each room has to come through."""
    listed, doors = tuple(walls), tuple(openings)
    check_count(len(listed), "wall")
    listed = tuple(wall.checked() for wall in listed)
    plan, settings = plan_of(listed, old.reach), old.fabric.settings
    pairs = zip(old.walls, listed, strict=True) if keeps_rooms else ()
    moved = {index: new.strip for index, (was, new) in enumerate(pairs) if was != new}
    outlines = [carried_rings(old.plan, space, moved) for space in old.plan.spaces]
    heirs, sources = _matched(outlines, plan)
    for index, room in enumerate(settings) if keeps_rooms else ():
        if index not in heirs.values():
            raise SetoutError(Reason.TOO_LARGE, f"That would crush or open {room.title}")
    ids = count(max([old.first_free_id, *(wall.id + 1 for wall in listed), *(door.id + 1 for door in doors)]))
    taken = {settings[index].name for index in heirs.values()}
    names = (name for number in count(1) if (name := f"Room {number}") not in taken)
    rooms = []
    for index, space in enumerate(plan.spaces):
        if index in heirs:
            room = settings[heirs[index]]
        else:
            like = settings[sources[index]] if index in sources else RoomSetting(0, 0.0, 0.0, "")
            room = like._replace(id=next(ids), name=next(names))
        is_same = index in heirs and space.rings == old.plan.spaces[heirs[index]].rings
        rooms.append(room if is_same else pinned(room, space))
    return checked_against(
        old, old.having(walls=listed, rooms=sorted(rooms), openings=doors, next_id=next(ids), **more)
    )


def pinned(room: RoomSetting, space: Space) -> RoomSetting:
    """By a point well inside it, with few digits."""
    middle = complex(round(space.middle.real, 3), round(space.middle.imag, 3))
    middle = middle if holds(space.rings, middle) else space.middle
    return room._replace(x=middle.real, y=middle.imag)


def checked_against(old: "Storey", new: "Storey") -> "Storey":
    """The new one, unless it leaves less room for a door, a window or stairs than they need."""
    if new == old:
        return old
    fabric = new.fabric
    check_clear(fabric.doorways, old.fabric.doorways)
    for gap in fabric.gaps:
        opening = gap.doorway.opening
        if gap.bottom + opening.height > gap.top + limits.NEAR_MISS:
            whose = f" of {gap.lowest.title}" if gap.lowest.id else ""
            raise SetoutError(Reason.TOO_LARGE, f"{opening.title.capitalize()} would reach above the ceiling{whose}")
    if faults := faults_of(new):
        for key in sorted(faults.keys() - faults_of(old).keys()):
            raise faults[key]
    return new


def carried_rings(plan: FloorPlan, space: Space, moved: Mapping[int, Strip]) -> list[Outline]:
    """A room's outline with each side where its wall has gone."""
    if space.walls.isdisjoint(moved):
        return space.rings
    rings = []
    for ring, faces in zip(space.rings, space.faces, strict=True):
        lines = [
            (_carried(a, face, plan.strips[wall], moved[wall]), _carried(b, face, plan.strips[wall], moved[wall]))
            if wall in moved
            else (a, b)
            for (a, b), (wall, face) in zip(sides_of(ring), faces, strict=True)
        ]
        rings.append([_meeting(*before, *after) for before, after in zip(lines[-1:] + lines[:-1], lines, strict=True)])
    return rings


def _carried(point: complex, face: str, old: Strip, new: Strip) -> complex:
    local = old.local(point)
    return new.placed(
        complex(local.real + (new.length - old.length) * (face == "end"), local.imag * new.half / old.half)
    )


def _meeting(a: complex, b: complex, c: complex, d: complex) -> complex:
    turn = across(b - a, d - c)
    return c if abs(turn) <= NOTICEABLE * abs(b - a) * abs(d - c) else a + (b - a) * across(c - a, d - c) / turn


def _matched(outlines: Sequence[list[Outline]], plan: FloorPlan) -> tuple[dict[int, int], dict[int, int]]:
    """By new space: the old room that it is, and the one that most of it lies in."""
    unchanged = {tuple(rings[0]): index for index, rings in enumerate(outlines) if len(rings) == 1}
    heirs = {
        at: unchanged[key]
        for at, space in enumerate(plan.spaces)
        if len(space.rings) == 1 and (key := tuple(space.rings[0])) in unchanged
    }
    left = sorted(set(range(len(outlines))) - set(heirs.values()))
    loops = {index: [flat(np.array(ring)) for ring in outlines[index]] for index in left}
    low, high = (np.reshape([pick(loops[index][0], axis=0) for index in left], (-1, 2)) for pick in (np.min, np.max))
    shares = []
    for row, at in set(map(tuple, np.column_stack(overlapping_boxes(low, high, *plan.boxes)).tolist())):
        if at not in heirs:
            area = manifold.shared_area(loops[left[row]], [flat(np.array(ring)) for ring in plan.spaces[at].rings])
            shares += [(-round(area, 6), left[row], at)] * (area > UNSEEN)
    sources: dict[int, int] = {}
    free = set(left)
    for area, index, at in sorted(shares):
        if -area > plan.spaces[at].area / 2:
            sources.setdefault(at, index)
        if at not in heirs and index in free:
            heirs[at] = index
            free.remove(index)
    return heirs, sources
