import math

import numpy as np
import pytest
from setout.model.errors import Reason
from setout.model.solids import Box, Cylinder, Extrude, Prism, Stairs, Wedge, limits

from plain.solids.making import CUBE, ELL, SLANTED, exactly, refused, solid_of

SIZE = (2, 4, 3)


@pytest.mark.parametrize(
    ("shape", "volume", "faces"),
    [
        (Box(SIZE), 24, 6),
        (Wedge(SIZE), 12, 5),
        (Stairs(SIZE, 4), 15, 12),
        (Stairs(SIZE, 1), 24, 6),
        (Cylinder(SIZE), 24 * math.tan(math.pi / 24) * 2 * 3, 26),
        (Cylinder(SIZE, 3), 12, 5),
        (ELL, 24, 8),
        (Prism(ELL.points[::-1], 2), 24, 8),
    ],
)
def test_a_shape_is_sound_and_fills_its_bounds(shape, volume, faces):
    solid = solid_of(shape)
    assert (solid.volume, len(solid.faces), solid.genus) == (exactly(volume), faces, 0)
    assert np.allclose(solid.bounds, shape.bounds, atol=1e-12)
    assert shape.resized((1, 2, 5)).size == exactly((1, 2, 5))


def test_a_boxs_faces_are_named_by_their_normals():
    normals = {face.name: face.normal for face in solid_of(CUBE).faces}
    assert normals == {
        sign + axis: tuple(int(sign + "1") * np.eye(3)[i]) for i, axis in enumerate("XYZ") for sign in "+-"
    }


def test_ramps_and_stairs_rise_toward_y():
    assert solid_of(Wedge(SIZE)).face("slope").normal == exactly((0, -0.6, 0.8))
    assert solid_of(Stairs(SIZE, 4)).face("+Z").center == exactly((0, 1.5, 1.5))


def test_shapes_are_values():
    assert Box([2, 2, np.float32(2)]) == CUBE != Wedge((2, 2, 2))
    assert len({CUBE, Box(np.full(3, 2)), ELL, Prism(np.array(ELL.points), 2)}) == 2


@pytest.mark.parametrize("winding", [1, -1])
def test_a_prisms_sides_keep_their_names_through_point_edits(winding):
    prism = Prism(SLANTED.points[::winding], 1)
    centres = {face.name: face.center for face in solid_of(prism).faces}
    a, b = prism.points[1:3]
    assert centres["side2"][:2] == exactly(((a[0] + b[0]) / 2, (a[1] + b[1]) / 2))
    added = prism.with_point_added(1, np.add(a, b) / 2 + 0.05)
    for edited, same in [
        (added, (1, 3, 4, 5)),
        (prism.without_point(2), (1, 4, 5)),
        (prism.with_point_moved(2, np.add(b, 0.1)), (1, 4, 5)),
        (prism.with_points(added.points), (1, 3, 4, 5)),
        (prism.with_points(prism.points[::-1]), (1, 2, 3, 4, 5)),
    ]:
        solid = solid_of(edited)
        assert [solid.face(f"side{side}").center for side in same] == [exactly(centres[f"side{side}"]) for side in same]
    assert added.without_point(2).with_point_added(1, added.points[2]).sides[2] == 7


def test_a_point_added_on_a_side_makes_a_face_of_its_own():
    solid = solid_of(ELL.with_point_added(0, (1, 0)), Extrude("side7", 1), Extrude("+Z", 1))
    assert solid.volume == exactly(45)


def test_a_prism_is_resized_about_its_centre():
    assert ELL.resized((2, 8, 1)).bounds == ((1, -2, 0), (3, 6, 1))


@pytest.mark.parametrize(
    "points",
    [
        [(0, 0), (1, 0)],
        [(0, 0), (1, 1), (1, 0), (0, 1)],
        [(0, 0), (1, 1), (2, 2)],
        [(0, 0), (1, 0), (1, 0), (0, 1)],
        [(0, 0), (4, 0), (4, 2), (2, 0), (0, 2)],
        [(0, 0), (0, 0), (0, 0)],
    ],
)
def test_an_outline_that_is_not_a_simple_polygon_is_refused(points):
    with refused(Reason.BAD_OUTLINE):
        Prism(points, 1)


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: Box((1, 1)), Reason.BAD_VALUE),
        (lambda: Box("abc"), Reason.BAD_VALUE),
        (lambda: Box((1, 0, 1)), Reason.BAD_VALUE),
        (lambda: Box((1, math.nan, 1)), Reason.BAD_VALUE),
        (lambda: Box((1, 1e7, 1)), Reason.OVER_LIMIT),
        (lambda: Cylinder(SIZE, 2), Reason.BAD_VALUE),
        (lambda: Cylinder(SIZE, 8.5), Reason.BAD_VALUE),
        (lambda: Cylinder(SIZE, 10**5000), Reason.OVER_LIMIT),
        (lambda: Stairs(SIZE, limits.MAX_STEPS + 1), Reason.OVER_LIMIT),
        (lambda: Prism(None, 1), Reason.BAD_VALUE),
        (lambda: Prism(range(10**9), 1), Reason.OVER_LIMIT),
        (lambda: Prism(ELL.points, -1), Reason.BAD_VALUE),
        (lambda: ELL.without_point(6), Reason.BAD_VALUE),
        (lambda: Prism(ELL.points[:3], 1).without_point(0), Reason.BAD_OUTLINE),
    ],
)
def test_bad_dimensions_are_refused(make, reason):
    with refused(reason):
        make()
