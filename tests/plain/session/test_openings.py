import numpy as np
import pytest
from setout.model.commands import SetFrame
from setout.model.frames import Frame
from setout.model.lengths import Units
from setout.model.solids import Box, Hollow, Opening
from setout.session import amounts

from plain.session.desk import MAP, WALL, Desk, in_both_projections, near, orthographic

WINDOW = Opening("-Y", (1.5, 1.0), (1.0, 1.0))


def on_wall(right, up):
    """A place on the wall's front, from its lower left."""
    return np.array((right - 2, -0.15, up - 1.5))


def with_window(view=None):
    desk = Desk(view)
    wall = desk.chosen(WALL, (0, 0, 0), WINDOW)
    desk.state.open_feature(desk.block(wall).features[0])
    return desk, wall, desk.state.operation


def rectangle(desk):
    feature = desk.state.operation.feature
    return (*feature.offset, *feature.size)


@in_both_projections
def test_a_rectangle_dragged_past_the_edge_is_a_door(lens):
    desk = Desk(lens())
    wall = desk.chosen(WALL)
    desk.open("OPENING", "-Y")
    assert desk.handles() == {}
    desk.drag(on_wall(1.51, 2.09), on_wall(0.49, -0.4))
    desk.state.apply_operation()
    assert desk.block(wall).features == (Opening("-Y", (1.0, 2.1), (0.5, 0.0), id=1),)
    assert (desk.solid(wall).volume, desk.solid(wall).genus) == (near(2.97), 0)


def test_the_rectangle_goes_on_the_face_that_is_pressed_even_on_a_turned_and_scaled_wall():
    desk = Desk(origin=MAP)
    wall = desk.chosen(WALL, MAP, turn=("Z", 17.5), scale=(1.5, 1, 0.8))
    desk.open("OPENING", None)
    desk.drag(*desk.world.placement(wall).to_world((on_wall(1, 1), on_wall(2.5, 2))))
    assert desk.state.operation.feature == WINDOW


def test_a_move_that_came_before_the_rectangle_stays():
    desk = Desk()
    wall = desk.chosen(WALL, (9, 9, 9))
    desk.open("OPENING", "-Y")
    desk.world.apply([(wall, SetFrame(Frame()))])
    desk.drag(on_wall(1, 1), on_wall(2.5, 2))
    assert (desk.state.operation.feature, desk.position(wall)) == (WINDOW, (0, 0, 0))


def test_an_edge_that_is_off_the_grid_can_be_reached():
    desk = Desk()
    desk.chosen(Box((4.02, 0.3, 3)))
    desk.open("OPENING", "-Y")
    desk.drag((0.99, -0.15, 0), (2.005, -0.15, 1))
    assert rectangle(desk) == near((3.01, 1.5, 1.01, 1))


def test_a_click_places_a_door_on_a_wall_and_a_hatch_in_a_top():
    desk = Desk()
    desk.chosen(Box((4, 4, 3)))
    desk.open("OPENING", None)
    desk.click((0.45, -2, 0.7))
    assert rectangle(desk) == (2, 0, 0.9, 2.1)
    desk.open("OPENING", None)
    desk.click((0.5, 0.5, 1.5))
    assert rectangle(desk) == (2, 2, 1, 1)


@pytest.mark.parametrize("typed", ["0.9\t9", "0.9x", "-1", "0"])
def test_a_typed_size_that_cannot_be_made_leaves_no_other_in_its_place(typed):
    desk = Desk()
    desk.chosen(WALL)
    desk.open("OPENING", "-Y")
    desk.press(on_wall(1, 1))
    desk.move(on_wall(2, 2))
    desk.type(typed)
    desk.release()
    assert desk.state.notices and not desk.state.operation.placed


@pytest.mark.parametrize(("size", "offset"), [((2, 1), (0.75, 1)), ((1.5, 2), (1, 1)), ((3.8, 1), (0, 1))])
def test_a_typed_width_grows_about_the_centre_as_far_as_the_face_goes_and_a_height_from_the_sill(size, offset):
    desk, _, _ = with_window()
    amounts.type_values(desk.state, size=size)
    assert rectangle(desk) == (*offset, *size)


def test_a_cancelled_drag_places_nothing():
    desk = Desk()
    wall = desk.chosen(WALL)
    desk.open("OPENING", "-Y")
    desk.press(on_wall(1, 1))
    desk.move(on_wall(2, 2))
    desk.editor.cancel()
    desk.release()
    assert (desk.handles(), desk.world.shown_solid(wall).genus) == ({}, 0)
    desk.state.apply_operation()
    assert desk.block(wall).features == ()


@in_both_projections
def test_the_rectangle_slides_by_steps_and_stays_on_its_face(lens):
    desk, _, _ = with_window(lens())
    desk.press(on_wall(2.2, 1.75))
    for to, held, offset in [
        ((2.71, 1.54), {}, (1.5, 0.8)),
        ((2.71, 1.54), {"shift": True}, (1.5, 1)),
        ((5, -1), {}, (2.5, 0)),
    ]:
        desk.move(on_wall(*to), **held)
        assert rectangle(desk) == (*offset, 1.5, 1)
    desk.move(on_wall(1, 1.7))
    desk.type("0.333")
    assert rectangle(desk) == (0.667, 1, 1.5, 1)
    desk.editor.cancel()
    assert rectangle(desk) == (1, 1, 1.5, 1)


@pytest.mark.parametrize(
    ("axis", "side", "way", "dragged", "typed"),
    [
        (0, 0, (-0.52, 0, 0), (0.5, 1, 2, 1), (1.8, 1, 0.7, 1)),
        (0, 1, (3, 0, 0), (1, 1, 3, 1), (1, 1, 0.7, 1)),
        (1, 0, (0, 0, -2), (1, 0, 1.5, 2), (1, 1.3, 1.5, 0.7)),
        (1, 1, (0, 0, 0.31), (1, 1, 1.5, 1.3), (1, 1, 1.5, 0.7)),
    ],
)
def test_each_side_moves_alone(axis, side, way, dragged, typed):
    desk, _, _ = with_window()
    desk.pull(("side", axis, side), way)
    assert rectangle(desk) == dragged
    desk.type("0.7")
    assert rectangle(desk) == typed


def test_a_side_cannot_cross_the_opposite_one():
    desk, _, operation = with_window()
    start = desk.pull(("side", 0, 1), (-1, 0, 0))
    desk.move(start - np.array((2, 0, 0)))
    assert rectangle(desk) == (1, 1, 0.5, 1) and operation.problem


@pytest.mark.parametrize(
    ("inward", "amount", "volume"), [(-0.4, 0.4, 4.2), (0.1, -0.1, 3.45), (0.29, None, 3.15), (0.9, None, 3.15)]
)
def test_the_arrow_pulls_a_boss_pushes_a_pocket_or_goes_through(inward, amount, volume):
    desk, wall, operation = with_window()
    desk.move(desk.pull("amount", (0, -1, 0)) + np.array((0, inward, 0)))
    desk.release()
    assert operation.feature.amount == amount
    desk.state.apply_operation()
    assert (desk.solid(wall).volume, len(desk.block(wall).features)) == (near(volume), 1)


def test_a_door_pushed_far_into_a_room_spares_the_far_wall():
    desk = Desk(orthographic(across=20))
    room = desk.chosen(Box((4, 4, 3)), (0, 0, 0), Hollow(0.2))
    whole = desk.solid(room).volume
    desk.open("OPENING", "-Y")
    desk.drag((-1, -2, -1), (1, -2, 1))
    desk.pull("amount", (0, 5, 0))
    assert (desk.header(), desk.world.shown_solid(room).volume) == ("Opening: through", near(whole - 0.8))


def test_a_rectangle_can_be_dragged_anew_on_a_face_that_it_has_divided():
    desk = Desk()
    desk.chosen(WALL)
    desk.open("OPENING", "-Y").change(size=(1, 3), offset=(1, 0))
    desk.drag(on_wall(3, 0.5), on_wall(3.5, 1))
    assert rectangle(desk) == (3, 0.5, 0.5, 0.5)


def test_a_typed_opening_starts_a_metre_high_in_a_millimetre_scene():
    desk = Desk()
    desk.world.units = Units(0.001, "mm")
    desk.chosen(Box((4000, 300, 3000)))
    desk.open("OPENING", "-Y")
    desk.state.operation.change(size=(900, desk.state.operation.feature.size[1]))
    assert rectangle(desk) == (0, 0, 900, 1000)


def test_each_arch_of_a_row_is_outlined_and_the_row_slides_as_far_as_its_last_fits():
    desk, _, operation = with_window()
    operation.change(size=(0.8, 1.2), outline="ARCH", count=2, spacing=1.2)
    loops = [mark.points + desk.view.eye for mark in desk.handles()["rectangle"].marks[1:]]
    assert [loop[loop[:, 2].argmax()] for loop in loops] == [near(on_wall(right, 2.2)) for right in (1.4, 2.6)]
    desk.drag(on_wall(1.6, 1.3), on_wall(5, 1.3))
    assert (operation.feature.offset, operation.problem) == ((2, 1), None)
