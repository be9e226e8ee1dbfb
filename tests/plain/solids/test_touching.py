"""Parts of one block that meet along an edge or at a point."""

import numpy as np
import pytest
from setout.model.solids import Bevel, Box, Extrude, Hollow, Inset, Opening, Prism, Wedge

from plain.solids.making import exactly, solid_of

THIN_WALL, SLAB = Box((5, 0.25, 4)), Box((4, 4, 1))
WINDOWS = Opening("-Y", (1, 1), (1, 1)), Opening("-Y", (1, 1), (2, 2))
TOWERS = Opening("+Z", (1, 1), (1, 1), 2), Opening("+Z", (1, 1), (2, 2), 2)


def vertices_at(solid, point):
    return np.count_nonzero(np.abs(solid.vertices - point).max(axis=1) < 1e-9)


def test_windows_corner_to_corner():
    solid = solid_of(THIN_WALL, *WINDOWS)
    assert (solid.volume, len(solid.faces)) == (exactly(4.5), 14)
    assert [vertices_at(solid, (-0.5, y, 0)) for y in (-0.125, 0.125)] == [2, 2]


def test_a_lintel_exactly_between_two_jambs():
    jambs = [Opening("-Y", (0.25, 2), (x, 0), 0.1) for x in (1, 2.25)]
    solid = solid_of(THIN_WALL, *jambs, Opening("-Y", (1, 0.25), (1.25, 2), 0.1))
    assert solid.volume == exactly(5 + 0.125)
    assert solid.face("opening3").extent == exactly((1, 0.25))


def test_towers_corner_to_corner():
    solid = solid_of(SLAB, *TOWERS)
    assert (solid.volume, vertices_at(solid, (0, 0, 2.5))) == (exactly(20), 2)


def test_pockets_that_meet_at_one_point():
    solid = solid_of(Box((4, 4, 2)), Opening("+Z", (1, 1), (1, 1), -1), Opening("-Z", (1, 1), (1, 2), -1))
    assert (solid.volume, vertices_at(solid, (0, 0, 0))) == (exactly(30), 2)


def test_columns_that_are_joined_above_and_below_share_no_edge():
    solid = solid_of(Box((2, 2, 3)), Opening("-Y", (1, 1), (0, 1), -1), Opening("+Y", (1, 1), (0, 1), -1))
    assert (solid.volume, vertices_at(solid, (0, 0, 0.5))) == (exactly(10), 2)


def test_an_edge_may_lie_right_across_a_face():
    assert solid_of(Wedge((2, 2, 2)), Opening("+X", (0.5, 0.5), (1, 0.5))).volume == exactly(4 - 0.5)


def test_an_inset_may_leave_pieces_that_meet_at_a_point():
    zigzag = Prism([(0, 0), (3, 0), (3, 2), (5, 2), (5, 5), (2, 5), (2, 3), (0, 3)], 1)
    solid = solid_of(zigzag, Inset("+Z", 0.5), Extrude("inset1", 1))
    assert (solid.volume, solid.face("inset1~1").area) == exactly((17 + 4, 4))


@pytest.mark.parametrize(
    ("shape", "features", "volume"),
    [
        (THIN_WALL, [*WINDOWS, Extrude("opening1.top", -0.5)], 4.375),
        (THIN_WALL, [*WINDOWS, Extrude("opening1.top", 0.5)], 4.625),
        (THIN_WALL, [*WINDOWS, Extrude("-Y", 0.25)], 9),
        (THIN_WALL, [*WINDOWS, Opening("-Y", (1, 1), (2, 1))], 4.25),
        (THIN_WALL, [*WINDOWS, Hollow(0.1)], 4.5 - 0.05 * (4.8 * 3.8 - 2 * 1.2**2 + 0.2**2)),
        (SLAB, [*TOWERS, Extrude("opening1", 1)], 21),
        (SLAB, [*TOWERS, Extrude("opening1.right", 0.5)], 21),
        (SLAB, [*TOWERS, Bevel("opening2", 0.25)], 20 - 0.125 + 1 / 48),
    ],
)
def test_work_goes_on_where_parts_touch(shape, features, volume):
    assert solid_of(shape, *features).volume == exactly(volume)
