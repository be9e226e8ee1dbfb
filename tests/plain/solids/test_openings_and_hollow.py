import math

import numpy as np
import pytest
from setout.model.errors import Reason
from setout.model.solids import (
    Bevel,
    Box,
    Cylinder,
    Extrude,
    Hollow,
    Opening,
    Prism,
    Wedge,
    build,
    edit_feature,
    with_shape,
)

from plain.solids.making import CUBE, ELL, ROOM, SLANTED, WALL, block_of, exactly, refused, solid_of, sound

DOOR = Opening("-Y", (1, 2.1), (0.5, 0))


def test_a_door_keeps_its_size_when_the_wall_is_resized():
    block = block_of(WALL, DOOR)
    solid = sound(build(block).solid)
    assert (solid.volume, solid.genus) == (exactly(2.97), 0)
    longer = sound(build(with_shape(block, Box((6, 0.3, 3)))).solid)
    assert longer.volume == exactly(4.77)
    assert [longer.face(f"opening1.{side}").center[0] for side in ("left", "right")] == exactly([-2.5, -1.5])
    assert build(with_shape(block, Box((4, 5, 3)))).solid.volume == exactly(9.9 * 5)


@pytest.mark.parametrize(
    ("name", "corner", "u", "v"),
    [
        ("-Y", (-3, -2, -1.5), (1, 0, 0), (0, 0, 1)),
        ("+Y", (3, 2, -1.5), (-1, 0, 0), (0, 0, 1)),
        ("+X", (3, -2, -1.5), (0, 1, 0), (0, 0, 1)),
        ("+Z", (-3, -2, 1.5), (1, 0, 0), (0, 1, 0)),
        ("-Z", (3, -2, -1.5), (-1, 0, 0), (0, 1, 0)),
    ],
)
def test_an_opening_is_placed_in_the_faces_frame(name, corner, u, v):
    face = solid_of(ROOM).face(name)
    assert (face.corner, face.u, face.v) == (corner, u, v)
    floor = solid_of(ROOM, Opening(name, (1, 0.5), (0.25, 2), -0.1)).face("opening1")
    assert floor.corner == exactly(np.dot((1, 0.25, 2, -0.1), (corner, u, v, face.normal)))
    assert floor.extent == exactly((1, 0.5))


def test_pockets_and_bosses():
    for amount in (-0.1, 0.4):
        built = build(block_of(WALL, Opening("-Y", (1, 2), (1, 0.5), amount)))
        assert sound(built.solid).volume == exactly(3.6 + 2 * amount)
        assert built.solid.face(built.results[1]).center[1] == exactly(-0.15 - amount)


@pytest.mark.parametrize("first", [((1, 2), (0, 0)), ((1, 3), (0, 0)), ((0.5, 3), (0.5, 0)), ((4, 0.5), (0, 0))])
def test_the_lower_left_does_not_jump_when_a_door_notches_or_splits_the_face(first):
    solid = solid_of(WALL, Opening("-Y", *first), Opening("-Y", (1, 1), (2, 1)))
    assert solid.face("opening2.left").center == exactly((0, 0, 0))
    assert solid.face("-Y").corner == exactly((-2, -0.15, -1.5))


def test_an_opening_on_a_piece_outlives_the_cut_that_made_the_piece():
    block = block_of(WALL, Opening("-Y", (0.5, 3), (0.5, 0)), Opening("-Y~1", (1, 1), (2, 1)))
    built = build(edit_feature(block, 1, muted=True))
    assert (built.problems, built.solid.face("opening2.left").center) == ({}, exactly((0, 0, 0)))


def test_openings_may_overlap():
    solid = solid_of(WALL, DOOR, Opening("-Y", (2, 1), (1, 1.5)))
    assert solid.volume == exactly(0.3 * (12 - 2.1 - 2 + 0.3))


def test_a_side_that_nearly_touches_the_edge_leaves_no_skin():
    assert solid_of(WALL, Opening("-Y", (1, 2), (0.5, 0.0004))).genus == 0


@pytest.mark.parametrize("offset", [(3.5, 0), (-0.1, 0), (0.6, 0.5)])
def test_an_opening_off_the_face_is_refused(offset):
    with refused(Reason.OFF_FACE):
        block_of(WALL, DOOR, Opening("-Y", (0.8, 1), offset))


@pytest.mark.parametrize("offset", [(2, 0.2), (2, 0), (0.1, 0.2)])
def test_a_door_in_a_room_stops_at_the_first_open_space(offset):
    for earlier in ([], [Opening("+Y", (5.6, 2), (0.2, 0.2))]):
        before = solid_of(ROOM, Hollow(0.2), *earlier)
        after = solid_of(ROOM, Hollow(0.2), *earlier, Opening("-Y", (1, 2), offset))
        assert before.volume - after.volume == exactly(0.4)


def test_a_cut_goes_through_a_stepped_or_slanted_back():
    stepped = solid_of(WALL, Opening("+Y", (2, 1), (0, 1), -0.1), Opening("-Y", (1, 0.5), (1.5, 1.25)))
    assert stepped.volume == exactly(3.6 - 0.2 - 0.25 * (0.3 + 0.2))
    assert solid_of(Wedge((2, 4, 3)), Opening("+Y", (1, 1), (0.5, 1))).volume == exactly(12 - 2)
    assert solid_of(Cylinder((2, 2, 2), 8), Opening("+X", (0.5, 0.5), (0.1, 1))).genus == 1


def test_a_cut_spares_a_wall_that_slants_into_the_same_depth():
    zigzag = Prism([(0, 0), (6, 0), (6, 6), (0, 1), (0, 0.8), (5, 4.5), (5, 4), (0, 0.3)], 3)
    before, after = solid_of(zigzag), solid_of(zigzag, Opening("side1", (3, 1), (1, 1)))
    assert before.volume - after.volume == exactly(3 * (0.3 + 2.5 * 3.7 / 5))


@pytest.mark.parametrize(
    ("shape", "features", "room"),
    [
        (ROOM, [], 5.6 * 3.6 * 2.6),
        (ELL, [], (3.6**2 - 4) * 1.6),
        (Cylinder((4, 4, 2), 12), [], 12 * math.tan(math.pi / 12) * 1.8**2 * 1.6),
        (CUBE, [Opening("+Z", (0.6, 0.6), (0.7, 0.7), -0.5)], 1.6**3 - 0.5),
        (CUBE, [Opening("+Z", (1, 1), (0.5, 0.5), 1)], 1.6**3 + 0.36),
        (CUBE, [Bevel("+Z", 0.05)], 1.6**3),
    ],
)
def test_hollow_leaves_walls_of_one_thickness(shape, features, room):
    before, after = solid_of(shape, *features), solid_of(shape, *features, Hollow(0.2))
    assert before.volume - after.volume == exactly(room)
    assert after.bounds == before.bounds


def test_a_slanted_room_has_an_inner_face_for_each_outer_one():
    solid = solid_of(SLANTED, Hollow(0.15))
    assert len(solid.faces) == 14
    for outer in solid_of(SLANTED).faces:
        inner = solid.face(f"hollow1.{outer.name}")
        assert np.subtract(inner.center, outer.center) @ inner.normal == exactly(0.15)


def test_a_rooms_ceiling_can_be_pushed_out():
    assert solid_of(ROOM, Hollow(0.2), Extrude("hollow1.+Z", -0.2)).volume == exactly(72 - 5.6 * 3.6 * 2.8)


@pytest.mark.parametrize("amount", [1, 5])
def test_walls_that_leave_no_room_are_refused(amount):
    with refused(Reason.TOO_LARGE):
        block_of(CUBE, Hollow(amount))
