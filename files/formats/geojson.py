"""GeoJSON footprints as prisms, at their true coordinates."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from ...model.errors import Reason, SetoutError
from ...model.frames import MAX_COORDINATE, Frame, Placement, coordinates
from ...model.lengths import parse_length, parse_number
from ...model.numerals import plain_text
from ...model.records import short_text
from ...model.solids import Block, Prism
from ...model.solids.brep.topology import starts_of
from ...model.solids.limits import MAX_POINTS, length
from ...model.vectors import Array, finite_number
from . import footprints, json_text, projection
from .level import Collection, Item, Level, Setting
from .limits import check_count, unreadable
from .units import metres_in

HEIGHT_IN_METRES, STOREY_IN_METRES = 9.0, 3.0
# Points nearer than this many metres are one, and a footprint's own points are rounded to the micrometre.
_SAME, _DECIMALS = 1e-4, 6
# Parts that cover less of their building's outline than this leave out something that a user would miss.
_COVERED = 0.9
# In data, "4/5" and "12-10" are two values and no sum. Feet and inches have a dash and a fraction of their own.
_OF_INCHES = re.compile(r"""(?<=') *-|(?<=\d )\d+/\d+(?= *(?:"|in))|(?<=\de)[-+]""", re.IGNORECASE)
_ARITHMETIC = re.compile(r".[-+*/(]")
# The same few heights come again and again.
_length, _number = lru_cache(parse_length), lru_cache(parse_number)


@dataclass
class _Footprint:
    """Lengths are in metres."""

    where: str
    name: str
    properties: dict[str, Any]
    # The same, by keys in lower case.
    tags: dict[str, Any]
    base: float
    top: float | None
    # The outline, then its courtyards. Each is (n, 3).
    rings: list[Array]

    @property
    def is_part(self) -> bool:
        return str(self.tags.get("building:part", "")).strip().lower() not in ("", "no", "false")


@dataclass
class _Heights:
    """Reads a feature's heights, in metres."""

    level: Level
    storey: float
    bare_unit: float
    has_met_bare: bool = False

    def of(self, tags: dict[str, Any], where: str) -> tuple[float, float | None]:
        """Its base, and its top if it gives one."""
        base = self._first(tags, where, "min_height", "building:min_level") or 0.0
        top = self._first(tags, where, "height", "building:levels")
        if top and top <= base:
            self.level.warnings.append(f"{where}: its top, at {top:g} m, is not above its base, and was not used")
            return base, None
        return base, top

    def _first(self, tags: dict[str, Any], where: str, as_length: str, as_storeys: str) -> float | None:
        """Zero is what many tools write for unknown."""
        for key in (as_length, as_storeys):
            value = tags.get(key, "")
            if isinstance(value, str) and not value.strip():
                continue
            try:
                if tall := self._metres(value) if key == as_length else _count(value) * self.storey:
                    return length(tall, "A height")
            except SetoutError as error:
                self.level.warnings.append(f"{where}: its {key}, {value!r:.80}, was not used. {error}")
        return None

    def _metres(self, value: object) -> float:
        if isinstance(value, str) and re.search(r"""[^\W\deE]|['"]""", plain_text(value)):
            return _length(_single(value))
        self.has_met_bare = True
        return _count(value) * self.bare_unit


def _count(value: object) -> float:
    return _number(_single(value)) if isinstance(value, str) else finite_number(value, "It")


def _single(text: str) -> str:
    if _ARITHMETIC.search(_OF_INCHES.sub("", plain_text(text))):
        raise unreadable("It is not one value")
    return text


def read(
    text: str,
    name: str,
    scene: Setting,
    progress: Callable[[float], object],
    *,
    height: object = None,
    storey_height: object = None,
    crs: object = None,
    unit: object = None,
) -> Level:
    """Each option stands in for what the file does not say."""
    metre, given_unit = 1 / scene.metres_per_unit, metres_in(unit)
    usual = HEIGHT_IN_METRES if height is None else length(height, "height") / metre
    storey = STOREY_IN_METRES if storey_height is None else length(storey_height, "storey_height") / metre
    document, level = json_text.parse(text), Level(scene, groups=[Collection(name)])
    heights = _Heights(level, storey, given_unit or 1.0)
    found = list(_footprints(_features(document), level, heights))
    check_count(len(found), "footprints")
    if not found:
        raise unreadable(" ".join(["It has no Polygon or MultiPolygon that can be read.", *level.warnings[:1]]))
    progress(0.2)

    named = _crs_of(document, short_text(crs or "", "crs").strip(), level)
    mapped_crs = _project(found, named, given_unit, level)
    if heights.has_met_bare and not given_unit and (system := projection.system_of(named)) and system.up != 1:
        level.warnings.append(
            "Heights with no unit were taken as metres, though its CRS has another. Give the option unit to settle it"
        )
    found = _without_outlines_of_parts(found, level)
    for index, footprint in enumerate(found):
        tall = footprint.top - footprint.base if footprint.top else max(usual - footprint.base, min(usual, storey))
        try:
            level.items += _items(footprint, tall, metre, level.groups[0])
        except SetoutError as error:
            if error.reason is Reason.NO_KERNEL:
                raise
            level.warnings.append(f"{footprint.where} was skipped: {error}")
        if index % 200 == 0:
            progress(0.2 + 0.8 * index / len(found))
    if not level.items:
        raise unreadable(f"None of its footprints can be read. {level.warnings[-1]}")
    x, y, z = np.median([item.placement.position for item in level.items], axis=0) / metre
    origin = (round(x, -2) * metre, round(y, -2) * metre, round(z, -2) * metre)
    level.setting = replace(scene, origin=coordinates(origin, "The origin"), crs=mapped_crs)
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


def _crs_of(document: dict[str, Any], given: str, level: Level) -> str:
    own = _named_crs(document)
    if given and not (own and projection.system_of(own)):
        return given
    if given and projection.canonical(given) != projection.canonical(own):
        level.warnings.append(f"It names its own CRS, {projection.canonical(own)}, so the option crs was not used")
    return own


def _named_crs(document: dict[str, Any]) -> str:
    if (member := document.get("crs")) is None:
        return ""
    match member:
        case {"properties": {"name": str(name)}} | str(name):
            return short_text(name, "The name of its CRS")
        case {"type": "EPSG", "properties": {"code": int(code)}}:
            return f"EPSG:{code}"
    raise unreadable('Its "crs" has no name, such as "urn:ogc:def:crs:EPSG::3067"')


def _footprints(features: list[Any], level: Level, heights: _Heights) -> Iterator[_Footprint]:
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
        base, top = heights.of(folded, where)
        for part, polygon in enumerate(polygons, 1):
            here = f"{where}, polygon {part}" if len(polygons) > 1 else where
            try:
                yield _Footprint(here, name, properties, folded, base, top, _rings(polygon))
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
    if min(map(len, rings)) < 3:
        raise unreadable("a ring has fewer than three points")
    if sum(len(ring) - 1 for ring in rings) > MAX_POINTS:
        raise unreadable(f"it has over {MAX_POINTS} points")
    if not all((np.abs(ring) <= MAX_COORDINATE).all() for ring in rings):
        raise unreadable(f"a coordinate is not a number within {MAX_COORDINATE:g} of zero")
    return rings


def _project(found: list[_Footprint], named: str, unit: float | None, level: Level) -> str:
    """Brings the rings to metres on a map, and returns that map's CRS."""
    rings = [ring for footprint in found for ring in footprint.rings]
    points, crs, warning = projection.to_map(np.concatenate(rings), named, level.setting.crs, unit)
    if warning:
        level.warnings.insert(0, warning)
    spans = iter(pairwise(starts_of([len(ring) for ring in rings]).tolist()))
    for footprint in found:
        footprint.rings = [points[slice(*next(spans))] for _ in footprint.rings]
    return crs


def _is_on_map(footprint: _Footprint) -> bool:
    return not any(np.isnan(ring[:, 0].sum()) for ring in footprint.rings)


def _without_outlines_of_parts(found: list[_Footprint], level: Level) -> list[_Footprint]:
    """In OpenStreetMap a building that has parts is those parts, and its outline only says what they share."""
    if not (parts := [each for each in found if each.is_part and _is_on_map(each)]):
        return found
    outlines = [each for each in found if "building" in each.tags and not each.is_part and _is_on_map(each)]
    of_outlines, of_parts = ([[ring[:, :2] for ring in each.rings] for each in kind] for kind in (outlines, parts))
    replaced, uncovered = set(), []
    for index, held in footprints.holding(of_outlines, of_parts).items():
        outline = outlines[index]
        replaced.add(id(outline))
        if footprints.share_within(of_outlines[index], [of_parts[each] for each in held]) < _COVERED:
            uncovered.append(outline.where)
        shared = {key: value for key, value in outline.properties.items() if not _is_its_own(key)}
        for part in (parts[each] for each in held):
            part.properties = shared | part.properties
            if outline.tags.get("name") and not part.tags.get("name"):
                part.name = outline.name
            if part.top is None and outline.top and outline.top > part.base:
                part.top = outline.top
    level.warn_of("Only the parts of {} were loaded, and they do not fill the outline", uncovered)
    return [each for each in found if id(each) not in replaced]


def _is_its_own(key: str) -> bool:
    return key.strip().lower() in ("id", "@id", "feature_id") or bool(re.search("(?i)height|level", key))


def _items(footprint: _Footprint, tall: float, metre: float, group: Collection) -> list[Item]:
    """More than one, if its courtyards cut it apart."""
    if not _is_on_map(footprint):
        raise unreadable("it is not a longitude and latitude near those of the others")
    low, high = footprint.rings[0].min(axis=0).tolist(), footprint.rings[0].max(axis=0).tolist()
    at = (round((low[0] + high[0]) / 2, 3), round((low[1] + high[1]) / 2, 3), low[2] + footprint.base)
    placement = Placement(Frame(coordinates([each * metre for each in at], "Its position")))
    polygon = [ring[:, :2] - at[:2] for ring in footprint.rings]
    try:
        prisms = [_prism(polygon, tall, metre)]
    except SetoutError as error:
        mended = footprints.parted(polygon) if error.reason is Reason.BAD_OUTLINE else []
        if not (prisms := [_prism(each, tall, metre) for each in mended]):
            raise
    items = []
    for prism in prisms:
        items.append(item := Item(footprint.name, placement, Block(prism), (group,), footprint.properties))
        item.solid = prism.solid()
        # Dividing a roof around its courtyards can be refused too.
        _ = item.solid.mesh
    return items


def _prism(polygon: footprints.Polygon, tall: float, metre: float) -> Prism:
    loops = []
    for ring in polygon:
        flat = (ring.round(_DECIMALS) * metre).tolist()
        # The last point repeats the first, and any other may be given twice.
        loops.append(
            tuple([a for a, b in zip(flat, flat[1:] + flat[:1], strict=True) if math.dist(a, b) >= _SAME * metre])
        )
    return Prism(loops[0], tall * metre, holes=tuple(loops[1:]))
