"""An object as a level edit sees it. The edits are pure functions from these to commands."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..commands import Command, Reshape, SetFrame, moved
from ..errors import Reason, SetoutError, naming
from ..frames import Placement
from ..geometry.planes import Plane, squared
from ..geometry.rays import box_corners
from ..solids import Block, Solid, build, limits
from ..solids.edits import warnings
from ..vectors import ZERO, Array, Vec3, Vector, unit, vec3
from .parts import closed

Plan = list[tuple[Any, Command]]
# Faces this near to each other touch, and a corner this near to a plane lies in it.
TOUCH = limits.MIN_SIZE / 10


@dataclass(frozen=True, eq=False)
class Member:
    # An object to the API, and its session id to the viewport.
    id: Any
    name: str
    placement: Placement
    block: Block | None = None
    # Its parent's id, then that one's parent's, and so on.
    ancestors: tuple[Any, ...] = ()
    # Why a block cannot be reshaped. It is then moved like any other object.
    trouble: SetoutError | None = None
    # Whether an Alt+D twin shares its solid.
    shared: bool = False
    # Greater for an object that was made later.
    serial: int = 0
    # Of what Blender shows, in its own space.
    bounds: tuple[Vec3, Vec3] = (ZERO, ZERO)
    locked: bool = False
    # Where it is seen, if a constraint decides that.
    constrained: Placement | None = None
    # Whether its modifiers would act on its mirror image as they do on it.
    is_symmetric: bool = True
    # The ids and names of the objects that its modifiers use, such as Boolean cutters.
    shaped_by: tuple[tuple[Hashable, str], ...] = ()
    # The zero of a loaded map, which no level edit moves or copies.
    is_anchor: bool = False
    # A block that was loaded from a map, where one of any size may be what seals the level.
    is_brush: bool = False
    # A copy of a group, whose bounds hold all that it shows.
    is_copy: bool = False
    # The name of the copy that it is a part of. No edit changes a part.
    part_of: str = ""

    @property
    def shown(self) -> Placement:
        return self.constrained or self.placement

    @property
    def has_extent(self) -> bool:
        return self.block is not None or self.bounds[0] != self.bounds[1]

    @cached_property
    def solid(self) -> Solid:
        return build(self.intact).solid

    @cached_property
    def shown_solid(self) -> Solid | None:
        """None for a block that cannot be built here, too: it is still selected and moved like any object."""
        try:
            return self.solid if self.block else None
        except SetoutError:
            return None

    @property
    def intact(self) -> Block:
        if self.is_copy:
            raise closed(self.name)
        if self.block is None:
            raise self.trouble or SetoutError(Reason.NOT_A_BLOCK, f"'{self.name}' is not a Setout block")
        return self.block

    @property
    def corners(self) -> Array:
        """In its own space: a block's vertices, or the corners of any other object's box."""
        return self.solid.vertices if self.block else box_corners(*self.bounds)

    @cached_property
    def winding(self) -> int:
        """The step that lists a face's corners counter-clockwise in the world. A mirror reverses them."""
        return 1 if self.placement.is_square or np.linalg.det(self.placement.linear) > 0 else -1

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
        # Only now, since an edit that does not reach it is no reason to refuse.
        if self.part_of:
            raise closed(self.part_of)


# Gives at least those that come within a margin of the box around some true positions, and whether they are all.
Around = Callable[[Array, float], tuple[Sequence[Member], bool]]


def among(members: Sequence[Member]) -> Around:
    return lambda points, margin: (members, True)


def check_follows(old: Block, new: Block) -> Block:
    """A level edit is all or nothing, so it leaves no feature skipped or marked."""
    if said := warnings(old, new):
        raise SetoutError(Reason.TOO_LARGE, f"It cannot follow: {said[0].replace(' is skipped', ' would be skipped')}")
    return new


def check_some(members: Sequence[Member]) -> list[Member]:
    """Those that a level edit acts on."""
    if not (some := [member for member in members if not member.is_anchor]):
        raise SetoutError(Reason.BAD_VALUE, "There are no objects to edit")
    return some


def in_frames(
    members: Sequence[Member], steps: Mapping[Hashable, Array], grown: Mapping[Hashable, tuple[Block, Array]]
) -> Plan:
    """The commands that move each member by its step in the world, whatever its parents do.

    Those that have `grown` get a new block, and an origin that is shifted along their own axes.
    """
    plan: Plan = []
    for member in members:
        carried = next((steps[id] for id in member.ancestors if id in steps), ZERO)
        placement = member.placement
        if (own := steps[member.id] - carried).any():
            placement = replace(placement, frame=moved(placement, own))
            plan.append((member.id, SetFrame(placement.frame)))
        if member.id in grown:
            plan.append((member.id, Reshape.shifted(grown[member.id][0], placement, grown[member.id][1])))
    return plan
