"""However an object hangs, Setout and Blender's `matrix_world` agree on where it is and where it goes."""

import math

import bpy
import numpy as np
import pytest
from pytest import approx
from setout import api
from setout.api import Reason
from setout.scene.transform import keyframes

from blender.scenes import NEAR_SITE, SITE, empty, refused, seen_at, select, turn_matrix, update, world_matrix

TURNED = {"location": (1, 2, 3), "rotation_euler": (0.3, -0.7, 1.1)}


def armature(block, *, relative=False):
    bpy.ops.object.armature_add(location=(1, 2, 3), rotation=(0.2, 0.3, 0.4))
    rig = bpy.context.object
    bone = rig.pose.bones[0]
    bone.location, bone.rotation_quaternion, bone.scale = (0.5, 0, 1), (0.8, 0.6, 0, 0), (2, 2, 2)
    bone.bone.use_relative_parent = relative
    block.parent, block.parent_type, block.parent_bone = rig, "BONE", bone.name


def with_deltas(block):
    block.delta_location, block.delta_scale = (1, 2, 3), (2, 2, 2)
    block.delta_rotation_euler, block.delta_rotation_quaternion = (0.1, 0.2, 0.3), (0.6, 0, 0.8, 0)


def with_inverse(block):
    block.parent = empty(**TURNED, scale=(2, 2, 2))
    block.matrix_parent_inverse = empty(location=(3, 1, 0), rotation_euler=(1, 0, 0.5)).matrix_basis
    with_deltas(block)


def on_vertices(block):
    holder = api.add_block(at=NEAR_SITE)
    api.rotate(holder, "X", 30)
    block.parent, block.parent_type, block.parent_vertices = holder, "VERTEX_3", (0, 1, 2)


HANGINGS = {
    "root": lambda block: None,
    "deltas": with_deltas,
    "mirrored": lambda block: setattr(block, "scale", (-1, 2, 3)),
    "scaled parent": lambda block: setattr(block, "parent", empty(**TURNED, scale=(3, 3, 3))),
    "mirrored parent": lambda block: setattr(block, "parent", empty(**TURNED, scale=(-2, 2, 2))),
    "parent inverse": with_inverse,
    "bone": armature,
    "relative bone": lambda block: armature(block, relative=True),
    "vertices": on_vertices,
    "child of": lambda block: setattr(block.constraints.new("CHILD_OF"), "target", empty(**TURNED)),
}


@pytest.mark.parametrize("mode", ["XYZ", "ZXY", "YZX", "QUATERNION", "AXIS_ANGLE"])
@pytest.mark.parametrize("hanging", HANGINGS)
def test_moves_and_turns_show_in_blender_as_asked(hanging, mode):
    api.set_origin(NEAR_SITE)
    block = api.add_block(at=np.add(NEAR_SITE, (0.5, -1, 2)))
    block.rotation_euler = (0.4, 0.5, 0.6)
    block.rotation_mode = mode
    HANGINGS[hanging](block)
    expected, scale = world_matrix(block), block.scale[:]
    assert api.position(block) == approx(seen_at(block), abs=2e-5)

    api.move(block, (1, -2, 0.5))
    expected[:3, 3] += (1, -2, 0.5)
    assert world_matrix(block) == approx(expected, abs=2e-5)

    api.rotate(block, "Y", 70, pivot=NEAR_SITE)
    expected[:3] = turn_matrix("Y", 70) @ expected[:3]
    assert world_matrix(block) == approx(expected, abs=2e-5)

    api.set_position(block, np.add(NEAR_SITE, 4))
    assert world_matrix(block)[:3, 3] == approx((4, 4, 4), abs=2e-5)
    assert (block.rotation_mode, block.scale[:]) == (mode, scale)


def test_a_local_turn_and_move_use_the_objects_own_axes():
    block = api.add_block()
    block.parent = empty(**TURNED, scale=(2, 2, 2))
    before = world_matrix(block)
    api.move(block, (1, 0, 0), "LOCAL")
    api.rotate(block, "X", 40, "LOCAL")
    assert world_matrix(block)[:3, :3] == approx(before[:3, :3] @ turn_matrix("X", 40), abs=1e-5)
    assert world_matrix(block)[:3, 3] == approx(before[:3, 3] + before[:3, 0] / 2, abs=1e-5)


def test_m1_a_move_goes_through_the_parents_whole_linear_part():
    child = api.add_block(at=(1, 0, 0))
    child.parent = empty(rotation_euler=(0, 0, math.pi / 2), scale=(2, 2, 2))
    api.move(child, (1, 0, 0))
    assert (api.position(child), api.position(child, "PARENT")) == ((1, 2, 0), (1, -0.5, 0))


def test_m1_a_millimetre_under_a_far_parent_is_not_rounded():
    child = api.add_block(at=(1, 0, 0))
    child.parent = api.add_block(at=(1e9, 0, 0))
    api.move(child, (0.001, 0, 0))
    assert api.position(child, "PARENT") == approx((1.001, 0, 0), abs=1e-12)


def test_m2_under_an_unevenly_scaled_parent_only_the_rotation_changes():
    child = api.add_block(at=(1, 0, 0))
    child.parent = empty(scale=(2, 1, 1))
    api.rotate(child, "Z", 45)
    assert (child.location[:], child.scale[:]) == ((1, 0, 0), (1, 1, 1))
    assert child.rotation_euler[:] == approx((0, 0, math.pi / 4))


def test_a_flattened_parent_is_refused():
    child = api.add_block()
    child.parent = empty(scale=(1, 0, 1))
    with refused(Reason.FLAT_PARENT):
        api.move(child, (0, 1, 0))


def test_euler_angles_count_on_past_half_a_turn():
    block = api.add_block()
    for _ in range(5):
        api.rotate(block, "Z", 80)
    assert block.rotation_euler[:] == approx((0, 0, math.radians(400)))


def test_a_constraint_that_would_defeat_an_edit_is_named():
    block = api.add_block()
    constraint = block.constraints.new("COPY_LOCATION")
    constraint.name, constraint.target = "Follow", empty(location=(1, 2, 3))
    with refused(Reason.CONTROLLED, "'Follow'", "'Block'"):
        api.move(block, (1, 0, 0))
    api.rotate(block, "Z", 90)
    assert api.position(block) == (1, 2, 3)
    constraint.enabled = False
    api.move(block, (1, 0, 0))
    assert seen_at(block) == (1, 0, 0)


def test_a_driver_is_refused_on_its_own_axis_only():
    block = api.add_block()
    block.driver_add("location", 0).driver.expression = "2"
    block.driver_add("rotation_euler", 2).driver.expression = "0"
    update()
    with refused(Reason.CONTROLLED, "driver", "location", "'Block'"):
        api.move(block, (1, 0, 0))
    with refused(Reason.CONTROLLED, "driver", "rotation"):
        api.rotate(block, "Z", 10)
    api.move(block, (0, 1, 0))
    assert seen_at(block) == api.position(block) == (2, 1, 0)


def test_playback_is_followed_and_does_not_damage_the_doubles():
    api.set_origin(NEAR_SITE)
    block, scene = api.add_block(at=NEAR_SITE), bpy.context.scene
    block.keyframe_insert("location", frame=1)
    api.set_position(block, SITE)
    block.keyframe_insert("location", frame=10)
    stored = block["setout"].to_dict()
    for frame in range(1, 11):
        scene.frame_set(frame)
        assert api.position(block) == approx(seen_at(block), abs=1e-4)
    assert api.position(block) == SITE and block["setout"].to_dict() == stored


def keys(obj):
    return {
        (curve.data_path, curve.array_index): [point.co[:] for point in curve.keyframe_points]
        for curve in keyframes.curves(obj)
    }


@pytest.mark.parametrize("auto", [False, True])
def test_auto_keying_records_a_move_as_it_does_a_native_one(auto, monkeypatch):
    monkeypatch.setattr(bpy.context.preferences.edit, "use_keyframe_insert_available", False)
    ours, native = api.add_block(), api.add_block()
    bpy.context.scene.tool_settings.use_keyframe_insert_auto = auto
    for frame in (1, 10):
        bpy.context.scene.frame_set(frame)
        select(ours)
        bpy.ops.setout.move(delta=(1, 0, 0))
        select(native)
        bpy.ops.transform.translate(value=(1, 0, 0))
    assert keys(ours) == keys(native)
    assert keys(ours).get(("location", 0)) == ([(1, 1), (10, 2)] if auto else None)
