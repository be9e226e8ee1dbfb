"""Markers and the walk check."""

from collections.abc import Iterable
from dataclasses import replace

import bpy

from ..checks.walking import Route, Walk
from ..model.errors import Reason, SetoutError
from ..model.frames import coordinates
from ..model.records import short_text
from ..model.solids.parameters import one_of
from ..model.vectors import Vec3, Vector
from ..scene.snapshot import level
from ..scene.store import markers
from .arguments import listed, live_objects
from .frames import position


def add_marker(kind: str, at: Vector = (0, 0, 0), name: str | None = None) -> bpy.types.Object:
    """An empty that marks a "START" or a "GOAL". `at` is at the player's feet."""
    kind = one_of(kind, markers.KINDS, "A marker's kind")
    label = kind.title() if name is None else short_text(name, "A name")
    return markers.add(kind, coordinates(at, "A position"), label)


def walk(
    start: Vector,
    goals: Iterable[Vector],
    objects: Iterable[bpy.types.Object] | None = None,
    height: float | None = None,
    radius: float | None = None,
    step: float | None = None,
    slope: float | None = None,
    drop: float | None = None,
) -> list[Route]:
    """A route for each goal, for an upright capsule on the collision of `objects`, or of all that are visible.

    The start and the goals are true positions at the feet, or objects, such as markers, that stand there.
    What is not given of the player is the scene's.
    """
    given = {"height": height, "radius": radius, "step": step, "slope": slope, "drop": drop}
    player = replace(
        markers.player(bpy.context.scene), **{name: value for name, value in given.items() if value is not None}
    )
    chosen = [] if objects is None else live_objects(objects)
    if strays := set(chosen).difference(bpy.context.scene.objects):
        raise SetoutError(Reason.BAD_VALUE, f"'{min(obj.name for obj in strays)}' is not in the current scene")
    places = [_place(goal, "Each goal") for goal in listed(goals, "The goals")]
    snapshot = level.current(afresh=True)
    among = snapshot.counting() if objects is None else snapshot.standings(obj.session_uid for obj in chosen)
    return Walk(snapshot, among, _place(start, "The start"), places, player).routes()


def _place(value: object, what: str) -> Vec3:
    return position(value) if isinstance(value, bpy.types.Object) else coordinates(value, what)
