"""The player in motion, at a fixed time step. It keeps to the same limits as the check."""

import math
from typing import NamedTuple

import numpy as np

from ..errors import Reason, SetoutError
from ..vectors import Vec2, Vec3
from .meshes import Source, enclosing
from .player import CROUCHED_PACE, Player
from .touches import Surroundings, Touch

STEP_SECONDS = 1 / 60
# In radii: how much slimmer it is than it says, so that it is not caught in an exact fit, and its longest stride.
_SKIN, _STRIDE = 1 / 200, 1 / 4
# In one time step, so that an absurd speed does not hang Blender.
_MOST_STRIDES = 64


class Room(NamedTuple):
    """Over a point: the range that the feet are free in, and what they would rest on."""

    low: float
    high: float
    support: Touch | None


class Controller:
    def __init__(self, source: Source, player: Player, feet: Vec3, metre: float = 1.0) -> None:
        self.player, self._origin, self._source = player, feet, source
        self._radius, self._skin = player.radius * (1 - _SKIN), player.radius * _SKIN
        self._gravity, self._air_speed = player.gravity(metre), player.air_speed(metre)
        # How far from its footing it can still scramble onto something.
        self._near = 2.5 * player.radius + player.climb / math.tan(math.radians(max(player.slope, 10)))
        self._around = Surroundings(source, feet, self._radius)
        self.respawn()

    @property
    def feet(self) -> Vec3:
        x, y, z = self._origin
        return x + self._x, y + self._y, z + self._z

    @property
    def height(self) -> float:
        return self.player.lowest if self.is_crouched else self.player.height

    @property
    def headroom(self) -> float:
        return self._room.high - self._z

    @property
    def is_supported(self) -> bool:
        return self._z <= self._room.low

    def respawn(self) -> None:
        """At its first place, or as near to it as there is room."""
        player, self._rising, self._has_jumped = self.player, 0.0, False
        self.is_crouched, self.stands = True, False
        # The last place that it stood on, and the slope and the top of that floor.
        self._footing: tuple[Vec3, Vec2, float] = ((0, 0, 0), (0, 0), 0)
        for reach, turn in ((0, 0), *((reach, turn) for reach in (0.5, 1.05, 1.5) for turn in range(16))):
            self._x, self._y = (reach * player.radius * each(turn * math.pi / 8) for each in (math.cos, math.sin))
            self._z = 0.0
            self._room, _, _ = self._fit(self._around.touches(self._x, self._y))
            self._z = max(self._room.low, 0)
            middle = np.add(self.feet, (0, 0, player.lowest / 2))
            if self._z <= max(player.step, player.radius) and enclosing(self._source, middle) is None:
                self.step()
                return
        raise SetoutError(Reason.BAD_VALUE, f"There is no room there for {player.noun}")

    def step(self, way: Vec2 = (0, 0), *, jump: bool = False, crouch: bool = False) -> None:
        """`way` is where it wants to go, as a share of its full speed."""
        player = self.player
        self._crouch(crouch)
        if jump and player.hop and self.is_supported:
            peak = min(self._footing[0][2], self._z + player.radius) + player.hop
            self._rising, self._has_jumped = math.sqrt(2 * self._gravity * max(peak - self._z, 0)), True
        speed = player.speed * (CROUCHED_PACE if self.is_crouched else 1)
        length = (self._air_speed if self._has_jumped else speed) * STEP_SECONDS / max(math.hypot(*way), 1)
        self._travel(way[0] * length, way[1] * length)
        self._fall()
        if self.is_supported and not self.stands and (support := self._room.support):
            x, y = self._x - support.over[0], self._y - support.over[1]
            if not (way[0] * x + way[1] * y < 0 and self._can_scramble(support)):
                # It slides off an edge or a steep face.
                length = math.sqrt(self._gravity * player.radius) * STEP_SECONDS / max(math.hypot(x, y), self._skin)
                self._travel(x * length, y * length)

    def _crouch(self, wanted: bool) -> None:
        more = self.player.height - self.player.lowest
        if (wanted and more > 0) != self.is_crouched and (not self.is_crouched or self.headroom >= more):
            self._room = self._room._replace(high=self._room.high + (-more if self.is_crouched else more))
            self.is_crouched = not self.is_crouched

    def _fall(self) -> None:
        room, rising = self._room, self._rising - self._gravity * STEP_SECONDS
        self._z += (self._rising + rising) / 2 * STEP_SECONDS
        self._rising, self.stands = rising, False
        if self._z >= room.high:
            self._z, self._rising = room.high, min(rising, 0)
        if self._z <= room.low and room.support and room.support.normal[2] < -0.5 and room.support.is_within:
            # The back of a plane is no floor.
            self._room = Room(-math.inf, room.high, None)
        elif self._z <= room.low and room.support:
            self._z, self._rising = room.low, max(rising, 0)
            if rising <= 0:
                self._land(room.support)

    def _land(self, support: Touch) -> None:
        if self._bears(support):
            (across, along, up), is_floor = support.normal, support.normal[2] >= self.player.least_level
            slope = (-across / up, -along / up) if is_floor else (0, 0)
            self._footing, self._has_jumped, self.stands = (support.over, slope, support.top), False, True

    def _travel(self, x: float, y: float) -> None:
        strides = math.ceil(math.hypot(x, y) / (_STRIDE * self._radius))
        for _ in range(min(strides, _MOST_STRIDES)):
            if not self._slide(x / strides, y / strides):
                break

    def _slide(self, x: float, y: float) -> bool:
        """Straight on, or else along what is in the way."""
        if (blocker := self._go(x, y)) is None or self._go(x / 2, y / 2) is None:
            return True
        for share in (1, 0.25):
            way, against = (x * share, y * share), blocker
            for _ in range(2):
                way = self._along(against, way)
                if way[0] * x + way[1] * y <= self._skin**2 / 100:
                    break
                if (met := self._go(*way)) is None:
                    return True
                against = met
        return self._go(x / 8, y / 8) is None

    def _along(self, point: Vec2, way: Vec2) -> Vec2:
        """The way, without the part of it that leads into a point of contact."""
        x, y = point[0] - self._x - way[0], point[1] - self._y - way[1]
        apart = max(math.hypot(x, y), self._skin)
        # A little more, to get round a corner.
        into = (way[0] * x + way[1] * y) / apart + (way[0] ** 2 + way[1] ** 2) / self._radius
        back = min(max(into, 0), max(self._radius - apart, 0)) + self._skin / 50
        return way[0] - x / apart * back, way[1] - y / apart * back

    def _go(self, x: float, y: float) -> Vec2 | None:
        """Moves by so much, or else returns the point that is in the way."""
        x, y, z, player = self._x + x, self._y + y, self._z, self.player
        room, lower, blocker = self._fit(self._around.touches(x, y))
        is_walking = self.is_supported and self._rising <= 0
        if blocker and room.support:
            most = player.step + player.radius if is_walking else player.radius
            fits = room.low <= min(z + most, self._room.high + player.radius)
            if fits and (self._bears(room.support) or self._can_scramble(room.support)):
                z = room.low
            elif z - lower.high <= player.radius / 2:
                room, z = lower, lower.high
            else:
                is_below = z - blocker.low + self.height - self._radius < blocker.high - self._radius - z
                return (blocker.under if is_below else blocker.over)[:2]
        elif is_walking and room.support and z - room.low <= player.step + _STRIDE * player.radius:
            # Down a slope or a stair it keeps to the ground.
            z = room.low
        self._x, self._y, self._z, self._room = x, y, z, room
        if is_walking and z == room.low and room.support:
            self._land(room.support)
        return None

    def _fit(self, touches: list[Touch]) -> tuple[Room, Room, Touch | None]:
        """The room that the feet are in or, if a touch is in their way, the rooms above and below it, and that."""
        z, radius, skin = self._z, self._radius, self._skin
        body = self.height - 2 * skin - radius
        lower, top, support, blocker = Room(-math.inf, -math.inf, None), -math.inf, None, None
        for touch in touches:
            low, high = touch.low - body, touch.high - radius
            if low >= top:
                if low >= z:
                    return Room(top, low, support), lower, blocker
                lower = Room(top, low, support)
            # At an edge, the tread and not the riser is the support.
            if support is None or high + touch.normal[2] * skin / 100 > top + support.normal[2] * skin / 100:
                top, support = high, touch
            if low < z < high and (blocker is None or high > blocker.high - radius):
                blocker = touch
        return Room(top, math.inf, support), lower, blocker if top > z else None

    def _bears(self, touch: Touch) -> bool:
        if touch.is_within:
            return touch.normal[2] >= self.player.least_level
        is_over = touch.high - touch.over[2] >= self._radius * (self.player.least_level - 0.03)
        return is_over and touch.normal[2] > -0.001 and self._can_climb(touch)

    def _can_scramble(self, touch: Touch) -> bool:
        return math.dist(touch.over[:2], self._footing[0][:2]) <= self._near and self._can_climb(touch)

    def _can_climb(self, touch: Touch) -> bool:
        ((x, y, z), slope, top), (to_x, to_y, to_z) = self._footing, touch.over
        ground = max(min(z + slope[0] * (to_x - x) + slope[1] * (to_y - y), top), z)
        return to_z <= ground + (self.player.climb if self._has_jumped else self.player.step) + 2 * self._skin
