import pytest
from setout.model.solids import Box
from setout.session.marks import Segments
from setout.session.options import Tool

from plain.session.desk import CUBE, MAP, UNIT_CUBE, Desk, down_z, top


def marquee(desk, start, end, **held):
    desk.drag(start, end, **held)
    return desk.world.selection


@pytest.mark.parametrize("tool", [Tool.MOVE, Tool.ROTATE])
def test_q1_only_select_arms_it(tool):
    desk = Desk(top(), tool)
    desk.put(CUBE)
    assert marquee(desk, (100, 100), (900, 900)) == set()


@pytest.mark.parametrize("shift", [False, True])
def test_q1_it_starts_on_a_body_only_with_shift(shift):
    desk = Desk(top())
    desk.put(Box((19, 19, 1)), (0, 0, -3))
    cube = desk.put(CUBE)
    assert marquee(desk, (300, 300), (700, 700), shift=shift) == ({cube} if shift else set())


def test_q1_escape_drops_it_without_selecting():
    desk = Desk(top())
    desk.put(CUBE)
    kept = desk.chosen(None, (9, 9, 0))
    desk.press((300, 300))
    desk.move((700, 700))
    assert desk.editor.escape()
    assert (desk.release(), desk.world.selection, desk.shown()) == (None, {kept}, [])


@pytest.mark.parametrize("corners", [((400, 400), (600, 600)), ((600, 600), (400, 400))])
def test_q2_what_is_behind_the_eye_is_never_taken(corners):
    desk = Desk(down_z())
    ahead = desk.put(UNIT_CUBE, (0, 0, -10))
    desk.put(UNIT_CUBE, (0, 0, 10))
    desk.put(None, (0, 0, 10))
    assert marquee(desk, *corners) == {ahead}


@pytest.mark.parametrize(
    ("start", "end", "taken"),
    [((550, 200), (450, 100), True), ((450, 100), (550, 200), False), ((550, 800), (450, 900), False)],
)
def test_q2_a_floor_that_passes_behind_the_eye_is_clipped(start, end, taken):
    desk = Desk(down_z())
    floor = desk.put(Box((10, 0.1, 20)), (0, -1.05, 0))
    assert marquee(desk, start, end, shift=True) == ({floor} if taken else set())


def test_q2_the_end_of_a_beam_that_is_behind_the_eye_touches_nothing():
    desk = Desk(down_z())
    # It passes the eye on the right, and ends behind it on the left.
    beam = desk.put(Box((0.1, 0.1, 20)), (2, 0, 0), turn=("Y", -17))
    assert marquee(desk, (400, 400), (100, 600)) == set()
    assert marquee(desk, (900, 400), (800, 600)) == {beam}


def test_q2_rightward_encloses_and_leftward_touches():
    desk = Desk(top(around=MAP), origin=MAP)
    inside, astride, _ = (desk.put(CUBE, (MAP[0] + x, MAP[1], MAP[2] + 50)) for x in (0, 4, 8))
    assert marquee(desk, (300, 700), (700, 300)) == {inside}
    desk.select()
    assert marquee(desk, (700, 300), (300, 700)) == {inside, astride}


def test_q2_the_two_directions_look_different_and_show_in_their_own_view_only():
    desk = Desk(top())
    desk.press((500, 500))
    for end, dashed in (((600, 600), False), ((400, 600), True)):
        desk.move(end)
        assert [mark.dashed for mark in desk.shown(Segments)] == [dashed]
    desk.view = top(id=2)
    assert desk.shown() == []


def test_q3_plain_replaces_shift_adds_and_ctrl_toggles():
    desk = Desk(top())
    left, right = desk.put(CUBE, (-4, 0, 0)), desk.put(None, (4, 0, 0))
    assert marquee(desk, (100, 100), (500, 900)) == {left}
    assert marquee(desk, (500, 100), (900, 900)) == {right}
    assert marquee(desk, (100, 100), (500, 900), shift=True) == {left, right}
    assert marquee(desk, (500, 100), (900, 900), ctrl=True) == {left}
    assert marquee(desk, (100, 100), (900, 900), ctrl=True) == {right}
    assert marquee(desk, (10, 10), (50, 50)) == set()


def test_q3_it_clears_the_face():
    desk = Desk(top())
    cube = desk.chosen(CUBE)
    desk.state.choose_face("+Z")
    assert (marquee(desk, (100, 100), (900, 900)), desk.state.face) == ({cube}, None)


def test_q3_it_skips_what_is_out_of_reach_and_takes_an_instancer_once():
    desk = Desk(top())
    for flags in ({"hidden": True}, {"locked": True}, {"selectable": False}, {"left_out_of": (1,)}):
        desk.put(CUBE, **flags)
    instancer = desk.put(None, (30, 0, 0), instances=tuple((x - 30, 3, 0) for x in range(5)))
    assert marquee(desk, (100, 100), (900, 900)) == {instancer}
    assert (desk.world.selection_revision, desk.steps) == (1, ["Select"])


@pytest.mark.parametrize("view", [top(), down_z()])
def test_an_empty_scene_can_be_marqueed(view):
    desk = Desk(view)
    assert marquee(desk, (100, 100), (900, 900)) == marquee(desk, (900, 900), (100, 100)) == set()
