import math
from itertools import pairwise

import numpy as np
import pytest
from setout.model.errors import Reason, SetoutError
from setout.model.walk import Player
from setout.model.walk.heap import walk

from plain.walk.courses import Course, box, office, turned

GROUND = box((-10, 10), (-10, 10), (-1, 0))


def trail(meshes, start, goal, **player):
    return walk(meshes, start, [goal], Player(**player)).trails[0]


def reason(*given, **player):
    cause = trail(*given, **player).cause
    return cause and cause.reason


def area(floor):
    return (np.linalg.norm(floor[:, 1, :2] - floor[:, 0, :2], axis=1) ** 2).sum()


@pytest.mark.parametrize("seed", range(32))
def test_a_margin_of_five_centimetres_gives_the_right_answer_and_the_right_cause(seed):
    players = (Player(), Player(), Player(1.2, 0.2, 0.15, 30, 0.8), Player(2.1, 0.5, 0.45, 55, 1))
    course = Course(seed, players[seed % 4])
    found, fault = course.walked(), course.fault
    assert (found.cause and found.cause.reason) == (fault and fault.reason)
    assert found.points[0] == pytest.approx(course.start, abs=1e-6)
    if fault is None:
        assert found.points[-1] == pytest.approx(course.goal, abs=1e-6)
    elif fault.measure:
        assert found.cause.meshes[0] in fault.meshes
        assert found.cause.measure == pytest.approx(fault.measure, abs=0.005)


@pytest.mark.parametrize(("gap", "expected"), [(0.55, None), (0.85, "NO_WAY")])
def test_a_gap_wider_than_the_player_is_not_crossed_however_steep_it_can_stand(gap, expected):
    for shift in np.linspace(0, 0.15, 4):
        banks = [box((-3 - shift, 0), (-1, 1), (-1, 0)), box((gap, 4), (-1, 1), (-1, 0))]
        assert reason(banks, (-2, 0, 0), (3, 0, 0), radius=0.4, slope=70) == expected


@pytest.mark.parametrize("radius", [0.3, 0.4, 0.5])
def test_a_tight_corridor_is_entered_wherever_its_mouth_lies_among_the_samples(radius):
    for shift in np.linspace(0, 0.15, 8):
        walls = [box((shift, 1.5 + shift), y, (0, 3)) for y in ((-2, 0), (2 * radius + 0.01, 2))]
        assert reason([box((-2, 4), (-2, 2), (-1, 0)), *walls], (-1, 0, 0), (3, 0, 0), radius=radius) is None


def test_a_route_climbs_three_storeys_and_never_enters_a_wall():
    meshes, start, goal = office(angle=0)
    found = trail(meshes, start, goal)
    assert found.cause is None
    points = np.array(found.points)
    feet = np.concatenate([np.linspace(a, b, 50) for a, b in pairwise(points)])
    walls = np.array([each[[0, -1]] for each, _ in meshes if 0.5 < np.ptp(each[:, 2]) < 2.9])
    for height in (0.3, 0.9, 1.5):
        centres = feet[:, None] + (0, 0, height)
        assert np.linalg.norm(centres - np.clip(centres, walls[:, 0], walls[:, 1]), axis=2).min() > 0.29


def test_an_exact_fit_passes():
    door = [box((0, 0.2), y, (0.3, 3)) for y in ((-10, 0), (0.6, 10))] + [box((0, 0.2), (0, 0.6), (2.1, 3))]
    assert reason([GROUND, box((-2, 10), (-10, 10), (0, 0.3)), *door], (-5, 3, 0), (5, 3, 0.3)) is None


def test_a_kerb_is_a_step_even_if_the_capsule_could_roll_over_it():
    for shift in np.linspace(0, 0.15, 8):
        level = [box((-3, 3), (-1, 1), (-1, 0)), box((shift, 3), (-1, 1), (0, 0.15))]
        assert reason(level, (-2, 0, 0), (2, 0, 0.15), radius=0.4, step=0.1, slope=60) == "STEP"


@pytest.mark.parametrize(("riser", "tread"), [(0.17, 0.25), (0.25, 0.2), (0.25, 0.15), (0.12, 0.15), (0.29, 0.26)])
def test_stairs_of_any_usual_pitch_are_walked_up_and_down(riser, tread):
    level = [box((-3, 5), (0, 1), (-1, 0)), *(box((n * tread, 5), (0, 1), (0, (n + 1) * riser)) for n in range(8))]
    marks = ((-2, 0.5, 0), (4, 0.5, 8 * riser))
    assert reason(level, *marks, drop=0) is None
    assert reason(level, *marks[::-1], drop=0) is None


def test_a_drop_is_one_way():
    level = [GROUND, box((0, 4), (0, 4), (0, 1))]
    assert reason(level, (2, 2, 1), (-3, 0, 0)) is None
    assert reason(level, (-3, 0, 0), (2, 2, 1)) == "STEP"


@pytest.mark.parametrize(("size", "expected"), [(0.65, None), (0.55, "NARROW")])
def test_a_hatch_must_be_as_wide_as_the_player(size, expected):
    lid = [box((-10, 0), (-10, 10), (1.9, 2)), box((size, 10), (-10, 10), (1.9, 2))]
    lid += [box((0, size), y, (1.9, 2)) for y in ((-10, 0), (size, 10))]
    assert reason([GROUND, *lid], (-3, 0, 2), (3, 3, 0), drop=2.5) == expected


@pytest.mark.parametrize(("width", "expected"), [(0.65, None), (0.55, "NARROW")])
def test_a_tight_corridor_can_turn_corners(width, expected):
    walls = [((0, 2), (-10, 0)), ((0, 2 - width), (width, 10)), ((2 - width, 4), (3, 10)), ((2, 4), (-10, 3 - width))]
    assert reason([GROUND, *(box(x, y, (0, 3)) for x, y in walls)], (-3, 0, 0), (7, 0, 0)) == expected


@pytest.mark.parametrize(("headroom", "expected"), [(0.05, None), (-0.05, "LOW")])
def test_the_head_is_round_under_a_pitched_roof(headroom, expected):
    ridge = 1.5 + (0.3 + headroom) * math.sqrt(2)
    sides = [box((-9, 0), (0, 3), (ridge - 9, 9), lift=9), box((0, 9), (0, 3), (ridge, 9), lift=-9)]
    assert reason([box((-8, 8), (-5, 8), (-1, 0)), *sides], (2, -3, 0), (-2, 6, 0)) == expected


def test_a_sloping_ceiling_bars_the_way_far_from_any_edge():
    ceiling = box((-12, 12), (-12, 12), (3, 5), lift=-2)
    assert reason([GROUND, ceiling], (-8, 0, 0), (1.5, 0, 0)) is None
    assert reason([GROUND, ceiling], (-8, 0, 0), (4, 0, 0)) == "LOW"


def test_a_trim_along_a_wall_is_no_bridge_but_a_plank_is():
    banks = [box(x, (-2, 2), (-1, 0)) for x in ((-4, 0), (3, 7))] + [box((-4, 7), (2, 3), (-5, 5))]
    assert reason([*banks, box((0, 3), (1.97, 2), (-0.1, 0))], (-2, 0, 0), (5, 0, 0)) is not None
    assert reason([*banks, box((0, 3), (0, 0.2), (-0.1, 0))], (-2, 0, 0), (5, 0, 0)) is None


def test_a_narrow_door_is_blamed_before_a_window():
    wall = [((-10, 0), (0, 3)), ((0, 2), (0, 0.9)), ((0, 2), (2.9, 3)), ((2, 8), (0, 3)), ((8.5, 10), (0, 3))]
    cause = trail([GROUND, *(box((0, 0.2), y, z) for y, z in wall)], (-1, 1, 0), (1, 1, 0)).cause
    assert (cause.reason, set(cause.meshes)) == ("NARROW", {4, 5})


def test_a_plane_is_a_wall_from_either_side_but_a_floor_only_from_its_front():
    quad = np.array(((0, 1, 2), (0, 2, 3)))
    floor = np.array(((-5, -5, 0), (5, -5, 0), (5, 5, 0), (-5, 5, 0)), dtype=float)
    assert reason([(floor, quad)], (-3, 0, 0), (3, 0, 0)) is None
    assert reason([(floor, quad[:, ::-1])], (-3, 0, 0), (3, 0, 0)) == "NO_WAY"
    for triangles in (quad, quad[:, ::-1]):
        wall = (floor[:, ::-1].copy(), triangles)
        assert trail([(floor, quad), wall], (-3, 0, 0), (3, 0, 0)).cause.meshes == (1,)


def test_rolling_terrain_is_walked():
    x, y = np.meshgrid(np.arange(31.0), np.arange(31.0))
    points = np.column_stack((x.ravel(), y.ravel(), (np.sin(x / 2) * np.cos(y / 3)).ravel()))
    corners = np.arange(31 * 31).reshape(31, 31)[:-1, :-1].reshape(-1, 1)
    triangles = np.concatenate((corners + np.array((0, 1, 32)), corners + np.array((0, 32, 31))))
    walked = walk([(points, triangles)], tuple(points[64]), [tuple(points[-65])], Player(step=0))
    assert walked.trails[0].cause is None
    assert area(walked.floor) == pytest.approx(900, rel=0.05)


def test_a_marker_may_touch_a_wall_but_not_be_in_it_or_in_the_air():
    level = [GROUND, box((0, 4), (0, 4), (0, 3))]
    assert reason(level, (-0.1, 2, 0), (4.1, 2, 0.2)) is None
    causes = [trail(level, *marks).cause for marks in (((1, 1, 0), (3, 3, 0)), ((-3, 0, 0), (3, 3, 0)))]
    assert [(each.detail, each.meshes) for each in causes] == [("START", (1,)), ("GOAL", (1,))]
    assert trail(level, (-3, 0, 0), (-5, 0, 3)).cause.detail == "GOAL"
    assert trail(level, (30, 0, 0), (-5, 0, 0)).cause.detail == "START"
    assert trail([], (0, 0, 0), (1, 0, 0)).cause.detail == "START"


@pytest.mark.parametrize("size", [400, 4000])
def test_a_huge_slab_is_covered_by_few_squares(size):
    points, triangles = box((0, size), (0, size), (-1, 0))
    start, goal = map(tuple, turned([(0.5, 0.5, 0), (size - 0.1, size / 3, 0)], 20))
    walked = walk([(turned(points, 20), triangles)], start, [goal], Player())
    assert walked.trails[0].cause is None
    assert len(walked.floor) < 5000
    assert area(walked.floor) == pytest.approx(size**2, rel=0.02)


def test_too_much_in_one_place_is_refused():
    points, triangles = box((0, 1), (0, 1), (0, 1))
    with pytest.raises(SetoutError) as caught:
        walk([GROUND, (points, np.tile(triangles, (9000, 1)))], (-3, 0, 0), [], Player())
    assert caught.value.reason is Reason.OVER_LIMIT


@pytest.mark.parametrize("values", [{"radius": 0}, {"height": 0.5}, {"step": 2}, {"slope": 90}, {"drop": -1}])
def test_an_impossible_player_is_refused(values):
    with pytest.raises(SetoutError, match=next(iter(values))):
        Player(**values)


@pytest.mark.parametrize("border", [9.6 - 0.9, 9.6 - 0.1, 9.6 + 0.5])
def test_a_door_on_the_border_of_two_tiles_is_like_any_other(border):
    def level(width):
        jambs = [box((border, border + 0.2), y, (0, 3)) for y in ((5, 9.3), (9.3 + width, 13))]
        return [box((5, 14), (5, 13), (-1, 0)), *jambs]

    assert reason(level(0.65), (6, 7, 0), (13, 12, 0)) is None
    cause = trail(level(0.55), (6, 7, 0), (13, 12, 0)).cause
    assert (cause.reason, cause.measure) == ("NARROW", pytest.approx(0.55))


def test_a_slide_down_a_steep_face_ends_in_the_next_tile():
    level = [box((0, 7), (0, 2), (-1, 9)), box((7, 13), (0, 2), (-1, 9), rise=-9), box((13, 16), (0, 2), (-1, 0))]
    assert reason(level, (2, 1, 9), (15, 1, 0), drop=10) is None
    assert reason(level, (2, 1, 9), (15, 1, 0)) == "STEEP"


def test_a_route_keeps_off_the_open_side_of_a_ramp():
    level = [box((-3, 0), (-3, 1.2), (-1, 0)), box((0, 4), (0, 1.2), (-1, 0), rise=2), box((4, 7), (-3, 1.2), (1, 2))]
    points = np.array(trail(level, (-1, -2, 0), (5, -2, 2)).points)
    feet = np.concatenate([np.linspace(a, b, 20) for a, b in pairwise(points)])
    assert feet[(feet[:, 0] > 0.3) & (feet[:, 0] < 3.7), 1].min() >= 0
