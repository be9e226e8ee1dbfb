"""What stands on a storey's floors goes with them."""

from collections.abc import Callable, Sequence

import numpy as np

from ..commands import SetFrame, moved
from ..geometry.arrays import overlapping_boxes
from ..solids import Storey, limits
from .members import Member, Plan


def carried_by_floors(lead: Member, new: Storey, others: Callable[[], Sequence[Member]]) -> Plan:
    """The moves of all that stands on a floor whose level changes, and of what stands on that.

    `others` is only called if some floor is not at the storey's own level.
    """
    old = lead.intact.shape
    if not isinstance(old, Storey) or not any(room.level for room in (*old.rooms, *new.rooms)):
        return []
    members = [member for member in others() if member.id != lead.id and member.id not in lead.ancestors]
    if not members:
        return []
    corners = [member.seen_from(lead.placement.position) @ lead.inverse.T for member in members]
    low, high = np.array([each.min(axis=0) for each in corners]), np.array([each.max(axis=0) for each in corners])
    middles = [complex(x, y) for x, y, _ in ((low + high) / 2).tolist()]
    # A marker or a prop is put down by eye.
    margin = max(old.reach, limits.MIN_SIZE)
    rises: dict[int, float] = {}
    inside = {}
    for index, (was, now) in enumerate(zip(old.plan.spaces_at(middles), new.plan.spaces_at(middles), strict=True)):
        if was is not None and now is not None:
            before, after = old.fabric.settings[was], new.fabric.settings[now]
            if before.floor and after.floor and high[index, 2] < old.fabric.ceiling_of(before) + margin:
                inside[index] = after.level - before.level
                if abs(low[index, 2] - before.level) <= margin and inside[index]:
                    rises[index] = inside[index]
    upper, lower = overlapping_boxes(low - np.array((0, 0, margin)), high, low, high + np.array((0, 0, margin)))
    for above, below in sorted(zip(upper.tolist(), lower.tolist(), strict=True), key=lambda pair: low[pair[0], 2]):
        if below in rises and above in inside and abs(low[above, 2] - high[below, 2]) <= margin:
            rises.setdefault(above, rises[below])
    steps = {members[index].id: lead.placement.linear[:, 2] * rise for index, rise in rises.items()}
    plan: Plan = []
    for member in (each for each in members if each.id in steps):
        carried = next((steps[id] for id in member.ancestors if id in steps), 0.0)
        if (own := steps[member.id] - carried).any():
            plan.append((member.id, SetFrame(moved(member.placement, own))))
    return plan
