"""Storeys: walls that join, and rooms that follow. A wall or a room is named by a true position in it, as x and y."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ..model.commands import Add, Reshape
from ..model.errors import Reason, SetoutError
from ..model.frames import Frame, coordinates
from ..model.level.members import Member
from ..model.level.storeys import storey_changed
from ..model.records import short_text
from ..model.solids import Block, Storey, edits, limits
from ..model.solids.shapes.storey import drawing, fitting, moving, questions
from ..model.solids.shapes.storey.parts import check_count
from ..model.vectors import Vec2, Vector, finite_numbers
from ..scene.edit import commands
from ..scene.snapshot import members
from ..scene.store import blocks, markers, units
from ..scene.transform import placements
from .arguments import flag, listed, live_object
from .blocks import near_origin

_DOOR_IN_METRES = (0.9, 2.1)
# What a door leaves free around the player, in width and in height.
_DOOR_MARGIN_IN_METRES = 0.2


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
    height: float = 2.6,
    slab: float = 0.15,
    at: Vector = (0, 0, 0),
    name: str = "Storey",
) -> bpy.types.Object:
    """`walls` are rows of x1, y1, x2, y2 and thickness around `at`, which is on the floor. `height` is clear."""
    given = listed(walls, "The walls")
    check_count(len(given), "wall")
    rows = [finite_numbers(row, 5, f"Row {index} of the walls") for index, row in enumerate(given)]
    rows = [row for row in rows if row[:2] != row[2:4]]
    (ends,), at = near_origin([[end for row in rows for end in (row[:2], row[2:4])]], at)
    near = [(*start, *end, row[4]) for start, end, row in zip(ends[::2], ends[1::2], rows, strict=True)]
    storey = drawing.with_rows(Storey.empty(_metre(), height=height, slab=slab), near)
    storey.check()
    entry = Add(short_text(name, "A name"), Block(storey), Frame(coordinates(at, "A position")))
    return commands.apply([(None, entry)])[0]


def draw_walls(
    storey: bpy.types.Object,
    points: Sequence[Vector],
    thickness: float = 0.2,
    height: float | None = None,
    closed: bool = False,
    align: str = "CENTER",
) -> list[str]:
    """Walls along a path: on it, or to its "LEFT" or "RIGHT". Where one is there already, the path shares it.

    This and the other edits return what they had to skip or mark among the storey's features.
    """
    member, shape = _read(storey)
    given = listed(points, "The points")
    check_count(len(given) - 1, "wall")
    path = [_local(member, point, f"Point {index}") for index, point in enumerate(given)]
    shift = np.zeros(3)
    if path and not shape.walls:
        (near,), shift = near_origin([[(point.real, point.imag) for point in path]], shift)  # type: ignore[assignment]
        path = [complex(*point) for point in near]
    with member.editing() as block:
        new = drawing.with_path(shape, path, thickness, height=height, closed=flag(closed, "closed"), align=align)
    if not any(shift):
        return _edit(member, lambda: new)
    commands.apply([(member.id, Reshape.shifted(changed := edits.reshaped(block, new), member.placement, shift))])
    return edits.warnings(block, changed)


def move_wall(storey: bpy.types.Object, at: Vector, delta: Vector) -> list[str]:
    """Moves the wall's whole straight run, by the part of `delta` that is across it. Its joins and doors go along."""
    member, shape = _read(storey)
    step = complex(*(member.inverse @ (*_xy(delta, "The distance"), 0.0))[:2].tolist())
    limits.coordinate(abs(step), "The distance")
    return _edit(member, lambda: moving.wall_moved(shape, _wall(member, shape, at)[0], step).storey())


def move_corner(storey: bpy.types.Object, at: Vector, to: Vector) -> list[str]:
    """Moves the point where walls' centre lines meet, or a wall's free end."""
    member, shape = _read(storey)
    if (end := questions.corner_at(shape, _local(member, at))) is None:
        raise _nothing(member, "corner", at)
    return _edit(member, lambda: moving.corner_moved(shape, end, _local(member, to, "to")).storey())


def remove_wall(storey: bpy.types.Object, at: Vector) -> list[str]:
    """Removes the piece between two junctions, with its doors and windows. The rooms beside it become one."""
    member, shape = _read(storey)
    return _edit(member, lambda: drawing.without_piece(shape, *_wall(member, shape, at)))


def edit_wall(storey: bpy.types.Object, at: Vector, **values: Any) -> list[str]:
    """Sets the `thickness` or the `height` of the piece between two junctions. A height of None reaches the ceiling."""
    member, shape = _read(storey)
    return _edit(member, lambda: drawing.with_piece_edited(shape, *_wall(member, shape, at), **values))


def edit_room(storey: bpy.types.Object, at: Vector, **values: Any) -> list[str]:
    """Sets a room's `name`, clear `height` or floor `level`, or whether it has a `floor` and a `ceiling`.

    What stands on the floor goes with it. The ceiling stays, unless a height is given too.
    """
    member, shape = _read(storey)
    if (space := questions.space_at(shape, _local(member, at))) is None:
        raise _nothing(member, "room", at)
    return _edit(member, lambda: fitting.with_room_edited(shape, space, **values))


def add_door(
    storey: bpy.types.Object, at: Vector, width: float | None = None, height: float | None = None, **values: Any
) -> list[str]:
    """Its middle is abreast of `at`. Unless given, it is 0.9 by 2.1 m, or what the scene's player needs.

    It also takes an `outline`, a `count` and `spacing` for a row, a `hinge` and a `swing`.
    """
    player, metre = markers.player(bpy.context.scene), _metre()
    needed = np.add((2 * player.radius, player.height), _DOOR_MARGIN_IN_METRES * metre)
    usual = [limits.tidy(each) for each in np.maximum(needed, np.multiply(_DOOR_IN_METRES, metre)).tolist()]
    values |= {"width": usual[0] if width is None else width, "height": usual[1] if height is None else height}
    return _add_opening(storey, "DOOR", at, values)


def add_window(
    storey: bpy.types.Object, at: Vector, width: float = 1.2, height: float = 1.2, sill: float = 0.9, **values: Any
) -> list[str]:
    """Its middle is abreast of `at`. It also takes an `outline`, and a `count` and `spacing` for a row."""
    return _add_opening(storey, "WINDOW", at, values | {"width": width, "height": height, "sill": sill})


def walls(storey: bpy.types.Object) -> list[Wall]:
    shape, place = _shown(storey)
    return [
        Wall(place(wall.start), place(wall.end), wall.thickness, wall.height or shape.height) for wall in shape.walls
    ]


def rooms(storey: bpy.types.Object) -> list[Room]:
    """The oldest first."""
    shape, place = _shown(storey)
    found = []
    for room, space in sorted(zip(shape.fabric.settings, shape.plan.spaces, strict=True), key=lambda pair: pair[0].id):
        outline, *holes = ([place(point) for point in ring] for ring in space.rings)
        sizes = limits.tidy(space.area), limits.tidy(shape.fabric.ceiling_of(room) - room.level), room.level
        found.append(Room(room.name, outline, holes, *sizes, room.floor, room.ceiling, place(complex(room.x, room.y))))
    return found


def _add_opening(storey: bpy.types.Object, kind: str, at: Vector, values: dict[str, Any]) -> list[str]:
    member, shape = _read(storey)
    return _edit(member, lambda: fitting.with_opening(shape, kind, *_wall(member, shape, at), **values))


def _edit(member: Member, change: Callable[[], Storey]) -> list[str]:
    with member.editing() as old:
        block = edits.reshaped(old, change(), follow=True)
    commands.apply(storey_changed(member, block, lambda: members.read(bpy.context.scene.objects)))
    return edits.warnings(old, block)


def _read(obj: object) -> tuple[Member, Storey]:
    (member,) = members.read([live_object(obj)])
    return member, _storey_in(member.intact, member.name)


def _shown(obj: object) -> tuple[Storey, Callable[[complex], Vec2]]:
    """With what takes a point of it to the world."""
    storey = live_object(obj)
    shape, placement = _storey_in(blocks.read(storey), storey.name), placements.read(storey)

    def place(point: complex) -> Vec2:
        x, y, _ = placement.to_world((point.real, point.imag, 0.0))
        return limits.tidy(float(x)), limits.tidy(float(y))

    return shape, place


def _storey_in(block: Block, name: str) -> Storey:
    if not isinstance(block.shape, Storey):
        raise SetoutError(Reason.BAD_VALUE, f"'{name}' is not a storey, but a {block.shape.kind.lower()} block")
    return block.shape


def _xy(point: Any, what: str) -> tuple[float, ...]:
    """A z is allowed, and left out."""
    with suppress(SetoutError):
        return finite_numbers(point, 3, what)[:2]
    return finite_numbers(point, 2, what)


def _local(member: Member, point: Vector, what: str = "at") -> complex:
    """The point of the storey's floor that is right over or under it."""
    floor = member.placement.linear[:2, :2]
    if not np.linalg.matrix_rank(floor) == 2:
        raise SetoutError(Reason.BAD_VALUE, f"'{member.name}' stands on its side, so x and y name no point of its plan")
    offset = np.subtract(coordinates((*_xy(point, what), 0.0), what)[:2], member.placement.position[:2])
    # The last digits of a true position are only its rounding.
    return complex(*(np.linalg.solve(floor, offset).round(8) + 0.0).tolist())


def _wall(member: Member, shape: Storey, at: Vector) -> tuple[int, complex]:
    if (wall := questions.wall_at(shape, point := _local(member, at))) is None:
        raise SetoutError(Reason.BAD_VALUE, "There is no wall at {:.10g}, {:.10g}".format(*_xy(at, "at")))
    return wall, point


def _nothing(member: Member, what: str, at: Vector) -> SetoutError:
    x, y = _xy(at, "at")
    return SetoutError(Reason.BAD_VALUE, f"'{member.name}': There is no {what} at {x:.10g}, {y:.10g}")


def _metre() -> float:
    return 1 / units.of_scene(bpy.context.scene).metres_per_unit
