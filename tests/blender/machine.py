"""The core of the state machine: comparing the scene with the reference after each step, undo, and saving."""

from collections import Counter
from copy import deepcopy
from functools import wraps
from itertools import count

import bpy
import numpy as np
import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule
from setout import api

from blender import scenes
from blender.reference import LAMP, WALL, Cuboid, Reference, Thing
from blender.scenes import NEAR_SITE, SITE, UNDOABLE, named, select

MOST_OBJECTS = 7
# Below Blender's default of 32 undo steps.
MOST_UNDOS = 25
# Errors that one step may add, relative to the size of the numbers that it works on.
DOUBLE, SINGLE = 1e-14, 2e-6
# Blender's conversions to an axis and angle, and to Euler angles near gimbal lock, are only this good.
CONVERSION = 2e-3

picks = st.integers(0, 5039)
axes = st.sampled_from("XYZ")
lengths = st.sampled_from((0.0, 0.001, 0.1, -0.3, 1.0, -2.5, 7.123456789))
offsets = st.tuples(lengths, lengths, lengths)
sizes = st.tuples(*[st.sampled_from((0.3, 1.0, 2.0, 4.35))] * 3)
angles = st.sampled_from((90.0, -90.0, 180.0, 15.0, -33.3, 0.5))
places = st.sampled_from((SITE, NEAR_SITE, (0.0, 0.0, 0.0)))
# The origins of the files that are appended from, and where a wall and a lamp stand from there.
HOMES = {"map": NEAR_SITE, "near": (100.0, 0.0, 0.0), "unset": (0.0, 0.0, 0.0)}
taken = Counter()


def step(when=lambda self: self.model.things, **arguments):
    """A rule that is counted, and followed by a comparison of everything."""

    def decorate(action):
        @wraps(action)
        def checked(self, **values):
            self.slack, self.turn_slack = {}, 1e-12
            action(self, **values)
            self.compare()
            taken[action.__name__] += 1

        return precondition(when)(rule(**arguments)(checked))

    return decorate


def has_room(self):
    return len(self.model.things) < MOST_OBJECTS


def can_copy(self):
    return self.model.things and has_room(self)


def has_blocks(self):
    return any(thing.solid for thing in self.model.things.values())


class Machine(RuleBasedStateMachine):
    folder = None

    @initialize(site=places, origin=places)
    def start(self, site, origin):
        scenes.start_afresh()
        api.set_origin(origin)
        self.site, self.model, self.names = site, Reference(origin=origin), count()
        self.future = []
        self._add((2.0, 2.0, 2.0), (0.0, 0.0, 0.0))
        self._add((1.0, 1.0, 1.0), (1.1, 2.2, 3.3))
        scenes.push()
        self.model.solids = self.solids()
        self.past, self.pushed = [deepcopy(self.model)], False
        self.former_reach = {}

    def compare(self):
        """A position that a step has no slack for must be the same to the bit."""
        model = self.model
        assert {obj.name for obj in bpy.context.scene.objects} == model.things.keys()
        assert api.origin() == model.origin
        for name, thing in model.things.items():
            obj, matrix = named(name), scenes.world_matrix(named(name))
            position, rotation = np.array(api.position(obj)), scenes.quaternion_matrix(api.orientation(obj))
            assert (np.abs(position - thing.position) <= self.slack.get(name, 0.0)).all(), (name, position, thing)
            assert np.abs(rotation - thing.rotation).max() <= self.turn_slack, name
            thing.position, thing.rotation = position, rotation
            assert np.abs(matrix[:3, 3] + model.origin - position).max() <= SINGLE * self.reach(name), name
            assert np.abs(matrix[:3, :3] / thing.scale - rotation).max() <= 2e-5, name
            assert (obj.parent and obj.parent.name, api.is_locked(obj)) == (thing.parent, thing.locked)
            if thing.instances:
                kit = sorted(each.location[:] for each in obj.instance_collection.objects)
                assert kit == [WALL, LAMP] and not any(obj.instance_collection.instance_offset), name
            assert api.is_block(obj) == (thing.solid is not None)
            if thing.solid:
                assert api.size(obj) == thing.solid.size
                features, pulls = api.features(obj), thing.solid.pulls
                assert [feature.amount for feature in features[: len(pulls)]] == [pull[2] for pull in pulls]
                assert [feature.kind for feature in features[len(pulls) :]] == list(thing.solid.cuts), name
                bounds = thing.solid.bounds + (1.0 if thing.solid.dented else 0.0)
                assert np.abs(scenes.mesh_bounds(obj.data) - bounds).max() < 1e-5, name
                assert scenes.mesh_volume(obj.data) == pytest.approx(thing.solid.volume, rel=1e-4), name
        model.solids = self.solids()
        self.former_reach = {name: self.reach(name) for name in model.things}
        if self.pushed:
            self.past, self.future, self.pushed = [*self.past[-MOST_UNDOS:], deepcopy(model)], [], False

    def solids(self):
        """What undo and reloading must bring back to the bit."""
        blocks = (named(name) for name, thing in self.model.things.items() if thing.solid)
        return {obj.name: (api.features(obj), [vertex.co[:] for vertex in obj.data.vertices]) for obj in blocks}

    def reach(self, name):
        """The size of the float32 numbers behind the place where Blender draws an object."""
        thing = self.model.things[name]
        own = np.abs((thing.position - self.model.origin, named(name).location)).max()
        return max(own, 20.0) + (self.reach(thing.parent) if thing.parent else 0.0)

    def allow(self, name, error, turn=0.0):
        things = self.model.things
        for each in self.model.family(name):
            size = self.reach(each) + self.former_reach.get(each, 0.0) + (1e7 if error == DOUBLE else 0.0)
            self.slack[each] = error * size + turn * np.linalg.norm(things[each].position - things[name].position)
        # A parent inverse is float32, so it shears a little, and a turn under it is that far from rigid.
        self.turn_slack = max(turn, 1e-12 if error == DOUBLE and len(self.slack) == 1 else 2e-5)

    def pick(self, index, *, block=False):
        names = sorted(name for name, thing in self.model.things.items() if thing.solid or not block)
        name = names[index % len(names)]
        select(named(name))
        return name, self.model.things[name], named(name)

    def command(self, action, *refusals):
        """Runs an API call and pushes a step. Each refusal is a reason and whether it is due."""
        if due := [reason for reason, is_due in refusals if is_due]:
            with pytest.raises(api.SetoutError) as caught:
                action()
            assert caught.value.reason in due
            return False
        action()
        scenes.push()
        self.pushed = True
        return True

    def reshape(self, name, action):
        dented = self.model.things[name].solid.dented
        return self.command(action, ("mesh_edited", dented), ("locked", self.model.solid_is_locked(name)))

    def native(self, operator, **values):
        self.pushed = operator(*UNDOABLE, **values) == {"FINISHED"}

    def _add(self, size, offset):
        obj = api.add_block(size, np.add(self.site, offset), f"Block {next(self.names)}")
        self.model.things[obj.name] = Thing(np.add(self.site, offset), Cuboid(size))

    @step(lambda self: len(self.past) > 1, times=st.integers(1, 3), redone=st.booleans())
    def undo(self, times, redone):
        for _ in range(min(times, len(self.past) - 1)):
            bpy.ops.ed.undo()
            self.future.append(self.past.pop())
        self.model = deepcopy(self.past[-1])
        assert self.solids() == self.model.solids
        while redone and self.future:
            self.compare()
            bpy.ops.ed.redo()
            self.past.append(self.future.pop())
            self.model = deepcopy(self.past[-1])
            assert self.solids() == self.model.solids
            taken["redo"] += 1

    @step(lambda self: len(self.past) > 1)
    def save_and_reload(self):
        scenes.load(scenes.save(self.folder / "scene.blend"))
        assert self.solids() == self.model.solids
        self.past = []
        self.command(lambda: None)
