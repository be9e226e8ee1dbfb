"""What the sidebar's fields and rows read, and what typing into them does."""

import bpy
import pytest
from pytest import approx
from setout import api
from setout.host import feature_rows, live
from setout.ui.fields import POINT_ROWS

from blender.scenes import NEAR_SITE, SITE, everything, named, push, select

SQUARE = [(0, 0), (8, 0), (8, 5), (0, 5)]
COURT = [(2, 2), (4, 2), (4, 3), (2, 3)]


@pytest.fixture
def fields():
    return bpy.context.window_manager.setout_fields


def chosen(obj):
    select(obj)
    push()
    return obj


def span(obj, axis):
    bpy.context.view_layer.update()
    values = [(obj.matrix_world @ vertex.co)[axis] for vertex in obj.data.vertices]
    return approx((min(values), max(values)), abs=1e-5)


def room():
    block = api.add_block((6, 4, 3), (0, 0, 1.5), "Room")
    api.hollow(block, 0.25)
    return block


@pytest.mark.parametrize("add", [api.add_block, api.add_stairs, lambda: api.add_prism(SQUARE, 2)])
def test_n1_a_greater_height_keeps_the_base_and_the_children_in_one_step(fields, add):
    api.set_origin(NEAR_SITE)
    block, child = add(), api.add_block(name="Child")
    api.set_position(block, SITE)
    child.parent = block
    name, base, place = chosen(block).name, span(block, 2).expected[0], api.position(child)
    fields.size_z = "3.5"
    assert span(block, 2) == (base, base + 3.5) and api.position(child) == approx(place, abs=1e-9)
    bpy.ops.ed.undo()
    assert api.size(named(name))[2] == 2 and api.position(named(name)) == SITE


def test_a_block_that_lies_on_its_side_keeps_standing_on_it(fields):
    block = api.add_block((1, 2, 3), (0, 0, 1))
    api.rotate(block, "X", -90)
    chosen(block)
    fields.size_y, fields.size_x = "5", "3"
    assert span(block, 2) == (0, 5) and span(block, 0) == (-1.5, 1.5)


def test_n2_walls_that_are_made_taller_are_still_four_walls(fields):
    walls = api.add_block((10, 8, 2.8))
    api.extrude(walls, api.inset(walls, "+Z", 0.3), -2.8)
    chosen(walls)
    fields.size_z = "3.5"
    assert api.volume(walls) == approx(36.54) and not live.field_message


def test_n4_an_edit_says_what_it_skipped_and_so_does_the_row(fields):
    wall = api.add_block((6, 0.25, 3))
    api.cut_opening(wall, "-Y", (1, 1), (4.5, 1))
    chosen(wall)
    fields.size_x = "2"
    assert api.size(wall)[0] == 2 and "skipped" in live.field_message
    assert feature_rows.rows()[0].warning.startswith("Skipped")


def test_a_point_of_a_hole_is_typed_in_one_step_and_a_crossing_is_refused(fields):
    prism = chosen(api.add_prism(SQUARE, 3, holes=[COURT]))
    assert (fields.point_5_x, fields.point_5_y, fields.point_5_z) == ("4 m", "2 m", "")
    fields.point_5_x = "550 cm"
    assert api.shape(prism).holes[0][1] == (5.5, 2) and api.points(prism) == SQUARE
    before = everything()
    fields.point_5_x = "9"
    assert everything() == before and live.field_message
    bpy.ops.ed.undo()
    assert api.shape(named("Prism")).holes == (tuple(COURT),)


def test_n3_a_window_stays_put_when_a_point_is_typed(fields):
    prism = api.add_prism(SQUARE, 3)
    api.cut_opening(prism, "side3", (1, 1), (5, 1), -0.2)
    chosen(prism)
    fields.point_2_x = "10"
    (back,) = (face for face in api.faces(prism) if face.name == "opening1")
    assert back.center == approx((2.5, 4.8, 1.5))


def test_the_page_of_points_is_the_one_with_the_selected_point(fields):
    count = POINT_ROWS + 2
    walls = chosen(api.add_walls([(2 * index, index % 2) for index in range(count)], 3, 0.2))
    fields.point_page = 5
    assert (fields.point_page, live.state.point) == (2, count - 1) and fields.point_1 and fields.point_2_x == ""
    fields.point_0 = True
    fields.point_0_y = "-1"
    assert live.state.point == POINT_ROWS and api.points(walls)[POINT_ROWS] == (2 * POINT_ROWS, -1)


def test_a_convex_blocks_points_have_a_height(fields):
    block = chosen(api.add_convex([(0, 0, 0), (2, 0, 0), (0, 2, 0), (0, 0, 3)]))
    fields.point_3_z = "6"
    assert api.volume(block) == approx(4)


def test_walls_take_a_thickness_and_close(fields):
    walls = chosen(api.add_walls(SQUARE, 3, 0.2))
    fields.shape_thickness = "0.5"
    bpy.context.scene.setout_closed = True
    assert api.volume(walls) == approx(26 * 0.5 * 3)


def test_an_opening_takes_an_outline_a_count_and_a_spacing(fields):
    wall = api.add_block((10, 0.25, 3))
    api.cut_opening(wall, "-Y", (1, 1), (0.5, 1))
    chosen(wall)
    bpy.ops.setout.edit_feature(id=1)
    fields.count = 3
    assert live.state.operation.feature.count == 3
    fields.spacing, fields.outline = "2.5", "ROUND"
    bpy.ops.setout.apply()
    (row,) = api.features(wall)
    assert (row.count, row.spacing, row.outline) == (3, 2.5, "ROUND")


def test_rows_read_like_a_plan():
    block = room()
    api.cut_opening(block, "-Y", (1, 2.1), (1, 0.25))
    api.cut_opening(block, "hollow1.+Y", (1, 1), (1, 1))
    api.cut_opening(block, "hollow1.-Z", (1, 1), (1, 1))
    select(block)
    assert [row.title for row in feature_rows.rows()] == [
        "Hollow",
        "Door, south wall",
        "Window, north wall",
        "Hole, floor",
    ]
    assert feature_rows.reading(api.features(block)[3]).labels["From Bottom"] == "From South"
    api.rotate(block, "Z", 90)
    assert feature_rows.rows()[1].title == "Door, east wall"


def test_a_row_whose_face_is_gone_is_still_listed():
    block = room()
    api.cut_opening(block, "hollow1.+Y", (1, 1), (1, 1))
    api.edit_feature(block, 1, muted=True)
    select(block)
    assert [bool(row.warning) for row in feature_rows.rows()] == [False, True]


def test_a_field_keeps_what_a_script_has_just_changed_on_another_axis(fields):
    block = chosen(api.add_block())
    assert fields.position_x == "0 m"
    block.location.y = 5
    fields.position_x = "1"
    assert api.position(block) == (1, 5, 0)


def test_features_without_a_face_have_rows_and_fields(fields):
    block = api.add_block((4, 4, 4))
    api.carve([block], api.add_block((1, 1, 1), (2, 0, 0)))
    api.split(block, (0, 0, 1), (0, 0, 1), keep="BACK")
    chosen(block)
    assert [row.title for row in feature_rows.rows()] == ["Carve", "Split"]
    bpy.ops.setout.edit_feature(id=1)
    fields.moved_x = "-0.25"
    bpy.ops.setout.apply()
    assert api.volume(block) == approx(48 - 0.75)


NOISY = -7.0833330154418945


@pytest.mark.parametrize(
    ("unit", "value", "text"),
    [
        ("METERS", NOISY, "-7.0833 m"),
        ("METERS", 0.10000000149011612, "0.1 m"),
        ("METERS", 6601234.567891, "6601234.567891 m"),
        ("METERS", -1e-17, "0 m"),
        ("MILLIMETERS", NOISY, "-7083.3 mm"),
        ("KILOMETERS", NOISY, "-0.0070833 km"),
    ],
)
def test_a_field_shows_a_tenth_of_a_millimetre_or_what_was_typed_and_loses_nothing_when_left(fields, unit, value, text):
    bpy.context.scene.unit_settings.length_unit = unit
    block = chosen(api.add_block(at=(value, value, 0)))
    before = api.revision()
    assert fields.position_x == text
    fields.position_x = text
    assert api.revision() == before
    fields.position_y = "0"
    assert api.position(block) == (value, 0, 0)


def test_a_sum_starts_from_the_whole_value_and_a_bare_number_replaces_it(fields):
    block = chosen(api.add_block(at=(NOISY, NOISY, NOISY)))
    fields.position_x += "+1"
    fields.position_y += " * 2"
    fields.position_z = "-7.0833"
    assert api.position(block) == (NOISY + 1, NOISY * 2, -7.0833)
