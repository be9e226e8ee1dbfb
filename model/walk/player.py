"""Who walks."""

import math
from dataclasses import dataclass

from ..errors import Reason, SetoutError
from ..vectors import finite_number


@dataclass(frozen=True)
class Player:
    """An upright capsule, with its highest `step`, its steepest `slope` in degrees, and its longest `drop`."""

    height: float = 1.8
    radius: float = 0.3
    step: float = 0.3
    slope: float = 45.0
    drop: float = 1.5

    def __post_init__(self) -> None:
        for name, value in tuple(vars(self).items()):
            number = finite_number(value, f"The player's {name}")
            if number < 0:
                raise SetoutError(Reason.BAD_VALUE, f"The player's {name} cannot be negative, but is {number:g}")
            object.__setattr__(self, name, number)
        for holds, rule in (
            (self.radius > 0, "radius must be more than zero"),
            (self.height >= 2 * self.radius, "height must be at least twice the radius"),
            (self.step < self.height, "step must be less than the height"),
            (self.slope < 90, "slope must be less than 90 degrees"),
        ):
            if not holds:
                raise SetoutError(Reason.BAD_VALUE, f"The player's {rule}")

    def scaled(self, factor: float) -> "Player":
        return Player(self.height * factor, self.radius * factor, self.step * factor, self.slope, self.drop * factor)

    @property
    def least_level(self) -> float:
        """The upward part of the steepest walkable normal. A ramp of exactly that slope passes, rounded or not."""
        return math.cos(math.radians(self.slope + 0.05))
