"""A side that selected blocks share, and Move Sides."""

import numpy as np
import pytest
from setout.model.solids import Box, Hollow, Opening
from setout.session.gestures.resizing import MoveSides
from setout.session.inputs import Pointer
from setout.session.picking import Press

from plain.session.desk import ELL, Desk, near

ROOM = Box((4, 4, 3))


def two_rooms(x, y=0, **options):
    desk = Desk(**options)
    other, lead = (desk.put(ROOM, at, Hollow(0.2)) for at in ((x, y, 1.5), (-2, 0, 1.5)))
    desk.select(other, lead)
    return desk, lead, other


@pytest.mark.parametrize("affect", ["PRIMARY", "SELECTION"])
@pytest.mark.parametrize("x", [2, 1.8], ids=["back to back", "one wall"])
@pytest.mark.parametrize("way", [1, -1])
def test_l5_of_two_rooms_that_share_a_wall_one_grows_and_the_other_shrinks(affect, x, way):
    desk, lead, other = two_rooms(x, affect=affect)
    before = desk.model()
    desk.pull(("resize", 0, 1), (way, 0, 0))
    assert (desk.extent(lead)[::3], desk.extent(other)[::3]) == (near((-4, way)), near((x - 2 + way, x + 2)))
    desk.editor.cancel()
    assert desk.model() == before


@pytest.mark.parametrize(("x", "y"), [(2.5, 0), (2, 4), (1, 0)], ids=["apart", "at a corner", "overlapping"])
def test_a_selected_room_that_does_not_share_the_wall_stays(x, y):
    desk, _, other = two_rooms(x, y)
    before = desk.extent(other)
    desk.pull(("resize", 0, 1), (-1, 0, 0))
    assert desk.extent(other) == before


def test_the_shared_wall_stops_before_it_crushes_the_other_room_and_a_locked_one_is_named():
    desk, lead, other = two_rooms(2)
    start = desk.pull(("resize", 0, 1), (1, 0, 0))
    desk.move(np.add(start, (4.5, 0, 0)))
    assert desk.editor.gesture.problem and desk.extent(lead)[3] == near(1)
    desk.editor.cancel()
    desk.world.alter(other, locked=True)
    desk.pull(("resize", 0, 1), (-1, 0, 0))
    desk.release()
    assert desk.extent(other)[0] == 0 and "locked" in desk.state.notices[0]


def move_sides(desk, face):
    desk.state.choose_face(face)
    desk.editor.start(MoveSides, Press(desk.world, desk.view, Pointer((900, 900))))


@pytest.mark.parametrize("by", ["number", "drag"])
def test_move_sides_moves_the_selected_floor_and_nothing_before_that(by):
    desk = Desk()
    room = desk.chosen(ROOM, (0, 0, 1.5), Hollow(0.2))
    move_sides(desk, "hollow1.-Z")
    desk.move((0, 0, 0.2))
    assert desk.world.revision == 0
    desk.type("0.5\n") if by == "number" else desk.drag((0, 0, 0.2), (0, 0, -0.3))
    assert (desk.extent(room)[2::3], desk.steps) == (near((-0.5, 3)), ["Resize"])


def test_move_sides_moves_one_side_of_a_prism():
    desk = Desk()
    prism = desk.chosen(ELL)
    move_sides(desk, "side3")
    desk.type("0.5\n")
    assert desk.block(prism).shape.points[2:4] == ((4, 2.5), (2, 2.5))


def test_move_sides_needs_a_face_of_the_shape():
    desk = Desk()
    room = desk.chosen(ROOM, (0, 0, 1.5), Hollow(0.2), Opening("-Y", (1, 1), (1, 1)))
    for face in (None, next(name for name in desk.solid(room).face_names if name.startswith("opening"))):
        move_sides(desk, face)
    assert desk.editor.gesture is None and [each.split()[0] for each in desk.state.notices] == ["Click", "That"]
