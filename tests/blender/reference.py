"""What a scene should hold, kept in world space with matrices. It shares no code with Setout."""

from dataclasses import dataclass, field
from itertools import pairwise, product

import numpy as np

# Where the kit has them.
WALL, LAMP = (10.0, 5.0, 0.0), (11.0, 5.5, 2.0)


@dataclass
class Cuboid:
    size: tuple[float, float, float]
    # Each is an axis, a sign and an amount.
    pulls: list[tuple[int, int, float]] = field(default_factory=list)
    dented: bool = False
    # By the kind of feature, in order: the low and the high corner of the box that it takes away.
    cuts: dict[str, np.ndarray] = field(default_factory=dict)
    # Whether its opening has a part in another block.
    linked: bool = False

    @property
    def bounds(self):
        cells = self._cells()
        return np.array((cells[:, 0].min(axis=0), cells[:, 1].max(axis=0)))

    @property
    def volume(self):
        return np.diff(self._cells(), axis=1).prod(axis=2).sum()

    def flip(self, axis):
        self.pulls = [(own, -sign if own == axis else sign, amount) for own, sign, amount in self.pulls]
        for cut in self.cuts.values():
            cut[:, axis] = -cut[::-1, axis]

    def stretch(self, axis, at, amount):
        """Its centre moves by half the amount. A cut goes with the side that holds its middle, or its one end."""
        self.size = tuple(size + amount * (own == axis) for own, size in enumerate(self.size))
        for cut in self.cuts.values():
            if len(ends := cut[np.isfinite(cut[:, axis]), axis]):
                cut[:, axis] += amount / 2 if ends.mean() > at else -amount / 2

    def _cells(self):
        """The boxes that are left, when it is diced along every side of every cut."""
        whole, cuts = self._uncut(), list(self.cuts.values())
        sides = np.clip(np.concatenate([whole, *cuts]), *whole)
        cells = np.array(list(product(*(pairwise(np.unique(each)) for each in sides.T)))).swapaxes(1, 2)
        for low, high in cuts:
            cells = cells[~((low <= cells[:, 0]) & (cells[:, 1] <= high)).all(axis=1)]
        return cells

    def _uncut(self):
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

    def to_world(self, points):
        return self.position + self.scale * np.asarray(points) @ self.rotation.T

    @property
    def corners(self):
        if self.instances:
            # A level edit takes a copy by what it shows: the kit's 2 m block.
            return self.to_world(np.add(WALL, list(product((-1, 1), repeat=3))))
        return self.to_world(list(product(*self.solid.bounds.T)) if self.solid else [(0, 0, 0)])


@dataclass
class Reference:
    things: dict[str, Thing] = field(default_factory=dict)
    origin: tuple[float, float, float] = (0.0, 0.0, 0.0)
    # Each block's features and vertices, as they were last seen.
    solids: dict = field(default_factory=dict)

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

    def has_twin(self, name):
        solid = self.things[name].solid
        return solid is not None and sum(thing.solid is solid for thing in self.things.values()) > 1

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
