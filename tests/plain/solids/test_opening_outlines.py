"""Arches, round holes and rows, and openings that reach over a plinth or across several faces."""

import math

import pytest
from setout.model.errors import Reason
from setout.model.solids import Box, Cylinder, Hollow, Opening, Prism, edit_feature

from plain.solids.making import WALL, block_of, exactly, refused, solid_of


@pytest.mark.parametrize("sill", [0, 0.5])
@pytest.mark.parametrize(
    ("outline", "size", "area"),
    [("ARCH", (1, 2), 1.5 + math.pi / 8), ("arch", (2, 1), math.pi / 2), ("ROUND", (2, 1), math.pi / 2)],
)
def test_an_outline_fills_its_size(outline, size, area, sill):
    solid = solid_of(WALL, Opening("-Y", size, (1, sill + (outline == "ROUND")), outline=outline))
    assert (3.6 - solid.volume) / 0.3 == pytest.approx(area, rel=0.007)
    heights = [point[2] for face in solid.faces if face.name.startswith("opening") for point in face.points]
    assert max(heights) - min(heights) == exactly(size[1])


@pytest.mark.parametrize(
    ("sill", "amount", "change"), [(1, None, -0.3), (0, None, -0.3), (1, -0.1, -0.1), (1, 0.2, 0.2)]
)
def test_a_row_is_one_feature(sill, amount, change):
    solid = solid_of(WALL, Opening("-Y", (0.5, 1), (0.25, sill), amount, count=4, spacing=1))
    assert solid.volume == exactly(3.6 + 2 * change)
    assert solid.face("opening1.left.4").center[0] == exactly(1.25)


def test_a_row_that_is_given_only_a_count_gets_a_spacing():
    assert edit_feature(block_of(WALL, Opening("-Y", (0.5, 1), (0.25, 1))), 1, count=3).features[0].spacing == 1


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ({"count": 2, "spacing": 1}, Reason.BAD_VALUE),
        ({"count": 4, "spacing": 1.5}, Reason.OFF_FACE),
        ({"outline": "STAR"}, Reason.BAD_VALUE),
        ({"outline": "ARCH"}, Reason.BAD_VALUE),
    ],
)
def test_what_cannot_be_cut_is_refused(values, reason):
    with refused(reason):
        block_of(WALL, Opening("-Y", (1, 0.4), (0.5, 1), **values))


def test_a_door_goes_through_the_plinth_in_front_of_it():
    wall, plinth = Box((5, 0.4, 3)), Opening("-Y", (5, 0.3), (0, 0), 0.05)
    assert solid_of(wall, plinth).volume - solid_of(wall, plinth, Opening("-Y", (1, 2.1), (2, 0))).volume == exactly(
        0.855
    )


def test_a_cut_from_inside_leaves_the_partition_beside_it_and_the_wall_opposite():
    room = (Box((6, 2, 3)), Hollow(0.25), Opening("hollow1.-Y", (0.1, 2.5), (2, 0), 1.5))
    assert solid_of(*room).volume - solid_of(*room, Opening("hollow1.-Y", (1, 1), (1.5, 1))).volume == exactly(0.25)


def test_a_window_spans_sides_that_are_in_line():
    prism = Prism(((0, 0), (3, 0), (8, 0), (8, 5), (0, 5)), 3)
    assert solid_of(prism, Opening("side1", (2, 1), (2, 1))).volume == exactly(120 - 10)


@pytest.mark.parametrize("face", ["+X", "hollow1.+X"])
def test_a_door_spans_the_facets_of_a_tower(face):
    tower = (Cylinder((6, 6, 4), 24), Hollow(0.25))
    door = Opening(face, (0.9, 2.1), (-0.1, 0.25 * (face == "+X")))
    assert solid_of(*tower).volume - solid_of(*tower, door).volume == pytest.approx(0.9 * 2.1 * 0.25, rel=0.02)


def test_an_opening_does_not_go_round_a_corner():
    with refused(Reason.OFF_FACE):
        block_of(Cylinder((6, 6, 4), 8), Opening("+X", (3, 1), (0, 1)))
