"""An object as a level edit sees it. The edits are pure functions from these to commands."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..commands import Command
from ..errors import Reason, SetoutError, naming
from ..frames import Placement
from ..geometry.planes import Plane, squared
from ..solids import Block, Solid, build, limits
from ..solids.edits import warnings
from ..vectors import Array, Vector, unit, vec3

Plan = list[tuple[Any, Command]]
# Faces this near to each other touch, and a corner this near to a plane lies in it.
TOUCH = limits.MIN_SIZE / 10


@dataclass(frozen=True, eq=False)
class Member:
    id: Hashable
    name: str
    placement: Placement
    block: Block | None = None
    # Its parent's id, then that one's parent's, and so on.
    ancestors: tuple[Hashable, ...] = ()
    # Why a block cannot be reshaped, and the corners of its box. It is then moved like any other object.
    trouble: tuple[SetoutError, Array] | None = None
    # Whether an Alt+D twin shares its solid.
    shared: bool = False

    @cached_property
    def solid(self) -> Solid:
        return build(self.intact).solid

    @property
    def intact(self) -> Block:
        if self.block is None:
            raise (
                self.trouble[0]
                if self.trouble
                else SetoutError(Reason.NOT_A_BLOCK, f"'{self.name}' is not a Setout block")
            )
        return self.block

    @property
    def corners(self) -> Array:
        """In its own space: a block's vertices, or any other object's origin."""
        return self.solid.vertices if self.block else self.trouble[1] if self.trouble else np.zeros((1, 3))

    @cached_property
    def inverse(self) -> Array:
        return np.linalg.pinv(self.placement.linear)

    def seen_from(self, point: Vector, local: Array | None = None) -> Array:
        """Its corners, or other points of its own, as world offsets from a true position."""
        own = self.corners if local is None else local
        return np.subtract(self.placement.position, point) + own @ self.placement.linear.T

    def local(self, point: Vector) -> Array:
        # The last digits of a true position are only its rounding.
        return (self.inverse @ np.subtract(point, self.placement.position)).round(8) + 0.0

    def local_plane(self, plane: Plane) -> Plane:
        return Plane(vec3(self.local(plane.point)), squared(unit(np.array(plane.normal) @ self.placement.linear)))

    def world_normal(self, normal: Vector) -> Array:
        return unit(np.array(normal) @ self.inverse)

    @contextmanager
    def editing(self) -> Iterator[Block]:
        """Gives the block, and names it in any refusal."""
        block = self.intact
        with naming(self.name):
            yield block


def check_follows(old: Block, new: Block) -> Block:
    """A level edit is all or nothing, so it leaves no feature skipped or marked."""
    if said := warnings(old, new):
        raise SetoutError(Reason.TOO_LARGE, f"It cannot follow: {said[0].replace(' is skipped', ' would be skipped')}")
    return new


def check_some(members: Sequence[Member]) -> None:
    if not members:
        raise SetoutError(Reason.BAD_VALUE, "There are no objects to edit")
