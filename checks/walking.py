"""The walk check on what an export would give as collision, and its findings in words."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import blake2b

import bpy
import numpy as np

from ..model.errors import SetoutError
from ..model.lengths import format_length
from ..model.solids import Opening, build
from ..model.solids.replay import build_first
from ..model.vectors import Vec3
from ..model.walk import Cause, Player, Trail, Walked, walk
from ..model.walk.triangles import Triangles
from ..scene.snapshot.level import Snapshot, Standing
from ..scene.store import blocks, markers, units
from ..scene.transform import placements
from .problems import Problem

# The overlay, the Problems list and an export all ask the same question.
_last: tuple[bytes, Walked] | None = None


@dataclass(frozen=True)
class Route:
    """`points` are at the feet, and lead from the start to the goal or to where the player is stuck."""

    reached: bool
    points: list[Vec3]
    # "NARROW", "LOW", "STEP", "STEEP" or "NO_WAY", and the same for a person.
    reason: str | None = None
    message: str = ""
    blocker: bpy.types.Object | None = None


NO_START = Route(False, [], "NO_WAY", "There is no Start marker")


class Walk:
    """One question, with the geometry as it was when it was asked."""

    def __init__(
        self, level: Snapshot, among: Iterable[Standing], start: Vec3, goals: Sequence[Vec3], player: Player
    ) -> None:
        standings = sorted(among, key=lambda each: each.object.name_full)
        found = level.obstacles(standings)
        self._owners = [one.object for one, own in zip(standings, found, strict=True) for _ in own]
        self._meshes = [(each.points, each.triangles) for own in found for each in own]
        self._start, self._goals, self._player = start, goals, player
        self._units = units.of_scene(bpy.context.scene)
        self._metre = 1 / self._units.metres_per_unit
        digest = blake2b(repr((start, goals, player, self._metre)).encode())
        for points, triangles in self._meshes:
            digest.update(points.tobytes() + triangles.tobytes())
        self._key = digest.digest()

    def run(self, pause: Callable[[], object] = lambda: None) -> Walked:
        """Touches nothing of Blender's, so it may run on another thread."""
        global _last
        last = _last
        if last is None or last[0] != self._key:
            _last = last = (self._key, walk(self._meshes, self._start, self._goals, self._player, self._metre, pause))
        return last[1]

    def routes(self) -> list[Route]:
        return [self._route(trail) for trail in self.run().trails]

    def _route(self, trail: Trail) -> Route:
        if (cause := trail.cause) is None:
            return Route(True, list(trail.points))
        blamed = list(dict.fromkeys(self._owners[mesh] for mesh in cause.meshes))
        return Route(False, list(trail.points), cause.reason, self._message(cause, blamed), next(iter(blamed), None))

    def _message(self, cause: Cause, blamed: list[bpy.types.Object]) -> str:
        player, name = self._player, blamed[0].name if blamed else ""
        if cause.detail in markers.KINDS:
            marker = f"The {cause.detail.lower()}"
            return f"{marker} is inside {name}" if blamed else f"{marker} has no floor with room to stand on it"
        if not blamed:
            return "No floor leads there"
        if cause.measure is None:
            return {
                "NARROW": f"There is too little room beside {name}",
                "LOW": f"There is too little headroom under {name}",
            }.get(cause.reason, f"{name} is in the way")
        if cause.reason == "STEEP":
            return f"{name} slopes at {round(cause.measure, 1):g}°; {player.noun} climbs {player.slope:g}°"
        found, opening = self._length(cause.measure), self._opening(blamed[0], cause.place)
        if cause.reason == "NARROW":
            gap = f"The gap between {name} and {blamed[1].name}" if blamed[1:] else opening or f"The gap in {name}"
            return f"{gap} is {found} wide; {player.noun} needs {self._length(2 * player.radius)}"
        if cause.reason == "LOW":
            space = opening or f"The space under {name}"
            return f"{space} is {found} high; {player.noun} needs {self._length(player.height)}"
        if cause.reason == "STEP":
            step = f"{opening} is {found} up" if opening else f"The step onto {name} is {found} high"
            return f"{step}; {player.noun} climbs {self._length(player.step)}"
        return f"The drop from {name} is {found}; {player.noun} can drop {self._length(player.drop)}"

    def _length(self, value: float) -> str:
        return format_length(value, self._units, 3)

    def _opening(self, obj: bpy.types.Object, place: Vec3 | None) -> str:
        """Such as "Door in Hall", if the place is on the side of one of the block's openings."""
        with suppress(SetoutError, np.linalg.LinAlgError):
            if place is not None and blocks.has_record(obj):
                block, placement = blocks.read(obj), placements.shown(obj)
                solid = build(block).solid
                local = np.linalg.solve(placement.linear, np.subtract(place, placement.position))
                which = np.arange(len(solid.triangles))
                nearest = Triangles([(solid.vertices, solid.triangles)]).nearest(which, np.tile(local, (len(which), 1)))
                touched = solid.triangle_faces[np.linalg.norm(nearest - local, axis=1) < 0.001 * self._metre]
                stems = {solid.faces[face].name.partition(".")[0] for face in touched}
                for index, feature in enumerate(block.features):
                    if isinstance(feature, Opening) and feature.stem in stems:
                        return f"{feature.noun(build_first(block, index).solid, self._metre)} in {obj.name}"
        return ""


def between(level: Snapshot, start: Standing, goals: Sequence[Standing]) -> Walk:
    """For the scene's player, on all of the level."""
    origin, *places = (each.member.shown.position for each in (start, *goals))
    return Walk(level, level.counting(), origin, places, markers.player(bpy.context.scene))


def problems(level: Snapshot, ids: Container[int]) -> list[Problem]:
    """UNREACHABLE, for each Goal among the objects, from the first Start."""
    marked = [goal for goal in level.marked(markers.GOAL) if goal.member.serial in ids]
    if not marked:
        return []
    starts, goals = level.marked(markers.START), [goal.object for goal in marked]
    try:
        routes = between(level, starts[0], marked).routes() if starts else [NO_START] * len(goals)
    except SetoutError as error:
        return [unchecked(goal, error) for goal in goals]
    return list(unreachable(goals, routes))


def unreachable(goals: Sequence[bpy.types.Object], routes: Sequence[Route]) -> Iterator[Problem]:
    for goal, route in zip(goals, routes, strict=True):
        if not route.reached:
            yield Problem(goal, "UNREACHABLE", f"{goal.name} cannot be reached. {route.message}")


def unchecked(goal: bpy.types.Object, error: SetoutError) -> Problem:
    return Problem(goal, error.reason.name, f"The way to {goal.name} cannot be checked. {error}")
