"""Exports without collision, beside Blender's exporter on the same scene. They are long, so each is timed once."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import bpy
from setout import api

from . import scenes
from .timing import Row, sample


def rows(count: int) -> Iterator[Row]:
    scenes.of_blocks(count)
    exporters = {".glb": bpy.ops.export_scene.gltf, ".usdc": bpy.ops.wm.usd_export, ".fbx": bpy.ops.export_scene.fbx}
    with tempfile.TemporaryDirectory() as folder:
        for suffix, exporter in exporters.items():
            path = str(Path(folder) / f"level{suffix}")
            ours = sample(lambda turn, path=path: api.export(path, collision=False), 0)
            baseline = sample(lambda turn, path=path, exporter=exporter: exporter(filepath=path), 0)
            yield Row(f"Export, {suffix}", f"{count:,}", ours / 1000, baseline / 1000, None, "s")
