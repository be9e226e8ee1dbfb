"""Whole exports, with their check for problems. They are long, so each is timed once, with nothing built beforehand."""

import math
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import bpy
from setout import api
from setout.mirror import blocks, problems
from setout.model.solids import forget_builds
from setout.model.vectors import Vec2

from . import scenes
from .timing import Row, sample

_FOOTPRINTS = 446
_MEMORY_IN_GB = 2.0


def rows(count: int = 2000) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # First, because the peak memory of a process only rises.
        yield from _growth(folder, count // 2, 5 * count)
        yield from _beside_blender(folder, count)
        yield _collision(folder)


def _seconds(path: Path, *, collision: bool) -> float:
    blocks._parse.cache_clear()
    forget_builds()
    problems.forget_studies()
    return sample(lambda _: api.export(path, collision=collision), 0) / 1000


def _painted(count: int) -> None:
    """With a material, so that Blender's exporter has its part to write."""
    scenes.of_blocks(count)
    material = api.grid_material().copy()
    material.name = "Brick"
    for mesh in bpy.data.meshes:
        mesh.materials.append(material)
    bpy.context.view_layer.update()


def _beside_blender(folder: Path, count: int) -> Iterator[Row]:
    scenes.of_blocks(count)
    exporters = {".glb": bpy.ops.export_scene.gltf, ".usdc": bpy.ops.wm.usd_export, ".fbx": bpy.ops.export_scene.fbx}
    for suffix, exporter in exporters.items():
        path = folder / f"level{suffix}"
        ours = _seconds(path, collision=False)
        baseline = sample(lambda _, path=path, exporter=exporter: exporter(filepath=str(path)), 0) / 1000
        target = None if suffix == ".fbx" else 0.5
        yield Row(f"Export {suffix}, against Blender's exporter", f"{count:,}", ours, baseline, target, "s")


def _growth(folder: Path, few: int, many: int) -> Iterator[Row]:
    suffixes, seconds = (".glb", ".usdc", ".fbx"), {}
    # One block pays for loading the exporters.
    for count in (1, few, many):
        _painted(count)
        seconds[count] = [_seconds(folder / f"level{suffix}", collision=True) for suffix in suffixes]
    for suffix, large, small in zip(suffixes, seconds[many], seconds[few], strict=True):
        yield Row(f"Export {suffix} with collision, against {few:,}", f"{many:,}", large, small, 12, "s")
    if sys.platform == "linux":
        import resource

        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
        yield Row("Peak memory of the process, against the limit", f"{many:,}", peak, _MEMORY_IN_GB, 1, "GB")


def _collision(folder: Path) -> Row:
    scenes.clear()
    chance = random.Random(1)
    for index in range(_FOOTPRINTS):
        api.add_prism(_footprint(chance), chance.uniform(6, 24), (90.0 * (index % 21), 90.0 * (index // 21), 0.0))
    path = folder / "town.glb"
    _seconds(path, collision=False)
    ours, baseline = _seconds(path, collision=True), _seconds(path, collision=False)
    return Row("Export footprints with collision, against without", str(_FOOTPRINTS), ours, baseline, 2, "s")


def _footprint(chance: random.Random) -> list[Vec2]:
    """As a survey gives them: wings of different depths, turned, and a few centimetres out of square.

    The buildings of a city centre in OpenStreetMap have about 14 points each, and come to about 5 pieces. So do these.
    """
    front, back, x = [], [], 0.0
    for _ in range(chance.choice((1, 1, 1, 2, 2, 3, 4, 5, 8))):
        near, far, start, x = chance.uniform(-12, -4), chance.uniform(4, 12), x, x + chance.uniform(3, 8)
        front += [(start, near), (x, near)]
        back += [(start, far), (x, far)]
    turn = chance.uniform(0, math.tau)
    cos, sin = math.cos(turn), math.sin(turn)
    surveyed = [(x + chance.uniform(-0.03, 0.03), y + chance.uniform(-0.03, 0.03)) for x, y in (*front, *back[::-1])]
    # Where neighbours' walls meet its last side.
    (x0, y0), (x1, y1) = surveyed[-1], surveyed[0]
    surveyed += [(x0 + (x1 - x0) * share, y0 + (y1 - y0) * share) for share in (0.3, 0.7)]
    return [(x * cos - y * sin, x * sin + y * cos) for x, y in surveyed]
