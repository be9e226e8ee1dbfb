"""Which parts of copies have to be looked at. A level may have thousands, and most are plain blocks."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache

import numpy as np

from ..model.errors import SetoutError
from ..model.level import stacks
from ..model.level.parts import owner_of, part_id
from ..model.level.studies import study
from ..scene.snapshot.contents import Contents, Leaf
from ..scene.snapshot.level import Snapshot
from .problems import Problem


def of_first_copies(level: Snapshot, ids: Iterable[int]) -> list[int]:
    """What is wrong with an object of a group by itself is said once, of the oldest copy."""
    firsts = {level.copies.contents(id): id for id in sorted(ids, reverse=True)}
    return [part for id in sorted(firsts.values()) for part in level.copies.parts(id)]


def that_may_clash(level: Snapshot, ids: Iterable[int]) -> list[int]:
    """Those with an opening or a room, and those that lie where something else does."""

    @cache
    def hollow(contents: Contents) -> list[int]:
        return [number for number, leaf in contents.leaves.items() if _is_hollow(leaf, level.metre)]

    copies = {id: contents for id in ids if (contents := level.copies.contents(id))}
    if not copies:
        return []
    every = np.concatenate([part_id(np.array(id, np.int64), contents.numbers) for id, contents in copies.items()])
    own = (part_id(id, number) for id, contents in copies.items() for number in hollow(contents))
    return sorted({*own, *level.extents.sharing_a_place(every).tolist()})


def without_repeats(found: Iterable[Problem]) -> Iterator[Problem]:
    """A copy that lies on another is one duplicate, not one for each of its blocks."""
    seen = set()
    for problem in found:
        key = (problem.object, *map(owner_of, problem.others))
        if problem.kind != "DUPLICATE" or key not in seen:
            yield problem
        if problem.kind == "DUPLICATE":
            seen.add(key)


def _is_hollow(leaf: Leaf, metre: float) -> bool:
    with suppress(SetoutError):
        if block := leaf.standing.member.block:
            own = study(block, metre)
            return bool(own.cutouts or own.cavity is not None or stacks.storey_in(block))
    return False
