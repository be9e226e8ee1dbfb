"""The tools, their keys, and what reaches the screen."""

from itertools import pairwise

import bpy
import gpu
import numpy as np
from setout import api
from setout.host import live, views
from setout.overlay import packet

from harness import each
from stagehand import (
    BLUE,
    BOX,
    GREEN,
    RED,
    active_tool,
    along,
    around,
    begin,
    count,
    on_ring,
    options,
    pull,
    raw,
    run,
    select,
    show_sidebar,
    steps,
)

ZERO = (0, 0, 0)


def middle(ui, image, reach=130):
    return around(image, ui.pixel(ZERO), reach)


def empty():
    bpy.ops.object.empty_add(radius=0.01)
    return bpy.context.object


def custom_properties():
    kinds = ("objects", "meshes", "materials", "scenes", "collections", "workspaces", "screens")
    return {(kind, data.name, key) for kind in kinds for data in getattr(bpy.data, kind) for key in data.keys()}  # noqa: SIM118


def reports(ui):
    """The text of the Info editor, which Python can reach only through the clipboard."""
    area = next(area for area in ui.window.screen.areas if area.type == "OUTLINER")
    area.type = "INFO"
    try:
        with bpy.context.temp_override(window=ui.window, area=area):
            bpy.ops.info.select_all(action="SELECT")
            bpy.ops.info.report_copy()
    finally:
        area.type = "OUTLINER"
    return bpy.context.window_manager.clipboard


def test_t2_scale_is_dim_and_only_says_that_it_is_unavailable(ui):
    block = api.add_block()
    yield from begin(ui, "select", block)
    header = ui.on(ui.regions("TOOL_HEADER")[0])
    image = yield from header.image()
    rotate, scale = image[:, 125:165], image[:, 180:222]
    assert scale.min() + 40 < scale.max() < rotate.max() - 40
    before, said = raw(block), reports(ui).count("Scale is unavailable")
    yield from ui.key("FOUR")
    yield from header.click((200, header.region.height // 2))
    assert reports(ui).count("Scale is unavailable") == said + 2
    assert (raw(block), active_tool(ui), steps(ui)) == (before, "setout.select_tool", [])


def test_t4_number_keys_belong_to_setout_only_under_its_tools(ui):
    other = bpy.data.collections.new("Other")
    for collection in (bpy.data.collections.new("First"), other):
        bpy.context.scene.collection.children.link(collection)
    layer = bpy.context.view_layer.layer_collection.children["Other"]
    yield from begin(ui, "select")
    for key, tool in (("TWO", "move"), ("THREE", "rotate"), ("FOUR", "rotate"), ("ZERO", "draw"), ("ONE", "select")):
        yield from ui.key(key)
        assert active_tool(ui) == f"setout.{tool}_tool"
    yield from ui.key("FIVE")
    assert not layer.hide_viewport and steps(ui) == []
    bound = {
        item.type for keymap in bpy.context.window_manager.keyconfigs.addon.keymaps for item in keymap.keymap_items
    }
    assert "ONE" in bound and bound.isdisjoint("WASDQE")
    run(ui, "wm.tool_set_by_id", name="builtin.select_box")
    yield from ui.key("ONE")
    assert layer.hide_viewport


def test_t4_number_keys_type_into_a_text_field(ui):
    block = api.add_block()
    yield from begin(ui, "select", block)
    yield from ui.key("F2")
    yield from ui.type("25")
    yield from ui.key("RET")
    assert (block.name, active_tool(ui), live.state.operation) == ("25", "setout.select_tool", None)


def test_t1_g1_g2_each_tool_draws_its_own_gizmo_on_the_primary(ui):
    obj = empty()
    yield from begin(ui, "select", obj)
    assert count(middle(ui, (yield from ui.image())), BLUE) == 0
    yield from ui.key("TWO")
    image = yield from ui.image(redraw=False)
    for axis, colour in zip("XYZ", (RED, GREEN, BLUE), strict=True):
        assert count(around(image, along(ui, ZERO, axis)), colour)
    yield from ui.key("THREE")
    image = yield from ui.image(redraw=False)
    assert count(around(image, on_ring(ui, ZERO, -45)), BLUE)
    select()
    assert count(middle(ui, (yield from ui.image())), BLUE) == 0
    select(api.add_block())
    run(ui, "object.mode_set", mode="EDIT")
    assert count(middle(ui, (yield from ui.image())), BLUE) == 0


def test_g2_s1_hover_brightens_a_handle_and_changes_no_data(ui):
    properties = custom_properties()
    yield from begin(ui, "move", empty())
    grip = along(ui, ZERO, "Z", 76)
    data = [len(getattr(bpy.data, kind)) for kind in ("objects", "meshes", "materials")]
    plain = (yield from ui.image())[grip[1], grip[0]]
    yield from ui.move(grip)
    hovered = (yield from ui.image(redraw=False))[grip[1], grip[0]]
    yield from ui.event("LEFTMOUSE", "PRESS")
    image = yield from ui.image(redraw=False)
    assert plain.sum() < hovered.sum() < image[grip[1], grip[0]].sum() and count(middle(ui, image), RED)
    yield from ui.let_go()
    yield from ui.move(grip)
    yield from ui.move((ui.region.width + 100, 300))
    assert (plain == (yield from ui.image(redraw=False))[grip[1], grip[0]]).all()
    assert data == [len(getattr(bpy.data, kind)) for kind in ("objects", "meshes", "materials")]
    assert not bpy.context.object.keys() and "setout" not in bpy.context.scene and steps(ui) == []
    assert custom_properties() == properties
    # Blender gives the window manager a group for each pointer property, and never saves it.
    assert not any(group.keys() for group in bpy.context.window_manager.values())


def test_nothing_is_rebuilt_while_nothing_changes(ui):
    yield from begin(ui, "move", api.add_block())
    yield from ui.image()
    built, build = [], packet.build
    packet.build = lambda *arguments: built.append(1) or build(*arguments)
    try:
        yield from ui.move((200, 200))
        yield from ui.image()
        assert built == []
        yield from ui.move(along(ui, ZERO, "X"))
        yield from ui.image()
        assert built == [1]
    finally:
        packet.build = build


@each("near", "far", "orthographic", "camera", "quad", "large interface")
def test_g3_a_handle_is_ninety_pixels_in_any_view(ui, kind):
    obj = empty()
    obj.scale = (7, 7, 7)
    ui.space.overlay.show_extras = False
    ui.look((0, -500 if kind == "far" else -3, 0), ZERO, ortho=kind == "orthographic")
    if kind == "camera":
        bpy.ops.object.camera_add(location=(0, -9, 0), rotation=(np.pi / 2, 0, 0))
        bpy.context.scene.camera = bpy.context.object
        bpy.context.object.data.shift_x = 0.1
        ui.rv3d.view_perspective = "CAMERA"
    if kind == "large interface":
        bpy.context.preferences.view.ui_scale = 2
    yield from begin(ui, "move", obj)
    if kind == "quad":
        run(ui, "screen.region_quadview")
        yield from ui.tick(2)
        ui = ui.on(ui.regions("WINDOW")[0])
    image = yield from ui.image()
    x, y = ui.pixel(ZERO)
    scale = bpy.context.preferences.system.ui_scale
    columns = np.flatnonzero((np.abs(image[y - 3 : y + 4, x:] - RED).max(axis=-1) < 40).any(axis=0))
    assert 85 <= columns.max() / scale <= 91 and (scale == 2) == (kind == "large interface")


def test_g4_the_overlay_shows_through_walls_clip_planes_and_exposure_and_keeps_gpu_state(ui):
    api.add_block(size=(4, 4, 4))
    yield from begin(ui, "move", empty())
    seen = []

    def note():
        matrices = (gpu.matrix.get_model_view_matrix().copy(), gpu.matrix.get_projection_matrix().copy())
        seen.append((gpu.state.blend_get(), gpu.state.depth_test_get(), gpu.state.depth_mask_get(), matrices))

    handler = bpy.types.SpaceView3D.draw_handler_add(note, (), "WINDOW", "POST_VIEW")
    try:
        assert count(around((yield from ui.image()), along(ui, ZERO, "Z")), BLUE)
        with_overlay = seen[-1]
        ui.space.overlay.show_overlays = False
        assert count(middle(ui, (yield from ui.image())), BLUE) == 0
        ui.space.overlay.show_overlays = True
        select()
        yield from ui.image()
        assert seen[-1] == with_overlay
    finally:
        bpy.types.SpaceView3D.draw_handler_remove(handler, "WINDOW")
    select(bpy.data.objects["Empty"])
    # In perspective the overlay's one depth is nearer than any wall, so only this view would show a depth test.
    ui.look((8, -10, 7), ZERO, ortho=True)
    yield from ui.tick(2)
    assert count(around((yield from ui.image()), along(ui, ZERO, "Z")), BLUE)
    ui.look((8, -10, 7), ZERO)
    ui.space.clip_end = 2
    bpy.context.scene.view_settings.exposure = 3
    bpy.context.scene.render.engine = "BLENDER_WORKBENCH"
    ui.space.shading.type = "RENDERED"
    assert count(around((yield from ui.image()), along(ui, ZERO, "Z")), BLUE)


def test_t3_the_local_button_is_highlighted_when_on(ui):
    yield from begin(ui, "move", api.add_block())
    header = ui.on(ui.regions("TOOL_HEADER")[0])
    pressed = np.multiply(bpy.context.preferences.themes[0].user_interface.wcol_toggle.inner_sel[:3], 255)
    off = count((yield from header.image()), pressed)
    options().local = True
    assert count((yield from header.image(redraw=False)), pressed) > off + 400


def test_t3_local_turns_the_handles(ui):
    block = api.add_block()
    api.rotate(block, "Z", -90)
    yield from begin(ui, "move", block)
    options().local = True
    assert count(around((yield from ui.image(redraw=False)), along(ui, ZERO, (0, -1, 0))), RED)
    yield from pull(ui, ZERO, (0, -1, 0), 1, ctrl=True)
    assert api.position(block) == (0, -1, 0)


def test_f1_f2_a_block_shows_its_box_then_its_face_and_other_objects_neither(ui):
    block = api.add_block()
    yield from begin(ui, "select", block)
    upright, top_edge = ui.pixel((1, -1, 0)), ui.pixel((0, -1, 1))
    assert count(around((yield from ui.image()), upright), BOX)
    yield from ui.click(ui.pixel((0.6, 0.6, 1)))
    hovered = yield from ui.image(redraw=False)
    yield from ui.move((200, 100))
    image = yield from ui.image(redraw=False)
    assert count(around(image, top_edge), BLUE) and not count(around(image, upright), BOX, 30)
    assert around(hovered, top_edge).sum() > around(image, top_edge).sum()
    run(ui, "screen.animation_play")
    assert not count(around((yield from ui.image()), top_edge), BLUE)
    yield from ui.key("ESC")
    assert not ui.window.screen.is_animation_playing
    api.make_plain(block)
    yield from ui.key("FIVE")
    assert not count(middle(ui, (yield from ui.image())), BOX, 30) and live.state.operation is None


def test_e2_the_sidebar_refreshes_once_for_a_new_primary(ui):
    first, second = api.add_block(), api.add_block(at=(3, 0, 0))
    yield from show_sidebar(ui)
    yield from begin(ui, "select", first)
    run(ui, "setout.select_face", face="+Z")
    yield from ui.tick(3)
    drawn, asked, redraw = set(), [], views.redraw

    def note():
        drawn.add((bpy.context.object.name, live.state.face))

    # Blender may lay a region out more than once for one request, so it is the requests that are counted.
    views.redraw = lambda *regions: asked.extend(regions) or redraw(*regions)
    handler = bpy.types.SpaceView3D.draw_handler_add(note, (), "UI", "POST_PIXEL")
    try:
        select(second)
        yield from ui.wait(0.2)
    finally:
        views.redraw = redraw
        bpy.types.SpaceView3D.draw_handler_remove(handler, "UI")
    assert (asked.count("UI"), drawn) == (1, {(second.name, None)})


def test_t6_text_is_drawn_only_for_the_dimensions_overlay(ui):
    yield from begin(ui, "select", api.add_block())
    assert count(middle(ui, (yield from ui.image()), 200), (255, 255, 255), 12) < 60
    before = count(middle(ui, (yield from ui.image()), 200), (255, 255, 255), 12)
    options().show_dimensions = True
    assert count(middle(ui, (yield from ui.image(redraw=False)), 200), (255, 255, 255), 12) > before + 20


def test_every_panel_and_menu_draws_in_every_state(ui):
    """A traceback in a draw function fails the scenario."""
    block = api.add_stairs(at=(20000, 0, 0))
    yield from show_sidebar(ui)
    yield from begin(ui, "rotate", block)
    sidebar = ui.on(ui.regions("UI")[0])
    images = []

    def edit_outside():
        block.data.vertices[0].co.x += 1

    for change in (
        lambda: api.bevel(block, None, 0.01),
        *(
            lambda kind=kind: run(ui, f"setout.{kind}", invoke=True)
            for kind in ("extrude", "bevel", "opening", "hollow")
        ),
        lambda: api.lock(block),
        lambda: (api.unlock(block), edit_outside()),
        lambda: block.__setitem__("setout", "nonsense"),
    ):
        change()
        images.append((yield from sidebar.image()))
    assert all((a != b).any() for a, b in pairwise(images))
    for menu in ("SETOUT_MT_face", "SETOUT_MT_material", "VIEW3D_MT_mesh_add", "VIEW3D_MT_object_context_menu"):
        run(ui, "wm.call_menu", name=menu)
        yield from ui.tick(2)
        yield from ui.key("ESC")
