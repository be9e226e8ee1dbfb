import numpy as np
import pytest
from setout.model.errors import Reason
from setout.model.solids import Box, Extrude, Inset, Prism, Wedge, build

from plain.solids.making import CUBE, ELL, SLANTED, WALL, block_of, exactly, refused, solid_of


def test_a_pulled_box_is_still_a_box():
    built = build(block_of(CUBE, Extrude("+X", 1)))
    assert built.solid.volume == exactly(12)
    assert sorted(built.solid.face_names) == ["+X", "+Y", "+Z", "-X", "-Y", "-Z"]
    assert built.solid.face("-X").center == exactly((-1, 0, 0))
    assert built.results == {1: "+X"}


def test_the_seam_can_be_kept_and_outlasts_later_features():
    assert len(solid_of(CUBE, Extrude("+X", 1, keep_seam=True)).faces) == 10
    solid = solid_of(CUBE, Extrude("+X", 1, keep_seam=True), Extrude("extrude1.+Z", 1), Extrude("-X", 1))
    assert solid.volume == exactly(18)
    assert solid.face("extrude1.-Y").area == exactly(3)


def test_a_push_may_not_take_the_whole_block():
    assert np.ptp(solid_of(CUBE, Extrude("+X", -1.95)).vertices[:, 0]) == exactly(0.05)
    for amount in (-2, -3, -1.9995):
        with refused(Reason.NOTHING_LEFT):
            block_of(CUBE, Extrude("+X", amount))


def test_a_face_goes_along_its_normal_and_the_rest_stays():
    before, after = solid_of(Wedge((2, 4, 3))), solid_of(Wedge((2, 4, 3)), Extrude("slope", 1))
    assert after.volume == exactly(12 + 10)
    assert after.face("slope").center == exactly((0, -0.6, 0.8))
    assert after.face("-Z").center == exactly(before.face("-Z").center)


def test_a_face_pulled_flush_merges_with_what_it_meets():
    solid = solid_of(ELL, Extrude("side3", 2))
    assert (solid.volume, len(solid.faces), len(solid.vertices)) == (exactly(32), 6, 8)


def test_inset_keeps_the_volume_and_its_inner_face_can_be_pulled():
    built = build(block_of(CUBE, Inset("+Z", 0.5)))
    inner = built.solid.face(built.results[1])
    assert (inner.area, built.solid.face("+Z").area, built.solid.volume) == exactly((1, 3, 8))
    boss = solid_of(CUBE, Inset("+Z", 0.5), Extrude(inner.name, 1))
    assert boss.volume == exactly(9)
    assert boss.face("extrude2.+X").normal == exactly((1, 0, 0))
    assert boss.face("extrude2.+X").sources == (inner.name, "+Z")


@pytest.mark.parametrize("amount", [1, 1.5, 1000])
def test_an_inset_that_leaves_no_inner_face_is_refused(amount):
    with refused(Reason.TOO_LARGE):
        block_of(CUBE, Inset("+Z", amount))


def test_an_inset_may_squeeze_out_a_narrow_part():
    dumbbell = [(0, 0), (5, 0), (5, 2), (3, 2), (3, 0.4), (2, 0.4), (2, 2), (0, 2)]
    solid = solid_of(Prism(dumbbell, 1), Inset("+Z", 0.5))
    assert [solid.face(name).area for name in ("inset1", "inset1~1")] == exactly([1, 1])


@pytest.mark.parametrize("amount", [-0.3, -1, -0.2995])
def test_pushing_an_inset_through_a_wall_leaves_a_hole_and_no_skin(amount):
    features = Inset("-Y", 0.5), Extrude("inset1", amount)
    solid = solid_of(WALL, *features)
    assert (solid.volume, solid.genus, len(solid.faces)) == (exactly(1.8), 1, 10)
    assert build(block_of(WALL, *features)).results[2] is None


def test_a_boss_pushed_back_flush_leaves_no_trace():
    block = block_of(SLANTED, Inset("side2", 0.2), Extrude("inset1", 0.3), Extrude("inset1", -0.3))
    built, plain = build(block), solid_of(SLANTED)
    assert (built.solid.volume, built.solid.face_names) == (exactly(plain.volume), plain.face_names)
    assert built.results[3] == "side2"


def test_a_push_may_pass_a_seam_on_a_neighbouring_face():
    solid = solid_of(CUBE, Inset("-Y", 0.5), Extrude("+Z", -1), Extrude("+Z", -0.75))
    assert (solid.volume, len(solid.faces)) == (exactly(1), 6)


@pytest.mark.parametrize("scale", [0.01, 1, 5000])
def test_operations_hold_at_any_scale(scale):
    features = Inset("+Z", 0.5 * scale), Extrude("inset1", -scale), Extrude("+Z", 0.25 * scale)
    assert build(block_of(Box((2 * scale,) * 3), *features)).solid.volume == pytest.approx(7.75 * scale**3)


def test_a_block_cannot_be_pulled_past_the_size_limit():
    with refused(Reason.OVER_LIMIT):
        block_of(CUBE, Extrude("+X", 600_000), Extrude("+X", 600_000))
