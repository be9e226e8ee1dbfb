"""The state machine's edits across blocks. Cuts are square to their block, so that the reference can work them out."""

from collections import Counter
from copy import deepcopy

import bpy
import numpy as np
import pytest
from hypothesis import strategies as st
from setout import api

from blender import scenes
from blender.machine import DOUBLE, SINGLE, Machine, can_copy, has_blocks, has_room, offsets, picks, step
from blender.reference import Cuboid, Thing
from blender.scenes import named

own_axes = st.integers(0, 2)
normals = st.sampled_from(((1, 0, 0), (0, -1, 0), (0, 0, 1), (1, 1, 0), (1, -2, 3)))
EVERYWHERE = np.outer((-1, 1), (np.inf,) * 3)
# The edits that were neither refused nor passed over.
made = Counter()


def can_add_to_a_block(self):
    return has_blocks(self) and has_room(self)


def are_apart(a, b, way):
    """Whether their boxes are, however those are turned about a direction."""
    heights = [each.corners @ way for each in (a, b)]
    flats = [each.corners - np.outer(along, way) for each, along in zip((a, b), heights, strict=True)]
    reach = sum(np.linalg.norm(flat - flat.mean(axis=0), axis=1).max() for flat in flats) * 2**0.5
    gap = max(map(min, heights)) - min(map(max, heights))
    return gap > 0.1 or np.linalg.norm(flats[0].mean(axis=0) - flats[1].mean(axis=0)) > reach + 0.1


class LevelEdits(Machine):
    def edit(self, function, *arguments, refusals, **options):
        """Returns what the function does, in a list that is empty after a refusal."""
        results = []
        if self.command(lambda: results.append(function(*arguments, **options)), *refusals):
            made[function.__name__] += 1
        else:
            # A cutter or a lining may have been added for it.
            self.command(lambda: None)
        return results

    def guards(self, name):
        """Why a block's solid may not change."""
        return [("mesh_edited", self.model.things[name].solid.dented), ("locked", self.model.solid_is_locked(name))]

    def allow_all(self, names):
        """The reference's world axes are only as good as a float32 parent inverse, where there is one."""
        things = self.model.things
        exact = not any(things[each].parent for name in names for each in self.model.family(name))
        for name in names:
            self.allow(name, DOUBLE if exact else SINGLE)
        self.turn_slack = 1e-12 if exact else 2e-5

    def copy(self, name, obj):
        copy = self.model.things[obj.name] = deepcopy(self.model.things[name])
        return copy

    def aligned_block(self, like, bounds):
        """A new block that fills those bounds of another's own space."""
        size = tuple((like.scale * np.ptp(bounds, axis=0)).tolist())
        obj = api.add_block(size, like.to_world(bounds.mean(axis=0)), f"Block {next(self.names)}")
        api.set_orientation(obj, api.orientation(bpy.context.object))
        self.model.things[obj.name] = Thing(like.to_world(bounds.mean(axis=0)), Cuboid(size), like.rotation)
        return obj

    @step(has_blocks, index=picks, axis=own_axes, share=st.sampled_from((0.33, 0.62)), amount=st.sampled_from((0.1, 2)))
    def stretch(self, index, axis, share, amount):
        name, thing, obj = self.pick(index, block=True)
        things, solid, way = self.model.things, thing.solid, thing.rotation[:, axis]
        low, high = np.clip(solid.bounds[:, axis], -solid.size[axis] / 2, solid.size[axis] / 2)
        if solid.dented or solid.linked or self.model.has_twin(name) or high - low < 0.05:
            return
        at = low + share * (high - low)
        point = thing.to_world(at * np.identity(3)[axis])
        # Of the others, all that are free and clear of the plane take part. Joined to one, it might be furniture (V2).
        beyond = {name: False}
        for other, each in things.items():
            heights = (each.corners - point) @ way
            is_free = not (self.model.solid_is_locked(other) or (each.solid and each.solid.dented))
            if is_free and (heights.min() > 0.01 or heights.max() < -0.01) and are_apart(each, thing, way):
                beyond[other] = heights.min() > 0

        def moves(other):
            return other is not None and beyond.get(other, moves(things[other].parent))

        if self.edit(api.stretch, map(named, beyond), point, way, amount, refusals=self.guards(name)):
            for other in filter(moves, things):
                things[other].position = things[other].position + amount * way
            thing.position = thing.position + amount / 2 * way
            solid.stretch(axis, at, amount / thing.scale)
            assert api.size(obj) == pytest.approx(solid.size, rel=1e-5 if thing.parent else 1e-6)
            solid.size = api.size(obj)
            self.allow_all([other for other in beyond if moves(other) or other == name or things[other].parent])

    @step(index=picks, offset=offsets, normal=normals, copy=st.booleans())
    def reflect(self, index, offset, normal, copy):
        name, thing, obj = self.pick(index)
        if (
            thing.instances
            or (thing.solid and thing.solid.dented)
            or (not has_room(self) if copy else self.model.has_twin(name))
        ):
            return
        point, mirror = (
            np.add(self.site, offset),
            np.identity(3) - 2 * np.outer(normal, normal) / np.dot(normal, normal),
        )
        for (image,) in self.edit(api.reflect, [obj], point, normal, copy, refusals=[("locked", thing.locked)]):
            thing = self.copy(name, image) if copy else thing
            # Any one of its own axes may be the one that is turned round.
            axis = np.diag((mirror @ thing.rotation).T @ scenes.quaternion_matrix(api.orientation(image))).argmin()
            thing.position = point + mirror @ (thing.position - point)
            thing.rotation = mirror @ thing.rotation * (1 - 2 * np.identity(3)[axis])
            if thing.solid:
                thing.solid.flip(axis)
            self.allow_all([image.name])

    @step(can_copy, index=picks, times=st.integers(1, 2), delta=offsets)
    def repeat(self, index, times, delta):
        name, thing, obj = self.pick(index)
        refusals = [("locked", thing.locked), ("bad_value", not any(delta))]
        if thing.instances:
            return
        for copies in self.edit(api.repeat, [obj], times, delta, refusals=refusals):
            for turn, each in enumerate(copies, 1):
                self.copy(name, each).position += np.multiply(delta, turn)
            self.allow_all([each.name for each in copies])

    @step(can_add_to_a_block, index=picks, axis=own_axes, keep=st.sampled_from(("BOTH", "FRONT", "BACK")))
    def split(self, index, axis, keep):
        name, thing, obj = self.pick(index, block=True)
        if "SPLIT" in thing.solid.cuts:
            return
        at, gone = (0.3, 0.7) @ thing.solid.bounds, {"FRONT": EVERYWHERE.copy(), "BACK": EVERYWHERE.copy()}
        gone["FRONT"][1, axis] = gone["BACK"][0, axis] = at[axis]
        plane = thing.to_world(at), thing.rotation[:, axis]
        for _, *copies in self.edit(api.split, obj, *plane, keep, refusals=self.guards(name)):
            for each in copies:
                self.copy(name, each).solid.cuts["SPLIT"] = gone["BACK"]
            thing.solid.cuts["SPLIT"] = gone.get(keep, gone["FRONT"])

    @step(can_add_to_a_block, index=picks, corner=st.integers(0, 1))
    def carve(self, index, corner):
        name, thing, obj = self.pick(index, block=True)
        if "CARVE" in thing.solid.cuts:
            return
        bite = thing.solid.bounds[corner] + np.outer((-0.2, 0.2), np.ptp(thing.solid.bounds, axis=0))
        if self.edit(api.carve, [obj], self.aligned_block(thing, bite), refusals=self.guards(name)):
            thing.solid.cuts["CARVE"] = bite

    @step(can_add_to_a_block, index=picks, axis=own_axes, lined=st.booleans())
    def cut_through(self, index, axis, lined):
        name, thing, obj = self.pick(index, block=True)
        bounds, way = thing.solid.bounds, thing.rotation[:, axis]
        # An opening is upright, and so square only to a block that is.
        if "OPENING" in thing.solid.cuts or thing.solid.dented or np.abs(thing.rotation[2]).max() < 1 - 1e-13:
            return
        side, middle, wall = 0.2 * np.ptp(bounds, axis=0).min(), bounds.mean(axis=0), [obj]
        hole = np.where(np.arange(3) == axis, EVERYWHERE, [[-side / 2], [side / 2]])
        if lined:
            bounds[:, axis] = bounds[1, axis] + (0, 0.25)
            wall.append(self.aligned_block(thing, bounds))
        size = (side * thing.scale,) * 2
        if self.edit(api.cut_through, wall, thing.to_world(middle), way, size, refusals=self.guards(name)):
            for each, cut in zip(wall, (hole + middle, hole * thing.scale), strict=False):
                solid = self.model.things[each.name].solid
                solid.cuts["OPENING"], solid.linked = cut, lined
