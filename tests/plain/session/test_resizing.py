import numpy as np
import pytest
from setout.model.solids import Cylinder, Extrude, Inset, Opening, Stairs, Wedge
from setout.session.options import Tool

from plain.session.desk import CUBE, ELL, WALL, Desk, in_both_projections, near

HIGH_X = ("resize", 0, 1)


def test_l5_only_select_with_no_face_shows_the_handles():
    desk = Desk()
    desk.chosen(CUBE)
    assert set(desk.handles()) == {("resize", axis, side) for axis in range(3) for side in range(2)}
    desk.state.choose_face("+Z")
    assert desk.handles() == {}
    desk.state.choose_face(None)
    desk.editor.set_tool(Tool.MOVE)
    assert HIGH_X not in desk.handles()


@in_both_projections
@pytest.mark.parametrize("axis", range(3))
@pytest.mark.parametrize("side", range(2))
@pytest.mark.parametrize("shape", [CUBE, ELL, Wedge((2, 3, 1)), Stairs((2, 3, 1), 4), Cylinder((2, 2, 2), 8)])
def test_l5_one_side_moves_by_steps_and_the_others_stay(lens, axis, side, shape):
    desk = Desk(lens())
    block, sign = desk.chosen(shape), 1 if side else -1
    expected = np.array(desk.extent(block))
    expected[axis + 3 * side] += 0.75 * sign
    desk.pull(("resize", axis, side), np.identity(3)[axis] * 0.76 * sign)
    desk.release()
    assert (desk.extent(block), desk.steps) == (near(expected), ["Resize"])


def test_l5_the_opposite_side_stays_under_any_parent_and_the_scale_is_untouched():
    desk = Desk()
    parent = desk.put(turn=("Z", 20), scale=(-1.5, 1, 0.5))
    cube = desk.chosen(CUBE, (0.2, 0, 0), turn=("Y", 25), scale=(2, 1, 1), parent=parent)
    placement = desk.world.placement(cube)
    desk.pull(HIGH_X, placement.linear @ (0.5, 0, 0))
    assert (desk.block(cube).shape.size, desk.world.things[cube].scale) == ((2.5, 2, 2), (2, 1, 1))
    assert desk.world.placement(cube).to_world((-1.25, 1, 1)) == near(placement.to_world((-1, 1, 1)))


def test_l5_the_handle_of_an_extruded_side_is_on_that_side():
    desk = Desk()
    cube = desk.chosen(CUBE, (0, 0, 0), Extrude("+X", 1.0))
    assert desk.pull(HIGH_X, (0.5, 0, 0)) == near((2, 0, 0))
    assert desk.extent(cube)[::3] == near((-1, 2.5))


def test_l5_a_side_stops_one_step_short_of_the_opposite_one():
    desk = Desk()
    cube = desk.chosen(CUBE)
    desk.pull(HIGH_X, (-4, 0, 0))
    assert desk.extent(cube)[::3] == near((-1, -0.95))


def test_l5_a_typed_size_is_exact_and_a_door_keeps_its_width():
    desk = Desk()
    wall = desk.chosen(WALL, (0, 0, 0), Opening("-Y", (1, 2.1), (0.5, 0)))
    desk.press(desk.grip(HIGH_X))
    desk.type("6.01\n")
    assert (desk.block(wall).shape.size[0], desk.solid(wall).volume) == (6.01, near(4.779))


@pytest.mark.parametrize("way_out", ["cancel", "back", "bad size"])
def test_l7_a_resize_that_is_taken_back_leaves_no_trace(way_out):
    desk = Desk()
    desk.chosen(ELL, (0.1, 1 / 3, 0), turn=("Z", 3))
    before = desk.model()
    start = desk.pull(HIGH_X, (1, 0, 0))
    assert desk.model() != before
    {"cancel": desk.editor.cancel, "back": lambda: desk.move(start), "bad size": lambda: desk.type("-1")}[way_out]()
    assert (desk.release(), desk.model()) == (None, before)


def test_s3_a_resize_within_its_first_step_writes_nothing():
    desk = Desk(grid_step_in_metres=1.0)
    desk.chosen(CUBE)
    desk.pull(HIGH_X, (0.3, 0, 0))
    assert (desk.release(), desk.world.revision) == (None, 0)


def test_n1_a_resize_leaves_an_opening_and_a_child_where_they_are():
    desk = Desk()
    wall = desk.chosen(WALL, (0, 0, 0), Opening("-Y", (1, 2.1), (0.5, 0)))
    lamp = desk.put(None, (1, 0, 1), parent=wall)
    desk.pull(("resize", 0, 0), (-1, 0, 0))
    desk.release()
    assert (desk.block(wall).features[0].offset, desk.position(lamp), desk.state.notices) == ((1.5, 0), (1, 0, 1), [])


def test_n2_walls_stay_open_when_made_taller():
    desk = Desk()
    walls = desk.chosen(CUBE, (0, 0, 0), Inset("+Z", 0.2), Extrude("inset1", -2.0))
    desk.pull(("resize", 2, 1), (0, 0, 1))
    assert desk.solid(walls).genus == 1


def test_n4_a_drag_says_what_it_has_skipped_as_it_goes_and_at_the_end():
    desk = Desk()
    desk.chosen(WALL, (0, 0, 0), Opening("-Y", (0.5, 1), (3, 1)))
    start = desk.pull(HIGH_X, (-2, 0, 0))
    assert "The opening of 0.5 by 1 is skipped" in desk.header()
    desk.move(start + np.array((1, 0, 0)))
    assert "skipped" not in desk.header()
    desk.move(start - np.array((2, 0, 0)))
    desk.release()
    assert [notice.partition(". ")[0] for notice in desk.state.notices] == ["The opening of 0.5 by 1 is skipped"]
