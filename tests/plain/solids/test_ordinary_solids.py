"""Solids that any level has, which sit on the edge of what the geometry can tell apart."""

import math

import pytest
from setout.model.errors import Reason
from setout.model.solids import (
    Bevel,
    Block,
    Box,
    Cylinder,
    Extrude,
    Hollow,
    Inset,
    Opening,
    Prism,
    block_to_text,
    build,
    limits,
    with_shape,
)

from plain.solids.footprints import footprint
from plain.solids.making import CUBE, WALL, block_of, exactly, refused, solid_of


@pytest.mark.parametrize("bulge", [0.001, -0.001, 1e-5, 1e-9, 0.02])
def test_a_wall_that_is_nearly_straight_is_hollowed_without_a_crack(bulge):
    solid = solid_of(Prism([(0, 0), (15, bulge), (30, 0), (30, 12), (0, 12)], 3), Hollow(0.25))
    assert solid.volume == pytest.approx(231.875 - 7.51 * bulge, abs=1e-3)
    assert not [name for name in solid.face_names if ".end." in name]


@pytest.mark.parametrize("seed", range(8))
def test_a_surveyed_footprint_takes_hollow_inset_and_bevel(seed):
    shape = footprint(seed)
    whole = shape.solid().volume
    inner = solid_of(shape, Inset("+Z", 0.25))
    floor = sum(face.area for face in inner.faces if face.name.startswith("inset1"))
    assert solid_of(shape, Hollow(0.25)).volume == pytest.approx(whole - floor * 8.5, rel=1e-7)
    perimeter = sum(math.dist(ring[at - 1], ring[at]) for ring in shape.rings for at in range(len(ring)))
    assert whole - solid_of(shape, Bevel("+Z", 0.1)).volume == pytest.approx(perimeter * 0.005, rel=0.01)


@pytest.mark.parametrize("amount", [1, 1.0005])
def test_a_bevel_that_meets_in_the_middle_gives_a_pyramid(amount):
    assert (solid := solid_of(CUBE, Bevel("+Z", amount))).volume == exactly(16 / 3)
    assert (len(solid.faces), build(block_of(CUBE, Bevel("+Z", amount))).results) == (9, {1: None})


@pytest.mark.parametrize("segments", [1, 4, 7])
def test_a_wall_can_have_a_half_round_top(segments):
    solid = solid_of(Box((4, 0.5, 3)), Bevel("+Z", 0.25, segments))
    ridge = solid.vertices[solid.vertices[:, 2] > 1.5 - 1e-9]
    assert (solid.find("+Z"), sorted(ridge.tolist())) == (None, [exactly([-1.75, 0, 1.5]), exactly([1.75, 0, 1.5])])


def test_a_bevel_can_use_up_a_ring_a_side_or_every_face():
    tub = Inset("+Z", 0.5), Extrude("inset1", -1)
    assert solid_of(CUBE, *tub, Bevel("+Z", 0.25)).volume == exactly(7 - 6 * 0.25**2)
    assert len(solid_of(WALL, Bevel("-Y", 0.3)).faces) == 6
    assert solid_of(CUBE, Bevel(None, 1)).volume == exactly(4 / 3)


@pytest.mark.parametrize("lean", [1e-6, 1e-5, 1e-4, 4e-4, 1e-3])
@pytest.mark.parametrize(("amount", "segments"), [(0.2, 2), (0.01, 8)])
def test_a_rounded_bevel_slightly_off_square(lean, amount, segments):
    ell = Prism([(0, 0), (2, lean), (2 - lean, 1), (1, 1 - lean), (1 + lean, 2), (-lean, 2)], 1)
    for face in ("side1", "side3"):
        assert 0 < ell.solid().volume - solid_of(ell, Bevel(face, amount, segments)).volume < 3 * amount**2


@pytest.mark.parametrize("bulge", [0.002, -0.002, 0.02])
@pytest.mark.parametrize("segments", [1, 4])
def test_a_wall_is_bevelled_beside_one_that_is_nearly_in_line(bulge, segments):
    shape = Prism([(0, 0), (5, bulge), (10, 0), (10, 6), (0, 6)], 3)
    assert 0 < shape.solid().volume - solid_of(shape, Bevel("side1", 0.1, segments)).volume < 14 * 0.005


@pytest.mark.parametrize("segments", [1, 4])
def test_a_bevel_may_be_wider_than_a_short_side_at_a_corner(segments):
    clipped = Prism([(0, 0), (9.9, 0), (10, 0.1), (10, 6), (0, 6)], 3)
    assert solid_of(clipped, Bevel("+Z", 0.5, segments)).face("+Z").extent == exactly((9, 5))
    in_line, plain = Prism([(0, 0), (9.8, 1e-3), (10, 0), (10, 6), (0, 6)], 3), Box((10, 6, 3))
    volumes = [solid_of(shape, Bevel("+Z", 0.5, segments)).volume for shape in (in_line, plain)]
    assert volumes[0] == pytest.approx(volumes[1], abs=0.02)


def test_a_shape_too_slender_to_be_sound_is_refused_when_made():
    with refused(Reason.KERNEL_FAILED, "too slender"):
        with_shape(Block(CUBE), Cylinder((0.001, 0.001, 1000), 1024))
    Cylinder((1, 1, 1000), 1024).check()


def test_a_record_that_could_not_be_read_back_is_not_written():
    third = (1e-3 / 0.3, 1e-3 / 0.3)
    wordy = Opening("\U0001d11e" * limits.MAX_NAME_LENGTH, third, third, -third[0], count=2, spacing=1 / 3)
    with refused(Reason.OVER_LIMIT):
        block_to_text(Block(CUBE, [wordy.having(id=10**9 + at) for at in range(limits.MAX_FEATURES)]))


@pytest.mark.parametrize("lean", [-1e-3, -1e-4, -1e-5, 1e-5, 1e-4, 1e-3])
def test_a_cut_may_graze_a_wall_that_is_off_square_or_nearly_in_line(lean):
    shape = Prism([(0, 0), (10, 0), (20, 10 * lean), (20, 10), (10 * lean, 10)], 3)
    room, door = solid_of(shape, Hollow(0.3)), Opening("side2", (1, 2), (0, 0.3))
    assert room.volume - solid_of(shape, Hollow(0.3), door).volume == pytest.approx(0.6, abs=1e-3)
    niche = Opening("side1", (1, 2), (0, 0.3), -0.3)
    assert shape.solid().volume - solid_of(shape, niche).volume == pytest.approx(0.6, abs=1e-3)
    assert shape.solid().volume - solid_of(shape, Extrude("side1", -0.1)).volume == pytest.approx(3, abs=1e-3)
