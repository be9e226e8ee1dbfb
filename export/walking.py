"""The walk check on what an export would give as collision, and its findings in words."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import blake2b

import bpy
import numpy as np

from ..mirror import blocks, markers, placements, units
from ..mirror.problems import Problem
from ..model.errors import SetoutError
from ..model.lengths import format_length
from ..model.level.walk import Cause, Player, Trail, Walked, walk
from ..model.level.walk.triangles import Triangles
from ..model.solids import Opening, build
from ..model.solids.replay import build_first
from ..model.vectors import Vec3
from . import choice, collision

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


class Walk:
    """One question, with the geometry as it was when it was asked."""

    def __init__(self, objects: Sequence[bpy.types.Object], start: Vec3, goals: Sequence[Vec3], player: Player) -> None:
        found = collision.in_world(objects, whole=True)
        self._owners = [obj for obj, colliders in found.items() for _ in colliders]
        self._meshes = [(each.points, each.triangles) for colliders in found.values() for each in colliders]
        self._start, self._goals, self.player = start, goals, player
        self._units = units.of_scene(bpy.context.scene)
        self._metre = 1 / self._units.metres_per_unit
        digest = blake2b(repr((start, goals, player, self._metre)).encode())
        for points, triangles in self._meshes:
            digest.update(points.tobytes() + triangles.tobytes())
        self.key = digest.digest()

    def run(self, pause: Callable[[], object] = lambda: None) -> Walked:
        """Touches nothing of Blender's, so it may run on another thread."""
        global _last
        last = _last
        if last is None or last[0] != self.key:
            _last = last = (self.key, walk(self._meshes, self._start, self._goals, self.player, self._metre, pause))
        return last[1]

    def route(self, trail: Trail) -> Route:
        if (cause := trail.cause) is None:
            return Route(True, list(trail.points))
        blamed = list(dict.fromkeys(self._owners[mesh] for mesh in cause.meshes))
        return Route(False, list(trail.points), cause.reason, self._message(cause, blamed), next(iter(blamed), None))

    def _message(self, cause: Cause, blamed: list[bpy.types.Object]) -> str:
        player, name = self.player, blamed[0].name if blamed else ""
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
            return f"{name} slopes at {round(cause.measure, 1):g}°; the player climbs {player.slope:g}°"
        found, opening = self._length(cause.measure), self._opening(blamed[0], cause.place)
        if cause.reason == "NARROW":
            gap = f"The gap between {name} and {blamed[1].name}" if blamed[1:] else opening or f"The gap in {name}"
            return f"{gap} is {found} wide; the player needs {self._length(2 * player.radius)}"
        if cause.reason == "LOW":
            space = opening or f"The space under {name}"
            return f"{space} is {found} high; the player needs {self._length(player.height)}"
        if cause.reason == "STEP":
            step = f"{opening} is {found} up" if opening else f"The step onto {name} is {found} high"
            return f"{step}; the player climbs {self._length(player.step)}"
        return f"The drop from {name} is {found}; the player can drop {self._length(player.drop)}"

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


def of_markers() -> tuple[Walk | None, list[bpy.types.Object]]:
    """The scene's own question, from its first visible Start if it has one, and the visible Goals."""
    objects = choice.visible()
    starts, goals = markers.among(objects, markers.START), markers.among(objects, markers.GOAL)
    if not starts:
        return None, goals
    start, *places = (placements.shown(obj).position for obj in (starts[0], *goals))
    return Walk(objects, start, places, markers.player(bpy.context.scene)), goals


def findings(walk: Walk | None, goals: Sequence[bpy.types.Object]) -> Iterator[Problem]:
    if walk is None:
        whys = ["There is no Start marker"] * len(goals)
    else:
        whys = [walk.route(trail).message for trail in walk.run().trails]
    for goal, why in zip(goals, whys, strict=True):
        if why:
            yield Problem(goal, "UNREACHABLE", f"{goal.name} cannot be reached. {why}")


def problems(objects: Sequence[bpy.types.Object]) -> list[Problem]:
    """UNREACHABLE, for each Goal among the objects. The player walks on all that is visible."""
    asked = [goal for goal in markers.among(objects, markers.GOAL) if goal.visible_get()]
    try:
        return [each for each in findings(*of_markers()) if each.object in asked] if asked else []
    except SetoutError as error:
        return [unchecked(goal, error) for goal in asked]


def unchecked(goal: bpy.types.Object, error: SetoutError) -> Problem:
    return Problem(goal, error.reason.name, f"The way to {goal.name} cannot be checked. {error}")
