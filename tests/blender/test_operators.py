"""The operators' `execute`, and the sidebar's exact fields."""

import math

import bpy
import pytest
from pytest import approx
from setout import api
from setout.host import live

from blender.scenes import NEAR_SITE, SITE, UNDOABLE, everything, load, mesh_volume, named, push, save, select

ops = bpy.ops.setout


@pytest.fixture
def block():
    push()
    ops.add_block(*UNDOABLE)
    return named("Block")


@pytest.fixture
def fields():
    return bpy.context.window_manager.setout_fields


@pytest.mark.parametrize(
    ("name", "values", "volume"),
    [
        ("extrude", {"face": "+Z", "amount": 0.1}, 8.4),
        ("extrude", {"amount": -0.5}, 6),
        ("inset", {"face": "+Z", "amount": 0.5}, 8),
        ("bevel", {"face": "+Z", "amount": 0.25}, 7.7708333333),
        ("bevel", {"amount": 0.25}, 7.3333333333),
        ("opening", {"face": "-Y", "size": (1, 1), "offset": (0.5, 0.5)}, 6),
        ("opening", {"face": "-Y", "size": (1, 1), "offset": (0.5, 0.5), "amount": 0.5}, 8.5),
        ("hollow", {"amount": 0.5}, 7),
    ],
)
def test_an_executed_operation_commits_one_feature_in_one_undo_step(block, name, values, volume):
    assert getattr(ops, name)(*UNDOABLE, **values) == {"FINISHED"}
    assert [feature.amount for feature in api.features(block)] == [values.get("amount")]
    assert api.volume(block) == approx(volume, abs=1e-9) and mesh_volume(block.data) == approx(volume, abs=1e-5)
    bpy.ops.ed.undo()
    assert api.features(named("Block")) == [] and mesh_volume(named("Block").data) == approx(8)
    bpy.ops.ed.redo()
    assert mesh_volume(named("Block").data) == approx(volume, abs=1e-5)


def test_f11_the_resulting_face_is_the_next_operations(block):
    ops.inset(face="+Z", amount=0.5)
    ops.extrude(amount=1)
    assert api.volume(block) == approx(9)


@pytest.mark.parametrize("name", ["move", "rotate", "extrude", "inset", "bevel", "hollow", "unlock"])
def test_an_operator_that_changes_nothing_pushes_no_step(block, name):
    assert getattr(ops, name)(*UNDOABLE) == {"CANCELLED"}
    bpy.ops.ed.undo()
    assert not bpy.data.objects


@pytest.mark.parametrize(("values", "words"), [({"face": "+X", "amount": -2}, ""), ({"face": "Top"}, "no face 'Top'")])
def test_a_refused_operator_reports_and_leaves_nothing_behind(block, values, words):
    before = everything()
    with pytest.raises(RuntimeError, match=f"^Error: .*{words}"):
        ops.extrude(*UNDOABLE, **values)
    assert everything() == before and live.state.operation is None
    bpy.ops.ed.undo()
    assert not bpy.data.objects


@pytest.mark.parametrize("kind", ["block", "prism", "wedge", "cylinder", "stairs"])
def test_a_shape_is_added_at_the_cursor_and_selected(kind):
    api.set_origin(SITE)
    bpy.context.scene.cursor.location = (0.1, 0, 0)
    getattr(ops, f"add_{kind}")()
    added = bpy.context.object
    assert added.select_get() and api.position(added) == (SITE[0] + 0.1, *SITE[1:])
    assert mesh_volume(added.data) == approx(api.volume(added), abs=1e-5)


def test_m6_a_child_of_a_moving_parent_moves_once(block):
    child = api.add_block(at=(1, 0, 0))
    child.parent = block
    select(child, block)
    ops.move(delta=(0, 1, 0), selection=True)
    ops.rotate(angle=math.pi / 2, selection=True)
    assert api.position(child) == (0, 2, 0) and api.position(child, "PARENT") == (1, 0, 0)


def test_typed_map_coordinates_stay_the_same_doubles_throughout(block, fields, tmp_path):
    fields.position_x, fields.position_y = "334123.456", "6 601 234,567"
    load(save(tmp_path / "site.blend"))
    fields = bpy.context.window_manager.setout_fields
    fields.origin_x, fields.origin_y = "334 km", "6601000"
    assert api.origin() == NEAR_SITE and api.position(named("Block")) == (*SITE[:2], 0)
    assert (fields.position_x, fields.position_y) == ("334123.456 m", "6601234.567 m")


def test_a_field_pushes_one_step_and_none_for_the_same_value(block, fields):
    fields.size_x = "3ft 4in"
    fields.size_x = fields.size_x
    assert api.size(block) == (1.016, 2, 2)
    bpy.ops.ed.undo()
    assert api.size(named("Block")) == (2, 2, 2)


@pytest.mark.parametrize("text", ["", "nan", "1/0", "len([1])", "1,500", "-1"])
def test_a_refused_text_says_why_and_changes_nothing(block, fields, text):
    before = everything()
    fields.size_x = text
    assert everything() == before and live.field_message and fields.size_x == "2 m"


def test_a_field_shows_what_blender_has_just_changed(block, fields):
    assert fields.position_x == "0 m"
    bpy.ops.transform.translate(value=(1.5, 0, 0))
    assert fields.position_x == "1.5 m"


def test_f9_amount_and_position_fields_end_in_the_one_step_of_apply(block, fields):
    live.state.open_operation("EXTRUDE")
    fields.amount, fields.position_z = "123 mm", "1"
    ops.apply(*UNDOABLE)
    assert (api.features(block)[0].amount, api.position(block)) == (0.123, (0, 0, 1))
    bpy.ops.ed.undo()
    assert (api.features(named("Block")), api.position(named("Block"))) == ([], (0, 0, 0))


def test_in_a_millimetre_scene_lengths_are_scene_units(fields):
    units = bpy.context.scene.unit_settings
    units.scale_length, units.length_unit = 0.001, "MILLIMETERS"
    ops.add_block()
    fields.position_x, fields.position_y = "1.5 m", "250"
    assert api.position(named("Block")) == (1500, 250, 0) and api.size(named("Block")) == (2000, 2000, 2000)
    assert (fields.position_x, api.parse_length("1in"), api.format_length(25.4)) == ("1500 mm", 25.4, "25.4 mm")
