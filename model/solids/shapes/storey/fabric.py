"""What stands on each cell of a storey's plan: slabs and walls, less the openings; and the names of their faces.

A wall's faces are `wall3.left` and `wall3.right`, followed by `.room7` where they face a room. A room's are `floor7`
and `ceiling7`, a door's `door5.top` and the like. The top of the whole is `+Z`, and its underside `-Z`.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from ....geometry.tolerances import UNSEEN
from ... import limits
from ...brep.naming import Tag
from ..flat.arrangement import Arrangement, Cover, Side
from ..flat.columns import Column, Layer, united, without
from ..flat.footprints import side_name
from ..flat.polygons import Outline, along, rectangle
from .climbs import Climb, legs_of, outlines_of
from .doorways import Doorway, doorways_of
from .parts import PlanWall, RoomSetting, Stairway, Well
from .plan import ROOM, WALL, FloorPlan

if TYPE_CHECKING:
    from .shape import Storey

ZONE, GAP, SKYLIGHT, WELL, RAILING, TREADS = "zone", "gap", "skylight", "well", "railing", "treads"
_ORDINARY = RoomSetting(0, 0.0, 0.0, "")


class Rise(NamedTuple):
    """What stands on a cell, and the room whose air is between its layers."""

    column: Column
    room: RoomSetting | None


class Gap(NamedTuple):
    """A doorway with its heights."""

    doorway: Doorway
    floor: float
    bottom: float
    top: float
    # The room that has the lowest ceiling beside it.
    lowest: RoomSetting

    @property
    def layer(self) -> Layer:
        return Layer(self.bottom, self.top, Tag(f"{self.doorway.stem}.bottom"), Tag(f"{self.doorway.stem}.top"))


class Fabric:
    def __init__(self, storey: "Storey") -> None:
        self.storey = storey

    @cached_property
    def plan(self) -> FloorPlan:
        """Left until it is needed: the stairs of the next storey are often laid out without it."""
        return self.storey.plan

    @cached_property
    def settings(self) -> list[RoomSetting]:
        """For each space. One that the record does not know is an ordinary room."""
        storey, spaces = self.storey, self.plan.spaces
        places = self.plan.spaces_at([complex(room.x, room.y) for room in storey.rooms])
        known = dict(zip(places[::-1], storey.rooms[::-1], strict=True))
        ids = iter(range(storey.next_id, limits.MAX_ID))
        return [
            known.get(at) or RoomSetting(id := next(ids), space.middle.real, space.middle.imag, f"Room {id}")
            for at, space in enumerate(spaces)
        ]

    @cached_property
    def is_uniform(self) -> bool:
        return all(room.level == 0 and room.height is None for room in self.storey.rooms)

    def ceiling_of(self, room: RoomSetting) -> float:
        return _level(self.storey.height if room.height is None else room.level + room.height)

    @cached_property
    def doorways(self) -> list[Doorway]:
        return doorways_of({wall.id: wall for wall in self.storey.walls}, self.storey.openings, self.storey.reach)

    @cached_property
    def gaps(self) -> list[Gap]:
        return [self._gap(doorway) for doorway in self.doorways]

    def _gap(self, doorway: Doorway) -> Gap:
        spaces: set[int | None] = set()
        for wall in () if self.is_uniform else doorway.walls:
            jambs = [wall.strip.local(doorway.strip.placed(each)).real for each in (doorway.low, doorway.high)]
            spaces |= self.plan.beside(
                self.plan.index[wall.id], min(jambs) + limits.MIN_SIZE, max(jambs) - limits.MIN_SIZE
            )
        rooms = self._rooms(spaces) or [_ORDINARY]
        floor, lowest = _floor_among(rooms), min(rooms, key=self.ceiling_of)
        bottom = _level(floor + doorway.opening.sill)
        top = min(_level(bottom + doorway.opening.height), self.ceiling_of(lowest))
        return Gap(doorway, floor, bottom, top, lowest)

    @cached_property
    def climbs(self) -> list[Climb]:
        return [self._climb(stairway) for stairway in self.storey.stairs]

    def _climb(self, stairway: Stairway) -> Climb:
        """With nothing above, they still need the room to reach a storey like this one."""
        storey, (start, ahead) = self.storey, stairway.path[:2]
        inside = start + (ahead - start) / (abs(ahead - start) or 1.0) * stairway.width / 4
        foot = _level(self._rooms_at([inside])[0].level)
        if stairway.rise is not None:
            return Climb(stairway, foot, _level(foot + stairway.rise), 0.0)
        head = _level(storey.height + storey.slab + (stairway.above or 0.0))
        return Climb(stairway, foot, head, head - foot + storey.slab if stairway.above is None else 0.0)

    @cached_property
    def own_wells(self) -> dict[int, Well]:
        """By the id of their stairs. Those with their own rise need none, unless it takes them to the ceiling."""
        found = {}
        for climb in self.climbs:
            rooms = self._rooms_at([point for point, _ in climb.samples()])
            ceiling = min(self.storey.height, *map(self.ceiling_of, rooms))
            if climb.stairway.rise is None or climb.head >= ceiling:
                found[climb.stairway.id] = climb.well(ceiling)
        return found

    def _rooms_at(self, points: Sequence[complex]) -> list[RoomSetting]:
        return ([] if self.is_uniform else self._rooms(set(self.plan.spaces_at(points)))) or [_ORDINARY]

    def _rooms(self, spaces: Iterable[int | None]) -> list[RoomSetting]:
        return sorted(self.settings[space] for space in spaces if space is not None)

    @cached_property
    def _zones(self) -> list[tuple[list[float], list[Rise]]]:
        """For each wall, the distances along it at which its height changes, and its rise between them."""
        plain = [], [self._wall_rise(self.storey.walls[0]._replace(height=None), [])]  # type: ignore[var-annotated]
        return [
            plain if self.is_uniform and wall.height is None else self._zones_of(index, wall)
            for index, wall in enumerate(self.storey.walls)
        ]

    def _zones_of(self, index: int, wall: PlanWall) -> tuple[list[float], list[Rise]]:
        # Where another wall meets it, it is beside the rooms at both hands of that one.
        reaches = []
        for is_left in (False, True):
            row = self.plan.frontages.get((index, is_left), [])
            for each in row:
                low = max((one.high for one in row if one.low < each.low - UNSEEN), default=-limits.MAX_SIZE)
                high = min((one.low for one in row if one.high > each.high + UNSEEN), default=limits.MAX_SIZE)
                reaches.append((min(low, each.low), max(high, each.high), each.space))
        # A room that only its very end faces needs some length of it to be as high.
        length, least = self.plan.strips[index].length, wall.thickness
        reaches = [(min(low, length - least), max(high, least), space) for low, high, space in reaches]
        marks = sorted({0.0, length, *(mark for each in reaches for mark in each[:2] if 0 < mark < length)})
        stations, rises = [], list[Rise]()
        for low, high in pairwise(marks):
            if high - low > limits.NEAR_MISS / 2:
                rooms = self._rooms({space for start, end, space in reaches if start < (low + high) / 2 < end})
                if (rise := self._wall_rise(wall, rooms)) not in rises[-1:]:
                    stations.append(low)
                    rises.append(rise)
        return stations[1:], rises or [self._wall_rise(wall, [])]

    def _wall_rise(self, wall: PlanWall, rooms: Sequence[RoomSetting]) -> Rise:
        around = rooms or [_ORDINARY]
        bottom, under = self._underside(min(around, key=lambda room: room.level))
        if wall.height is None:
            top, over = self._top(max(around, key=self.ceiling_of))
            return Rise((Layer(bottom, top, under, over),), None)
        own = _level(_floor_among(around) + wall.height)
        layers = [Layer(bottom, own, under, Tag(f"wall{wall.id}.top"))]
        if covered := [room for room in rooms if room.ceiling]:
            lowest, (top, over) = min(covered, key=self.ceiling_of), self._top(max(covered, key=self.ceiling_of))
            layers.append(Layer(self.ceiling_of(lowest), top, _face_of("ceiling", lowest), over))
        return Rise(united(layers), next(iter(covered or rooms), None))

    def _underside(self, room: RoomSetting) -> tuple[float, Tag]:
        return _level(room.level - self.storey.slab), Tag(f"under{room.id}" if room.level else "-Z")

    def _top(self, room: RoomSetting) -> tuple[float, Tag]:
        ceiling = self.ceiling_of(room)
        is_ordinary = ceiling == self.ceiling_of(_ORDINARY)
        return _level(ceiling + self.storey.slab), Tag("+Z" if is_ordinary else f"over{room.id}")

    def _room_rise(self, room: RoomSetting) -> Rise:
        (bottom, under), (top, over) = self._underside(room), self._top(room)
        floor = Layer(bottom, _level(room.level), under, _face_of("floor", room))
        ceiling = Layer(self.ceiling_of(room), top, _face_of("ceiling", room), over)
        return Rise(united([floor] * room.floor + [ceiling] * room.ceiling), room)

    def _outlines(self) -> Iterator[tuple[Cover, Outline]]:
        for index, (stations, _) in enumerate(self._zones):
            strip = self.plan.strips[index]
            # Wide enough for any crack beside it, which counts as part of it.
            side, far = strip.half + 4 * self.storey.reach, strip.length + 25 * strip.half + 2 * self.storey.reach
            for part, (low, high) in enumerate(pairwise([*stations, far]), 1):
                yield (
                    Cover(ZONE, index, part),
                    list(map(strip.placed, rectangle(complex(low, -side), complex(high, side)))),
                )
        for index, doorway in enumerate(self.doorways):
            yield Cover(GAP, index), list(map(doorway.strip.placed, rectangle(doorway.low, doorway.high)))
        yield from self._slab_outlines()

    def _slab_outlines(self) -> Iterator[tuple[Cover, Outline]]:
        storey = self.storey
        railed = [(index, well) for index, well in enumerate(storey.wells) if well.railing]
        paths = [(SKYLIGHT, id, well.path, well.width, 0.0) for id, well in self.own_wells.items()]
        paths += [(WELL, index, well.path, well.width, 0.0) for index, well in enumerate(storey.wells)]
        paths += [(RAILING, index, self._railed(well), well.width, well.railing / 20) for index, well in railed]
        paths += [(TREADS, each.id, each.path, each.width, 0.0) for each in storey.stairs if railed]
        for kind, owner, *course in paths:
            yield from ((Cover(kind, owner, part), ring) for part, ring in enumerate(outlines_of(*course)))  # type: ignore[arg-type]
        for index, void in enumerate(storey.voids):
            yield from ((Cover(SKYLIGHT, -index), ring) for ring in void.rings)

    def _railed(self, well: Well) -> list[complex]:
        """Stairs that end at a wall are left sideways, so their railing stops short of it."""
        last, reach = legs_of(well.path, well.width)[-1], well.width / 3
        ahead = last.strip.placed(last.strip.length + reach)
        facing = (strip for strip in self.plan.strips if abs(along(strip.way, last.strip.way)) < 0.5)
        if all(strip.gap_to(ahead) > reach + UNSEEN for strip in facing):
            return well.path
        return [*well.path[:-1], last.strip.placed(max(last.last - well.width, last.first + 2 * limits.MIN_SIZE))]

    @cached_property
    def _divided(self) -> tuple[Arrangement, list[frozenset[Cover]]]:
        plan = self.plan
        if outlines := list(self._outlines()):
            cells = plan.cells.refined(outlines, plan.claims)
            return cells, cells.covers
        return plan.cells, [
            each or frozenset([plan.claims[at]] if at else ()) for at, each in enumerate(plan.cells.covers)
        ]

    @property
    def cells(self) -> Arrangement:
        return self._divided[0]

    @property
    def covers(self) -> list[frozenset[Cover]]:
        return self._divided[1]

    @cached_property
    def rises(self) -> list[Rise]:
        """For each cell, before any opening is cut."""
        zones, rooms, found = self._zones, [self._room_rise(room) for room in self.settings], []
        for covers in self.covers:
            parts = {cover.owner: cover.part for cover in covers if cover.kind == ZONE}
            own = [zones[cover.owner][1][parts.get(cover.owner, 0)] for cover in sorted(covers) if cover.kind == WALL]
            own = own or [rooms[cover.owner] for cover in covers if cover.kind == ROOM] or [Rise((), None)]
            if any(rise is not own[0] for rise in own):
                room = own[0].room if all(rise.room for rise in own) else None
                own = [Rise(united(layer for rise in own for layer in rise.column), room)]
            found.append(own[0])
        if self.storey.stairs or self.storey.wells or self.storey.voids:
            return [self._opened(rise, covers) for rise, covers in zip(found, self.covers, strict=True)]
        return found

    def _opened(self, rise: Rise, covers: frozenset[Cover]) -> Rise:
        """Less the wells and voids in its slabs, and with their railings. A wall of full height stays whole."""
        kinds, (column, room) = {cover.kind for cover in covers}, rise
        if room is None:
            return rise
        if SKYLIGHT in kinds:
            column = without(column, Layer(self.ceiling_of(room), limits.MAX_SIZE, Tag("well"), Tag("well")))
        if WALL in kinds or not room.floor:
            return Rise(column, room)
        if WELL in kinds:
            column = without(column, Layer(-limits.MAX_SIZE, _level(room.level), Tag("well"), Tag("well")))
        elif RAILING in kinds and TREADS not in kinds:
            height = max(self.storey.wells[cover.owner].railing for cover in covers if cover.kind == RAILING)
            top = min(_level(room.level + height), self.ceiling_of(room))
            column = united([*column, Layer(_level(room.level), top, Tag("railing"), Tag("railing.top"))])
        return Rise(column, room)

    def gaps_in(self, cell: int) -> list[Gap]:
        covers = self.covers[cell]
        gaps = [self.gaps[cover.owner] for cover in sorted(covers) if cover.kind == GAP]
        return [gap for gap in gaps if gap.top > gap.bottom] if any(cover.kind == WALL for cover in covers) else []

    def columns(self, *, rectangles_only: bool) -> list[Column]:
        """An arch or a round window is left uncut, or else cut as the rectangle around it."""
        columns = [rise.column for rise in self.rises]
        for cell in range(len(columns)) if self.doorways else ():
            for gap in self.gaps_in(cell):
                if gap.doorway.opening.outline == "RECTANGLE" or not rectangles_only:
                    columns[cell] = without(columns[cell], gap.layer)
        return columns

    @cached_property
    def _sides(self) -> tuple[dict[int, Side], dict[int, Side], dict[int, Side]]:
        cells = self.cells
        walls = self.plan.wall_sides if cells is self.plan.cells else cells.longest_sides(WALL)
        return walls, cells.longest_sides(GAP), cells.longest_sides(ZONE)

    def upright_face(self, edge: int, height: float) -> tuple[Tag, Side]:
        cells, (walls, jambs, zones) = self.cells, self._sides
        air = cells.cells[edge ^ 1]
        side = jambs.get(edge ^ 1)
        if side and (gap := self.gaps[side.cover.owner]).bottom < height < gap.top and gap in self.gaps_in(air):
            return Tag(f"{gap.doorway.stem}.{side_name(gap.doorway.strip, side.start, side.end)}"), side
        room = self.rises[air].room
        if room and not room.level < height < self.ceiling_of(room):
            room = None
        if side := walls.get(edge):
            strip, wall = self.plan.strips[side.cover.owner], self.storey.walls[side.cover.owner]
            name = f"wall{wall.id}.{side_name(strip, side.start, side.end)}"
        elif side := walls.get(edge ^ 1) or zones.get(edge) or zones.get(edge ^ 1):
            name = f"wall{self.storey.walls[side.cover.owner].id}.step"
        else:
            side, name = Side(Cover(GAP, 0), cells.tails[edge], cells.tails[edge ^ 1]), "railing" if room else "well"
        return (Tag(f"{name}.room{room.id}", seam=-room.id) if room else Tag(name)), side


fabric_of = lru_cache(maxsize=8)(Fabric)


def _floor_among(rooms: Sequence[RoomSetting]) -> float:
    return max(room.level for room in [room for room in rooms if room.floor] or rooms)


def _face_of(kind: str, room: RoomSetting) -> Tag:
    """Each room's faces have a seam of their own, which keeps them apart from flush ones of the next."""
    return Tag(f"{kind}{room.id}", seam=-room.id)


def _level(height: float) -> float:
    """Heights that are meant to be one must be equal."""
    return round(height, 9) + 0.0
