"""A run of changes that can be taken back."""

from collections.abc import Sequence

from ..model.level.members import Member
from .world import Change, World


class Revertible:
    def __init__(self, world: World, subjects: Sequence[Member]) -> None:
        self._world, self._originals, self._journal = world, subjects, world.journal()

    def apply(self, changes: Sequence[Change], *, yielding: bool = False) -> None:
        self._world.apply(changes, yielding=yielding, journal=self._journal)

    @property
    def changed(self) -> bool:
        for original in self._originals:
            now = self._world.subject(original.id)
            if now and (now.placement.frame, now.block) != (original.placement.frame, original.block):
                return True
        return False

    def revert(self) -> None:
        self._journal.revert()
