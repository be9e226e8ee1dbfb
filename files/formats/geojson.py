"""GeoJSON footprints as prisms, at their true coordinates."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ...model.errors import Reason, SetoutError
from ...model.frames import MAX_COORDINATE, Frame, Placement, coordinates
from ...model.lengths import Units, parse_length, parse_number
from ...model.records import short_text
from ...model.solids import Block, Prism
from ...model.solids.brep.topology import starts_of
from ...model.solids.limits import MAX_POINTS, length
from ...model.vectors import Array, finite_number
from . import json_text, projection
from .level import Collection, Item, Level, Setting
from .limits import check_count, unreadable

HEIGHT_IN_METRES, STOREY_IN_METRES = 9.0, 3.0
# Points nearer than this many metres are one, and a footprint's own points are rounded to the micrometre.
_SAME, _DECIMALS = 1e-4, 6
# The same few heights come again and again.
_length, _number = lru_cache(parse_length), lru_cache(parse_number)


class _Footprint(NamedTuple):
    where: str
    name: str
    properties: dict[str, Any]
    height: float
    # The outline, then its courtyards. Each is (n, 3).
    rings: list[Array]


def read(
    text: str,
    name: str,
    scene: Setting,
    progress: Callable[[float], object],
    *,
    height: object = None,
    storey_height: object = None,
    crs: object = None,
) -> Level:
    """`height` is for a footprint that gives none, and `crs` for a file that names none."""
    metre = 1 / scene.metres_per_unit
    usual = length(HEIGHT_IN_METRES * metre if height is None else height, "height")
    storey = length(STOREY_IN_METRES * metre if storey_height is None else storey_height, "storey_height")
    document, level = json_text.parse(text), Level(scene, groups=[Collection(name)])
    footprints = list(_footprints(_features(document), level, usual, storey))
    check_count(len(footprints), "footprints")
    if not footprints:
        raise unreadable(" ".join(["It has no Polygon or MultiPolygon that can be read.", *level.warnings[:1]]))
    progress(0.2)

    named = _named_crs(document) or short_text(crs or "", "crs").strip()
    rings = [ring for footprint in footprints for ring in footprint.rings]
    points, found = projection.to_map(np.concatenate(rings), named, scene.crs)
    spans = iter(pairwise(starts_of([len(ring) for ring in rings]).tolist()))
    for index, footprint in enumerate(footprints):
        own = [points[slice(*next(spans))] for _ in footprint.rings]
        try:
            level.items.append(_item(footprint, own, metre, level.groups[0]))
        except SetoutError as error:
            if error.reason is Reason.NO_KERNEL:
                raise
            level.warnings.append(f"{footprint.where} was skipped: {error}")
        if index % 200 == 0:
            progress(0.2 + 0.8 * index / len(footprints))
    if not level.items:
        raise unreadable(f"None of its footprints can be read. {level.warnings[-1]}")
    x, y, z = np.median([item.placement.position for item in level.items], axis=0) / metre
    origin = (round(x, -2) * metre, round(y, -2) * metre, round(z, -2) * metre)
    level.setting = replace(scene, origin=coordinates(origin, "The origin"), crs=found)
    return level


def _features(document: Any) -> list[Any]:
    kind = document.get("type") if isinstance(document, dict) else None
    if kind == "FeatureCollection" and isinstance(document.get("features"), list):
        check_count(len(document["features"]), "features")
        return list(document["features"])
    if kind == "Feature":
        return [document]
    if kind in ("Polygon", "MultiPolygon", "GeometryCollection"):
        return [{"geometry": document}]
    raise unreadable("It is not GeoJSON: it should be a FeatureCollection, a Feature or a Polygon")


def _named_crs(document: dict[str, Any]) -> str:
    if (member := document.get("crs")) is None:
        return ""
    match member:
        case {"properties": {"name": str(name)}} | str(name):
            return short_text(name, "The name of its CRS")
        case {"type": "EPSG", "properties": {"code": int(code)}}:
            return f"EPSG:{code}"
    raise unreadable('Its "crs" has no name, such as "urn:ogc:def:crs:EPSG::3067"')


def _footprints(features: list[Any], level: Level, usual: float, storey: float) -> Iterator[_Footprint]:
    others = []
    for number, given in enumerate(features, 1):
        feature = given if isinstance(given, dict) else {}
        properties = feature.get("properties")
        properties = properties if isinstance(properties, dict) else {}
        properties = {key: value for key, value in properties.items() if value is not None}
        identity = feature.get("id")
        if identity is not None:
            properties["id" if properties.get("id", identity) == identity else "feature_id"] = identity
        folded = {key.strip().lower(): value for key, value in properties.items()}
        label = folded.get("id", folded.get("@id"))
        where = f"Feature {number}" + ("" if label is None else f" ({label!s:.80})")
        polygons = list(_polygons(feature.get("geometry")))
        if not polygons:
            others.append(where)
            continue
        name = str(folded.get("name") or label or f"Footprint {number}")
        tall = _height(folded, level, where, storey) or usual
        for part, polygon in enumerate(polygons, 1):
            here = f"{where}, polygon {part}" if len(polygons) > 1 else where
            try:
                yield _Footprint(here, name, properties, tall, _rings(polygon))
            except SetoutError as error:
                level.warnings.append(f"{here} was skipped: {error}")
    level.warn_of("Only polygons are loaded, so these were skipped: {}", others)


def _polygons(geometry: Any) -> Iterator[Any]:
    match geometry:
        case {"type": "MultiPolygon", "coordinates": list(polygons)}:
            yield from polygons
        case {"type": "Polygon" | "MultiPolygon"}:
            yield geometry.get("coordinates")
        case {"type": "GeometryCollection", "geometries": list(parts)}:
            for part in parts:
                yield from _polygons(part)


def _rings(polygon: Any) -> list[Array]:
    try:
        rings = [np.array([[*point, 0][:3] for point in ring if type(point) is list], float) for ring in polygon]
    except (TypeError, ValueError, OverflowError):
        rings = []
    if not rings or not all(ring.shape == (len(given), 3) for ring, given in zip(rings, polygon, strict=True)):
        raise unreadable("its coordinates are not rings of points")
    if sum(len(ring) - 1 for ring in rings) > MAX_POINTS:
        raise unreadable(f"it has over {MAX_POINTS} points")
    if not all((np.abs(ring) <= MAX_COORDINATE).all() for ring in rings):
        raise unreadable(f"a coordinate is not a number within {MAX_COORDINATE:g} of zero")
    return rings


def _height(properties: dict[str, Any], level: Level, where: str, storey: float) -> float | None:
    """A bare number is in metres. Zero is what many tools write for unknown."""
    units = Units(level.setting.metres_per_unit)
    for key, scale in (("height", 1 / units.metres_per_unit), ("building:levels", storey)):
        value = properties.get(key, "")
        if isinstance(value, str) and not value.strip():
            continue
        try:
            if isinstance(value, str):
                tall = _length(value, units) if key == "height" else _number(value) * scale
            else:
                tall = finite_number(value, "It") * scale
            if tall:
                return length(tall, "A height")
        except SetoutError as error:
            level.warnings.append(f"{where}: its {key}, {value!r:.80}, was not used. {error}")
    return None


def _item(footprint: _Footprint, rings: list[Array], metre: float, group: Collection) -> Item:
    if any(np.isnan(ring[:, 0].sum()) for ring in rings):
        raise unreadable("it is not a longitude and latitude near those of the others")
    low, high = rings[0].min(axis=0).tolist(), rings[0].max(axis=0).tolist()
    at = (round((low[0] + high[0]) / 2, 3), round((low[1] + high[1]) / 2, 3), low[2])
    loops = []
    for ring in rings:
        flat = ((ring[:, :2] - at[:2]).round(_DECIMALS) * metre).tolist()
        # The last point repeats the first, and any other may be given twice.
        loops.append(
            tuple([a for a, b in zip(flat, flat[1:] + flat[:1], strict=True) if math.dist(a, b) >= _SAME * metre])
        )
    block = Block(Prism(loops[0], footprint.height, holes=tuple(loops[1:])))
    frame = Frame(coordinates([each * metre for each in at], "Its position"))
    item = Item(footprint.name, Placement(frame), block, (group,), footprint.properties)
    item.solid = block.shape.solid()
    # Dividing a roof around its courtyards can be refused too.
    _ = item.solid.mesh
    return item
