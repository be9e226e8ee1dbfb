"""A storey's stairs. They are named by a true position on them, as x and y."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import bpy

from ..model.commands import Add
from ..model.errors import Reason, SetoutError
from ..model.frames import Frame, coordinates
from ..model.level.members import Member
from ..model.solids import Block, Storey, limits
from ..model.solids.shapes.storey import questions, stairways
from ..model.vectors import Vec2, Vector
from ..scene.edit import commands
from ..scene.store import markers, units
from .arguments import listed
from .plans import edit, local, named, read, shown, xy


@dataclass(frozen=True)
class Staircase:
    """Its points are true positions along its middle, from the foot."""

    points: list[Vec2]
    width: float
    risers: int
    rise: float
    railing: bool


def draw_stairs(
    storey: bpy.types.Object | None,
    points: Sequence[Vector],
    width: float | None = None,
    rise: float | None = None,
    railing: bool = False,
) -> bpy.types.Object:
    """Along their middle from the foot, with a landing at each inner point. Returns the object that has them.

    They reach the floor above, unless given a `rise`. With one and no storey they stand alone, on their first point.
    They are 1 m wide, or what the scene's player needs.
    """
    player, metre = markers.player(bpy.context.scene), units.metre()
    values = {"width": width, "rise": rise, "railing": railing}
    if storey is not None:
        member, shape = read(storey)
        path = _path(member, points)
        edit(member, [], lambda _: stairways.with_stairs(shape, path, player, metre, **values))
        return member.id
    if rise is None:
        raise SetoutError(Reason.BAD_VALUE, "Stairs that stand alone need a rise")
    given = listed(points, "The points")
    flat = [xy(point, f"Point {index}") for index, point in enumerate(given)]
    foot = coordinates((*given[0], 0.0)[:3], "Point 0") if given else (0.0, 0.0, 0.0)
    path = [complex(round(x - foot[0], 8), round(y - foot[1], 8)) for x, y in flat]
    alone = stairways.with_stairs(Storey.empty(metre), path, player, metre, **values)
    return commands.apply([(None, Add("Stairs", Block(alone), Frame(foot)))])[0]


def stairs(storey: bpy.types.Object) -> list[Staircase]:
    """The oldest first."""
    shape, left, place = shown(storey)
    return [
        Staircase(
            [*map(place, own.path)], own.width, each.risers, limits.tidy(each.head - each.foot), bool(own.railing)
        )
        for each, own in zip(shape.fabric.climbs, shape.stairs, strict=True)
        if left.has_stairs(each)
    ]


def edit_stairs(storey: bpy.types.Object, at: Vector, **values: Any) -> list[str]:
    """Sets their `points`, `width`, `rise` or `railing`. A rise of None reaches the floor above. The well follows."""
    member, shape, id = _stairs_at(storey, at)
    if "points" in values:
        values["points"] = _path(member, values["points"])
    player, metre = markers.player(bpy.context.scene), units.metre()
    return edit(member, [], lambda _: stairways.with_stairs_edited(shape, id, player, metre, **values))


def remove_stairs(storey: bpy.types.Object, at: Vector) -> list[str]:
    """Their well closes."""
    member, shape, id = _stairs_at(storey, at)
    return edit(member, [], lambda _: stairways.without_stairs(shape, id))


def _stairs_at(storey: bpy.types.Object, at: Vector) -> tuple[Member, Storey, int]:
    member, shape = read(storey)
    return member, shape, named(member, "stairway", at, questions.stairs_at)


def _path(member: Member, points: object) -> list[complex]:
    return [local(member, point, f"Point {index}") for index, point in enumerate(listed(points, "The points"))]
