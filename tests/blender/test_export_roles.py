"""Collision roles, and collision as plain world geometry."""

import bpy
import numpy as np
import pytest
from pytest import approx
from setout import api
from setout.scene.snapshot import collision, level

from blender.export_readers import each_format, read
from blender.export_scenes import ORIGIN, SITE, add_object, adopt, instance, room


def test_a_role_is_exact_until_it_is_set_and_outlasts_edits_and_copies():
    block, empty = api.add_block(), add_object("Empty")
    assert api.collision(block) == api.collision(empty) == "EXACT"
    record, before = block["setout"].to_dict(), api.revision()
    api.set_collision(block, "EXACT")
    assert api.revision() == before
    api.set_collision(block, "ONLY")
    assert api.revision() > before
    assert block["setout"].to_dict() == record
    api.move(block, (1, 0, 0))
    api.resize(block, (1, 2, 3))
    assert api.collision(api.duplicate(block)) == "ONLY"
    api.set_collision(block, "EXACT")
    assert list(block.keys()) == ["setout"]


@pytest.mark.parametrize("role", ["CONVEX", None, 1, ["RAMP"]])
def test_an_unknown_role_is_refused(role):
    with pytest.raises(api.SetoutError, match="one of EXACT, RAMP, NONE, ONLY"):
        api.set_collision(api.add_block(), role)


def test_a_locked_or_linked_object_keeps_its_role(tmp_path):
    block = api.add_block()
    bpy.data.libraries.write(str(tmp_path / "kit.blend"), {block})
    with bpy.data.libraries.load(str(tmp_path / "kit.blend"), link=True) as (_, taken):
        taken.objects = ["Block"]
    api.lock(block)
    for obj, message in ((block, "locked"), (taken.objects[0], "linked")):
        with pytest.raises(api.SetoutError, match=message):
            api.set_collision(obj, "NONE")
        assert api.collision(obj) == "EXACT"


def volume(collider):
    return np.linalg.det((collider.points - collider.points[0])[collider.triangles]).sum() / 6


def in_world(objects, **options):
    return collision.in_world(level.current(afresh=True).of(objects), **options)


def volumes(obj, **options):
    return [volume(each) for each in in_world([obj], **options).get(obj, ())]


@each_format
def test_each_role_is_seen_and_collides_as_it_says(tmp_path, suffix):
    for role in ("EXACT", "RAMP", "NONE", "ONLY", "NEITHER"):
        api.set_collision(api.add_stairs((1, 4, 2), steps=4, name=role), role)
    found = read(api.export(tmp_path / f"out{suffix}", collision=True).files[0])
    seen = {name: item.volume for name, item in found.items() if item.kind == "mesh" and not item.parent}
    assert seen == approx({"EXACT": 5, "RAMP": 5, "NONE": 5})
    solid = {name: sum(piece.volume for piece in found.children(name)) for name in (*seen, "ONLY", "NEITHER")}
    assert solid == approx({"EXACT": 5, "RAMP": 4, "NONE": 0, "ONLY": 5, "NEITHER": 0})
    assert len(found.children("RAMP")) == 1


def test_what_is_neither_stands_in_no_ones_way_and_stays_so_in_a_setout_file(tmp_path):
    house = api.add_block((6, 6, 3), at=(0, 0, 1.3))
    api.hollow(house, 0.2)
    api.cut_through([house], (0, -3, 1.05), (0, 1, 0), (1.2, 2.1))
    api.add_block((20, 20, 0.2), at=(0, 0, -0.1))
    api.add_marker("START", (0, -6, 0))
    api.add_marker("GOAL", (0, 0, 0))
    plug = api.add_block((3, 1, 3), at=(0, -3, 1.3), name="Plug")
    assert {problem.kind for problem in api.check()} == {"BLOCKED_OPENING", "UNREACHABLE"}
    api.set_collision(plug, "NEITHER")
    assert api.check() == []
    api.export(tmp_path / "level.setout", [plug])
    assert [api.collision(obj) for obj in api.load(tmp_path / "level.setout").objects] == ["NEITHER"]


def test_unreal_gets_unseen_collision_under_the_name_of_a_seen_parent(tmp_path):
    wall, clip, alone = (api.add_block(name=name) for name in ("Wall", "Clip", "Alone"))
    adopt(clip, wall)
    for obj in (clip, alone):
        api.set_collision(obj, "ONLY")
        obj.display_type, obj.hide_render = "WIRE", True
    result = api.export(tmp_path / "out.fbx")
    assert [piece.name for piece in read(result.files[0]).children("Clip")] == ["UCX_Wall_01"]
    assert [warning for warning in result.warnings if "Unreal" in warning] == [
        "Unreal takes collision only with a mesh that is seen. Parent 'Alone' to one"
    ]


def test_a_ramp_keeps_its_landing_and_the_passage_under_it():
    stairs = api.add_stairs((1, 8, 4), steps=16)
    api.set_collision(stairs, "RAMP")
    api.extrude(stairs, "+Y", 2)
    api.cut_opening(stairs, "+X", size=(1, 2), offset=(6, 0))
    assert sum(volumes(stairs)) == approx(16 + 8 - 2)


def test_the_ramp_of_any_other_mesh_is_its_hull_unless_it_is_flat():
    steps = api.add_stairs((1, 4, 2), steps=4)
    api.make_plain(steps)
    bpy.ops.mesh.primitive_plane_add()
    plane = bpy.context.object
    for obj in (steps, plane):
        api.set_collision(obj, "RAMP")
    assert volumes(steps) == approx([8 - 3 * 1.5 / 2])
    assert [(len(each.triangles), each.convex) for each in in_world([plane])[plane]] == [(2, False)]


@pytest.mark.parametrize("whole", [False, True])
def test_world_geometry_is_exact_at_map_coordinates_and_wound_outward(whole):
    api.set_origin(ORIGIN)
    house = room(SITE)
    api.rotate(house, "Z", 90)
    house.scale.x = -1
    found = in_world([house], whole=whole)[house]
    points = np.concatenate([each.points for each in found])
    assert [*points.min(axis=0), *points.max(axis=0)] == approx(
        [*np.subtract(SITE, (2, 3, 1.5)), *np.add(SITE, (2, 3, 1.5))], rel=0, abs=1e-8
    )
    assert sum(map(volume, found)) == approx(api.volume(house), rel=1e-8)
    assert (len(found) == 1) == whole


def test_instances_collide_under_their_instancer_by_both_roles():
    solid, ghost = (api.add_stairs((1, 4, 2), steps=4) for _ in range(2))
    api.set_collision(ghost, "NONE")
    instancer = instance(solid, ghost, location=(9, 0, 0))
    for role, expected in (("EXACT", 5), ("RAMP", 4), ("NONE", 0), ("NEITHER", 0)):
        api.set_collision(instancer, role)
        assert sum(volumes(instancer)) == approx(expected)


def test_world_geometry_makes_no_data_and_asks_for_no_update():
    room().modifiers.new("Array", "ARRAY")
    bpy.ops.mesh.primitive_uv_sphere_add()
    bpy.ops.object.shade_smooth()
    add_object("Lamp", bpy.data.lights.new("Lamp", "POINT"))
    objects, before, updates = level.current().counting(), set(bpy.data.user_map()), []
    bpy.app.handlers.depsgraph_update_post.append(lambda *_: updates.append(1))
    try:
        assert len(collision.in_world(objects)) == 2
        bpy.context.view_layer.update()
    finally:
        bpy.app.handlers.depsgraph_update_post.pop()
    assert (set(bpy.data.user_map()), updates) == (before, [])
