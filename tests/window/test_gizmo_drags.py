import math

import bpy
import pytest
from setout import api
from setout.host import live

from harness import each
from stagehand import along, begin, on_ring, options, pull, raw, run, seen_at, selected, steps

ZERO = (0, 0, 0)


def test_m4_a_drag_shows_at_once_and_is_one_undo_step_that_survives_saving(ui):
    yield from begin(ui, "move")
    run(ui, "setout.add_block")
    block = bpy.context.object
    mesh = block.data
    yield from pull(ui, ZERO, "X", 2, release=False)
    assert block.matrix_world.translation[:] == pytest.approx((2, 0, 0), abs=0.03)
    assert live.editor.gesture.header().startswith("Move along World X: ")
    yield from ui.let_go()
    moved = api.position(block)
    assert moved[1:] == (0, 0) and block.data == mesh
    assert steps(ui) == ["Add Block", "Move"]
    yield from ui.key("Z", ctrl=True)
    assert api.position(bpy.data.objects["Block"]) == ZERO
    yield from ui.key("Z", ctrl=True, shift=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(ui.folder / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(ui.folder / "a.blend"))
    yield from ui.tick(2)
    assert api.position(bpy.data.objects["Block"]) == moved


def test_m4_a_click_on_a_handle_and_a_drag_back_to_the_start_leave_no_step(ui):
    bpy.ops.mesh.primitive_monkey_add()
    monkey = bpy.context.object
    yield from begin(ui, "move", monkey)
    before, grip = raw(monkey), along(ui, ZERO, "Z")
    yield from ui.click(grip)
    yield from ui.drag(grip, (grip[0], grip[1] + 50), steps=1, release=False)
    assert monkey.location.z > 0
    yield from ui.release(grip)
    assert (raw(monkey), steps(ui)) == (before, [])


@each("escape", "right click", "focus loss", "resize", "closed view", "exception")
def test_m5_an_interrupted_drag_restores_every_bit(ui, how):
    block = api.add_block(at=(0.1, 0.2, 0.3))
    block.rotation_euler = (0.1, 7.0, -0.3)
    yield from begin(ui, "rotate", block)
    before, at = raw(block), seen_at(block)
    yield from ui.drag(on_ring(ui, at, -45), on_ring(ui, at, -10), steps=2, release=False)
    assert raw(block) != before
    area = ui.area
    if how == "escape":
        yield from ui.key("ESC")
    elif how == "right click":
        yield from ui.event("RIGHTMOUSE", "PRESS")
    elif how == "focus loss":
        yield from ui.event("WINDOW_DEACTIVATE")
    elif how == "resize":
        with ui.override():
            bpy.ops.screen.area_split(direction="VERTICAL", factor=0.3)
        yield from ui.wait(0.3)
    elif how == "closed view":
        area.type = "TEXT_EDITOR"
        yield from ui.wait(0.3)
        area.type = "VIEW_3D"
    else:
        with pytest.raises(TypeError):
            live.editor.move(live.editor.gesture.pointer.__class__(None))
    assert raw(block) == before
    yield from ui.let_go()
    assert (raw(block), steps(ui), live.editor.gesture) == (before, [], None)


def test_t5_the_view_holds_still_during_a_drag(ui):
    yield from begin(ui, "move", api.add_block())
    view = ui.rv3d.view_matrix.copy()
    yield from pull(ui, ZERO, "X", 1, release=False)
    yield from ui.event("WHEELUPMOUSE", "PRESS")
    yield from ui.key("NUMPAD_PLUS")
    yield from ui.drag((300, 300), (400, 340), steps=2, button="MIDDLEMOUSE")
    assert ui.rv3d.view_matrix == view


@each("walk", "fly")
def test_t5_no_press_or_key_counts_while_navigating(ui, way):
    block = api.add_block()
    yield from begin(ui, "select")
    yield from ui.move(ui.pixel(ZERO))
    run(ui, f"view3d.{way}", invoke=True)
    yield from ui.key("TWO")
    with ui.override():
        assert not bpy.ops.setout.press.poll()
    assert run(ui, "setout.choose_tool", invoke=True, tool="MOVE") == {"CANCELLED"}
    yield from ui.click(ui.pixel(ZERO))
    assert not block.select_get() and live.state.tool.value == "SELECT"


def test_m8_the_area_header_shows_the_live_value_and_is_handed_back(ui):
    yield from begin(ui, "move", api.add_block())
    seen = []

    def look():
        region = ui.regions("TOOL_HEADER")[0], ui.regions("HEADER")[0]
        pixels = yield from ui._window_pixels([])
        seen.append(b"".join(pixels[each.y : each.y + each.height, each.x : each.x + 400].tobytes() for each in region))

    yield from look()
    yield from pull(ui, ZERO, "X", 1, release=False)
    yield from look()
    yield from ui.move(along(ui, ZERO, "X", further=2))
    yield from look()
    yield from ui.key("ESC")
    yield from look()
    assert len(set(seen)) == 3 and seen[0] == seen[3]


def test_m8_ctrl_snaps_and_typing_is_exact(ui):
    block = api.add_block()
    yield from begin(ui, "move", block)
    yield from ui.key("RIGHT_BRACKET")
    yield from ui.key("RIGHT_BRACKET")
    yield from pull(ui, ZERO, "X", 1.3, ctrl=True)
    assert api.position(block) == (1.25, 0, 0)
    yield from pull(ui, (1.25, 0, 0), "Z", 0.5, release=False)
    yield from ui.type("12.3cm")
    yield from ui.key("RET")
    yield from ui.let_go()
    assert api.position(block) == (1.25, 0, 0.123)
    assert steps(ui) == ["Move", "Move"] and selected() == ["Block"]


def test_m2_rings_turn_in_world_and_local_and_count_past_a_whole_turn(ui):
    block = api.add_block()
    yield from begin(ui, "rotate", block)
    yield from ui.press(on_ring(ui, ZERO, -45))
    for degrees in (90, 180, 270, 390):
        yield from ui.move(on_ring(ui, ZERO, degrees - 45), ctrl=True)
        assert live.editor.gesture.header() == f"Rotate about World Z: {degrees}°"
    yield from ui.let_go()
    assert math.degrees(block.matrix_world.to_euler().z) == pytest.approx(30)
    options().local = True
    # From the first view the local X ring is now edge-on, and would be dragged on another plane.
    ui.look((12, -2, 7), ZERO)
    y, z = block.matrix_world.col[1].xyz, block.matrix_world.col[2].xyz
    yield from ui.drag(on_ring(ui, ZERO, 150, y, z), on_ring(ui, ZERO, 105, y, z), ctrl=True)
    assert [math.degrees(angle) for angle in block.matrix_world.to_euler()] == pytest.approx((-45, 0, 30), abs=1e-4)
    assert steps(ui) == ["Rotate", "Rotate"]


def test_m6_m7_the_body_slides_the_primary_or_the_whole_selection(ui):
    first, second = api.add_block(name="First"), api.add_block(at=(0, 4, 0), name="Second")
    yield from begin(ui, "move", first, second)
    yield from ui.drag(ui.pixel((-0.7, -0.7, 1)), ui.pixel((-2.7, -1.2, 1)), steps=2, ctrl=True)
    assert (api.position(first), api.position(second)) == ((-2, -0.5, 0), (0, 4, 0))
    options().affect = "SELECTION"
    yield from ui.drag(ui.pixel((-2.7, -1.2, 1)), ui.pixel((-1.7, -1.5, 1)), steps=2, ctrl=True, shift=True)
    assert (api.position(first), api.position(second)) == ((-1, -0.5, 0), (1, 4, 0))
    assert steps(ui) == ["Move", "Move"]


def test_alt_drags_a_copy_and_escape_takes_it_away(ui):
    block = api.add_block()
    yield from begin(ui, "move", block)
    yield from pull(ui, ZERO, "X", 3, alt=True, release=False)
    yield from ui.event("ESC", "PRESS")
    yield from ui.let_go()
    assert (len(bpy.data.objects), len(bpy.data.meshes), selected()) == (1, 1, ["Block"])
    yield from pull(ui, ZERO, "X", 3, alt=True, ctrl=True)
    copy = bpy.context.object
    assert (api.position(block), api.position(copy)) == (ZERO, (3, 0, 0)) and copy.data != block.data
    assert steps(ui) == ["Duplicate"]


def test_a_move_snaps_to_another_blocks_corner_exactly(ui):
    api.set_origin((500000, 5400000, 0))
    ui.look((8, -10, 7), ZERO)
    block = api.add_block(at=(500000, 5400000, 0))
    api.add_block(at=(500004.123, 5400000.456, 0))
    yield from begin(ui, "move", block)
    options().snap_to_blocks = True
    yield from ui.drag(along(ui, ZERO, "X"), ui.pixel((3.123, -0.544, -1)))
    assert api.position(block) == (500002.123, 5400000, 0)


@each(6.6e6, 1e9)
def test_a_millimetre_drag_at_map_coordinates_is_stored_and_the_overlay_is_steady(ui, far):
    images = []
    for place in (0.0, far):
        api.set_origin((place, place, 0))
        block = api.add_block(size=(0.01, 0.01, 0.01), at=(place, place, 0))
        ui.space.clip_start = 0.001
        ui.look((0.04, -0.05, 0.035), ZERO)
        yield from begin(ui, "move", block)
        options().grid_step = "1mm"
        yield from pull(ui, ZERO, "X", 0.001, ctrl=True)
        assert abs(api.position(block)[0] - (place + 0.001)) <= math.ulp(place + 0.001)
        yield from ui.move((ui.region.width // 2, 40))
        x, y = ui.pixel(ZERO)
        images.append((yield from ui.image())[y - 150 : y + 150, x - 150 : x + 150])
        bpy.data.objects.remove(block)
    # Rounding may tip a few pixels of the mesh's own edges. A shift of a pixel would change thousands.
    assert (abs(images[0] - images[1]).max(axis=-1) > 8).sum() < 20


def test_auto_keying_records_what_a_native_move_does(ui):
    from setout.scene.transform import keyframes

    ours, theirs = api.add_block(), api.add_block(at=(0, 5, 0))
    bpy.context.scene.tool_settings.use_keyframe_insert_auto = True
    yield from begin(ui, "move", theirs)
    yield from ui.key("G")
    yield from ui.type("x1")
    yield from ui.key("RET")
    yield from begin(ui, "move", ours)
    yield from pull(ui, ZERO, "X", 1, ctrl=True)
    keyed = [sorted((curve.data_path, curve.array_index) for curve in keyframes.curves(obj)) for obj in (ours, theirs)]
    assert keyed[0] == keyed[1] != []
    assert next(keyframes.curves(ours)).keyframe_points[0].co[:] == (1, 1)


def test_g_then_escape_leaves_the_doubles_untouched(ui):
    block = api.add_block(at=(0.1, 6601234.567, 0.3))
    yield from begin(ui, "move", block)
    yield from ui.key("G")
    yield from ui.move((700, 500))
    yield from ui.key("ESC")
    assert api.position(block) == (0.1, 6601234.567, 0.3)


def test_adjust_last_operation_changes_a_drag(ui):
    yield from begin(ui, "move", api.add_block())
    yield from pull(ui, ZERO, "X", 1)
    bpy.context.window_manager.operators[-1].properties.delta = (0.1, 0, 0)
    run(ui, "ed.undo_redo")
    assert api.position(bpy.data.objects["Block"]) == (0.1, 0, 0)
    assert steps(ui) == ["Move"]
