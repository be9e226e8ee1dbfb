"""What one step of building a level must not do to the next."""

import pytest
from setout.model.solids import Box
from setout.session.options import Tool

from plain.session.test_storeys import at_work, opening, placing, plan, storey


@pytest.mark.parametrize(("pointer", "end"), [(2, 2), (2.01, 2), (2.08, 2.08)])
def test_a_corner_beside_a_square_wall_takes_its_end_only_if_the_pointer_is_nearer_to_it(pointer, end):
    desk = at_work(plan, "WALLS", Tool.DRAW)
    desk.put(Box((1, 1, 1)), (2.58, 4.7, 0.5))
    desk.drag((2, -0.1, 0), (pointer, 4.17, 0))
    desk.type("\n")
    wall = storey(desk).walls[-1]
    assert (wall.start.real, wall.end.real) == pytest.approx((2, end), abs=0.003)


@pytest.mark.parametrize(("height", "later"), [(1, (0.9, 2.1)), (2.4, (1.2, 2.4))])
def test_a_vent_is_repeated_until_the_tool_is_put_down_and_a_door_also_later(height, later):
    desk = placing(plan)
    desk.press((1, -0.1, 1.2))
    desk.type(f"1.2\t{height}\n")
    desk.release()
    desk.click((3, -0.1, 1.2))
    assert (len(storey(desk).openings), opening(desk).width, opening(desk).height) == (2, 1.2, height)
    desk.state.open_operation("OPENING")
    desk.click((6, -0.1, 1.2))
    assert (opening(desk).width, opening(desk).height) == later


def test_the_door_that_was_just_placed_selects_those_like_it():
    desk = placing(plan)
    for x in (2, 6):
        desk.click((x, -0.1, 1.2))
    desk.state.close_operation()
    desk.state.select_similar()
    assert desk.state.similar.title == "2 Doors"
