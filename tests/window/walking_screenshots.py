"""The pictures of a blocked door being found and fixed, and of Play."""

import bpy
from setout import api
from setout.host import playing

from harness import timeout
from harness.screen import save_png
from screenshots import PICTURES, dress, picture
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


@timeout(300)
def test_play(ui):
    api.set_player("UNREAL")
    api.add_block((12, 7, 0.2), (0, -1.5, -0.1), "Ground")
    api.add_block((12, 3, 1.2), (0, 3.5, 0.4), "Ledge")
    api.add_block((12, 9, 1.2), (0, 12, 0.4), "Terrace")
    wall = api.add_block((12, 0.4, 3), (0, 10.2, 2.5), "Wall")
    api.cut_opening(wall, "-Y", (1.6, 1.1), (7, 0))
    api.cut_opening(wall, "-Y", (3, 1.4), (2, 1.45))
    for x in (-6.2, 6.2):
        api.add_block((0.4, 21.5, 4.2), (x, 5.75, 1.9), "Side")
    for y in (0.8, 3.5):
        api.add_block((0.6, 0.6, 4), (-3.5, y, 2), "Pillar")
    start, goal = api.add_marker("START", (-1, -3, 0)), api.add_marker("GOAL", (-2, 13, 1), "Key")
    open_panel("SETOUT_PT_walk")
    yield from dress(ui)
    yield from begin(ui, "select", start)
    ui.look((4.5, -13, 17), (2.5, 5.5, 0))
    yield from until(ui, lambda: why_not(goal) == "")
    yield from picture(ui, "walk-moves")
    ui.space.show_region_ui = False
    yield from ui.key("P")
    playing.current.game.turn(-0.1, -0.08)
    yield from ui.wait(0.5)
    save_png((yield from ui.window_image())[: ui.area.y + ui.area.height, : ui.area.width], PICTURES / "play.png")
    yield from ui.key("ESC")


def open_panel(name):
    """A script cannot click a panel open, but one that has not been drawn yet starts as its class says."""
    panel = getattr(bpy.types, name)
    bpy.utils.unregister_class(panel)
    panel.bl_options = set()
    bpy.utils.register_class(panel)
