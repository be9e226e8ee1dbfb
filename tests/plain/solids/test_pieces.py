import cmath

import numpy as np
import pytest
from setout.model.errors import Reason
from setout.model.geometry.arrays import signed_area
from setout.model.solids import Bevel, Box, Hollow, Opening, Prism, Stairs, build, convex_pieces
from setout.model.solids.brep.topology import next_in_loops, starts_of
from setout.model.solids.kernel.manifold import region_without
from setout.model.solids.pieces.layers import regions_of
from setout.model.solids.pieces.outlines import convex_parts

from plain.solids.footprints import footprint
from plain.solids.making import CUBE, WALL, block_of, refused
from plain.solids.mesh_checker import volume
from plain.solids.piece_checker import is_covered, proudest, thickness
from plain.solids.random_chains import ALL_TOOLS, chain

SLACK = 0.005
SQUARE = np.array(((0.0, 0), (1, 0), (1, 1), (0, 1)))
DENTED = Prism([(0, 0), (5, 0.0002), (10, 0), (10, 10), (0, 10)], 3)
# No point is 5 mm off the line between its neighbours, but the whole wall is hollow by 0.45.
CURVED = Prism(
    [*((z.imag, z.real - 10) for z in (cmath.rect(10, k / 100) for k in range(-30, 31))), (3, 2), (-3, 2)], 3
)


def assert_fat_and_close(solid):
    pieces = convex_pieces(solid, SLACK)
    assert min(thickness(*piece) for piece in pieces) >= SLACK
    assert proudest(solid, pieces) <= SLACK
    assert is_covered(solid, pieces)
    exact = convex_pieces(solid)
    assert sum(volume(points, triangles.tolist()) for points, triangles in exact) == pytest.approx(solid.volume)
    assert proudest(solid, exact) < 1e-4 and is_covered(solid, exact)
    return pieces


@pytest.mark.parametrize(
    ("shape", "features", "most"),
    [
        (DENTED, [], 1),
        (DENTED, [Bevel("+Z", 0.1)], 1),
        (DENTED, [Hollow(0.25)], 6),
        (CURVED, [], 20),
        (Prism([(0, 0), (5, 0), (5, 0.002), (10, 0.002), (10, 10), (0, 10)], 3), [], 1),
        (Stairs((1, 3, 2), 6), [], 6),
        (WALL, [Opening("-Y", (1, 1), (0.002, 1))], 4),
        (WALL, [Opening("-Y", (1, 1), (0.5, 0.5)), Opening("-Y", (1, 1), (1.5, 1.5))], 6),
        (CUBE, [Hollow(0.2), Opening("-Y", (1, 1), (0.5, 0.202)), Opening("+X", (1, 1), (0.5, 0.204))], 14),
        (footprint(3), [Hollow(0.3)], 60),
        (footprint(1), [Bevel("+Z", 0.1)], 30),
    ],
)
def test_pieces_with_slack_are_few_fat_and_close_to_the_surface(shape, features, most):
    assert len(assert_fat_and_close(build(block_of(shape, *features)).solid)) <= most


@pytest.mark.parametrize("seed", range(20))
def test_a_footprint_needs_at_most_one_cut_from_each_inside_corner(seed):
    solid = footprint(seed).solid()
    assert len(assert_fat_and_close(solid)) <= 1 + (solid.bends < 0).sum() // 2


@pytest.mark.parametrize("seed", range(8))
def test_any_block_has_such_pieces(seed):
    *_, last = chain(seed, 5, ALL_TOOLS, on_grid=seed % 4 > 0)
    assert_fat_and_close(build(last.after).solid)


@pytest.mark.parametrize("jitter", [0, 0.01])
def test_outlines_whose_holes_touch_and_line_up_are_covered_once(jitter):
    for seed in range(60):
        rng = np.random.default_rng(seed)
        filled = np.argwhere(rng.random((7, 7)) < 0.7)
        loops = region_without([cell + SQUARE for cell in filled], [])
        corners = np.concatenate(loops).round().astype(int)
        points = corners + rng.uniform(-jitter, jitter, (8, 8, 2))[tuple(corners.T)]
        regions = regions_of(points, next_in_loops(starts_of([len(loop) for loop in loops])), 1e-6)
        parts = [
            part for rings in regions for part in convex_parts([(r @ (1, 1j)).tolist() for r in rings], SLACK, 1e-6)
        ]
        areas = [signed_area(np.array(part).view(float).reshape(-1, 2)) for part in parts]
        assert min(areas) > 0
        assert sum(areas) == pytest.approx(
            sum(signed_area(ring) for rings in regions for ring in rings), abs=20 * jitter + 1e-9
        )


def test_a_thin_block_is_its_own_piece():
    (piece,) = convex_pieces(Box((2, 2, 0.002)).solid(), SLACK)
    assert thickness(*piece) == pytest.approx(0.002)


@pytest.mark.parametrize("slack", [-1, float("nan"), "5 mm"])
def test_a_slack_is_a_length(slack):
    with refused(Reason.BAD_VALUE):
        convex_pieces(CUBE.solid(), slack)
