"""Roofs and caps by mouse."""

import math

import bpy
import pytest
from setout import api
from setout.host import live, sections

from controls import overflow
from stagehand import begin, fields, options, picture, pull, run, show_sidebar, steps

ELL = [(0, 0), (10, 0), (10, 5), (5, 5), (5, 9), (0, 9)]


def house():
    storey = api.add_storey()
    api.draw_walls(storey, ELL, closed=True)
    api.add_door(storey, (7.5, 5))
    for place in ((10, 2.5), (2.5, 9), (5, 7)):
        api.add_window(storey, place)
    return storey


def test_w8_a_roof_is_typed_dragged_and_given_gables_in_one_step(ui):
    storey = house()
    ui.look((22, 19, 12), (5, 4, 2.5))
    yield from begin(ui, "select", storey)
    yield from ui.move(ui.pixel((10.1, 1, 1)))
    yield from ui.key("NINE", shift=True)
    yield from ui.type("40")
    yield from picture(ui, "hipped")
    yield from ui.click(ui.pixel((10.1, 1, 1)))
    yield from ui.click(ui.pixel((1, 9.1, 1)))
    assert (yield from overflow(ui, "TOOL_HEADER")) == 0
    with ui.override():
        fields().overhang = "0.4"
    yield from show_sidebar(ui)
    yield from picture(ui, "gabled")
    yield from ui.key("RET")
    (roof,) = api.features(storey)
    assert (roof.pitch, roof.overhang, len(roof.gables)) == (40, 0.4, 2)
    assert max(vertex.co.z for vertex in storey.data.vertices) == pytest.approx(2.75 + 3 * math.tan(math.radians(40)))
    assert steps(ui) == ["Roof"]

    yield from ui.key("NINE", shift=True)
    assert live.state.operation.feature == roof
    yield from ui.click(ui.pixel((10.1, 1, 1)))
    yield from ui.key("RET")
    assert len(api.features(storey)[0].gables) == 1
    yield from ui.key("Z", ctrl=True)
    assert api.features(bpy.data.objects["Storey"]) == [roof]


def test_w8_the_arrow_on_the_ridge_steepens_a_roof_and_adjusting_keeps_its_gable(ui):
    block = api.add_block((6, 4, 3), (0, 0, 1.5))
    ui.look((12, -14, 8), (0, 0, 2))
    yield from begin(ui, "select", block)
    run(ui, "setout.roof", invoke=True)
    yield from ui.tick(2)
    yield from pull(ui, (0, 0, 3 + 2 / 3**0.5), (0, 0, 1), 2 - 2 / 3**0.5)
    yield from ui.click(ui.pixel((3, 1, 1)))
    yield from ui.key("RET")
    assert api.volume(block) == pytest.approx(72 + 24 - 8 / 3)
    bpy.context.window_manager.operators[-1].properties.overhang = 0.5
    run(ui, "ed.undo_redo")
    yield from ui.tick(2)
    (roof,) = api.features(bpy.data.objects["Block"])
    assert (roof.pitch, roof.overhang, roof.gables) == (45, 0.5, ("+X",))


def test_a_roof_goes_on_the_top_storey_and_lifts_the_section(ui):
    upper = api.add_storey(on=(lower := house()))
    yield from begin(ui, "select", lower, upper)
    options().affect = "SELECTION"
    yield from ui.key("C")
    yield from ui.key("NINE", shift=True)
    yield from ui.key("RET")
    assert (api.features(lower), len(api.features(upper))) == ([], 1) and sections.height(ui.space) is None
    assert steps(ui) == ["Select", "Roof"]


def test_a_stretch_on_a_gable_that_overhangs_lengthens_the_house(ui):
    block = api.add_block((6, 4, 3), (0, 0, 1.5))
    api.roof(block, 45, 0.5, [(3, 0)])
    ui.look((12, -14, 8), (0, 0, 2))
    yield from begin(ui, "select", block)
    yield from ui.move(ui.pixel((3.5, 0, 4)))
    yield from ui.key("FIVE", shift=True)
    yield from ui.type("2")
    yield from ui.key("RET")
    assert api.shape(block).size == (8, 4, 3)


def test_a_cap_is_an_extrusion_whose_square_is_dragged_out(ui):
    pillar = api.add_block((1, 0.6, 3), (0, 0, 1.5))
    ui.look((4, -5, 5), (0, 0, 2.5))
    yield from begin(ui, "select", pillar)
    yield from ui.click(ui.pixel((0.2, 0.1, 3)))
    yield from ui.key("FIVE")
    yield from ui.type("0.2")
    yield from ui.drag(ui.pixel((0, -0.3, 3.2)), end := ui.pixel((0, -0.6, 3.2)), release=False)
    yield from ui.type("0.25")
    yield from picture(ui, "cap")
    yield from ui.release(end)
    yield from ui.key("RET")
    assert api.volume(pillar) == pytest.approx(1.8 + 1.5 * 1.1 * 0.2) and len(api.features(pillar)) == 1
