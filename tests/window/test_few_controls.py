"""On a small laptop's screen, with Blender's own layout. `make try` on this file prints the counts of controls."""

from collections import Counter

from setout import api

import controls
from harness import each, screen_size
from stagehand import begin, options, picture, run, show_sidebar


def room_with_windows():
    room = api.add_prism([(0, 0), (6, 0), (6, 4), (3, 4), (3, 7), (0, 7)], 3, name="Room")
    api.hollow(room, 0.2)
    for index in range(8):
        api.cut_opening(room, "side1", (0.4, 1), (0.4 + 0.6 * index, 1))
    return room


@screen_size(1280, 900)
@each("select", "move", "rotate", "draw", "extrude", "opening")
def test_the_header_fits_at_1280_pixels(ui, doing):
    is_tool = doing not in ("extrude", "opening")
    yield from begin(ui, doing if is_tool else "move", room_with_windows())
    options().shape = "WALLS"
    run(ui, "setout.section")
    if not is_tool:
        run(ui, f"setout.{doing}", invoke=True)
    print(len((yield from controls.in_header(ui))), "controls")
    yield from picture(ui, f"header-{doing}")
    assert (yield from controls.overflow(ui, "TOOL_HEADER")) == 0


@screen_size(1280, 900)
@each("room", "face", "opening", "extrude", "stairs", "similar")
def test_the_sidebar_needs_no_scrolling_at_900_pixels_and_repeats_nothing(ui, editing):
    block = api.add_stairs() if editing == "stairs" else room_with_windows()
    api.rotate(block, "Z", 30)
    yield from show_sidebar(ui)
    yield from begin(ui, "select", block)
    if editing in ("opening", "similar"):
        run(ui, "setout.edit_feature", id=3)
    elif editing != "room":
        run(ui, "setout.select_face", face="-Z")
    if editing == "extrude":
        run(ui, "setout.extrude", invoke=True)
    elif editing == "similar":
        run(ui, "setout.select_similar")
    header, panels = (yield from controls.in_header(ui)), (yield from controls.in_sidebar(ui))
    sidebar = [control for each in panels.values() for control in each]
    print(len(header), "controls in the header, and", len(sidebar), "in the sidebar")
    yield from picture(ui, f"sidebar-{editing}")
    assert (yield from controls.overflow(ui, "UI")) == 0
    edited = {"opening": "operation", "extrude": "operation", "similar": "similar"}.get(editing, "shape")
    assert panels[edited] and list(panels)[-1] == "problems" and "points" not in panels
    uses = Counter(each.get("operator") or each.get("rna") or each["tip"] for each in header + sidebar)
    assert [use for use, times in uses.items() if times > 1] == []


def test_the_measure_notices_a_sidebar_that_is_too_long(ui):
    yield from show_sidebar(ui)
    yield from begin(ui, "select", room_with_windows())
    run(ui, "setout.edit_feature", id=3)
    assert (yield from controls.overflow(ui, "UI")) > 50
