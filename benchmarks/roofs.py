"""A roof on every footprint of a site, against loading those footprints."""

import json
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from setout import api
from setout.model.solids.replay import forget_builds

from plain.solids.footprints import footprint

from . import scenes
from .timing import Row

_COUNT, _ROUNDS, _TARGET = 223, 3, 5.0


def rows(geojson: Path | None) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        if geojson is None:
            (geojson := Path(folder, "site.geojson")).write_text(_site())
        for overhang in (0.0, 0.4):
            counts, roofing, loading = zip(*(_round(geojson, overhang) for _ in range(_ROUNDS)), strict=True)
            work = f"Roofs with an overhang of {overhang:g}, against loading their footprints"
            yield Row(work, counts[0], statistics.median(roofing), statistics.median(loading), _TARGET)


def _round(path: Path, overhang: float) -> tuple[str, float, float]:
    scenes.clear()
    forget_builds()
    start = time.process_time()
    objects = api.load(path).objects
    loaded = time.process_time()
    blocks, refused = [obj for obj in objects if obj.data], 0
    for block in blocks:
        try:
            api.roof(block, overhang=overhang)
        except api.SetoutError:
            refused += 1
    return f"{len(blocks) - refused} of {len(blocks)}", (time.process_time() - loaded) * 1000, (loaded - start) * 1000


def _site() -> str:
    """Near 48 degrees north, where a metre is about this many degrees."""
    east, north, features = 1 / 74_600, 1 / 111_200, []
    for seed in range(_COUNT):
        u, v = (120 * each for each in divmod(seed, 15))
        rings = [
            [[round(9 + (u + x) * east, 7), round(48 + (v + y) * north, 7)] for x, y in (*ring, ring[0])]
            for ring in footprint(seed).rings
        ]
        features.append({"type": "Feature", "properties": {}, "geometry": {"type": "Polygon", "coordinates": rings}})
    return json.dumps({"type": "FeatureCollection", "features": features})
