"""Setout's commands and level edits, Blender's operators, undo, saving, appends, instances, BlenderGIS and origin moves
in any order, against a plain reference.

SETOUT_STEPS sets how many steps run, and SETOUT_SEED which ones.
"""

import math
import os
from copy import deepcopy
from itertools import product

import bpy
import numpy as np
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.internal.conjecture import providers
from hypothesis.stateful import run_state_machine_as_test
from setout import api

from blender import scenes
from blender.machine import (
    CONVERSION,
    DOUBLE,
    HOMES,
    SINGLE,
    angles,
    axes,
    can_copy,
    has_blocks,
    has_room,
    offsets,
    picks,
    places,
    sizes,
    step,
    taken,
)
from blender.machine_level_edits import LevelEdits, made
from blender.reference import LAMP, WALL, Cuboid, Thing
from blender.scenes import named, select

NEEDED = {"undo", "redo", "save_and_reload", "move_origin", "grab", "parent"}
NEEDED |= {"append", "instance_a_kit", "use_blendergis"}
LEVEL_EDITS = {"stretch", "reflect", "repeat", "split", "carve", "cut_through"}


class Scene(LevelEdits):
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
        if thing.solid.cuts:
            return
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
        if not (thing.solid.dented or thing.solid.cuts or self.model.solid_is_locked(name)):
            with api.preview(obj, "EXTRUDE", "+X") as preview:
                preview.amount = 1.0
                if moved:
                    api.move(obj, (0.5, 0.25, 0.0))
                self.command(lambda: None)

    @step(has_blocks, index=picks, size=sizes)
    def resize(self, index, size):
        name, thing, obj = self.pick(index, block=True)
        if not thing.solid.cuts and self.reshape(name, lambda: api.resize(obj, size)):
            thing.solid.size = size

    @step(has_blocks, index=picks)
    def remove_feature(self, index):
        name, thing, obj = self.pick(index, block=True)
        if thing.solid.cuts:
            if not thing.solid.linked and self.reshape(name, lambda: api.remove_feature(obj, api.features(obj)[-1].id)):
                thing.solid.cuts.popitem()
        elif thing.solid.pulls and self.reshape(name, lambda: api.remove_feature(obj, api.features(obj)[0].id)):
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


def test_model_and_scene_agree_after_any_sequence_of_edits(tmp_path, monkeypatch):
    # Hypothesis also draws the numbers that it finds in the source, so any edit there would change what a seed gives.
    monkeypatch.setattr(providers, "_get_local_constants", lambda: providers._local_constants, raising=False)
    steps, first_seed = int(os.environ.get("SETOUT_STEPS", 600)), int(os.environ.get("SETOUT_SEED", 0))
    Scene.folder = tmp_path
    for (home, origin), stamped in product(HOMES.items(), (False, True)):
        scenes.save_wall_and_lamp(tmp_path / f"{home}-{stamped}.blend", origin, with_setout=stamped)
    taken.clear()
    made.clear()
    options = settings(
        max_examples=8,
        stateful_step_count=50,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    # Which rules a seed gives depends on Hypothesis's version, so it goes on until all that matter have run.
    for batch in range(first_seed, first_seed + steps // 50):
        run_state_machine_as_test(seed(batch)(lambda: Scene()), settings=options)
        if not (missed := (NEEDED - taken.keys()) | (LEVEL_EDITS - made.keys())) and taken.total() >= steps:
            break
    print(f"{taken.total()} steps: {dict(taken)}. Level edits that were made: {dict(made)}")
    assert not missed
