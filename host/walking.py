"""The walk check as a part of the survey, which runs a few milliseconds at a time while nothing else is going on."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, field

import bpy
import numpy as np

from ..checks import walking
from ..checks.problems import Problem
from ..model.errors import SetoutError
from ..model.vectors import Array, Vec3
from ..scene.snapshot.level import Snapshot
from ..scene.store import identity, markers
from . import views

_WAIT_SECONDS = 0.004
# The work stops when the survey has not asked after it for this long.
_PATIENCE_SECONDS = 0.03


@dataclass(frozen=True)
class Verdict:
    """A goal's route. It holds no object, since that would not survive undo."""

    points: list[Vec3]
    # Empty if the goal is reached.
    why_not: str


@dataclass(frozen=True, eq=False)
class Result:
    start: str = ""
    # By each goal's identity.
    outcomes: dict[int, Verdict] = field(default_factory=dict)
    # The corners of each piece of floor that can be reached, as true positions.
    floor: Array = field(default_factory=lambda: np.empty((0, 4, 3)))
    refusal: str = ""


latest = Result()
player, usual_player, set_player = markers.player, markers.usual_player, markers.set_player


def is_player_settled(scene: bpy.types.Scene) -> bool:
    """A scene that has a Start already has been checked for some player, and keeps it."""
    return markers.has_player(scene) or bool(markers.among(scene.objects, markers.START))


def search(level: Snapshot) -> Iterator[Problem | None]:
    """Yields None wherever it can pause."""
    starts, marked = level.marked(markers.START), level.marked(markers.GOAL)
    goals = [goal.object for goal in marked]
    floor, routes = Result().floor, [walking.NO_START] * len(goals)
    if starts:
        try:
            # Each call may also look through the whole scene for instances.
            ids, few = sorted(level.ids), 16 + len(level.ids) // 100
            for first in range(0, len(ids), few):
                level.obstacles([each for each in level.standings(ids[first : first + few]) if each.counts])
                yield None
            walk = walking.between(level, starts[0], marked)
            yield from _in_slices(walk.run)
            floor, routes = walk.run().floor, walk.routes()
        except SetoutError as error:
            show(Result(refusal=str(error)))
            yield from (walking.unchecked(goal, error) for goal in goals)
            return
    outcomes = {identity.of(goal): Verdict(each.points, each.message) for goal, each in zip(goals, routes, strict=True)}
    show(Result(starts[0].member.name if starts else "", outcomes, floor))
    yield from walking.unreachable(goals, routes)


def show(result: Result) -> None:
    global latest
    if any(each.start or each.outcomes or each.refusal for each in (latest, result)):
        latest = result
        views.redraw("WINDOW", "UI")


def _in_slices(work: Callable[[Callable[[], None]], object]) -> Iterator[None]:
    """Runs work that has no need of Blender on a thread, which goes on only while this generator is being advanced."""
    asked, dropped, outcome = time.perf_counter(), threading.Event(), Future[object]()

    def pause() -> None:
        while not dropped.is_set() and time.perf_counter() > asked + _PATIENCE_SECONDS:
            dropped.wait(_PATIENCE_SECONDS)
        if dropped.is_set():
            raise CancelledError

    def run() -> None:
        try:
            outcome.set_result(work(pause))
        except Exception as error:
            outcome.set_exception(error)

    # Not an executor, whose threads Python waits for when it exits.
    thread = threading.Thread(target=run, name="Setout walk", daemon=True)
    thread.start()
    try:
        while not outcome.done():
            thread.join(_WAIT_SECONDS)
            yield
            asked = time.perf_counter()
        outcome.result()
    finally:
        dropped.set()
