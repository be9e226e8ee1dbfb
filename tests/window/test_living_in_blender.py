import bpy
import pytest
from setout import api

from stagehand import active_tool, begin, fields, options, pull, raw, run, steps

ZERO = (0, 0, 0)


def leftovers():
    package = api.__package__.rpartition(".")[0]
    lists = (getattr(bpy.app.handlers, name) for name in dir(bpy.app.handlers))
    handlers = [
        each for found in lists if isinstance(found, list) for each in found if each.__module__.startswith(package)
    ]
    keymaps = bpy.context.window_manager.keyconfigs.addon.keymaps
    return handlers + [item for keymap in keymaps for item in keymap.keymap_items if item.idname.startswith("setout.")]


def test_m5_loading_and_disabling_during_a_drag_leave_nothing_behind(ui):
    from setout.host import live

    package, path = api.__package__.rpartition(".")[0], str(ui.folder / "a.blend")
    bpy.ops.preferences.addon_disable(module=package)
    bpy.ops.preferences.addon_enable(module=package)
    yield from begin(ui, "move", api.add_block())
    bpy.ops.wm.save_as_mainfile(filepath=path)
    yield from pull(ui, ZERO, "X", 1, release=False)
    bpy.ops.wm.open_mainfile(filepath=path)
    yield from ui.tick(2)
    yield from ui.let_go()
    block = bpy.data.objects["Block"]
    before = raw(block)
    yield from begin(ui, "move", block)
    yield from pull(ui, ZERO, "X", 1, release=False)
    assert raw(block) != before and leftovers()
    bpy.ops.preferences.addon_disable(module=package)
    yield from ui.let_go()
    assert (raw(block), leftovers(), steps(ui)) == (before, [], [])
    assert not bpy.app.timers.is_registered(live._watch) and not active_tool(ui).startswith("setout")


def test_no_modal_runs_between_gestures(ui):
    """One that did would block autosave."""
    yield from begin(ui, "select", api.add_block())
    yield from ui.key("FIVE")
    yield from pull(ui, (1, 0, 0), "X", 1)
    assert fields().amount == "1 m" and not ui.window.modal_operators


def test_moving_the_origin_takes_the_view_along_in_one_step(ui):
    block = api.add_block(at=(300.123, 400.456, 0))
    ui.look((308, 390, 7), (300, 400, 0))
    yield from begin(ui, "move", block)
    pixel = ui.pixel(block.location)
    run(ui, "setout.origin_to_selection")
    yield from ui.tick(3)
    assert block.location[:] == ZERO and ui.pixel(ZERO) == pytest.approx(pixel, abs=1)
    assert steps(ui) == ["Move Origin to Selection"]
    yield from ui.key("Z", ctrl=True)
    yield from ui.tick(3)
    assert api.origin() == ZERO and ui.pixel(bpy.data.objects["Block"].location) == pytest.approx(pixel, abs=1)


def test_a_room_with_a_door_and_a_window_by_mouse_and_keyboard_alone(ui):
    ui.look((6, -9, 6), (0, 0, 1))
    yield from begin(ui, "select")
    yield from ui.key("ZERO")
    yield from ui.drag(ui.pixel((-2.5, -2, 0)), ui.pixel((2.5, 2, 0)), steps=2)
    yield from ui.type("3")
    yield from ui.key("RET")
    yield from ui.key("NINE")
    yield from pull(ui, (0, 0, 3), (0, 0, -1), 0.3)
    yield from ui.key("RET")
    yield from ui.key("EIGHT")
    yield from ui.drag(ui.pixel((-1.5, -2, 2.4)), ui.pixel((-0.5, -2, 0.3)), steps=2)
    yield from ui.key("RET")
    yield from ui.key("EIGHT")
    yield from ui.drag(ui.pixel((2.5, -1, 1.2)), ui.pixel((2.5, 0, 2.2)), steps=2)
    yield from ui.drag(ui.pixel((2.5, 0, 1.7)), ui.pixel((2.5, 0.5, 1.7)), steps=2)
    yield from ui.drag(ui.pixel((2.5, -0.7, 2)), ui.pixel((2.5, -0.2, 2)), steps=2)
    yield from ui.key("RET")
    drawn = bpy.context.object

    scripted = api.add_block(size=(5, 4, 3), at=(0, 0, 1.5))
    api.hollow(scripted, 0.3)
    api.cut_opening(scripted, "-Y", size=(1, 2.1), offset=(1, 0.3))
    api.cut_opening(scripted, "+X", size=(1.5, 1), offset=(1.5, 1.2))
    assert [each.values for each in api.features(drawn)] == [each.values for each in api.features(scripted)]
    assert api.volume(drawn) == pytest.approx(api.volume(scripted), abs=1e-9)
    assert api.position(drawn) == (0, 0, 1.5) and steps(ui) == ["Draw", "Hollow", "Opening", "Opening"]


def test_a_polygon_is_clicked_out_and_raised(ui):
    yield from begin(ui, "draw")
    options().shape, options().grid_step = "PRISM", "0.5"
    for x, y in ((0, 0), (3, 0), (3, 1), (1, 1), (1, 3), (0, 3), (0, 0)):
        yield from ui.click(ui.pixel((x, y, 0)))
    yield from ui.click(ui.pixel((0, 0, 2)))
    assert api.volume(bpy.context.object) == pytest.approx(5 * 2) and steps(ui) == ["Draw"]
