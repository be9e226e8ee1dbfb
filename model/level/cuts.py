"""Splitting a block along a plane, and carving blocks with another."""

from collections.abc import Sequence

import numpy as np

from ..commands import Command, Copy, Reshape, SetBlock, Unshare
from ..errors import Reason, SetoutError
from ..geometry.planes import Plane
from ..geometry.tolerances import FAR_ROUNDING
from ..solids import Carve, Split, add_feature, limits
from ..solids.parameters import one_of
from ..vectors import vec3
from .members import Member, Plan, check_some

KEEPS = ("BOTH", "FRONT", "BACK")


def is_crossed(member: Member, plane: Plane) -> bool:
    heights = member.seen_from(plane.point) @ plane.normal
    return bool(heights.min() < -limits.NEAR_MISS and heights.max() > limits.NEAR_MISS)


def split(member: Member, plane: Plane, keep: str) -> Plan:
    """The front is the side that the normal points to. With both, the block is the front and its copy the back."""
    keep, (point, normal) = one_of(keep, KEEPS, "keep"), member.local_plane(plane)
    with member.editing() as block:
        if not is_crossed(member, plane):
            raise SetoutError(Reason.OFF_FACE, "The plane misses it")
        # Any point of the plane will do, and one far from the block would cost digits.
        point = vec3(map(limits.tidy, np.multiply(normal, np.dot(point, normal)).tolist()))
        sides = {"FRONT": [-1], "BACK": [1]}.get(keep, [-1, 1])
        own, *other = (add_feature(block, Split(point, vec3(np.multiply(normal, side) + 0.0))) for side in sides)
    # A twin would get one part without the other.
    alone = [Unshare()] if other and member.shared else []
    changes: tuple[Command, ...] = (
        *alone,
        SetBlock(own),
        *(Copy(Reshape(each, member.placement.frame)) for each in other),
    )
    return [(member.id, change) for change in changes]


def carve(members: Sequence[Member], cutter: Member) -> Plan:
    """Blocks that the cutter does not reach are left alone, but it has to reach one."""
    members = [member for member in members if member.id != cutter.id]
    check_some(members)
    plan: Plan = []
    for member in members:
        points = cutter.seen_from(member.placement.position, cutter.solid.vertices) @ member.inverse.T
        low, high = member.solid.bounds
        if (points.max(axis=0) <= low).any() or (points.min(axis=0) >= high).any():
            continue
        mirrored = np.linalg.det(member.inverse @ cutter.placement.linear) < 0
        try:
            with member.editing() as block:
                plan.append(
                    (member.id, SetBlock(add_feature(block, Carve.of(cutter.solid, _rounded(points), mirrored))))
                )
        except SetoutError as error:
            if error.reason is not Reason.OFF_FACE:
                raise
    if not plan:
        raise SetoutError(
            Reason.OFF_FACE,
            f"'{cutter.name}' does not reach into '{members[0].name}'{' or the others' * (len(members) > 1)}",
        )
    return plan


def _rounded(points: np.ndarray) -> np.ndarray:
    """Without what two true positions have been rounded by, so that faces which were flush still are."""
    return np.where(np.abs(points.round(6) - points) < FAR_ROUNDING, points.round(6), points)
