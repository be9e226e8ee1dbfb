"""The README's quick start and the guide's first steps, from the scene that Blender starts with."""

import bpy
import pytest
from setout import api
from setout.host import live

from harness import each
from stagehand import along, fields, options, pull, run, selected, start_blender

CORNER = (500000.123, 5400000.456, 212.3)


def take_setout_select(ui):
    run(ui, "wm.tool_set_by_id", name="setout.select_tool")
    yield from ui.tick(2)


def drag_down_until(ui, start, amount, distances):
    """As a user does, watching the number: on the way it snaps to other things, such as the Cube."""
    yield from ui.press(start)
    for pixels in distances:
        yield from ui.move((start[0], start[1] - pixels))
        if fields().amount == amount:
            break
    yield from ui.let_go()


@each(False, True)
def test_the_readmes_quick_start(ui, clicks_on_nothing_first):
    yield from start_blender(ui)
    cube = bpy.data.objects["Cube"]
    run(ui, "setout.add_block", invoke=True)
    block = bpy.context.view_layer.objects.active
    assert api.is_block(block) and block.dimensions == cube.dimensions and block.location == cube.location
    yield from take_setout_select(ui)
    if clicks_on_nothing_first:
        yield from ui.click(ui.pixel((0, -3, -1)))
        assert selected() == []
    yield from ui.click(ui.pixel((0.4, -0.5, 1)))
    assert selected() == ["Block"] and live.state.face == "+Z"
    yield from ui.key("FIVE")
    yield from pull(ui, (0, 0, 1), "Z", 1)
    yield from ui.key("RET")
    assert api.volume(block) == pytest.approx(12) and cube.dimensions[:] == (2, 2, 2)


def test_the_cube_can_still_be_clicked_once_it_is_selected(ui):
    yield from start_blender(ui)
    api.add_block()
    yield from take_setout_select(ui)
    yield from ui.click(ui.pixel((0.4, -0.5, 1)))
    assert selected() == ["Cube"]


def test_the_guides_first_steps(ui):
    yield from start_blender(ui)
    cube = bpy.data.objects["Cube"]
    seen = ui.pixel(cube.location)
    fields().origin_x, fields().origin_y, fields().origin_z = map(str, CORNER)
    fields().crs = "EPSG:25832"
    yield from ui.tick(2)
    assert ui.pixel(cube.location) == seen and api.position(cube) == CORNER
    assert (fields().position_x, fields().position_y) == ("500000.123 m", "5400000.456 m")
    yield from ui.key("C", shift=True)
    yield from ui.tick(2)
    assert ui.rv3d.view_distance < 100 and ui.rv3d.view_location.length < 10

    ui.look((13, -16, 14), (0, 0, 1))
    yield from take_setout_select(ui)
    yield from ui.key("ZERO")
    yield from ui.click(ui.pixel((-5, -4, 0)))
    yield from ui.move(ui.pixel((3, 3, 0)))
    for text, key in (("10", "TAB"), ("8", "RET"), ("0.3", "RET")):
        yield from ui.type(text)
        yield from ui.key(key)
    slab = bpy.context.view_layer.objects.active
    options().snap_to_blocks = True
    yield from ui.drag(ui.pixel((-4.9, -3.95, 0.3)), ui.pixel((4.95, 3.95, 0.3)), steps=2)
    yield from ui.type("2.8")
    yield from ui.key("RET")
    walls = bpy.context.view_layer.objects.active
    assert (api.size(slab), api.size(walls)) == ((10, 8, 0.3), (10, 8, 2.8))
    assert api.position(walls) == pytest.approx((*api.position(slab)[:2], CORNER[2] + 1.7), abs=1e-6)

    yield from ui.key("ONE")
    yield from ui.click(ui.pixel((2, -2, 3.1)))
    top = (*walls.location[:2], 3.1)
    yield from ui.key("SIX")
    yield from drag_down_until(ui, along(ui, top, (0, 0, -1)), "0.3 m", range(4, 20))
    yield from ui.key("RET")
    yield from ui.key("FIVE")
    yield from drag_down_until(ui, along(ui, top, "Z"), "-2.8 m", range(40, 200, 10))
    yield from ui.key("RET")
    assert api.volume(walls) == pytest.approx((80 - 9.4 * 7.4) * 2.8) and api.check() == []
