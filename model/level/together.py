"""One edit of one block, done to others too; and which blocks hang together."""

from collections.abc import Sequence

import numpy as np

from .. import rotations
from ..commands import Reshape, SetBlock
from ..geometry.arrays import components, overlapping_boxes
from ..geometry.planes import Plane
from ..geometry.tolerances import SQUARE
from ..solids import Block, Face, Feature, Roof, Solid, add_feature, edits, limits
from ..vectors import vec3
from .members import TOUCH, Member, Plan


def plane_of(member: Member, face: Face) -> Plane:
    return Plane(vec3(member.placement.to_world(face.inner_point)), vec3(member.world_normal(face.normal)))


def side_plane(member: Member, side: str) -> Plane:
    """Of a side of the box that is shown, or of a face of the base shape."""
    if len(side) != 2 or side[0] not in "+-" or side[1].upper() not in "XYZ":
        return plane_of(member, member.intact.shape.solid().face(side))
    normal = np.identity(3)["XYZ".index(side[1].upper())] * (1 if side[0] == "+" else -1)
    return Plane(
        vec3(member.placement.to_world(member.solid.bounds[side[0] == "+"])), vec3(member.world_normal(normal))
    )


def sides_moved(members: Sequence[Member], plane: Plane, amount: float) -> Plan:
    """Each side that lies in the plane and looks the same way moves outward by a world length."""
    plan: Plan = []
    for member in (each for each in members if each.block):
        local = member.local_plane(plane)
        with member.editing() as block:
            is_outermost = abs(local.heights(member.corners).max()) < TOUCH
            if local.axis is not None and is_outermost and "points" not in block.shape.values:
                names = ["-+"[local.normal[local.axis] > 0] + "XYZ"[local.axis]]
            else:
                names = [face.name for face in _faces_in(block.shape.solid(), local)]
            shape, shift = block.shape, np.zeros(3)
            for name in names:
                shape, step = shape.with_side_moved(name, _own_length(member, plane, amount))
                shift += step
            if names:
                plan.append(
                    (
                        member.id,
                        Reshape.shifted(edits.reshaped(block, shape, shift, follow=True), member.placement, shift),
                    )
                )
    return plan


def with_feature_alike(lead: Member, feature: Feature, members: Sequence[Member]) -> Plan:
    """The lead's new feature on each member: on its faces in the same plane, or on all of it if it has no face."""
    plane = (
        None
        if feature.face is None or not members
        else plane_of(lead, feature.face_on(lead.solid) or lead.solid.faces[0])
    )
    plan: Plan = []
    for member in (each for each in members if each.block and each.id != lead.id):
        with member.editing() as block:
            names = [face.name for face in _faces_in(member.solid, member.local_plane(plane))] if plane else []
            changed: Block = block if plane else add_feature(block, _with_own_gables(lead, feature, member))
            for name in names:
                changed = add_feature(changed, feature.having(face=name))
            if changed is not block:
                plan.append((member.id, SetBlock(changed)))
    return plan


def joined_to(lead: Member, members: Sequence[Member]) -> list[Member]:
    """The blocks and copies that touch the lead, those that touch them, and so on; and whatever stands in any."""
    members = [lead, *(member for member in members if member.id != lead.id)]
    # Along the lead's own axes, the boxes of a turned building are still tight.
    axes = rotations.to_matrix(lead.placement.orientation)
    # Only its origin counts of another object, or a plain mesh for the ground would join the whole town.
    own = (None if member.block or member.trouble or member.is_copy else np.zeros((1, 3)) for member in members)
    corners = [
        member.seen_from(lead.placement.position, each) @ axes for member, each in zip(members, own, strict=True)
    ]
    low, high = np.array([each.min(axis=0) for each in corners]), np.array([each.max(axis=0) for each in corners])
    groups = components(len(members), *overlapping_boxes(low - limits.MIN_SIZE, high + limits.MIN_SIZE, low, high))
    return [member for member, group in zip(members, groups.tolist(), strict=True) if group == 0]


def _with_own_gables(lead: Member, feature: Feature, member: Member) -> Feature:
    """Another block's roof is upright over its faces in the planes of the lead's gables."""
    if not isinstance(feature, Roof):
        return feature
    planes = (member.local_plane(plane_of(lead, face)) for face in feature.walls_on(lead.solid))
    return feature.having(gables=[face.name for plane in planes for face in _faces_in(member.solid, plane)])


def _faces_in(solid: Solid, plane: Plane) -> list[Face]:
    alike = np.abs(solid.topology.normals - plane.normal).max(axis=1) < 10 * SQUARE
    faces = (solid.faces[index] for index in np.flatnonzero(alike).tolist())
    return [face for face in faces if abs(plane.heights(face.points[0])) < TOUCH]


def _own_length(member: Member, plane: Plane, length: float) -> float:
    return limits.tidy(length * float(np.linalg.norm(member.inverse @ plane.normal)))
