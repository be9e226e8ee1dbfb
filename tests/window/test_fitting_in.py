"""Blender's own habits: Repeat Last, other keymaps, other editors and other workspaces."""

import bpy
from setout import api

from stagehand import active_tool, begin, fields, mesh_span, pull, run, steps

ZERO = (0, 0, 0)
STATUS_BAR_ROWS = 22


def test_repeat_last_takes_the_selected_face_copies_again_and_stops_at_other_edits(ui):
    block = api.add_block()
    yield from begin(ui, "move", block)
    run(ui, "setout.extrude", face="+Z", amount=0.5)
    run(ui, "setout.select_face", face="-Y")
    yield from ui.key("R", shift=True)
    assert [feature.face for feature in api.features(block)] == ["+Z", "-Y"]
    yield from pull(ui, ZERO, "X", 3, alt=True, ctrl=True)
    first = api.position(bpy.context.object)[0]
    yield from ui.key("R", shift=True)
    assert [api.position(obj)[0] for obj in bpy.data.objects] == [0, first, 2 * first]
    fields().size_x = "1"
    yield from ui.key("R", shift=True)
    assert steps(ui) == ["Extrude", "Extrude", "Duplicate", "Duplicate", "Resize"]


def test_f10_a_full_copy_of_the_scene_shows_no_preview(ui):
    yield from begin(ui, "select", api.add_block())
    run(ui, "setout.open", kind="EXTRUDE")
    fields().amount = "1"
    run(ui, "scene.new", type="FULL_COPY")
    yield from ui.wait(0.1)
    # What was typed is applied to the block that it was typed for (D7). Its copy was made before that.
    shown = [(mesh_span(obj, "X"), len(api.features(obj))) for obj in bpy.data.objects]
    assert shown == [((-1, 2), 1), ((-1, 1), 0)]


def test_g5_with_overlays_off_no_handle_is_hit(ui):
    block = api.add_block()
    yield from begin(ui, "move", block)
    ui.space.overlay.show_overlays = False
    yield from pull(ui, ZERO, "Z", 1)
    assert block.location.z == 0


def test_alt_orbits_in_the_industry_compatible_keymap(ui):
    yield from begin(ui, "select")
    before = ui.rv3d.view_rotation.copy()
    bpy.utils.keyconfig_set(bpy.utils.preset_find("Industry_Compatible", "keyconfig"))
    try:
        yield from ui.tick(2)
        yield from ui.drag((150, 100), (220, 120), steps=2, alt=True)
    finally:
        bpy.utils.keyconfig_set(bpy.utils.preset_find("Blender", "keyconfig"))
    assert ui.rv3d.view_rotation != before


def test_the_properties_editor_and_the_status_bar_follow_an_operation(ui):
    area = next(area for area in ui.window.screen.areas if area.type == "PROPERTIES")
    area.spaces.active.context = "TOOL"
    yield from begin(ui, "select", api.add_block())
    run(ui, "setout.select_face", face="+Z")

    def seen():
        pixels = yield from ui._window_pixels([])
        return pixels[area.y : area.y + area.height, area.x :].tobytes(), pixels[:STATUS_BAR_ROWS].tobytes()

    closed = yield from seen()
    yield from ui.key("SIX")
    opened = yield from seen()
    fields().amount = "5"
    refused = yield from seen()
    yield from ui.key("ESC")
    assert all(len(set(looks)) == 3 for looks in zip(closed, opened, refused, strict=True))
    assert (yield from seen()) == closed


def test_dragging_the_number_of_steps_is_one_undo_step(ui):
    def field(header, context):
        header.layout.prop(context.scene, "setout_steps")

    run(ui, "setout.add_stairs")
    yield from begin(ui, "select", bpy.context.object)
    # At the start of the header, its place is known.
    bpy.types.VIEW3D_HT_header.prepend(field)
    try:
        header = ui.on(ui.regions("HEADER")[0])
        header.region.tag_redraw()
        yield from ui.tick(2)
        yield from header.drag((50, 13), (250, 13))
    finally:
        bpy.types.VIEW3D_HT_header.remove(field)
    assert api.shape(bpy.context.object).steps > 13 and len(steps(ui)) == 1
    assert "setout_steps" not in bpy.context.scene


def test_disabling_leaves_no_workspace_on_a_setout_tool(ui):
    yield from begin(ui, "select")
    first, ui.window.workspace = ui.window.workspace, bpy.data.workspaces["Animation"]
    yield from ui.tick(2)
    bpy.ops.preferences.addon_disable(module=api.__package__.rpartition(".")[0])
    ui.window.workspace = first
    yield from ui.tick(2)
    assert active_tool(ui) == "builtin.select_box"
