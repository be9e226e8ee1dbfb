"""Making many blocks, and the memory that they take. Each sample is a process of its own, with a fresh heap."""

import gc
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import bpy
import setout
from setout import api
from setout.host import live
from setout.session.inputs import Pointer
from setout.session.options import Tool

from . import dragging, scenes
from .timing import Row


def megabytes() -> float:
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def in_own_process(kind: str, count: int) -> list[float]:
    command = [sys.executable, "-m", "benchmarks.making", kind, str(count)]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return [float(value) for value in output.partition("RESULT")[2].split()[:2]]


def rows(count: int) -> Iterator[Row]:
    samples = [[in_own_process(kind, count) for kind in ("blocks", "cubes")] for _ in range(3)]
    (ours, our_memory), (theirs, their_memory) = (
        map(statistics.median, zip(*each, strict=True)) for each in zip(*samples, strict=True)
    )
    target = 1.5 if count >= 10_000 else None
    yield Row("Making blocks", f"{count:,}", ours, theirs, target)
    yield Row("Memory", f"{count:,}", our_memory, their_memory, target, "MB")


def growth_rows() -> Iterator[Row]:
    after, before = in_own_process("growth", 100)
    yield Row("Memory after 1,000 drags and previews, against before", "100", after, before, None, "MB")


def _measure_growth(count: int) -> None:
    """The whole process after 1,000 more drags and previews, and what it took after the first 200."""
    scenes.of_blocks(count)
    readings = []
    for turn in range(1201):
        x, y = dragging.grab(Tool.MOVE)
        live.editor.move(Pointer((x, y + 10 + turn % 50)))
        bpy.context.view_layer.update()
        live.editor.cancel()
        with api.preview(bpy.context.object, "EXTRUDE", "+Z") as preview:
            preview.amount = 0.1 + turn / 1000
            bpy.context.view_layer.update()
        if turn in (200, 1200):
            readings.append(megabytes())
    print("RESULT", *reversed(readings))


def _measure(kind: str, count: int) -> None:
    scenes.clear()
    layout, before, start = scenes.layout(count), megabytes(), time.perf_counter()
    (api.add_blocks if kind == "blocks" else scenes.add_plain_cubes)(*layout)
    taken = (time.perf_counter() - start) * 1000
    bpy.context.view_layer.update()
    print("RESULT", taken, megabytes() - before)


if __name__ == "__main__":
    kind, count = sys.argv[1], int(sys.argv[2])
    if kind != "cubes":
        setout.register()
    if kind == "growth":
        _measure_growth(count)
    else:
        _measure(kind, count)
