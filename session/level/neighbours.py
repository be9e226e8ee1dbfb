"""The other blocks that a feature changes: those that an opening goes on through, or the selection."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...model.commands import SetBlock
from ...model.errors import SetoutError
from ...model.level import links, through, together
from ...model.level.members import Member, Plan, among
from ...model.solids import Block, Feature, Opening
from ..operation import OpenOperation
from ..options import Options
from ..pick_index import PickIndex
from ..world import Undoable, World
from . import outlines, reach
from .reach import Reach

# Each costs the preview as much as the active block does. Applying takes them all.
_MOST_PREVIEWED = 12


class Neighbours:
    def __init__(self, world: World, id: int, options: Options) -> None:
        self._world, self._id, self.options = world, id, options
        # The others' new edges, from the active block's position, or why they cannot follow.
        self.edges = outlines.NO_EDGES
        self.problem: str | None = None
        self._previewed: object = None
        # Kept, because each preview would have it read again.
        self._index: PickIndex | None = None

    def write(self, block: Block, feature: Feature, journal: Undoable | None = None) -> list[str]:
        """`block` is the active one's, with the feature applied. Returns what the user should be told."""
        self._index = None
        plan, whom = self._plan(block, feature)
        self._world.apply(plan, journal=journal)
        return whom.notices

    def preview(self, operation: OpenOperation) -> None:
        feature, baseline, options = operation.feature, operation.baseline, self.options
        key = (feature, operation.placed, options.affect, options.through_neighbours, self._world.selected())
        if key == self._previewed:
            return
        self._previewed, self.edges, self.problem = key, outlines.NO_EDGES, None
        if not (operation.placed and (operation.changes_solid or feature.id)):
            return
        index = baseline.index_of(feature.id) if feature.id else len(baseline.features)
        block = baseline.with_feature(feature.having(id=feature.id or baseline.next_id), index)
        (lead,) = self._world.members([self._id])
        try:
            (_, *plan), (others, _) = self._plan(block, feature, _MOST_PREVIEWED)
            if isinstance(feature, Opening) and feature.link:
                others = self._around({self._id, *(id for id, _ in plan)}).members
                plan += links.kept_in_step(lead, replace(lead, block=block), among(others))
        except SetoutError as error:
            self.problem = str(error)
        else:
            self.edges = outlines.of_changes(plan, others, lead.placement.position)

    def _plan(self, block: Block, feature: Feature, most: int | None = None) -> tuple[Plan, Reach]:
        """The active block's command comes first."""
        world, own = self._world, (self._id, SetBlock(block))
        if isinstance(feature, Opening):
            if self.options.through_neighbours and feature.amount is None:
                return self._through(block, feature.id or block.features[-1].id)
        elif self.options.affect == "SELECTION" and not feature.id:
            whom = reach.of(world, sorted(world.selected() - {self._id})[:most])
            return [own, *together.with_feature_alike(world.members([self._id])[0], feature, whom.members)], whom
        return [own], Reach(())

    def _around(self, ids: set[Any]) -> Reach:
        self._index = self._index or self._world.pick_index()
        return reach.of(self._world, sorted((self._index.extents.touching(ids) | ids) - {self._id}))

    def _through(self, block: Block, feature_id: int) -> tuple[Plan, Reach]:
        """Only what touches a block that is cut is read, and then what touches those."""
        (lead,), cut = self._world.members([self._id]), {self._id}
        while True:
            whom = self._around(cut)
            if not (whom.members or whom.left):
                return [(self._id, SetBlock(block))], whom
            try:
                plan = through.continued(lead, block, feature_id, whom.members)
            except SetoutError as error:
                raise SetoutError(error.reason, f"{error}. Turn off Through Neighbours to cut one block") from None
            if cut >= (ids := {id for id, _ in plan}):
                return plan, Reach(whom.members, _in_the_way(lead, block, feature_id, whom))
            cut |= ids


def _in_the_way(lead: Member, block: Block, feature_id: int, whom: Reach) -> Sequence[Member]:
    if not whom.left:
        return ()
    try:
        cut = {id for id, _ in through.continued(lead, block, feature_id, [*whom.members, *whom.left])}
    except SetoutError:
        return whom.left
    return [member for member in whom.left if member.id in cut]
