"""Which storey stands on which, as a batch would leave them: by where they are, and else by their parents."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import bpy
import numpy as np
from bpy.types import Mesh, Object

from ...model.frames import MAX_COORDINATE, Frame, Mount, Placement
from ...model.geometry.rays import box_corners
from ...model.level import stacks
from ...model.level.parts import is_part
from ...model.level.stacks import Seat, Upper
from ...model.solids import Storey
from ...model.vectors import vec3
from ..snapshot import level
from ..store import groups
from ..transform import placements

# How well one storey stands on another: whether it rests on it and hangs from it, is that one shown, and the area.
_Rank = tuple[int, bool, float] | None


@dataclass(frozen=True, eq=False)
class Floor:
    """A storey where it is shown: as an object, or as a part of a copy."""

    name: str
    # What moves it, and what has its solid. They differ for a part.
    obj: Object
    source: Object
    was: Placement
    # Where the batch puts it.
    at: Placement
    # The object, or the part's id; and that of its parent.
    key: Object | int
    parent: Object | int | None
    is_shown: bool = True

    @property
    def is_part(self) -> bool:
        return self.obj != self.source

    def height_of(self, other: "Floor") -> float:
        """Over its own floor, and in its own units."""
        return sum(k * (b - a) for k, a, b in zip(self._up, self.at.position, other.at.position, strict=True))

    @cached_property
    def _up(self) -> list[float]:
        row: list[float] = np.linalg.pinv(self.at.linear)[2].tolist()
        return row


class Piles:
    """`shapes` gives an object's storey as planned and as stored, or None twice."""

    def __init__(
        self,
        shapes: Callable[[Object], tuple[Storey | None, Storey | None]],
        frames: Mapping[Object, Frame],
        removed: Collection[Object] = (),
    ) -> None:
        self._shapes, self._frames, self._removed = shapes, frames, set(removed)
        self._reader = placements.Reader()
        self._floors: dict[Object | int, Floor] = {}
        self._lowers: dict[Floor, Floor | None] = {}
        self._ranks: dict[tuple[Floor, Floor], _Rank] = {}
        self._looked_around: set[Floor] = set()

    def floor_of(self, obj: Object) -> Floor:
        if obj not in self._floors:
            was = self._reader.shown(obj)
            self._floors[obj] = Floor(obj.name, obj, obj, was, self._planned(obj), obj, obj.parent, obj.visible_get())
        return self._floors[obj]

    def under(self, floor: Floor) -> Floor | None:
        """Its parent if it rests on that, or else the one that most of it rests on, or else its parent far below."""
        if floor not in self._lowers:
            self._look_around(floor)
            ranked = [(rank, each) for each in self._floors.values() if (rank := self._rank(each, floor))]
            self._lowers[floor] = max(ranked, key=lambda pair: pair[0])[1] if ranked else None
        return self._lowers[floor]

    def on(self, floor: Floor) -> list[Floor]:
        self._look_around(floor)
        return [each for each in list(self._floors.values()) if self._rank(floor, each) and self.under(each) is floor]

    def bearers(self, floor: Floor) -> list[Floor]:
        """The one under it, and any others that it rests on, as on both halves of a split storey."""
        under = self.under(floor)
        return [each for each in list(self._floors.values()) if each is under or self._rests(each, floor)]

    def borne(self, floor: Floor) -> list[Floor]:
        own = self.on(floor)
        return [each for each in list(self._floors.values()) if each in own or self._rests(floor, each)]

    def _rests(self, lower: Floor, floor: Floor) -> bool:
        """One that is hidden may be another design for the same place."""
        rank = self._rank(lower, floor)
        return bool(rank and rank[0] > 1 and lower.is_shown and floor.is_shown)

    def over(self, floor: Floor) -> list[Floor]:
        """However high, each after the one that it stands on."""
        found = [floor]
        for lower in found:
            found += [each for each in self.on(lower) if each not in found]
        return found[1:]

    def showings(self, mesh: Mesh, twins: Collection[Object]) -> Iterator[Floor]:
        """The twins, and the parts that show the mesh if it is in the open group."""
        yield from map(self.floor_of, twins)
        if any(obj.session_uid in self.within_reach for obj in twins):
            copies = self._level.copies
            parts = (id for copy in sorted(self._level.ids) for id in copies.parts(copy))
            own = (id for id in parts if (leaf := copies.leaf(id)) and leaf.standing.object.data == mesh)
            yield from (floor for id in own for floor in self._found([id]))

    @cached_property
    def within_reach(self) -> set[int]:
        return groups.within_reach() or set()

    def seat(self, lower: Floor, upper: Floor) -> Seat:
        if upper.parent == lower.key and not upper.is_part and lower.obj not in self._frames:
            # What moves both costs no digits this way.
            return Seat.between(lower.was, self._moved(upper.obj))
        return Seat.between(lower.at, upper.at)

    def _rank(self, lower: Floor, floor: Floor) -> _Rank:
        if (lower, floor) not in self._ranks:
            self._ranks[lower, floor] = self._ranked(lower, floor)
        return self._ranks[lower, floor]

    def _ranked(self, lower: Floor, floor: Floor) -> _Rank:
        (below, old), (own, _) = self._shapes(lower.source), self._shapes(floor.source)
        if lower is floor or below is None or own is None or self._is_gone(lower):
            return None
        is_child = floor.parent == lower.key
        # In a tower, nearly all pairs are too far apart to rest on each other.
        if not is_child and not 0 < lower.height_of(floor) < 2 * (max(below.top, (old or below).top) + own.slab):
            return None
        upper = Upper(floor.name, own, self.seat(lower, floor))
        if not (upper.stands_on(below) or (old and upper.stands_on(old))) or self._is_gone(floor):
            return None
        rests = any(upper.rests_on(each) for each in (below, old) if each)
        shared = stacks.shared_in_plan(below, upper) if rests else 0.0
        if is_child:
            return 3 if shared else 1, True, 0.0
        return (2, lower.is_shown, shared) if shared else None

    def _is_gone(self, floor: Floor) -> bool:
        return floor.obj in self._removed or floor.source in self._removed

    def _look_around(self, floor: Floor) -> None:
        """All that are over it or under it."""
        shape = self._shapes(floor.source)[0]
        if floor in self._looked_around or shape is None:
            return
        self._looked_around.add(floor)
        if not floor.is_part:
            for obj in (floor.obj.parent, *self._children.get(floor.obj, ())):
                if obj and self._shapes(obj)[0]:
                    self.floor_of(obj)
        if shape.walls:
            corners = floor.at.to_world(box_corners(*stacks.plan_bounds(shape)))
            corners[:2, 2] = -MAX_COORDINATE, MAX_COORDINATE
            self._found(self._level.extents.around(corners, 0.0))

    def _found(self, ids: list[int]) -> list[Floor]:
        found = []
        for one in self._level.standings(ids):
            member = one.member
            if one.is_cutter or not stacks.storey_in(one.shown_block):
                continue
            if not is_part(member.serial):
                found.append(self.floor_of(one.object))
                continue
            if member.serial not in self._floors:
                at, parent = self._carried(self._like(member.shown, one.source), one.object), member.ancestors[0]
                where = member.shown, at, member.serial, parent
                self._floors[member.serial] = Floor(member.name, one.object, one.source, *where, one.is_shown)
            found.append(self._floors[member.serial])
        return found

    @cached_property
    def _level(self) -> level.Snapshot:
        return level.current()

    @cached_property
    def _children(self) -> dict[Object, list[Object]]:
        """Also notes those that the index cannot find: the hidden, and what the batch moves."""
        self._found(self._level.with_parts([*self._level.hidden, *(obj.session_uid for obj in self._frames)]))
        children: dict[Object, list[Object]] = {}
        for obj in bpy.data.objects:
            if obj.parent:
                children.setdefault(obj.parent, []).append(obj)
        return children

    def _moved(self, obj: Object) -> Placement:
        """By its own new frame alone."""
        return (
            replace(self._reader.read(obj), frame=self._frames[obj]) if obj in self._frames else self._reader.shown(obj)
        )

    def _planned(self, obj: Object) -> Placement:
        return self._carried(self._moved(obj), obj.parent)

    def _like(self, part: Placement, source: Object) -> Placement:
        """It moves as the open group's object does."""
        if not any(each in self._frames for each in placements.lineage(source)):
            return part
        linear, offset = Seat.between(self._reader.shown(source), self._planned(source))
        return Placement(mount=Mount(part.position, vec3(part.linear @ offset), part.linear @ linear))

    def _carried(self, placement: Placement, by: Object | None) -> Placement:
        if by is None or not any(each in self._frames for each in placements.lineage(by)):
            return placement
        was, now = self._reader.shown(by), self._planned(by)
        change = now.linear @ np.linalg.pinv(was.linear)
        return Placement(mount=Mount(now.position, vec3(change @ was.offset_to(placement)), change @ placement.linear))
