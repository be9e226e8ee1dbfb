"""What a scene should hold, kept in world space with matrices. It shares no code with Setout."""

from dataclasses import dataclass, field

import numpy as np


@dataclass
class Cuboid:
    size: tuple[float, float, float]
    # Each is an axis, a sign and an amount.
    pulls: list[tuple[int, int, float]] = field(default_factory=list)
    dented: bool = False

    @property
    def bounds(self):
        bounds = np.outer((-0.5, 0.5), self.size)
        for axis, sign, amount in self.pulls:
            bounds[int(sign > 0), axis] += sign * amount
        return bounds


@dataclass
class Thing:
    position: np.ndarray
    solid: Cuboid | None
    rotation: np.ndarray = field(default_factory=lambda: np.identity(3))
    scale: float = 1.0
    parent: str | None = None
    locked: bool = False
    instances: bool = False


@dataclass
class Reference:
    things: dict[str, Thing] = field(default_factory=dict)
    origin: tuple[float, float, float] = (0.0, 0.0, 0.0)

    @property
    def instancers(self):
        return sorted(name for name, thing in self.things.items() if thing.instances)

    def stand_at(self, origin):
        for thing in self.things.values():
            thing.position = origin + (thing.position - self.origin)
        self.origin = origin

    def family(self, name):
        """The object and all that hang from it."""
        names = [name]
        for each in names:
            names += [child for child, thing in self.things.items() if thing.parent == each]
        return names

    def solid_is_locked(self, name):
        return any(thing.locked for thing in self.things.values() if thing.solid is self.things[name].solid)

    def move(self, name, delta):
        for each in self.family(name):
            self.things[each].position = self.things[each].position + delta

    def turn(self, name, matrix, factor=1.0):
        pivot = self.things[name].position
        for each in self.family(name):
            thing = self.things[each]
            thing.position = pivot + factor * matrix @ (thing.position - pivot)
            thing.rotation = matrix @ thing.rotation
            thing.scale *= factor

    def rename(self, old, new):
        self.things[new] = self.things.pop(old)
        for thing in self.things.values():
            if thing.parent == old:
                thing.parent = new
