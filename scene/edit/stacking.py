"""What else a batch has to do for storeys: those above go along, stairs and wells still meet, and floors carry."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace

import bpy
from bpy.types import Mesh, Object

from ...model.commands import SetBlock, SetFrame, moved
from ...model.errors import Reason, SetoutError, naming
from ...model.frames import Frame, Placement
from ...model.geometry.tolerances import FAR_ROUNDING
from ...model.level import floors, stacks
from ...model.level.members import Plan
from ...model.level.stacks import Seat, Upper
from ...model.solids import Block, Roof, Storey, edits
from ...model.vectors import Array
from ..snapshot import members
from ..store import blocks
from ..transform import placements


class Restacking:
    """From the batch's new blocks and frames. A storey stands on its parent."""

    def __init__(self, new: Mapping[Mesh, Block], frames: Mapping[Object, Frame]) -> None:
        self._new, self._frames = new, frames
        self._reader = placements.Reader()
        self._shapes: dict[Object, Storey] = {}
        self._lifts: dict[Object, Array] = {}
        self._plan: Plan = []

    def plan(self, edited: Collection[Object], recentred: Collection[Object]) -> Plan:
        touched = [obj for obj in edited if isinstance(self._new[obj.data].shape, Storey)]
        if shared := {obj.data for obj in touched if obj.data.users > 1}:
            touched += [obj for obj in bpy.data.objects if obj.data in shared and obj not in touched]
        placed = [obj for obj in self._frames if obj.parent and self._shape(obj.parent) and self._shape(obj)]
        if not (touched := [obj for obj in (*touched, *placed) if self._shape(obj)]):
            return []
        lowers = dict.fromkeys(each for obj in touched for each in (obj.parent, obj) if each and self._shape(each))
        children = defaultdict(list)
        for obj in bpy.data.objects:
            if obj.parent in lowers and self._shape(obj):
                children[obj.parent].append(obj)
        for obj in (each for each in touched if each.parent not in lowers):
            self._open(obj, ())
        for lower in lowers:
            self._join(lower, children[lower])
        self._carry([obj for obj in touched if obj not in recentred])
        self._write_shapes(touched)
        return self._plan

    def _shape(self, obj: Object) -> Storey | None:
        """As planned so far."""
        return self._shapes.get(obj) or stacks.storey_in(self._block(obj))

    def _block(self, obj: Object) -> Block | None:
        return (self._new.get(obj.data) if obj.type == "MESH" else None) or _stored(obj)

    def _open(self, obj: Object, wells: tuple[object, ...]) -> Storey:
        shape = self._shape(obj)
        assert shape is not None
        if not stacks.are_alike(shape.wells, wells):
            shape = self._shapes[obj] = shape.having(wells=wells)
        return shape

    def _join(self, lower: Object, children: list[Object]) -> None:
        shape, old = self._shape(lower), stacks.storey_in(_stored(lower))
        assert shape is not None
        uppers, before = {}, {}
        is_newly_roofed = _has_roof(self._block(lower)) and not _has_roof(_stored(lower))
        for child in children:
            own, placement = self._shape(child), self._reader.read(child)
            assert own is not None
            base = self._reader.shown(lower)
            before[child] = was = Upper(
                child.name, stacks.storey_in(_stored(child)) or own, Seat.between(base, placement)
            )
            upper = was._replace(shape=own)
            if child in self._frames:
                placement = replace(placement, frame=self._frames[child])
                upper = upper._replace(seat=Seat.between(base, placement))
            has_grown = old and (old.top, was.shape.top, was.shape.slab) != (shape.top, own.top, own.slab)
            if old and has_grown and was.stands_on(old):
                upper = self._lifted(child, placement, upper, was.gap_over(old) - upper.gap_over(shape), base)
            if upper.stands_on(shape):
                uppers[child] = upper
                if is_newly_roofed and stacks.overlap_in_plan(shape, own, upper.seat):
                    message = f"'{child.name}' stands on '{lower.name}'. Put the roof on the top storey"
                    raise SetoutError(Reason.OFF_FACE, message)
            else:
                self._open(child, ())
        with naming(lower.name):
            new, wells = stacks.joined(shape, list(uppers.values()))
        if not stacks.are_alike((new.stairs, new.voids), (shape.stairs, shape.voids)):
            self._shapes[lower] = new
        for (child, upper), own_wells in zip(uppers.items(), wells, strict=True):
            opened = upper._replace(shape=self._open(child, own_wells))
            stacks.check_way_up(lower.name, new, opened, (old or shape, before[child]))

    def _lifted(self, child: Object, placement: Placement, upper: Upper, rise: float, base: Placement) -> Upper:
        if abs(rise) < FAR_ROUNDING:
            return upper
        self._lifts[child] = step = base.linear[:, 2] * rise
        self._plan.append((child, SetFrame(frame := moved(placement, step))))
        return upper._replace(seat=Seat.between(base, replace(placement, frame=frame)))

    def _carry(self, storeys: list[Object]) -> None:
        """What the batch has put in a place of its own stays there."""
        pairs = ((obj, stacks.storey_in(_stored(obj)), self._shape(obj)) for obj in storeys)
        shapes = {obj: new for obj, old, new in pairs if old and new and old != new and floors.has_levels(old, new)}
        objects = bpy.context.scene.objects
        if (shapes or self._lifts) and not all(map(self._shape, objects)):
            found = members.read(objects)
            loose = [each for each in found if self._frames.get(each.id, each.placement.frame) == each.placement.frame]
            self._plan += floors.carried(found, loose, shapes, self._lifts)  # type: ignore[arg-type]

    def _write_shapes(self, touched: list[Object]) -> None:
        """Alt+D twins can have only one solid. The edited one decides, and the others may be left with a problem."""
        by_mesh = {obj.data: obj for obj in (*self._shapes, *reversed(touched))}
        for obj in (each for each in by_mesh.values() if each in self._shapes):
            block = self._block(obj)
            assert block is not None
            with naming(obj.name):
                self._plan.append((obj, SetBlock(edits.reshaped(block, self._shapes[obj], follow=True))))


def _has_roof(block: Block | None) -> bool:
    return block is not None and any(isinstance(each, Roof) for each in block.features)


def _stored(obj: Object) -> Block | None:
    with suppress(SetoutError):
        if blocks.has_record(obj) and isinstance(blocks.stored(obj.data).shape, Storey):
            return blocks.read(obj)
    return None
