"""Roofs: their shape, their soundness on regular and surveyed outlines, and how they follow edits."""

import cmath
import math
import random

import numpy as np
import pytest
from setout.model.errors import Reason
from setout.model.geometry.arrays import following, segment_distances
from setout.model.geometry.planes import Plane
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
    Roof,
    Split,
    Walls,
    Wedge,
    build,
    convex_pieces,
    edits,
)
from setout.model.solids.brep.validate import validate
from setout.model.solids.features.drift import Carry
from setout.model.solids.mapping import mapped
from setout.model.solids.record import block_from_text, block_to_text

from plain.solids.footprints import footprint, tiled
from plain.solids.making import ELL, ROOM, block_of, exactly, refused, solid_of, sound
from plain.solids.mesh_checker import volume
from plain.solids.piece_checker import is_covered, proudest, thickness

RECTANGLE = [(-3, -2), (3, -2), (3, 2), (-3, 2)]
COURT = Prism([(0, 0), (12, 0), (12, 10), (0, 10)], 3, holes=[[(4, 4), (8, 4), (8, 6), (4, 6)]])


def hipped(length, width, pitch=45):
    return math.tan(math.radians(pitch)) * width**2 * (3 * length - width) / 12


def slopes(solid):
    return [face for face in solid.faces if face.name.startswith("roof") and face.normal[2] > 0]


@pytest.mark.parametrize(
    ("shape", "roof", "added"),
    [
        (ROOM, Roof(), hipped(6, 4, 30)),
        (ROOM, Roof(60, 0.5), hipped(7, 5, 60)),
        (Box((4, 4, 3)), Roof(45), 16 * 2 / 3),
        (ROOM, Roof(45, gables=("+X", "-X")), 6 * 4),
        (ROOM, Roof(45, 0.5, ("+X", "-X")), 7 * 2.5**2),
        (ROOM, Roof(45, gables=("+X", "-X", "+Y")), 6 * 8),
        (ROOM, Roof(45, gables=("+X", "+Y")), hipped(12, 8) / 4),
        (ELL, Roof(45), hipped(6, 2)),
        (COURT, Roof(45), 28 * 4),
        (COURT, Roof(45, 1), hipped(14, 12)),
        (Walls(RECTANGLE, 3, 0.2, True), Roof(45), hipped(6.2, 4.2)),
        (Walls(RECTANGLE[::-1], 3, 0.2, True), Roof(45, 0.4), hipped(7, 5)),
        (Walls(RECTANGLE[:2], 3, 0.2), Roof(45), hipped(6, 0.2)),
    ],
)
def test_a_roof_adds_the_volume_that_it_should(shape, roof, added):
    assert solid_of(shape, roof).volume - shape.solid().volume == exactly(added)


def test_a_round_tower_gets_a_cone():
    solid = solid_of(Cylinder((4, 4, 3), 48), Roof(45))
    assert (len(slopes(solid)), np.count_nonzero(solid.vertices[:, 2] > 1.6)) == (48, 1)


@pytest.mark.parametrize(
    "before",
    [
        [Hollow(0.2), Opening("-Y", (1, 2.1), (1, 0.2))],
        [Inset("+Z", 0.2)],
        [Inset("+Z", 0.2), Extrude("inset1", -2.8)],
        [Opening("+Z", (4, 2), (1, 1), -2), Opening("opening1", (1, 1), (1, 0.5), 2)],
    ],
)
def test_a_room_is_covered_whether_or_not_it_has_a_ceiling(before):
    assert solid_of(ROOM, *before, Roof(45)).volume - solid_of(ROOM, *before).volume == exactly(hipped(6, 4))


def test_two_towers_get_a_roof_each_until_their_eaves_meet():
    notch = Opening("-Y", (2, 1), (2, 2))
    added = [solid_of(ROOM, notch, Roof(45, overhang)).volume - 64 for overhang in (0, 1)]
    assert added == exactly([2 * hipped(4, 2), hipped(8, 6)])


def test_a_gable_is_part_of_its_wall_and_takes_a_window():
    solid = solid_of(ROOM, Hollow(0.2), Roof(45, gables=("+X",)), Opening("+X", (0.5, 0.5), (1.75, 3.5), -0.2))
    assert solid.face("+X").area == exactly(12 + 4 - 0.25)


def test_sides_that_are_nearly_in_line_make_one_gable():
    shape = Prism([(0, 0), (10, 0), (10.01, 2), (10, 4), (0, 4)], 3)
    assert {face.name for face in slopes(solid_of(shape, Roof(gables=("side2",))))} == {
        f"roof1.side{side}" for side in (1, 4, 5)
    }


@pytest.mark.parametrize(
    ("make", "reason", "words"),
    [
        (lambda: block_of(Wedge((2, 2, 2)), Roof()), Reason.OFF_FACE, "level top"),
        (lambda: block_of(ROOM, Roof(), Roof()), Reason.OFF_FACE, "level top"),
        (lambda: block_of(ROOM, Roof(gables=("+X", "-X", "+Y", "-Y"))), Reason.BAD_VALUE, "one that slopes"),
        (lambda: block_of(ROOM, Roof(30, 1e-5)), Reason.BAD_VALUE, "at least"),
        (lambda: block_of(Box((9e5, 9e5, 9e5)), Roof(85)), Reason.OVER_LIMIT, "across"),
        (lambda: Roof(90), Reason.BAD_VALUE, "from 1 to 85"),
        (lambda: Roof(30, -1), Reason.BAD_VALUE, "negative"),
    ],
)
def test_an_impossible_roof_is_refused_by_name(make, reason, words):
    with refused(reason, words):
        make()


def turned(shape, angle, digits):
    def ring(points):
        return [(round(z.real, digits), round(z.imag, digits)) for z in np.dot(points, (1, 1j)) * cmath.rect(1, angle)]

    return Prism(ring(shape.points), shape.height, holes=list(map(ring, shape.holes)))


def case(seed):
    """On a grid, everything happens at once. Turned and rounded, it all nearly does."""
    rng = random.Random(seed)
    shape = footprint(seed) if seed % 4 == 0 else tiled(seed)
    if seed % 4 > 1:
        shape = turned(shape, rng.uniform(0, 7), rng.choice((2, 3, 6, 15)))
    gables = rng.sample([f"side{side}" for side in shape.sides], rng.choice((0, 0, 1, 3)))
    return shape, Roof(rng.choice((10, 30, 45, 70)), rng.choice((0, 0.4, 1)), gables)


@pytest.mark.parametrize("seed", range(60))
def test_a_roof_is_sound_has_one_pitch_and_is_filled_by_its_pieces(seed):
    shape, roof = case(seed)
    solid = solid_of(shape, roof)
    validate(solid)
    assert [math.degrees(math.acos(face.normal[2])) for face in slopes(solid)] == exactly(
        [roof.pitch] * len(slopes(solid))
    )
    if not roof.gables and not roof.overhang:
        # No part of a hipped roof is higher than a cone from the nearest point of the outline.
        starts = np.concatenate(shape.rings)
        ends = np.concatenate([following(np.array(ring)) for ring in shape.rings])
        reach = segment_distances(solid.vertices[:, None, :2], starts, ends).min(axis=1)
        assert (solid.vertices[:, 2] - shape.height <= reach * math.tan(math.radians(roof.pitch)) + 1e-4).all()
    if seed % 3 == 0:
        pieces = convex_pieces(solid, 0.005)
        assert is_covered(solid, pieces) and proudest(solid, pieces) <= 0.005 <= min(
            thickness(*each) for each in pieces
        )
        assert len(pieces) <= 1.5 * len(shape.all_points)
        exact = sum(volume(points, triangles.tolist()) for points, triangles in convex_pieces(solid))
        assert exact == pytest.approx(solid.volume, rel=1e-5)


@pytest.mark.parametrize(
    ("shape", "features", "count"),
    [
        (ROOM, [Roof()], 1),
        (ROOM, [Roof(30, 0.4)], 2),
        (ELL, [Roof(30, 0.4)], 4),
        (COURT, [Roof(30, 0.4)], 8),
        (Walls(RECTANGLE, 3, 0.2, True), [Roof(30, 0.4)], 5),
    ],
)
def test_a_roof_has_a_piece_for_each_wing(shape, features, count):
    assert len(convex_pieces(solid_of(shape, *features), 0.005)) == count


@pytest.mark.parametrize(
    "after",
    [
        Opening("roof1.+X", (1, 0.6), (1.9, 0.2), -1),
        Opening("roof1.-Y", (1, 1), (3, 0.5), 0.5),
        Opening("-Y", (1, 2), (1, 0), None, "ARCH"),
        Split((0, 0, 2.5), (0, 0, 1)),
        Split((1, 0, 0), (1, 0, 1)),
        Bevel("-Z", 0.1),
        Hollow(0.2),
    ],
)
def test_later_features_work_on_a_roofed_block(after):
    solid = solid_of(ROOM, Roof(40, 0.4, ("+X",)), after)
    pieces = convex_pieces(solid)
    assert sum(volume(points, triangles.tolist()) for points, triangles in pieces) == pytest.approx(solid.volume)
    assert is_covered(solid, pieces)


GABLED = block_of(ELL, Roof(35, 0.3, ("side2",)))


def corners(block):
    built = build(block)
    assert not built.problems
    return sorted(map(tuple, (sound(built.solid).vertices.round(7) + 0.0).tolist()))


@pytest.mark.parametrize("follow", [False, True])
@pytest.mark.parametrize(
    "shape",
    [ELL.resized((8, 5, 3)), ELL.with_side_moved("side2", 2)[0], ELL.without_point(4), ELL.having(height=5)],
)
def test_a_roof_follows_its_outline(shape, follow):
    assert corners(edits.reshaped(GABLED, shape, follow=follow)) == corners(block_of(shape, *GABLED.features))


def test_a_roof_follows_a_stretch():
    plane = Plane((3, 0, 0), (1, 0, 0))
    shape, shift = ELL.stretched(plane, 2)
    stretched = edits.with_carried(GABLED, shape, Carry(shift, None, plane, 2))
    assert build(stretched).solid.volume - build(GABLED).solid.volume == exactly(
        2 * (4 + 1.3**2 * math.tan(math.radians(35)))
    )


@pytest.mark.parametrize("block", [GABLED, block_of(ROOM, Roof(35, 0, ("+X",)))])
def test_a_gable_is_mirrored_with_its_block(block):
    image = edits.with_carried(block, block.shape.reflected(0), Carry(flip=0))
    assert corners(image) == sorted((-x + 0.0, y, z) for x, y, z in corners(block))


@pytest.mark.parametrize(
    ("rows", "pitch", "overhang"),
    [
        (((2, 0, 0), (0, 2, 0), (0, 0, 2)), 45, 0.6),
        (((0, -1, 0), (1, 0, 0), (0, 0, 1)), 45, 0.3),
        (((-1, 0, 0), (0, 1, 0), (0, 0, 3**0.5)), 60, 0.3),
    ],
)
def test_a_roof_survives_apply_scale(rows, pitch, overhang):
    (roof,) = mapped(block_of(ROOM, Roof(45, 0.3, ("+X",))), rows).features
    assert (roof.pitch, roof.overhang, len(roof.gables)) == (pitch, overhang, 1)


def test_a_roof_comes_back_from_its_record():
    assert block_from_text(block_to_text(GABLED)) == GABLED != Block(ELL)
