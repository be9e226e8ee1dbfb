"""Setout's commands, Blender's operators, undo, saving, appends, instances, BlenderGIS and origin moves in any order,
against a plain reference.

SETOUT_STEPS sets how many steps run, and SETOUT_SEED which ones.
"""

import math
import os
from collections import Counter
from copy import deepcopy
from functools import wraps
from itertools import count, product

import bpy
import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test
from setout import api

from blender import scenes
from blender.reference import Cuboid, Reference, Thing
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
WALL, LAMP = (10.0, 5.0, 0.0), (11.0, 5.5, 2.0)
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


class Scene(RuleBasedStateMachine):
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
                assert [feature.amount for feature in api.features(obj)] == [pull[2] for pull in thing.solid.pulls]
                bounds = thing.solid.bounds + (1.0 if thing.solid.dented else 0.0)
                assert np.abs(scenes.mesh_bounds(obj.data) - bounds).max() < 1e-5, name
        self.former_reach = {name: self.reach(name) for name in model.things}
        if self.pushed:
            self.past, self.future, self.pushed = [*self.past[-MOST_UNDOS:], deepcopy(model)], [], False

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

    @step(has_room, size=sizes, offset=offsets)
    def add_block(self, size, offset):
        self.command(lambda: self._add(size, offset))

    @step(has_room, offset=offsets)
    def add_empty(self, offset):
        location = np.float32(np.subtract(self.site, self.model.origin) + offset)
        self.native(bpy.ops.object.empty_add, location=location)
        self.model.things[bpy.context.object.name] = Thing(np.add(self.model.origin, location), None)

    @step(index=picks, delta=offsets)
    def move(self, index, delta):
        name, thing, obj = self.pick(index)
        if self.command(lambda: api.move(obj, delta), ("locked", thing.locked)):
            self.model.move(name, delta)
            self.allow(name, DOUBLE)
            if not thing.parent:
                del self.slack[name]

    @step(index=picks, offset=offsets)
    def set_position(self, index, offset):
        name, thing, obj = self.pick(index)
        target = np.add(self.site, offset)
        if self.command(lambda: api.set_position(obj, target), ("locked", thing.locked)):
            self.model.move(name, target - thing.position)
            self.allow(name, DOUBLE)

    @step(index=picks, axis=axes, degrees=angles)
    def rotate(self, index, axis, degrees):
        name, thing, obj = self.pick(index)
        if self.command(lambda: api.rotate(obj, axis, degrees), ("locked", thing.locked)):
            self.model.turn(name, scenes.turn_matrix(axis, degrees))
            self.allow(name, DOUBLE, SINGLE if thing.parent else 0.0)
            del self.slack[name]

    @step(has_blocks, index=picks, axis=st.integers(0, 2), sign=st.sampled_from((1, -1)), previewed=st.booleans())
    def extrude(self, index, axis, sign, previewed):
        name, thing, obj = self.pick(index, block=True)
        face, amount = "+-"[sign < 0] + "XYZ"[axis], 0.25 + index % 7 / 10

        def through_a_preview():
            with api.preview(obj, "EXTRUDE", face) as preview:
                preview.amount = 3.0
                preview.amount = amount
                preview.apply()

        if self.reshape(name, through_a_preview if previewed else lambda: api.extrude(obj, face, amount)):
            thing.solid.pulls.append((axis, sign, amount))

    @step(has_blocks, index=picks, moved=st.booleans())
    def push_a_step_during_a_preview(self, index, moved):
        name, thing, obj = self.pick(index, block=True)
        if not (thing.solid.dented or self.model.solid_is_locked(name)):
            with api.preview(obj, "EXTRUDE", "+X") as preview:
                preview.amount = 1.0
                if moved:
                    api.move(obj, (0.5, 0.25, 0.0))
                self.command(lambda: None)

    @step(has_blocks, index=picks, size=sizes)
    def resize(self, index, size):
        name, thing, obj = self.pick(index, block=True)
        if self.reshape(name, lambda: api.resize(obj, size)):
            thing.solid.size = size

    @step(has_blocks, index=picks)
    def remove_feature(self, index):
        name, thing, obj = self.pick(index, block=True)
        if thing.solid.pulls and self.reshape(name, lambda: api.remove_feature(obj, api.features(obj)[0].id)):
            del thing.solid.pulls[0]

    @step(has_blocks, index=picks)
    def dent_or_rebuild(self, index):
        name, thing, obj = self.pick(index, block=True)
        if thing.solid.dented:
            thing.solid.dented = not self.command(
                lambda: api.rebuild(obj), ("locked", self.model.solid_is_locked(name))
            )
        else:
            with scenes.edit_mode(obj) as mesh:
                for vertex in mesh.verts:
                    vertex.co = np.add(vertex.co, 1.0)
            thing.solid.dented = self.command(lambda: None)

    @step(index=picks)
    def lock_or_unlock(self, index):
        _, thing, _ = self.pick(index)
        self.native(bpy.ops.setout.unlock if thing.locked else bpy.ops.setout.lock)
        thing.locked = not thing.locked

    @step(lambda self: True, place=places, offset=offsets)
    def move_origin(self, place, offset):
        self.model.origin = tuple(np.add(place, offset).tolist())
        self.command(lambda: api.set_origin(self.model.origin))

    @step(lambda self: True, place=places, offset=offsets)
    def place_scene(self, place, offset):
        position, things = tuple(np.add(place, offset).tolist()), self.model.things
        locked = position != self.model.origin and any(thing.locked for thing in things.values())
        if self.command(lambda: api.place_scene(position), ("locked", locked)):
            self.model.stand_at(position)
            self.slack = dict.fromkeys(things, DOUBLE * 1e7)

    @step(has_room, home=st.sampled_from(sorted(HOMES)), stamped=st.booleans())
    def append(self, home, stamped):
        wall, lamp = scenes.bring_in(self.folder / f"{home}-{stamped}.blend", "Wall", "Lamp")
        self.command(lambda: None)
        base = HOMES[home] if any(HOMES[home]) else self.model.origin
        self.model.things[wall.name] = Thing(np.add(base, WALL), Cuboid((2.0, 2.0, 2.0)))
        self.model.things[lamp.name] = Thing(np.add(base, LAMP), None)

    @step(lambda self: has_room(self) and not self.model.instancers, offset=offsets)
    def instance_a_kit(self, offset):
        with bpy.data.libraries.load(str(self.folder / "map-True.blend")) as (_, wanted):
            wanted.collections = ["Kit"]
        location = np.float32(offset)
        holder = scenes.empty(location=location, instance_type="COLLECTION", instance_collection=wanted.collections[0])
        self.command(scenes.update)
        self.model.things[holder.name] = Thing(np.add(self.model.origin, location), None, instances=True)

    @step(lambda self: self.model.instancers)
    def touch_the_kit(self):
        for obj in named(self.model.instancers[0]).instance_collection.objects:
            obj.update_tag()

    @step(lambda self: self.model.instancers)
    def make_instances_real(self):
        name = self.model.instancers[0]
        thing = self.model.things[name]
        select(named(name))
        bpy.ops.object.duplicates_make_real()
        thing.instances = False
        for obj in set(bpy.context.scene.objects) - set(map(named, self.model.things)):
            offset, solid = (WALL, Cuboid((2.0, 2.0, 2.0))) if obj.type == "MESH" else (LAMP, None)
            position = thing.position + thing.scale * thing.rotation @ offset
            self.model.things[obj.name] = Thing(position, solid, thing.rotation, thing.scale)
            self.slack[obj.name] = SINGLE * self.reach(name)
            if solid:
                obj.data = obj.data.copy()
        self.turn_slack = CONVERSION
        self.command(lambda: None)

    @step(lambda self: True, offset=offsets)
    def use_blendergis(self, offset):
        """Its first import sets the keys and shifts nothing. Later it shifts every root."""
        scene, (x, y, z) = bpy.context.scene, self.model.origin
        roots = [name for name, thing in self.model.things.items() if not thing.parent]
        if "crs x" in scene:
            scenes.shift_as_blendergis_does(*offset[:2])
            for name in roots:
                self.allow(name, SINGLE)
            self.slack |= {name: 0.0 for name in roots if "setout" in named(name)}
        elif any(self.model.origin) and any("setout" in named(name) for name in roots):
            scenes.georeference(x + offset[0], y + offset[1])
        else:
            return
        self.model.origin = (x + offset[0], y + offset[1], z)
        scene.update_tag()
        self.command(scenes.update)

    @step(index=picks, delta=offsets)
    def grab(self, index, delta):
        name, thing, _ = self.pick(index)
        self.native(bpy.ops.transform.translate, value=delta)
        if not thing.locked:
            self.model.move(name, delta)
            self.allow(name, SINGLE)
            if not thing.parent:
                self.slack[name] = self.slack[name] * np.not_equal(delta, 0.0)

    @step(index=picks, axis=axes, degrees=angles)
    def turn_natively(self, index, axis, degrees):
        name, thing, obj = self.pick(index)
        self.native(bpy.ops.transform.rotate, value=math.radians(degrees), orient_axis=axis)
        if not thing.locked:
            # Which way a positive angle turns depends on Blender's version.
            seen = scenes.world_matrix(obj)[:3, :3] / thing.scale
            turns = scenes.turn_matrix(axis, degrees), scenes.turn_matrix(axis, -degrees)
            self.model.turn(name, min(turns, key=lambda turn: np.abs(turn @ thing.rotation - seen).max()))
            self.allow(name, SINGLE, CONVERSION)

    @step(index=picks)
    def scale_natively(self, index):
        name, thing, _ = self.pick(index)
        factor = 2.0 if thing.scale <= 1 else 0.5
        self.native(bpy.ops.transform.resize, value=(factor,) * 3)
        if not thing.locked:
            self.model.turn(name, np.identity(3), factor)
            self.allow(name, SINGLE)

    @step(index=picks, mode=st.sampled_from(("XYZ", "ZXY", "QUATERNION", "AXIS_ANGLE")))
    def change_rotation_mode(self, index, mode):
        name, _, obj = self.pick(index)
        # Blender does not convert from one Euler order straight to another.
        obj.rotation_mode = "QUATERNION"
        self.command(lambda: setattr(obj, "rotation_mode", mode))
        self.allow(name, SINGLE, CONVERSION)
        del self.slack[name]

    def rehang(self, name, parent):
        """An object keeps its doubles if it has any. Its children pass through a float32 scale."""
        # Parenting to the same parent again only rounds the location, which cannot be told from an edit.
        changed = self.model.things[name].parent != parent
        self.model.things[name].parent = parent
        self.allow(name, SINGLE, CONVERSION)
        if changed and "setout" in named(name):
            self.slack[name] = DOUBLE * (1e7 + self.reach(name))

    @step(index=picks, other=picks)
    def parent(self, index, other):
        (name, _, obj), (to, _, target) = self.pick(index), self.pick(other)
        if to not in self.model.family(name):
            select(obj, target)
            self.native(bpy.ops.object.parent_set, type="OBJECT", keep_transform=True)
            self.rehang(name, to)

    @step(lambda self: any(thing.parent for thing in self.model.things.values()), index=picks)
    def unparent(self, index):
        children = sorted(name for name, thing in self.model.things.items() if thing.parent)
        name = children[index % len(children)]
        select(named(name))
        self.native(bpy.ops.object.parent_clear, type="CLEAR_KEEP_TRANSFORM")
        self.rehang(name, None)

    @step(can_copy, index=picks, how=st.sampled_from(("Shift+D", "Alt+D", "API")))
    def duplicate(self, index, how):
        _, thing, obj = self.pick(index)
        if how == "API":
            self.command(lambda: select(api.duplicate(obj)))
        else:
            self.native(bpy.ops.object.duplicate, linked=how == "Alt+D")
        copy = self.model.things[bpy.context.object.name] = deepcopy(thing)
        if how == "Alt+D":
            copy.solid = thing.solid

    @step(index=picks)
    def delete(self, index):
        name, _, _ = self.pick(index)
        family = self.model.family(name)
        select(*map(named, family))
        self.native(bpy.ops.object.delete)
        for each in family:
            del self.model.things[each]

    @step(index=picks)
    def rename(self, index):
        name, _, obj = self.pick(index)
        self.command(lambda: setattr(obj, "name", f"Renamed {next(self.names)}"))
        self.model.rename(name, obj.name)

    @step(lambda self: len(self.past) > 1, times=st.integers(1, 3))
    def undo(self, times):
        for _ in range(min(times, len(self.past) - 1)):
            bpy.ops.ed.undo()
            self.future.append(self.past.pop())
        self.model = deepcopy(self.past[-1])

    @step(lambda self: self.future)
    def redo(self):
        bpy.ops.ed.redo()
        self.past.append(self.future.pop())
        self.model = deepcopy(self.past[-1])

    @step(lambda self: True)
    def save_and_reload(self):
        scenes.load(scenes.save(self.folder / "scene.blend"))
        self.past = []
        self.command(lambda: None)


def test_model_and_scene_agree_after_any_sequence_of_edits(tmp_path):
    steps, first_seed = int(os.environ.get("SETOUT_STEPS", 600)), int(os.environ.get("SETOUT_SEED", 0))
    Scene.folder = tmp_path
    for (home, origin), stamped in product(HOMES.items(), (False, True)):
        scenes.save_wall_and_lamp(tmp_path / f"{home}-{stamped}.blend", origin, with_setout=stamped)
    taken.clear()
    options = settings(
        max_examples=8,
        stateful_step_count=50,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    for batch in count(first_seed):
        run_state_machine_as_test(seed(batch)(lambda: Scene()), settings=options)
        if taken.total() >= steps:
            break
    print(f"{taken.total()} steps: {dict(taken)}")
    assert {"undo", "save_and_reload", "move_origin", "grab", "parent", "append", "use_blendergis"} <= taken.keys()
