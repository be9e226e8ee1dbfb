"""Loading files, against making the same meshes plainly. Hardly two are alike, where half of a real map repeats."""

import json
import math
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import bpy
from setout import api

from . import scenes
from .timing import Row

_TARGET = 3.0


def rows(count: int = 2000) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        level, larger, text = Path(folder, "level.map"), Path(folder, "larger.map"), Path(folder, "level.setout")
        site = Path(folder, "site.geojson")
        _write_map(5 * count, larger)
        _write_map(count, level)
        api.export(text)
        site.write_text(_footprints(count))
        for path in (level, text, site):
            yield Row(f"Loading a {path.suffix}", f"{count:,}", *_against_plain(path, 3), _TARGET)
        yield Row("Loading a .map", f"{5 * count:,}", *_against_plain(larger, 1), _TARGET)


def _against_plain(path: Path, rounds: int) -> tuple[float, float]:
    ours, theirs = [], []
    for _ in range(rounds):
        scenes.clear()
        start = time.process_time()
        objects = api.load(path).objects
        ours.append(time.process_time() - start)
        meshes = [
            (
                [each.co[:] for each in obj.data.vertices],
                [each.vertices[:] for each in obj.data.polygons],
                obj.location[:],
            )
            for obj in objects
            if obj.data
        ]
        scenes.clear()
        start = time.process_time()
        for points, polygons, location in meshes:
            mesh = bpy.data.meshes.new("Mesh")
            mesh.from_pydata(points, [], polygons)
            obj = bpy.data.objects.new("Mesh", mesh)
            obj.location = location
            bpy.context.scene.collection.objects.link(obj)
        theirs.append(time.process_time() - start)
    return statistics.median(ours) * 1000, statistics.median(theirs) * 1000


def _write_map(count: int, path: Path) -> None:
    """Six boxes to three prisms and a convex brush, on the grid, each with two textures."""
    scenes.clear()
    chance, textures = random.Random(1), [bpy.data.materials.new(f"texture{index}") for index in range(40)]
    for index, at in enumerate(scenes.layout(count)[1]):
        x, y, z = (chance.randint(8, 60) / 16 for _ in range(3))
        if index % 10 < 6:
            block = api.add_block((x, y, z), at)
        elif index % 10 < 9:
            block = api.add_prism([(0, 0), (x, 0), (x, y), (0, y / 2)], z, at)
        else:
            block = api.add_convex([(0, 0, 0), (x, 0, 0), (x, y, 0), (0, y, 0), (x / 2, 0, z), (x, y / 2, z)], at)
        api.set_base_material(block, chance.choice(textures))
        api.set_face_material(block, "-Z", chance.choice(textures))
    api.export(path)


def _footprints(count: int) -> str:
    """Concave, of 4 to 30 points."""
    chance, features = random.Random(1), []
    for index, (x, y, _) in enumerate(scenes.layout(count)[1]):
        sides = chance.randint(4, 30)
        spokes = [(chance.uniform(1, 2), math.tau * side / sides) for side in range(sides)]
        ring = [
            [round(9 + (x + r * math.cos(a)) / 1e4, 7), round(48 + (y + r * math.sin(a)) / 1e4, 7)] for r, a in spokes
        ]
        geometry = {"type": "Polygon", "coordinates": [[*ring, ring[0]]]}
        features.append({"type": "Feature", "id": index, "properties": {"building:levels": "5"}, "geometry": geometry})
    return json.dumps({"type": "FeatureCollection", "features": features})
