import math

import numpy as np
import pytest
from setout.model.errors import Reason
from setout.model.solids import Bevel, Box, Cylinder, Extrude, Hollow, Inset, Opening, Prism, Stairs, Wedge, build

from plain.solids.making import CUBE, ELL, SLANTED, WALL, block_of, exactly, refused, solid_of


def test_one_face_as_blender_does_it():
    solid = solid_of(CUBE, Bevel("+Z", 0.25))
    assert (solid.volume, len(solid.faces)) == (exactly(8 - 11 / 48), 10)
    assert solid.face("+Z").extent == exactly((1.5, 1.5))
    assert build(block_of(CUBE, Bevel("+Z", 0.25))).results == {1: "+Z"}


def test_every_edge_gives_corner_triangles():
    solid = solid_of(CUBE, Bevel(None, 0.25))
    assert (solid.volume, len(solid.faces)) == (exactly(22 / 3), 26)
    assert sum(len(face.points) == 3 for face in solid.faces) == 8


def test_the_amount_is_measured_along_each_face():
    solid = solid_of(Wedge((2, 4, 3)), Bevel("slope", 0.2))
    assert solid.face("slope").extent == exactly((1.6, 4.6))
    assert solid.face("+Y").extent[1] == exactly(2.8)
    assert solid.face("-Z").extent[1] == exactly(3.8)


@pytest.mark.parametrize("segments", [2, 3, 8])
def test_segments_lie_on_a_rounded_box(segments):
    vertices = solid_of(CUBE, Bevel(None, 0.25, segments)).vertices
    assert np.linalg.norm(vertices - vertices.clip(-0.75, 0.75), axis=1) == exactly(0.25)


def test_concave_edges_stay_sharp_and_ends_at_them_are_clean():
    # Two mitres at the inside corner, ten triangles at the outside ones, and no other new face.
    solid = solid_of(ELL, Bevel(None, 0.25))
    assert len(solid.faces) == 8 + 17 + 10
    assert {tuple(point) for point in solid.face("side3").points} >= {(2, 2, 0.25), (2, 2, 1.75)}


def test_a_bosss_edges_run_into_the_floor():
    solid = solid_of(CUBE, Opening("+Z", (1, 1), (0.5, 0.5), 1), Bevel("opening1.left", 0.1))
    assert len(solid.faces) == 11 + 3
    assert solid.volume == exactly(9 - 3 * 0.005 + 2 * 0.001 / 3)


@pytest.mark.parametrize("segments", [1, 3])
@pytest.mark.parametrize(
    ("shape", "features"),
    [
        (CUBE, [Opening("+Z", (1, 1), (0.5, 0.5), -0.5)]),
        (WALL, [Opening("-Y", (1, 2.1), (0.5, 0))]),
        (CUBE, [Bevel("+Z", 0.4)]),
        (CUBE, [Bevel(None, 0.4)]),
        (CUBE, [Extrude("+X", 1, keep_seam=True)]),
        (SLANTED, []),
        (Cylinder((2, 2, 2), 8), []),
        (Stairs((2, 2, 2), 3), []),
    ],
)
def test_any_face_can_be_bevelled_and_only_loses_material(shape, features, segments):
    before = solid_of(shape, *features)
    for face in (None, *before.face_names[:6:2], before.face_names[-1]):
        assert 0 < before.volume - solid_of(shape, *features, Bevel(face, 0.03, segments)).volume < 0.03


@pytest.mark.parametrize(
    ("shape", "features"),
    [
        (CUBE, [Bevel("+Z", 1.01)]),
        (WALL, [Bevel("-Y", 0.31)]),
        (CUBE, [Inset("+Z", 0.2), Bevel("+Z", 0.3)]),
        (CUBE, [Hollow(0.1), Bevel(None, 0.3)]),
    ],
)
def test_a_bevel_is_refused_before_it_eats_another_face(shape, features):
    with refused(Reason.TOO_LARGE):
        block_of(shape, *features)


def test_absurd_amounts_are_refused():
    with refused(Reason.TOO_LARGE):
        block_of(Box((64, 64, 64)), Bevel(None, 1e6))
    with refused(Reason.OVER_LIMIT):
        block_of(Box((64, 64, 64)), Bevel(None, 1e7))
    for amount in (math.nan, -1):
        with refused(Reason.BAD_VALUE):
            Bevel(None, amount)


def test_a_face_with_no_convex_edge_is_refused():
    with refused(Reason.NO_EDGES):
        block_of(CUBE, Inset("+Z", 0.5), Bevel("inset1", 0.1))


@pytest.mark.parametrize("degrees", [0.01, 0.1, -0.1, 0.5, 1, -1, 2])
@pytest.mark.parametrize("segments", [1, 3])
@pytest.mark.parametrize("amount", [0.01, 0.05, 0.3])
def test_a_wall_is_bevelled_at_a_corner_that_is_slightly_off_square(degrees, segments, amount):
    leaning = Prism([(0, 0), (20, 0), (20 + 20 * math.tan(math.radians(degrees)), 20), (0, 20)], 3)
    solid = solid_of(leaning, Bevel("side1", amount, segments))
    assert len(solid.faces) == 6 + 4 * segments
    assert solid.face("side1").extent == pytest.approx((20 - 2 * amount, 3 - 2 * amount), abs=1e-4)


def test_a_kilometre_in_millimetres_takes_every_operation():
    steps = Inset("+Z", 200), Extrude("inset1", -2800), Opening("-Y", (900, 2100), (5000, 200)), Bevel("+Z", 20)
    assert solid_of(Box((1e6, 2e4, 3000)), *steps).genus == 1
