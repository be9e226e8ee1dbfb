"""New frames and solids for objects that exist: planned and checked together, and then written."""

from dataclasses import replace
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Mesh, Object

from ...model.commands import Reshape, SetBlock, SetFrame, alike, held_still
from ...model.errors import Reason, SetoutError
from ...model.frames import Frame, Placement
from ...model.level import links
from ...model.level.members import Around, Member
from ...model.level.through import links_of
from ...model.solids import Block, Solid, build
from ...model.solids.features.drift import Carry, Drift
from ...model.vectors import Array, vec3
from ..snapshot import members
from ..snapshot.surroundings import Surroundings
from ..store import blocks, maps, materials, modifiers
from ..transform import keyframes, placements, transforms
from . import guards, previews
from .journal import Journal
from .stacking import Restacking


class _NewSolid(NamedTuple):
    obj: Object
    old: Block
    block: Block
    # None if it stays as it is.
    solid: Solid | None
    carry: Carry


class Batch:
    def __init__(self, yielding: bool) -> None:
        self._yielding = yielding
        self._solids: dict[Mesh, _NewSolid] = {}
        self._frames: dict[Object, tuple[Placement, Frame]] = {}
        # Those whose origin moves while all else stays, and the axis that each is mirrored along.
        self._recentred: dict[Object, int | None] = {}
        # Where each of those was before its origin moved, after any plain move in the same batch.
        self._bases: dict[Object, Placement] = {}
        self._keyed_children: dict[Object, np.ndarray] = {}
        # For each mesh with texture alignment whose origin may move: an object that shows it, and where that was.
        self._textured: dict[Mesh, tuple[Object, Placement]] = {}

    def plan(self, obj: Object, command: SetFrame | SetBlock | Reshape) -> None:
        carry = Carry()
        if not isinstance(command, SetBlock):
            planned = self._planned(obj) if obj in self._frames else None
            old, frame = self._plan_frame(obj, command.frame)
            base = planned or old
            if isinstance(command, Reshape) and command.block and maps.BRUSH_KEY in obj.data:
                self._textured[obj.data] = obj, old
            if isinstance(command, Reshape) and (frame != base.frame or command.flip is not None):
                self._recentred[obj], self._bases[obj] = command.flip, base
                step = old.mount.linear @ np.subtract(frame.translation, base.frame.translation)
                carry = (
                    Carry.shifted(np.linalg.pinv(old.linear) @ step)
                    if command.flip is None
                    else Carry(flip=command.flip)
                )
        if not isinstance(command, SetFrame) and command.block is not None:
            self._plan_block(obj, command.block, carry)

    def plan_dependents(self, copies: list[Object], removed: list[Object]) -> None:
        self._plan_linked_parts()
        if self._recentred:
            self._plan_standing_still()
        self._plan_stacks(set(copies), removed)

    def _plan_stacks(self, copies: set[Object], removed: list[Object]) -> None:
        new = {mesh: each.block for mesh, each in self._solids.items()}
        frames = {obj: frame for obj, (_, frame) in self._frames.items()}
        restacking = Restacking(new, frames, removed)
        for obj, command in restacking.plan([each.obj for each in self._solids.values()], self._recentred, copies):
            if isinstance(command, SetBlock):
                earlier = self._solids.pop(obj.data, None)
                self._plan_block(obj, command.block, earlier.carry if earlier else Carry())
            elif isinstance(command, SetFrame):
                self._plan_frame(obj, command.frame)

    def _plan_linked_parts(self) -> None:
        """The other parts of an opening that goes through several blocks follow the one that was edited."""
        around, settled = Surroundings(), {new.obj for new in self._solids.values()}.union(self._frames)
        for obj, old, block, _, carry in list(self._solids.values()):
            if block == old or carry.flip is not None or not links_of(old):
                continue
            (before,) = members.read([obj])
            after = replace(before, placement=self._planned_in_world(obj), block=block)
            for other, command in links.kept_in_step(before, after, self._as_planned(around, settled), settled):
                assert isinstance(command, SetBlock)
                earlier = self._solids.pop(other.data, None)
                self._plan_block(other, command.block, earlier.carry if earlier else Carry())

    def _as_planned(self, around: Around, settled: set[Object]) -> Around:
        """With what following another block's opening has done to them so far."""

        def planned(member: Member) -> Member:
            obj: Object = member.id
            new = self._solids.get(obj.data) if member.block and not member.part_of and obj not in settled else None
            return replace(member, block=new.block) if new and new.obj == obj else member

        def near(points: Array, margin: float) -> tuple[list[Member], bool]:
            found, is_all = around(points, margin)
            return list(map(planned, found)), is_all

        return near

    def _planned_in_world(self, obj: Object) -> Placement:
        """With the way that its ancestors' moves take it."""
        planned = self._planned(obj)
        moved = (each for each in placements.lineage(obj.parent) if each in self._frames)
        steps = [self._frames[each][0].offset_to(self._bases.get(each) or self._planned(each)) for each in moved]
        return replace(planned, mount=replace(planned.mount, offset=vec3(sum(steps, np.array(planned.mount.offset)))))

    def _plan_standing_still(self) -> None:
        """Keeps the twins and the children of recentred objects where they are."""
        shared = {obj.data: obj for obj in self._recentred if obj.data in self._solids and obj.data.users > 1}
        everything = bpy.data.objects.values()
        for twin in [obj for obj in everything if obj.data in shared and obj not in self._recentred] if shared else ():
            obj = shared[twin.data]
            if self._recentred[obj] is not None:
                raise _disagreement(obj, twin)
            self._plan_frame(twin, alike(base := self._planned(twin), self._bases[obj], self._frames[obj][1]))
            self._recentred[twin], self._bases[twin] = None, base
        children = [obj for obj in everything if obj.parent in self._recentred]
        held = [
            (
                obj,
                self._planned(obj),
                held_still(self._planned(obj), self._bases[obj.parent], self._frames[obj.parent][1]),
            )
            for obj in children
        ]
        for child, planned, frame in held:
            if self._is_scaled_to_flip(child.parent):
                message = f"'{child.parent.name}' is not a block and has children, so it cannot be mirrored"
                raise SetoutError(Reason.BAD_VALUE, message)
            if not keyframes.animates_location(child):
                # No guard is asked, as nothing moves.
                self._frames[child] = (placements.read(child), frame)
            elif frame.rotation == planned.frame.rotation:
                self._keyed_children[child] = np.subtract(frame.translation, planned.frame.translation)
            else:
                raise SetoutError(Reason.CONTROLLED, f"'{child.name}' is animated, and would turn with its parent")

    def write(self, journal: Journal | None) -> bool:
        """Returns whether anything changed."""
        solids = [new for new in self._solids.values() if new.solid]
        for new in solids:
            if journal:
                journal.note_block(new.obj, new.old)
            _write_solid(new)
        moving = [obj for obj, (old, frame) in self._frames.items() if frame != old.frame]
        if journal:
            for obj in (*moving, *self._keyed_children):
                journal.note_frame(obj)
        # A child's record holds its place in the world, which is known once its parent has been written.
        for obj in sorted(moving, key=lambda each: len(placements.lineage(each))) if self._recentred else moving:
            old, frame = self._frames[obj]
            mount = placements.mount_of(obj) if self._recentred and obj.parent else old.mount
            transforms.write(obj, Placement(frame, mount, old.scale))
            previews.note_frame(obj)
        for obj, step in self._keyed_children.items():
            obj.delta_location = step + obj.delta_location
        flipped = list(filter(self._is_scaled_to_flip, self._recentred))
        for obj in flipped:
            obj.scale[self._recentred[obj]] *= -1
        self._write_map_data(journal)
        return bool(solids or moving or any(axis is not None for axis in self._recentred.values()))

    def _write_map_data(self, journal: Journal | None) -> None:
        """Textures stay where they are in the world unless they are mirrored, as an entity's direction is."""
        for mesh, new in self._solids.items():
            if maps.BRUSH_KEY not in mesh:
                continue
            origin = np.zeros(3)
            if mesh in self._textured and new.carry.flip is None:
                # Not the frame's step: the block's parent may have moved too.
                obj, old = self._textured[mesh]
                origin = np.linalg.pinv(old.linear) @ old.offset_to(placements.read(obj))
            if journal:
                journal.note_block(new.obj, new.old)
            maps.keep_textures(mesh, new.old.shape.size, origin, new.carry.direction(np.identity(3)))
        for obj, axis in self._recentred.items():
            if axis is not None and not self._is_scaled_to_flip(obj):
                maps.note_mirrored(obj, axis)
                modifiers.mirror(obj, axis)

    def _planned(self, obj: Object) -> Placement:
        if obj not in self._frames:
            return placements.read(obj)
        old, frame = self._frames[obj]
        return Placement(frame, old.mount, old.scale)

    def _is_scaled_to_flip(self, obj: Object) -> bool:
        """Other geometry than a block is mirrored as Blender does it."""
        return self._recentred[obj] is not None and has_form(obj) and obj.data not in self._solids

    def _plan_frame(self, obj: Object, asked: Frame) -> tuple[Placement, Frame]:
        asked = Frame.checked(asked.translation, asked.rotation)
        guards.check_object(obj)
        old = placements.read(obj)
        frame = guards.allowed_frame(obj, old.frame, asked, yielding=self._yielding)
        if frame != old.frame:
            transforms.check_storable(obj, Placement(frame, old.mount, old.scale))
        self._frames[obj] = (old, frame)
        return old, frame

    def _plan_block(self, obj: Object, block: Block, carry: Carry) -> None:
        old = blocks.read_intact(obj)
        guards.check_mesh(obj)
        if (other := self._solids.get(obj.data)) and (other.block, other.carry.flip) != (block, carry.flip):
            raise _disagreement(other.obj, obj)
        same = block == old and (carry.flip is None or len(obj.data.materials) < 2)
        self._solids[obj.data] = _NewSolid(obj, old, block, None if same else blocks.writable_solid(block), carry)


def has_form(obj: Object) -> bool:
    return obj.type not in ("EMPTY", "LIGHT", "CAMERA", "SPEAKER") or obj.instance_collection is not None


def _write_solid(new: _NewSolid) -> None:
    mesh = new.obj.data
    previews.drop_on(mesh)
    blocks.catch_up(mesh)
    slots = materials.read_slots(mesh)
    blocks.write(mesh, new.block, new.solid)
    if slots and new.solid and (new.block.shape != new.old.shape or new.carry.flip is not None):
        materials.repaint(mesh, new.solid, slots, Drift(build(new.old).solid, new.solid, new.carry).renamed())


def _disagreement(obj: Object, twin: Object) -> SetoutError:
    message = f"'{obj.name}' and '{twin.name}' share one solid, which cannot change in two ways. Make one single-user"
    return SetoutError(Reason.BAD_VALUE, message)
