"""Convert to Storey: hollow rooms and path walls as one storey, with their doors and windows."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .. import rotations
from ..errors import Reason, SetoutError, naming
from ..frames import Frame, Placement
from ..geometry.tolerances import SLIGHT
from ..solids import Block, Face, Hollow, Opening, Solid, Storey, Walls, build, limits
from ..solids.features.drift import distance_to, maker
from ..solids.shapes.flat.polygons import Outline, across, area_of, holds
from ..solids.shapes.storey import drawing, fitting, questions
from ..solids.shapes.storey.fabric import Gap
from ..solids.shapes.storey.parts import PlanWall
from ..vectors import Array, vec3
from . import openings
from .cutouts import cutouts_of
from .members import Member, among


class _Source(NamedTuple):
    """In the storey's space. A room has the rings of its clear floor, and path walls have their path."""

    member: Member
    rings: list[Outline]
    thickness: float
    low: float
    high: float
    is_room: bool


def can_join(member: Member) -> bool:
    block = member.block
    if block is None or isinstance(block.shape, Storey):
        return False
    return isinstance(block.shape, Walls) or any(isinstance(each, Hollow) and not each.muted for each in block.features)


def joined(members: Sequence[Member], metre: float) -> tuple[Storey, Frame]:
    """Every room keeps its clear size. The largest gives the storey its floor, its height, its slab and its axes."""
    start = Placement(Frame(members[0].placement.position))
    lead = max((_source(each, start) for each in members), key=_rank)
    x, y, _ = max(lead.member.placement.directions.T[:2], key=lambda axis: round(math.hypot(*axis[:2]), 3))
    position = (*lead.member.placement.position[:2], limits.tidy(start.position[2] + lead.low))
    frame = Frame(vec3(position), rotations.about((0, 0, 1), math.degrees(math.atan2(y, x))))
    sources = sorted((_source(each, Placement(frame)) for each in members), key=_rank, reverse=True)
    lead = sources[0]
    for source in sources:
        if not (source.low < lead.high / 2 and source.high > 0):
            message = f"'{source.member.name}' is on another floor than '{lead.member.name}'. Convert one at a time"
            raise SetoutError(Reason.BAD_VALUE, message)
    empty = Storey.empty(metre, height=lead.high, **({"slab": lead.thickness} if lead.is_room else {}))
    rooms = [source for source in sources if source.is_room]
    walls = _merged([wall for room in rooms for wall in _walls_around(room, empty)])
    paths = [row for source in sources if not source.is_room for row in _walls_along(source, rooms, empty)]
    storey = _with_rooms(drawing.with_rows(empty, [wall[1:] for wall in walls] + paths), rooms, len(walls))
    for found in openings.find(members, among(members), metre):
        with naming(found.member.name):
            storey = _with_opening(storey, found, Placement(frame))
    return storey, frame


def _rank(source: _Source) -> tuple[bool, float]:
    return source.is_room, area_of(source.rings[0]) if source.is_room else source.high - source.low


def _source(member: Member, space: Placement) -> _Source:
    def placed(points: Array) -> Array:
        return (member.seen_from(space.position, points) @ space.linear).round(8) + 0.0

    with member.editing() as block:
        linear = member.placement.linear
        if not np.allclose(linear.T @ linear, np.identity(3), atol=SLIGHT):
            raise SetoutError(Reason.BAD_VALUE, "It is scaled. Apply its scale first")
        hollow, shape = _hollow_of(block), block.shape
        base = shape.solid()
        ups, heights = np.abs(base.topology.normals @ linear[2]), placed(base.vertices)[:, 2]
        low, high = float(heights.min()), float(heights.max())
        if (np.minimum(ups, 1 - ups) > SLIGHT).any() or (np.minimum(heights - low, high - heights) > SLIGHT).any():
            raise SetoutError(Reason.BAD_VALUE, "A storey's walls are upright, between a level floor and ceiling")
        if hollow is None:
            assert isinstance(shape, Walls)
            if linear[2, 2] < 0.5:
                raise SetoutError(Reason.BAD_VALUE, "Its path does not lie on the floor")
            path = _in_plan(placed(np.array([(x, y, 0.0) for x, y in shape.points])))
            return _Source(member, [path + path[: shape.closed]], shape.thickness, low, high, False)
        faces = build(Block(shape, (hollow,))).solid.faces
        floors = [face for face in faces if maker(face) == hollow.id and linear[2] @ face.normal > 0.5]
        rings = [_in_plan(placed(loop)) for face in floors for loop in face.loops]
        rings = [ring[:: 1 if np.linalg.det(linear) > 0 else -1] for ring in rings]
        thickness = hollow.amount
        return _Source(member, rings, thickness, limits.tidy(low + thickness), limits.tidy(high - thickness), True)


def _hollow_of(block: Block) -> Hollow | None:
    """Refuses any feature that a storey's plan cannot hold."""
    skipped, hollow = build(block).problems, None
    through = {each.feature for each in cutouts_of(block, 1.0)}
    for feature in (each for each in block.features if not each.muted and each.id not in skipped):
        if isinstance(feature, Hollow) and hollow is None:
            hollow = feature
        elif not (isinstance(feature, Opening) and feature.id in through):
            message = f"{feature.called} would be lost in a storey. Remove or mute it first"
            raise SetoutError(Reason.BAD_VALUE, message)
    if hollow is None and not isinstance(block.shape, Walls):
        raise SetoutError(Reason.BAD_VALUE, "Its Hollow is skipped, so it is not a room")
    return hollow


def _in_plan(points: Array) -> Outline:
    return [complex(x, y) for x, y, _ in points.tolist()]


def _walls_around(room: _Source, empty: Storey) -> list[PlanWall]:
    return [
        wall for ring in room.rings for wall in drawing.drawn_walls(empty, ring, room.thickness, None, True, "RIGHT")
    ]


def _merged(walls: list[PlanWall]) -> list[PlanWall]:
    """Two walls that lie against each other from end to end become one, as thick as both."""
    kept: list[PlanWall] = []
    for wall in walls:
        new = wall.strip
        for index, own in enumerate(each.strip for each in kept):
            a, b = sorted((own.local(new.start), own.local(new.end)), key=lambda point: point.real)
            low, high = min(-own.half, a.imag - new.half), max(own.half, a.imag + new.half)
            touch = abs(a.imag) < own.half + new.half + limits.MIN_SIZE and abs(a.imag - b.imag) < limits.MIN_SIZE
            if touch and max(abs(a.real), abs(b.real - own.length)) < limits.MIN_SIZE:
                middle = own.way * 1j * (low + high) / 2
                kept[index] = wall.between(own.start + middle, own.end + middle)._replace(
                    thickness=round(high - low, 8)
                )
                break
        else:
            kept.append(wall)
    return kept


def _walls_along(source: _Source, rooms: list[_Source], empty: Storey) -> list[tuple[float, ...]]:
    rows = []
    for start, end in pairwise(source.rings[0]):
        room = next((each for each in rooms if holds(each.rings, (start + end) / 2)), None)
        floor, ceiling = (room.low, room.high) if room else (0.0, empty.height)
        is_whole = source.high > ceiling - empty.reach and (room or source.high < empty.top + empty.reach)
        own = () if is_whole else (limits.tidy(source.high - floor),)
        rows.append((start.real, start.imag, end.real, end.imag, source.thickness, *own))
    return rows


def _with_rooms(storey: Storey, rooms: list[_Source], first_path: int) -> Storey:
    """A space that rooms only stand around is a courtyard, and stays open."""
    spaces, named = storey.plan.spaces, set()
    for index in sorted(range(len(spaces)), key=lambda at: -spaces[at].area):
        room = next((each for each in rooms[::-1] if holds(each.rings, spaces[index].middle)), None)
        values: dict[str, object] = {}
        if room:
            clear = None if room.high == storey.height else limits.tidy(room.high - room.low)
            values = {"level": room.low, "height": clear} | ({} if room.member in named else {"name": room.member.name})
            named.add(room.member)
        elif max(spaces[index].walls) < first_path:
            values = {"floor": False, "ceiling": False}
        storey = fitting.with_room_edited(storey, index, **values)
    return storey


def _with_opening(storey: Storey, found: openings.Found, space: Placement) -> Storey:
    x, y, z = (np.subtract(found.centre, space.position) @ space.linear).round(8).tolist()
    middle, (width, height) = complex(x, y), found.size
    wall = questions.wall_at(storey, middle)
    right = complex(*(found.axes[0] @ space.linear)[:2])
    if wall is None or found.axes[1, 2] < 1 - SLIGHT or abs(across(storey.plan.strips[wall].way, right)) > 0.5:
        which = f"The opening of {round(width, 3):g} by {round(height, 3):g}"
        message = f"{which} is not upright in a wall, and would be lost. Remove or mute it first"
        raise SetoutError(Reason.BAD_VALUE, message)
    there = questions.gap_at(storey, middle, z)
    if there and _holds(there, middle, width, z, height):
        return storey
    kind, sizes = "DOOR" if found.kind == "DOOR" else "WINDOW", {"width": limits.tidy(width)}
    # A low one tells where the floor and the ceiling are there.
    probe = fitting.with_opening(storey, kind, wall, middle, **sizes, height=storey.reach).fabric
    floor, ceiling = probe.gaps[-1].floor, probe.ceiling_of(probe.gaps[-1].lowest)
    bottom, top = max(z - height / 2, floor), min(z + height / 2, ceiling)
    sizes |= {"height": round(top - bottom, 8), "sill": round(bottom - floor, 8) + 0.0}
    return fitting.with_opening(storey, kind, wall, middle, **sizes, outline=found.cutout.outline)


def _holds(gap: Gap, middle: complex, width: float, z: float, height: float) -> bool:
    """Whether it is the same door, which each of two rooms had cut for itself."""
    doorway, margin = gap.doorway, limits.MIN_SIZE
    along = doorway.strip.local(middle).real
    is_as_wide = doorway.low.real - margin < along - width / 2 and along + width / 2 < doorway.high.real + margin
    return is_as_wide and gap.bottom - margin < max(z - height / 2, gap.floor) and z + height / 2 < gap.top + margin


def origins(solid: Solid, space: Placement, member: Member) -> dict[str, Face]:
    """For the faces of the new solid that were part of this block's surface, the face that each was."""
    old, found = member.solid, {}
    normals = old.topology.normals @ member.inverse
    for face in solid.faces:
        point = member.local(space.to_world(face.inner_point))
        alike = np.flatnonzero(normals @ space.linear @ face.normal > 1 - SLIGHT).tolist()
        if was := next(
            (at for at in (old.faces[at] for at in alike) if distance_to(at, point) < limits.MIN_SIZE), None
        ):
            found[face.name] = was
    return found
