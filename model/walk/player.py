"""Who walks: an upright capsule, and the presets for it."""

import math
from dataclasses import dataclass, replace

from ..errors import Reason, SetoutError
from ..vectors import finite_number

NAMES = {"PERSON": "Person", "GODOT": "Godot", "UNREAL": "Unreal", "UNITY": "Unity", "QUAKE": "Quake"}
VALUES = ("height", "radius", "step", "slope", "drop", "jump", "leap", "crouch", "speed")
# As a share of its speed.
CROUCHED_PACE = 0.5
# In metres a second squared, where it is not the Earth's.
_GRAVITY = {"UNITY": 15.0, "QUAKE": 25.0}


@dataclass(frozen=True)
class Player:
    """`slope` is in degrees. `jump` is how high, `leap` how far on the level, `crouch` how tall then: 0 means cannot.

    `preset` is the one that the values started from.
    """

    height: float = 1.8
    radius: float = 0.3
    step: float = 0.3
    slope: float = 45.0
    drop: float = 1.5
    jump: float = 0.0
    leap: float = 0.0
    crouch: float = 0.0
    speed: float = 1.4
    preset: str = "PERSON"

    def __post_init__(self) -> None:
        if not isinstance(self.preset, str) or self.preset.upper() not in NAMES:
            raise SetoutError(Reason.BAD_VALUE, f"The player's preset must be one of {', '.join(NAMES)}")
        object.__setattr__(self, "preset", self.preset.upper())
        for name in VALUES:
            number = finite_number(getattr(self, name), f"The player's {name}")
            if number < 0:
                raise SetoutError(Reason.BAD_VALUE, f"The player's {name} cannot be negative, but is {number:g}")
            object.__setattr__(self, name, number)
        for holds, rule in (
            (self.radius > 0, "radius must be more than zero"),
            (self.height >= 2 * self.radius, "height must be at least twice the radius"),
            (self.step < self.height, "step must be less than the height"),
            (self.slope < 90, "slope must be less than 90 degrees"),
            (self.speed > 0, "speed must be more than zero"),
            (not self.crouch or self.crouch >= 2 * self.radius, "crouch must be 0, or at least twice the radius"),
            (self.crouch <= self.height, "crouch cannot be more than the height"),
            (self.jump <= 100 * self.radius, "jump must be at most 100 times the radius"),
            (self.leap <= 100 * self.radius, "leap must be at most 100 times the radius"),
        ):
            if not holds:
                raise SetoutError(Reason.BAD_VALUE, f"The player's {rule}")

    def scaled(self, factor: float) -> "Player":
        lengths = {name: getattr(self, name) * factor for name in VALUES if name != "slope"}
        return replace(self, **lengths)

    @property
    def least_level(self) -> float:
        """The upward part of the steepest walkable normal. A ramp of exactly that slope passes, rounded or not."""
        return math.cos(math.radians(self.slope + 0.05))

    @property
    def lowest(self) -> float:
        """The least height that it can have."""
        return self.crouch or self.height

    @property
    def climb(self) -> float:
        """The highest ledge that it gets onto."""
        return max(self.step, self.jump)

    @property
    def hop(self) -> float:
        """How high it rises in a leap. Even one that jumps onto nothing has to leave the ground."""
        return self.jump or (self.radius / 4 if self.leap else 0.0)

    def gravity(self, metre: float) -> float:
        return _GRAVITY.get(self.preset, 9.8) * metre

    def air_speed(self, metre: float) -> float:
        """What carries it as far as it leaps or, if it does not leap, onto a ledge."""
        return max(self.leap, 2 * self.radius) / math.sqrt(8 * self.hop / self.gravity(metre)) if self.hop else 0.0

    @property
    def noun(self) -> str:
        return "the player" if self.preset == "PERSON" else f"the {NAMES[self.preset]} player"


def _jumping(launch: float, gravity: float, speed: float) -> dict[str, float]:
    """Rounded down to the centimetre."""
    jump, leap = launch**2 / (2 * gravity), speed * 2 * launch / gravity
    return {"jump": math.floor(jump * 100 + 0.001) / 100, "leap": math.floor(leap * 100 + 0.001) / 100, "speed": speed}


# No engine's template limits a fall.
_ANY_DROP = 100.0
# In metres. docs/walking.md says where each value comes from.
PRESETS = {
    "PERSON": Player(),
    # It has no step-up, but its round base rides over an edge that it meets within its slope limit.
    "GODOT": Player(2.0, 0.5, 0.14, 45, _ANY_DROP, **_jumping(4.5, 9.8, 5), preset="GODOT"),
    "UNREAL": Player(1.92, 0.42, 0.45, 44.765, _ANY_DROP, **_jumping(5, 9.8, 5), crouch=0.84, preset="UNREAL"),
    "UNITY": Player(2.0, 0.5, 0.3, 45, _ANY_DROP, **_jumping(6, 15, 4), preset="UNITY"),
    "QUAKE": Player(56 / 32, 16 / 32, 18 / 32, 45.573, _ANY_DROP, **_jumping(270 / 32, 25, 10), preset="QUAKE"),
}
