"""Whole exports, with their check for problems. Nothing is built beforehand."""

import math
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import bpy
from setout import api
from setout.model.level.studies import forget_studies
from setout.model.solids import forget_builds
from setout.model.vectors import Vec2
from setout.scene.store import blocks

from . import scenes
from .timing import Row, Work, sample, side_by_side

_FOOTPRINTS = 446
_MEMORY_IN_GB = 2.0


def rows(geojson: Path | None = None, count: int = 2000) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # First, because the peak memory of a process only rises.
        yield from _growth(folder, count // 2, 5 * count)
        yield from _beside_blender(folder, count)
        yield _collision(folder, geojson)


def _exporting(path: Path, *, collision: bool) -> Work:
    def export(_: int) -> None:
        blocks._parse.cache_clear()
        forget_builds()
        forget_studies()
        api.export(path, collision=collision)

    return export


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
        ours, baseline = side_by_side(
            _exporting(path, collision=False), lambda _, path=path, exporter=exporter: exporter(filepath=str(path)), 3
        )
        target = None if suffix == ".fbx" else 0.5
        yield Row(f"Export {suffix}, against Blender's exporter", f"{count:,}", ours, baseline, target)


def _growth(folder: Path, few: int, many: int) -> Iterator[Row]:
    suffixes, taken = (".glb", ".usdc", ".fbx"), {}
    # One block pays for loading the exporters.
    for count in (1, few, many):
        _painted(count)
        taken[count] = [sample(_exporting(folder / f"level{suffix}", collision=True), 0) for suffix in suffixes]
    for suffix, large, small in zip(suffixes, taken[many], taken[few], strict=True):
        yield Row(f"Export {suffix} with collision, against {few:,}", f"{many:,}", large, small, 12)
    if sys.platform == "linux":
        import resource

        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
        yield Row("Peak memory of the process, against the limit", f"{many:,}", peak, _MEMORY_IN_GB, 1, "GB")


def _collision(folder: Path, geojson: Path | None) -> Row:
    scenes.clear()
    if geojson:
        api.load(geojson)
    else:
        chance = random.Random(1)
        for index in range(_FOOTPRINTS):
            api.add_prism(_footprint(chance), chance.uniform(6, 24), (90.0 * (index % 21), 90.0 * (index // 21), 0.0))
    path = folder / "town.glb"
    timed = side_by_side(_exporting(path, collision=True), _exporting(path, collision=False), 5)
    return Row("Export footprints with collision, against without", f"{len(bpy.data.meshes):,}", *timed, 2)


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
