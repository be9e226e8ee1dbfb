"""The README's quick start and other first steps, from the scene that Blender starts with."""

import bpy
import pytest
from setout import api
from setout.host import live, sections

from greybox import extent
from harness import each
from stagehand import fields, options, pull, run, selected, start_blender

CORNER = (500000.123, 5400000.456, 212.3)


def take_setout_select(ui):
    run(ui, "wm.tool_set_by_id", name="setout.select_tool")
    yield from ui.tick(2)


@each(False, True)
def test_a_first_block_is_added_and_extruded(ui, clicks_on_nothing_first):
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


def test_the_site_is_given_as_the_page_on_large_worlds_says(ui):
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


def test_the_readmes_first_room_is_drawn_and_then_stretched(ui):
    yield from start_blender(ui)
    yield from ui.key("DEL")
    ui.look((9, -11, 9), (0, 0, 1))
    run(ui, "wm.tool_set_by_id", name="setout.draw_tool")
    yield from ui.tick(2)
    assert options().shape == "BOX"
    yield from ui.key("ZERO", shift=True)
    yield from ui.click(ui.pixel((-3, -2, 0)))
    yield from ui.move(ui.pixel((1, 1, 0)))
    for text, key in (("6", "TAB"), ("4", "RET"), ("3", "RET")):
        yield from ui.type(text)
        yield from ui.key(key)
    assert extent("Storey") == (-3.2, -2.2, -0.15, 3.2, 2.2, 3.15)

    yield from ui.key("EIGHT")
    yield from ui.click(ui.pixel((-1.55, -2.2, 1.5)))
    yield from ui.key("RET")
    doors = [((-1.55, -2.1, 1.05), 0.9, 2.1)]
    assert [(each.center, each.width, each.height) for each in api.openings()] == doors

    yield from ui.key("C")
    assert sections.height(ui.space) == pytest.approx(1.2)
    yield from ui.move(ui.pixel((3.2, 0, 0.8)))
    yield from ui.key("FIVE", shift=True)
    yield from ui.type("2")
    yield from ui.key("RET")
    assert extent("Storey") == (-3.2, -2.2, -0.15, 5.2, 2.2, 3.15) and api.check() == []
    assert [(each.center, each.width, each.height) for each in api.openings()] == doors
