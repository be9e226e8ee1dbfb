"""What stands on a storey's floors goes with them."""

from collections.abc import Hashable, Iterator, Mapping, Sequence

import numpy as np

from ..commands import SetFrame, moved
from ..geometry.arrays import overlapping_boxes
from ..solids import Storey, limits
from ..solids.shapes.storey.questions import wall_at
from ..vectors import ZERO, Array
from .members import Member, Plan
from .stacks import storey_in


def has_levels(*storeys: Storey) -> bool:
    return any(room.level for storey in storeys for room in storey.rooms)


def carried(
    members: Sequence[Member],
    loose: Sequence[Member],
    shapes: Mapping[Hashable, Storey],
    lifts: Mapping[Hashable, Array],
) -> Plan:
    """The moves of the `loose` ones, when storeys get these new shapes and are lifted with all that hangs from them."""
    steps: dict[Hashable, Array] = {}
    contents = [member for member in loose if not storey_in(member.block)]
    for lead in members if contents else ():
        if old := storey_in(lead.block):
            lift = sum((lifts[id] for id in (lead.id, *lead.ancestors) if id in lifts), np.zeros(3))
            if lift.any():
                steps[lead.id] = lift
            if lift.any() or lead.id in shapes:
                within = [member for member in contents if member.id not in lead.ancestors]
                for member, rise in _rises(lead, old, shapes.get(lead.id, old), within) if within else ():
                    if rise or lift.any():
                        steps[member.id] = lift + lead.placement.linear[:, 2] * rise
    plan: Plan = []
    for member in (each for each in contents if each.id in steps):
        inherited = next((steps[id] for id in member.ancestors if id in steps), ZERO)
        if (own := steps[member.id] - inherited).any():
            plan.append((member.id, SetFrame(moved(member.placement, own))))
    return plan


def _rises(lead: Member, old: Storey, new: Storey, members: Sequence[Member]) -> Iterator[tuple[Member, float]]:
    """All that is in the storey or on it, and how far each goes with a floor, or with what stands on one."""
    corners = [member.seen_from(lead.placement.position) @ lead.inverse.T for member in members]
    low, high = np.array([each.min(axis=0) for each in corners]), np.array([each.max(axis=0) for each in corners])
    middles = [complex(x, y) for x, y, _ in ((low + high) / 2).tolist()]
    # A marker or a prop is put down by eye.
    margin = max(old.reach, limits.MIN_SIZE)
    rises: dict[int, float] = {}
    inside, on_floors = set(), set()
    for index, (was, now) in enumerate(zip(old.plan.spaces_at(middles), new.plan.spaces_at(middles), strict=True)):
        if was is None:
            if -margin <= low[index, 2] <= old.top + margin and wall_at(old, middles[index]) is not None:
                inside.add(index)
            continue
        before = old.fabric.settings[was]
        ceiling = old.fabric.ceiling_of(before)
        if before.level - margin <= low[index, 2] <= ceiling + old.slab + margin:
            inside.add(index)
        after = before if now is None else new.fabric.settings[now]
        if before.floor and after.floor and high[index, 2] < ceiling + margin:
            on_floors.add(index)
            if abs(low[index, 2] - before.level) <= margin and after.level != before.level:
                rises[index] = after.level - before.level
    upper, lower = overlapping_boxes(low - np.array((0, 0, margin)), high, low, high + np.array((0, 0, margin)))
    for above, below in sorted(zip(upper.tolist(), lower.tolist(), strict=True), key=lambda pair: low[pair[0], 2]):
        if below in rises and above in on_floors and abs(low[above, 2] - high[below, 2]) <= margin:
            rises.setdefault(above, rises[below])
    return ((members[index], rises.get(index, 0.0)) for index in sorted(inside))
