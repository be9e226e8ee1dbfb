"""The Problems list keeps up with the scene, leads to the block, and stays out of a drag's way."""

import bpy
import pytest
from setout import api
from setout.host import live
from setout.host.survey import survey

from stagehand import begin, pull, run, selected, show_sidebar, steps


def listed():
    return {kind: [each.name for each in findings] for kind, findings in survey.findings.items()}


def until_listed(ui, wanted):
    for _ in range(100):
        if listed() == wanted:
            break
        yield from ui.wait(0.1)
    assert listed() == wanted


def test_a_row_selects_and_frames_its_block_and_goes_when_that_is_mended(ui):
    wall = api.add_block((6, 0.25, 3), (40, 30, 1.5), "Wall")
    api.cut_opening(wall, "-Y", (1, 2.1), (2.5, 0))
    lining = api.add_block((6, 0.25, 3), (40, 30.25, 1.5), "Lining")
    yield from begin(ui, "select")
    yield from ui.wait(0.5)
    assert listed() == {}
    yield from show_sidebar(ui)
    yield from until_listed(ui, {"BLOCKED_OPENING": ["Wall"]})

    sidebar = ui.on(ui.regions("UI")[0])
    yield from sidebar.move((130, sidebar.region.height - 15))
    run(sidebar, "setout.show_problem", kind="BLOCKED_OPENING", index=0)
    yield from ui.tick(2)
    assert selected() == ["Wall"] and bpy.context.view_layer.objects.active == wall and live.state.highlighted == 1
    assert ui.rv3d.view_location[:] == pytest.approx((40, 30, 1.5), abs=1e-3) and len(steps(ui)) == 1

    lining.hide_set(True)
    yield from until_listed(ui, {})
    lining.hide_set(False)
    yield from until_listed(ui, {"BLOCKED_OPENING": ["Wall"]})
    bpy.data.objects.remove(lining)
    yield from until_listed(ui, {})


def test_nothing_is_looked_for_during_a_drag(ui):
    blocks = api.add_blocks([(2, 2, 2)] * 2, [(0, 0, 0)] * 2, ["A", "B"])
    yield from show_sidebar(ui)
    yield from begin(ui, "move", blocks[0])
    yield from until_listed(ui, {"DUPLICATE": ["B"]})
    yield from pull(ui, (0, 0, 0), "Z", 1, release=False)
    yield from ui.wait(1)
    assert api.check() == [] and listed() == {"DUPLICATE": ["B"]}
    yield from ui.let_go()
    yield from until_listed(ui, {})
    yield from ui.key("Z", ctrl=True)
    yield from until_listed(ui, {"DUPLICATE": ["B"]})
