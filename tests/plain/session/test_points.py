import numpy as np
import pytest
from setout.model.errors import SetoutError
from setout.model.solids import Convex, Opening, Prism, Walls
from setout.session.gestures.points import remove_chosen_point
from setout.session.marks import Dot, Tone

from plain.session.desk import ELL, Desk, in_both_projections, near, perspective, top


def with_prism(view=None, shape=ELL, **more):
    desk = Desk(view)
    return desk, desk.chosen(shape, **more)


def markers(desk):
    return [dot.point + desk.view.eye for dot in desk.shown(Dot) if dot.hollow]


@pytest.mark.parametrize(("eye", "level"), [((6, -9, 5), 2), ((6, -9, -5), 0)])
def test_l6_the_points_show_on_the_side_that_faces_the_eye(eye, level):
    desk, _ = with_prism(perspective(eye))
    shown = np.array([desk.grip(("point", index)) for index in range(6)])
    assert shown == near(np.array([(x, y, level) for x, y in ELL.points]))


def test_l6_a_click_selects_a_point_and_delete_removes_it():
    desk, prism = with_prism()
    desk.click((2, 2, 2))
    assert (desk.state.point, len(desk.shown(Dot, Tone.CHOSEN)), desk.world.revision) == (3, 1, 0)
    remove_chosen_point(desk.state)
    assert (desk.block(prism).shape.points, desk.state.point) == (ELL.points[:3] + ELL.points[4:], None)


def test_l6_three_points_must_remain():
    desk, prism = with_prism(shape=Prism([(0, 0), (2, 0), (0, 2)], 1))
    desk.click((2, 0, 1))
    with pytest.raises(SetoutError, match="three points"):
        remove_chosen_point(desk.state)
    assert len(desk.block(prism).shape.points) == 3


@in_both_projections
def test_l6_a_drag_moves_one_point_freely_by_steps_or_by_a_typed_distance(lens):
    desk, prism = with_prism(lens(), turn=("Z", 90), scale=(0.5, 0.5, 1))
    desk.pull(("point", 1), (0.11, 0.26, 0))
    assert desk.block(prism).shape.points[1] == near((4.52, -0.22))
    desk.move(desk.at, ctrl=True)
    assert desk.block(prism).shape.points[1] == (4.5, -0.2)
    desk.move(desk.at, shift=True)
    assert desk.block(prism).shape.points[1] == (near(4.52), 0)
    desk.type("1.234\n")
    assert (desk.block(prism).shape, desk.steps) == (ELL.with_point_moved(1, (5.234, 0)), ["Edit Points"])


def test_l6_crossing_edges_are_refused_and_the_last_good_outline_stays():
    desk, prism = with_prism(top())
    desk.pull(("point", 3), (-1, -1, 0))
    desk.move((-2, 1, 2))
    desk.release()
    assert desk.block(prism).shape.points[3] == near((1, 1))
    assert "cross" in desk.state.notices[0]


def test_l6_hovering_an_edge_shows_a_marker_that_adds_a_point():
    desk, prism = with_prism()
    assert markers(desk) == []
    desk.hover((1, 0, 2))
    assert markers(desk) == [near((2, 0, 2))]
    desk.drag((2, 0, 2), (2, -1, 2), ctrl=True)
    assert (desk.block(prism).shape.points[:3], desk.state.point) == (((0, 0), (2, -1), (4, 0)), 1)
    assert desk.steps == ["Edit Points"]


def test_l6_a_press_elsewhere_on_the_edge_is_for_the_face():
    desk, prism = with_prism(top())
    desk.click((3.4, 0.04, 2))
    assert (desk.block(prism).shape, desk.solid(prism).face(desk.state.face).normal) == (ELL, (0, 0, 1))


def test_l6_the_marker_stands_clear_of_a_resize_handle():
    desk, prism = with_prism(top())
    desk.hover((3.4, 0, 2))
    (marker,) = markers(desk)
    desk.click(marker)
    assert desk.block(prism).shape == ELL.with_point_added(0, (1, 0))
    assert marker == near((1, 0, 2))


@pytest.mark.parametrize("key", [("point", 1), ("edge", 0)])
def test_l7_cancel_restores_the_outline_and_the_chosen_point(key):
    desk, _ = with_prism()
    desk.click((0, 4, 2))
    before = desk.model()
    desk.pull(key, (0.3, -0.7, 0))
    assert desk.model() != before
    desk.editor.cancel()
    assert (desk.model(), desk.state.point, desk.steps) == (before, 5, [])


def test_l6_open_walls_have_a_handle_for_each_point_and_each_length():
    desk, walls = with_prism(shape=Walls(((0, 0), (3, 0), (3, 2)), 2, 0.2))
    assert {key for key in desk.handles() if key[0] != "resize"} == {
        *(("point", i) for i in range(3)),
        ("edge", 0),
        ("edge", 1),
    }
    desk.pull(("point", 2), (0, 1, 0), ctrl=True)
    assert desk.block(walls).shape.points == ((0, 0), (3, 0), (3, 3))


def test_l6_the_points_of_a_hole_are_moved_and_removed_like_the_others():
    desk, prism = with_prism(top(), ELL.edited(holes=[[(2.5, 0.5), (3.5, 0.5), (3.5, 1.5)]]))
    desk.pull(("point", 6), (-1, 0, 0), ctrl=True)
    desk.release()
    assert desk.block(prism).shape.holes[0][0] == (1.5, 0.5)
    remove_chosen_point(desk.state)
    assert desk.block(prism).shape.holes == ()


@pytest.mark.parametrize(("way", "alt"), [((0.5, 1, 0), False), ((0, 0, 1), True)])
def test_l6_a_point_of_a_convex_block_slides_or_with_alt_rises(way, alt):
    desk, block = with_prism(shape=Convex(((0, 0, 0), (3, 0, 0), (0, 3, 0), (0.5, 0.5, 2))))
    desk.pull(("point", 3), way, ctrl=True, alt=alt)
    assert desk.block(block).shape.points[3] == tuple(np.add((0.5, 0.5, 2), way))


def test_n1_a_point_drag_leaves_a_window_where_it_is():
    desk = Desk(top())
    prism = desk.chosen(ELL, (0, 0, 0), Opening("side1", (1, 1), (0.5, 0.5)))
    desk.pull(("point", 0), (-1, 0, 0), ctrl=True)
    assert desk.block(prism).features[0].offset == (1.5, 0.5)
