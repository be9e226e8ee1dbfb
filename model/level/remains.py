"""What is left of a storey's plan once it has been split or carved."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import tolerance_for
from ..solids import Block, Carve, Split, Storey, build, limits
from ..solids.kernel import manifold
from ..solids.shapes.flat.noding import flat
from ..solids.shapes.flat.polygons import Outline, across, area_of, holds, point_within, sides_of
from ..solids.shapes.storey.climbs import Climb
from ..solids.shapes.storey.fabric import Gap
from ..solids.shapes.storey.parts import PlanWall, RoomSetting

_HAIR = limits.NEAR_MISS


class Remnant(NamedTuple):
    """A room, or one piece of it."""

    space: int
    room: RoomSetting
    # Its outline, and then its holes.
    rings: list[Outline]
    area: float
    is_whole: bool


class Remains:
    def __init__(self, block: Block) -> None:
        assert isinstance(block.shape, Storey)
        self._storey, self._cuts = block.shape, cuts_of(block)

    @cached_property
    def rooms(self) -> list[Remnant]:
        """A place is no longer in a room if a split has taken it, or a carve has taken both its floor and ceiling."""
        storey, found = self._storey, []
        for index, (room, space) in enumerate(zip(storey.fabric.settings, storey.plan.spaces, strict=True)):
            whole = Remnant(index, room, space.rings, space.area, True)
            if not self._cuts:
                found.append(whole)
                continue
            left = manifold.region([flat(np.array(ring)) for ring in space.rings])
            slabs = room.level - storey.slab / 2, storey.fabric.ceiling_of(room) + storey.slab / 2
            for feature, cutter in self._cuts:
                low, high = (room.level + _HAIR,) * 2 if isinstance(feature, Split) else slabs
                left -= cutter.slice(low) ^ cutter.slice(high)
            if space.area - left.area() < _HAIR**2:
                found.append(whole)
                continue
            for piece in left.decompose():
                rings = sorted(_rings(piece), key=area_of, reverse=True)
                if 2 * piece.area() > _HAIR * sum(abs(b - a) for ring in rings for a, b in sides_of(ring)):
                    found.append(Remnant(index, room, rings, round(sum(map(area_of, rings)), 7), False))
        return found

    def area_of(self, space: int) -> float:
        return sum(each.area for each in self.rooms if each.space == space)

    def middle_of(self, one: Remnant) -> complex:
        return self._storey.plan.spaces[one.space].middle if one.is_whole else point_within(one.rings)

    @cached_property
    def gone(self) -> list[Outline]:
        """Where nothing is left from floor to ceiling. A wall whose middle lies in a cut is left on both sides."""
        if not self._cuts:
            return []
        region = manifold.region([])
        for _, cutter in self._cuts:
            region += cutter.slice(_HAIR) ^ cutter.slice(self._storey.height - _HAIR)
        return _rings(region)

    def has(self, point: complex) -> bool:
        """On the edge of a cut, it has."""
        return not all(holds(self.gone, point + _HAIR * 1j ** (turn + 0.5)) for turn in range(4))

    def walls(self) -> Iterator[tuple[PlanWall, complex, complex]]:
        """With the ends of each stretch that is left."""
        for wall in self._storey.walls:
            run, shares = wall.end - wall.start, {0.0, 1.0}
            for a, b in (side for ring in self.gone for side in sides_of(ring)):
                if across(run, a - wall.start) * across(run, b - wall.start) < 0:
                    shares.add(min(max(across(a - wall.start, b - a) / across(run, b - a), 0.0), 1.0))
            points = [wall.start + run * share for share in sorted(shares)[:-1]] + [wall.end]
            for start, end in pairwise(points):
                if not self.gone or (abs(end - start) > _HAIR and self.has((start + end) / 2)):
                    yield wall, start, end

    def within(self, ring: Outline) -> list[Outline]:
        """The pieces that are left of a counter-clockwise outline."""
        if not self.gone:
            return [ring]
        own, gone = (manifold.region([flat(np.array(each)) for each in rings]) for rings in ([ring], self.gone))
        return [each for each in _rings(own - gone) if area_of(each) > 0]

    def gaps(self) -> list[Gap]:
        return [gap for gap in self._storey.fabric.gaps if not self.gone or self.has(gap.doorway.middle)]

    def has_stairs(self, climb: Climb) -> bool:
        return any(map(self.has, climb.stairway.path))


@lru_cache(maxsize=16)
def remains_of(block: Block) -> Remains:
    return Remains(block)


def cuts_of(block: Block) -> list[tuple[Split | Carve, manifold.Body]]:
    """The splits and carves that are in effect, each with what it takes away."""
    features = [each for each in block.features if isinstance(each, Split | Carve) and not each.muted]
    soups = [(each, each.cutter(block.shape.solid())) for each in features if each.id not in build(block).problems]
    return [(each, manifold.body(soup, tolerance_for(soup.vertices))) for each, soup in soups]


def _rings(region: manifold.Region) -> list[Outline]:
    return [(loop.round(8) @ (1, 1j)).tolist() for loop in region.to_polygons()]
