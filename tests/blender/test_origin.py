"""The working origin moves the mirror, and no true position."""

import random

import bpy
import numpy as np
from pytest import approx
from setout import api
from setout.api import Reason
from setout.host import inspection, live

from blender import scenes
from blender.scenes import NEAR_SITE, SITE, UNDOABLE, empty, named, parent, refused, seen_at, select, update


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


def georeference(x, y):
    scene = bpy.context.scene
    scene["crs x"], scene["crs y"], scene["SRID"] = x, y, "EPSG:25832"
    return scene


def shift_as_blendergis_does(dx, dy):
    scene = bpy.context.scene
    scene["crs x"] += dx
    scene["crs y"] += dy
    for obj in scene.objects:
        if not obj.parent:
            obj.location.x -= dx
            obj.location.y -= dy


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
