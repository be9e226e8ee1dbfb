"""The walk check on what an export would give as collision, and its findings in words."""

from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import bpy
import numpy as np

from ..model.errors import SetoutError
from ..model.lengths import format_length
from ..model.solids import Opening, build
from ..model.solids.replay import build_first
from ..model.vectors import Array, Vec3
from ..model.walk import Player
from ..model.walk.arrays import Work, finish
from ..model.walk.causes import Cause
from ..model.walk.ground import Ground
from ..model.walk.heap import Heap
from ..model.walk.leaps import span
from ..model.walk.routes import Trail, walking, walking_from
from ..model.walk.triangles import Triangles
from ..scene.snapshot.level import Snapshot, Standing
from ..scene.store import markers, units
from .ground import Keeper, meshes
from .problems import Problem

# For scripts and exports, which often ask the same question twice.
kept = Keeper()


@dataclass(frozen=True)
class Route:
    """`points` are at the feet, and lead from the start to the goal or to where the player is stuck."""

    reached: bool
    points: list[Vec3]
    # "NARROW", "LOW", "STEP", "STEEP" or "NO_WAY", and the same for a person.
    reason: str | None = None
    message: str = ""
    blocker: bpy.types.Object | None = None
    # From each point to the next: "WALK", "CROUCH", "JUMP", "LEAP" or "DROP".
    moves: list[str] = field(default_factory=list)
    length: float = 0.0
    seconds: float = 0.0


NO_START = Route(False, [], "NO_WAY", "There is no Start marker")


def routes(
    level: Snapshot, among: Iterable[Standing] | None, start: Vec3, goals: Sequence[Vec3], player: Player
) -> list[Route]:
    """On all of the level, or only on some of it."""
    if among is not None:
        kept.ground = Ground(Heap(meshes(level, among)), player, level.metre, kept.ground)
    ground = kept.ground if among is not None and kept.ground else kept.of(level, player)
    ground.mark([start, *goals])
    return [Wording(level, player).route(trail) for trail in finish(walking(ground, start, goals, shaded=False)).trails]


def from_starts(
    level: Snapshot, goals: Sequence[Standing], keeper: Keeper = kept, *, shaded: bool = False
) -> Work[tuple[list[list[Route]], list[Array]]]:
    """For the scene's player: each goal's route from each Start and, if `shaded`, the floor that can be reached."""
    starts = [each.member.shown.position for each in level.marked(markers.START)]
    if not starts:
        return [[NO_START] for _ in goals], []
    player, places = markers.player(bpy.context.scene), [each.member.shown.position for each in goals]
    ground, wording = keeper.of(level, player), Wording(level, player)
    ground.mark([*starts, *places])
    found, floors = yield from walking_from(ground, starts, places, shaded=shaded)
    return [[wording.route(trails[index]) for trails in found] for index in range(len(goals))], floors


class Wording:
    def __init__(self, level: Snapshot, player: Player) -> None:
        self._level, self._player, self._units = level, player, units.of_scene(bpy.context.scene)

    def route(self, trail: Trail) -> Route:
        way = (list(trail.moves), trail.length, trail.seconds)
        if (cause := trail.cause) is None:
            return Route(True, list(trail.points), None, "", None, *way)
        blamed = self._level.standings(dict.fromkeys(cause.meshes))
        blocker = blamed[0].object if blamed else None
        return Route(False, list(trail.points), cause.reason, self._message(cause, blamed), blocker, *way)

    def _message(self, cause: Cause, blamed: list[Standing]) -> str:
        player, names = self._player, [each.member.name for each in blamed]
        name, who = names[0] if names else "", player.noun
        if cause.detail in markers.KINDS:
            marker = f"The {cause.detail.lower()}"
            return f"{marker} is inside {name}" if blamed else f"{marker} has no floor with room for {who} to stand"
        if not blamed:
            return f"No floor leads {who} there"
        if cause.measure is None:
            return {
                "NARROW": f"There is too little room for {who} beside {name}",
                "LOW": f"There is too little headroom for {who} under {name}",
            }.get(cause.reason, f"{name} is in the way of {who}")
        if cause.reason == "STEEP":
            return f"{name} slopes at {round(cause.measure, 1):g}°; {who} climbs {player.slope:g}°"
        found, opening = self._length(cause.measure), self._opening(blamed[0], cause.place)
        if cause.detail == "GAP":
            return self._gap(cause, found, names)
        if cause.detail == "LEAP":
            return f"The space under {name} is {found} high; {who} needs {self._length(cause.needed)} for this leap"
        if cause.reason == "NARROW":
            gap = f"The gap between {name} and {names[1]}" if names[1:] else opening or f"The gap in {name}"
            return f"{gap} is {found} wide; {who} needs {self._length(2 * player.radius)}"
        if cause.reason == "LOW":
            space, needs = opening or f"The space under {name}", "crouches to" if player.crouch else "needs"
            return f"{space} is {found} high; {who} {needs} {self._length(player.lowest)}"
        if cause.reason == "STEP":
            what, climbs = ("ledge of", "jumps") if player.jump > player.step else ("step onto", "climbs")
            step = f"{opening} is {found} up" if opening else f"The {what} {name} is {found} high"
            return f"{step}; {who} {climbs} {self._length(player.climb)}"
        return f"The drop from {name} is {found}; {who} can drop {self._length(player.drop)}"

    def _gap(self, cause: Cause, width: str, names: list[str]) -> str:
        player, is_level = self._player, abs(cause.rise) < 0.005 * self._level.metre
        gap = f"The gap from {names[1]} to {names[0]}" if names[1:] else f"The gap in {names[0]}"
        if not player.leap:
            return f"{gap} is {width} wide; {player.noun} does not leap"
        rise = "" if is_level else f" and {self._length(abs(cause.rise))} {'up' if cause.rise > 0 else 'down'}"
        if cause.rise > player.jump and not is_level:
            return f"{gap} is {width} wide{rise}; {player.noun} jumps {self._length(player.jump)}"
        reach = self._length(float(span(player, np.array(cause.rise))))
        return f"{gap} is {width} wide{rise}; {player.noun} leaps {reach}{'' if is_level else ' there'}"

    def _length(self, value: float) -> str:
        return format_length(value, self._units, 3)

    def _opening(self, one: Standing, place: Vec3 | None) -> str:
        """Such as "Door in Hall", if the place is on the side of one of the block's openings."""
        block, placement, metre = one.shown_block, one.member.shown, self._level.metre
        with suppress(SetoutError, np.linalg.LinAlgError):
            if place is not None and block:
                solid = build(block).solid
                local = np.linalg.solve(placement.linear, np.subtract(place, placement.position))
                corners, slack = solid.vertices[solid.triangles], 0.001 * metre
                near = ((corners.min(axis=1) <= local + slack) & (corners.max(axis=1) >= local - slack)).all(axis=1)
                triangles = Triangles(corners[near], solid.triangle_faces[near])
                which = np.arange(len(triangles.mesh))
                apart = np.linalg.norm(triangles.nearest(which, np.tile(local, (len(which), 1))) - local, axis=1)
                stems = {solid.faces[face].name.partition(".")[0] for face in triangles.mesh[apart < slack]}
                for index, feature in enumerate(block.features):
                    if isinstance(feature, Opening) and feature.stem in stems:
                        return f"{feature.noun(build_first(block, index).solid, metre)} in {one.member.name}"
        return ""


def problems(level: Snapshot, ids: Container[int]) -> list[Problem]:
    """UNREACHABLE, for each Goal among the objects and each Start that it cannot be reached from."""
    goals = [goal for goal in level.marked(markers.GOAL) if goal.object.session_uid in ids]
    try:
        return list(unreachable(level, goals, finish(from_starts(level, goals))[0])) if goals else []
    except SetoutError as error:
        return [unchecked(goal, error) for goal in goals]


def unreachable(level: Snapshot, goals: Sequence[Standing], found: Sequence[Sequence[Route]]) -> Iterator[Problem]:
    starts = level.marked(markers.START)
    for goal, own in zip(goals, found, strict=True):
        for index, route in enumerate(own):
            if not route.reached:
                origin = f" from {starts[index].member.name}" if len(starts) > 1 else ""
                message = f"{goal.member.name} cannot be reached{origin}. {route.message}"
                yield Problem(goal.object, "UNREACHABLE", message)


def unchecked(goal: Standing, error: SetoutError) -> Problem:
    return Problem(goal.object, error.reason.name, f"The way to {goal.member.name} cannot be checked. {error}")
