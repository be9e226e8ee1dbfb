"""The rooms that walls close: the holes in the union of their footprints."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ....errors import Reason, SetoutError
from ....geometry.arrays import overlapping_boxes
from ....vectors import Array
from ...brep.topology import Defect
from ..flat.arrangement import OUTSIDE, Arrangement, Cover, Side, sides_around
from ..flat.footprints import side_name
from ..flat.noding import flat
from ..flat.polygons import Outline, corners_of, holds, point_within, sides_of
from .joints import Joints
from .parts import PlanWall

WALL, ROOM = "wall", "room"


@dataclass(frozen=True, eq=False)
class Space:
    """A room's shape: its outline counter-clockwise, and then its holes."""

    cell: int
    rings: list[Outline]
    # For the side that leaves each point: its wall's index, and which face of that it is.
    faces: list[list[tuple[int, str]]]
    area: float
    walls: frozenset[int]

    @cached_property
    def middle(self) -> complex:
        return point_within(self.rings)


class Frontage(NamedTuple):
    """A stretch of a wall's length, and the space on one side of it. None is the outside."""

    low: float
    high: float
    space: int | None


class FloorPlan:
    """Walls and spaces go by their indices."""

    def __init__(self, walls: Sequence[PlanWall], reach: float) -> None:
        self.strips = [wall.strip for wall in walls]
        self.index = {wall.id: index for index, wall in enumerate(walls)}
        self.spaces: list[Space] = []
        # What the cells that no footprint covers are: a room, or a crack that counts as wall.
        self.claims: dict[int, Cover] = {}
        if not walls:
            return
        self.joints = Joints(self.strips, reach)
        outlines = enumerate(self.joints.footprints.outlines())
        self.cells = cells = Arrangement(sides_around((Cover(WALL, wall, at), ring) for at, (wall, ring) in outlines))
        self.wall_sides = cells.longest_sides(WALL)
        for cell, covers in enumerate(cells.covers):
            if cell != OUTSIDE and not covers:
                self._claim(cell, reach)

    def _claim(self, cell: int, reach: float) -> None:
        cells = self.cells
        rings = [cells.ring(loop) for loop in cells.loops[cell]]
        if 2 * cells.areas[cell] <= reach * sum(abs(b - a) for ring in rings for a, b in sides_of(ring)):
            self.claims[cell] = Cover(WALL, self._wall_along(cells.loops[cell][0]), -cell)
            return
        kept = [corners_of(ring, cells.flatness) for ring in rings]
        faces = [[self._face_behind(loop[at]) for at in ats] for loop, ats in zip(cells.loops[cell], kept, strict=True)]
        self.claims[cell] = Cover(ROOM, len(self.spaces))
        outlines = [[ring[at] for at in ats] for ring, ats in zip(rings, kept, strict=True)]
        walls = frozenset(self._side_behind(edge).cover.owner for loop in cells.loops[cell] for edge in loop)
        self.spaces.append(Space(cell, outlines, faces, cells.areas[cell], walls))

    def _wall_along(self, crack: list[int]) -> int:
        """The thickest of those that it runs along."""
        shares = defaultdict[int, float](float)
        for edge in crack:
            shares[self._side_behind(edge).cover.owner] += abs(self.cells.tails[edge] - self.cells.tails[edge ^ 1])
        walls = (wall for wall, share in shares.items() if share > 0.6 * max(shares.values()))
        return max(walls, key=lambda wall: self.strips[wall].rank)

    def _side_behind(self, edge: int) -> Side:
        return self.wall_sides.get(edge ^ 1) or self.wall_sides[edge]

    def _face_behind(self, edge: int) -> tuple[int, str]:
        cover, start, end = self._side_behind(edge)
        return cover.owner, side_name(self.strips[cover.owner], start, end)

    @cached_property
    def bounded(self) -> list[list[int]]:
        """For each wall, the spaces that it bounds."""
        found: list[list[int]] = [[] for _ in self.strips]
        for index, space in enumerate(self.spaces):
            for wall in space.walls:
                found[wall].append(index)
        return found

    @cached_property
    def boxes(self) -> tuple[Array, Array]:
        outlines = [flat(np.array(space.rings[0])) for space in self.spaces]
        low, high = ([pick(outline, axis=0) for outline in outlines] for pick in (np.min, np.max))
        return np.reshape(low, (-1, 2)), np.reshape(high, (-1, 2))

    def spaces_at(self, points: Sequence[complex]) -> list[int | None]:
        found: list[int | None] = [None] * len(points)
        places = flat(np.array(points, complex))
        for point, space in np.column_stack(overlapping_boxes(places, places, *self.boxes)).tolist():
            if holds(self.spaces[space].rings, points[point]):
                found[point] = space
        return found

    @cached_property
    def frontages(self) -> dict[tuple[int, bool], list[Frontage]]:
        """By wall and whether it is the left side, in order along it."""
        cells, found = self.cells, defaultdict(list)
        for cell, space in ((OUTSIDE, None), *((space.cell, at) for at, space in enumerate(self.spaces))):
            for edge in (edge for loop in cells.loops[cell] for edge in loop):
                for wall in {cover.owner for cover in cells.covers[cells.cells[edge ^ 1]]}:
                    a, b = self.strips[wall].local(cells.tails[edge]), self.strips[wall].local(cells.tails[edge ^ 1])
                    # An end counts for both sides.
                    is_end = abs(b.real - a.real) < abs(b.imag - a.imag)
                    for is_left in (False, True) if is_end else (a.real < b.real,):
                        found[wall, is_left].append(Frontage(min(a.real, b.real), max(a.real, b.real), space))
        return {key: sorted(each, key=lambda frontage: frontage[:2]) for key, each in found.items()}

    def beside(self, wall: int, low: float = -np.inf, high: float = np.inf) -> set[int | None]:
        """The spaces along a stretch of a wall."""
        both = (each for is_left in (False, True) for each in self.frontages.get((wall, is_left), ()))
        return {each.space for each in both if each.high > low and each.low < high}


@lru_cache(maxsize=8)  # An edit of a room or a door leaves the walls as they are.
def plan_of(walls: tuple[PlanWall, ...], reach: float) -> FloorPlan:
    try:
        return FloorPlan(walls, reach)
    except Defect as defect:
        raise SetoutError(Reason.KERNEL_FAILED, f"The walls are too fine to be a sound solid ({defect})") from None
