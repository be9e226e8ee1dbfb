"""Openings of one kind and size, chosen together so that one value changes them all."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from ...model.errors import Reason, SetoutError
from ...model.level import links, openings
from ...model.level.apertures import CORNERS
from ...model.level.members import Member
from ...model.level.openings import Found
from ...model.vectors import Array
from ..marks import Fill, Mark, Segments, Tone, edges_of, quad_triangles
from ..storeys.parts import Chosen, Kind
from ..view import View
from ..world import World
from . import reach

# Sizes that read the same are the same.
_ALIKE_IN_METRES = 0.0005


class Similar:
    """It holds keys, and finds the openings again whenever their blocks have been read anew."""

    def __init__(self, world: World, like: Found, *, in_level: bool) -> None:
        self._world, self._kind, self.in_level = world, like.kind, in_level
        ids = world.pick_index().extents.ids.tolist() if in_level else world.selected()
        # One that goes through several blocks comes with the first, which is the active one if it can be.
        own: Any = like.member.id
        members = world.members(dict.fromkeys((own, *sorted(ids))))
        alike = [each for each in found_in(world, members) if _is_like(each, like, _metre(world))]
        lefts = [reach.sorted_out(world, _gone_through(world, each)).left for each in alike]
        free = [each for each, left in zip(alike, lefts, strict=True) if not left]
        left = {member.id: member for each in lefts for member in each}
        whom = reach.Reach(list(dict.fromkeys(each.member for each in free)), list(left.values()))
        self._ids, self.notices, self._keys = whom.ids, whom.notices, set(map(_key, free))
        self._found = (list(whom.checked()), free)

    @property
    def found(self) -> list[Found]:
        if (members := self._world.members(self._ids)) != self._found[0]:
            self._found = members, [each for each in found_in(self._world, members) if _key(each) in self._keys]
        return self._found[1]

    @property
    def title(self) -> str:
        count = len(self.found)
        return f"{count} {self._kind.title()}{'' if count == 1 else 's'}"

    @property
    def are_upright(self) -> bool:
        return all(map(_is_upright, self.found))

    def shared(self, name: str) -> float | None:
        """The width, the height or the sill, if they agree on it."""
        values = [{"width": each.size[0], "height": each.size[1], "sill": each.sill}[name] for each in self.found]
        return values[0] if values and np.ptp(values) <= 2 * _ALIKE_IN_METRES * _metre(self._world) else None

    def edit(self, **values: Any) -> None:
        world = self._world
        world.apply(openings.edited(self.found, reach.around(world), _metre(world), **values))

    def remove(self) -> None:
        self._world.apply(openings.removed(self.found, reach.around(self._world)))

    def marks(self, view: View, width: float | None = None, height: float | None = None) -> list[Mark]:
        """On both sides of each wall, at their own sizes or as they would be."""
        loops = [view.relative(each.centre) + loop for each in self.found for loop in _mouths(each, width, height)]
        if not loops:
            return []
        fill = Fill(np.concatenate([quad_triangles(loop) for loop in loops]), Tone.FEATURE, 0.12)
        return [fill, Segments(np.concatenate([edges_of(loop) for loop in loops]), Tone.FEATURE, 2.0)]


def found_in(world: World, members: Sequence[Member]) -> list[Found]:
    return openings.find(members, reach.around(world), _metre(world))


def pointed_out(world: World, id: int, feature: int | None, face: str | None, part: Chosen | None) -> Found:
    """The opening that a feature of the block makes, that is a storey's selected part, or that has this jamb."""
    subject, found = world.subject(id), found_in(world, world.members([id]))
    jamb = subject.shown_solid.find(face) if subject and subject.shown_solid else None
    matches: Iterable[Found] = (each for each in found if feature and each.cutout.feature == feature)
    if part and part.kind is Kind.OPENING and not feature:
        gap = part.gap
        middle = part.subject.shown.to_world(np.array((part.at.real, part.at.imag, (gap.bottom + gap.top) / 2)))
        matches = (each for each in found if each.holds(middle))
    elif subject and jamb and not feature:
        points = subject.shown.to_world(jamb.points)
        matches = (each for each in found if all(map(each.holds, points)))
    if (match := next(iter(matches), None)) is None:
        raise SetoutError(Reason.NO_SUCH_FEATURE, "First click the jamb or the row of a door, a window or a hole")
    return match


def _gone_through(world: World, found: Found) -> list[Member]:
    own = next((part for part in links.linked_parts(found.member) if part.opening.id == found.cutout.feature), None)
    return [part.member for part in links.parts_with(own, reach.around(world))] if own else [found.member]


def _metre(world: World) -> float:
    return 1 / world.units.metres_per_unit


def _is_upright(found: Found) -> bool:
    return bool(abs(found.axes[1, 2]) > 0.5)


def _key(found: Found) -> tuple[Hashable, Hashable]:
    return found.member.id, found.cutout.key


def _is_like(found: Found, like: Found, metre: float) -> bool:
    difference = float(np.abs(np.subtract(found.size, like.size)).max())
    return found.kind == like.kind and difference <= _ALIKE_IN_METRES * metre


def _mouths(found: Found, width: float | None, height: float | None) -> list[Array]:
    """From its centre."""
    size = np.array((width or found.size[0], height or found.size[1]))
    rise = (size[1] - found.size[1]) / 2 if _is_upright(found) else 0.0
    loop = (CORNERS * size + (0, rise)) @ found.axes[:2]
    return [loop + side * found.depth * found.axes[2] for side in (-0.5, 0.5)]
