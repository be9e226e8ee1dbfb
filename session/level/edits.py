"""Making each level edit. A gesture ends in one of these, and so does its operator when it is adjusted or repeated."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...model.commands import Remove
from ...model.errors import Reason, SetoutError
from ...model.geometry.planes import Plane
from ...model.level import copies, cuts
from ...model.level import stretch as stretching
from ...model.level.members import Member, Plan
from ...model.level.together import joined_to, side_plane, sides_moved
from ...model.solids import Block, Opening, add_feature, limits
from ...model.vectors import AXIS_NAMES, Vec2
from ..reshaping import reshape
from ..snapping import decimal_sum
from ..state import State
from . import reach
from .neighbours import Neighbours
from .reach import Reach


def stretch(state: State, whom: Reach, plane: Plane, amount: float) -> None:
    plan, warnings = stretching.stretch(whom.checked(), plane, limits.coordinate(amount, "The amount"), state.metre)
    _write(state, plan, whom.where(lambda member: (member.seen_from(plane.point) @ plane.normal).max() > 0))
    state.notices += warnings


def mirror(state: State, whom: Reach, plane: Plane, *, copy: bool) -> None:
    if made := _write(state, copies.reflect(whom.checked(), plane, copy=copy), whom):
        state.world.select(made, made[0])


def opening_numbered(state: State, id: int) -> Opening:
    """Of the active block. An id of 0 is its last."""
    for feature in reversed(state.primary_block()[1].features):
        if isinstance(feature, Opening) and id in (0, feature.id):
            return feature
    raise SetoutError(Reason.NO_SUCH_FEATURE, f"The active block has no opening {id or 'to repeat'}")


def repeat_opening(state: State, neighbours: Neighbours, id: int, count: int, delta: Vec2) -> None:
    """Copies, `delta` apart along the face."""
    source, journal = opening_numbered(state, id), state.world.journal()
    if not any(delta):
        raise SetoutError(Reason.BAD_VALUE, "With no distance, the copies would all be in one place")
    notices, copy = [], source.having(id=0, link="")
    try:
        for _ in range(limits.whole_number(count, 1, limits.MAX_ROW, "The count")):
            copy = copy.edited(offset=tuple(map(decimal_sum, copy.offset, delta)))
            notices += neighbours.write(add_feature(state.primary_block()[1], copy), copy, journal)
    except SetoutError:
        journal.revert()
        raise
    state.notices += dict.fromkeys(notices)


def resized(subject: Member, others: Sequence[Member], side: str, length: float) -> tuple[Block, Plan]:
    """A side such as "+X" moves until the block has this length, and so do the others' sides in its plane."""
    assert subject.block is not None
    shape, axis = subject.block.shape, AXIS_NAMES.index(side[1])
    block, plan = reshape(subject, *shape.resized_from(axis, side[0] == "+", length))
    if not others:
        return block, plan
    amount = (length - shape.size[axis]) * float(np.linalg.norm(subject.placement.linear[:, axis]))
    return block, [*plan, *sides_moved(others, side_plane(subject, side), amount)]


def crossed(whom: Reach, plane: Plane) -> Reach:
    return whom.where(lambda member: (member.block or member.trouble) and cuts.is_crossed(member, plane))


def split(state: State, whom: Reach, plane: Plane, keep: str) -> None:
    # With none crossed, the first one's refusal says so.
    members = crossed(whom, plane).members or whom.checked()[:1]
    plan = [change for member in members for change in cuts.split(member, plane, keep)]
    ids = [*Reach(members).ids, *_write(state, plan, crossed(whom, plane))]
    state.world.select(ids, ids[0])


def carving(state: State) -> tuple[Member, Reach, Plan]:
    """The active block cuts the other selected ones or, if it is selected alone, all that it reaches."""
    world, primary = state.world, state.world.primary()
    if primary is None:
        raise SetoutError(Reason.NOT_A_BLOCK, "Select the block to carve with")
    (cutter,) = world.members([primary.id])
    others = world.selected() - {primary.id} or world.pick_index().extents.touching([primary.id])
    whom = reach.of(world, sorted(others)).where(lambda member: member.block or member.trouble)
    whom = Reach(whom.members, [member for member in whom.left if len(joined_to(cutter, [member])) > 1])
    if not (whom.members or whom.left):
        raise SetoutError(Reason.OFF_FACE, f"'{cutter.name}' does not reach into another block")
    return cutter, whom, cuts.carve(whom.checked(), cutter)


def carve(state: State, *, keep_cutter: bool) -> None:
    cutter, whom, plan = carving(state)
    id: Any = cutter.id
    if keep_cutter or state.world.is_locked(id):
        _write(state, plan, whom)
    else:
        _write(state, [*plan, (id, Remove())], whom)
        state.world.select([each for each, _ in plan], plan[0][0])


def _write(state: State, plan: Plan, whom: Reach) -> list[int]:
    made = state.world.apply(plan)
    state.notices += whom.notices
    return made
