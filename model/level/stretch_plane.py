"""Where to put a stretch's plane, so that pulling a wall, floor or ceiling makes its room grow and nothing else."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import face_axes
from ..geometry.planes import Plane
from ..geometry.tolerances import SQUARE
from ..solids import Block, Carve, Face, Opening, Roof, Stairs, Storey, build
from ..solids.features.drift import maker
from ..solids.shapes.storey import questions
from ..vectors import Array, Vector, vec3
from .members import TOUCH, Member
from .together import plane_of

# What is no thicker than this is a wall, a slab or a pillar, and should stay as thick as it is.
_THICKEST_IN_METRES = 1.0
_CLEARANCE_IN_METRES = 0.1


class _Sides(NamedTuple):
    """A block's faces that are square to a direction."""

    levels: Array
    # Whether each looks along the direction.
    ahead: Array
    # The corners of the rectangle around each, seen along the direction.
    lows: Array
    highs: Array

    def in_line(self) -> "_Sides":
        met = (self.lows < 0).all(axis=1) & (self.highs > 0).all(axis=1)
        return _Sides(*(each[met] for each in self))


def inside_room(lead: Member, face: Face, members: Sequence[Member], metre: float) -> Plane:
    """Just inside the room from one of its faces, inner or outer, and looking out of the room."""
    point, normal = plane_of(lead, face)
    blocks = [member for member in members if member.block]
    own = _room([lead], point, normal, behind=_looks_outdoors(lead, face))
    turned, start, end = own or _room(blocks, point, normal) or _solid(lead, point, normal)
    outward = np.negative(normal) if turned else np.array(normal)
    spans = [span for member in blocks for span in _spans(member, point, -outward, (start, end), metre)]
    lows, highs = np.reshape(spans, (-1, 2)).T
    marks = np.unique(np.clip((start, end, *lows, *highs), start, end).round(6))
    depths = marks[:-1] + np.minimum(np.diff(marks) / 2, _CLEARANCE_IN_METRES * metre)
    crossed = ((lows < depths[:, None]) & (depths[:, None] < highs)).sum(axis=1)
    return Plane(vec3(point - outward * depths[crossed.argmin()]), vec3(outward + 0.0))


def cut_vertices(member: Member) -> Iterator[Array]:
    """For each opening or carve, the indices of the vertices of the faces that it made."""
    ids = [each.id for each in member.intact.features if isinstance(each, Opening | Carve)]
    if ids:
        topology = member.solid.topology
        makers = np.array([maker(face) for face in member.solid.faces])[topology.corner_faces]
        yield from (topology.corners[makers == id] for id in ids if id in makers)


def _looks_outdoors(lead: Member, face: Face) -> bool:
    """Then another wing of the same storey may face it, but what lies between them is no room."""
    storey = lead.intact.shape
    if not isinstance(storey, Storey) or face.normal[2]:
        return False
    owners = questions.owners_of(storey, face)
    return owners.wall is not None and owners.space is None


def _room(
    members: Sequence[Member], point: Vector, normal: Vector, *, behind: bool = False
) -> tuple[bool, float, float] | None:
    """Whether the room is in front of the face, and how far from the face its open space starts and ends."""
    sides = [_sides(member, point, np.array(normal)).in_line() for member in members]
    levels = np.concatenate([np.empty(0), *(each.levels for each in sides)])
    ahead = np.concatenate([np.empty(0, bool), *(each.ahead for each in sides)])
    if (facing := levels[~ahead & (levels > TOUCH)]).size and not behind:
        return True, 0.0, float(facing.min())
    for back in np.sort(-levels[~ahead & (levels < -TOUCH)]).tolist():
        beyond = -levels[ahead & (-levels > back - TOUCH)]
        if beyond.size and beyond.min() > back + TOUCH:
            return False, back, float(beyond.min())
    return None


def _solid(lead: Member, point: Vector, normal: Vector) -> tuple[bool, float, float]:
    """With no room on either side, it is the block itself that grows."""
    return False, 0.0, -float((lead.seen_from(point) @ normal).min())


def _sides(member: Member, point: Vector, way: Array) -> _Sides:
    solid = member.solid
    topology, normals = solid.topology, solid.topology.normals @ member.inverse
    along = normals @ way / np.linalg.norm(normals, axis=1)
    # A jamb is no side of a wall.
    faces = [index for index in np.flatnonzero(np.abs(along) > 1 - SQUARE).tolist() if not _is_cut(member, index)]
    seen = (member.seen_from(point) @ np.vstack((face_axes(way[None])[0], way)).T)[topology.corners]
    lows, highs = (each.reduceat(seen, topology.face_corner_starts[:-1])[faces] for each in (np.minimum, np.maximum))
    return _Sides(lows[:, 2], along[faces] > 0, lows[:, :2], highs[:, :2])


def _is_cut(member: Member, face: int) -> bool:
    features = member.intact.features
    id = maker(member.solid.faces[face]) if features else 0
    return any(each.id == id and isinstance(each, Opening | Carve) for each in features)


def _spans(
    member: Member, point: Vector, way: Array, room: tuple[float, float], metre: float
) -> Iterator[tuple[float, float]]:
    """The stretches of the way into the room in which the plane would change something that should keep its size."""
    depths = member.seen_from(point) @ way
    if depths.max() <= room[0] or depths.min() >= room[1]:
        return
    if isinstance(member.intact.shape, Stairs):
        # Between floors they have to be crossed, to go on meeting both.
        if abs(member.world_normal((0, 0, 1)) @ way) < 0.5:
            yield depths.min(), depths.max()
        return
    yield from ((depths[own].min(), depths[own].max()) for own in cut_vertices(member))
    if any(isinstance(each, Roof) for each in member.intact.features):
        body = member.seen_from(point, build(Block(member.intact.shape)).solid.vertices) @ way
        yield from ((depths.min(), body.min()), (body.max(), depths.max()))
    levels, ahead, lows, highs = _sides(member, point, way)
    gaps = levels[ahead] - levels[~ahead, None]
    overlap = np.minimum(highs[ahead], highs[~ahead, None]) - np.maximum(lows[ahead], lows[~ahead, None])
    thin = (gaps > TOUCH) & (gaps <= _THICKEST_IN_METRES * metre + TOUCH) & (overlap > TOUCH).all(axis=2)
    for near, far in np.argwhere(thin).tolist():
        yield levels[~ahead][near], levels[ahead][far]
