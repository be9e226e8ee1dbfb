"""D7 and T6: what a drawing shows, snaps to and takes typed."""

from functools import partial

import numpy as np
import pytest
from setout.model.lengths import Units
from setout.model.solids import Box, Hollow
from setout.session.dimensions import uncrowded
from setout.session.gestures.storey_drawing import drawing
from setout.session.inputs import Pointer
from setout.session.marks import Label, Segments, Tone, grab
from setout.session.options import Tool
from setout.session.picking import Press

from plain.session.desk import Desk, near, top
from plain.session.test_landing import cut_at


def texts(desk, tone=None):
    return [label.text for label in desk.shown(Label, tone)]


def in_a_room(turn=0, **options):
    """Its walls' faces are at x = ±2.8 and y = ±1.8."""
    desk = Desk(cut_at(top(), 1.4), Tool.DRAW, **options)
    return desk, desk.world.placement(desk.put(Box((6, 4, 3)), (0, 0, 1.5), Hollow(0.2), turn=("Z", turn)))


def by_keys(desk, place):
    desk.editor.start(partial(drawing, by_keys=True), Press(desk.world, desk.view, Pointer(desk.pixel(place))))


@pytest.mark.parametrize("turn", [0, 30])
def test_d7_the_first_point_shows_its_distances_from_the_nearest_walls_and_takes_them_typed(turn):
    desk, room = in_a_room(turn)
    place = room.to_world((1.5, -1, -1.3))
    desk.hover(place)
    assert texts(desk) == ["0.8 m", "1.3 m"]
    by_keys(desk, place)
    desk.type("0.33\t1.07")
    assert (texts(desk), texts(desk, Tone.TYPING)) == (["0.33 m", "1.07 m"], ["1.07 m"])
    desk.type("\n")
    desk.move(room.to_world((0, 0, -1.3)))
    desk.type("1\t0.5\n2\n")
    assert desk.position(desk.world.active) == near(room.to_world((1.23, -1.22, -0.3)), 1e-7)


def test_a_distance_that_cannot_be_read_starts_nothing_and_open_ground_has_none():
    desk, _ = in_a_room()
    by_keys(desk, (8, 8, 0))
    assert desk.editor.gesture is None and "no wall" in desk.state.notices[0]
    by_keys(desk, (1, 1, 0))
    desk.type("1q\n\t")
    assert desk.header().startswith("From the walls") and desk.editor.gesture.problem


def walls_from(start, **options):
    desk = Desk(top(), Tool.DRAW, shape="WALLS", **options)
    desk.click((*start, 0))
    return desk


def finished(desk):
    desk.type("\n2\n")
    walls = desk.block(desk.world.active).shape.walls
    return (walls[0][1:3], *(wall[3:5] for wall in walls))


@pytest.mark.parametrize(("toward", "angle"), [((2.07, 2.16), "45°"), ((-2.07, 2.16), "135°"), ((2.07, -2.16), "315°")])
def test_d7_a_line_near_45_degrees_snaps_to_that_and_shows_it(toward, angle):
    desk = walls_from((0, 0))
    desk.move((*toward, 0))
    assert texts(desk) == ["2.828 m", angle] and f"Angle: {angle}" in desk.header() and "Grid: 0.25 m" in desk.header()


def test_d7_a_line_near_45_degrees_meets_a_wall_at_that_angle():
    desk = Desk(top(), Tool.DRAW, shape="WALLS")
    desk.put(Box((9, 0.2, 3)), (0, 2.23, 1.5))
    desk.click((0, 0, 0))
    desk.click((2.2, 2.1, 0))
    assert finished(desk) == ((0, 0), (2.13, 2.13))


def test_d7_a_length_and_an_angle_are_typed_and_a_click_keeps_them():
    desk = walls_from((0, 0))
    desk.move((1, -3, 0))
    desk.type("2\t30\n\t90\t1.5\t")
    desk.click((5, 5, 0))
    assert np.array(finished(desk)) == near(np.array(((0, 0), (3**0.5, 1), (3**0.5, 2.5))))


@pytest.mark.parametrize(("held", "x"), [({}, 3.13), ({"ctrl": True}, 3.2)])
def test_a_point_lines_up_with_another_blocks_corner(held, x):
    desk = Desk(top(), Tool.DRAW, shape="WALLS")
    desk.put(Box((1, 1, 1)), (3.63, 4, 0.5))
    desk.click((0, 0, 0))
    desk.move((3.19, 0, 0), **held)
    assert bool(desk.shown(Segments, Tone.SNAP)) == (not held)
    desk.click(desk.at, **held)
    assert finished(desk) == ((0, 0), (x, 0))


def test_t6_only_a_drawing_in_progress_shows_its_sizes():
    desk = Desk(tool=Tool.DRAW)
    desk.drag((0, 0, 0), (3, 2, 0))
    desk.type("1.23456")
    assert (texts(desk), texts(desk, Tone.TYPING)) == (["3 m", "2 m", "1.235 m"], ["1.235 m"])
    desk.type("\n")
    assert texts(desk) == []


@pytest.mark.parametrize(
    ("units", "text"), [(Units(), "1.235 m"), (Units(1, "cm"), "123.5 cm"), (Units(0.01, "mm"), "12 mm")]
)
def test_readouts_round_to_the_millimetre(units, text):
    desk = Desk()
    desk.world.units = units
    assert desk.state.readout(1.23456) == text


@pytest.mark.parametrize("ui_scale", [1, 2])
def test_g5_a_label_is_hit_on_its_plate(ui_scale):
    view = top(ui_scale=ui_scale)
    label = Label(view.relative((0, 0, 0)), "Kitchen\n12 m²")
    assert [
        bool(grab([label], view, (500 + x * ui_scale, 500 + y * ui_scale))) for x, y in ((25, 14), (32, 0), (0, 18))
    ] == [True, False, False]


def test_of_labels_that_overlap_the_one_being_typed_stays():
    view = top()
    typing, over, apart, outside = (
        Label(view.relative((x, 0, 0)), "1 m", tone)
        for x, tone in ((0, Tone.TYPING), (0.2, Tone.PLATE), (3, Tone.PLATE), (30, Tone.PLATE))
    )
    assert uncrowded([typing, over, apart, outside], view) == [typing, apart]
