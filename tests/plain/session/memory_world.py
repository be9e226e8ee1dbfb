"""The session's `World` on plain values, with the same refusals and revisions as the one on Blender's data."""

from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from setout.model import rotations
from setout.model.commands import Copy, Reshape, held_still
from setout.model.errors import Reason, SetoutError
from setout.model.frames import WORLD, Frame, Placement
from setout.model.geometry import rays
from setout.model.lengths import Units
from setout.model.level import links
from setout.model.level.extents import Extents
from setout.model.level.members import Member, among
from setout.model.level.through import links_of
from setout.model.solids import Block, Box, add_feature, build
from setout.model.vectors import ZERO, cross
from setout.model.walk import Player
from setout.session.pick_index import PickIndex, Points
from setout.session.targets import edges_in


@dataclass(frozen=True)
class Thing:
    frame: Frame
    block: Block | None = None
    # The shape of a mesh that is not a block. With neither, this is an empty.
    mesh: Block | None = None
    parent: int | None = None
    scale: tuple = (1.0, 1.0, 1.0)
    locked: bool = False
    locked_axes: tuple = ()
    hidden: bool = False
    selectable: bool = True
    left_out_of: tuple = ()
    # Local offsets: of unit cubes that it instances, and of its bones.
    instances: tuple = ()
    bone_heads: tuple = ()


class PreviewMesh:
    def __init__(self, world, id):
        self._world, self._id, self._frame = world, id, world.things[id].frame
        self.solid = None

    @property
    def is_open(self):
        return self._world.stages.get(self._id) is self

    @property
    def frame_changed(self):
        return self.is_open and self._world.things[self._id].frame != self._frame

    def show(self, solid):
        self.solid = solid

    def close(self, *, keep_frame=False):
        if self.is_open:
            del self._world.stages[self._id]
            if not keep_frame:
                self._world.restore(self._id, self._frame)


class Journal:
    def __init__(self, world):
        self._world, self.before = world, {}

    def revert(self):
        before, self.before = self.before, {}
        for id in before.keys() & self._world.things.keys():
            self._world.things[id] = replace(self._world.things[id], frame=before[id].frame, block=before[id].block)
            self._world.revision += 1


class Triangles:
    def __init__(self, solids):
        self._solids = solids
        self.casts = []

    def cast(self, entry, ray):
        self.casts.append(entry)
        solid = self._solids[entry]
        triangles = solid.vertices[solid.triangles]
        if (found := rays.first_triangle(ray, triangles)) is None:
            return None
        a, b, c = triangles[found[1]]
        return found[0], cross(b - a, c - a)


class MemoryWorld:
    def __init__(self, origin=ZERO):
        self.units, self.origin, self.cursor, self.playing = Units(), origin, origin, False
        self.things, self.stages, self.names = {}, {}, {}
        self.selection, self.active = frozenset(), None
        self.revision = self.selection_revision = 0
        self._ids = count(101)

    @property
    def player(self):
        metre = 1 / self.units.metres_per_unit
        return Player(1.8 * metre, 0.3 * metre, 0.3 * metre)

    def put(self, shape=None, at=ZERO, *features, turn=("Z", 0), **more):
        block = None if shape is None else Block(shape)
        for feature in features:
            block = add_feature(block, feature)
        rotation = rotations.about(np.identity(3)["XYZ".index(turn[0])], turn[1])
        id = next(self._ids)
        self.things[id] = Thing(Frame.checked(at, rotation), block, **more)
        return id

    def alter(self, id, **values):
        if values.get("locked") and id in self.stages:
            self.stages[id].close()
        self.things[id] = replace(self.things[id], **values)

    def placement(self, id):
        thing = self.things[id]
        mount = WORLD if thing.parent is None else self.placement(thing.parent).carrying(np.identity(3), ZERO)
        return Placement(thing.frame, mount, thing.scale)

    def shown_solid(self, id):
        thing, stage = self.things[id], self.stages.get(id)
        if stage and stage.solid:
            return stage.solid
        return build(thing.block or thing.mesh).solid if thing.block or thing.mesh else None

    def subject(self, id):
        if (thing := self.things.get(id)) is None:
            return None
        ancestors, parent = [], thing.parent
        while parent:
            ancestors.append(parent)
            parent = self.things[parent].parent
        placement, solid = self.placement(id), self.shown_solid(id)
        bounds = solid.bounds if solid else (ZERO, ZERO)
        name = self.names.get(id, str(id))
        return Member(id, name, placement, thing.block, tuple(ancestors), serial=id, bounds=bounds, locked=thing.locked)

    is_in_group = False

    def is_outside(self, id):
        return False

    def linked_boxes(self):
        return np.empty((0, 8, 3))

    def members(self, ids, *, parts=False):
        return list(filter(None, map(self.subject, ids)))

    def primary(self):
        return self.subject(self.active) if self.active in self.selected() else None

    def selected(self):
        return frozenset(id for id in self.selection if id in self.things and not self.things[id].hidden)

    def out_of_reach(self):
        ids = [id for id in self.selected() if self.is_locked(id)]
        if self.active in self.things and self.things[self.active].hidden:
            ids.append(self.active)
        return [self.subject(id) for id in ids]

    def pick_index(self):
        ids, matrices, solids, head_ids, heads = [], [], [], [], []
        for id, thing in self.things.items():
            placement = self.placement(id)
            position = np.subtract(placement.position, self.origin)
            cubes = [(offset, build(Block(Box((1, 1, 1)))).solid) for offset in thing.instances]
            for offset, solid in [(ZERO, self.shown_solid(id)), *cubes]:
                matrix = np.identity(4, dtype=np.float32)
                matrix[:3, :3], matrix[:3, 3] = placement.linear, position + placement.linear @ offset
                ids.append(id), matrices.append(matrix), solids.append(solid)
            head_ids += [id] * len(thing.bone_heads)
            heads += [position + placement.linear @ head for head in thing.bone_heads]
        bounds = np.array([solid.bounds if solid else (ZERO, ZERO) for solid in solids], np.float32).reshape(-1, 2, 3)
        extents = Extents(
            self.origin,
            np.array(ids, int),
            np.array(matrices, np.float32).reshape(-1, 4, 4),
            bounds[:, 0],
            bounds[:, 1],
            np.array([solid is not None for solid in solids], bool),
        )
        return PickIndex(extents, Triangles(solids), Points(np.array(head_ids, int), np.array(heads).reshape(-1, 3)))

    def wire(self, id):
        solid = self.shown_solid(id)
        return solid.vertices, edges_in(solid)

    def cut_section(self, view, height):
        self.section = height

    def is_visible(self, id, view):
        return id in self.things and not self.things[id].hidden and view.id not in self.things[id].left_out_of

    def can_select(self, id, view):
        return self.is_visible(id, view) and self.things[id].selectable

    def is_hidden(self, id):
        return self.things[id].hidden

    def is_locked(self, id):
        return id in self.things and self.things[id].locked

    def select(self, ids, active):
        self.selection_revision += (frozenset(ids), active) != (self.selection, self.active)
        self.selection, self.active = frozenset(ids), active

    def apply(self, changes, *, yielding=False, journal=None):
        things, made, edited = dict(self.things), [], {}
        for id, command in changes:
            thing = self._unlocked(id)
            if isinstance(command, Copy):
                made.append(id := next(self._ids))
                things[id], command = thing, command.then
            else:
                edited[id] = command
            base = replace(self.placement(id), frame=things[id].frame) if id in self.things else None
            if hasattr(command, "frame"):
                things[id] = replace(things[id], frame=_allowed(thing, command.frame, yielding))
            if getattr(command, "block", None):
                build(command.block)
                things[id] = replace(things[id], block=command.block)
            if isinstance(command, Reshape) and base:
                edited[id] = (base, command)
        for id, (base, command) in ((id, each) for id, each in edited.items() if isinstance(each, tuple)):
            for child in [each for each, other in self.things.items() if other.parent == id]:
                frame = held_still(replace(self.placement(child), frame=things[child].frame), base, command.frame)
                things[child] = replace(things[child], frame=frame)
        self._keep_openings_whole(things, edited)
        if journal:
            journal.before = {id: old for id, old in self.things.items() if things[id] != old} | journal.before
        for id in [id for id in self.stages if things[id].block != self.things[id].block]:
            del self.stages[id]
        self.revision += things != self.things
        self.things = things
        return made

    def _keep_openings_whole(self, things, edited):
        planned = MemoryWorld()
        planned.things = things
        for id, command in edited.items():
            old, is_mirrored = self.things[id].block, isinstance(command, tuple) and command[1].flip is not None
            if old and old != things[id].block and links_of(old) and not is_mirrored:
                others = [*self.members(edited), *planned.members(self.things.keys() - edited.keys())]
                (before,), (after,) = self.members([id]), planned.members([id])
                for other, change in links.kept_in_step(before, after, among(others), edited):
                    self._unlocked(other)
                    things[other] = replace(things[other], block=change.block)

    def journal(self):
        return Journal(self)

    def restore(self, id, snapshot):
        if id in self.things:
            self.revision += 1
            self.things[id] = replace(self.things[id], frame=snapshot)

    def open_preview(self, id):
        self._unlocked(id)
        self.stages[id] = PreviewMesh(self, id)
        return self.stages[id]

    def add(self, name, block, frame):
        if block:
            build(block)
        id = next(self._ids)
        self.things[id], self.names[id] = Thing(Frame.checked(frame.translation, frame.rotation), block), name
        self.revision += 1
        return id

    def add_storey_on(self, lower, shape):
        return self.put(shape, (0, 0, round(self.things[lower].block.shape.top + shape.slab, 9)), parent=lower)

    def join_storeys(self, id, block, others):
        self.alter(id, block=block)
        self.remove(others)

    def duplicate(self, ids):
        copies = {id: next(self._ids) for id in ids}
        for id, copy in copies.items():
            thing = self.things[id]
            self.things[copy] = replace(thing, parent=copies.get(thing.parent, thing.parent))
        self.revision += 1
        return list(copies.values())

    def remove(self, ids):
        for id in ids:
            del self.things[id]
            self.stages.pop(id, None)

    def _unlocked(self, id):
        if id not in self.things:
            raise SetoutError(Reason.BAD_VALUE, "The object has been deleted")
        if self.things[id].locked:
            raise SetoutError(Reason.LOCKED, "The object is locked")
        return self.things[id]


def _allowed(thing, asked, yielding):
    asked, old = Frame.checked(asked.translation, asked.rotation), thing.frame.translation
    translation = tuple(old[axis] if axis in thing.locked_axes else asked.translation[axis] for axis in range(3))
    if translation != asked.translation and not yielding:
        raise SetoutError(Reason.LOCKED, "The location is locked")
    return Frame(translation, asked.rotation)
