"""Cutting one opening through every block of a wall."""

import zlib
from collections.abc import Sequence

import numpy as np

from ..commands import SetBlock
from ..errors import Reason, SetoutError
from ..geometry.arrays import face_axes
from ..geometry.planes import Plane
from ..geometry.tolerances import NOTICEABLE
from ..solids import Block, Opening, Stairs, Wedge, add_feature, build
from ..solids.kernel import manifold
from ..solids.replay import build_first
from ..vectors import Array, Vec2, cross, unit
from .apertures import GAP, Aperture, Part, faces_met, in_layers, parts_in
from .clearance import Obstacle, Tunnel
from .members import Around, Member, Plan


def cut_through(around: Around, plane: Plane, size: Vec2) -> Plan:
    """Through the wall that the plane's point lies in or on, or else the first one along its normal."""
    like, centre, back = Opening("", size), np.array(plane.point), -np.array(plane.normal)
    reach = max(like.size)
    # The search widens from the centre, so that its cost does not depend on what lies further off.
    while True:
        members, is_all = around(centre + np.outer((-reach, reach), back), float(np.hypot(*like.size)) / 2)
        blocks = [member for member in members if member.block]
        aperture = Aperture(centre, _axes(blocks, centre, back, like), np.array(like.size), like)
        blocks = [member for member in blocks if not _leads_up_through(member, aperture)] or blocks
        walls = in_layers((part for member in blocks for part in parts_in(member, aperture)), aperture)
        wall = next((each for each in walls if _span(each, aperture)[1] > -GAP), None)
        if is_all or (wall and np.abs(_span(wall, aperture)).max() < reach - GAP):
            break
        reach *= 4
    if wall is None:
        whom = f"'{members[0].name}'{' or the others' * (len(members) > 1)}" if members else "the blocks"
        raise SetoutError(Reason.OFF_FACE, f"The opening meets no face of {whom}")
    parts = _chosen(wall)
    cut = with_parts(parts, link_for(aperture) if len(parts) > 1 else "")
    _check_whole(aperture, parts, cut)
    return [(member.id, SetBlock(block)) for member, block in cut.items()]


def continued(member: Member, block: Block, feature_id: int, others: Sequence[Member]) -> Plan:
    """The member's new block, and a part of its opening in each of the others that touches the wall."""
    index = block.index_of(feature_id)
    opening = block.features[index]
    if not isinstance(opening, Opening) or opening.muted or opening.amount is not None:
        return [(member.id, SetBlock(block))]
    own = Part.of(member, opening, build_first(block, index).solid)
    uncut = (
        other
        for other in others
        if other.block and other.id != member.id and not (opening.link and opening.link in links_of(other.block))
    )
    met = (part for other in uncut if not _leads_up_through(other, own.at) for part in parts_in(other, own.at))
    walls = in_layers([own, *met], own.at)
    wall = [part for part in next(each for each in walls if any(part is own for part in each)) if part is not own]
    link = opening.link or (link_for(own.at) if wall else "")
    blocks = {member: block.with_feature(opening.having(link=link), index)} | with_parts(_chosen(wall), link)
    return [(each.id, SetBlock(new)) for each, new in blocks.items()]


def links_of(block: Block) -> set[str]:
    return {feature.link for feature in block.features if isinstance(feature, Opening) and feature.link}


def link_for(aperture: Aperture) -> str:
    return f"{zlib.crc32(np.append(aperture.centre, aperture.size).round(6).tobytes()):08x}"


def with_parts(parts: Sequence[Part], link: str) -> dict[Member, Block]:
    blocks = {}
    for part in parts:
        with part.member.editing() as block:
            if part.refusal:
                raise SetoutError(Reason.BAD_VALUE, part.refusal)
            blocks[part.member] = add_feature(block, part.opening.having(link=link))
    return blocks


def _leads_up_through(member: Member, aperture: Aperture) -> bool:
    """Stairs and ramps reach into their well, which is cut for them and not through them."""
    return isinstance(member.intact.shape, Stairs | Wedge) and abs(aperture.axes[2, 2]) > 1 - NOTICEABLE


def _chosen(wall: list[Part]) -> list[Part]:
    """Each block's largest."""
    return [
        max((part for part in wall if part.member is member), key=lambda part: round(float(np.prod(part.at.size)), 6))
        for member in dict.fromkeys(part.member for part in wall)
    ]


def _span(wall: Sequence[Part], aperture: Aperture) -> tuple[float, float]:
    spans = [part.span(aperture) for part in wall]
    return min(near for near, _ in spans), max(far for _, far in spans)


def _axes(blocks: Sequence[Member], centre: Array, back: Array, like: Opening) -> Array:
    """A hole in a floor is square to the building, whichever way that is turned."""
    axes = np.vstack((face_axes(back[None])[0], back))
    if abs(back[2]) > 1 - NOTICEABLE:
        line = Aperture(centre, axes, np.full(2, 4 * GAP), like)
        hosts = [each for each in blocks if any(faces_met(each, line))]
        if host := min(hosts, key=lambda each: np.abs(each.seen_from(centre) @ back).min(), default=None):
            north = max(host.placement.directions.T[[1, 0, 2]], key=lambda way: abs(way @ back) < 0.5)
            up = unit(cross(back, cross(north, back)))
            return np.array((cross(up, back), up, back))
    return axes


def _check_whole(aperture: Aperture, parts: Sequence[Part], cut: dict[Member, Block]) -> None:
    """Parts may be trimmed to their blocks, as long as the opening that they make together is not."""
    near, far = _span(parts, aperture)
    tunnel = Tunnel(aperture.centre, aperture.axes, aperture.like.size, near + GAP / 4, far - GAP / 4)
    edges = np.array([aperture.edges_of(part.at.corners) for part in parts])
    if np.abs(edges - np.outer((-0.5, 0.5), aperture.size)).max() < GAP:
        return
    solids = ((member, build(block).solid) for member, block in cut.items())
    made = manifold.region([np.array((low, (high[0], low[1]), high, (low[0], high[1]))) for low, high in edges])
    made ^= tunnel.clear_of(*(Obstacle(each.placement.to_world(own.vertices), own.triangles) for each, own in solids))
    if made.area() < np.prod(aperture.size) - tunnel.sliver:
        left, bottom, right, top = made.bounds()
        name = parts[int(np.prod(edges[:, 1] - edges[:, 0], axis=1).argmin())].member.name
        asked, fits = "{:g} by {:g}".format(*aperture.size), f"{right - left:.6g} by {top - bottom:.6g}"
        whole_sides = np.allclose((right - left, top - bottom), aperture.size, atol=GAP)
        why = "a corner of it would be missing" if whole_sides else f"only {fits} of it would be cut"
        raise SetoutError(Reason.OFF_FACE, f"An opening of {asked} does not fit there in '{name}': {why}")
