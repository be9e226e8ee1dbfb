"""`api.check` finds what is wrong with each object, and nothing in a sound scene."""

import json

import bpy
import pytest
from setout import api
from setout.api import Reason

from blender.scenes import NEAR_SITE, SITE, refused


def found(objects=None):
    problems = api.check(objects)
    assert all(f"'{problem.object.name}'" in problem.message for problem in problems)
    return [(problem.object.name, problem.kind) for problem in problems]


def wall_with_door(name="Wall", at=(0, 0, 0)):
    wall = api.add_block((6, 0.25, 3), at, name)
    return wall, api.cut_opening(wall, "-Y", (1, 2.1), (4.5, 0))


def test_blenders_default_scene_and_a_sound_block_have_no_problems():
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    wall_with_door(at=(0, 5, 0))
    before = api.revision()
    assert found() == [] and api.revision() == before


def test_a_skipped_feature_is_a_problem_and_a_muted_one_is_not():
    wall, door = wall_with_door()
    other, _ = wall_with_door("Other", (0, 5, 0))
    api.resize(wall, (4, 0.25, 3))
    assert found() == found([wall, wall]) == [("Wall", "SKIPPED_FEATURE")] and found([other]) == found([]) == []
    assert "does not fit" in api.check()[0].message
    api.edit_feature(wall, door, muted=True)
    assert found() == []


def test_n4_a_window_that_has_become_a_slit_along_a_wall_is_a_problem_until_it_is_edited():
    walls = api.add_block((10, 8, 3), name="Walls")
    api.extrude(walls, api.inset(walls, "+Z", 0.25), -3)
    window = api.cut_opening(walls, "-Y", (0.25, 1), (0.2, 1))
    api.edit_feature(walls, 1, amount=0.5, follow=True)
    kinds = [(problem.kind, problem.feature) for problem in api.check()]
    assert kinds == [("CHANGED_MEANING", window)]
    api.edit_feature(walls, window, offset=(2, 1))
    assert found() == []


def test_an_edited_mesh_is_a_problem_until_it_is_rebuilt():
    wall, _ = wall_with_door()
    wall.data.vertices[0].co.x += 1
    assert found() == [("Wall", "MESH_EDITED")]
    api.rebuild(wall)
    assert found() == []


def test_an_open_preview_is_not_an_edited_mesh():
    with api.preview(api.add_block(), "EXTRUDE", "+X") as preview:
        preview.amount = 1
        assert found() == []


def test_damaged_and_newer_records_are_told_apart_and_hide_nothing_else():
    frame, solid, newer = (api.add_block(at=(3 * index, 0, 0), name=name) for index, name in enumerate("ABC"))
    frame["setout"] = "text"
    solid.data["setout"]["block"] = "{"
    newer.data["setout"]["block"] = json.dumps(json.loads(newer.data["setout"]["block"]) | {"version": 99})
    assert found() == [("A", "DAMAGED_RECORD"), ("B", "DAMAGED_RECORD"), ("C", "NEWER_FORMAT")]


def test_far_is_measured_from_the_working_origin():
    api.add_block(at=SITE)
    assert found() == [("Block", "FAR_FROM_ORIGIN")]
    api.set_origin(NEAR_SITE)
    assert found() == []


def test_a_mesh_is_far_if_its_points_are_and_a_child_if_its_parent_is():
    bpy.ops.mesh.primitive_cube_add()
    for vertex in bpy.context.object.data.vertices:
        vertex.co.y += 400_000
    child = api.add_block(name="Child")
    child.parent = api.add_block((1, 1, 1), SITE, "Parent")
    assert sorted(found()) == [(name, "FAR_FROM_ORIGIN") for name in ("Child", "Cube", "Parent")]


@pytest.mark.parametrize("objects", ["Wall", 3, [None]], ids=repr)
def test_only_objects_can_be_checked(objects):
    with refused(Reason.BAD_VALUE):
        api.check(objects)
