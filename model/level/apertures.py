"""An opening that goes through several blocks. Each has a part; a shared link pairs them while they coincide."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..commands import SetBlock
from ..errors import Reason, SetoutError
from ..geometry.arrays import face_axes
from ..geometry.planes import Plane
from ..geometry.tolerances import FAR_ROUNDING, SLIGHT
from ..solids import Block, Face, Opening, add_feature, edits, limits
from ..solids.features.drift import distance_to
from ..solids.kernel import manifold
from ..solids.replay import build_first
from ..vectors import Array, Vec2, cross, unit
from .members import Member, Plan, check_some

_GAP = limits.MIN_SIZE
_CORNERS = np.array(((-1, -1), (1, -1), (1, 1), (-1, 1))) / 2


class Aperture(NamedTuple):
    """An opening in the world. The rows of `axes` are right, up, and back toward where the cut comes from."""

    centre: Array
    axes: Array
    # Of the whole row.
    size: Array
    # For its outline, count and link.
    like: Opening

    @staticmethod
    def of(member: Member, opening: Opening, face: Face) -> "Aperture":
        low, high = face.frame[0] + opening.figure.span
        along = face.axes @ member.placement.linear.T
        axes = np.array((unit(along[0]), unit(along[1]), member.world_normal(face.normal)))
        return Aperture(
            member.placement.to_world(face.lifted((low + high) / 2)),
            axes,
            (high - low) * np.linalg.norm(along, axis=1),
            opening,
        )

    def depth_to(self, point: Array) -> float:
        return float((self.centre - point) @ self.axes[2])


class Part(NamedTuple):
    member: Member
    opening: Opening
    # Where it enters its block and comes out, along the cut.
    near: float
    far: float


def cut_through(members: Sequence[Member], plane: Plane, size: Vec2) -> Plan:
    """Through the wall that the plane's point lies in or on, or else the first one along its normal."""
    check_some(members)
    like, back = Opening("", size), -np.array(plane.normal)
    axes = np.vstack((face_axes(back[None])[0], back))
    if abs(back[2]) > 0.999:
        # A hole in a floor is square to the building, whichever way that is turned.
        hosts = (
            each
            for each in members
            if each.block and any(_faces_met(each, Aperture(np.array(plane.point), axes, np.full(2, _GAP), like)))
        )
        if host := next(hosts, None):
            up = unit(
                cross(
                    back,
                    cross(max(host.placement.directions.T[[1, 0, 2]], key=lambda way: abs(way @ back) < 0.5), back),
                )
            )
            axes = np.array((cross(up, back), up, back))
    aperture = Aperture(np.array(plane.point), axes, np.array(like.size), like)
    walls = _walls([part for member in members for part in _parts_in(member, aperture)])
    wall = next((each for each in walls if max(part.far for part in each) > -_GAP), None)
    if wall is None:
        raise SetoutError(
            Reason.OFF_FACE, f"The opening meets no face of '{members[0].name}'{' or the others' * (len(members) > 1)}"
        )
    return _added(wall, _link(aperture) if len({part.member for part in wall}) > 1 else "")


def continued(member: Member, block: Block, feature_id: int, others: Sequence[Member]) -> Plan:
    """The member's new block, and a part of its opening in each of the others that touches the wall."""
    index = block.index_of(feature_id)
    opening, before = block.features[index], build_first(block, index).solid
    if not isinstance(opening, Opening) or opening.muted or (way := opening.way_through(before)) is None:
        return [(member.id, SetBlock(block))]
    aperture = Aperture.of(member, opening, opening.face_on(before))
    own = Part(member, opening, 0.0, way.depth * _scale(member, aperture))
    linked = [
        other
        for other in others
        if opening.link
        and other.block
        and any(getattr(each, "link", "") == opening.link for each in other.block.features)
    ]
    parts = [
        part for other in others if other.id != member.id and other not in linked for part in _parts_in(other, aperture)
    ]
    wall = [
        part
        for part in next(each for each in _walls([own, *parts]) if any(part is own for part in each))
        if part is not own
    ]
    link = opening.link or (_link(aperture) if wall else "")
    return [(member.id, SetBlock(block.with_feature(opening.having(link=link), index))), *_added(wall, link)]


def changed_links(old: Block, new: Block) -> set[str]:
    """The links of the openings that an edit may have moved, resized, muted or removed."""
    return (
        set()
        if old == new
        else {feature.link for feature in old.features if isinstance(feature, Opening) and feature.link}
    )


def kept_in_step(before: Member, after: Member, others: Sequence[Member]) -> Plan:
    """What the other parts of a block's openings must do, now that it has been edited."""
    blocks: dict[Member, Block] = {}
    for own, was in _linked(before, before.intact):
        now = next(
            (aperture for part, aperture in _linked(after, after.intact) if part.opening.id == own.opening.id), None
        )
        removed = all(feature.id != own.opening.id for feature in after.intact.features)
        if not removed and (now is None or _same(was, now)):
            continue
        parts = [
            part._replace(near=was.depth_to(at.centre), far=was.depth_to(at.centre) + part.far)
            for other in others
            if other.block
            for part, at in _linked(other, other.block)
            if part.opening.link == own.opening.link and _in_line(was, at)
        ]
        for part in next(each for each in _walls([own, *parts]) if any(one is own for one in each)):
            if part is not own:
                with part.member.editing() as block:
                    blocks[part.member] = _following(part, blocks.get(part.member, block), now)
    return [(member.id, SetBlock(block)) for member, block in blocks.items()]


def _following(part: Part, block: Block, aperture: Aperture | None) -> Block:
    index = block.index_of(part.opening.id)
    face = part.opening.face_on(build_first(block, index).solid)
    opening = aperture and _laid_on(part.member, face, aperture)
    if aperture is None or opening is None:
        return edits.remove_feature(block, part.opening.id, follow=True)
    # Behind a niche there is nothing to go through, for as long as it is one.
    opening = opening.having(id=part.opening.id, muted=aperture.like.muted or aperture.like.amount is not None)
    return edits.with_feature(block, opening, index, follow=True)


def _linked(member: Member, block: Block) -> Iterator[tuple[Part, Aperture]]:
    for index, opening in enumerate(block.features):
        if isinstance(opening, Opening) and opening.link:
            with suppress(SetoutError):
                before = build_first(block, index).solid
                aperture, way = (
                    Aperture.of(member, opening, opening.face_on(before)),
                    opening.having(amount=None).way_through(before),
                )
                yield Part(member, opening, 0.0, way.depth * _scale(member, aperture) if way else 0.0), aperture


def _same(a: Aperture, b: Aperture) -> bool:
    def state(opening: Opening) -> object:
        return opening.outline, opening.count, opening.muted, opening.amount is None, opening.count > 1 and opening.size

    moves = np.abs(np.append(a.axes[:2] @ (b.centre - a.centre), b.size - a.size))
    return bool(moves.max() < FAR_ROUNDING and state(a.like) == state(b.like))


def _in_line(a: Aperture, b: Aperture) -> bool:
    """Whether one lies within the other, seen along the cut. A part may be trimmed to its block."""
    gap, size = np.abs(a.axes[:2] @ (b.centre - a.centre)), np.abs(a.axes[:2] @ b.axes[:2].T) @ b.size
    return bool(a.axes[2] @ b.axes[2] > 0.5 and (gap <= np.abs(a.size - size) / 2 + _GAP).all())


def _walls(parts: list[Part]) -> list[list[Part]]:
    """The parts in groups with no open space between, nearest first."""
    walls: list[list[Part]] = []
    for part in sorted(parts, key=lambda each: each.near):
        if not walls or part.near > max(each.far for each in walls[-1]) + _GAP:
            walls.append([])
        walls[-1].append(part)
    return walls


def _added(wall: list[Part], link: str) -> Plan:
    plan: Plan = []
    for member in dict.fromkeys(part.member for part in wall):
        with member.editing() as block:
            opening = max(
                (part.opening for part in wall if part.member is member),
                key=lambda each: round(each.size[0] * each.size[1], 6),
            )
            plan.append((member.id, SetBlock(add_feature(block, opening.having(link=link)))))
    return plan


def _faces_met(member: Member, aperture: Aperture) -> Iterator[Face]:
    """Those that look toward the cut and lie in its way, the ones that hold its centre first."""
    flat = member.seen_from(aperture.centre) @ aperture.axes[:2].T
    if (flat.min(axis=0) >= aperture.size / 2 - _GAP).any() or (flat.max(axis=0) <= _GAP - aperture.size / 2).any():
        return
    faces = [face for face in member.solid.faces if member.world_normal(face.normal) @ aperture.axes[2] > 0.5]
    for face in sorted(faces, key=lambda each: distance_to(each, _entry(member, each, aperture))):
        loops = [member.seen_from(aperture.centre, loop) @ aperture.axes[:2].T for loop in face.loops]
        if manifold.shared_area(loops, [_CORNERS * aperture.size]) > _GAP * aperture.size.min() / 2:
            yield face


def _parts_in(member: Member, aperture: Aperture) -> Iterator[Part]:
    for face in _faces_met(member, aperture) if member.block else ():
        with member.editing():
            opening = _laid_on(member, face, aperture)
        with suppress(SetoutError):
            if opening and (way := opening.way_through(member.solid)):
                depth = way.depth * _scale(member, aperture)
                # The edge of a slab, or the end of a partition, that it only overlaps would be slit from end to end.
                if np.prod(Aperture.of(member, opening, face).size) > np.prod(
                    aperture.size
                ) - _GAP**2 or way.depth < min(opening.size):
                    near = aperture.depth_to(member.placement.to_world(_entry(member, face, aperture)))
                    yield Part(member, opening, near, near + depth)


def _entry(member: Member, face: Face, aperture: Aperture) -> Array:
    """Where the middle of the cut meets the face's plane, in the block's own space."""
    centre, way = member.local(aperture.centre), member.inverse @ aperture.axes[2]
    entry: Array = centre + way * ((face.points[0] - centre) @ face.normal) / (way @ face.normal)
    return entry


def _laid_on(member: Member, face: Face, aperture: Aperture) -> Opening | None:
    """Trimmed to the face if it reaches past that. None if it misses."""
    like, along = aperture.like, face.axes @ member.placement.linear.T
    scales = np.linalg.norm(along, axis=1)
    turn = along / scales[:, None] @ aperture.axes[:2].T
    upright = turn[1, 1] > 0.5
    if min(abs(turn[0, 1]), abs(turn[0, 0])) > SLIGHT or not (upright or (like.count == 1 and like.outline != "ARCH")):
        raise SetoutError(Reason.BAD_VALUE, "It is turned against the opening, which cannot go on through it")
    size = (aperture.size if abs(turn[0, 0]) > 0.5 else aperture.size[::-1]) / scales
    low = face.axes @ _entry(member, face, aperture) - face.frame[0] - size / 2
    share = size[0] / float(np.ptp(like.figure.span, axis=0)[0])
    own = (like.size[0] * share, size[1]) if like.count > 1 else size
    whole = like.having(
        face=face.name,
        id=0,
        amount=None,
        changed="",
        size=_tidy(own),
        offset=_tidy(low),
        spacing=limits.tidy(like.spacing * share),
    )
    with suppress(SetoutError):
        whole.profile(face.solid)
        return whole
    low, high = np.maximum(low, 0), np.minimum(low + size, face.extent)
    if (high - low).min() < _GAP:
        return None
    if like.count > 1 or like.outline != "RECTANGLE":
        raise SetoutError(
            Reason.OFF_FACE, "The opening reaches past its edge, and only a single rectangle can be trimmed to fit"
        )
    return whole.having(size=_tidy(high - low), offset=_tidy(low))


def _scale(member: Member, aperture: Aperture) -> float:
    return 1 / float(np.linalg.norm(member.inverse @ aperture.axes[2]))


def _tidy(values: Sequence[float] | Array) -> list[float]:
    return [round(float(value), 7) + 0.0 for value in values]


def _link(aperture: Aperture) -> str:
    return f"{zlib.crc32(np.append(aperture.centre, aperture.size).round(6).tobytes()):08x}"
