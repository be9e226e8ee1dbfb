"""Linked groups: making, opening and parting them, and how they stand in the level."""

import bpy
import numpy as np
import pytest
from pytest import approx
from setout import api
from setout.api import Reason
from setout.checks.ledger import Ledger
from setout.host import live
from setout.scene.edit import open_groups
from setout.scene.snapshot import level
from setout.scene.store import groups

from blender.grouped import assert_same, booth, booths, data_names, drawn, member
from blender.scenes import (
    SITE,
    copy_of,
    edit_mode,
    empty,
    load,
    named,
    object_state,
    parent,
    push,
    refused,
    save,
    select,
    start_afresh,
    update,
    without_setout,
)
from blender.test_storeys import two_rooms


def kinds(objects=None):
    return sorted((each.object.name, each.kind) for each in api.check(objects))


@pytest.mark.parametrize("origin", [(0, 0, 0), SITE])
def test_grouping_and_ungrouping_move_nothing(origin):
    api.set_origin(origin)
    wall, lamp = (
        api.add_block(at=np.add(origin, (0.1, 0.2, 1))),
        bpy.data.objects.new("Lamp", bpy.data.lights.new("Lamp", "SPOT")),
    )
    bpy.context.scene.collection.objects.link(lamp)
    lamp.location, child = (1, 2, 3), api.add_wedge(at=np.add(origin, (3, 0, 1)))
    api.rotate(wall, "Z", 20)
    parent(child, wall)
    objects, before = [wall, lamp, child], drawn()
    places = [api.position(obj) for obj in objects]
    copy = api.make_group(objects, "Stall")
    assert bpy.context.scene.objects[:] == [copy]
    assert_same(drawn(), before)
    assert set(api.ungroup(copy)) == set(objects) and child.parent == wall and not bpy.data.collections
    assert np.abs(np.subtract([api.position(obj) for obj in objects], places)).max() < 1e-8


@pytest.mark.parametrize("which", range(3))
def test_k2_opening_and_closing_any_copy_changes_nothing(which):
    api.set_origin(SITE)
    copy = booths(SITE)[which]
    own = copy.instance_collection.objects[:]
    before, shown, names = list(map(object_state, own)), drawn(), data_names()
    with api.edit_group(copy) as members:
        assert set(members) == set(own) and all(obj.visible_get() for obj in members)
        assert_same(drawn(), shown)
    assert (list(map(object_state, own)), data_names()) == (before, names)


def test_k2_a_block_added_to_a_mirrored_copy_keeps_its_features_and_a_scale_of_1():
    *_, mirrored = booths()
    with api.edit_group(mirrored):
        screen = api.add_block((2, 0.2, 2), (-10, 3, 1))
        api.cut_opening(screen, "-Y", (0.2, 0.2), (0.5, 0.5))
        shown = drawn()
    assert_same(drawn(), shown)
    assert screen.scale[:] == (1, 1, 1) and len(api.features(screen)) == 1 and len(shown) == 9


@pytest.mark.parametrize("name", ["a.blend", "a.setout"])
def test_k2_a_file_written_meanwhile_has_it_at_a_scale_of_1_too(tmp_path, name):
    *_, mirrored = booths()
    with api.edit_group(mirrored):
        screen = api.add_block((2, 0.2, 2), (-10, 3, 1), "Screen")
        api.cut_opening(screen, "-Y", (0.2, 0.2), (0.5, 0.5))
        if name == "a.blend":
            screen.modifiers.new("Row", "ARRAY").relative_offset_displace = (1.5, 0, 0)
        shown, before = drawn(), (object_state(screen), screen.data.name, len(bpy.data.meshes))
        save(tmp_path / name, copy=True) if name == "a.blend" else api.export(tmp_path / name)
        assert (object_state(screen), screen.data.name, len(bpy.data.meshes)) == before
        assert_same(drawn(), shown)
    start_afresh()
    (load if name == "a.blend" else api.load)(tmp_path / name)
    assert_same(drawn(), shown)
    assert named("Screen").scale[:] == (1, 1, 1) and len(api.features(named("Screen"))) == 1


def test_k1_groups_nest_and_open_one_inside_the_other():
    first, turned, mirrored = booths()
    row = api.make_group([first, turned], "Row")
    (other,) = api.reflect([row], (0, 10, 0), (0, 1, 0))
    with api.edit_group(other), api.edit_group(turned) as members:
        api.move(member(members, "Counter"), (0, 0, 5))
        shown = drawn()
        assert len(groups.opened()) == 2
    assert_same(drawn(), shown)
    assert sorted(round(each[:, 2].min(), 4) for each in shown) == [0] * 5 + [5] * 5
    assert [each.instance_collection for each in api.ungroup(other)] == [mirrored.instance_collection] * 2
    assert_same(drawn(), shown)


def test_a_group_made_inside_a_mirrored_copy_has_no_negative_scale():
    mirrored = booths()[2]
    with api.edit_group(mirrored) as members:
        parts = [member(members, "Counter"), api.add_wedge(at=(-10, 3, 1))]
        shown, inner = drawn(), api.make_group(parts)
        assert_same(drawn(), shown)
    assert_same(drawn(), shown)
    assert {obj.scale[:] for obj in (*parts, inner)} == {(1, 1, 1)}
    with api.edit_group(mirrored):
        parts = api.ungroup(inner)
    assert_same(drawn(), shown)
    assert {obj.scale[:] for obj in parts} == {(1, 1, 1)}


def test_k2_blenders_own_edits_inside_reach_every_copy(tmp_path):
    mirrored = booths()[2]
    with api.edit_group(mirrored) as members:
        select(member(members, "Counter"))
        bpy.ops.object.duplicate()
        bpy.ops.transform.translate(value=(0, -3, 0))
        bpy.ops.mesh.primitive_cone_add(location=(-10, 5, 1), rotation=(0.3, 0.2, 0.1))
        select(member(members, "Wall"), bpy.context.object)
        bpy.ops.object.parent_set()
        bpy.context.view_layer.active_layer_collection = bpy.context.view_layer.layer_collection
        select(api.add_wedge(at=(-10, 8, 1)))
        shown = drawn()
        with edit_mode(bpy.context.object):
            save(tmp_path / "editing.blend", copy=True)
        assert_same(drawn(), shown)
    assert len(shown) == 15
    assert_same(drawn(), shown)
    load(tmp_path / "editing.blend")
    assert_same(drawn(), shown)
    assert kinds() == []


@pytest.mark.parametrize("which", [1, 2])
@pytest.mark.parametrize("is_new", [False, True])
def test_k2_a_preview_outlasts_a_save_and_an_export_and_is_in_neither(tmp_path, is_new, which):
    with api.edit_group(booths()[which]) as members:
        block = api.add_block((1, 1, 1), (-10, 3, 1)) if is_new else member(members, "Counter")
        before = drawn()
        with api.preview(block, "EXTRUDE", "+X") as preview:
            preview.amount = 1
            shown = drawn()
            save(tmp_path / "a.blend", copy=True)
            api.export(tmp_path / "a.setout")
            assert_same(drawn(), shown)
            preview.apply()
    assert_same(drawn(), shown)
    load(tmp_path / "a.blend")
    assert_same(drawn(), before)


def test_another_scene_is_not_in_the_open_group_and_disabling_setout_closes_it():
    copy, other = booth(), bpy.data.scenes.new("Other")
    names = data_names()
    open_groups.open_copy(copy)
    with bpy.context.temp_override(scene=other, view_layer=other.view_layers[0]):
        assert groups.within_reach() is None
    with without_setout():
        assert data_names() == names and len(drawn()) == 2


def test_a_group_cannot_contain_itself_nor_nest_without_end():
    first, turned, mirrored = booths()
    outer = api.make_group([turned])
    for looped in (mirrored, outer):
        with refused(Reason.BAD_VALUE, "cannot contain itself"):
            api.add_to_group(first, [looped])
    with pytest.raises(api.SetoutError, match="cannot contain itself"), api.edit_group(first):
        open_groups.move_to([mirrored], bpy.context.collection)
    assert len(drawn()) == 6 and not groups.opened()
    for _ in range(4):
        outer = api.make_group([outer])
    with refused(Reason.OVER_LIMIT, "6 deep"):
        api.make_group([outer])
    with api.edit_group(first):
        assert len(drawn()) == 6


def test_objects_move_in_and_out_and_the_pivot_is_set_with_nothing_seen_to_move():
    first, _, mirrored = booths()
    stool = api.add_wedge(at=(-9, 2, 0.5))
    (own,) = (each for each in drawn() if len(each) == 6)
    api.add_to_group(mirrored, [stool])
    shown = drawn()
    assert len(shown) == 9
    api.set_group_pivot(first, (-2, 0.1, 0))
    assert (api.position(first), api.position(mirrored)) == ((-2, 0.1, 0), (-8, 0.1, 0))
    assert_same(drawn(), shown)
    with api.edit_group(mirrored):
        api.remove_from_group([stool])
    assert_same([each for each in drawn() if len(each) == 6], [own])
    assert (stool.parent, stool.scale[:], api.position(stool)) == (None, (1, 1, 1), (-9, 2, 0.5))


def test_a_unique_copy_and_a_twin_outside_go_their_own_way():
    block = api.add_block()
    twin = copy_of(block, linked=True)
    first = api.make_group([block])
    other = api.duplicate(first)
    api.make_unique(other)
    api.resize(twin, (3, 3, 3))
    with api.edit_group(other) as (own,):
        api.resize(own, (4, 4, 4))
    assert sorted(np.ptp(each) for each in drawn()) == [2, 3, 4]


def test_animated_and_hidden_objects_and_cutters_stay_as_they_were():
    wall, cutter, door = (
        api.add_block((4, 1, 3), (9, 0, 0)),
        api.add_block((1, 2, 1), (9, 0, 0)),
        api.add_block(at=(5, 5, 5)),
    )
    wall.modifiers.new("Cut", "BOOLEAN").object = cutter
    cutter.hide_set(True)
    door.keyframe_insert("location", frame=1)
    with refused(Reason.BAD_VALUE, "Keep the two together"):
        api.make_group([wall])
    before = drawn()
    copy = api.make_group([wall, cutter, door])
    bpy.context.scene.frame_set(5)
    assert_same(drawn(), before)
    api.make_unique(other := api.repeat([copy], 1, (0, 0, 10))[0])
    api.ungroup(other)
    bpy.context.scene.frame_set(9)
    assert_same(drawn(), [*before, *(np.add(each, (0, 0, 10)) for each in before)])


def test_k2_saving_and_undoing_while_it_is_open_lose_and_double_nothing(tmp_path):
    copy = booths()[2]
    names = data_names()
    push()
    open_groups.open_copy(copy)
    select(named("Counter"))
    push()
    api.move(named("Counter"), (0, 0, 1))
    push()
    moved = drawn()
    save(tmp_path / "open.blend", copy=True)
    assert groups.is_open(copy) and bpy.context.selected_objects == [named("Counter")]
    with bpy.data.libraries.load(str(tmp_path / "open.blend")) as (held, _):
        assert {kind: sorted(getattr(held, kind)) for kind in names} == names
    bpy.ops.ed.undo()
    assert len(groups.opened()) == 1 and len(drawn()) == 6
    bpy.ops.ed.undo()
    assert data_names() == names
    load(tmp_path / "open.blend")
    assert_same(drawn(), moved)


def test_the_origin_can_move_while_it_is_open_and_a_deleted_stage_loses_nothing():
    copy = booths()[1]
    before = drawn()
    with api.edit_group(copy):
        api.set_origin((100, 0, 0))
        assert_same([np.add(each, (100, 0, 0)) for each in drawn()], before)
        bpy.data.collections.remove(groups.opened()[0].stage)
    assert_same([np.add(each, (100, 0, 0)) for each in drawn()], before)


def test_k3_a_level_edit_takes_a_copy_whole_and_never_cuts_it():
    first = booth()
    lining, before = api.add_block((4, 0.1, 3), (0, 0.15, 1.5)), drawn()
    for objects in ([first], [first, lining]):
        with refused(Reason.GROUPED, "'Booth'", "Open the group, or make it unique"):
            api.cut_through(objects, (-1, -3, 1.05), (0, 1, 0), (0.9, 2.1))
    cutter = api.add_block(at=(0, 0, 1))
    for edit in (lambda: api.carve([first, lining], cutter), lambda: api.split(first, (0, 0, 0), (1, 0, 0))):
        with refused(Reason.GROUPED):
            edit()
    bpy.data.objects.remove(cutter)
    assert_same(drawn(), before)
    api.stretch([first, lining], (-1, 0, 0), (1, 0, 0), 2)
    assert api.size(lining)[0] == 6 and api.position(first)[0] == 2
    assert sorted(round(np.ptp(each[:, 0]), 4) for each in drawn()) == [1, 4, 6]


def test_a_door_through_a_copy_and_a_block_is_not_edited_from_outside():
    wall, lining = api.add_block((4, 0.2, 3), (0, 0, 1.5)), api.add_block((4, 0.1, 3), (0, 0.15, 1.5))
    api.cut_through([wall, lining], (0, -3, 1.05), (0, 1, 0), (0.9, 2.1))
    api.make_group([wall])
    with refused(Reason.GROUPED):
        api.edit_openings(api.openings([lining]), width=1.2)
    with refused(Reason.GROUPED):
        api.edit_feature(lining, 1, size=(1.2, 2.1))


def test_k3_the_doors_of_copies_are_listed_and_edited_only_from_inside():
    wall = api.add_block((4, 0.2, 3), (0, 0, 1.5))
    api.cut_through([wall], (1, -3, 1.05), (0, 1, 0), (0.9, 2.1))
    first = api.make_group([wall])
    (image,) = api.reflect([first], (5, 0, 0), (1, 0, 0))
    outer = api.make_group([image])
    assert {(each.object, each.center) for each in api.openings()} == {(first, (1, 0, 1.05)), (outer, (9, 0, 1.05))}
    for edit in (lambda found: api.edit_openings(found, width=1.2), api.remove_openings):
        with refused(Reason.GROUPED, "Open the group"):
            edit(api.openings())
    with api.edit_group(first):
        api.edit_openings(api.openings(), width=1.2)
    assert [each.width for each in api.openings([outer], "DOOR")] == [1.2]


def test_k3_problems_see_into_copies_and_the_list_keeps_up():
    first, turned, _ = booths()
    ledger = Ledger()

    def listed():
        list(ledger.catching_up(level.current()))
        found = sorted((each.object.name, each.kind) for own in ledger.problems.values() for each in own)
        assert found == kinds()
        return found

    with api.edit_group(first) as members:
        api.cut_through(members, (-1, -3, 1.05), (0, 1, 0), (0.9, 2.1))
    assert listed() == []
    plug = api.add_block((1.2, 0.1, 3), (-1, 0.15, 1.5), "Plug")
    assert listed() == [("Booth", "BLOCKED_OPENING")] and "'Plug'" in api.check()[0].message
    api.move(plug, (0, 5, 0))
    double = api.duplicate(turned)
    assert listed() == [(double.name, "DUPLICATE")]
    bpy.data.objects.remove(double)
    with api.edit_group(turned) as members:
        member(members, "Counter").data.vertices[0].co.z -= 0.3
    assert listed() == [("Booth", "MESH_EDITED")]
    bpy.data.objects.remove(first)
    assert listed() == [(turned.name, "MESH_EDITED")]


def test_k3_the_walk_has_the_markers_and_walls_of_each_copy():
    storey = two_rooms()
    flat = api.make_group([storey, api.add_marker("START", (1, 1, 0)), api.add_marker("GOAL", (6, 1, 0))], "Flat")
    api.reflect([flat], (-5, 0, 0), (1, 0, 0), copy=False)
    assert [each.member.shown.position for each in level.current().marked("START")] == [(-11, 1, 0)]
    with api.edit_group(flat):
        api.remove_openings(api.openings([storey]))
    assert kinds() == [("Flat", "UNREACHABLE")]
    with api.edit_group(flat):
        api.add_door(storey, (-13, 2))
    assert kinds() == [] and api.walk((-11, 1, 0), [(-16, 1, 0)], [flat])[0].reached


def test_a_building_in_a_mirrored_copy_is_edited_as_it_stands():
    def building(sign):
        ground = api.add_storey(
            [(0, 0, 8 * sign, 0, 0.2), (8 * sign, 0, 8 * sign, 5, 0.2), (8 * sign, 5, 0, 5, 0.2), (0, 5, 0, 0, 0.2)]
        )
        return [ground, api.add_storey(on=ground)]

    def edit(ground, upper):
        api.draw_stairs(ground, [(-1.5, 1), (-6.5, 1)])
        api.draw_walls(upper, [(-3, 2.5), (-3, 5)], align="LEFT")
        api.add_window(upper, (-2, 0))
        api.move_wall(ground, (-8, 3), (-1, 0))
        api.edit_shape(ground, height=3)
        api.roof(upper, gables=[(0, 2)])
        return drawn()

    plain = edit(*building(-1))
    start_afresh()
    copy = api.make_group(storeys := building(1))
    api.reflect([copy], (0, 0, 0), (1, 0, 0), copy=False)
    with api.edit_group(copy):
        assert_same(edit(*storeys), plain)
    assert kinds() == []
    api.ungroup(copy)
    assert_same(drawn(), plain)
    assert kinds() == [] and {obj.scale[:] for obj in storeys} == {(1, 1, 1)}


@pytest.mark.parametrize("link", [False, True])
@pytest.mark.parametrize("home", [(0, 0, 0), (SITE[0] + 40, SITE[1], 0)])
def test_a_group_from_another_file_stands_where_it_is_put(tmp_path, home, link):
    api.set_origin(home)
    select(booth(np.add(home, (7, 7, 0))))
    bpy.ops.setout.mark_group_asset()
    shape = [each - bpy.context.object.location[:] for each in drawn()]
    in_group = api.position(named("Wall"))
    save(tmp_path / "kit.blend")
    start_afresh()
    api.set_origin(SITE)
    with bpy.data.libraries.load(str(tmp_path / "kit.blend"), assets_only=True) as (held, _):
        assert held.collections == ["Booth"]
    bpy.context.scene.cursor.location = (3, 4, 0)
    bring = bpy.ops.wm.link if link else bpy.ops.wm.append
    bring(directory=str(tmp_path / "kit.blend" / "Collection"), filename="Booth", instance_collections=True)
    (copy,) = bpy.context.scene.objects
    shown = [each + copy.location[:] for each in shape]
    assert_same(drawn(), shown)
    select(copy)
    assert live.world.link().is_read_only == link and kinds() == []
    if link:
        with refused(Reason.LINKED, "read-only"):
            api.edit_group(copy)
        api.make_unique(copy)
    with api.edit_group(copy) as members:
        assert api.position(member(members, "Wall")) == approx(np.add(api.position(copy), in_group), abs=1e-8)
        api.extrude(member(members, "Wall"), "+Z", 1)
    api.set_origin(np.add(SITE, (0, 0, 1)))
    api.ungroup(copy)
    assert max(each[:, 2].max() for each in drawn()) == 3


def test_a_kit_made_without_setout_opens_around_its_own_offset():
    kit, block = bpy.data.collections.new("Kit"), api.add_block(at=(5, 0, 1))
    kit.instance_offset = (5, 0, 0)
    copy = empty("Copy", instance_type="COLLECTION", instance_collection=kit, location=(0, 9, 0), scale=(-2, 2, 2))
    kit.objects.link(block)
    with refused(Reason.BAD_VALUE, "also in"):
        api.edit_group(copy)
    bpy.context.scene.collection.objects.unlink(block)
    other = api.repeat([copy], 1, (20, 0, 0))[0]
    with api.edit_group(copy):
        assert api.position(block) == (0, 9, 2)
        api.add_wedge(at=(3, 3, 3))
        shown = drawn()
    assert_same(drawn(), shown)
    api.ungroup(other)
    assert_same(drawn(), shown)
    copy.scale.z = 0
    update()
    with refused(Reason.BAD_VALUE, "scaled to nothing"):
        api.edit_group(copy)


def test_k2_an_unevenly_scaled_copy_opens_and_ungroups_with_nothing_seen_to_move():
    _, turned, _ = booths()
    turned.scale = (2, -1, 0.5)
    before = drawn()
    with api.edit_group(turned):
        assert_same(drawn(), before)
        api.add_wedge(at=(10, 3, 1))
        shown = drawn()
    assert_same(drawn(), shown)
    with api.edit_group(turned):
        assert_same(drawn(), shown)
    api.ungroup(turned)
    assert_same(drawn(), shown)


def test_the_link_is_counted_for_copies_and_twins():
    block = api.add_block(name="Post")
    twin = copy_of(block, linked=True)
    for obj, text, others in ((booths()[1], "Booth, 2 of 3", 2), (twin, "Post, 2 of 2", 1)):
        select(obj)
        assert live.world.link().text == text and len(live.world.linked_boxes()) == others
