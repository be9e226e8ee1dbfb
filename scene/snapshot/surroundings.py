"""The blocks near a place, for an edit. They are found by the snapshot's index, and read afresh."""

from collections.abc import Collection, Sequence
from functools import cached_property

from ...model.level.members import Member
from ...model.level.parts import is_part, owner_of
from ...model.vectors import Array
from .. import store
from ..store import blocks, groups, identity
from . import level, members


class Surroundings:
    """An `Around`. It looks at the scene only when it is first asked, since that has Blender update it.

    Without the ids to look `among`, it gives what is shown, and the hidden blocks that share an opening with others.
    While a group is open, that is only what is in the group. A copy's blocks are there too, but refuse any change.
    """

    def __init__(self, among: Collection[int] | None = None) -> None:
        self._among = among
        self._read: dict[int, Member] = {}

    def __call__(self, points: Array, margin: float) -> tuple[Sequence[Member], bool]:
        extents, hidden, among = self._level.extents, self._level.hidden, self._among
        among = self._open if among is None else among
        owners = {id: owner_of(id) for id in extents.around(points, margin)}
        near = (id for id, owner in owners.items() if owner not in hidden and (among is None or owner in among))
        ids = sorted(self._hidden.union(near))
        unread = (obj for id in ids if id not in self._read and not is_part(id) and (obj := identity.find(id)))
        self._read.update((member.serial, member) for member in members.read(unread))
        self._read.update((each.member.serial, each.member) for each in self._level.standings(filter(is_part, ids)))
        return [self._read[id] for id in ids if id in self._read], extents.holds_all(points)

    @cached_property
    def _level(self) -> level.Snapshot:
        return level.current()

    @cached_property
    def _open(self) -> set[int] | None:
        return groups.within_reach()

    @cached_property
    def _hidden(self) -> set[int]:
        """Blender does not keep their boxes up to date, so they count as near everything."""
        wanted = _has_link if self._among is None else self._among.__contains__
        return set(filter(wanted, self._level.hidden))


def _has_link(id: int) -> bool:
    """Its record is searched, not parsed."""
    obj = identity.find(id)
    record = obj.data[store.KEY] if obj and blocks.has_record(obj) else None
    return (
        record is not None
        and hasattr(record, "keys")
        and '"link":"' in str(record.get("block")).replace('"link":""', "")
    )
