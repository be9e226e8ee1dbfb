"""Doors, windows and holes, of any block."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

import bpy

from ..model.errors import Reason, SetoutError
from ..model.level import openings as model
from ..model.level.openings import Found
from ..model.solids import limits
from ..model.solids.cutouts import KINDS
from ..model.solids.parameters import one_of
from ..model.vectors import Vec3, Vector, finite_numbers, vec3
from ..scene.edit import commands
from ..scene.snapshot import level, members
from ..scene.snapshot.standing import Standing
from ..scene.snapshot.surroundings import Surroundings
from ..scene.store import blocks, groups, units
from .arguments import listed, live_object, live_objects


@dataclass(frozen=True)
class Passageway:
    """A door, a window or a hole, as it was when it was listed."""

    object: bpy.types.Object
    kind: str
    # A true position, in the middle of the wall.
    center: Vec3
    width: float
    height: float
    # Above the higher of the floors beside it.
    sill: float
    _key: Hashable = field(repr=False)


def openings(objects: Iterable[bpy.types.Object] | None = None, kind: str | None = None) -> list[Passageway]:
    """Of these blocks, or of all in the scene. One that goes through several blocks is listed once.

    `kind` is "DOOR", "WINDOW" or "HOLE". Each of a row is listed by itself. For one in a copy of a group the object
    is the copy, and an edit is refused.
    """
    wanted = KINDS if kind is None else (one_of(kind, KINDS, "The kind"),)
    given = bpy.context.scene.objects if objects is None else live_objects(objects)
    parts = _parts_of(given)
    chosen = [*members.read(filter(blocks.has_record, given)), *(each.member for each in parts)]
    owners = {each.member.id: each.object for each in parts}
    return [
        Passageway(
            owners.get(each.member.id, each.member.id),
            each.kind,
            vec3(each.centre.round(9) + 0.0),
            *each.size,
            float(each.sill),
            each.cutout.key,
        )
        for each in model.find(chosen, Surroundings(), units.metre())
        if each.kind in wanted
    ]


def _parts_of(objects: Iterable[bpy.types.Object]) -> list[Standing]:
    """An open group's openings are listed once, as its real objects have them."""
    opened = [each.group for each in groups.opened()]
    copies = [obj for obj in objects if groups.of(obj) and not any(groups.holds(obj, group) for group in opened)]
    if not copies:
        return []
    snapshot = level.current()
    return snapshot.standings(part for obj in copies for part in snapshot.copies.parts(obj.session_uid))


def edit_openings(
    openings: Iterable[Passageway],
    *,
    width: float | None = None,
    height: float | None = None,
    sill: float | None = None,
    at: Vector | None = None,
) -> None:
    """A width grows about the centre, and a height from the sill. `at` is an x and y to slide one opening to."""
    found = _as_they_are(openings)
    if at is not None and len(found) > 1:
        raise SetoutError(Reason.BAD_VALUE, f"{len(found)} openings cannot all be at one point")
    plan = model.edited(
        found,
        Surroundings(),
        units.metre(),
        width=None if width is None else limits.length(width, "The width"),
        height=None if height is None else limits.length(height, "The height"),
        sill=None if sill is None else limits.coordinate(sill, "The sill"),
        at=None if at is None else finite_numbers(listed(at, "The point")[:2], 2, "The point"),
    )
    commands.apply(plan)


def remove_openings(openings: Iterable[Passageway]) -> None:
    commands.apply(model.removed(_as_they_are(openings), Surroundings()))


def _as_they_are(openings: object) -> list[Found]:
    given = [openings] if isinstance(openings, Passageway) else listed(openings, "The openings")
    if strange := [each for each in given if not isinstance(each, Passageway)]:
        raise SetoutError(Reason.BAD_VALUE, f"Expected what openings() returns, not {type(strange[0]).__name__}")
    around, by_object = Surroundings(), {}
    for member in members.read(dict.fromkeys(live_object(each.object) for each in given)):
        with member.editing():
            by_object[member.id] = model.find([member], around, units.metre())
    return [_same(each, by_object[each.object]) for each in given]


def _same(listed: Passageway, candidates: list[Found]) -> Found:
    """By its key, which an edit of its row changes; and then by its place."""
    alike = [each for each in candidates if each.cutout.key == listed._key]
    if found := alike or [each for each in candidates if each.holds(listed.center)]:
        return found[0]
    message = f"That {listed.kind.lower()} is no longer in '{listed.object.name}'. List the openings again"
    raise SetoutError(Reason.NO_SUCH_FEATURE, message)
