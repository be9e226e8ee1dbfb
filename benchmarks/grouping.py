"""A thousand copies of a group of twenty blocks: beside one copy, and beside the same level with no groups."""

import gc
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
import setout
from setout import api
from setout.scene.snapshot import level

from . import scenes
from .timing import Row, sample

_COPIES, _BLOCKS, _TURNS = 1000, 20, 21
_SIZE = f"{_COPIES:,} copies of {_BLOCKS} blocks"


def _build(copies: int, *, grouped: bool) -> bpy.types.Object:
    scenes.clear()
    sizes, centres = scenes.layout(_BLOCKS)
    places = [(24.0 * (index % 40), 24.0 * (index // 40)) for index in range(copies)]
    if not grouped:
        first, *_ = api.add_blocks(sizes * copies, [(x + u, y + v, z) for u, v in places for x, y, z in centres])
    else:
        first = api.make_group(api.add_blocks(sizes, centres))
        for copy, place in zip(
            api.repeat([first], copies - 1, (0, 0, 9)) if places[1:] else (), places[1:], strict=True
        ):
            api.set_position(copy, [a + b for a, b in zip(api.position(first), (*place, 0), strict=True)])
    bpy.context.view_layer.update()
    return first


@contextmanager
def _handlers_timed() -> Iterator[list[float]]:
    """Setout's handler runs between these two."""
    spent, handlers = [0.0], bpy.app.handlers.depsgraph_update_post

    def before(*_: object) -> None:
        spent[0] -= time.thread_time() * 1000

    def after(*_: object) -> None:
        spent[0] += time.thread_time() * 1000

    handlers.insert(0, before)
    handlers.append(after)
    try:
        yield spent
    finally:
        handlers.remove(before)
        handlers.remove(after)


def _busy(work: Callable[[int], object], turn: int) -> float:
    """Processor time. On a busy machine, the turn that another process gets after Blender's update is longer."""
    start = time.thread_time()
    work(turn)
    return (time.thread_time() - start) * 1000


def _shares(copies: int) -> list[float]:
    """Of a move and a resize: the call and the handler, without Blender's update. Then the snapshot's catching up."""
    medians, catching_up = [], []
    with api.edit_group(_build(copies, grouped=True)) as (block, *_), _handlers_timed() as spent:
        edits: tuple[Callable[[int], object], ...] = (
            lambda _: api.move(block, (0, 0, 0.01)),
            lambda turn: api.resize(block, (1, 1, 1 + turn / 100)),
        )
        for edit in edits:
            # As with a window, where picking keeps one, and asks it again when the drag is over.
            level.current()
            times = []
            for turn in range(_TURNS):
                spent[0] = _busy(edit, turn)
                bpy.context.view_layer.update()
                times.append(spent[0])
            medians.append(statistics.median(times))
        for turn in range(_TURNS):
            edits[0](turn)
            bpy.context.view_layer.update()
            catching_up.append(_busy(lambda _: level.current(), turn))
    return [*medians, statistics.median(catching_up)]


def _export(*, grouped: bool) -> tuple[float, float]:
    _build(_COPIES, grouped=grouped)
    with TemporaryDirectory() as folder:
        path = Path(folder, "level.glb")
        return min(sample(lambda _: api.export(path), turn) for turn in range(1 + grouped)), path.stat().st_size / 1e6


def _memory(*, grouped: bool) -> float:
    """In a process of its own, since one never gives memory back."""
    command = [sys.executable, "-m", __name__, *["grouped"] * grouped]
    return float(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split("MB:")[1].split()[0])


def _resident() -> float:
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


def rows() -> Iterator[Row]:
    (*shares, last) = zip(_shares(_COPIES), _shares(1), strict=True)
    for name, (many, one) in zip(("move", "resize"), shares, strict=True):
        yield Row(f"Setout's share of a {name} inside a group, beside one copy", _SIZE, many, one, 2)
    yield Row("Bringing the snapshot up to date for the next pick", _SIZE, *last, None)
    (ours, our_size), (theirs, their_size) = _export(grouped=True), _export(grouped=False)
    yield Row("Export .glb, beside the level ungrouped", _SIZE, ours, theirs, 0.2)
    yield Row("Size of that .glb", _SIZE, our_size, their_size, 0.2, "MB")
    if sys.platform == "linux":
        yield Row("Memory, beside the level ungrouped", _SIZE, _memory(grouped=True), _memory(grouped=False), 0.2, "MB")


if __name__ == "__main__":
    setout.register()
    _build(1, grouped=True)
    level.current()
    start = _resident()
    _build(_COPIES, grouped="grouped" in sys.argv)
    level.current()
    print("MB:", _resident() - start, flush=True)
    setout.unregister()
