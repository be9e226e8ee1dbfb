"""The walk check as a part of the survey, which runs a few milliseconds at a time while nothing else is going on."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import bpy

from ..checks import walking
from ..checks.ground import Keeper
from ..checks.problems import Problem
from ..model.errors import SetoutError
from ..model.vectors import Array, vec3
from ..scene.snapshot.level import Snapshot
from ..scene.store import markers
from ..session.walk_marks import Figure
from . import views


@dataclass(frozen=True)
class Verdict:
    """A goal's route from each Start. It holds no object, since that would not survive undo."""

    name: str
    routes: list[walking.Route]
    # Empty if the goal is reached from every Start.
    why_not: str


@dataclass(frozen=True, eq=False)
class Result:
    starts: tuple[str, ...] = ()
    # By each goal's identity.
    outcomes: dict[int, Verdict] = field(default_factory=dict)
    # For each tile, the corners of each piece of floor that can be reached, as true positions.
    floors: list[Array] = field(default_factory=list)
    # The markers in copies of groups, which are no objects of the scene.
    grouped: tuple[Figure, ...] = ()
    refusal: str = ""


latest = Result()
player, usual_player, set_player = markers.player, markers.usual_player, markers.set_player
# Not the one that scripts use: the survey's work may be paused while a script asks.
_kept = Keeper()


def is_player_settled(scene: bpy.types.Scene) -> bool:
    """A file that has a Start already, in a group too, has been checked for some player, and keeps it."""
    return markers.has_player(scene) or bool(markers.among(bpy.data.objects, markers.START))


def forget() -> None:
    global latest
    latest, _kept.ground, walking.kept.ground = Result(), None, None


def search(level: Snapshot) -> Iterator[Problem | None]:
    """Yields None wherever it can pause."""
    starts, goals = tuple(each.member.name for each in level.marked(markers.START)), level.marked(markers.GOAL)
    try:
        found, floors = yield from walking.from_starts(level, goals, _kept, shaded=True)
    except SetoutError as error:
        show(Result(refusal=str(error)))
        yield from (walking.unchecked(goal, error) for goal in goals)
        return
    outcomes = {}
    for goal, routes in zip(goals, found, strict=True):
        failures = (
            f"From {starts[index]}: {route.message}" if starts[1:] else route.message
            for index, route in enumerate(routes)
            if not route.reached
        )
        plain = [replace(route, blocker=None) for route in routes]
        outcomes[goal.member.serial] = Verdict(goal.member.name, plain, next(failures, ""))
    grouped = tuple(
        Figure(each.member.serial, kind, each.member.shown.position, vec3(each.member.shown.linear[:, 1]))
        for kind in markers.KINDS
        for each in level.marked(kind)
        if each.inner
    )
    show(Result(starts, outcomes, floors, grouped))
    yield from walking.unreachable(level, goals, found)


def show(result: Result) -> None:
    global latest
    if any(each.starts or each.outcomes or each.refusal for each in (latest, result)):
        latest = result
        views.redraw("WINDOW", "UI")
