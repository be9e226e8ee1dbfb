import numpy as np
import pytest
from setout.model import rotations
from setout.session.marks import Dot, Fill, Tone
from setout.session.options import Tool

from plain.session.desk import CUBE, MAP, Desk, in_both_projections, near, orthographic, perspective, top


def turning(view=None, **options):
    return Desk(view, Tool.ROTATE, **options)


def matrix(axis, degrees):
    return rotations.to_matrix(rotations.about(np.identity(3)[axis], degrees))


def turn(desk, axis, *angles, start=40, **held):
    """Presses a ring and follows it. Returns the header at each angle."""
    places, headers = [desk.ring_point(axis, start + angle) for angle in (0, *angles)], []
    desk.press(places[0])
    assert desk.editor.gesture.handle == ("ring", axis)
    for place in places[1:]:
        desk.move(place, **held)
        headers.append(desk.header())
    return headers


@in_both_projections
@pytest.mark.parametrize("axis", range(3))
def test_m2_a_world_turn_comes_before_the_old_orientation(lens, axis):
    desk = turning(lens())
    cube = desk.chosen(CUBE, turn=("X", 40))
    turn(desk, axis, 33)
    assert desk.world.placement(cube).linear == near(matrix(axis, 33) @ matrix(0, 40))
    assert (desk.release().name, desk.position(cube)) == ("Rotate", (0, 0, 0))


@in_both_projections
def test_m2_a_local_turn_comes_after_it(lens):
    desk = turning(lens(), local=True)
    cube = desk.chosen(CUBE, turn=("X", 40))
    turn(desk, 2, 33)
    assert desk.world.placement(cube).linear == near(matrix(0, 40) @ matrix(2, 33))


@pytest.mark.parametrize("local", [False, True])
@pytest.mark.parametrize("scale", [(2, 2, 2), (-1, 1, 1), (1, 1, -1)])
def test_m2_the_child_of_a_turned_or_mirrored_parent_follows_the_pointer(scale, local):
    desk = turning(local=local)
    child = desk.chosen(CUBE, parent=desk.put(turn=("Z", 10), scale=scale))
    before = desk.world.placement(child).linear
    pressed, reached = desk.ring_point(2, 40), desk.ring_point(2, 85)
    turn(desk, 2, 45)
    assert desk.world.placement(child).linear @ np.linalg.inv(before) @ pressed == near(reached)


def test_m2_under_an_unevenly_scaled_parent_only_the_rotation_changes():
    desk = turning()
    child = desk.chosen(CUBE, (0.5, 0, 0), parent=desk.put(scale=(2, 1, 1)))
    turn(desk, 2, 45)
    assert desk.frame(child).rotation == near(rotations.about((0, 0, 1), 45))
    assert (desk.frame(child).translation, desk.world.things[child].scale) == ((0.5, 0, 0), (1, 1, 1))


@in_both_projections
def test_m2_the_angle_counts_on_past_a_whole_turn(lens):
    desk = turning(lens())
    cube = desk.chosen(CUBE)
    angles = (90, 170, 190, 270, 370)
    assert turn(desk, 2, *angles) == [f"Rotate about World Z: {angle}°" for angle in angles]
    assert len(desk.shown(Fill, Tone.Z)) == 1
    assert rotations.gap(desk.frame(cube).rotation, rotations.about((0, 0, 1), 10)) < 1e-9


@in_both_projections
@pytest.mark.parametrize("column", [450, 530])
def test_m3_an_edge_on_ring_turns_steadily(lens, column):
    desk = turning(lens((0, -10, 0)))
    desk.chosen(CUBE)
    desk.press((column, 503))
    angles = [0.0]
    for step in range(1, 11):
        desk.move((column + 10 * step, 503))
        angles.append(desk.editor.gesture.degrees)
    assert desk.editor.gesture.handle == ("ring", 2)
    assert np.diff(angles).min() > 1.5 and np.diff(angles).max() < 6.5


@pytest.mark.parametrize("pixels", [30, 90, 200])
def test_m3_an_edge_on_ring_is_dragged_one_radius_in_front_of_the_pivot(pixels):
    desk = Desk(orthographic((0, -9, 0)), Tool.ROTATE)
    desk.chosen(CUBE)
    desk.press((530, 500))
    desk.move((530 + pixels, 500))
    assert desk.editor.gesture.degrees == near(np.degrees(np.arctan((30 + pixels) / 90) - np.arctan(30 / 90)))


def test_m3_the_pointer_on_the_pivot_keeps_the_last_angle():
    desk = turning(top())
    desk.chosen(CUBE)
    turn(desk, 2, 30)
    desk.move((500, 500))
    assert desk.editor.gesture.degrees == near(30)


def test_m5_a_cancelled_turn_about_a_pivot_restores_the_group():
    desk = turning(affect="SELECTION", pivot="CURSOR")
    desk.select(desk.put(CUBE, (0.1, 3, 0)), desk.put(CUBE, (1 / 3, 0, 0), turn=("Y", 11)))
    before = desk.model()
    turn(desk, 2, 50)
    assert desk.model() != before
    desk.editor.cancel()
    assert desk.model() == before


def test_m6_the_selection_turns_as_one_about_the_primary():
    desk = turning(top(), affect="SELECTION")
    other, locked = desk.put(CUBE, (4, 1, 0)), desk.put(CUBE, (0, 5, 0), locked=True)
    child = desk.put(CUBE, (1, 0, 0), parent=other)
    desk.select(other, child, locked, desk.put(CUBE, (1, 1, 0)))
    turn(desk, 2, 90)
    found = np.array([desk.position(id) for id in (other, child, locked)])
    assert found == near(np.array([(1, 4, 0), (1, 5, 0), (0, 5, 0)]))
    assert desk.world.placement(child).linear == near(matrix(2, 90))


def test_m8_ctrl_snaps_to_the_angle_step_and_a_typed_angle_is_exact():
    desk = turning()
    cube = desk.chosen(CUBE)
    assert turn(desk, 2, 37, ctrl=True) == ["Rotate about World Z: 30°"]
    desk.state.options.angle_step = 4.0
    desk.move(desk.at, ctrl=True)
    assert desk.editor.gesture.degrees == 36
    desk.type("17.5\n")
    assert desk.frame(cube).rotation == rotations.about((0, 0, 1), 17.5)


def test_m4_a_whole_turn_is_no_step():
    desk = turning()
    desk.chosen(CUBE, turn=("X", 7))
    before = desk.model()
    turn(desk, 2, 20)
    desk.type("360\n")
    assert (desk.steps, desk.model(), desk.editor.gesture) == ([], before, None)


def test_the_cursor_as_pivot_carries_the_rings_and_swings_the_block():
    desk = turning(orthographic(), pivot="CURSOR")
    cube = desk.chosen(CUBE, (3, 0, 0))
    desk.world.cursor = (1.0, 0.0, 0.0)
    assert (desk.ring_point(2, 0) + desk.ring_point(2, 180)) / 2 == near((1, 0, 0))
    turn(desk, 2, 90)
    assert desk.position(cube) == near((1, 2, 0))


def test_a_clicked_corner_stays_put_at_map_coordinates():
    desk = turning(perspective(around=MAP, zoom=2500.0), origin=MAP, pivot="CORNER")
    cube, corner = desk.chosen(CUBE, MAP), np.add(MAP, (1, -1, 1))
    desk.click(corner)
    (dot,) = desk.shown(Dot, Tone.CHOSEN)
    assert (dot.point + desk.view.eye, desk.steps) == (near(corner), [])
    turn(desk, 2, 20)
    desk.type("17.5\n")
    assert desk.world.placement(cube).to_world((1, -1, 1)) == near(corner)
    assert desk.frame(cube).rotation == rotations.about((0, 0, 1), 17.5)
