"""The section, Alt+B, and the short ways to rooms and openings."""

import bpy
import pytest
from setout import api
from setout.host import live, sections, settings
from setout.ui.preferences import SetoutPreferences

from harness import each, real_input
from stagehand import BLUE, active_tool, along, around, begin, count, fields, options, pull, raw, run, selected, steps

SECTION, FEATURE = (217, 140, 255), (51, 255, 230)


def room(at=(0, 0, 1.5), name="Room"):
    obj = api.add_block(size=(4, 4, 3), at=at, name=name)
    api.hollow(obj, 0.2)
    return obj


def openings(name):
    return [(each.face, each.size, each.offset) for each in api.features(bpy.data.objects[name])[1:]]


def test_a_section_shows_the_room_from_above_and_its_arrow_drags_the_height(ui):
    obj, floor = room(), (0, 0, 0.2)
    api.add_block(size=(0.5, 0.5, 0.5), at=(0, 0.5, 0.45), name="Crate")
    ui.look((3, -4, 12), floor)
    yield from begin(ui, "select")
    before, view, crate = raw(obj), ui.rv3d.view_matrix.copy(), ui.pixel((0, 0.5, 0.7))
    roofed = yield from ui.image()
    yield from ui.move(crate)
    yield from ui.key("C")
    assert sections.height(ui.space) == 1.4 and (ui.rv3d.view_matrix, raw(obj), steps(ui)) == (view, before, [])
    assert (around(roofed, crate, 40) != around((yield from ui.image(redraw=False)), crate, 40)).any()
    yield from ui.click(crate)
    assert selected() == ["Crate"]
    corner = (-2.5, -2.5, 1.4)
    assert count(around((yield from ui.image()), ui.pixel(corner)), SECTION)
    yield from ui.press(ui.pixel(corner))
    yield from ui.type("0.1")
    assert sections.height(ui.space) == 0.1
    yield from ui.key("ESC")
    yield from ui.let_go()
    assert sections.height(ui.space) == 1.4
    yield from ui.key("C")
    yield from ui.click(crate)
    assert (selected(), steps(ui)) == (["Room"], ["Select", "Select"])


def test_edit_mode_selects_what_a_section_leaves(ui):
    bpy.ops.mesh.primitive_cube_add()
    yield from begin(ui, "select", bpy.context.object)
    with ui.override():
        options().section_height = 0.5
    ui.space.shading.show_xray = True
    run(ui, "object.mode_set", mode="EDIT")
    yield from ui.tick(2)
    run(ui, "view3d.select_box", xmin=0, xmax=ui.region.width, ymin=0, ymax=ui.region.height)
    run(ui, "object.mode_set", mode="OBJECT")
    assert [vertex.co.z for vertex in bpy.context.object.data.vertices if vertex.select] == [-1] * 4


def test_picking_keeps_to_blenders_clipping_region(ui):
    room()
    api.add_block(size=(1, 1, 1), at=(0, 0, 0.7), name="Crate")
    ui.look((0, -12, 1.5), (0, 0, 1.5), ortho=True)
    yield from begin(ui, "select")
    run(ui, "view3d.clip_border", xmin=0, xmax=ui.region.width, ymin=0, ymax=ui.pixel((0, 0, 2))[1])
    ui.look((1, -2, 12), (0, 0, 0))
    yield from ui.click(ui.pixel((0, 0, 1.2)))
    assert selected() == ["Crate"]
    ui.space.shading.type = "RENDERED"
    yield from ui.click(ui.pixel((0.3, 0.3, 1.2)))
    assert selected() == ["Room"]


def test_t4_number_keys_type_the_amount_and_the_next_operation_starts_from_it(ui):
    first, second = api.add_block(), api.add_block(at=(-4, 0, 0))
    yield from begin(ui, "select", first)
    yield from ui.type("9")
    yield from ui.type("0.26")
    yield from ui.key("BACK_SPACE")
    yield from ui.type("5m")
    assert (fields().amount, active_tool(ui)) == ("0.25 m", "setout.select_tool")
    assert count(around((yield from ui.image(redraw=False)), ui.pixel((-0.75, -0.75, 0))), FEATURE, 60)
    yield from ui.key("RET")
    yield from ui.click(ui.pixel((-4, 0, 1)))
    yield from ui.type("9")
    yield from ui.key("RET")
    assert [api.features(obj)[0].amount for obj in (first, second)] == [0.25, 0.25]
    assert (steps(ui), options().thickness) == (["Hollow", "Select", "Hollow"], "0.25 m")


def test_openings_follow_one_another_across_blocks_and_each_is_one_undo_step(ui):
    room(), room((-5, 0, 1.5), "Other")
    ui.look((0, -14, 5), (-2, 0, 1))
    yield from begin(ui, "select")
    yield from ui.move(ui.pixel((0, -2, 1)))
    yield from ui.key("EIGHT")
    yield from ui.drag(ui.pixel((-1.5, -2, 1)), ui.pixel((-0.5, -2, 2)), steps=1)
    yield from ui.click(ui.pixel((1, -2, 0.5)), shift=True)
    yield from ui.drag(ui.pixel((-5.5, -2, 2.2)), ui.pixel((-4.5, -2, 0.2)), steps=1)
    yield from ui.key("RET")
    assert openings("Room") == [("-Y", (1, 1), (0.5, 1)), ("-Y", (1, 1), (2.5, 1))]
    assert openings("Other") == [("-Y", (1, 2), (1.5, 0.2))]
    assert steps(ui) == ["Select", "Opening", "Opening", "Select", "Opening"]
    bpy.context.window_manager.operators[-1].properties.size = (1.5, 2)
    run(ui, "ed.undo_redo")
    assert (len(openings("Room")), openings("Other")) == (2, [("-Y", (1.5, 2), (1.5, 0.2))])


@real_input
def test_a_double_click_on_a_jamb_reopens_its_opening_and_delete_removes_it(ui):
    obj = room()
    for left in (0.5, 2.5):
        api.cut_opening(obj, "-Y", (1, 1), (left, 1))
    ui.look((4, -6, 3), (0, -2, 1.5))
    yield from begin(ui, "select")
    yield from ui.double_click(ui.pixel((0.5, -1.9, 1.3)))
    assert live.state.operation.feature.offset == (2.5, 1)
    yield from ui.key("DEL")
    assert openings("Room") == [("-Y", (1, 1), (0.5, 1))]
    yield from ui.click(ui.pixel((-1.5, -1.9, 1.3)))
    yield from ui.key("DEL")
    assert (openings("Room"), steps(ui)) == ([], ["Select", "Remove Feature", "Remove Feature"])


@real_input
def test_resting_on_a_feature_row_outlines_it_until_the_pointer_moves_on(ui):
    def row(header, context):
        header.layout.operator("setout.edit_feature").id = 1

    bpy.context.preferences.view.show_tooltips = True
    yield from begin(ui, "select", room())
    corner = ui.pixel((-1.8, -1.8, 1.5))
    # At the start of the header, its place is known.
    bpy.types.VIEW3D_HT_header.prepend(row)
    try:
        header = ui.on(ui.regions("HEADER")[0])
        yield from header.image()
        for x in (40, 50):
            yield from header.move((x, 13))
        yield from ui.wait(1)
        assert count(around((yield from ui.image(redraw=False)), corner), FEATURE, 60)
    finally:
        bpy.types.VIEW3D_HT_header.remove(row)
    yield from ui.move((300, 100))
    assert not count(around((yield from ui.image(redraw=False)), corner), FEATURE, 60)


def test_a_second_room_takes_a_drag_and_a_click(ui):
    yield from begin(ui, "select")
    yield from ui.key("ZERO", shift=True)
    yield from ui.drag(ui.pixel((0, 0, 0)), ui.pixel((3, -2, 0)), steps=1)
    yield from ui.type("2.7")
    yield from ui.key("RET")
    yield from ui.drag(ui.pixel((-4, -1, 0)), ui.pixel((-1, -3, 0)), steps=1)
    yield from ui.click(ui.pixel((-1, -3, 0)))
    assert [(each.area, each.height) for obj in bpy.data.objects for each in api.rooms(obj)] == [(6, 2.7)] * 2
    assert api.volume(bpy.context.object) == pytest.approx(3.4 * 2.4 * 3 - 6 * 2.7)


@each("show_gizmo", "show_gizmo_tool")
def test_g5_with_show_gizmo_off_no_handle_is_drawn_or_hit(ui, flag):
    block = api.add_block(size=(0.2, 0.2, 0.2))
    yield from begin(ui, "move", block)
    setattr(ui.space, flag, False)
    assert not count(around((yield from ui.image()), along(ui, (0, 0, 0), "Z")), BLUE)
    yield from pull(ui, (0, 0, 0), "Z", 1)
    assert block.location.z == 0


def test_the_preferences_keep_the_options_and_rebind_a_key_for_every_tool(ui):
    yield from begin(ui, "move")
    options().plane_handles, options().shape = True, "ROOM"
    yield from ui.key("RIGHT_BRACKET")
    fresh = type(live.state.options)()
    settings.restore(fresh)
    assert (fresh.plane_handles, fresh.shape, fresh.grid_step_in_metres) == (True, "ROOM", 0.1)
    keymap = bpy.context.window_manager.keyconfigs.user.keymaps["3D View Tool: Object, Setout Select"]
    keymap.keymap_items["setout.section"].type = "J"
    try:
        yield from ui.tick(2)
        yield from ui.key("J")
        assert sections.height(ui.space) == 1.2
    finally:
        bpy.context.window_manager.keyconfigs.user.keymaps[keymap.name].restore_to_default()
    menu = bpy.types.VIEW3D_MT_snap
    menu.append(SetoutPreferences.draw)
    try:
        # A traceback in drawing them fails the scenario.
        run(ui, "wm.call_menu", name="VIEW3D_MT_snap")
        yield from ui.tick(2)
    finally:
        menu.remove(SetoutPreferences.draw)
