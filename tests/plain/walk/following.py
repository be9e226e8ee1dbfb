"""Somebody at the keys, who steers the controller along a route."""

import math

from setout.model.walk.controller import STEP_SECONDS, Controller
from setout.model.walk.heap import Heap


def follow(meshes, trail, player):
    """The seconds that it takes. Fails where it is stuck."""
    body, steps = Controller(Heap.of(meshes), player, trail.points[0]), 0
    for point, move in zip(trail.points[1:], trail.moves, strict=True):
        steps += go_to(body, point, move)
    return steps * STEP_SECONDS


def go_to(body, point, move):
    player, has_jumped = body.player, False
    in_air = move in ("JUMP", "LEAP")
    for steps in range(round((4 + 3 * math.dist(body.feet, point) / player.speed) / STEP_SECONDS)):
        way = [there - here for here, there in zip(body.feet[:2], point[:2], strict=True)]
        if math.hypot(*way) < player.radius / 10 and abs(body.feet[2] - point[2]) < player.radius / 2 and body.stands:
            return steps
        jump, has_jumped = in_air and not has_jumped, True
        speed = player.air_speed(1) if in_air and (jump or not body.stands) else player.speed
        # Up first, in case the ledge overhangs.
        if move == "JUMP" and body.feet[2] < point[2] - player.radius and steps < 12:
            way = (0, 0)
        body.step([each / (speed * STEP_SECONDS) for each in way], jump=jump, crouch=move != "WALK")
    raise AssertionError(f"Stuck at {body.feet}, in a {move} to {point}")
