"""Editing a storey's rooms, doors and windows."""

from typing import TYPE_CHECKING, Any

from ....errors import Reason, SetoutError
from ....geometry.tolerances import UNSEEN
from ....walk.player import Player
from ... import limits
from .fabric import Gap
from .matching import checked_against
from .parts import HINGES, SWINGS, WallOpening

if TYPE_CHECKING:
    from .shape import Storey

# In metres. The margin is what a door leaves free around the player, in width and in height.
_DOOR, _DOOR_MARGIN = (0.9, 2.1), 0.2
_OF_ROOM = ("name", "height", "level", "floor", "ceiling")
_OF_OPENING = ("width", "height", "sill", "outline", "count", "spacing", "hinge", "swing")


def with_room_edited(storey: "Storey", space: int, **values: Any) -> "Storey":
    """A new `level` leaves the ceiling where it is, unless a `height` comes with it."""
    _check_names(values, _OF_ROOM, "A room")
    rooms = list(storey.fabric.settings)
    old = rooms[space]
    room = old._replace(**values).checked()
    if "height" not in values and room.height is not None:
        room = room._replace(height=limits.tidy(room.height + old.level - room.level))
    if room == old:
        return storey
    rooms[space] = room
    if storey.fabric.ceiling_of(room) - room.level < limits.NEAR_MISS:
        raise SetoutError(Reason.TOO_LARGE, f"The floor of {room.title} would reach its ceiling")
    return checked_against(storey, storey.having(rooms=sorted(rooms)))


def usual_door(player: Player, metre: float) -> tuple[float, float]:
    """Its width and height: 0.9 by 2.1 m, or what the player needs."""
    margin = _DOOR_MARGIN * metre
    width, height = max(_DOOR[0] * metre, 2 * player.radius + margin), max(_DOOR[1] * metre, player.height + margin)
    return limits.tidy(width), limits.tidy(height)


def with_opening(storey: "Storey", kind: str, wall: int, point: complex, **values: Any) -> "Storey":
    """A door or a window whose middle is abreast of the point. It is the last of the storey's openings."""
    _check_names(values, _OF_OPENING, f"A {kind.lower()}")
    blank = WallOpening(storey.first_free_id, kind, storey.walls[wall].id, 0.0, 1.0, 1.0)
    opening = _with_values(blank, values)._replace(along=limits.tidy(storey.plan.strips[wall].local(point).real))
    return with_openings(storey, [*storey.openings, opening], {opening.id})


def with_opening_edited(storey: "Storey", id: int, place: tuple[int, complex] | None = None, **values: Any) -> "Storey":
    """A width grows about the middle. `place` is a wall and a point, for the first of a row."""
    old = opening_numbered(storey, id)
    _check_names(values, _OF_OPENING, f"A {old.kind.lower()}")
    opening = _with_values(old, values)
    if place is not None:
        wall, point = place
        opening = opening._replace(
            wall=storey.walls[wall].id, along=limits.tidy(storey.plan.strips[wall].local(point).real)
        )
    return with_openings(storey, [opening if each is old else each for each in storey.openings], {id})


def with_door_flipped(storey: "Storey", id: int) -> "Storey":
    """Hung the next of its four ways."""
    door = opening_numbered(storey, id)
    hinge = HINGES[door.hinge == "START"] if door.swing == "RIGHT" else door.hinge
    return with_opening_edited(storey, id, hinge=hinge, swing=SWINGS[door.swing == "LEFT"])


def without_opening(storey: "Storey", id: int) -> "Storey":
    gone = opening_numbered(storey, id)
    return storey.having(openings=[each for each in storey.openings if each is not gone])


def opening_numbered(storey: "Storey", id: int) -> WallOpening:
    for opening in storey.openings:
        if opening.id == id:
            return opening
    raise SetoutError(Reason.NO_SUCH_FEATURE, "The storey no longer has that door or window")


def _with_values(opening: WallOpening, values: dict[str, Any]) -> WallOpening:
    new = opening._replace(**{"copies" if name == "count" else name: value for name, value in values.items()})
    if opening.copies == 1 and new.copies != 1 and "spacing" not in values:
        new = new._replace(spacing=2 * limits.length(new.width, "The width"))
    return new.checked()


def with_openings(storey: "Storey", openings: list[WallOpening], changed: set[int]) -> "Storey":
    """`changed` are the ids of those to check."""
    new = checked_against(storey, storey.having(openings=openings))
    gaps = new.fabric.gaps
    for gap in (each for each in gaps if each.doorway.opening.id in changed):
        own = gap.doorway.opening
        for other in gaps:
            # Rectangles may overlap, as where a window adjoins a door.
            is_curved = {own.outline, other.doorway.opening.outline} != {"RECTANGLE"}
            if is_curved and other.doorway.opening.id != own.id and overlap(gap, other):
                message = f"{own.title.capitalize()} and {other.doorway.opening.title} would be in each other's way"
                raise SetoutError(Reason.TOO_LARGE, message)
        low_wall = next((wall for wall in gap.doorway.walls if wall.id == own.wall and wall.height), None)
        if low_wall and low_wall.height and own.sill >= low_wall.height:
            raise SetoutError(Reason.OFF_FACE, f"{own.title.capitalize()} would be above the top of {low_wall.title}")
    return new


def overlap(one: Gap, other: Gap) -> bool:
    if min(one.top, other.top) - max(one.bottom, other.bottom) < UNSEEN or set(one.doorway.walls).isdisjoint(
        other.doorway.walls
    ):
        return False
    apart = abs(one.doorway.strip.local(other.doorway.middle).real - (one.doorway.low + one.doorway.high).real / 2)
    return apart < (one.doorway.opening.width + other.doorway.opening.width) / 2 - limits.NEAR_MISS


def _check_names(values: dict[str, Any], known: tuple[str, ...], what: str) -> None:
    if unknown := sorted(values.keys() - set(known)):
        raise SetoutError(Reason.BAD_VALUE, f"{what} has no value {unknown[0][:80]!r}; it has {', '.join(known)}")
