"""A level with groups always equals the same level built without, where each edit is made once for every copy."""

import copy
import random

import bpy
import numpy as np
import pytest
from setout import api
from setout.scene.edit import open_groups
from setout.scene.snapshot import level
from setout.scene.store import groups

from blender.grouped import assert_same, drawn
from blender.scenes import SITE, load, named, push, save, start_afresh, turn_matrix, update

# The level without groups stands this far off, in the same scene, so that undo and saving take both.
APART = np.array((0.0, 300.0, 0.0))


def about(point, linear):
    matrix = np.identity(4)
    matrix[:3, :3], matrix[:3, 3] = linear, point - linear @ point
    return matrix


class Levels:
    """Each copy is a dict of its name, its group, its matrix from the origin, and its plain blocks by their tags."""

    def __init__(self, seed, folder):
        self.random, self.folder, self.tags = random.Random(seed), folder, 0
        self.origin = np.array(SITE if seed % 2 else (0.0, 0.0, 0.0))
        api.set_origin(self.origin)
        made, plain = [], {}
        for size, at in (((4, 0.2, 3), (0, 0, 1.5)), ((1, 0.5, 1), (1, -1, 0.5)), ((0.2, 2, 3), (-2.1, -0.9, 1.5))):
            made.append(self.tagged(api.add_block(size, self.origin + at)))
            plain[self.tags] = api.add_block(size, self.origin + APART + at).name
        first = api.make_group(made, "Module")
        self.copies = [{"name": first.name, "group": 0, "matrix": np.identity(4), "plain": plain}]
        self.groups, self.history = 0, []
        self.step()

    def tagged(self, obj):
        obj["tag"] = self.tags = self.tags + 1
        return obj

    def step(self):
        push()
        self.history.append(copy.deepcopy(self.copies))

    def vector(self, reach):
        return np.array([self.random.randint(-reach * 4, reach * 4) / 4 for _ in range(2)] + [0.0])

    def linked(self):
        return [each for each in self.copies if each["group"] is not None]

    def plain(self, one):
        return [named(name) for name in one["plain"].values()]

    def place(self, one, point):
        """A point of the module as it was built: where this copy has it, and where its plain blocks do."""
        at = self.origin + (one["matrix"] @ (*point, 1))[:3]
        return at, at + APART

    def copied(self, one, made, plain, matrix):
        names = dict(zip(one["plain"], (obj.name for obj in plain), strict=True))
        self.copies.append({**one, "name": made.name, "matrix": matrix @ one["matrix"], "plain": names})

    def repeat(self, one):
        delta, matrix = np.add(self.vector(20), (0.25, 0, 5)), np.identity(4)
        matrix[:3, 3] = delta
        self.copied(one, api.repeat([named(one["name"])], 1, delta)[0], api.repeat(self.plain(one), 1, delta), matrix)

    def mirror(self, one):
        point, normal = self.vector(10), np.array(self.random.choice([(1, 0, 0), (0, 1, 0), (0.6, 0.8, 0)]))
        (made,) = api.reflect([named(one["name"])], self.origin + point, normal)
        plain = api.reflect(self.plain(one), self.origin + APART + point, normal)
        self.copied(one, made, plain, about(point, np.identity(3) - 2 * np.outer(normal, normal)))

    def turn(self, one):
        point, angle = self.vector(5), self.random.choice((90, 30, -45))
        api.rotate(named(one["name"]), "Z", angle, pivot=self.origin + point)
        for obj in self.plain(one):
            api.rotate(obj, "Z", angle, pivot=self.origin + APART + point)
        one["matrix"] = about(point, turn_matrix("Z", angle)) @ one["matrix"]

    def make_unique(self, one):
        api.make_unique(named(one["name"]))
        one["group"] = self.groups = self.groups + 1

    def ungroup(self, one):
        if len(self.linked()) > 1:
            made = api.ungroup(named(one["name"]))
            assert {obj.scale[:] for obj in made} == {(1, 1, 1)}
            one["group"] = None

    def set_pivot(self, one):
        api.set_group_pivot(named(one["name"]), self.place(one, self.vector(3))[0])

    def edit(self, one):
        alike = [each for each in self.copies if each["group"] == one["group"]]
        with api.edit_group(named(one["name"])) as members:
            change, tag = self.random.choice(("move", "add", "cut", "stretch", "reflect", "remove")), self.tags + 1
            chosen, delta = self.random.choice(members)["tag"], np.add(self.vector(2), (0, 0, 0.25))
            along = self.random.choice((-1.2, 0.0, 1.2))

            def apply(each, blocks, side):
                linear = each["matrix"][:3, :3]
                if change == "move":
                    api.move(blocks[chosen], linear @ delta)
                elif change == "add":
                    corners = np.array([(0, 0, 0), (1, 0, 0), (0, 2, 0), (0, 0, 3)]) @ linear.T
                    return api.add_convex(corners, self.place(each, np.add(delta, (0, 5, 0)))[side])
                elif change == "cut":
                    at = self.place(each, (along, -5, 1.5))[side]
                    api.cut_through(blocks.values(), at, linear @ (0, 1, 0), (0.5, 0.75))
                elif change == "stretch":
                    api.stretch([blocks[chosen]], self.place(each, (0.6, 0, 0))[side], linear @ (1, 0, 0), 0.5)
                elif change == "reflect":
                    api.reflect([blocks[chosen]], self.place(each, (0.5, 0, 0))[side], linear @ (1, 0, 0), copy=False)
                elif len(blocks) > 2:
                    bpy.data.objects.remove(blocks[chosen])
                    each["plain"].pop(chosen) if side else None
                return None

            def outcome(*arguments):
                try:
                    return apply(*arguments)
                except api.SetoutError as error:
                    return error.reason

            made = outcome(one, {obj["tag"]: obj for obj in members}, 0)
            for each in alike:
                plain = outcome(each, {key: named(name) for key, name in each["plain"].items()}, 1)
                if change == "add":
                    open_groups.move_to([plain], bpy.context.scene.collection)
                    each["plain"][tag] = plain.name
                else:
                    assert plain == made
            if change == "add":
                self.tagged(made)
            self.compare()
            if self.random.random() < 0.3:
                save(self.folder / "open.blend")
                self.compare()

    def leave_open(self, one):
        """As the mouse does, with a step of its own. Whatever comes next finds it open."""
        open_groups.open_copy(named(one["name"]))
        self.step()
        self.compare()
        self.random.choice((self.reload, self.append, lambda _: open_groups.close()))(one)
        assert not groups.opened()

    def undo(self, _):
        if len(self.history) > 1:
            bpy.ops.ed.undo()
            self.history.pop()
            self.copies = copy.deepcopy(self.history[-1])
            self.compare()
            open_groups.close_all()

    def reload(self, _):
        save(self.folder / "level.blend")
        load(self.folder / "level.blend")
        self.history = []

    def append(self, _):
        """Into a new file, whose origin is a little off if there is one."""
        names = [obj.name for obj in bpy.context.scene.objects if not obj.parent]
        save(path := self.folder / f"{self.random.random()}.blend")
        start_afresh()
        api.set_origin(self.origin + self.vector(10) * self.origin.any())
        with bpy.data.libraries.load(str(path)) as (_, wanted):
            wanted.objects = names
        for obj in wanted.objects:
            if not obj.users_collection:
                bpy.context.scene.collection.objects.link(obj)
        update()
        api.set_origin(self.origin)
        self.history = []

    def compare(self):
        def halves(solids):
            far = [each - APART for each in solids if each[:, 1].min() > 150]
            return [each for each in solids if each[:, 1].min() <= 150], far

        assert_same(*halves(drawn()), 2e-4)
        # The snapshot that has only caught up, in doubles.
        snapshot = level.current()
        found = snapshot.obstacles(snapshot.counting())
        assert_same(*halves([each.points - self.origin for own in found for each in own]), 1e-7)
        assert len(snapshot.extents.ids[snapshot.extents.has_surface]) == len(drawn())

    def run(self, count):
        steps = [self.edit] * 5 + [self.repeat, self.mirror, self.mirror, self.turn, self.undo, self.undo]
        steps += [self.make_unique, self.ungroup, self.set_pivot, self.leave_open, self.reload, self.append]
        for _ in range(count):
            step = self.random.choice(steps)
            if step in (self.repeat, self.mirror) and len(self.copies) > 4:
                continue
            step(self.random.choice(self.linked()))
            if step != self.undo:
                self.step()
            self.compare()


@pytest.mark.parametrize("seed", range(4))
def test_it_equals_the_level_without_groups(seed, tmp_path):
    levels = Levels(seed, tmp_path)
    levels.run(25)
    before = drawn()
    for suffix in (".setout", ".map"):
        api.export(tmp_path / f"level{suffix}")
    start_afresh()
    api.load(tmp_path / "level.setout")
    assert_same(drawn(), before)
    start_afresh()
    assert not api.load(tmp_path / "level.map").warnings
    near, far = ([each for each in drawn() if (each[:, 1].min() > 150) == side] for side in (False, True))
    assert np.concatenate(near).min(axis=0) == pytest.approx(np.concatenate(far).min(axis=0) - APART, abs=1e-3)
    assert np.concatenate(near).max(axis=0) == pytest.approx(np.concatenate(far).max(axis=0) - APART, abs=1e-3)
