"""Stretch: what lies beyond a plane moves, and what the plane crosses grows."""

from collections.abc import Hashable, Sequence

import numpy as np

from ..commands import Reshape, SetBlock, SetFrame, moved
from ..errors import Reason, SetoutError
from ..geometry.planes import Plane
from ..geometry.tolerances import SQUARE
from ..solids import Block, build
from ..solids.edits import with_carried
from ..solids.features.drift import Carry
from ..vectors import ZERO, Array, unit, vec3
from .members import TOUCH, Member, Plan, check_follows, check_some


def stretch(members: Sequence[Member], plane: Plane, amount: float) -> Plan:
    check_some(members)
    step = amount * np.array(plane.normal)
    spans = {member.id: _span(member.seen_from(plane.point) @ plane.normal) for member in members}
    if all(span == "BEHIND" for span in spans.values()):
        whom = f"'{members[0].name}'" + (f" and the {len(members) - 1} others" if len(members) > 1 else "")
        raise SetoutError(Reason.BAD_VALUE, f"The plane misses {whom}: nothing crosses it or lies beyond it")
    plan: Plan = []
    for member in members if amount else ():
        carried = step * _is_carried(member, spans)
        if spans[member.id] == "CROSSED":
            block, shift = _grown(member, plane, amount)
            plan.append((member.id, Reshape(block, moved(member.placement, member.placement.linear @ shift - carried))))
        elif (own := step * (spans[member.id] == "BEYOND") - carried).any():
            plan.append((member.id, SetFrame(moved(member.placement, own))))
        if member.shared and spans[member.id] != "CROSSED":
            # Said outright, so that a twin which has to grow is refused.
            plan.append((member.id, SetBlock(member.intact)))
    return plan


def _span(heights: Array) -> str:
    """An origin in the plane stays, and so does a block that ends there."""
    return "BEHIND" if heights.max() <= TOUCH else "BEYOND" if heights.min() >= -TOUCH else "CROSSED"


def _is_carried(member: Member, spans: dict[Hashable, str]) -> bool:
    return next((spans[id] == "BEYOND" for id in member.ancestors if id in spans), False)


def _grown(member: Member, world_plane: Plane, world_amount: float) -> tuple[Block, Array]:
    plane, way = member.local_plane(world_plane), member.inverse @ world_plane.normal
    with member.editing() as block:
        if np.abs(unit(way) - plane.normal).max() > 10 * SQUARE:
            raise SetoutError(Reason.BAD_VALUE, "It is scaled unevenly, and cannot be stretched at an angle")
        amount = float(f"{world_amount * np.linalg.norm(way):.14g}")
        # The plane may cross only what a feature has added.
        span = _span(plane.heights(block.shape.solid().vertices))
        shape, shift = block.shape, vec3(np.multiply(plane.normal, amount)) if span == "BEYOND" else ZERO
        if span == "CROSSED":
            shape, shift = shape.stretched(plane, amount)
        grown = check_follows(block, with_carried(block, shape, Carry(shift, None, plane, amount)))
        solid = build(grown).solid
        if (
            amount < 0
            and shape.values.get("steps") == block.shape.values.get("steps")
            and len(solid.faces) != len(member.solid.faces)
        ):
            raise SetoutError(Reason.TOO_LARGE, "That would push its features into each other")
        if (
            span != "CROSSED"
            and abs(np.ptp(solid.vertices @ plane.normal) - np.ptp(member.corners @ plane.normal))
            < abs(amount) * SQUARE
        ):
            raise SetoutError(Reason.BAD_VALUE, "The plane crosses a part of it that cannot grow that way")
    return grown, np.array(shift)
