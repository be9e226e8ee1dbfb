"""The working origin moves the mirror, and no true position."""

import random
from itertools import pairwise

import bpy
import numpy as np
import pytest
from pytest import approx
from setout import api
from setout.api import Reason
from setout.host import inspection, live

from blender import scenes
from blender.scenes import (
    NEAR_SITE,
    SITE,
    UNDOABLE,
    empty,
    georeference,
    named,
    parent,
    refused,
    seen_at,
    select,
    shift_as_blendergis_does,
    update,
)


def a_view():
    spaces = (space for screen in bpy.data.screens for area in screen.areas for space in area.spaces)
    return next(space.region_3d for space in spaces if space.type == "VIEW_3D")


def test_objects_cursor_and_views_shift_together_in_one_undo_step():
    select(api.add_block(at=(100, 200, 300)))
    empty(location=(101, 200, 300))
    bpy.context.scene.cursor.location = a_view().view_location = (102, 200, 300)
    scenes.push()

    def eastings():
        places = (named("Block").location, named("Empty").location, bpy.context.scene.cursor.location)
        return [api.origin()[0], *(place.x for place in places), a_view().view_location.x]

    bpy.ops.setout.origin_to_selection(*UNDOABLE)
    assert eastings() == [100, 0, 1, 2, 2]
    bpy.ops.ed.undo()
    assert eastings() == [0, 100, 101, 102, 102]
    bpy.ops.ed.redo()
    assert eastings() == [100, 0, 1, 2, 2]


def test_a_thousand_origin_moves_change_no_true_frame_by_a_bit():
    api.set_origin(NEAR_SITE)
    block, plain = api.add_block(at=SITE), empty(location=(0.1, 0.2, 0.3), delta_location=(1, 0, 0))
    child, plain_child = api.add_block(at=np.add(SITE, 1.1)), empty(location=(1.1, 0, 0))
    api.rotate(block, (1, 2, 3), 20)
    parent(child, block)
    parent(plain_child, child)
    objects, chance = (block, plain, child, plain_child), random.Random(0)
    before = [(api.position(obj), api.orientation(obj)) for obj in objects]
    for count in range(1000):
        api.set_origin([chance.uniform(-1, 1) * 10 ** chance.randint(-3, 11) for _ in range(3)])
        if count % 50 == 0:
            update()
            assert [(api.position(obj), api.orientation(obj)) for obj in objects] == before
    api.set_origin(NEAR_SITE)
    assert [(api.position(obj), api.orientation(obj)) for obj in objects] == before
    assert all(seen_at(obj) == approx(api.position(obj), abs=1e-4) for obj in objects)


def test_a_native_move_made_before_the_origin_moves_is_kept():
    block = api.add_block(at=(0.1, 0.2, 0.3))
    block.location.x = 5
    api.set_origin(SITE)
    assert api.position(block) == (5, 0.2, 0.3)


def test_what_cannot_be_shifted_is_named_and_parenting_it_helps():
    keyed, driven, limited = empty("Keyed"), empty("Driven"), empty("Limited")
    keyed.keyframe_insert("location")
    driven.driver_add("location", 0)
    limited.constraints.new("LIMIT_LOCATION").name = "Fence"
    with refused(Reason.CANNOT_SHIFT, "'Keyed' is animated", "'Driven' is animated", "'Limited'", "'Fence'"):
        api.set_origin((10, 0, 0))
    keyed.parent = driven.parent = limited.parent = empty()
    api.set_origin((10, 0, 0))
    bpy.context.scene.frame_set(5)
    assert seen_at(keyed) == api.position(keyed) == (0, 0, 0)


def test_an_instance_of_a_collection_in_the_scene_shifts_once():
    collection = bpy.data.collections.new("Kit")
    bpy.context.scene.collection.children.link(collection)
    collection.objects.link(api.add_block(at=(1, 0, 0)))
    empty(location=(10, 0, 0), instance_type="COLLECTION", instance_collection=collection)
    api.set_origin((100, 0, 0))
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    assert sorted(each.matrix_world.translation.x + 100 for each in instances) == [1, 10, 11]


def test_a_block_too_far_to_show_a_millimetre_is_noticed():
    select(api.add_block(at=SITE))
    assert inspection.coarseness(live.world.primary()) == 0.5
    api.set_origin(NEAR_SITE)
    assert inspection.coarseness(live.world.primary()) is None


def test_blendergis_origin_is_adopted():
    block = api.add_block(at=(1, 2, 3))
    georeference(*NEAR_SITE[:2])
    assert (api.origin(), api.crs()) == (NEAR_SITE, "EPSG:25832")
    assert api.position(block) == seen_at(block) == tuple(np.add(NEAR_SITE, (1, 2, 3)))


def test_blendergis_moving_the_origin_changes_no_true_position():
    georeference(*NEAR_SITE[:2])
    block = api.add_block(at=SITE)
    for dx, dy in ((100.123, -50.5), (0.001, 0), (-NEAR_SITE[0], -NEAR_SITE[1]), NEAR_SITE[:2]):
        shift_as_blendergis_does(dx, dy)
        assert api.position(block) == SITE
        update()
        assert api.position(block) == SITE
    assert seen_at(block) == approx(SITE, abs=1e-4)


def test_moving_the_origin_keeps_blendergis_in_step():
    scene, terrain = georeference(*NEAR_SITE[:2]), empty(location=(1, 2, 3))
    scene["longitude"] = scene["latitude"] = 1.0
    api.set_origin(SITE)
    api.set_crs("EPSG:3006")
    assert (scene["crs x"], scene["crs y"], scene["SRID"]) == (*SITE[:2], "EPSG:3006") and "longitude" not in scene
    assert scene["crs x"] + terrain.location.x == approx(NEAR_SITE[0] + 1, abs=1e-4)


def test_a_scaled_blendergis_map_is_not_adopted_or_moved():
    georeference(*NEAR_SITE[:2])["scale"] = 1000
    assert api.origin() == (0, 0, 0)
    with refused(Reason.CANNOT_SHIFT, "BlenderGIS"):
        api.set_origin(SITE)


@pytest.mark.parametrize("centre", [(500000.0, 5400000.0), (500200.5, 5400300.25)])
def test_the_first_import_of_blendergis_moves_nothing_on_the_map(centre):
    wall, lamp, _ = scenes.wall_and_lamp((500000, 5400000, 0))
    api.set_crs("EPSG:25832")
    georeference(*centre)
    terrain = empty()
    assert api.position(wall) == (500010, 5400005, 0)
    update()
    expected = [(500010, 5400005, 0), (500011, 5400005.5, 2), (*centre, 0)]
    assert [api.position(obj) for obj in (wall, lamp, terrain)] == list(map(seen_at, (wall, lamp, terrain))) == expected


def test_once_blendergis_has_the_origin_it_may_slide_the_map_under_the_scene():
    scene = georeference(*NEAR_SITE[:2])
    wall, lamp, _ = scenes.wall_and_lamp(NEAR_SITE)
    scene["crs x"] += 50
    empty()
    update()
    assert (wall.location.x, lamp.location.x, api.position(wall)[0]) == (10, 11, NEAR_SITE[0] + 60)


@pytest.mark.parametrize("name", ["Site grid", "", "IGNF:LAMB93", "urn:ogc:def:crs:EPSG::3006"])
def test_a_crs_that_blendergis_cannot_read_is_kept_from_it(name, tmp_path):
    georeference(*NEAR_SITE[:2])
    api.set_crs(name)
    api.set_origin(SITE)
    scenes.load(scenes.save(tmp_path / "map.blend"))
    scene = bpy.context.scene
    assert (api.crs(), scene["SRID"]) == (name, "EPSG:25832")
    scene["SRID"] = "EPSG:3857"
    assert api.crs() == "EPSG:3857"
    api.set_crs("+proj=utm +zone=32")
    assert scene["SRID"] == "+proj=utm +zone=32"


def constrained(kind, *, child=True, **settings):
    obj, target = empty("Held", location=(7, 0, 0)), empty("Target", location=(3, 1, 0))
    obj.parent = empty("Parent") if child else None
    constraint = obj.constraints.new(kind)
    for name, value in ({"target": target} if hasattr(constraint, "target") else {}).items() | settings.items():
        setattr(constraint, name, value)
    return obj


@pytest.mark.parametrize("child", [False, True])
@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("LIMIT_LOCATION", {"use_min_x": True, "min_x": 5}),
        ("COPY_LOCATION", {"invert_x": True}),
        ("COPY_LOCATION", {"use_offset": True}),
        ("CHILD_OF", {}),
        ("TRANSFORM", {}),
    ],
)
def test_a_constraint_that_is_tied_to_blenders_zero_stops_the_move(kind, settings, child):
    obj = constrained(kind, child=child, **settings)
    with refused(Reason.CANNOT_SHIFT, "'Held'", obj.constraints[0].name, "remove", "Local Space"):
        api.set_origin((100, 0, 0))


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("LIMIT_LOCATION", {"use_min_x": True, "min_x": 9, "owner_space": "LOCAL"}),
        *((kind, {}) for kind in ("COPY_LOCATION", "COPY_TRANSFORMS", "TRACK_TO", "COPY_ROTATION", "FLOOR")),
        ("LIMIT_DISTANCE", {"distance": 1}),
    ],
)
def test_other_constraints_go_along(kind, settings):
    obj = constrained(kind, **settings)
    before = scenes.world_matrix(obj)
    api.set_origin((100, 0, 0))
    before[0, 3] -= 100
    assert scenes.world_matrix(obj) == approx(before, abs=1e-4)


def test_a_target_or_a_driver_that_would_be_left_behind_stops_the_move():
    obj = constrained("COPY_LOCATION", target_space="LOCAL")
    obj.constraints[0].target.parent = empty()
    with refused(Reason.CANNOT_SHIFT, "'Held'"):
        api.set_origin((100, 0, 0))
    obj.constraints.clear()
    variable = obj.driver_add("location", 2).driver.variables.new()
    variable.type = "TRANSFORMS"
    variable.targets[0].id = named("Target")
    with refused(Reason.CANNOT_SHIFT, "'Held' has a driver"):
        api.set_origin((100, 0, 0))
    variable.targets[0].transform_space = "LOCAL_SPACE"
    api.set_origin((100, 0, 0))


@pytest.mark.parametrize("first_origin", [(0, 0, 0), (40, 0, 0)])
def test_a_background_scene_goes_along(first_origin):
    api.set_origin(first_origin)
    near = empty(location=(1, 0, 0))
    behind = bpy.context.scene.background_set = bpy.data.scenes.new("Behind")
    far = bpy.data.objects.new("Far", None)
    far.location.x = 3
    behind.collection.objects.link(far)
    api.set_origin((100, 0, 0))
    assert far.location.x - near.location.x == 2 and api.position(far) == (3, 0, 0)


def test_a_parent_that_is_in_no_scene_goes_along():
    block = api.add_block(at=(1, 2, 3))
    block.parent = bpy.data.objects.new("Unlinked", None)
    api.set_origin((100, 0, 0))
    assert api.position(block) == seen_at(block) == (1, 2, 3)


def test_saying_where_the_scene_stands_moves_nothing_on_screen():
    wall, lamp, _ = scenes.wall_and_lamp((1, 0, 0))
    parent(api.add_block(at=(1.1, 0.2, 0.3), name="Child"), wall)
    bpy.context.scene.cursor.location = a_view().view_location = (2, 0, 0)
    scenes.push()

    def on_screen():
        places = [scenes.world_matrix(obj).tolist() for obj in bpy.data.objects]
        return places, bpy.context.scene.cursor.location[:], a_view().view_location[:]

    before = on_screen()
    api.place_scene(NEAR_SITE)
    scenes.push()
    assert on_screen() == before and api.origin() == NEAR_SITE
    assert api.position(named("Child")) == approx(np.add(NEAR_SITE, (0.1, 0.2, 0.3)), abs=1e-9, rel=0)
    assert api.position(lamp) == (334011, 6601005.5, 2)
    bpy.ops.ed.undo()
    assert on_screen() == before and api.position(named("Wall")) == (11, 5, 0)
    api.lock(named("Wall"))
    with refused(Reason.LOCKED, "'Wall'"):
        api.place_scene(NEAR_SITE)


def test_a_typed_origin_keeps_a_new_scene_in_view_unless_told_to_keep_true_positions(tmp_path):
    bpy.ops.wm.read_homefile()
    manager = bpy.context.window_manager
    manager.setout_fields.origin_x, manager.setout_fields.origin_y = "334000", "6601000"
    assert named("Cube").location[:] == (0, 0, 0) and api.position(named("Cube")) == NEAR_SITE
    manager.setout_origin_mode = "KEEP"
    manager.setout_fields.origin_z = "5"
    assert named("Cube").location[:] == (0, 0, -5) and api.position(named("Cube")) == NEAR_SITE
    manager.setout_origin_mode = "PLACE"
    scenes.load(scenes.save(tmp_path / "site.blend"))
    assert bpy.context.window_manager.setout_origin_mode == "KEEP"


def test_a_hierarchy_of_any_depth_is_read_moved_and_reloaded(tmp_path):
    blocks = api.add_blocks([(1, 1, 1)] * 1100, [(1, 0, 0)] * 1100)
    for above, below in pairwise(blocks):
        below.parent = above
    last = blocks[-1].name
    update()
    api.set_origin((100, 0, 0))
    api.move(named(last), (0.001, 0, 0))
    scenes.load(scenes.save(tmp_path / "deep.blend"))
    assert api.position(named(last)) == (1100.001, 0, 0)
