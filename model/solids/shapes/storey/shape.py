from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

import numpy as np

from ....errors import Reason, SetoutError
from ....geometry.planes import Plane
from ....geometry.tolerances import NEGLIGIBLE
from ....vectors import ZERO, Array, Vec3, Vector, vec3
from ... import limits
from ...brep.solid import Face, Solid
from ...cutouts import Cutout
from ...kernel.manifold import Soup
from ...parameters import Count, Data, Flag, Length
from ..flat.noding import flat
from ..flat.polygons import rectangle
from ..shape import SIZE, Shape
from ..swept import swept
from . import building, cutouts, drawing, fitting, moving, questions, reshaping
from .fabric import Fabric, fabric_of
from .matching import checked_against
from .parts import MAX_STAIRS, PlanWall, RoomSetting, Stairway, Void, WallOpening, Well, check_count, rows_of
from .plan import FloorPlan, plan_of

REACH_IN_METRES = 0.05


@dataclass(frozen=True)
class Storey(Shape):
    """Walls on a plan, and the rooms that they close. Its floor is at z = 0."""

    kind, title, icon, since = "STOREY", "Storey", "HOME", 3
    about = "Add a storey, whose walls join and whose rooms follow them"
    footprint = "PLAN"

    height: Annotated[float, Length("Height", about="Clear, from floor to ceiling", start=2.6)] = 2.6
    slab: Annotated[float, Length("Slab", about="How thick its floor and its ceiling are", start=0.15)] = 0.15
    # An end this near to another wall reaches it. It is stored, as a block does not know the scene's unit.
    reach: Annotated[float, Length("Reach", 0, hidden=True)] = REACH_IN_METRES
    next_id: Annotated[int, Count("An id", 1, limits.MAX_ID, hidden=True)] = 1
    walls: Annotated[tuple[PlanWall, ...], Data("Walls", rows_of(PlanWall, "wall"), hidden=True)] = ()
    rooms: Annotated[tuple[RoomSetting, ...], Data("Rooms", rows_of(RoomSetting, "room"), hidden=True)] = ()
    openings: Annotated[tuple[WallOpening, ...], Data("Openings", rows_of(WallOpening, "opening"), hidden=True)] = ()
    stairs: Annotated[tuple[Stairway, ...], Data("Stairs", rows_of(Stairway, "stairway", MAX_STAIRS), hidden=True)] = ()
    # What the storey below opens in its floor, and the storey above in its ceiling.
    wells: Annotated[tuple[Well, ...], Data("Wells", rows_of(Well, "well", MAX_STAIRS), hidden=True)] = ()
    voids: Annotated[tuple[Void, ...], Data("Voids", rows_of(Void, "void"), hidden=True)] = ()
    # Only what it collides as has this, so it is never stored.
    has_ramps: Annotated[bool, Flag("Ramps", hidden=True, since=3)] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        ids = [part.id for parts in (self.walls, self.rooms, self.openings, self.stairs) for part in parts]
        if len(set(ids)) < len(ids):
            raise SetoutError(Reason.BAD_VALUE, "Each part of a storey needs an id of its own")
        object.__setattr__(self, "next_id", max(self.next_id, max(ids, default=0) + 1))
        check_count(sum(opening.copies for opening in self.openings), "opening")
        walls = {wall.id for wall in self.walls}
        if lost := next((opening for opening in self.openings if opening.wall not in walls), None):
            raise SetoutError(Reason.BAD_VALUE, f"{lost.title.capitalize()} is in a wall that is not there")
        if low := next(
            (room for room in self.rooms if not room.height and self.height - room.level < limits.NEAR_MISS), None
        ):
            raise SetoutError(Reason.TOO_LARGE, f"The floor of {low.title} would reach its ceiling")

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(tuple(getattr(self, parameter.name) for parameter in self.parameters()))

    @classmethod
    def empty(cls, metre: float = 1.0, **given: Any) -> "Storey":
        return super().started(metre, reach=limits.tidy(REACH_IN_METRES * metre), **given)

    @classmethod
    def started(cls, metre: float = 1.0, **given: Any) -> "Storey":
        """One room, 6 by 4 metres clear."""
        outline = rectangle(complex(-3, -2) * metre, complex(3, 2) * metre)
        return drawing.with_path(cls.empty(metre, **given), outline, 0.2 * metre, closed=True, align="RIGHT")

    @property
    def plan(self) -> FloorPlan:
        return plan_of(self.walls, self.reach)

    @property
    def metre(self) -> float:
        """In the unit that it was made in."""
        return self.reach / REACH_IN_METRES or 1.0

    @property
    def fabric(self) -> Fabric:
        return fabric_of(self)

    @property
    def is_stairs_alone(self) -> bool:
        return bool(self.stairs) and not self.walls and all(each.rise for each in self.stairs)

    @property
    def top(self) -> float:
        """Of its ceiling slab, which the next storey's floor slab lies on."""
        return limits.tidy(self.height + self.slab)

    @property
    def first_free_id(self) -> int:
        """A room that the record does not know has taken some of those from `next_id` on."""
        return max([self.next_id, *(room.id + 1 for room in self.fabric.settings)])

    @property
    def bounds(self) -> tuple[Vec3, Vec3]:
        """Without its stairs, which reach into the next storey, unless they stand alone."""
        if self.walls:
            return building.shell_of(self).bounds
        low, high = self.solid().bounds
        return low, high if self.stairs else (high[0], high[1], self.height + self.slab)

    def solid(self) -> Solid:
        if self.walls or self.stairs:
            return building.solid_of(self)
        # Until it has a wall, a square metre of floor shows where it is.
        half = max(self.metre / 2, limits.MIN_SIZE) * (1 + 1j)
        return swept([flat(np.array(rectangle(-half, half)))], ("-Y", "+X", "+Y", "-X"), -self.slab, 0.0)

    def cutouts(self, metre: float) -> list[Cutout]:
        return cutouts.of(self)

    def with_cutouts(self, changes: Mapping[Hashable, Cutout | None]) -> "Storey":
        return cutouts.changed(self, changes)

    def interior(self) -> tuple[Soup, Soup] | None:
        return building.interior_of(self) if self.plan.spaces else None

    def edited(self, **values: Any) -> "Storey":
        self.check_names(values, "size")
        size = values.pop("size", self)
        storey = checked_against(self, self.having(**values)) if values else self
        return storey if size is self else storey.resized(size)

    def resized(self, size: Vector) -> "Storey":
        """The plan is scaled about its middle, and the ceilings move. Walls and openings keep their sizes."""
        *wanted, height = SIZE.checked(size)
        self._check_has_walls()
        storey = self
        if abs(height - self.size[2]) > NEGLIGIBLE:
            storey = reshaping.stretched_upright(self, self.height, 1, height - self.size[2])[0]
        # Mitres change with the angles, so a slanted plan takes a few rounds.
        for _ in range(12):
            if np.abs(missing := np.subtract(wanted, storey.size[:2])).max() < NEGLIGIBLE:
                break
            tips = flat(np.array([strip[:2] for strip in storey.plan.strips] or [(0j, 0j)]).ravel())
            spans = np.ptp(tips, axis=0)
            if ((np.abs(missing) >= NEGLIGIBLE) & ((spans == 0) | (spans + missing <= 0))).any():
                raise SetoutError(Reason.TOO_LARGE, "The storey's walls cannot take that size")
            factors = 1 + missing / np.where(spans > 0, spans, np.inf)
            storey = reshaping.spread(storey, complex(*(tips.min(axis=0) + spans / 2)), tuple(factors.tolist()))
        if np.abs(np.subtract((*wanted, height), storey.size)).max() > limits.NEAR_MISS:
            raise SetoutError(Reason.TOO_LARGE, "The storey's walls cannot take that size")
        return storey

    def resized_from(self, axis: int, high: bool, length: float) -> tuple["Storey", Vec3]:
        """The outermost walls move, and the others stay."""
        self._check_has_walls()
        way, amount = 1.0 if high else -1.0, limits.tidy(length - self.size[axis])
        if axis == 2:
            storey, shift = reshaping.stretched_upright(self, self.height * high, way, amount)
            return storey, (0.0, 0.0, shift + 0.0)
        depth = max((wall.thickness for wall in self.walls), default=0.0)
        normal = np.identity(3)[axis] * way
        storey = self.stretched(Plane(vec3(self.bounds[high] - normal * depth), vec3(normal + 0.0)), amount)[0]
        if abs(storey.size[axis] - length) < limits.NEAR_MISS / 10:
            return storey, ZERO
        return super().resized_from(axis, high, length)

    def _check_has_walls(self) -> None:
        if self.stairs and not self.walls:
            raise SetoutError(Reason.BAD_VALUE, "Stairs that stand alone are sized by their points, width and rise")

    def with_face_moved(self, face: Face, amount: float) -> "Storey":
        """A wall's face moves the wall, and a floor or a ceiling changes its room alone."""
        wall, space, opening, _ = questions.owners_of(self, face)
        up = face.normal[2]
        if opening is None and wall is not None and not up:
            return moving.wall_moved(self, wall, amount * complex(*face.normal[:2])).storey()
        if opening is None and wall is not None and (height := self.walls[wall].height):
            return drawing.with_piece_edited(
                self, wall, complex(*face.inner_point[:2]), height=limits.tidy(height + amount)
            )
        if opening is None and space is not None:
            room = self.fabric.settings[space]
            if face.name.startswith(("floor", "under")):
                return fitting.with_room_edited(self, space, level=limits.tidy(room.level + up * amount))
            clear = self.fabric.ceiling_of(room) - room.level
            return fitting.with_room_edited(self, space, height=limits.tidy(clear + up * amount))
        return super().with_face_moved(face, amount)

    def stretched(self, plane: Plane, amount: float) -> tuple["Storey", Vec3]:
        if self.is_stairs_alone:
            return reshaping.stairs_stretched(self, plane, amount)
        if plane.axis == 2:
            storey, shift = reshaping.stretched_upright(self, plane.point[2], plane.normal[2], amount)
            return storey, (0.0, 0.0, shift + 0.0)
        if plane.normal[2]:
            raise self.cannot_stretch()
        return reshaping.stretched_in_plan(self, plane, amount), ZERO

    def reflected(self, axis: int) -> "Storey | None":
        return self.transformed(np.diag(1.0 - 2 * np.identity(3)[axis]), float)

    def transformed(self, linear: Array, rounded: Callable[[float], float]) -> "Storey | None":
        return reshaping.transformed(self, linear, rounded)
