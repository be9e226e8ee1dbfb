"""The manual's pictures. The building is made the way the guide says, by mouse, keys and the sidebar's fields."""

from pathlib import Path

import bpy
import pytest
from setout import api

from harness import timeout
from harness.screen import save_png
from stagehand import along, begin, fields, on_ring, options, pull, run, seen_at, select, show_sidebar

PICTURES = Path(__file__).parents[2] / "docs" / "images"
CORNER = (500000.123, 5400000.456, 212.3)


def dress(ui):
    preferences = bpy.context.preferences
    preferences.system.viewport_aa, preferences.system.use_overlay_smooth_wire = "FXAA", True
    overlay = ui.space.overlay
    overlay.show_floor = overlay.show_axis_x = overlay.show_axis_y = overlay.show_text = True
    overlay.show_relationship_lines = False
    ui.space.shading.show_cavity, ui.space.shading.cavity_type = True, "SCREEN"
    yield from show_sidebar(ui)


def picture(ui, name):
    """The viewport with its headers and sidebar."""
    pixels, area = (yield from ui.window_image()), ui.area
    save_png(pixels[area.y : area.y + area.height, area.x : area.x + area.width], PICTURES / f"{name}.png")


def draw(ui, start, end, height):
    yield from ui.key("ZERO")
    yield from ui.drag(ui.pixel(start), ui.pixel(end), steps=2)
    yield from ui.type(height)
    yield from ui.key("RET")
    return bpy.context.object


def opening(ui, start, end, name=None):
    yield from ui.key("EIGHT")
    yield from ui.drag(ui.pixel(start), ui.pixel(end), steps=2)
    if name:
        yield from picture(ui, name)
    yield from ui.key("RET")


@timeout(900)
def test_the_guides_building(ui):
    yield from dress(ui)
    yield from begin(ui, "select")
    fields().origin_x, fields().origin_y, fields().origin_z = map(str, CORNER)
    fields().crs = "EPSG:25832"
    bpy.context.scene.cursor.location = (0, 0, 0)
    ui.look((17, -14, 14), (6.5, 4.5, 1.5))
    yield from ui.key("RIGHT_BRACKET")

    yield from ui.key("ZERO")
    yield from ui.drag(ui.pixel((0, 0, 0)), ui.pixel((10, 8, 0)), steps=2)
    yield from ui.type("0.3")
    yield from ui.key("RET")
    slab = bpy.context.object
    options().snap_to_blocks = True
    yield from ui.drag(ui.pixel((0.1, 0.05, 0.3)), ui.pixel((10, 8, 0.3)), steps=2)
    options().snap_to_blocks = False
    yield from ui.move(ui.pixel((10, 8, 3.1)))
    yield from picture(ui, "draw")
    yield from ui.click(ui.pixel((10, 8, 3.1)))
    walls = bpy.context.object

    yield from ui.key("ONE")
    yield from ui.click(ui.pixel((2, 2, 3.1)))
    yield from ui.key("SIX")
    yield from pull(ui, (5, 4, 3.1), (0, 0, -1), 0.3)
    yield from ui.key("RET")
    yield from ui.key("FIVE")
    yield from pull(ui, (5, 4, 3.1), "Z", -1.5)
    yield from picture(ui, "push")
    yield from pull(ui, (5, 4, 1.6), "Z", -1.3)
    yield from ui.key("RET")
    assert api.volume(walls) == pytest.approx((80 - 9.4 * 7.4) * 2.8)

    yield from opening(ui, (1.5, 0, 2.4), (2.7, 0, 0))
    yield from opening(ui, (4, 0, 1.1), (6.4, 0, 2.4))
    yield from opening(ui, (7.4, 0, 1.1), (9, 0, 2.4), "opening")
    yield from opening(ui, (10, 2.5, 1.1), (10, 5.5, 2.4))
    assert len(api.features(walls)) == 6

    ui.look((7, -3, 24), (6.5, 4, 0))
    options().shape = "STAIRS"
    stairs = yield from draw(ui, (8.2, 2, 0.3), (9.4, 6.5, 0.3), "3")
    ui.look((17, -14, 14), (6.5, 4.5, 1.5))
    options().shape = "WEDGE"
    yield from draw(ui, (1.3, -3.6, 0), (2.9, 0, 0), "0.3")
    options().shape, options().snap_to_blocks = "BOX", True
    floor = yield from draw(ui, (0.1, 0.05, 3.1), (10, 8, 3.1), "0.2")
    options().snap_to_blocks = False
    yield from opening(ui, (8.2, 2, 3.3), (9.4, 6.5, 3.3))
    room = yield from draw(ui, (0.02, 0.02, 3.3), (5.5, 8, 3.3), "2.9")
    yield from ui.key("NINE")
    fields().amount = "20 cm"
    yield from ui.key("RET")
    yield from opening(ui, (5.5, 5.5, 5.6), (5.5, 6.7, 3.5))
    yield from opening(ui, (1, 0, 4.3), (4.5, 0, 5.6))
    assert (api.size(slab), api.size(floor), api.size(stairs)) == ((10, 8, 0.3), (10, 8, 0.2), (1.2, 4.5, 3))
    assert api.size(room) == (5.5, 8, 2.9)

    ui.look((19, -17, 15), (6, 5, 2))
    yield from ui.drag((70, 90), (ui.region.width - 330, ui.region.height - 180), steps=2, release=False)
    yield from picture(ui, "marquee")
    yield from ui.let_go()
    assert len(bpy.context.selected_objects) == 6
    run(ui, "setout.grid_material")
    yield from ui.click(ui.pixel((8, 0, 0.15)), shift=True)
    yield from ui.key("THREE")
    options().affect, options().pivot = "SELECTION", "CORNER"
    yield from ui.drag(on_ring(ui, (0, 0, 0), -60), on_ring(ui, (0, 0, 0), -45), steps=2, release=False)
    yield from ui.type("17.5")
    yield from picture(ui, "rotate")
    yield from ui.let_go()

    select(walls)
    ui.look((15.5, -13, 11.5), (5.6, 5.6, 1.8))
    options().affect, options().show_dimensions = "PRIMARY", True
    yield from ui.key("TWO")
    yield from ui.move(along(ui, seen_at(walls), "Z"))
    yield from ui.screenshot(PICTURES / "setout.png")
