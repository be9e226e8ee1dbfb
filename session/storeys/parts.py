"""The wall, room, door or window of a storey that the pointer means. Points of a plan are complex, in its own space."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...model.geometry import rays
from ...model.geometry.tolerances import NOTICEABLE
from ...model.level.members import Member
from ...model.level.stacks import upper_on
from ...model.solids import Face, Storey
from ...model.solids.shapes.storey import questions
from ...model.solids.shapes.storey.climbs import Climb
from ...model.solids.shapes.storey.fabric import Gap
from ...model.solids.shapes.storey.parts import Stairway
from ...model.vectors import Array, Vec2, Vector
from ..picking import first_face, maker_of
from ..view import View
from ..world import World

# Seen from above, a wall can be a few pixels thick.
WALL_PIXELS = 3


class Kind(Enum):
    WALL = "Wall"
    ROOM = "Room"
    OPENING = "Opening"
    STAIRS = "Stairs"


class Part(NamedTuple):
    """As it was clicked. It goes by its id, so it is found again after an edit or an undo."""

    kind: Kind
    id: int
    at: complex
    z: float
    # A wall's left (1), right (-1) or own top (0). A room's ceiling (1) or floor (-1). Which opening of a row.
    side: int


@dataclass(frozen=True)
class Chosen:
    """A part in a storey as that is now. `index` counts its walls, its spaces, its gaps or its stairs."""

    subject: Member
    storey: Storey
    part: Part
    index: int
    # On a wall's centre line, within a room, or in the middle of an opening.
    at: complex

    @property
    def kind(self) -> Kind:
        return self.part.kind

    @property
    def title(self) -> str:
        return self.gap.doorway.opening.kind.title() if self.kind is Kind.OPENING else self.kind.value

    @property
    def gap(self) -> Gap:
        return self.storey.fabric.gaps[self.index]

    @property
    def climb(self) -> Climb:
        return self.storey.fabric.climbs[self.index]


class Spot(NamedTuple):
    """Where a ray meets a storey."""

    at: complex
    z: float
    # None on the cap that a section puts on a wall.
    face: Face | None

    @property
    def is_upright(self) -> bool:
        return self.face is not None and abs(self.face.normal[2]) < NOTICEABLE


def storey_of(subject: Member | None) -> Storey | None:
    shape = subject.block.shape if subject and subject.block and subject.shown_solid else None
    return shape if isinstance(shape, Storey) else None


def storey_below(world: World, subject: Member) -> Member | None:
    members = world.members((*subject.ancestors[:1], subject.id))
    return world.subject(subject.ancestors[0]) if len(members) == 2 and upper_on(*members) else None


def seen(view: View, subject: Member, points: ArrayLike, z: ArrayLike) -> Array:
    """Points of the plan at a height, from the eye."""
    flat = np.asarray(points, complex)
    local = np.stack(np.broadcast_arrays(flat.real, flat.imag, z), axis=-1)
    return view.relative(subject.shown.position) + local @ subject.shown.linear.T


def on_plan(subject: Member, offset: Vector) -> tuple[complex, float]:
    """Of a world offset from the storey's position."""
    x, y, z = ((np.linalg.pinv(subject.shown.linear) @ offset).round(8) + 0.0).tolist()
    return complex(x, y), z


def spot_under(subject: Member, view: View, pixel: Vec2) -> Spot | None:
    assert subject.shown_solid is not None
    shown = subject.shown
    face, is_inside = first_face(subject.shown_solid, shown, view, pixel)
    if face is None:
        return None
    position, point = view.relative(shown.position), view.on_section(pixel) if is_inside else None
    if point is not None:
        return Spot(*on_plan(subject, point - position), None)
    corner, normal = position + shown.linear @ face.points[0], rays.world_normal(shown.linear, face.normal)
    point = rays.on_plane(view.ray(pixel), corner, normal, forward_only=False)
    return None if point is None else Spot(*on_plan(subject, point - position), face)


def part_under(subject: Member, view: View, pixel: Vec2) -> Part | None:
    storey = storey_of(subject)
    spot = storey and spot_under(subject, view, pixel)
    if storey is None or not spot or (spot.face and _is_of_a_feature(subject, spot.face)):
        return None
    slip = view.length_of(WALL_PIXELS, seen(view, subject, spot.at, spot.z)) if view.is_from_above else 0.0
    return part_at(storey, spot, slip, view.is_from_above)


def _is_of_a_feature(subject: Member, face: Face) -> bool:
    """Such as a roof's slope, which stands for no room."""
    return any(each.stem == maker_of(face.name) for each in (subject.block.features if subject.block else ()))


def part_at(storey: Storey, spot: Spot, slip: float, from_above: bool) -> Part | None:
    """The slab over a wall or a room stands for it. A face that a feature has moved off its wall is no part."""
    at, z, face = spot
    owners = questions.owners_of(storey, face) if face else questions.Owners()
    is_plan = face is None or (face.normal[2] > 0 and z >= storey.height)
    if owners.stairs and any(each.id == owners.stairs for each in storey.stairs):
        return Part(Kind.STAIRS, owners.stairs, at, z, 0)
    if (is_plan or owners.opening) and (gap := _gap_near(storey, at, owners.opening)):
        return opening_part(gap)
    wall = questions.wall_at(storey, at, max(slip, storey.reach * NOTICEABLE))
    if wall is not None:
        is_own_top = bool(face and face.normal[2] > 0 and storey.walls[wall].height and not owners.space)
        side = 0 if is_own_top else 1 if storey.plan.strips[wall].local(at).imag > 0 else -1
        return Part(Kind.WALL, storey.walls[wall].id, at, z, side)
    # From above, the plan also shows the steps that a section has taken away.
    if (face is None or from_above) and (stairs := questions.stairs_at(storey, at)):
        return Part(Kind.STAIRS, stairs, at, z, 0)
    if spot.is_upright or (space := questions.space_at(storey, at)) is None:
        return None
    room = storey.fabric.settings[space]
    return Part(Kind.ROOM, room.id, at, z, 1 if 2 * z > room.level + storey.fabric.ceiling_of(room) else -1)


def _gap_near(storey: Storey, at: complex, opening: int | None) -> Gap | None:
    if opening is None:
        return questions.gap_at(storey, at)
    own = (gap for gap in storey.fabric.gaps if gap.doorway.opening.id == opening)
    return min(own, key=lambda gap: abs(gap.doorway.middle - at), default=None)


def opening_part(gap: Gap) -> Part:
    return Part(Kind.OPENING, gap.doorway.opening.id, gap.doorway.middle, gap.bottom, gap.doorway.copy)


def stairs_part(stairway: Stairway) -> Part:
    return Part(Kind.STAIRS, stairway.id, stairway.path[0], 0.0, 0)


def found(subject: Member | None, part: Part | None) -> Chosen | None:
    storey = storey_of(subject)
    if subject is None or storey is None or part is None:
        return None
    place = {Kind.WALL: _wall, Kind.ROOM: _room, Kind.OPENING: _opening, Kind.STAIRS: _stairs}[part.kind](storey, part)
    return place and Chosen(subject, storey, part, *place)


def _wall(storey: Storey, part: Part) -> tuple[int, complex] | None:
    index, at = storey.plan.index.get(part.id), part.at
    if index is None:
        return None
    strip = storey.plan.strips[index]
    along = strip.local(at).real
    # An edit of one piece divides a wall, and its id stays with another piece.
    if not 0 <= along <= strip.length and (other := questions.wall_at(storey, strip.placed(along))) is not None:
        theirs = storey.plan.strips[other]
        if abs(theirs.way - strip.way) < NOTICEABLE:
            return other, strip.placed(along)
    return index, strip.placed(min(max(along, 0.0), strip.length))


def _room(storey: Storey, part: Part) -> tuple[int, complex] | None:
    index = next((at for at, room in enumerate(storey.fabric.settings) if room.id == part.id), None)
    if index is None:
        return None
    return index, part.at if questions.space_at(storey, part.at) == index else storey.plan.spaces[index].middle


def _opening(storey: Storey, part: Part) -> tuple[int, complex] | None:
    own = [(at, gap.doorway.middle) for at, gap in enumerate(storey.fabric.gaps) if gap.doorway.opening.id == part.id]
    return own[min(part.side, len(own) - 1)] if own else None


def _stairs(storey: Storey, part: Part) -> tuple[int, complex] | None:
    return next(((at, each.path[0]) for at, each in enumerate(storey.stairs) if each.id == part.id), None)
