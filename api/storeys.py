"""Storeys: walls that join, and rooms that follow. A wall or a room is named by a true position in it, as x and y."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import bpy

from ..model.commands import Add, Reshape
from ..model.errors import Reason, SetoutError
from ..model.frames import Frame, coordinates
from ..model.level.members import Member
from ..model.level.stacks import storey_in
from ..model.level.storeys import Twin, copied
from ..model.records import short_text
from ..model.solids import Block, Storey, edits, limits
from ..model.solids.shapes.storey import drawing, fitting, moving, questions
from ..model.solids.shapes.storey.parts import check_count
from ..model.vectors import ZERO, Vec2, Vector, finite_numbers
from ..scene.edit import buildings, commands
from ..scene.store import markers, units
from .arguments import Metres, flag, in_scene_units, listed, live_objects
from .blocks import near_origin
from .collector import collecting_seldom
from .plans import edit, local, named, read, shown, xy

Storeys: TypeAlias = bpy.types.Object | Iterable[bpy.types.Object]
HEIGHT, _SLAB, _THICKNESS, _PANE, _SILL = map(Metres, (2.6, 0.15, 0.2, 1.2, 0.9))


@dataclass(frozen=True)
class Wall:
    """The ends of its centre line are true positions."""

    start: Vec2
    end: Vec2
    thickness: float
    # Its own, or else the storey's.
    height: float


@dataclass(frozen=True)
class Room:
    """Its rings are true positions on the walls' faces, and its sizes are the clear ones."""

    name: str
    outline: list[Vec2]
    holes: list[list[Vec2]]
    area: float
    height: float
    level: float
    floor: bool
    ceiling: bool
    # A point that names it.
    at: Vec2


def add_storey(
    walls: Iterable[Vector] = (),
    height: float = HEIGHT,
    slab: float = _SLAB,
    at: Vector = (0, 0, 0),
    name: str = "Storey",
    on: bpy.types.Object | None = None,
    empty: bool = False,
) -> bpy.types.Object:
    """`walls` are rows of x1, y1, x2, y2 and thickness around `at`, which is on the floor. `height` is clear.

    It may stand `on` another, under any that stood there. With no walls it copies that one's, unless it is `empty`.
    """
    given, height, slab = listed(walls, "The walls"), in_scene_units(height), in_scene_units(slab)
    check_count(len(given), "wall")
    rows = [finite_numbers(row, 5, f"Row {index} of the walls") for index, row in enumerate(given)]
    rows = [row for row in rows if row[:2] != row[2:4]]
    if flag(empty, "empty") and rows:
        raise SetoutError(Reason.BAD_VALUE, "An empty storey has no walls")
    if on is not None:
        lower, below = read(on)
        if storey_in(lower.block) is None:
            raise SetoutError(Reason.BAD_VALUE, f"'{lower.name}' is only stairs, so no storey can stand on it")
        x, y, _ = coordinates(at, "A position")
        tips = [[local(lower, (x + row[end], y + row[end + 1]), "A wall's end") for end in (0, 2)] for row in rows]
        over = [(a.real, a.imag, b.real, b.imag, row[4]) for (a, b), row in zip(tips, rows, strict=True)]
        if given or empty:
            storey = drawing.with_rows(Storey(height, slab, below.reach), over)
        else:
            storey = copied(below, height=height, slab=slab)
        return buildings.add_on(lower.id, storey, short_text(name, "A name"))
    (ends,), at = near_origin([[end for row in rows for end in (row[:2], row[2:4])]], at)
    near = [(*start, *end, row[4]) for start, end, row in zip(ends[::2], ends[1::2], rows, strict=True)]
    with collecting_seldom():
        storey = drawing.with_rows(Storey.empty(units.metre(), height=height, slab=slab), near)
        entry = Add(short_text(name, "A name"), Block(storey), Frame(coordinates(at, "A position")))
        return commands.apply([(None, entry)])[0]


def remove_storey(storey: bpy.types.Object) -> None:
    """Those above it come down and close the gap. If it is the top one, its roof does."""
    buildings.remove(read(storey)[0].id)


def draw_walls(
    storey: Storeys,
    points: Sequence[Vector],
    thickness: float = _THICKNESS,
    height: float | None = None,
    closed: bool = False,
    align: str = "CENTER",
) -> list[str]:
    """Walls along a path: on it, or to its "LEFT" or "RIGHT". Where one is there already, the path shares it.

    This and the other edits return what they had to skip or mark among the storey's features. Those of walls, doors
    and windows also take a list of storeys, and edit each that has a wall where the first has.
    """
    lead, shape, rest = _read_all(storey)
    given, thickness = listed(points, "The points"), in_scene_units(thickness)
    check_count(len(given) - 1, "wall")
    path = [local(lead, point, f"Point {index}") for index, point in enumerate(given)]
    options: dict[str, Any] = {"height": height, "closed": flag(closed, "closed")}
    options["align"] = lead.placement.hand(align) if isinstance(align, str) else align
    if path and not (shape.walls or shape.stairs or rest or lead.ancestors):
        (near,), shift = near_origin([[(point.real, point.imag) for point in path]], ZERO)
        if any(shift):
            with lead.editing() as old:
                new = edits.reshaped(old, drawing.with_path(shape, [complex(*at) for at in near], thickness, **options))
            commands.apply([(lead.id, Reshape.shifted(new, lead.placement, shift))])
            return edits.warnings(old, new)
    return edit(lead, rest, lambda each: drawing.with_path(each.storey, [*map(each.point, path)], thickness, **options))


def move_wall(storey: Storeys, at: Vector, delta: Vector) -> list[str]:
    """Moves the wall's whole straight run, by the part of `delta` that is across it. Its joins and doors go along."""
    step = (*xy(delta, "The distance"), 0.0)

    def change(each: Twin, wall: int, _: complex) -> Storey:
        own = complex(*(each.member.inverse @ step)[:2].tolist())
        limits.coordinate(abs(own), "The distance")
        return moving.wall_moved(each.storey, wall, own).storey()

    return _edit_wall(storey, at, change)


def move_corner(storey: Storeys, at: Vector, to: Vector) -> list[str]:
    """Moves the point where walls' centre lines meet, or a wall's free end."""
    lead, _, rest = _read_all(storey)
    end, place = named(lead, "corner", at, questions.corner_at), local(lead, to, "to")

    def change(each: Twin) -> Storey | None:
        own = each.corner(end)
        return None if own is None else moving.corner_moved(each.storey, own, each.point(place)).storey()

    return edit(lead, rest, change)


def remove_wall(storey: Storeys, at: Vector) -> list[str]:
    """Removes the piece between two junctions, with its doors and windows. The rooms beside it become one."""
    return _edit_wall(storey, at, lambda each, wall, point: drawing.without_piece(each.storey, wall, point))


def edit_wall(storey: Storeys, at: Vector, **values: Any) -> list[str]:
    """Sets the `thickness` or the `height` of the piece between two junctions. A height of None reaches the ceiling."""
    return _edit_wall(storey, at, lambda each, *place: drawing.with_piece_edited(each.storey, *place, **values))


def edit_room(storey: bpy.types.Object, at: Vector, **values: Any) -> list[str]:
    """Sets a room's `name`, clear `height` or floor `level`, or whether it has a `floor` and a `ceiling`.

    What stands on the floor goes with it. The ceiling stays, unless a height is given too.
    """
    member, shape = read(storey)
    space = named(member, "room", at, questions.space_at)
    return edit(member, [], lambda _: fitting.with_room_edited(shape, space, **values))


def add_door(
    storey: Storeys, at: Vector, width: float | None = None, height: float | None = None, **values: Any
) -> list[str]:
    """Its middle is abreast of `at`. Unless given, it is 0.9 by 2.1 m, or what the scene's player needs.

    It also takes an `outline`, a `count` and `spacing` for a row, a `hinge` and a `swing`.
    """
    usual = fitting.usual_door(markers.player(bpy.context.scene), units.metre())
    values |= {"width": usual[0] if width is None else width, "height": usual[1] if height is None else height}
    return _add_opening(storey, "DOOR", at, values)


def add_window(
    storey: Storeys, at: Vector, width: float = _PANE, height: float = _PANE, sill: float = _SILL, **values: Any
) -> list[str]:
    """Its middle is abreast of `at`. It also takes an `outline`, and a `count` and `spacing` for a row."""
    sizes = {"width": in_scene_units(width), "height": in_scene_units(height), "sill": in_scene_units(sill)}
    return _add_opening(storey, "WINDOW", at, values | sizes)


def walls(storey: bpy.types.Object) -> list[Wall]:
    shape, left, place = shown(storey)
    return [
        Wall(place(start), place(end), wall.thickness, wall.height or shape.height) for wall, start, end in left.walls()
    ]


def rooms(storey: bpy.types.Object) -> list[Room]:
    """The oldest first. Of a storey that has been split or carved, each piece that is left of a room."""
    shape, left, place = shown(storey)
    found = []
    for each in sorted(left.rooms, key=lambda each: each.room.id):
        room, at = each.room, complex(each.room.x, each.room.y) if each.is_whole else left.middle_of(each)
        outline, *holes = ([place(point) for point in ring] for ring in each.rings)
        sizes = limits.tidy(each.area), limits.tidy(shape.fabric.ceiling_of(room) - room.level), room.level
        found.append(Room(room.name, outline, holes, *sizes, room.floor, room.ceiling, place(at)))
    return found


def _add_opening(storey: Storeys, kind: str, at: Vector, values: dict[str, Any]) -> list[str]:
    return _edit_wall(storey, at, lambda each, *place: fitting.with_opening(each.storey, kind, *place, **values))


def _edit_wall(storey: Storeys, at: Vector, change: Callable[[Twin, int, complex], Storey]) -> list[str]:
    lead, _, rest = _read_all(storey)
    wall, point = named(lead, "wall", at, questions.wall_at), local(lead, at)

    def changed(each: Twin) -> Storey | None:
        own = each.wall(wall, point)
        return None if own is None else change(each, own, each.point(point))

    return edit(lead, rest, changed)


def _read_all(storeys: Storeys) -> tuple[Member, Storey, list[Member]]:
    """The first, its shape, and the others."""
    given = [storeys] if isinstance(storeys, bpy.types.Object) else live_objects(storeys)
    if not given:
        raise SetoutError(Reason.BAD_VALUE, "There are no storeys to edit")
    (lead, shape), *rest = map(read, given)
    return lead, shape, [member for member, _ in rest]
