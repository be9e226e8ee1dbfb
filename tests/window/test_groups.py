"""Linked groups by mouse and keys."""

import bpy
import numpy as np
from pytest import approx
from setout import api
from setout.host import live

from harness import real_input, timeout
from stagehand import around, begin, count, picture, pull, run, seen_at, select, selected, show_sidebar, steps

PINK = (255, 115, 191)


def shown_heights():
    """The top of each mesh that Blender draws."""
    drawn = (each for each in bpy.context.evaluated_depsgraph_get().object_instances if each.object.type == "MESH")
    return sorted(round(max((each.matrix_world @ v.co).z for v in each.object.data.vertices), 3) for each in drawn)


def module():
    return api.add_block((2, 0.3, 2.5), (0, 0.85, 1.25), "Wall"), api.add_block((1, 1, 1), (0.5, 0, 0.5), "Counter")


@real_input
@timeout(240)
def test_a_module_is_placed_six_times_and_all_are_changed_at_once(ui):
    ui.look((5, -15, 13), (5, 2, 0))
    yield from show_sidebar(ui)
    yield from begin(ui, "move", *module())
    yield from ui.key("G", ctrl=True)
    bpy.context.window_manager.operators[-1].properties.name = "Booth"
    run(ui, "ed.undo_redo")
    assert selected() == ["Booth"] and len(bpy.context.scene.objects) == 1
    for _ in range(2):
        yield from pull(ui, seen_at(bpy.context.object), "X", 3.5, alt=True, ctrl=True)
    select(*bpy.context.scene.objects)
    run(ui, "setout.mirror", point=(0, 2.5, 0), direction=(0, 1, 0))
    yield from ui.key("ONE")
    assert len(bpy.context.scene.objects) == 6 and shown_heights() == [1] * 6 + [2.5] * 6

    ui.look((1, 14, 17), (1, 2.5, 0))
    yield from ui.tick(2)
    counter, other = ui.pixel((4, 5, 1)), ui.pixel((0, 1, 1.8))
    yield from ui.click(other)
    assert live.world.link().text == "Booth, 1 of 6"
    yield from picture(ui, "group-selected")
    before = yield from ui.image()
    assert count(before, PINK, 45) > 500
    yield from ui.wait(0.6)
    yield from ui.double_click(counter)
    assert live.world.is_in_group and steps(ui)[-1] == "Open Group"
    after = yield from ui.image()
    assert np.median(around(after, other)) < 0.7 * np.median(around(before, other))
    assert np.median(around(after, counter)) == approx(np.median(around(before, counter)), abs=8)

    yield from ui.wait(0.6)
    yield from ui.click(other)
    assert selected() == []
    yield from ui.click(counter)
    assert selected() == ["Counter"]
    yield from ui.key("FIVE")
    yield from ui.type("0.5")
    assert shown_heights() == [1.5] * 6 + [2.5] * 6
    yield from ui.key("RET")
    yield from ui.key("ZERO")
    yield from ui.drag(ui.pixel((2.4, 5, 0)), ui.pixel((3, 5.6, 0)))
    yield from ui.type("3")
    yield from ui.key("RET")
    assert shown_heights() == [1.5] * 6 + [2.5] * 6 + [3] * 6
    yield from picture(ui, "group-open")
    for _ in range(2):
        yield from ui.key("ESC")
    assert not live.world.is_in_group and live.world.link().is_group and len(bpy.context.scene.objects) == 6
    assert shown_heights() == [1.5] * 6 + [2.5] * 6 + [3] * 6 and steps(ui)[-1] == "Close Group"
    yield from ui.key("Z", ctrl=True)
    assert live.world.is_in_group
    yield from ui.key("Z", ctrl=True)
    assert shown_heights() == [1.5] * 6 + [2.5] * 6


def test_a_copy_is_snapped_to_and_drawn_on_but_not_cut(ui):
    copy = api.make_group(module(), "Booth")
    api.move(copy, (0.013, 0, 0))
    spare = api.add_block((1, 1, 1), (-3, 0, 0.5), "Spare")
    ui.look((2, -7, 6), (0, 0, 1))
    yield from begin(ui, "draw", spare)
    yield from ui.drag(ui.pixel((0.013, -0.5, 1)), ui.pixel((1.013, 0.5, 1)))
    yield from ui.type("0.4")
    yield from ui.key("RET")
    assert api.position(bpy.context.object) == approx((0.513, 0, 1.2), abs=1e-9)

    yield from begin(ui, "select", spare)
    yield from ui.key("EIGHT")
    before = api.revision()
    yield from ui.drag(ui.pixel((-0.8, 0.7, 0.5)), ui.pixel((-0.3, 0.7, 2)))
    assert api.revision() == before and selected() == ["Spare"]
    yield from picture(ui, "group-refusal")
    yield from ui.key("ESC")

    yield from ui.drag(ui.pixel((-1.6, 0.7, 3.3)), ui.pixel((2, -0.6, -0.5)))
    assert "Booth" in selected()
    yield from begin(ui, "select", copy)
    yield from ui.move(ui.pixel((-0.5, 0.7, 2)))
    yield from ui.key("EIGHT")
    assert live.state.operation is None
    yield from picture(ui, "group-key")
    yield from ui.key("C")
    ui.look((0, 0.4, 12), (0, 0.5, 0))
    yield from begin(ui, "select")
    yield from ui.click(ui.pixel((-0.5, 0.85, 1.2)))
    assert selected() == ["Booth"] and any(live.world.subject(id).part_of for id in live.state.cut.ids)
    yield from picture(ui, "group-section")
    yield from ui.key("G", ctrl=True, alt=True)
    assert selected() == ["Counter", "Wall"]
