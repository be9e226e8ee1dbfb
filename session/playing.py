"""Play: held keys and the mouse in, and where the eye is out, whatever the frame rate."""

import math
from collections.abc import Collection

from ..model.vectors import Vec3
from ..model.walk.controller import STEP_SECONDS, Controller

FORWARD, BACKWARD, LEFT, RIGHT, JUMP, CROUCH, SLOW = "FORWARD", "BACKWARD", "LEFT", "RIGHT", "JUMP", "CROUCH", "SLOW"
_SLOW_PACE = 0.3
# After a frame that took longer, the player is slow rather than far away.
_LONGEST_FRAME = 0.25
# How much of a step's or a crouch's jolt is left after each time step.
_EASING = 0.7


class Playing:
    """`heading` is anticlockwise from +Y, and `bottom` the height of the lowest thing in the level."""

    heading: float
    pitch: float
    seconds: float
    _eye: Vec3

    def __init__(self, body: Controller, heading: float, bottom: float) -> None:
        self.body, self._first_heading, self._bottom = body, heading, bottom
        self._due, self._was_jump_pressed = 0.0, False
        self._begin()

    @property
    def eye(self) -> Vec3:
        """Between the last two time steps, so that it moves evenly."""
        share = self._due / STEP_SECONDS
        x, y, z = (old + (new - old) * share for old, new in zip(self._last_eye, self._eye, strict=True))
        return x, y, z

    def turn(self, left: float, up: float) -> None:
        self.heading += left
        self.pitch = min(max(self.pitch + up, -math.pi / 2), math.pi / 2)

    def press_jump(self) -> None:
        """A tap counts even if it is over before the next time step."""
        self._was_jump_pressed = True

    def advance(self, seconds: float, held: Collection[str]) -> None:
        ahead, aside = (FORWARD in held) - (BACKWARD in held), (RIGHT in held) - (LEFT in held)
        pace = (_SLOW_PACE if SLOW in held else 1) / max(math.hypot(ahead, aside), 1)
        cos, sin = math.cos(self.heading) * pace, math.sin(self.heading) * pace
        self._due += min(seconds, _LONGEST_FRAME)
        while self._due >= STEP_SECONDS:
            self._due -= STEP_SECONDS
            body, jump, self._was_jump_pressed = self.body, self._was_jump_pressed or JUMP in held, False
            was_at, was_supported = self._true_eye()[2], body.is_supported
            body.step((aside * cos - ahead * sin, aside * sin + ahead * cos), jump=jump, crouch=CROUCH in held)
            if body.feet[2] < self._bottom - 2 * body.player.height:
                body.respawn()
                self._begin()
                continue
            self.seconds += STEP_SECONDS
            x, y, z = self._true_eye()
            lag = self._eye[2] - (z if was_supported and body.is_supported else was_at)
            # It may trail above the head only where there is no ceiling to be inside of.
            self._last_eye, self._eye = self._eye, (x, y, z + min(lag * _EASING, body.headroom))

    def _begin(self) -> None:
        self.heading, self.pitch, self.seconds = self._first_heading, 0.0, 0.0
        self._last_eye = self._eye = self._true_eye()

    def _true_eye(self) -> Vec3:
        x, y, z = self.body.feet
        return x, y, z + self.body.height - self.body.player.radius / 2
