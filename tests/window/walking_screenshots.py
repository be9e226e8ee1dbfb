"""The pictures of a blocked door being found and fixed."""

import bpy
from setout import api

from harness import timeout
from screenshots import dress, picture
from stagehand import begin
from test_walking import until, why_not


@timeout(300)
def test_a_blocked_door(ui):
    api.add_block((16, 13, 0.2), (0, -0.5, -0.1), "Ground")
    hall = api.add_block((7, 6, 2.6), (-2.5, 2, 1.3), "Hall")
    api.extrude(hall, api.inset(hall, "+Z", 0.25), -2.6)
    api.cut_opening(hall, "-Y", (0.5, 2.1), (4.5, 0))
    api.cut_opening(hall, "-Y", (2, 1.2), (1, 0.9))
    api.add_block((3, 3, 1.5), (5, 3.5, 0.75), "Deck")
    api.set_collision(api.add_stairs((1.4, 3, 1.5), (5, 0.5, 0.75), steps=8), "RAMP")
    api.add_marker("START", (1.5, -5, 0))
    api.add_marker("GOAL", (5, 4, 1.5), "Lookout")
    goal = api.add_marker("GOAL", (-4, 3.8, 0), "Key")
    open_panel("SETOUT_PT_walk")
    yield from dress(ui)
    yield from begin(ui, "select")
    ui.look((6, -14, 15), (1.8, 0, 0))
    yield from until(ui, lambda: why_not(goal))
    yield from picture(ui, "walk-blocked")
    api.edit_feature(hall, api.features(hall)[2].id, size=(1, 2.1))
    yield from until(ui, lambda: why_not(goal) == "")
    yield from picture(ui, "walk-fixed")


def open_panel(name):
    """A script cannot click a panel open, but one that has not been drawn yet starts as its class says."""
    panel = getattr(bpy.types, name)
    bpy.utils.unregister_class(panel)
    panel.bl_options = set()
    bpy.utils.register_class(panel)
