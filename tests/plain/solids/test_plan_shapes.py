"""Prisms with holes, walls along a path, and convex blocks."""

import itertools
import json
import math
import random

import numpy as np
import pytest
from setout.model.errors import Reason
from setout.model.geometry.arrays import encloses
from setout.model.solids import Block, Box, Convex, Hollow, Prism, Stairs, Walls, block_from_text, block_to_text

from plain.solids.making import ELL, exactly, refused, solid_of

SQUARE = ((0, 0), (10, 0), (10, 8), (0, 8))
YARD = ((2, 2), (5, 2), (5, 4), (2, 4))
COURT = Prism(SQUARE, 3, holes=(YARD,))
BEND = Walls(((0, 0), (4, 0), (4, 3)), 3, 0.2)
PYRAMID = Convex(((-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0), (0, 0, 3), (0, 0, 1)))


@pytest.mark.parametrize(("outer", "inner"), list(itertools.product((1, -1), repeat=2)))
def test_a_hole_goes_through_whichever_way_the_rings_run(outer, inner):
    solid = solid_of(Prism(SQUARE[::outer], 3, holes=(YARD[::inner],)))
    assert (solid.volume, solid.genus, len(solid.faces)) == (exactly(222), 1, 10)


def test_a_courtyard_building_can_be_hollowed():
    assert solid_of(COURT, Hollow(0.25)).volume == exactly(222 - (9.5 * 7.5 - 3.5 * 2.5) * 2.5)


@pytest.mark.parametrize(
    ("holes", "cause"),
    [
        ([((11, 1), (12, 1), (12, 2))], "Hole 0 lies outside"),
        ([YARD, ((3, 2.5), (4, 2.5), (4, 3))], "Hole 1 lies outside the prism, or in another"),
        ([((9, 1), (12, 1), (12, 2))], "point 1 and point"),
        ([((1, 1), (2, 1))], "three points"),
    ],
)
def test_a_bad_hole_is_named(holes, cause):
    with refused(Reason.BAD_OUTLINE, cause):
        Prism(SQUARE, 3, holes=holes)


def test_the_points_of_a_hole_are_edited_like_the_others():
    assert COURT.with_point_moved(5, (6, 2)).holes == (((2, 2), (6, 2), (5, 4), (2, 4)),)
    assert COURT.with_point_added(7, (1, 3)).sides == (1, 2, 3, 4, 5, 6, 7, 8, 9)
    assert COURT.without_point(4).without_point(4).holes == ()
    assert [COURT.next_point(index) for index in (3, 4, 7)] == [0, 5, 4]
    assert COURT.resized((20, 8, 3)).holes[0][0] == (-1, 2)


@pytest.mark.parametrize("turn", range(6))
@pytest.mark.parametrize("direction", [1, -1])
def test_sides_keep_their_names_wherever_the_list_starts_and_whichever_way_it_runs(turn, direction):
    points = [(4.1, 0) if point == (4, 0) else point for point in ELL.points]
    edited = ELL.with_points((points[turn:] + points[:turn])[::direction]).solid()
    for face in ELL.solid().faces:
        assert edited.face(face.name).normal == pytest.approx(face.normal, abs=0.06)


@pytest.mark.parametrize("seed", range(20))
def test_mitred_walls_have_the_volume_of_their_path(seed):
    rng = random.Random(seed)
    count, closed = rng.randint(4, 8), seed % 2 == 0
    polar = [(rng.uniform(4, 6), (i + rng.uniform(-0.2, 0.2)) * math.tau / count) for i in range(count)]
    path = [(r * math.cos(a), r * math.sin(a)) for r, a in polar][:: rng.choice((1, -1))]
    length = sum(itertools.starmap(math.dist, itertools.pairwise(path + path[:closed])))
    solid = solid_of(Walls(path, 2.5, 0.3, closed))
    assert (solid.volume, solid.genus) == (exactly(length * 0.75), closed)
    (ax, ay), (bx, by), (x, y, _) = path[0], path[1], solid.face("left1").normal
    assert (bx - ax) * y - (by - ay) * x == exactly(math.dist(path[0], path[1]))


def test_walls_resize_by_their_outer_size_and_keep_their_thickness():
    assert BEND.size == (4.1, 3.1, 3)
    for walls in (BEND, Walls(((0, 0), (4, 1), (3, 5)), 3, 0.2, True)):
        resized = walls.resized((8, 6, 2))
        assert (resized.size, resized.thickness) == (exactly((8, 6, 2)), 0.2)
    assert Walls(((0, 0), (4, 0)), 3, 0.2).resized((4, 0.5, 3)).thickness == 0.5


@pytest.mark.parametrize(
    "path", [((0, 0),), ((0, 0), (4, 0), (0, 0.05)), ((0, 0), (4, 0), (4, 4), (2, -2)), ((0, 0), (4, 0), (4, 0))]
)
def test_walls_that_run_into_themselves_are_refused(path):
    with refused(Reason.BAD_OUTLINE):
        Walls(path, 3, 0.2)


def test_a_convex_block_wraps_its_points():
    solid = solid_of(PYRAMID)
    assert (solid.volume, sorted(solid.face_names)) == (exactly(4), ["-Z", "face1", "face2", "face4", "face5"])
    with refused(Reason.BAD_OUTLINE, "one plane"):
        Convex(((0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0)))


def test_a_side_moves_alone():
    assert ELL.with_side_moved("side2", 1)[0].points[1:3] == ((5, 0), (5, 2))
    assert BEND.with_side_moved("right2", 1)[0].points == ((0, 0), (5, 0), (5, 3))
    assert BEND.with_side_moved("start", 1)[0].points[0] == (-1, 0)
    assert Box((2, 2, 2)).with_side_moved("-X", 1) == (Box((3, 2, 2)), (-0.5, 0, 0))
    with refused(Reason.TOO_LARGE, "crush"):
        ELL.with_side_moved("side2", -3)


def test_drawn_stairs_keep_their_riser_until_their_steps_are_counted_by_hand():
    drawn = Stairs.drawn(1.0, size=(1, 4, 2.7))
    assert (drawn.steps, drawn.resized((1, 4, 3.6)).steps) == (15, 20)
    assert drawn.edited(steps=10).resized((1, 4, 3.6)).steps == 10


@pytest.mark.parametrize("shape", [ELL, Stairs((1, 2, 3), 4), COURT, BEND, PYRAMID])
def test_a_record_is_written_in_the_current_version(shape):
    text = block_to_text(Block(shape))
    assert (json.loads(text)["version"], block_from_text(text)) == (3, Block(shape))


def test_walls_take_a_short_leg_a_short_last_leg_and_a_tight_bend():
    chamfered = solid_of(Walls(((0, 0), (3.95, 0), (4, 0.05), (4, 4)), 3, 0.3))
    assert chamfered.volume == pytest.approx(7.171, abs=0.001)
    assert sorted(chamfered.face_names) == ["+Z", "-Z", "end", "left1", "left3", "right1", "right2", "right3", "start"]
    assert solid_of(Walls(((0, 0), (4, 0), (4, 0.1)), 3, 0.3)).volume == exactly(3 * (4 * 0.3 + 0.15 * 0.25))
    bend = [(3.9 + 0.1 * math.sin(step * math.pi / 16), 0.1 - 0.1 * math.cos(step * math.pi / 16)) for step in range(9)]
    rounded = 2.4 - 0.25**2 * (1 - math.pi / 4)
    assert solid_of(Walls([(0, 0), *bend, (4, 4)], 3, 0.3)).volume == pytest.approx(3 * rounded, abs=0.005)


@pytest.mark.parametrize("seed", range(30))
def test_a_path_with_short_legs_is_one_sound_wall_that_holds_its_points(seed):
    rng, path, heading = random.Random(seed), [(0.0, 0.0)], 0.0
    for _ in range(8):
        heading = min(max(heading + rng.choice((0, rng.uniform(-1.6, 1.6), math.pi / 2)), -1.2), 1.2)
        length = rng.choice((0.01, 0.05, 0.1, 0.2, 2))
        path.append((path[-1][0] + length * math.cos(heading), path[-1][1] + length * math.sin(heading)))
    walls = Walls([(-2, 0), *path, (path[-1][0] + 2, path[-1][1])], 3, 0.3)
    solid = solid_of(walls)
    assert solid.genus == 0 and np.allclose(solid.bounds, walls.bounds)
    assert all(encloses(solid.face("+Z").points[:, :2], np.array(point)) for point in path)
