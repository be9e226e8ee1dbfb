"""Edits across blocks. Points and directions are true world coordinates, and each edit is all or nothing."""

from collections.abc import Iterable
from typing import Any

import bpy

from ..model.frames import coordinates
from ..model.geometry.planes import Plane
from ..model.level import copies, cuts, through
from ..model.level import stretch as stretching
from ..model.level.members import Member, among, check_some
from ..model.solids import limits
from ..model.vectors import Vector
from ..scene.edit import commands
from ..scene.snapshot import level, members
from ..scene.snapshot.surroundings import Surroundings
from ..scene.store import blocks, groups, units
from .arguments import flag, ids_of, listed, live_object, live_objects

Objects = Iterable[bpy.types.Object]
_FEW = 32


def stretch(objects: Objects, point: Vector, direction: Vector, amount: float) -> list[str]:
    """What lies beyond the plane moves along its direction, and the rooms, walls and slabs that it crosses grow.

    Returns what it could not do quite as asked.
    """
    plane, distance = _plane(point, direction), limits.coordinate(amount, "The amount")
    plan, warnings = stretching.stretch(_members(objects), plane, distance, units.metre())
    commands.apply(plan)
    return warnings


def cut_through(objects: Objects, center: Vector, direction: Vector, size: Any) -> dict[bpy.types.Object, int]:
    """One opening (w, h) through the wall at `center`, or else the first along `direction`, in each block of it.

    Returns each block's new feature. They are edited, muted and removed as one.
    """
    given = listed(objects, "The objects")
    # Asking the level has Blender update it, which takes longer than reading a few blocks.
    is_few = len(given) <= _FEW and not any(map(groups.of, live_objects(given)))
    around = among(check_some(_members(given))) if is_few else Surroundings(ids_of(given))
    plan = through.cut_through(around, _plane(center, direction), size)
    commands.apply(plan)
    return {obj: blocks.read(obj).features[-1].id for obj, _ in plan}


def split(obj: bpy.types.Object, point: Vector, normal: Vector, keep: str = "BOTH") -> list[bpy.types.Object]:
    """Keeps the "FRONT", which the normal points to, the "BACK", or "BOTH": the block as the front, then a copy."""
    (member,) = members.read([live_object(obj)])
    return [member.id, *commands.apply(cuts.split(member, _plane(point, normal, "The normal"), keep))]


def carve(objects: Objects, cutter: bpy.types.Object) -> dict[bpy.types.Object, int]:
    """Cuts the cutter's solid, as it is now, out of the blocks that it reaches. Returns each one's new feature."""
    chosen = live_objects(objects)
    copied = [obj.session_uid for obj in chosen if groups.of(obj)]
    snapshot = level.current() if copied else None
    parts = (
        [each.member for each in snapshot.standings(snapshot.with_parts(copied)) if each.member.block]
        if snapshot
        else []
    )
    plan = cuts.carve(
        [*members.read(obj for obj in chosen if not groups.of(obj)), *parts], *members.read([live_object(cutter)])
    )
    commands.apply(plan)
    return {obj: blocks.read(obj).features[-1].id for obj, _ in plan}


def reflect(objects: Objects, point: Vector, normal: Vector, copy: bool = True) -> list[bpy.types.Object]:
    """Returns the mirror images: copies, or the objects themselves."""
    chosen = _members(objects)
    made = commands.apply(copies.reflect(chosen, _plane(point, normal, "The normal"), copy=flag(copy, "copy")))
    return made or [member.id for member in chosen]


def repeat(objects: Objects, count: int, delta: Vector) -> list[bpy.types.Object]:
    """`count` copies of each, `delta` apart: the first copy of each object, then the second, and so on."""
    return commands.apply(copies.repeat(_members(objects), count, coordinates(delta, "The distance")))


def _members(objects: object) -> list[Member]:
    return members.read(live_objects(objects))


def _plane(point: object, normal: object, what: str = "The direction") -> Plane:
    return Plane.checked(coordinates(point, "The point"), normal, what)
