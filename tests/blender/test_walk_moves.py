"""Jumps, leaps and crouches in words, several Starts, and the tiles that are kept between edits."""

import random

import bpy
import pytest
from pytest import approx
from setout import api
from setout.checks import walking
from setout.checks.ground import Keeper
from setout.model.walk.arrays import finish
from setout.scene.snapshot import level

from blender.test_walking import unreachable


def course(ledge=1.0, gap=2.5, vent=1.1, far=0.0):
    api.set_player(jump=1.1, leap=3, crouch=1, speed=4)
    api.add_block((4, 3, 1), (-2, 0, -0.5), "Ground")
    api.add_block((4, 3, 1 + ledge), (2, 0, (ledge - 1) / 2), "Deck")
    api.add_block((6, 3, 1), (7 + gap, 0, ledge + far - 0.5), "Island")
    api.add_block((0.4, 5, 3), (7 + gap, 0, ledge + far + vent + 1.5), "Duct")
    return (-2, 0, 0), [(9 + gap, 0, ledge + far)]


def test_a_route_tells_where_it_jumps_leaps_and_crouches_and_how_long_it_takes():
    (route,) = api.walk(*course())
    where = {move: point[0] for point, move in reversed(list(zip(route.points, route.moves, strict=False)))}
    assert where == approx({"WALK": -2, "JUMP": -0.3, "LEAP": 4.1, "CROUCH": 8.9}, abs=0.25)
    assert (route.reached, route.length, route.seconds) == (True, approx(14.2, abs=0.4), approx(4.3, abs=0.4))


@pytest.mark.parametrize(
    ("sizes", "message"),
    [
        ({"ledge": 1.3}, "The ledge of Deck is 1.3 m high; the player jumps 1.1 m"),
        ({"gap": 3.2}, "The gap from Deck to Island is 3.2 m wide; the player leaps 3 m"),
        ({"far": 0.825}, "The gap from Deck to Island is 2.5 m wide and 0.825 m up; the player leaps 2.25 m there"),
        ({"far": 1.5, "gap": 1.2}, "The ledge of Island is 1.5 m high; the player jumps 1.1 m"),
        ({"vent": 0.9}, "The space under Duct is 0.9 m high; the player crouches to 1 m"),
    ],
)
def test_a_failure_says_by_how_much(sizes, message):
    assert api.walk(*course(**sizes))[0].message == message


def test_a_leap_needs_room_overhead_and_a_player_who_leaps():
    marks = course(ledge=0.0, gap=2.75)
    assert api.walk(*marks, leap=0)[0].message == "The gap from Deck to Island is 2.75 m wide; the player does not leap"
    api.add_block((6, 5, 3), (5.4, 0, 3.4), "Roof")
    assert api.walk(*marks)[0].message.startswith("The space under Roof is 1.9 m high; the player needs 2.8")


def test_every_start_is_walked_from_even_in_a_group():
    start, (goal,) = course(gap=3.2)
    api.add_marker("GOAL", goal)
    api.add_marker("START", (goal[0] - 1, 0, goal[2]), "Near")
    assert unreachable() == []
    api.make_group([api.add_marker("START", start, "Far"), api.add_block((1, 1, 1), (-3.4, 1, 0.5))], "Camp")
    ((_, message),) = unreachable()
    assert message.startswith("Goal cannot be reached from Camp/Far. The gap from Deck")


def test_new_doors_and_stairs_fit_each_player():
    for preset in ("PERSON", "GODOT", "UNREAL", "UNITY", "QUAKE"):
        bpy.ops.wm.read_homefile(use_empty=True)
        api.set_player(preset, jump=0, leap=0, crouch=0)
        ground = api.add_storey()
        api.draw_walls(ground, [(0, 0), (14, 0), (14, 9), (0, 9)], closed=True)
        api.draw_walls(ground, [(4, 0), (4, 9)])
        api.add_door(ground, (4, 2))
        api.add_storey(on=ground)
        api.draw_stairs(ground, [(6.5, 2), (11.5, 2), (11.5, 6)])
        (route,) = api.walk((2, 7, 0), [(2, 7, 2.9)])
        assert route.reached, (preset, route.message)


def test_kept_tiles_give_what_new_ones_do_and_only_those_near_an_edit_are_made_again():
    api.add_block((100, 4, 1), (45, 0, -0.5))
    walls = [api.add_block((0.2, 6, 3), (12 + 20 * n, 4, 1.5)) for n in range(4)]
    walls[1] = api.make_group([walls[1]])
    api.add_marker("START", (0, 0, 0))
    goal, keeper, chance = api.add_marker("GOAL", (90, 0, 0)), Keeper(), random.Random(1)

    def asked(keeper):
        snapshot = level.current()
        ((route,),), floors = finish(walking.from_starts(snapshot, snapshot.marked("GOAL"), keeper, shaded=True))
        return (route.reached, route.message, route.points), floors

    floors = asked(keeper)[1]
    api.move(walls[3], (0, -1, 0))
    assert 1 <= len({id(each) for each in asked(keeper)[1]} - {id(each) for each in floors}) <= 2 < len(floors) / 2
    for _ in range(10):
        moved = chance.choice([*walls, goal])
        x, _, z = api.position(moved)
        api.set_position(moved, (x - chance.choice((0, 9)), 0 if moved == goal else chance.choice((0, 1.5, 3)), z))
        chance.choice(walls).hide_set(chance.random() < 0.3)
        assert asked(keeper)[0] == asked(Keeper())[0]


@pytest.mark.parametrize("left", [1.6, 1.3])
def test_the_check_and_the_walk_agree_on_a_doorway_that_is_crouched_through(left):
    api.set_player(crouch=1.5)
    api.add_block((6, 6, 1), (0, 0, -0.5))
    api.cut_opening(api.add_block((6, 0.2, 3), (0, 0, 1.5)), "-Y", (1, 2.1), (2.5, 0))
    api.add_block((2, 0.4, 1), (0, -0.3, left + 0.5), "Beam")
    is_blocked = "BLOCKED_OPENING" in [each.kind for each in api.check()]
    assert api.walk((0, -2, 0), [(0, 2, 0)])[0].reached == (left > 1.5) != is_blocked
