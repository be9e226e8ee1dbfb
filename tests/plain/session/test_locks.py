import pytest
from setout.model.errors import SetoutError
from setout.session.gestures.points import remove_chosen_point
from setout.session.marks import Dot, Segments, Tone
from setout.session.options import Tool

from plain.session.desk import CUBE, ELL, Desk, top

in_each_tool = pytest.mark.parametrize("tool", [Tool.SELECT, Tool.MOVE, Tool.ROTATE])


@in_each_tool
def test_l1_a_locked_object_is_neither_clicked_nor_marqueed(tool):
    desk = Desk(top(), tool)
    desk.put(CUBE, locked=True)
    desk.click((500, 500))
    desk.drag((100, 100), (900, 900))
    desk.drag((900, 900), (500, 500))
    assert desk.world.selection_revision == 0


@in_each_tool
@pytest.mark.parametrize("flag", ["locked", "hidden"])
@pytest.mark.parametrize("shape", [ELL, None])
def test_l2_a_dashed_box_takes_the_place_of_all_handles(tool, flag, shape):
    desk = Desk(tool=tool)
    desk.world.alter(desk.chosen(shape), **{flag: True})
    desk.hover((1, 1, 2))
    (box,) = desk.shown(Segments)
    assert {mark.tone for mark in desk.shown()} == {Tone.LOCK}
    assert (box.tone, box.dashed, desk.handles()) == (Tone.LOCK, True, {})
    assert (box.ends[:, 0] != box.ends[:, 1]).any(axis=1).sum() == 12


@in_each_tool
@pytest.mark.parametrize("place", [(1, 1, 2), (4.1, -0.1, 2)], ids=["body", "point"])
@pytest.mark.parametrize("held", [{}, {"shift": True}, {"ctrl": True}, {"alt": True}])
def test_l4_a_press_on_a_selected_locked_object_is_swallowed(tool, place, held):
    desk = Desk(top(), tool)
    desk.put(CUBE, (-3, -3, 0))
    locked = desk.chosen(ELL, locked=True)
    before = desk.model()
    desk.click(place, **held)
    desk.drag(place, (-9, -9, 0), **held)
    assert (desk.world.selection, desk.state.face, desk.steps, desk.model()) == ({locked}, None, [], before)


def test_l4_a_locked_prism_shows_the_points_that_swallow_a_press():
    desk = Desk()
    desk.chosen(ELL, locked=True)
    assert [tuple((dot.point + desk.view.eye).round(9)) for dot in desk.shown(Dot)] == [(*xy, 2) for xy in ELL.points]


def test_l3_a_chosen_point_of_a_prism_that_is_then_locked_stays():
    desk = Desk()
    prism = desk.chosen(ELL)
    desk.click((4, 0, 2))
    desk.world.alter(prism, locked=True)
    with pytest.raises(SetoutError, match="locked"):
        remove_chosen_point(desk.state)
    assert desk.block(prism).shape == ELL


def test_l3_locking_closes_an_open_operation():
    desk = Desk()
    cube = desk.chosen(CUBE)
    desk.open("EXTRUDE", "+Z").change(amount=1.0)
    desk.world.alter(cube, locked=True)
    desk.state.follow_scene()
    assert (desk.state.operation, desk.state.face) == (None, None)
