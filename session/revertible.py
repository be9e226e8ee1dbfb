"""A run of changes that can be taken back."""

from collections.abc import Sequence

from ..model.commands import SetBlock
from .world import Change, Subject, World


class Revertible:
    def __init__(self, world: World, subjects: Sequence[Subject]) -> None:
        self._world = world
        self._originals = [(subject, world.snapshot(subject.id)) for subject in subjects]
        self._written = self._reshaped = False

    def apply(self, changes: Sequence[Change], *, yielding: bool = False) -> None:
        self._world.apply(changes, yielding=yielding)
        self._written = True
        self._reshaped |= any(isinstance(command, SetBlock) for _, command in changes)

    @property
    def changed(self) -> bool:
        for original, _ in self._originals:
            now = self._world.subject(original.id)
            if now and (now.placement.frame, now.block) != (original.placement.frame, original.block):
                return True
        return False

    def revert(self) -> None:
        if not self._written:
            return
        for original, snapshot in self._originals:
            self._world.restore(original.id, snapshot)
            if self._reshaped and original.block and self._world.subject(original.id):
                self._world.apply([(original.id, SetBlock(original.block))])
        self._written = self._reshaped = False
