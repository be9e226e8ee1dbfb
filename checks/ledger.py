"""The level's problems, for a script all at once, and for the sidebar kept up to date from what changes."""

from collections.abc import Collection, Iterator

from ..model.level.members import Member
from ..model.level.studies import replaying
from ..scene.snapshot.level import Snapshot
from . import buildings, clashes, problems, walking
from .problems import Problem


def check(level: Snapshot, ids: Collection[int]) -> list[Problem]:
    """Of these objects, whichever of the level's is in their way."""
    asked, standings = set(ids), level.standings(ids)

    def order(member: Member) -> tuple[bool, int]:
        return member.serial in asked, member.serial

    alone = [problem for each in standings for problem in problems.of(level, each)]
    between = [problem for each in standings for problem in clashes.of(level, each, order)]
    between += [problem for each in standings for problem in buildings.of(level, each)]
    return [*alone, *between, *walking.problems(level, asked)]


class Ledger:
    """Each object's problems but the walk's. An edit has only the objects that it touched looked at again."""

    def __init__(self) -> None:
        # Only of the objects that have any.
        self.problems: dict[int, list[Problem]] = {}
        self._read: tuple[Snapshot, int, object] | None = None
        self._due: set[int] = set()

    def catching_up(self, level: Snapshot) -> Iterator[None]:
        """It can pause at each None, and be dropped there: what is left stays due."""
        self._note_changes(level)
        for id in sorted(self._due):
            found: list[Problem] = []
            for each in level.standings([id] if id in level.ids else ()):
                yield from replaying(each.member.block, level.metre) if each.member.block else ()
                found = [*problems.of(level, each), *clashes.of(level, each, lambda member: (True, member.serial))]
                found += buildings.of(level, each)
            self.problems.pop(id, None)
            if found:
                self.problems[id] = found
            self._due.discard(id)
            yield

    def _note_changes(self, level: Snapshot) -> None:
        last, self._read = self._read, (level, level.version, clashes.player())
        changed = level.changed_since(last[1]) if last and last[::2] == self._read[::2] else None
        if changed is None:
            self.problems, self._due = {}, set(level.ids)
            return
        # An object that goes away can end a problem, but only one that comes near can start one.
        blaming = (
            id for id, found in self.problems.items() if any(changed.intersection(each.others) for each in found)
        )
        near = (
            level.extents.touching(changed, clashes.REACH * level.metre)
            if len(changed) < len(level.ids) / 8
            else level.ids
        )
        self._due.update(changed, blaming, near)
