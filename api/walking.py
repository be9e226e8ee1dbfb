"""Markers, the player and the walk check."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import bpy

from ..checks.walking import Route, routes
from ..model.errors import Reason, SetoutError
from ..model.frames import coordinates
from ..model.records import short_text
from ..model.solids.parameters import one_of
from ..model.vectors import Vec3, Vector
from ..model.walk.player import PRESETS, VALUES, Player
from ..scene.edit import creation
from ..scene.snapshot import level
from ..scene.store import markers
from .arguments import listed, live_objects
from .frames import position


def add_marker(kind: str, at: Vector = (0, 0, 0), name: str | None = None) -> bpy.types.Object:
    """An empty that marks a "START" or a "GOAL". `at` is at the player's feet."""
    kind = one_of(kind, markers.KINDS, "A marker's kind")
    label = kind.title() if name is None else short_text(name, "A name")
    return creation.add_marker(kind, coordinates(at, "A position"), label)


def player() -> Player:
    """The scene's, in scene units."""
    return markers.player(bpy.context.scene)


def set_player(preset: str | None = None, **values: float) -> Player:
    """Starts from a preset, or else from the scene's player, and changes the values that are given."""
    if unknown := sorted(set(values).difference(VALUES)):
        raise SetoutError(Reason.BAD_VALUE, f"A player has no '{unknown[0][:40]}'. It has {', '.join(VALUES)}")
    markers.set_player(bpy.context.scene, _changed(_starting_from(preset), values))
    return player()


def walk(
    start: Vector,
    goals: Iterable[Vector],
    objects: Iterable[bpy.types.Object] | None = None,
    height: float | None = None,
    radius: float | None = None,
    step: float | None = None,
    slope: float | None = None,
    drop: float | None = None,
    jump: float | None = None,
    leap: float | None = None,
    crouch: float | None = None,
    speed: float | None = None,
    preset: str | None = None,
) -> list[Route]:
    """A route for each goal, for an upright capsule on the collision of `objects`, or of all that are visible.

    The start and the goals are true positions at the feet, or objects, such as markers, that stand there.
    What is not given of the player is the preset's, or else the scene's.
    """
    given = dict(zip(VALUES, (height, radius, step, slope, drop, jump, leap, crouch, speed), strict=True))
    walker = _changed(_starting_from(preset), given)
    chosen = [] if objects is None else live_objects(objects)
    if strays := set(chosen).difference(bpy.context.scene.objects):
        raise SetoutError(Reason.BAD_VALUE, f"'{min(obj.name for obj in strays)}' is not in the current scene")
    places = [_place(goal, "Each goal") for goal in listed(goals, "The goals")]
    snapshot = level.current(afresh=True)
    among = None if objects is None else snapshot.standings(obj.session_uid for obj in chosen)
    return routes(snapshot, among, _place(start, "The start"), places, walker)


def _starting_from(preset: str | None) -> Player:
    if preset is None:
        return player()
    return markers.usual_player(bpy.context.scene, one_of(preset, tuple(PRESETS), "The preset"))


def _changed(base: Player, values: Mapping[str, Any]) -> Player:
    return replace(base, **{name: value for name, value in values.items() if value is not None})


def _place(value: object, what: str) -> Vec3:
    return position(value) if isinstance(value, bpy.types.Object) else coordinates(value, what)
