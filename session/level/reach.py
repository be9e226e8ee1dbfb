"""The objects that a level edit acts on. Locked ones, which would refuse a script, are left alone and named."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from ...model.errors import Reason, SetoutError
from ...model.level.members import Around, Member
from ...model.level.parts import owner_of
from ...model.level.together import joined_to
from ...model.vectors import Array
from ..world import World


class Reach(NamedTuple):
    members: Sequence[Member]
    # Locked or hidden.
    left: Sequence[Member] = ()

    @property
    def ids(self) -> list[Any]:
        return [member.id for member in self.members]

    @property
    def notices(self) -> list[str]:
        if not self.left:
            return []
        others = len(self.left) - 1
        whom = f"'{self.left[0].name}'" + (f" and {others} more are" if others else " is")
        return [f"{whom} locked or hidden, and left alone"]

    def checked(self) -> Sequence[Member]:
        if not self.members:
            reason, message = (
                (Reason.LOCKED, self.notices[0]) if self.left else (Reason.BAD_VALUE, "Select something first")
            )
            raise SetoutError(reason, message)
        return self.members

    def where(self, wanted: Callable[[Member], object]) -> "Reach":
        return Reach(list(filter(wanted, self.members)), list(filter(wanted, self.left)))


def of(world: World, ids: Iterable[int]) -> Reach:
    return sorted_out(world, world.members((id for id in ids if not world.is_outside(id)), parts=True))


def around(world: World) -> Around:
    """Locked ones too: they are looked at, and refuse only if they would have to change."""

    def near(points: Array, margin: float) -> tuple[Sequence[Member], bool]:
        extents = world.pick_index().extents
        ids = (id for id in sorted(extents.around(points, margin)) if not world.is_outside(id))
        return world.members(ids, parts=True), extents.holds_all(points)

    return near


def sorted_out(world: World, members: Iterable[Member]) -> Reach:
    free: list[Member] = []
    left: list[Member] = []
    for member in members:
        id: Any = member.id
        (left if world.is_locked(id) or world.is_hidden(id) else free).append(member)
    return Reach(free, left)


def selection(world: World) -> Reach:
    """The primary comes first."""
    primary = world.primary()
    return of(world, sorted(world.selected(), key=lambda id: (primary is None or id != primary.id, id)))


def joined(world: World, id: int) -> Reach:
    """Nothing is joined through a locked block, so locking the ground parts the buildings that stand on it."""
    id = owner_of(id)
    extents, (lead,) = world.pick_index().extents, world.members([id])
    near, fresh = {id}, {id}
    while fresh := set(map(owner_of, extents.touching(fresh))) - near:
        near |= fresh
        fresh = {member.serial for member in of(world, fresh).members if member.block or member.is_copy}
    around = of(world, sorted(near))
    members = of(world, (member.serial for member in joined_to(lead, around.members))).members
    if not around.left:
        return Reach(members)
    touching = {member.id for member in joined_to(lead, [*members, *around.left])}
    return Reach(members, [member for member in around.left if member.id in touching])
