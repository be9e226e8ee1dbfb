"""The level's problems, for a script all at once, and for the sidebar kept up to date from what changes."""

from collections.abc import Collection, Iterator

from ..model.level.members import Member
from ..model.level.parts import owner_of
from ..model.level.studies import replaying
from ..scene.snapshot.level import Snapshot
from ..scene.store import markers
from . import buildings, clashes, parts, problems, walking
from .problems import Problem


def check(level: Snapshot, ids: Collection[int]) -> list[Problem]:
    """Of these objects, whichever of the level's is in their way."""
    asked = set(ids)

    def order(member: Member) -> tuple[bool, int]:
        return owner_of(member.serial) in asked, member.serial

    standings = level.standings((*ids, *parts.of_first_copies(level, ids)))
    alone = [problem for each in standings for problem in problems.of(level, each)]
    standings = level.standings((*ids, *parts.that_may_clash(level, ids)))
    between = [problem for each in standings for problem in clashes.of(level, each, order)]
    between += [problem for each in standings for problem in buildings.of(level, each)]
    goals = asked.union(id for id in level.copies.marked(markers.GOAL) if owner_of(id) in asked)
    return [*alone, *parts.without_repeats(between), *walking.problems(level, goals)]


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
        firsts, clashing = (
            set(parts.of_first_copies(level, level.copies.oldest())),
            set(parts.that_may_clash(level, self._due)),
        )
        for id in sorted(self._due):
            found: list[Problem] = []
            own = [id, *(part for part in level.copies.parts(id) if part in firsts or part in clashing)]
            for each in level.standings(own if id in level.ids else ()):
                yield from replaying(each.member.block, level.metre) if each.member.block else ()
                found += problems.of(level, each) if each.member.serial in firsts or not each.inner else ()
                found += clashes.of(level, each, lambda member: (True, member.serial))
                found += buildings.of(level, each)
            self.problems.pop(id, None)
            if found:
                self.problems[id] = list(parts.without_repeats(found))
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
            id
            for id, found in self.problems.items()
            if any(changed.intersection(map(owner_of, each.others)) for each in found)
        )
        near = (
            level.extents.touching(changed, clashes.REACH * level.metre)
            if len(changed) < len(level.ids) / 8
            else level.ids
        )
        self._due.update(changed, blaming, map(owner_of, near))
