"""What one small edit costs in a large level, beside the same in a level of a tenth of its size.

Blender's own update and the snapshot's one scan for changes are timed apart, and left out.
"""

import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import bpy
from setout import api
from setout.checks.ledger import Ledger
from setout.host import live
from setout.model.frames import Frame
from setout.model.solids import Block, Box, Hollow, Opening, add_feature, replay
from setout.scene.edit import creation
from setout.scene.snapshot import level, scan
from setout.session.inputs import Pointer
from setout.session.picking import Press

from . import scenes
from .timing import Row, sample

_TURNS = 15
_ROOMS_IN_A_ROW = 50


def furnished(count: int, *, alike: bool = True) -> list[bpy.types.Object]:
    """Rows of rooms with doors between them, and three crates in each."""
    entries = []
    for index in range(count // 4):
        x, y = 6.0 * (index % _ROOMS_IN_A_ROW), 5.0 * (index // _ROOMS_IN_A_ROW)
        height = 3 if alike else 3 + index / 1000
        if not (alike and entries):
            room = add_feature(Block(Box((6, 5, height))), Hollow(amount=0.25))
            for side, from_left in (("+X", 3), ("-X", 1)):
                room = add_feature(room, Opening(face=side, size=(1, 2.1), offset=(from_left, 0.25)))
        entries.append(("Room", room, Frame((x, y, height / 2))))
        entries += [("Crate", Block(Box((0.8, 0.8, height / 3))), Frame((x + i, y + 1.5, 0.75))) for i in (-1, 0, 1)]
    scenes.clear()
    objects = creation.add_blocks(entries)
    bpy.context.view_layer.update()
    return objects


@contextmanager
def _scans_timed() -> Iterator[list[float]]:
    spent, originals = [0.0], (scan.take, scan.Scan.differing)

    def timed(function: Callable[..., object]) -> Callable[..., object]:
        def run(*arguments: object) -> object:
            start = time.perf_counter()
            found = function(*arguments)
            spent[0] += (time.perf_counter() - start) * 1000
            return found

        return run

    scan.take, scan.Scan.differing = map(timed, originals)
    try:
        yield spent
    finally:
        scan.take, scan.Scan.differing = originals


def _own_times(count: int) -> tuple[list[float], float]:
    """Of a cut, a pick and the problem list; and what the scan took."""
    objects, view, ledger = furnished(count), scenes.view(), Ledger()
    pointer = Pointer(scenes.pixel(view, (0, 0, 1)))

    def cut(turn: int) -> None:
        assert len(api.cut_through(objects, (6 * turn + 1.8, 2.5, 1.3), (0, 1, 0), (1, 2.1))) == 2

    def pick(turn: int) -> None:
        assert Press(live.world, view, pointer).body

    def problems(turn: int) -> None:
        list(ledger.catching_up(level.current()))

    medians, scans = [], []
    for work in (cut, pick, problems):
        work(_TURNS)
        times = []
        for turn in range(_TURNS):
            api.move(objects[4 * turn + 1], (0, 0.01, 0))
            bpy.context.view_layer.update()
            with _scans_timed() as spent:
                times.append(sample(work, turn) - spent[0])
            scans.append(spent[0])
        medians.append(statistics.median(times))
    return medians, statistics.median(scans)


def _reflecting(count: int, *, alike: bool) -> tuple[float, float]:
    """Beside loading the same blocks. Both start with nothing built, as in a new session."""
    with TemporaryDirectory() as folder:
        path = f"{folder}/level.setout"
        api.export(path, furnished(count, alike=alike))
        scenes.clear()
        replay.forget_builds()
        loading = sample(lambda turn: api.load(path), 0)
    objects = list(bpy.context.scene.objects)
    bpy.context.view_layer.update()
    return sample(lambda turn: api.reflect(objects, (-10, 0, 0), (1, 0, 0)), 0), loading


def rows(count: int = 20_000) -> Iterator[Row]:
    (small, small_scan), (large, large_scan) = _own_times(count // 10), _own_times(count)
    names = ("One `cut_through`", "A pick after a move", "The Problems list after a local edit")
    for name, ours, baseline in zip(names, large, small, strict=True):
        yield Row(f"{name}, against a tenth as many blocks", f"{count:,}", ours, baseline, 2.0)
    yield Row("The scan for changes, which those leave out", f"{count:,}", large_scan, small_scan, None)


def reflection_rows(count: int = 2000) -> Iterator[Row]:
    for alike, name in ((False, "no two alike"), (True, "all rooms alike")):
        yield Row(
            f"Reflecting a level, {name}, against loading it", f"{count:,}", *_reflecting(count, alike=alike), 0.5
        )
