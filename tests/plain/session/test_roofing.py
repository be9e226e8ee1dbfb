"""A roof by mouse and keys, and the overhang of an extrusion."""

import pytest
from setout.model.errors import Reason
from setout.model.solids import Box, Opening, Roof, Wedge
from setout.session import amounts

from plain.session.desk import Desk, near
from plain.solids.making import refused

HOUSE = Box((6, 4, 3))


def opened(*features, **options):
    desk = Desk(**options)
    id = desk.chosen(HOUSE, (0, 0, 0), *features)
    return desk, id, desk.open("ROOF", None)


def test_a_roof_shows_at_once_and_enter_alone_applies_it():
    desk, id, _ = opened()
    assert desk.extent(id)[5] == near(1.5 + 2 / 3**0.5) and desk.block(id).features == ()
    desk.apply_operation()
    assert desk.block(id).features == (Roof(id=1),) and desk.steps == ["Roof"]


def test_escape_leaves_no_roof():
    desk, id, _ = opened()
    desk.editor.escape()
    assert desk.extent(id)[5] == 1.5 and desk.block(id).features == ()


def test_digits_are_the_pitch_and_a_wrong_one_is_not_applied():
    desk, id, operation = opened()
    for key in "45":
        amounts.type_amount(desk.state, key)
    assert desk.extent(id)[5] == near(3.5)
    amounts.type_amount(desk.state, "0")
    desk.apply_operation()
    assert "from 1 to 85" in operation.problem and desk.block(id).features == ()


@pytest.mark.parametrize("overhang", [0, 0.5])
def test_a_click_on_a_wall_a_gable_or_a_slope_switches_that_side(overhang):
    desk, _, operation = opened()
    operation.change(overhang=overhang)
    desk.click((3, 1, -0.5))
    assert operation.feature.gables == ("+X",)
    desk.click((3 + overhang, 0.7, 1.8))
    assert operation.feature.gables == ()
    desk.click((-1, -1.5, 1.5 + (0.5 + overhang) / 3**0.5))
    assert operation.feature.gables == ("-Y",) and desk.steps == []


def test_the_last_slope_stays_one_and_says_why():
    desk, _, operation = opened()
    operation.change(gables=["-X", "-Y", "+Y"])
    desk.click((3, 1, -0.5))
    assert len(operation.feature.gables) == 3 and "one that slopes" in desk.state.notices[0]


def test_the_side_under_the_pointer_is_shown():
    desk, id, _ = opened()
    desk.hover((3, 1, -0.5))
    assert (desk.state.hover.block, desk.state.hover.face) == (id, "roof1.+X")


def test_the_arrows_change_the_pitch_and_the_overhang():
    desk, _, operation = opened(grid_step=0.25)
    desk.pull("pitch", (0, 0, 2 - 2 / 3**0.5))
    assert desk.header() == "Pitch: 45°"
    desk.release()
    desk.pull("overhang", (0.52, 0, 0))
    desk.release()
    assert (operation.feature.pitch, operation.feature.overhang) == (45, 0.5)
    desk.pull("overhang", (-2, 0, 0))
    assert operation.feature.overhang == 0
    desk.editor.cancel()
    desk.pull("pitch", (0, 0, -9))
    assert (operation.feature.pitch, operation.feature.overhang) == (1, 0.5)
    desk.type("22.5\n")
    assert operation.feature.pitch == 22.5


def test_a_block_with_a_roof_reopens_it_and_keeps_its_later_features():
    desk, id, _ = opened(Roof(40), Opening("-Y", (1, 1), (1, 1), -0.2))
    desk.click((3, 1, -0.5))
    desk.apply_operation()
    assert desk.block(id).features[0] == Roof(40, 0, ("+X",), id=1) and len(desk.block(id).features) == 2


def test_the_next_roof_starts_from_the_last_without_its_gables():
    desk, _, operation = opened()
    operation.change(pitch=50, overhang=0.3, gables=["+X"])
    desk.apply_operation()
    desk.chosen(HOUSE, (10, 0, 0))
    operation = desk.open("ROOF", None)
    amounts.start_from_last(desk.state)
    assert operation.feature == Roof(50, 0.3)


def test_selected_blocks_get_a_gable_only_in_the_plane_of_the_active_ones():
    desk = Desk(affect="SELECTION")
    beside, behind, lead = (desk.put(HOUSE, at) for at in ((0, 6, 0), (-8, 0, 0), (0, 0, 0)))
    desk.select(beside, behind, lead)
    desk.open("ROOF", None).change(gables=["+X"])
    desk.apply_operation()
    assert [desk.block(id).features[0].gables for id in (lead, beside, behind)] == [("+X",), ("+X",), ()]


def test_a_block_with_no_level_top_opens_nothing():
    desk = Desk()
    desk.chosen(Wedge((2, 2, 2)))
    with refused(Reason.OFF_FACE, "level top"):
        desk.open("ROOF", None)
    assert desk.state.operation is None


def test_an_extrusion_is_widened_by_its_square():
    desk = Desk(grid_step=0.1)
    id = desk.chosen(Box((2, 1, 3)))
    operation = desk.open("EXTRUDE", "+Z")
    assert "overhang" not in desk.handles()
    operation.change(amount=0.2)
    desk.pull("overhang", (0, -0.31, 0))
    assert desk.extent(id) == near((-1.3, -0.8, -1.5, 1.3, 0.8, 1.7))
