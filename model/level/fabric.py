"""What a stretch does with each object. Only the building's fabric grows; all else keeps its size, and takes a side.

Blocks carry no labels, so a wall is known by its proportions and by what it reaches. Lengths here are in metres.
"""

from collections.abc import Hashable, Sequence
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

import numpy as np

from ..geometry.index import BoxIndex
from ..geometry.planes import Plane
from ..solids import Stairs, Storey, Wedge, limits
from ..vectors import Array
from .apertures import CORNERS
from .facing import Seen, gaps
from .members import TOUCH, Member
from .rooms import is_room
from .studies import study

# No furniture is this wide both ways, or this tall.
_BROAD = 2.2
_COLUMN_HEIGHT, _THICKEST_SLAB = 2.0, 1.0
# A parapet is thin and long. A bench or a counter is not, unless it is as long as a wall.
_LOW_WALL_HEIGHT, _LOW_WALL_THICKNESS, _LOW_WALL_LENGTH, _WALL_LENGTH = 0.8, 0.35, 1.5, 3.5
_STRIP_HEIGHT = 0.5
# Blocks that were put together by eye miss each other, or sink in, by up to this much.
_MISS, _SUNK = 0.02, 0.5
_STEP = 0.3


class Sort(Enum):
    # A room, a wall or a slab that runs across the plane, or any brush of a map.
    ACROSS = auto()
    # A wall or a slab that runs along it, or a column.
    ALONG = auto()
    STAIRS = auto()
    FURNITURE = auto()


class Fate(NamedTuple):
    goes: bool = False
    # For a block that grows: how far beyond the plane it does, and the openings that go with stairs, or stay with them.
    grows_at: float | None = None
    tied: tuple[tuple[int, bool], ...] = ()


def fates(members: Sequence[Member], plane: Plane, metre: float) -> dict[Hashable, Fate]:
    return _Sorting(Seen.all(list(members), plane), plane, metre).fates()


def sort_of(member: Member, direction: Array, metre: float) -> Sort:
    if member.is_brush:
        return Sort.ACROSS
    placement, shape = member.placement, member.block and member.block.shape
    sizes = np.ptp(member.corners, axis=0) * np.linalg.norm(placement.linear, axis=0) / metre
    up = int(np.abs(placement.directions[2]).argmax())
    short, long = sorted((axis for axis in range(3) if axis != up), key=sizes.__getitem__)
    thickness, length, height = sizes[short], sizes[long], sizes[up]
    along = np.abs(direction @ placement.directions)
    if isinstance(shape, Stairs) or (isinstance(shape, Wedge) and thickness < _BROAD):
        return Sort.STAIRS
    if isinstance(shape, Storey):
        return Sort.STAIRS if shape.is_stairs_alone else Sort.ACROSS
    if is_room(member, metre):
        return Sort.ACROSS
    is_low_wall = length >= (_LOW_WALL_LENGTH if thickness <= _LOW_WALL_THICKNESS else _WALL_LENGTH)
    is_wall = length >= 3 * thickness and (height >= _BROAD or (height >= _LOW_WALL_HEIGHT and is_low_wall))
    is_slab = thickness >= _BROAD or (length >= _WALL_LENGTH and height <= _STRIP_HEIGHT)
    if shape and "thickness" in shape.values:
        # Walls on a path keep their thickness wherever they are crossed.
        return Sort.ACROSS if np.ptp(member.seen_from(placement.position) @ direction) > metre else Sort.ALONG
    if along[up] > 0.7:
        if is_slab and height <= _THICKEST_SLAB:
            return Sort.ALONG
        return Sort.ACROSS if is_wall or is_slab or height >= _BROAD else Sort.FURNITURE
    if thickness >= _BROAD or ((is_wall or is_slab) and along[long] > 0.5):
        return Sort.ACROSS
    return Sort.ALONG if is_wall or height >= _COLUMN_HEIGHT else Sort.FURNITURE


class _Sorting:
    def __init__(self, seen: list[Seen], plane: Plane, metre: float) -> None:
        self._seen, self._plane, self._metre, self._miss = seen, plane, metre, _MISS * metre
        self._is_upward = abs(plane.normal[2]) > 0.7
        self._index = BoxIndex(np.array([each.low for each in seen]), np.array([each.high for each in seen]))
        self._sort = cache(lambda one: sort_of(one.member, np.array(plane.normal), metre))
        self._alone: dict[Seen, bool] = {}
        self._fates = {each: Fate(each.is_beyond) for each in seen}

    def fates(self) -> dict[Hashable, Fate]:
        crossed = [each for each in self._seen if each.is_crossed]
        growing = {each for each in crossed if self._grows(each)}
        self._fates |= dict.fromkeys(growing, Fate(grows_at=0.0))
        # The largest first, as a table's top decides for its legs.
        kept = sorted(
            set(crossed) - growing, key=lambda each: (-np.prod(np.sort(each.high - each.low)[1:]), each.member.serial)
        )
        decided = set(growing)
        for each in (each for each in kept if each not in decided):
            self._fates[each] = Fate(self._side_of(each))
            self._take_along(each, decided)
        ended: set[Seen] = set()
        for each in kept:
            if self._sort(each) in (Sort.ALONG, Sort.STAIRS) and not each.member.is_copy:
                self._keep_ends_on(each, ended)
        if not self._is_upward:
            self._tie_wells()
        return {each.member.id: fate for each, fate in self._fates.items()}

    def _near(self, one: Seen) -> list[Seen]:
        rows = self._index.within(one.low - self._miss, one.high + self._miss)
        return [other for row in rows.tolist() if (other := self._seen[row]) is not one]

    def _grows(self, one: Seen) -> bool:
        sort = self._sort(one)
        if not (one.member.block or one.member.trouble):
            return False
        if self._is_upward and self._crosses_only_its_stairs(one.member):
            return False
        if sort is Sort.ACROSS or self._stands_alone(one):
            return True
        if sort is Sort.STAIRS and self._is_upward:
            top = self._landings(one)
            return not top or any(self._grows(each) if each.is_crossed else each.is_beyond for each in top)
        return sort is Sort.FURNITURE and self._meets_fabric(one, 1) and self._meets_fabric(one, -1)

    def _crosses_only_its_stairs(self, member: Member) -> bool:
        """A storey's reach into the floor slab of the next."""
        shape = member.block and member.block.shape
        if not (isinstance(shape, Storey) and shape.walls and shape.stairs):
            return False
        heights = member.seen_from(self._plane.point, np.array(shape.bounds)) @ self._plane.normal
        return not heights.min() < -TOUCH < TOUCH < heights.max()

    def _stands_alone(self, one: Seen) -> bool:
        """Whether no room, wall or slab is joined to it."""
        if one not in self._alone:
            joined, known = [one], {one}
            for each in joined:
                if each is not one and (self._sort(each) is Sort.ACROSS or self._alone.get(each) is False):
                    self._alone[one] = False
                    return False
                fresh = [other for other in self._near(each) if other not in known and other.member.has_extent]
                known.update(fresh)
                joined += fresh
            self._alone |= dict.fromkeys(joined, True)
        return self._alone[one]

    def _meets_fabric(self, one: Seen, sign: int) -> bool:
        """Whether its far end, or its near one, is against fabric, or against something whose own is."""
        chain, known = [one], {one}
        for each in chain:
            for other in self._abutting(each, sign):
                if self._sort(other) in (Sort.ACROSS, Sort.ALONG):
                    return True
                if other not in known:
                    known.add(other)
                    chain.append(other)
        return False

    def _abutting(self, one: Seen, sign: int) -> list[Seen]:
        own, end = one.looking(sign)[0], one.high[2] if sign > 0 else one.low[2]
        own = own[np.abs(own[..., 2] - end).min(axis=1) < self._miss]
        sunk = min(_SUNK * self._metre, (one.high[2] - one.low[2]) / 2)

        def abuts(other: Seen) -> bool:
            fronts, backs = (own, other.looking(-sign)[0])[::sign]
            return any(gaps(fronts, backs, -sunk, self._miss))

        return [other for other in self._near(one) if other.member.has_extent and abuts(other)]

    def _landings(self, stairs: Seen) -> list[Seen]:
        """The blocks that have a floor at the top of the stairs."""
        member = stairs.member
        heights = member.seen_from(self._plane.point)[:, 2]
        top = stairs.points[heights > heights.max() - self._miss]
        rows = self._index.within(top.min(axis=0) - self._miss, top.max(axis=0) + self._miss)
        others = [other for row in rows.tolist() if (other := self._seen[row]) is not stairs and other.member.block]
        return [other for other in others if self._has_floor_at(other.member, heights.max())]

    def _has_floor_at(self, member: Member, height: float) -> bool:
        topology = member.solid.topology
        normals = topology.normals @ member.inverse
        firsts = member.seen_from(self._plane.point)[topology.first_vertices, 2]
        is_level = normals[:, 2] > 0.99 * np.linalg.norm(normals, axis=1)
        return bool((is_level & (np.abs(firsts - height) <= _STEP * self._metre)).any())

    def _side_of(self, one: Seen) -> bool:
        if self._is_upward and self._sort(one) is Sort.FURNITURE:
            # What stands on a floor stays on it.
            downward = -1 if self._plane.normal[2] > 0 else 1
            return downward > 0 if self._abutting(one, downward) else one.is_beyond
        if self._sort(one) is Sort.STAIRS and (landings := self._landings(one)):
            return one.is_beyond if any(each.is_crossed for each in landings) else landings[0].is_beyond
        return one.is_beyond

    def _take_along(self, one: Seen, decided: set[Seen]) -> None:
        """Furniture that is stacked with it, or is its child and touches it, is one piece with it."""
        up, piece = 2 if self._is_upward else 1, [one]
        decided.add(one)
        if self._is_upward and self._sort(one) is not Sort.FURNITURE:
            return
        for each in piece:
            for other in self._near(each):
                if not (self._is_attached(other, each) or self._is_stacked(each, other, up)):
                    continue
                if other not in decided and self._sort(other) is not Sort.ACROSS and not self._is_wall(other):
                    decided.add(other)
                    piece.append(other)
                    self._fates[other] = self._fates[one]

    def _is_wall(self, one: Seen) -> bool:
        return self._sort(one) is Sort.ALONG and one.high[0] - one.low[0] > self._metre

    def _is_attached(self, child: Seen, parent: Seen) -> bool:
        """By more than an edge."""
        shared = np.minimum(child.high, parent.high) - np.maximum(child.low, parent.low)
        is_flush = np.count_nonzero(shared < np.minimum(self._miss, (child.high - child.low) / 2)) < 2
        return child.member.ancestors[:1] == (parent.member.id,) and (is_flush or not child.member.has_extent)

    def _is_stacked(self, a: Seen, b: Seen, up: int) -> bool:
        lower, upper = sorted((a, b), key=lambda each: each.low[up])
        if lower.high[up] - upper.low[up] >= self._miss:
            return False
        # Only where they meet: the top of stairs is one step, however long they are.
        top = lower.points[lower.points[:, up] > lower.high[up] - self._miss]
        foot = upper.points[upper.points[:, up] < upper.low[up] + self._miss]
        shared = np.minimum(top.max(axis=0), foot.max(axis=0)) - np.maximum(top.min(axis=0), foot.min(axis=0))
        return bool((np.delete(shared, up) >= self._miss * b.member.has_extent).all())

    def _keep_ends_on(self, one: Seen, ended: set[Seen]) -> None:
        """Fabric that ends on it, or in it, grows on the side that it has left."""
        start, end = one.low[2], one.high[2]
        level = start - 2 * limits.MIN_SIZE if self._fates[one].goes else end + 2 * limits.MIN_SIZE
        for other in self._near(one):
            low, high = other.low[2], other.high[2]
            within = [start - self._miss <= each <= end + self._miss for each in (low, high)]
            abuts = abs(high - start) < self._miss or abs(low - end) < self._miss
            is_held = any(within) if self._sort(one) is Sort.ALONG else all(within) or abuts
            if is_held and other not in ended and other.member.block and self._is_fabric_beside(other, one):
                ended.add(other)
                self._fates[other] = Fate(grows_at=level) if low < level < high else Fate(bool(low >= level))

    def _is_fabric_beside(self, other: Seen, one: Seen) -> bool:
        if other.member.is_brush:
            # To grow anywhere but at the plane would part it from the brushes around it.
            return False
        if self._sort(other) is Sort.ACROSS or self._fates[other].grows_at is not None:
            return True
        # A beam from a wall to a column.
        away = 1 if other.is_beyond else -1
        is_long = other.high[2] - other.low[2] > 2 * (other.high - other.low)[:2].max()
        return bool(is_long and self._sort(other) is Sort.FURNITURE and self._meets_fabric(other, away))

    def _tie_wells(self) -> None:
        for stairs in (each for each in self._seen if each.member.block and self._fates[each].grows_at is None):
            if isinstance(stairs.member.intact.shape, Stairs | Wedge) and self._sort(stairs) is Sort.STAIRS:
                for other in self._near(stairs):
                    if (fate := self._fates[other]).grows_at is not None and other.member.block:
                        wells = [(id, self._fates[stairs].goes) for id in self._wells(other.member, stairs.member)]
                        self._fates[other] = fate._replace(tied=(*wells, *fate.tied))

    def _wells(self, floor: Member, stairs: Member) -> list[int]:
        """The features of the floor's holes that the stairs lead up into."""
        found, low, high = [], *np.array(stairs.solid.bounds)
        for cutout in study(floor.intact, self._metre).cutouts:
            if cutout.feature and abs(floor.world_normal(cutout.axes[2])[2]) > 0.7:
                corners = cutout.centre + CORNERS * cutout.size @ cutout.axes[:2]
                local = floor.seen_from(stairs.placement.position, corners) @ stairs.inverse.T
                is_over = (local.min(axis=0) < high - self._miss)[:2].all() and (local.max(axis=0) > low + self._miss)[
                    :2
                ].all()
                if is_over and local[0, 2] > (low[2] + high[2]) / 2:
                    found.append(cutout.feature)
        return found
