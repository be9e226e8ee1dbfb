"""Section V by mouse, on a greybox at map coordinates."""

import bpy
import numpy as np
import pytest
from setout import api
from setout.host import live

from greybox import SITE, Hands, box, extent, greybox, holes, named, room
from harness import each
from stagehand import along, around, begin, count, options, pull, raw, run, select, selected, steps

OUTLINE = (51, 255, 230)


def start(ui, *names, tool="select"):
    """With no names, everything is selected."""
    level = greybox()
    ui.look((20, -17, 15), (9, 4, 1))
    yield from begin(ui, tool, *(map(named, names) if names else level))
    return Hands(ui)


def scene():
    return {obj.name: raw(obj) for obj in bpy.data.objects}


def adjust(ui, **values):
    for name, value in values.items():
        setattr(bpy.context.window_manager.operators[-1].properties, name, value)
    run(ui, "ed.undo_redo")
    yield from ui.tick(2)


def outlined(ui, point):
    return count(around((yield from ui.image(redraw=False)), ui.pixel(point)), OUTLINE, 70) > 0


def test_v2_a_room_is_widened_and_all_ceilings_are_raised_in_three_actions_each(ui):
    hands = yield from start(ui)
    before = scene()
    yield from hands.point((8, 1.5, 1.5))
    yield from hands.key("FIVE", shift=True)
    yield from hands.type("2.0000001")
    assert (yield from outlined(ui, (19, 0, 1.5))) and scene() == before
    yield from hands.key("RET")
    assert len(hands.done) == 3
    assert (extent("Hall")[3], extent("Store")[::3], extent("Upper")[3]) == (10.0000001, (14.0000001, 19.0000001), 5)
    yield from adjust(ui, affect="JOINED")
    assert extent("Hall")[3] == 10.0000001
    yield from adjust(ui, amount=1)
    yield from adjust(ui, amount=2)
    assert holes("Hall")[1:] == [(6.5, 0, 0.2, 7.5, 0.2, 2.3), (9.8, 3.5, 0.2, 10, 4.5, 2.3)]

    yield from hands.key("FIVE", shift=True)
    yield from hands.drag((16, 2, 3), (16, 2, 3.5))
    assert len(hands.done) == 5 and steps(ui) == ["Stretch", "Stretch"]
    assert [extent(name)[5] for name in ("Hall", "Office", "Corridor", "Store", "Stairs")] == [3.5] * 4 + [3.7]
    assert extent("Upper")[2::3] == (3.5, 6.5) and holes("Store")[1] == (15, 0, 1, 17, 0.2, 2.2)
    yield from ui.key("R", shift=True)
    assert extent("Upper")[2::3] == (4, 7) and api.check() == []
    for _ in range(3):
        yield from ui.key("Z", ctrl=True)
    assert scene() == before


@each("ESC", "RIGHTMOUSE", "WINDOW_DEACTIVATE")
def test_v1_a_cancelled_stretch_leaves_nothing(ui, event):
    hands = yield from start(ui)
    before = scene()
    yield from hands.key("FIVE", shift=True)
    yield from ui.drag(ui.pixel((8, 1.5, 1.5)), ui.pixel((10, 1.5, 1.5)), steps=1, release=False)
    yield from ui.event(event, "NOTHING" if event == "WINDOW_DEACTIVATE" else "PRESS")
    yield from ui.let_go()
    assert (scene(), steps(ui), live.editor.gesture) == (before, [], None)


def test_v1_from_the_menu_a_stretch_takes_what_is_joined_but_not_locked_and_its_plane_slides(ui):
    hands = yield from start(ui, "Hall")
    box("Shed", (20, 0, 0), (22, 2, 2)), api.lock(named("Office"))
    run(ui, "wm.tool_set_by_id", name="builtin.select_box")
    run(ui, "setout.stretch", invoke=True)
    yield from hands.click((8, 1.5, 1.5))
    yield from hands.key("TAB")
    yield from hands.type("-2")
    yield from hands.key("TAB")
    yield from hands.type("1")
    yield from hands.key("RET")
    assert [extent(name)[3] for name in ("Hall", "Store", "Office", "Shed")] == [9, 18, 8, 22]
    assert holes("Hall")[1][0] == 7.5
    before = scene()
    run(ui, "setout.stretch", invoke=True)
    yield from hands.point((9, 1.5, 1.5))
    yield from hands.type("-20")
    yield from hands.key("RET")
    assert scene() == before and steps(ui) == ["Stretch"]


def test_v4_a_wing_is_mirrored_in_three_actions(ui):
    hands = yield from start(ui)
    ui.look((24, 4, 26), (11, 4, 0))
    yield from hands.drag((7.5, -1.5, 3), (18.5, 9.5, 0))
    assert selected() == ["Corridor", "Store"]
    yield from hands.key("M", ctrl=True)
    yield from hands.point((17, 2, 1.5))
    assert (yield from outlined(ui, (22, 4, 3)))
    yield from hands.click((17, 2, 1.5))
    assert len(hands.done) == 3 and selected() == ["Corridor.001", "Store.001"]
    assert extent("Corridor.001") == (22, 3, 0, 26, 5, 3) and holes("Store.001")[0] == (19, 0, 1, 21, 0.2, 2.2)
    yield from adjust(ui, offset=0.1, copy=False)
    assert extent("Corridor") == (22.2, 3, 0, 26.2, 5, 3) and len(bpy.data.objects) == 6
    yield from hands.key("M", ctrl=True)
    yield from hands.key("X")
    yield from hands.key("TAB")
    yield from hands.key("RET")
    assert extent("Corridor") == (17.2, 3, 0, 21.2, 5, 3) and steps(ui) == ["Select", "Mirror", "Mirror"]


def test_v3_a_door_between_two_rooms_takes_three_actions_and_moves_as_one(ui):
    hands = yield from start(ui)
    ui.look((4, 3, 1.7), (5, 8, 1.4))
    yield from hands.key("EIGHT")
    yield from hands.drag((4, 7.8, 2.3), (5, 7.8, 0.21))
    assert (yield from outlined(ui, (5, 8.2, 1.8))) and holes("Office") == []
    yield from hands.key("RET")
    assert len(hands.done) == 3 and holes("Office") == [(4, 8, 0.2, 5, 8.2, 2.3)]
    yield from adjust(ui, neighbours=False)
    assert holes("Office") == [] and [problem.kind for problem in api.check()] == ["BLOCKED_OPENING"]
    yield from adjust(ui, neighbours=True)
    run(ui, "setout.edit_feature", id=api.features(named("Hall"))[-1].id)
    yield from hands.drag((4.3, 7.8, 1.8), (5.3, 7.8, 1.8))
    assert (yield from outlined(ui, (5, 8.2, 1.8)))
    yield from hands.key("RET")
    assert holes("Office") == [(5, 8, 0.2, 6, 8.2, 2.3)]


def test_several_blocks_are_resized_extruded_and_hollowed_at_once(ui):
    api.set_origin(SITE)
    ends = {"A": (-3, -1, 2), "B": (-0.5, 1.5, 2), "Low": (2, 3, 1), "Locked": (-6, -4, 2)}
    boxes = [box(name, (left, -1, 0), (right, 1, top)) for name, (left, right, top) in ends.items()]
    api.lock(named("Locked"))
    options().affect, hands = "SELECTION", Hands(ui)
    ui.look((6, -12, 7), (-1, 0, 1))
    yield from begin(ui, "select", *boxes)
    yield from hands.drag((-2, 0, 2), (-2, 0, 2.5))
    assert [extent(name)[5] for name in ends] == [2.5, 2.5, 1, 2]
    yield from adjust(ui, amount=0.3)
    assert [extent(name)[5] for name in ends] == [2.3, 2.3, 1, 2]
    run(ui, "setout.select_face", face="-Y")
    yield from ui.type("51")
    assert (yield from outlined(ui, (1.5, -2, 1.5))) and extent("B")[1] == -1
    yield from ui.key("RET")
    yield from ui.type("90.25")
    yield from ui.key("RET")
    assert [extent(name)[1] for name in ends] == [-2, -2, -2, -1]
    assert [len(api.features(named(name))) for name in ends] == [2, 2, 2, 0]
    assert steps(ui) == ["Resize", "Extrude", "Hollow"]


def test_v4_a_block_and_an_opening_are_repeated_by_alt_drag_shift_r_and_a_count(ui):
    api.set_origin(SITE)
    wall, hands = box("Wall", (-5, 0, 0), (5, 0.2, 3)), Hands(ui)
    box("Lining", (-5, 0.2, 0), (5, 0.3, 3))
    ui.look((1, -11, 4), (0, 0, 1.5))
    yield from begin(ui, "select", wall)
    yield from hands.key("EIGHT")
    yield from hands.drag((-4.5, 0, 1), (-3.5, 0, 2.5))
    yield from hands.drag((-4.25, 0, 2.2), (-2.75, 0, 2.2), alt=True)
    yield from hands.key("R", shift=True)
    yield from adjust(ui, count=3)
    assert [hole[0] for hole in holes("Wall")] == [hole[0] for hole in holes("Lining")] == [-4.5, -3, -1.5, 0, 1.5]
    assert steps(ui) == ["Opening", "Repeat Opening", "Repeat Opening"]
    yield from hands.key("TWO")
    yield from pull(ui, (0, 0.1, 1.5), "Z", 3, alt=True, ctrl=True)
    yield from adjust(ui, count=2)
    yield from hands.key("R", shift=True)
    assert [extent(f"Wall.00{copy}")[2] for copy in (1, 2, 3, 4)] == [3, 6, 9, 12]
    run(ui, "setout.repeat", invoke=True)
    assert extent("Wall.005") == (5, 0, 12, 15, 0.2, 15)


def test_v4_a_pitched_roof_is_two_splits_and_a_split_has_an_arrow(ui):
    api.set_origin(SITE)
    house, hands = box("House", (-2, -3, 0), (2, 3, 4)), Hands(ui)
    ui.look((4, -13, 6), (0, 0, 2))
    yield from begin(ui, "select")
    yield from hands.key("K")
    yield from hands.key("TAB")
    yield from hands.click((0, -3, 3.95))
    yield from hands.point((1.95, -3, 2))
    assert (yield from outlined(ui, (1, 3, 3)))
    yield from hands.click((1.95, -3, 2))
    yield from hands.key("K")
    yield from hands.key("TAB")
    yield from hands.click((-0.05, -3, 3.95))
    yield from hands.point((-1.5, -3, 3))
    yield from hands.type("45")
    yield from hands.key("RET")
    assert api.volume(house) == pytest.approx(6 * (16 - 4), abs=1e-7) and steps(ui) == ["Split", "Split"]
    run(ui, "setout.edit_feature", id=2)
    yield from ui.press(along(ui, (-1, 0, 3), np.array((-1, 0, 1)) / 2**0.5))
    yield from ui.type("-0.5")
    yield from ui.let_go()
    yield from hands.key("RET")
    assert api.features(house)[1].amount == -0.5


def test_v4_a_faces_plane_splits_the_selection_and_the_halves_add_up(ui):
    hands = yield from start(ui, "Hall", "Office", "Store")
    whole = api.volume(named("Hall"))
    yield from hands.point((5, 3, 4.5))
    yield from hands.key("K")
    yield from hands.key("RET")
    assert selected() == ["Hall", "Hall.001", "Office", "Office.001"]
    assert {extent("Hall")[::3], extent("Hall.001")[::3]} == {(0, 5), (5, 8)}
    assert api.volume(named("Hall")) + api.volume(named("Hall.001")) == pytest.approx(whole)
    yield from adjust(ui, keep="BACK", offset=1)
    assert extent("Office") == (0, 8, 0, 6, 12, 3) and len(bpy.data.objects) == 6


def test_v4_the_active_block_carves_the_others_and_the_cut_can_be_moved(ui):
    api.set_origin(SITE)
    hall, hands = room("Hall", (-3, -2, 0), (3, 2, 3)), Hands(ui)
    whole, cutter = api.volume(hall), box("Cutter", (-1, -3, 1), (0, -1, 2))
    ui.look((5, -11, 6), (0, 0, 1))
    yield from begin(ui, "select", cutter, hall)
    yield from hands.key("K", ctrl=True)
    assert (yield from outlined(ui, (-0.5, -2, 2))) and api.volume(hall) == whole
    yield from hands.key("RET")
    assert api.volume(hall) == pytest.approx(whole - 0.2) and list(bpy.data.objects) == [hall]
    yield from adjust(ui, keep_cutter=True)
    select(hall := named("Hall"))
    run(ui, "setout.edit_feature", id=2)
    yield from pull(ui, (-0.5, -2, 1.5), "X", 1.5)
    yield from hands.key("RET")
    assert api.features(hall)[1].offset == (1.5, 0, 0) and steps(ui) == ["Carve", "Edit Feature"]
    assert extent("Cutter") == (-1, -3, 1, 0, -1, 2)
