import numpy as np
import pytest
from setout.model.lengths import Units
from setout.session.gestures.moving import AxisMove
from setout.session.options import Tool

from plain.session.desk import CUBE, UNIT_CUBE, Desk, down_z, in_both_projections, near, orthographic, perspective, top

X, Y, Z = ("arrow", 0), ("arrow", 1), ("arrow", 2)


def moving(view=None, **options):
    return Desk(view, Tool.MOVE, **options)


@in_both_projections
@pytest.mark.parametrize("axis", range(3))
def test_m1_an_arrow_moves_along_its_axis_only(lens, axis):
    desk = moving(lens())
    cube, way = desk.chosen(CUBE), np.identity(3)[axis] * 1.2345
    start = desk.pull(("arrow", axis), way)
    assert desk.position(cube) == near(way)
    desk.move(np.add(desk.pixel(start + way), (40, -70)))
    assert np.count_nonzero(desk.position(cube)) == 1


@in_both_projections
def test_m1_under_a_turned_and_scaled_parent(lens):
    desk = moving(lens())
    child = desk.chosen(CUBE, (1, 0, 0), parent=desk.put(turn=("Z", 90), scale=(2, 2, 2)))
    desk.pull(X, (1, 0, 0))
    assert desk.position(child) == near((1, 2, 0))
    assert desk.frame(child).translation == near((1, -0.5, 0))


@pytest.mark.parametrize("scale", [(-1, 1, 1), (2, 0.5, 3), (-2, -1, -0.25)])
def test_m1_under_a_mirrored_or_unevenly_scaled_parent(scale):
    desk = moving()
    child = desk.chosen(CUBE, (0.5, 0.2, 0), turn=("X", 20), parent=desk.put(turn=("Z", 30), scale=scale))
    before, rotation = desk.position(child), desk.frame(child).rotation
    desk.pull(X, (1, 0, 0))
    assert desk.position(child) == near(np.add(before, (1, 0, 0)))
    assert desk.frame(child).rotation == rotation


def test_m1_a_flat_parent_is_refused_with_its_reason():
    desk = moving()
    desk.chosen(CUBE, parent=desk.put(scale=(1, 1, 0)))
    before = desk.model()
    desk.pull(X, (1, 0, 0))
    assert (desk.release(), desk.model()) == (None, before)
    assert "scaled to nothing" in desk.state.notices[0]


def test_m1_a_millimetre_survives_a_parent_at_1e9():
    far = (1e9, 0, 0)
    desk = moving(top(around=far), origin=far)
    child = desk.chosen(CUBE, (0.25, 0, 0), parent=desk.put(None, far))
    desk.press((570, 500))
    desk.move((600, 500))
    desk.move((570.05, 500))
    assert desk.frame(child).translation[0] - 0.25 == near(0.001, 1e-12)


def test_m1_only_the_part_of_the_ray_along_the_axis_counts():
    desk = moving(down_z())
    cube = desk.chosen(UNIT_CUBE, (0, 0, -5))
    # The arrow starts 14 pixels out, so the rays (0, 0, -1), (0.2, 0, -1) and (0.2, 0.3, -1) are shifted onto it.
    desk.press((550, 500))
    found = []
    for pixel in ((550, 500), (650, 500), (650, 650)):
        desk.move(pixel)
        found.append(desk.position(cube))
    assert np.array(found) == near(np.array([(0, 0, -5), (1, 0, -5), (1, 0, -5)]))


def test_m1_a_hundred_pixels_are_two_metres_in_a_top_view():
    desk = moving(top())
    cube = desk.chosen(UNIT_CUBE, (0, 0, 50))
    desk.drag((560, 500), (660, 500))
    assert desk.position(cube) == near((2, 0, 50))


def test_m1_the_far_clip_makes_no_difference():
    found = set()
    for far in (100.0, 1e6):
        desk = moving(perspective(clip=(0.01, far)))
        cube = desk.chosen(CUBE)
        desk.drag(desk.grip(Y), (777, 613))
        found.add(desk.position(cube))
    assert len(found) == 1 and found.pop()[1] > 1


@pytest.mark.parametrize("x", [0, 1e-6])
def test_m3_an_arrow_that_points_at_the_eye_cannot_be_grabbed(x):
    desk = moving(perspective((x, -10, 0), (x, 0, 0)))
    cube = desk.chosen(CUBE)
    assert set(desk.handles()) == {X, Z}
    desk.press((500, 500))
    assert not isinstance(desk.editor.gesture, AxisMove)
    desk.move((501, 500))
    desk.release()
    assert desk.position(cube) == (0, 0, 0)
    desk.pull(X, (1, 0, 0))
    assert desk.position(cube) == near((1, 0, 0))


def test_m3_a_ray_that_misses_the_plane_keeps_the_last_value():
    desk = moving(perspective((0, 0, 2), (0, 1, 2), zoom=500.0))
    # Pressed on its top, at z = 0, and far enough from its origin to miss the gizmo.
    slab = desk.chosen(UNIT_CUBE, (-6, 10, -0.5), scale=(16, 2, 1))
    desk.press((500, 400))
    found = []
    for row in (400, 450, 500, 550):
        desk.move((500, row))
        found.append(desk.position(slab)[1])
    assert found == near([10, 20, 20, 20], 1e-6)


def test_m4_updates_reach_the_model_and_release_is_one_step():
    desk = moving()
    cube = desk.chosen(CUBE)
    start = desk.pull(X, (1, 0, 0))
    desk.move(start + np.array((2, 0, 0)))
    assert (desk.position(cube), desk.steps) == (near((2, 0, 0)), [])
    assert desk.release().values["delta"] == near((2, 0, 0))
    assert (desk.steps, desk.editor.gesture) == (["Move"], None)


def test_m4_a_drag_that_ends_where_it_began_is_no_step():
    desk = moving()
    desk.chosen(CUBE, (0.1, 0.2, 0.3))
    before = desk.model()
    desk.move(desk.pull(X, (1, 0, 0)))
    assert (desk.release(), desk.model()) == (None, before)


def test_s3_the_same_pointer_again_changes_nothing_and_a_drag_selects_nothing():
    desk = moving()
    desk.chosen(CUBE)
    selections = desk.world.selection_revision
    desk.pull(X, (1, 0, 0))
    assert desk.world.revision == 1
    desk.move(desk.at)
    desk.release()
    assert (desk.world.revision, desk.world.selection_revision) == (1, selections)


def test_s3_a_click_never_writes_to_the_model():
    desk = moving()
    desk.chosen(CUBE)
    desk.click(desk.grip(X))
    desk.click((0.7, -1, -0.7))
    desk.press((0.7, -1, -0.7))
    desk.editor.cancel()
    assert (desk.world.revision, desk.steps) == (0, [])


@pytest.mark.parametrize("way_out", ["cancel", "interrupt", "escape", "tool"])
def test_m5_every_way_out_restores_the_original(way_out):
    desk = moving()
    desk.chosen(CUBE, (0.1, -0.0, 1 / 3), turn=("Y", 17.5))
    before = desk.model()
    desk.pull(X, (1, 0, 0))
    assert desk.model() != before
    desk.editor.set_tool(Tool.ROTATE) if way_out == "tool" else getattr(desk.editor, way_out)()
    assert (desk.release(), desk.model(), desk.editor.gesture) == (None, before, None)


def test_m5_an_exception_restores_the_original(monkeypatch):
    desk = moving()
    desk.chosen(CUBE)
    before = desk.model()
    desk.pull(X, (1, 0, 0))
    monkeypatch.setattr(desk.editor.gesture, "update", lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        desk.move((0, 0))
    assert (desk.model(), desk.editor.gesture) == (before, None)


@pytest.mark.parametrize(("affect", "others_move"), [("PRIMARY", 0), ("SELECTION", 1)])
def test_m6_the_rest_of_the_selection_moves_only_when_asked(affect, others_move):
    desk = moving(affect=affect)
    other, locked, primary = desk.put(CUBE, (0, 5, 0)), desk.put(CUBE, (0, 9, 0), locked=True), desk.put(CUBE)
    child = desk.put(CUBE, (0, 0, 3), parent=other)
    desk.select(other, locked, child, primary)
    desk.pull(X, (1, 0, 0))
    assert [desk.position(id)[0] for id in (primary, other, child, locked)] == near([1, others_move, others_move, 0])


@in_both_projections
def test_m7_a_selected_body_slides_level_and_shift_locks_it(lens):
    desk = moving(lens())
    cube, grabbed = desk.chosen(CUBE), np.array((-0.7, -0.7, 1))
    desk.press(grabbed)
    desk.move(grabbed + np.array((1.5, -0.4, 0)))
    assert desk.position(cube) == near((1.5, -0.4, 0))
    desk.move(desk.at, shift=True)
    assert desk.position(cube) == (near(1.5), 0, 0)


def test_m7_in_a_side_view_the_slide_goes_across_the_screen():
    desk = moving(orthographic((0, -10, 0)))
    cube = desk.chosen(CUBE)
    desk.drag((-0.7, -1, -0.7), (1.3, -1, 2))
    assert desk.position(cube) == near((2, 0, 0))


@pytest.mark.parametrize(("tool", "selected"), [(Tool.MOVE, False), (Tool.SELECT, True), (Tool.ROTATE, True)])
def test_m7_nothing_else_slides(tool, selected):
    desk = Desk(top(), tool)
    (desk.chosen if selected else desk.put)(CUBE)
    desk.drag((-0.7, -0.7, 1), (3, 3, 1))
    assert desk.world.revision == 0


def test_m8_ctrl_snaps_to_the_step_and_outlasts_its_release():
    desk = moving()
    cube = desk.chosen(CUBE)
    desk.pull(X, (0.1637, 0, 0), ctrl=True)
    assert desk.header() == "Move along World X: 0.15 m"
    desk.release(ctrl=False)
    assert desk.position(cube) == (0.15, 0, 0)


def test_m8_a_typed_distance_is_exact_and_backspace_returns_to_the_pointer():
    desk = moving()
    cube = desk.chosen(CUBE)
    desk.pull(Y, (0, 1, 0), ctrl=True)
    desk.type("7\b")
    assert desk.position(cube) == (0, 1, 0)
    desk.type("-123mm\n")
    assert (desk.position(cube), desk.steps) == ((0, -0.123, 0), ["Move"])


@pytest.mark.parametrize("text", ["1/0", "1e300", "2x"])
def test_m8_a_typing_slip_is_never_committed(text):
    desk = moving()
    cube = desk.chosen(CUBE)
    desk.pull(X, (1, 0, 0))
    desk.type(text + "\n")
    assert desk.editor.gesture.problem in desk.header()
    assert (desk.release(), desk.position(cube)) == (None, (0, 0, 0))


def test_m8_steps_and_typed_lengths_follow_the_unit_scale():
    desk = moving(orthographic(across=1200))
    desk.world.units = Units(0.01, "cm")
    cube = desk.chosen(CUBE)
    desk.pull(X, (103, 0, 0), ctrl=True)
    assert (desk.position(cube)[0], desk.header()) == (105, "Move along World X: 105 cm")
    desk.type("1.5m")
    assert desk.position(cube)[0] == 150


def test_the_grid_steps_through_its_list_and_stops_at_the_ends():
    desk = moving()
    cube, options = desk.chosen(CUBE), desk.state.options
    for _ in range(3):
        desk.state.step_grid(coarser=True)
    desk.pull(X, (1.3, 0, 0), ctrl=True)
    assert desk.position(cube)[0] == 1.5
    for coarser, end in ((True, 10), (False, 0.001)):
        for _ in range(20):
            desk.state.step_grid(coarser=coarser)
        assert options.grid_step_in_metres == end


def test_l3_a_locked_axis_stays_while_the_slide_goes_on():
    desk = moving(top())
    cube = desk.chosen(CUBE, locked_axes=(0,))
    desk.drag((-0.7, -0.7, 1), (1.3, 2.3, 1))
    assert desk.position(cube) == near((0, 3, 0))


def test_alt_leaves_the_original_and_drags_a_copy():
    desk = moving()
    cube = desk.chosen(CUBE)
    start = desk.pull(X, (1, 0, 0))
    desk.move(start + np.array((2, 0, 0)), alt=True)
    desk.move(start + np.array((3, 0, 0)), alt=True)
    desk.release()
    (copy,) = desk.world.things.keys() - {cube}
    assert (desk.position(cube), desk.position(copy)) == ((0, 0, 0), near((3, 0, 0)))
    assert (desk.world.selection, desk.world.active, desk.steps) == ({copy}, copy, ["Duplicate"])


def test_alt_copies_a_parent_with_its_selected_child():
    desk = moving(affect="SELECTION")
    parent = desk.put(CUBE, (0, 4, 0))
    desk.select(parent, desk.put(CUBE, (0, -4, 0), parent=parent))
    desk.pull(X, (3, 0, 0), alt=True)
    positions = np.array([desk.position(id) for id in desk.world.things])
    assert positions == near(np.array([(0, 4, 0), (0, 0, 0), (3, 0, 0), (3, 4, 0)]))


@pytest.mark.parametrize("back_to_the_start", [False, True])
def test_a_copy_that_is_cancelled_or_never_moved_is_gone(back_to_the_start):
    desk = moving()
    other, cube = desk.put(CUBE, (0, 5, 0)), desk.put(CUBE)
    desk.select(other, cube)
    desk.state.choose_face("+Z")
    before = desk.model()
    start = desk.pull(X, (1, 0, 0), alt=True)
    desk.state.follow_scene()
    if back_to_the_start:
        desk.move(start)
        desk.release()
    desk.editor.cancel()
    assert (desk.model(), desk.world.selection, desk.world.active) == (before, {other, cube}, cube)
    desk.state.follow_scene()
    assert (desk.steps, desk.state.face) == ([], "+Z")
