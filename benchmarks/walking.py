"""The walk check on 200 blocks, how it grows, what it costs after an edit, and a step of Play."""

import math
import resource
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial

import bpy
from setout import api
from setout.checks import walking
from setout.checks.ground import Collision, Keeper
from setout.model.frames import Frame
from setout.model.solids import Block, Box, Hollow, Opening, add_feature
from setout.model.walk import PRESETS
from setout.model.walk.arrays import finish
from setout.model.walk.controller import Controller
from setout.scene.edit import creation
from setout.scene.snapshot import level

from . import scenes
from .timing import Row

_ROOM = 4.0


def building(rooms: int = 9) -> tuple[list[bpy.types.Object], bpy.types.Object]:
    """A turned floor of rooms with a door in each inner wall, and a crate in some. Returns it and a far goal."""
    bpy.ops.wm.read_homefile(use_empty=True)
    side = rooms * _ROOM
    parts = [api.add_block((side + 1, side + 1, 0.2), (side / 2, side / 2, -0.1), "Slab")]
    for line in range(rooms + 1):
        for bay in range(rooms):
            for turn in (0, 90):
                at = ((bay + 0.5) * _ROOM, line * _ROOM)
                wall = api.add_block((_ROOM, 0.2, 3), (*(at[::-1] if turn else at), 1.5), "Wall")
                if 0 < line < rooms:
                    api.cut_opening(wall, "-Y", (0.9, 2.1), (1 + bay % 3 * 0.5, 0))
                api.rotate(wall, "Z", turn)
                parts.append(wall)
    parts += [api.add_block((1, 1, 1), (1 + n % 9 * _ROOM, 3 + n // 9 * _ROOM, 0.5)) for n in range(200 - len(parts))]
    goal = api.add_marker("GOAL", (side - 2, side - 2, 0))
    for part in (*parts, goal):
        api.rotate(part, "Z", 17.5, pivot=(2, 2, 0))
    return parts, goal


def processor_time(work: Callable[[], object]) -> float:
    """In milliseconds. These take so long that other programs would otherwise count."""
    start = time.process_time()
    work()
    return (time.process_time() - start) * 1000


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def _rooms(columns: int, rows: int) -> None:
    """Each has a door in every wall. The Start and the Goal are in opposite corners."""
    room = add_feature(Block(Box((4, 4, 3))), Hollow(amount=0.25))
    for side in ("+X", "-X", "+Y", "-Y"):
        room = add_feature(room, Opening(face=side, size=(1.2, 2.1), offset=(1.4, 0.25)))
    scenes.clear()
    creation.add_blocks([("Room", room, Frame((4.0 * x, 4.0 * y, 1.25))) for x in range(columns) for y in range(rows)])
    api.add_marker("START", (0, 0, 0))
    api.add_marker("GOAL", (4 * columns - 4, 4 * rows - 4, 0))
    bpy.context.view_layer.update()


def _check(keeper: Keeper) -> None:
    """As for the sidebar, with all of the floor."""
    snapshot = level.current()
    ((route,),), _ = finish(walking.from_starts(snapshot, snapshot.marked("GOAL"), keeper, shaded=True))
    assert route.reached


def _small_rows() -> Iterator[Row]:
    parts, goal = building()

    def walk(reached: bool) -> None:
        walking.kept.ground = None
        (route,) = api.walk((2, 2, 0), [goal], height=1.8 if reached else 2.2)
        assert route.reached == reached

    for name, reached, target in (("", True, 1), (" that must find a cause", False, None)):
        times = [processor_time(partial(walk, reached)) for _ in range(3)]
        yield Row(f"Walk check{name}, beside one second", str(len(parts)), statistics.median(times), 1000, target)


def _first_and_again(columns: int, rows: int) -> tuple[float, float]:
    """The first check, and one after a crate has moved in a room near the route."""
    _rooms(columns, rows)
    crate, keeper, edits = api.add_block((1, 1, 1), (1, 1, 0.5)), Keeper(), []
    first = processor_time(lambda: _check(keeper))
    for turn in range(5):
        api.set_position(crate, (17 + 4 * turn, 17 + 4 * (turn % 3), 0.5))
        _check(keeper)
        api.move(crate, (0, -0.3, 0))
        edits.append(processor_time(lambda: _check(keeper)))
    return first, statistics.median(edits)


def _growth_rows() -> Iterator[Row]:
    (few, few_again), (first, again) = _first_and_again(20, 10), _first_and_again(50, 40)
    yield Row("Walk check, beside a tenth of the rooms", "2,000", first, few, 12)
    yield Row("Walk check after a local edit, beside the first", "2,000", again, first, 0.05)
    yield Row("The same, beside a tenth of the rooms", "2,000", again, few_again, None)
    yield Row("Walk check's most memory, with Blender", "2,000", peak_megabytes(), 2000, 1, "MB")


def _play(count: int) -> float:
    """Milliseconds a step, running and jumping in wide circles, with the reading of what comes near."""
    side, crate = math.isqrt(count), Block(Box((1, 1, 1)))
    scenes.clear()
    api.add_block((4 * side + 40, 4 * side + 40, 1), (2 * side, 2 * side, -0.5))
    creation.add_blocks([("Crate", crate, Frame((4.0 * x, 4.0 * y, 0.5))) for x in range(side) for y in range(side)])
    snapshot = level.current()

    def run() -> None:
        body = Controller(Collision(snapshot), PRESETS["UNREAL"], (18, 6, 0))
        for step in range(2000):
            body.step((math.cos(step / 130), math.sin(step / 130)), jump=step % 100 == 0)

    return statistics.median(processor_time(run) for _ in range(3)) / 2000


def rows() -> Iterator[Row]:
    yield from _small_rows()
    yield from _growth_rows()
    yield Row("A step of Play, beside one among 100 blocks", "10,000", _play(10_000), _play(100), 1.5)
