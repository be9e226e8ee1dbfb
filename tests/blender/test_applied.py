"""Apply and Set Origin never move a block, and it stays a block where its features can still describe it."""

import math
from contextlib import nullcontext

import bpy
import numpy as np
import pytest
from pytest import approx
from setout import api
from setout.api import Reason

from blender import scenes
from blender.scenes import NEAR_SITE, SITE, drawn_points, named, painted, refused, seen_at, select


def wall():
    block = api.add_block((6, 0.3, 3), (10, 5, 0), "Wall")
    api.cut_opening(block, "-Y", (1, 2.1), (1.5, 0))
    api.cut_opening(block, "+Y", (0.5, 0.5), (0.4, 1), -0.1, count=2, spacing=0.9)
    return block


def room():
    block = api.add_block((6, 4, 3), (10, 5, 0))
    api.hollow(block, 0.25)
    api.cut_opening(block, "+X", (1, 2.1), (0.5, 0.25))
    return block


def tub():
    block = api.add_prism([(0, 0), (9, 0), (9, 4), (5, 4), (5, 7), (0, 7)], 3, (10, 5, 0))
    api.extrude(block, api.inset(block, "+Z", 0.3), -2)
    return block


def walls():
    return api.add_walls([(0, 0), (4, 0), (4, 3)], 3, 0.2, (10, 5, 0))


def carved():
    block = api.add_block((4, 4, 2), (10, 5, 0))
    api.split(block, (11, 5, 0.5), (1, 0, 1), keep="BACK")
    api.carve([block], api.add_block((1, 1, 1), (8, 3, 1)))
    return block


def stairs():
    return api.add_stairs(at=(10, 5, 0))


def pose(block, scale=(1, 1, 1), degrees=(0, 0, 0)):
    block.scale, block.rotation_euler = scale, [math.radians(angle) for angle in degrees]
    select(block)
    return drawn_points(block)


def apply_rotation_and_scale():
    bpy.ops.object.transform_apply(location=False)


@pytest.mark.parametrize(
    ("make", "scale", "degrees", "kind"),
    [
        (wall, (1.1, 2, 0.7), (0, 0, 0), "BOX"),
        (wall, (-1, 1, 1), (0, 0, 90), "BOX"),
        (wall, (1, 1, 1), (0, 0, 30), "CONVEX"),
        (room, (0.1, 0.1, 0.1), (90, 0, 180), "BOX"),
        (tub, (2, 2, 0.5), (0, 0, 33), "PRISM"),
        (walls, (-3, 3, 1), (0, 0, 45), "WALLS"),
        (carved, (2, -1.5, 1.2), (0, 0, 90), "BOX"),
        (stairs, (2, 1.5, 1.2), (0, 0, 0), "STAIRS"),
    ],
)
def test_a_block_stays_a_block(make, scale, degrees, kind):
    block = make()
    for name in ("+Z", api.faces(block)[0].name):
        api.set_face_material(block, name, bpy.data.materials.new(name))
    before, paint, count = pose(block, scale, degrees), painted(block), len(api.features(block))
    apply_rotation_and_scale()
    assert api.shape(block).kind == kind and len(api.features(block)) == count and not api.check([block])
    api.rebuild(block)
    assert scenes.same_points(drawn_points(block), before) and painted(block) == approx(paint, rel=1e-4)
    assert block.scale[:] == (1, 1, 1) and block.rotation_euler[:] == (0, 0, 0)


@pytest.mark.parametrize("watched", [True, False])
def test_applied_scale_gives_round_numbers_and_reading_writes_nothing(watched):
    block = wall()
    pose(block, (1.1, 2, 0.7))
    with nullcontext() if watched else scenes.without_setout():
        apply_rotation_and_scale()
        before = scenes.everything()
        door = api.features(block)[0]
        assert (api.size(block), door.size, door.offset) == ((6.6, 0.6, 2.1), (1.1, 1.47), (1.65, 0))
        assert scenes.everything() == before
    with api.preview(block, "EXTRUDE", "+Z") as preview:
        preview.amount = 1
    assert scenes.mesh_bounds(block.data)[1] == approx((3.3, 0.3, 1.05))


@pytest.mark.parametrize(("make", "scale", "degrees"), [(room, (2, 1, 1), (0, 0, 0)), (stairs, (1, 1, 1), (0, 0, 30))])
def test_what_the_features_cannot_describe_is_marked_as_edited(make, scale, degrees):
    block = make()
    pose(block, scale, degrees)
    apply_rotation_and_scale()
    with refused(Reason.MESH_EDITED):
        api.extrude(block, "+Z", 1)
    api.rebuild(block)
    assert np.degrees(block.rotation_euler) == approx(degrees)


def set_origin():
    bpy.context.scene.cursor.location = (1, 2, 3)
    bpy.ops.object.origin_set(type="ORIGIN_CURSOR")


def apply_all():
    bpy.ops.object.transform_apply()


def subdivide(block):
    with scenes.edit_mode(block):
        bpy.ops.mesh.select_all(action="SELECT")
        bpy.ops.mesh.subdivide()


@pytest.mark.parametrize("operator", [apply_all, set_origin])
@pytest.mark.parametrize("story", ["plain", "edited before", "edited after", "by a colleague", "scaled"])
def test_rebuild_leaves_the_block_and_its_child_where_they_are(operator, story, tmp_path):
    api.set_origin(NEAR_SITE)
    block, child = wall(), api.add_block(at=np.add(SITE, 1), name="Child")
    api.set_position(block, SITE)
    api.rotate(block, "Z", 12.3456789)
    scenes.parent(child, block)
    block.scale.x = -2 if story == "scaled" else 1
    select(block)
    before = drawn_points(block)
    if story == "edited before":
        subdivide(block)
    with scenes.without_setout() if story == "by a colleague" else nullcontext():
        operator()
        child_before = drawn_points(child)
        scenes.save(tmp_path / "applied.blend")
    scenes.load(tmp_path / "applied.blend")
    block, child = named("Wall"), named("Child")
    if story == "edited after":
        subdivide(block)
    api.rebuild(block)
    assert scenes.same_points(drawn_points(block), before) and scenes.same_points(drawn_points(child), child_before)
    assert api.position(block) == SITE and api.position(child) == approx(seen_at(child), abs=1e-4, rel=0)


def test_rebuild_keeps_a_later_move_and_the_place_of_a_twin():
    block = wall()
    twin = scenes.copy_of(block, linked=True)
    api.move(twin, (0, 4, 0))
    select(block)
    set_origin()
    api.move(block, (1, 0, 0))
    seen = drawn_points(twin)
    api.rebuild(block)
    assert api.position(block) == (11, 5, 0) and scenes.same_points(drawn_points(twin), seen)


def test_rebuild_discards_a_face_moved_in_edit_mode():
    block = api.add_block(at=(1, 2, 3))
    with scenes.edit_mode(block) as mesh:
        for vertex in mesh.verts:
            vertex.co.z += vertex.co.z > 0
    api.rebuild(block)
    assert (api.position(block), api.size(block)) == ((1, 2, 3), (2, 2, 2))


@pytest.mark.parametrize("operator", [apply_all, set_origin, apply_rotation_and_scale])
def test_l3_a_locked_block_is_put_back(operator):
    block = wall()
    api.rotate(block, "Z", 30)
    block.scale.x = 1.5
    api.lock(block)
    select(block)
    before = scenes.object_state(block)
    operator()
    assert scenes.object_state(block) == before


def test_l3_a_locked_block_that_is_scaled_in_edit_mode_is_reported():
    block = wall()
    api.lock(block)
    with scenes.edit_mode(block) as mesh:
        for vertex in mesh.verts:
            vertex.co *= 2
    assert [problem.kind for problem in api.check([block])] == ["MESH_EDITED"] and api.size(block) == (6, 0.3, 3)
