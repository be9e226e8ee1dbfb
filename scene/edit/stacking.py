"""What else a batch has to do for storeys: those above go along, stairs and wells still meet, and floors carry."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import bpy
import numpy as np
from bpy.types import Mesh, Object

from ...model.commands import SetBlock, SetFrame, moved
from ...model.errors import Reason, SetoutError, naming
from ...model.frames import Frame
from ...model.geometry.tolerances import FAR_ROUNDING
from ...model.level import floors, stacks
from ...model.level.members import Member, Plan
from ...model.level.stacks import Seat, Upper
from ...model.solids import Block, Roof, Storey, edits
from ...model.solids.shapes.storey.parts import Well
from ...model.vectors import Array
from ..snapshot import members
from ..store import blocks
from ..transform import placements
from . import hanging
from .piles import Floor, Piles


class Restacking:
    """From the batch's new blocks and frames, and the objects that it removes."""

    def __init__(
        self, new: Mapping[Mesh, Block], frames: Mapping[Object, Frame], removed: Collection[Object] = ()
    ) -> None:
        self._new, self._frames = new, frames
        self._piles = Piles(self._both, frames, removed)
        self._stored: dict[Object, Block | None] = {}
        # Twins and copies have one solid between them. It is written through the object that changed it last.
        self._shapes: dict[Mesh, tuple[Object, Storey]] = {}
        # Each object's own step, and each floor's whole one.
        self._lifts: dict[Object, Array] = {}
        self._risen: dict[Floor, Array] = {}
        self._plan: Plan = []

    def plan(self, edited: Collection[Object], recentred: Collection[Object], copies: Collection[Object]) -> Plan:
        own = [obj for obj in edited if isinstance(self._new[obj.data].shape, Storey)]
        twins = [twin for obj in own for twin in self._twins(obj) if twin != obj]
        placed = [obj for obj in self._frames if obj in copies or (obj.parent and self._shape(obj.parent))]
        if not (touched := [obj for obj in dict.fromkeys((*twins, *placed, *own)) if self._shape(obj)]):
            return []
        piles = self._piles
        found = list(map(piles.floor_of, touched))
        for floor in sorted(found, key=lambda each: each.at.position[2]):
            self._lift_around(floor)
        for floor in found:
            if piles.under(floor) is None:
                self._open(floor, ())
        # Where twins disagree, the edited one comes last and decides. The others may be left with a problem.
        lowers = [each for floor in found for each in (*piles.bearers(floor), floor)]
        for lower in reversed(dict.fromkeys(reversed(lowers))):
            self._join(lower, piles.borne(lower))
        self._carry([obj for obj in touched if obj not in recentred])
        for obj, shape in self._shapes.values():
            block = self._block(obj)
            assert block is not None
            with naming(obj.name):
                self._plan.append((obj, SetBlock(edits.reshaped(block, shape, follow=True))))
        return self._plan

    def _shape(self, obj: Object) -> Storey | None:
        """As planned so far."""
        planned = self._shapes.get(obj.data) if obj.type == "MESH" else None
        return planned[1] if planned else stacks.storey_in(self._block(obj))

    def _shape_of(self, floor: Floor) -> Storey:
        shape = self._shape(floor.source)
        assert shape is not None
        return shape

    def _both(self, obj: Object) -> tuple[Storey | None, Storey | None]:
        return self._shape(obj), stacks.storey_in(self._old(obj))

    def _block(self, obj: Object) -> Block | None:
        return (self._new.get(obj.data) if obj.type == "MESH" else None) or self._old(obj)

    def _old(self, obj: Object) -> Block | None:
        if obj not in self._stored:
            self._stored[obj] = stored(obj)
        return self._stored[obj]

    def _twins(self, obj: Object) -> list[Object]:
        """Itself too."""
        return self._users[obj.data] if obj.data.users > 1 else [obj]

    @cached_property
    def _users(self) -> dict[Mesh, list[Object]]:
        users: dict[Mesh, list[Object]] = {}
        for obj in bpy.data.objects:
            if obj.type == "MESH" and obj.data.users > 1:
                users.setdefault(obj.data, []).append(obj)
        return users

    def _showings(self, floor: Floor) -> Iterator[Floor]:
        return self._piles.showings(floor.source.data, self._twins(floor.source))

    def _set(self, floor: Floor, shape: Storey) -> None:
        """A closed group is never changed."""
        if not floor.is_part or floor.source.session_uid in self._piles.within_reach:
            self._shapes[floor.source.data] = floor.source, shape

    def _open(self, floor: Floor, wells: tuple[Well, ...]) -> Storey:
        """Its wells stay open if a twin or a copy has a use for them."""
        shape = self._shape_of(floor)
        others = (each for each in self._showings(floor) if each is not floor)
        if not stacks.are_alike(shape.wells, wells) and (wells or not any(map(self._wells, others))):
            self._set(floor, shape := shape.having(wells=wells))
        return shape

    def _wells(self, floor: Floor) -> tuple[Well, ...]:
        lowers = ((self._block(each.source), each) for each in self._piles.bearers(floor))
        return stacks.wells_over(
            (block, self._shape_of(each), self._uppers(each, floor)[1]) for block, each in lowers if block
        )

    def _uppers(self, lower: Floor, floor: Floor) -> tuple[Upper, Upper]:
        """As it was, and as planned so far."""
        own, old = self._shape_of(floor), self._both(floor.source)[1]
        seat, still = self._piles.seat(lower, floor), np.zeros(3)
        if (step := self._risen.get(floor, still) - self._risen.get(lower, still)).any():
            seat = seat._replace(offset=(seat.offset + np.linalg.pinv(lower.at.linear) @ step).round(9) + 0.0)
        return Upper(floor.name, old or own, Seat.between(lower.was, floor.was)), Upper(floor.name, own, seat)

    def _has_grown(self, floor: Floor) -> bool:
        new, old = self._both(floor.source)
        return bool(new and old and (new.top, new.slab) != (old.top, old.slab))

    def _lift_around(self, floor: Floor) -> None:
        """Each keeps its distance from the one below."""
        for each in (floor, *self._piles.over(floor)) if self._has_grown(floor) else ():
            if each in self._risen or (lower := self._piles.under(each)) is None:
                continue
            above = (obj for obj in placements.lineage(each.obj) if obj in self._lifts)
            self._risen[each] = sum((self._lifts[obj] for obj in above), np.zeros(3))
            (was, now), old = self._uppers(lower, each), self._both(lower.source)[1]
            is_moved = self._has_grown(lower) or self._has_grown(each) or lower in self._risen
            if not (old and is_moved and was.stands_on(old) and self._can_lift(each, lower)):
                continue
            if abs(rise := was.gap_over(old) - now.gap_over(self._shape_of(lower))) >= FAR_ROUNDING:
                self._lifts[each.obj] = step = lower.was.linear[:, 2] * rise
                self._risen[each] = self._risen[each] + step
                placement = placements.read(each.obj)
                placement = replace(placement, frame=self._frames.get(each.obj, placement.frame))
                self._plan.append((each.obj, SetFrame(moved(placement, step))))

    def _can_lift(self, floor: Floor, lower: Floor) -> bool:
        """A copy goes whole. An edit inside a group moves nothing outside it."""
        inside = self._piles.within_reach
        is_free = floor.obj not in self._lifts and floor.obj not in placements.lineage(lower.obj)
        return is_free and (not inside or floor.obj.session_uid in inside)

    def _join(self, lower: Floor, on_it: list[Floor]) -> None:
        shape, old = self._shape_of(lower), self._both(lower.source)[1]
        pairs = {floor: self._uppers(lower, floor) for floor in on_it}
        uppers = {floor: now for floor, (_, now) in pairs.items() if now.stands_on(shape)}
        for floor in (each for each in on_it if each not in uppers):
            self._open(floor, ())
        if _has_roof(self._block(lower.source)) and not _has_roof(self._old(lower.source)):
            for upper in (each for each in uppers.values() if stacks.overlap_in_plan(shape, each.shape, each.seat)):
                message = f"'{upper.name}' stands on '{lower.name}'. Put the roof on the top storey"
                raise SetoutError(Reason.OFF_FACE, message)
        if not on_it and (shape.stairs or shape.voids) and any(map(self._piles.on, self._showings(lower))):
            return
        with naming(lower.name):
            new = stacks.joined(shape, list(uppers.values()))
        if not stacks.are_alike((new.stairs, new.voids), (shape.stairs, shape.voids)):
            self._set(lower, new)
        for floor, upper in uppers.items():
            opened = upper._replace(shape=self._open(floor, self._wells(floor)))
            stacks.check_way_up(lower.name, new, opened, (old or shape, pairs[floor][0]))

    def _carry(self, storeys: list[Object]) -> None:
        """What the batch has put in a place of its own stays there."""
        pairs = ((obj, *self._both(obj)) for obj in storeys)
        shapes = {obj: new for obj, new, old in pairs if old and new and old != new and floors.has_levels(old, new)}
        objects = bpy.context.scene.objects
        if (shapes or self._lifts) and not all(map(self._shape, objects)):
            found = members.read(objects)
            loose = [each for each in found if self._frames.get(each.id, each.placement.frame) == each.placement.frame]
            loose = [each for each in loose if each.id not in self._lifts]
            found += [
                Member(each.key, each.name, each.was, self._old(each.source), tuple(placements.lineage(each.obj)))
                for each in self._risen
                if each.is_part
            ]
            self._plan += floors.carried(found, loose, shapes, self._lifts)  # type: ignore[arg-type]


def as_they_stand() -> Piles:
    return Piles(lambda obj: (stacks.storey_in(stored(obj)),) * 2, {})


def join_buildings(copies: Collection[Object]) -> list[Object]:
    """A copy that has come to stand on another storey hangs from it, unless it hangs from what is no storey.

    Returns those that have a new parent.
    """
    piles, parents = as_they_stand(), {}
    for obj in (each for each in copies if stacks.storey_in(stored(each))):
        lower = piles.under(piles.floor_of(obj))
        if lower is None or lower.is_part or lower.obj == obj.parent or obj in placements.lineage(lower.obj):
            continue
        if not obj.parent or stored(obj.parent):
            parents[obj] = lower.obj
    for obj, parent in parents.items():
        hanging.hang(obj, parent)
    return list(parents)


def _has_roof(block: Block | None) -> bool:
    return block is not None and any(isinstance(each, Roof) for each in block.features)


def stored(obj: Object) -> Block | None:
    with suppress(SetoutError):
        if blocks.has_record(obj) and isinstance(blocks.stored(obj.data).shape, Storey):
            return blocks.read(obj)
    return None
