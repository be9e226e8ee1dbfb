"""The controller does no more than the player can, and Play's clock and keys drive it."""

import math
import random

import numpy as np
import pytest
from pytest import approx
from setout.model.errors import SetoutError
from setout.model.walk import PRESETS, Player
from setout.model.walk.controller import Controller
from setout.model.walk.heap import Heap
from setout.session import playing

from plain.walk.courses import box, office, turned

GROUND = box((-30, 30), (-30, 30), (-1, 0))
ATHLETE = Player(jump=1.1, leap=3, crouch=1, speed=4)
PLAYERS = (*PRESETS.values(), ATHLETE)


def run(meshes, player, way=(1, 0), steps=180, at=(-1.5, 0, 0), **keys):
    body = Controller(Heap.of(meshes), player, at)
    for _ in range(steps):
        body.step(way, **keys)
    for _ in range(90):
        body.step(crouch=keys.get("crouch", False))
    return body.feet


@pytest.mark.parametrize("player", PLAYERS)
@pytest.mark.parametrize("margin", [0.05, -0.05])
def test_it_steps_jumps_crouches_and_squeezes_just_as_far_as_the_check_says(player, margin):
    def passes(*obstacles, **keys):
        return run([GROUND, *obstacles], player, steps=round(400 / player.speed), **keys)[0] > 0.5

    wide = (-30, 30)
    assert passes(box((0, 30), wide, (0, player.step - margin))) == (margin > 0)
    assert passes(box((0, 30), wide, (0, player.climb - margin)), jump=True) == (margin > 0)
    assert passes(box((0, 0.2), wide, (player.lowest + margin, 9)), crouch=True) == (margin > 0)
    half = player.radius + margin / 2
    assert passes(*(box((0, 0.2), y, (0, 9)) for y in ((-30, -half), (half, 30)))) == (margin > 0)
    rise = 30 * math.tan(math.radians(player.slope - 40 * margin))
    assert passes(box((0, 30), wide, (-1, 0), rise=rise)) == (margin > 0)


def test_a_jump_is_as_high_and_a_leap_as_long_as_the_player_says():
    body, heights = Controller(Heap.of([GROUND]), ATHLETE, (0, 0, 0)), []
    while not heights or not body.stands:
        body.step((1, 0), jump=not heights)
        heights.append(body.feet[2])
    assert (max(heights), body.feet[0]) == approx((1.1, 3), abs=0.06)


def test_it_slides_along_a_wall_and_does_not_stand_up_under_a_ceiling():
    assert run([GROUND, box((0, 1), (-30, 30), (0, 3))], ATHLETE, (0.6, 0.8), 60)[:2] == approx((-0.3, 3.2), abs=0.1)
    body = Controller(Heap.of([GROUND, box((-1, 1), (-1, 1), (1.2, 2))]), ATHLETE, (0, 0, 0))
    body.step(jump=True)
    assert body.is_crouched
    for _ in range(60):
        body.step((1, 0))
    assert not body.is_crouched


def test_it_falls_through_the_back_of_a_plane_and_begins_beside_a_wall_but_not_in_it():
    floor = np.array(((-5, -5, 0), (5, -5, 0), (5, 5, 0), (-5, 5, 0)), dtype=float)
    assert run([(floor, np.array(((0, 2, 1), (0, 3, 2))))], ATHLETE, steps=0, at=(0, 1, 1))[2] < -3
    level = [GROUND, box((0, 4), (-2, 2), (0, 3))]
    assert run(level, ATHLETE, steps=0, at=(-0.05, 0, 0))[0] < -0.29
    with pytest.raises(SetoutError, match="no room"):
        run(level, ATHLETE, at=(2, 0, 0))


@pytest.mark.parametrize("seed", range(4))
def test_however_it_is_steered_it_never_enters_a_wall(seed):
    meshes, start, _ = office(angle=0, ground=80, door=1.2)
    boxes = np.array([points[[0, -1]] for points, _ in meshes if len(np.unique(points[:, 2])) == 2])
    chance, player = random.Random(seed), (ATHLETE, PRESETS["QUAKE"], PRESETS["UNREAL"], PRESETS["UNITY"])[seed]
    shift = (500000.1, 5400000.2, 0)
    body = Controller(Heap.of([(turned(p, 33, shift), t) for p, t in meshes]), player, tuple(turned(start, 33, shift)))
    for _ in range(60):
        way, jump, crouch = turned((1, 0, 0), chance.uniform(0, 360))[:2], chance.random() < 0.5, chance.random() < 0.3
        for _ in range(25):
            body.step(tuple(way), jump=jump, crouch=crouch)
            feet = turned(np.subtract(body.feet, shift), -33)
            axis = feet + np.outer(np.linspace(player.radius, body.height - player.radius, 4), (0, 0, 1))[:, None]
            assert np.linalg.norm(axis - np.clip(axis, boxes[:, 0], boxes[:, 1]), axis=2).min() > 0.98 * player.radius


def game(meshes=(GROUND,)):
    return playing.Playing(Controller(Heap.of(meshes), ATHLETE, (0, 0, 0)), -math.pi / 2, -1)


@pytest.mark.parametrize("frames", [10, 60, 144])
def test_the_frame_rate_changes_nothing(frames):
    play = game()
    for _ in range(frames):
        play.advance(1.001 / frames, {playing.FORWARD})
    assert play.body.feet == approx((4, 0, 0))
    assert play.eye[2] == approx(1.65, abs=0.01)


def test_a_tap_between_two_steps_is_a_jump():
    play = game()
    play.press_jump()
    play.advance(0.2, ())
    assert play.eye[2] > 2.2


def test_a_fall_out_of_the_level_respawns():
    play, lowest = game([box((-1, 1), (-1, 1), (-1, 0))]), 0
    play.turn(1, 0.3)
    for frame in range(100):
        play.advance(0.02, {playing.FORWARD} if frame < 30 else ())
        lowest = min(lowest, play.body.feet[2])
    assert (lowest < -3, play.heading, play.pitch) == (True, -math.pi / 2, 0)
    assert play.body.feet == approx((0, 0, 0), abs=0.01)
