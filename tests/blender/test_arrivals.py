"""What stood together stays together, through an append, an instance and an origin move."""

import bpy
import numpy as np
import pytest
from pytest import approx
from setout import api

from blender import scenes
from blender.scenes import NEAR_SITE, SITE, bring_in, empty, named, seen_at, select, update, wall_and_lamp

HOME = (100, 0, 0)


@pytest.fixture(params=[True, False], ids=["saved with Setout", "saved without"])
def saved(request, tmp_path):
    return lambda origin: scenes.save_wall_and_lamp(tmp_path / "kit.blend", origin, with_setout=request.param)


def assert_together(wall, lamp, base):
    for obj, offset in ((wall, (10, 5, 0)), (lamp, (11, 5.5, 2))):
        assert api.position(obj) == tuple(np.add(base, offset)) == approx(seen_at(obj), abs=1e-4, rel=0)


def instance(kit, x):
    return empty("Instance", location=(x, 0, 0), instance_type="COLLECTION", instance_collection=kit)


def instanced_eastings():
    found = bpy.context.evaluated_depsgraph_get().object_instances
    return sorted(each.matrix_world.translation.x + api.origin()[0] for each in found if each.is_instance)


@pytest.mark.parametrize("origin", [(0, 0, 0), (-30, 7, 1)])
def test_an_appended_wall_and_lamp_land_at_their_true_places(saved, origin):
    path = saved(HOME)
    api.set_origin(origin)
    made_before = empty()
    with bpy.data.libraries.load(str(path)) as (_, wanted):
        wanted.collections = ["Kit"]
    bpy.context.scene.collection.children.link(wanted.collections[0])
    made_after = empty()
    update()
    assert_together(named("Wall"), named("Lamp"), HOME)
    assert seen_at(made_before) == seen_at(made_after) == origin


def test_a_lamp_appended_on_its_own_joins_the_wall(tmp_path):
    path = scenes.save_wall_and_lamp(tmp_path / "kit.blend", HOME)
    assert_together(*bring_in(path, "Wall"), *bring_in(path, "Lamp"), HOME)


def test_pasted_objects_stay_together_also_after_undo():
    wall, lamp, _ = wall_and_lamp(HOME)
    animated = empty("Animated", location=(1, 0, 0))
    animated.keyframe_insert("location")
    select(wall, lamp, animated)
    bpy.ops.view3d.copybuffer()
    scenes.start_afresh()
    scenes.push()
    bpy.ops.view3d.pastebuffer(*scenes.UNDOABLE)
    empty()
    scenes.push()
    bpy.ops.ed.undo()
    bpy.context.scene.frame_set(3)
    assert_together(named("Wall"), named("Lamp"), HOME)
    assert api.position(named("Animated")) == seen_at(named("Animated")) == (101, 0, 0)


def test_from_a_file_without_an_origin_they_land_where_blender_puts_them(saved):
    path = saved((0, 0, 0))
    api.set_origin(NEAR_SITE)
    assert_together(*bring_in(path, "Wall", "Lamp"), NEAR_SITE)


@pytest.mark.parametrize("home", [(0, 0, 0), HOME])
def test_a_dropped_asset_stays_where_it_was_dropped(saved, home):
    path = saved(home)
    api.set_origin(NEAR_SITE)
    with bpy.data.libraries.load(str(path)) as (_, wanted):
        wanted.objects = ["Wall", "Lamp"]
    for obj in wanted.objects:
        bpy.context.scene.collection.objects.link(obj)
        obj.location.x += 7
    assert_together(*wanted.objects, np.add(NEAR_SITE, (7, 0, 0)))


@pytest.mark.parametrize("home", [(0, 0, 0), HOME])
@pytest.mark.parametrize("link", [False, True])
@pytest.mark.parametrize("x", [0, 7])
def test_instances_made_real_stay_where_they_were_seen(saved, home, link, x):
    path = saved(home)
    api.set_origin(NEAR_SITE)
    with bpy.data.libraries.load(str(path), link=link) as (_, wanted):
        wanted.collections = ["Kit"]
    select(instance(wanted.collections[0], x))
    bpy.ops.object.duplicates_make_real()
    real = {obj.type: obj for obj in bpy.context.scene.objects}
    assert_together(real["MESH"], real["LIGHT"], np.add(NEAR_SITE, (x, 0, 0)))


def test_an_append_is_not_taken_for_a_copy_of_the_same_kit(saved):
    path = saved(HOME)
    with bpy.data.libraries.load(str(path)) as (_, wanted):
        wanted.collections = ["Kit"]
    instance(wanted.collections[0], 7)
    assert_together(*bring_in(path, "Wall", "Lamp"), HOME)


def test_what_was_appended_without_setout_does_not_jump_on_opening(saved, tmp_path):
    path = saved(HOME)
    with scenes.without_setout():
        bring_in(path, "Wall", "Lamp")
        scenes.save(tmp_path / "colleague.blend")
    scenes.load(tmp_path / "colleague.blend")
    assert_together(named("Wall"), named("Lamp"), (0, 0, 0))


def test_a_kit_in_no_scene_is_left_alone_and_keeps_its_true_places():
    wall, lamp, kit = wall_and_lamp((1, 0, 0))
    bpy.context.scene.collection.children.unlink(kit)
    instance(kit, 99)
    api.set_origin(HOME)
    wall.update_tag()
    assert instanced_eastings() == [110, 111]
    api.move(wall, (0.5, 0, 0))
    assert instanced_eastings() == [110.5, 111]
    api.move(wall, (-0.5, 0, 0))
    bpy.context.scene.collection.children.link(kit)
    update()
    assert_together(wall, lamp, (1, 0, 0))


def test_a_kit_that_is_partly_in_the_scene_stays_whole_through_a_far_origin():
    wall, _, kit = wall_and_lamp((0, 0, 0))
    bpy.context.scene.collection.children.unlink(kit)
    bpy.context.scene.collection.objects.link(wall)
    kit.instance_offset.x = 0.01
    instance(kit, 100)
    for origin in (SITE, HOME):
        api.set_origin(origin)
    assert instanced_eastings() == approx([109.99, 110.99], abs=1e-4)


def test_moving_a_large_family_misses_no_move_of_a_member():
    api.set_origin(NEAR_SITE)
    holder, blocks = empty(), api.add_blocks([(1, 1, 1)] * 50, [NEAR_SITE] * 50)
    for block in blocks:
        block.parent = holder
    for x in (1, 2):
        holder.location.x = x
        update()
    holder.location.x = blocks[-1].location.y = 3
    update()
    assert blocks[-1]["setout"]["seen"][:] == (0, 3, 0)
