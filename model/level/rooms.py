"""The space inside a block, and whether two rooms claim the same."""

from types import UnionType
from typing import NamedTuple

import numpy as np

from ..frames import Placement
from ..geometry.arrays import tolerance_for
from ..geometry.rays import box_corners
from ..solids import Block, Hollow, Opening, Solid, Storey, build, limits
from ..solids.features.drift import maker
from ..solids.kernel import manifold
from ..solids.kernel.manifold import Soup
from ..vectors import Array
from .members import Member
from .remains import cuts_of

# In metres. Anything hollow that is smaller is a duct or a tub.
_LOWEST, _NARROWEST = 2.0, 1.0
# A room that has no more of its space than this outside another stands in that one, as a booth does in a hall.
_SHARE_OUTSIDE = 0.01


class Interior(NamedTuple):
    cavity: Soup
    # The cavity with its walls, floor and ceiling.
    envelope: Soup


def is_room(member: Member, metre: float) -> bool:
    block = member.block
    if block is None or not (_hollows(block) or (isinstance(block.shape, Storey) and block.shape.rooms)):
        return False
    size = np.ptp(member.seen_from(member.placement.position), axis=0)
    return bool(size[2] >= _LOWEST * metre and size[:2].max() >= _NARROWEST * metre)


def cavity_bounds(block: Block) -> Array | None:
    if own := block.shape.interior():
        points = own[0].vertices
    elif ids := _hollows(block):
        points = np.concatenate(
            [np.empty((0, 3)), *(face.points for face in build(block).solid.faces if maker(face) in ids)]
        )
    else:
        return None
    return np.array((points.min(axis=0), points.max(axis=0))) if len(points) else None


def interior_of(block: Block) -> Interior | None:
    if own := block.shape.interior():
        if not (cutters := [cutter for _, cutter in cuts_of(block)]):
            return Interior(*own)
        left = Interior(*(manifold.soup(manifold.subtract(_body(each), *cutters)) for each in own))
        return left if len(left.cavity.triangles) else None
    if not _hollows(block):
        return None
    walls, envelope = (_soup(_without(block, kinds)) for kinds in (Opening, Opening | Hollow))
    cavity = manifold.soup(manifold.subtract(_body(envelope), _body(walls)))
    return Interior(cavity, envelope) if len(cavity.triangles) else None


def may_overlap(cavity: Array, placement: Placement, bounds: Array, other: Placement) -> bool:
    """By the box of one's cavity and that of the other block, along the axes of both. It takes no boolean."""
    boxes = (cavity, placement), (bounds, other)
    for (own, frame), (box, seen) in (boxes, boxes[::-1]):
        corners = (box_corners(*box) @ seen.linear.T + frame.offset_to(seen)) @ np.linalg.pinv(frame.linear).T
        if (np.minimum(own[1], corners.max(axis=0)) - np.maximum(own[0], corners.min(axis=0)) < limits.MIN_SIZE).any():
            return False
    return True


def overlap(a: Interior, at: Placement, b: Interior, other: Placement) -> bool:
    """Whether the second, walls and all, reaches into the first's space, with neither standing in the other."""
    cavity, envelope = (_body(_moved(each, at.linear, np.zeros(3))) for each in a)
    its_cavity, its_envelope = (_body(_moved(each, other.linear, at.offset_to(other))) for each in b)
    shared = manifold.intersect(cavity, its_envelope)
    if shared.volume() <= limits.MIN_SIZE / 2 * shared.surface_area():
        return False
    within = shared.volume() / cavity.volume(), manifold.intersect(its_cavity, envelope).volume() / its_cavity.volume()
    return bool(max(within) < 1 - _SHARE_OUTSIDE)


def _hollows(block: Block) -> set[int]:
    return {feature.id for feature in block.features if isinstance(feature, Hollow) and not feature.muted}


def _without(block: Block, kinds: type | UnionType) -> Solid:
    features = tuple(feature for feature in block.features if not isinstance(feature, kinds))
    return build(Block(block.shape, features, block.next_id)).solid


def _soup(solid: Solid) -> Soup:
    return Soup(solid.vertices, *solid.triangulation)


def _moved(soup: Soup, linear: Array, offset: Array) -> Soup:
    winding = -1 if np.linalg.det(linear) < 0 else 1
    return Soup(soup.vertices @ linear.T + offset, soup.triangles[:, ::winding], soup.labels)


def _body(soup: Soup) -> manifold.Body:
    return manifold.body(soup, tolerance_for(soup.vertices))
