"""Blender's own operators leave model and scene agreeing, and keep the doubles of what they did not change."""

import math

import bpy
import pytest
from pytest import approx
from setout import api
from setout.api import Reason

from blender import scenes
from blender.scenes import NEAR_SITE, SITE, UNDOABLE, copy_of, load, named, parent, refused, save, seen_at, select

OTHER = (334130.001, 6601240.002, 10.003)


@pytest.fixture(params=[NEAR_SITE, (0, 0, 0)], ids=["near", "far"])
def block(request):
    api.set_origin(request.param)
    block = api.add_block(at=SITE)
    api.rotate(block, (1, 2, 3), 12.3456789)
    select(block)
    return block


def frame(obj):
    return (*api.position(obj), *api.orientation(obj))


def test_a_native_move_is_adopted_along_its_axis_only(block):
    before = frame(block)
    bpy.ops.transform.translate(value=(0, 0, 1))
    assert frame(block) == (*SITE[:2], seen_at(block)[2], *before[3:]) and frame(block)[2] == approx(SITE[2] + 1)


def test_a_native_move_that_is_taken_back_leaves_the_doubles(block):
    before, location = frame(block), block.location.copy()
    bpy.ops.transform.translate(value=(5, 5, 5))
    block.location = location
    scenes.update()
    assert frame(block) == before


def test_a_native_turn_or_scale_keeps_the_position(block):
    bpy.ops.transform.rotate(value=0.5, orient_axis="Z")
    turn = scenes.world_matrix(block)[:3, :3]
    bpy.ops.transform.resize(value=(2, 2, 2))
    assert api.position(block) == SITE and scenes.quaternion_matrix(api.orientation(block)) == approx(turn, abs=1e-6)


def test_a_round_angle_typed_into_blender_is_exact():
    block = api.add_block()
    block.rotation_euler.z = math.radians(90)
    api.move(block, (1, 0, 0), "LOCAL")
    assert api.position(block) == (0, 1, 0)


@pytest.mark.parametrize("colleague", [False, True])
def test_parenting_and_unparenting_keep_the_true_frame(block, colleague, tmp_path):
    holder, before = api.add_block(at=OTHER), frame(block)
    api.rotate(holder, "Z", 33)
    holder.scale = (2, 2, 2)
    if colleague:
        with scenes.without_setout():
            parent(block, holder)
            path = save(tmp_path / "parented.blend")
        load(path)
        block, holder = named("Block"), named("Block.001")
    else:
        parent(block, holder)
    assert frame(block) == approx(before, abs=1e-8)
    api.move(holder, (0.001, 0, 0))
    holder.name = "Renamed"
    select(block)
    bpy.ops.object.parent_clear(type="CLEAR_KEEP_TRANSFORM")
    assert frame(block) == approx((before[0] + 0.001, *before[1:]), abs=1e-8)


def test_a_small_native_move_is_not_taken_for_the_rounding_of_parenting(block):
    bpy.ops.transform.translate(value=(0, 1, 0))
    moved = api.position(block)
    parent(block, api.add_block(at=OTHER))
    assert moved[1] > SITE[1] + 0.5 and api.position(block) == approx(moved, abs=1e-8)


def test_renaming_a_parent_keeps_a_native_move_of_its_child(block):
    holder = api.add_block(at=OTHER)
    parent(block, holder)
    select(block)
    bpy.ops.transform.translate(value=(0, 1, 0))
    moved = api.position(block)
    holder.name = "Renamed"
    scenes.update()
    assert api.position(block) == moved


def test_a_child_parented_far_away_is_drawn_exactly_once_the_origin_is_near():
    block = api.add_block(at=SITE)
    parent(block, api.add_block(at=OTHER))
    api.set_origin(NEAR_SITE)
    assert api.position(block) == approx(SITE, abs=1e-9) and seen_at(block) == approx(SITE, abs=1e-4)


@pytest.mark.parametrize("how", ["clear", "delete"])
def test_a_child_that_blender_lets_jump_is_where_it_lands(block, how):
    child = api.add_block()
    child.parent = api.add_block(at=(*OTHER[:2], 2))
    api.set_position(child, (1, 0, 1), "PARENT")
    select(child if how == "clear" else child.parent)
    bpy.ops.object.parent_clear() if how == "clear" else bpy.ops.object.delete()
    assert child.location[:] == (1, 0, 1) and api.position(child) == seen_at(child)


def test_shift_d_is_independent_and_alt_d_shares_the_solid(block):
    copy, sibling = copy_of(block), copy_of(block, linked=True)
    assert frame(copy) == frame(sibling) == frame(block)
    api.extrude(sibling, "+X", 1)
    api.move(sibling, (1, 0, 0))
    assert [api.volume(each) for each in (block, copy, sibling)] == approx([12, 8, 12])
    assert api.position(block) == SITE and scenes.mesh_volume(copy.data) == approx(8)


def test_a_copy_moved_with_g_outlives_its_original_and_a_reload(block, tmp_path):
    copy = copy_of(block)
    assert copy.session_uid != block.session_uid
    bpy.ops.transform.translate(value=(4, 0, 0))
    left_at = (seen_at(copy)[0], *SITE[1:])
    select(block)
    bpy.ops.object.delete()
    load(save(tmp_path / "copy.blend"))
    (only,) = bpy.data.objects
    assert api.position(only) == left_at and api.extrude(only, "+X", 1) == "+X"


def test_undo_and_redo_bring_back_the_doubles(block):
    scenes.push()
    bpy.ops.setout.move(*UNDOABLE, delta=(0, 0.001, 0))
    bpy.ops.object.delete(*UNDOABLE)
    northings = []
    for step in (bpy.ops.ed.undo, bpy.ops.ed.undo, bpy.ops.ed.redo):
        step()
        northings.append(api.position(named("Block"))[1])
    assert northings == [SITE[1] + 0.001, SITE[1], SITE[1] + 0.001]


def test_a_pasted_block_lands_at_its_true_position(block):
    api.extrude(block, "+X", 1)
    before = frame(block)
    bpy.ops.view3d.copybuffer()
    scenes.start_afresh()
    api.set_origin(OTHER)
    bpy.ops.view3d.pastebuffer()
    pasted = named("Block")
    assert frame(pasted) == before and seen_at(pasted) == approx(SITE, abs=1e-5) and api.volume(pasted) == approx(12)


def test_an_appended_family_lands_at_its_true_positions(block, tmp_path):
    child = api.add_block(at=OTHER, name="Child")
    parent(child, block)
    before, path = [frame(block), frame(child)], save(tmp_path / "library.blend")
    scenes.start_afresh()
    api.add_block()
    api.set_origin(OTHER)
    arrived = scenes.bring_in(path, "Block", "Child")
    assert [frame(obj) for obj in arrived] == before
    assert [seen_at(obj) for obj in arrived] == [approx(SITE, abs=1e-4), approx(OTHER, abs=1e-4)]


def test_a_block_appended_under_an_ordinary_empty_lands_at_its_true_position(tmp_path):
    api.set_origin(NEAR_SITE)
    parent(api.add_block(at=SITE), scenes.empty(location=(1, 2, 3)))
    path = save(tmp_path / "library.blend")
    scenes.start_afresh()
    api.set_origin(OTHER)
    block, _ = scenes.bring_in(path, "Block", "Empty")
    assert api.position(block) == approx(SITE, abs=1e-9) and seen_at(block) == approx(SITE, abs=1e-4)


def test_linked_data_is_read_and_refused_by_name(block, tmp_path):
    origin, path = api.origin(), save(tmp_path / "library.blend")
    scenes.start_afresh()
    api.set_origin(origin)
    (linked,) = scenes.bring_in(path, "Block", link=True)
    assert api.position(linked) == SITE and api.volume(linked) == approx(8)
    for call in (api.lock, api.duplicate, api.rebuild, api.make_plain, lambda obj: api.move(obj, (1, 0, 0))):
        with refused(Reason.LINKED, "'Block'"):
            call(linked)
    with refused(Reason.CANNOT_SHIFT, "'Block' is linked"):
        api.set_origin(OTHER)
    local = linked.make_local()
    api.move(local, (1, 0, 0))
    with refused(Reason.LINKED, "mesh of 'Block'"):
        api.extrude(local, "+X", 1)


def test_an_editable_override_can_be_moved_and_copied_but_not_reshaped(block, tmp_path):
    origin, path = api.origin(), save(tmp_path / "library.blend")
    scenes.start_afresh()
    api.set_origin(origin)
    override = scenes.bring_in(path, "Block", link=True)[0].override_create(remap_local_usages=True)
    override.override_library.is_system_override = True
    with refused(Reason.LINKED, "'Block'"):
        api.move(override, (1, 0, 0))
    override.override_library.is_system_override = False
    api.move(override, (0, 0.001, 0))
    with refused(Reason.LINKED, "mesh of 'Block'"):
        api.extrude(override, "+X", 1)
    assert api.position(api.duplicate(override)) == (SITE[0], SITE[1] + 0.001, SITE[2])
    with refused(Reason.LINKED, "override"):
        api.lock(override)
    api.move(override, (0, 0, 1))
    api.set_origin(OTHER)
    moved = api.position(override)
    load(save(tmp_path / "overridden.blend"))
    assert api.position(bpy.data.objects["Block", None]) == approx(moved, abs=1e-5)


@pytest.mark.parametrize("kind", ["FULL_COPY", "LINK_COPY", "NEW"])
def test_scenes_have_origins_of_their_own_unless_they_share_objects(block, kind):
    first, origin = bpy.context.scene, api.origin()
    bpy.ops.scene.new(type=kind)
    added = api.add_block(at=SITE)
    api.set_origin(OTHER)
    assert [api.position(obj) for obj in bpy.data.objects] == [SITE] * len(bpy.data.objects)
    assert seen_at(added) == approx(SITE, abs=1e-5)
    bpy.context.window.scene = first
    assert api.origin() == (OTHER if kind == "LINK_COPY" else origin)
    assert api.position(block) == SITE and seen_at(block) == approx(SITE, abs=0.25)


def test_a_colleague_without_setout_sees_meshes_and_their_moves_are_picked_up(block, tmp_path):
    api.inset(block, "+Z", 0.5)
    path = save(tmp_path / "shared.blend")
    with scenes.without_setout():
        load(path)
        assert scenes.mesh_volume(named("Block").data) == approx(8) and not named("Block").modifiers
        bpy.ops.transform.translate(value=(0, 0, 2))
        copy_of(named("Block"))
        save(path)
    load(path)
    for obj in (named("Block"), named("Block.001")):
        assert api.position(obj) == (*SITE[:2], approx(SITE[2] + 2))
        api.edit_feature(obj, 1, amount=0.25)
