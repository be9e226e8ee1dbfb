"""The copies of groups in the level, and their parts."""

from collections.abc import Iterator

import bpy
import numpy as np

from ...model.level.parts import is_part, number_of, owner_of, part_id
from ...model.vectors import Array
from ..store import groups, identity
from ..transform.instancing import Layouts
from .contents import Contents, Leaf
from .scan import Scan


class Copies:
    def __init__(self) -> None:
        # By id: each copy's group, and each group's copies and contents.
        self._group_of: dict[int, int] = {}
        self._of_group: dict[int, set[int]] = {}
        self._contents: dict[int, Contents] = {}
        self._changed: set[int] = set()
        self._oldest: set[int] = set()

    def note(self, id: int, obj: bpy.types.Object | None) -> None:
        """For an object that has changed, come or gone."""
        group = groups.shown_by(obj) if obj else None
        old, new = self._group_of.get(id), group and group.session_uid
        if old is not None:
            self._changed.add(id)
        if old == new:
            return
        if old is not None:
            del self._group_of[id]
            self._of_group[old].discard(id)
            if not self._of_group[old]:
                del self._of_group[old]
                self._contents.pop(old, None)
        if new is not None:
            self._changed.add(id)
            self._group_of[id] = new
            self._of_group.setdefault(new, set()).add(id)

    def catch_up(self, changed: set[int]) -> set[int]:
        """Returns the copies that have changed since the last call, themselves or in what they show."""
        found, self._changed, layouts = self._changed, set(), Layouts()
        # The oldest answers for its group's problems.
        if found:
            was, self._oldest = self._oldest, set(self.oldest())
            found |= was ^ self._oldest
        for key, own in self._of_group.items():
            known = self._contents.get(key)
            if known is None or not changed.isdisjoint(known.ids) or known.is_stale:
                copy = identity.find(next(iter(own)))
                assert copy is not None
                self._contents[key] = Contents(copy.instance_collection, layouts)
                found |= own
        return found

    def contents(self, copy: int) -> Contents | None:
        return self._contents[self._group_of[copy]] if copy in self._group_of else None

    def leaf(self, id: int) -> Leaf | None:
        contents = self.contents(owner_of(id)) if is_part(id) else None
        return contents.leaves.get(number_of(id)) if contents else None

    def parts(self, copy: int) -> list[int]:
        contents = self.contents(copy)
        return [part_id(copy, number) for number in contents.leaves] if contents else []

    def oldest(self) -> list[int]:
        """Of each group."""
        return list(map(min, self._of_group.values()))

    def marked(self, kind: str) -> Iterator[int]:
        for key, own in self._of_group.items():
            numbers = [leaf.number for leaf in self._contents[key].leaves.values() if leaf.marker == kind]
            yield from (part_id(copy, number) for number in numbers for copy in own)

    def count(self, hidden: set[int]) -> int:
        """How many of Blender's instances they account for."""
        return sum(self._contents[key].count * len(own - hidden) for key, own in self._of_group.items())

    def entries(self, found: Scan, hidden: set[int]) -> Iterator[tuple[Array, Array, Array, Array]]:
        """For each group, its parts' ids, matrices and bounds, and which have a surface."""
        for key, own in self._of_group.items():
            contents, rows = self._contents[key], np.flatnonzero(np.isin(found.ids, list(own - hidden)))
            matrices = found.matrices[rows].transpose(0, 2, 1)[:, None] @ contents.matrices
            yield (
                part_id(found.ids[rows, None].astype(np.int64), contents.numbers).ravel(),
                matrices.reshape(-1, 4, 4).astype(np.float32),
                np.tile(contents.bounds, (len(rows), 1, 1)),
                np.tile(contents.has_surface, len(rows)),
            )
