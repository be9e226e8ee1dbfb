"""Coordinate reference systems, by name. Only degrees and Web Mercator are ever projected, and only to UTM."""

import json
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...model.errors import Reason, SetoutError
from ...model.vectors import Array
from .limits import unreadable

_UNNUMBERED = {"": "4326", "CRS84": "4326", "CRS83": "4269", "CRS27": "4267"}
_CODE = r"(?:[a-z.:/ ]*(?:epsg|esri)(?:[:/][\d.]*(?=[:/]))?[:/ ]*)?(\d{1,9})"
# From a zone's middle. Zones are six degrees wide, and a site may straddle an edge. Norway's are wider.
_OVERLAP, _FARTHEST = 3.5, 6.5
_MERCATOR_RADIUS = 6_378_137.0
_DOUBTS = {
    "OLD_DEGREES": "{} has an old datum, which was taken for WGS 84. Sizes are right, but the site may be some hundred"
    " metres from its place. Save it in EPSG:4326 if that matters",
    "ROUGH_GRID": "{} covers so much of the world that its lengths are off by 1 to 10%. Save it in EPSG:4326",
}


class System(NamedTuple):
    # As scripts/crs_table.py tells them apart.
    kind: str
    # The metres in a unit across the map, and in a unit of height.
    across: float
    up: float


class Mapped(NamedTuple):
    # In metres. One that cannot be projected is NaN.
    points: Array
    crs: str
    warning: str


def canonical(name: str) -> str:
    """So that "urn:ogc:def:crs:EPSG::3067", "epsg:3067" and "3067" are one name. A second code is for heights."""
    name = name.strip()
    if found := re.fullmatch(rf"(?i)(?:urn:ogc:def:crs,)?{_CODE}(?: *[+,]{_CODE})?", name):
        return "EPSG:" + "+".join(filter(None, found.groups()))
    return f"CRS{found[1]}" if (found := re.search(r"(?i)CRS:?(84|83|27)h?$", name)) else name


def system_of(name: str) -> System | None:
    """None for one that is not in the table."""
    crs = canonical(name)
    flat, _, vertical = _UNNUMBERED.get(crs, crs.removeprefix("EPSG:")).partition("+")
    system = _table().get(flat)
    if system is None or not vertical:
        return system
    heights = _table().get(vertical)
    return system._replace(up=heights.up) if heights and heights.kind == "HEIGHT" else None


@cache
def _table() -> dict[str, System]:
    table: dict[str, System] = {}
    for kind, across, up, runs in json.loads(Path(__file__).with_name("crs_table.json").read_bytes())["rows"]:
        for ends in (run.split("-") for run in runs.split()):
            table |= dict.fromkeys(map(str, range(int(ends[0]), int(ends[-1]) + 1)), System(kind, across, up))
    return table


def check_same(of_file: str, of_scene: str) -> None:
    if of_file and of_scene and canonical(of_file).lower() != canonical(of_scene).lower():
        message = f"It is in {of_file}, but the scene is in {of_scene}. Reproject it, or load it into another scene"
        raise SetoutError(Reason.BAD_VALUE, message)


def to_map(points: Array, named: str, of_scene: str, unit: float | None) -> Mapped:
    """`unit` is the metres in a unit of a CRS that is not in the table."""
    crs = canonical(named)
    system = system_of(crs) or (System("GRID", unit, unit) if unit else None)
    if system is None:
        raise unreadable(
            f"Its CRS, {crs}, is not one that Setout knows. If that is a flat grid, give the option unit, such as m or"
            " ft. If not, give its EPSG code with the option crs"
        )
    if system.kind in ("UNUSABLE", "HEIGHT"):
        raise unreadable(f"{crs} does not give a site its true shape. Save it in EPSG:4326, or in a local grid")
    points = points * (system.across, system.across, system.up)
    warning = _DOUBTS.get(system.kind, "").format(crs)
    if not system.kind.endswith("DEGREES"):
        if _in_range(*_middle(points)) and np.ptp(points[:, :2], axis=0).max() < 0.5:
            raise unreadable(f"It names {crs}, but holds degrees. Save it in EPSG:4326, or in a projected CRS")
        if system.kind != "WEB_MERCATOR":
            return Mapped(points, crs, warning)
        east, north = points[:, :2].T / _MERCATOR_RADIUS
        points[:, 0], points[:, 1] = np.degrees(east), np.degrees(2 * np.arctan(np.tanh(north / 2)))
    return Mapped(*_to_utm(points, of_scene), warning)


def _middle(points: Array) -> list[float]:
    return list(np.quantile(points[:, :2], 0.5, axis=0, method="lower").tolist())


def _in_range(longitude: float, latitude: float) -> bool:
    return abs(longitude) <= 180 and abs(latitude) <= 90


def _to_utm(points: Array, of_scene: str) -> tuple[Array, str]:
    x, y = _middle(points)
    if not _in_range(x, y):
        raise unreadable(
            f"({x:g}, {y:g}) is no longitude and latitude. Name the file's CRS in it, or with the option crs"
        )
    if not -80 <= y <= 84:
        raise unreadable(f"UTM does not reach latitude {y:g}. Save the file in a projected CRS")
    try:
        import utm
    except ImportError:
        raise unreadable("The utm library is missing. Reinstall Setout's zip, or run 'pip install utm'") from None

    zone, northern = utm.latlon_to_zone_number(y, x), y >= 0
    own = re.fullmatch(r"EPSG:32([67])(0[1-9]|[1-5]\d|60)", canonical(of_scene))
    if own and _from_middle(np.array(x), int(own[2])) <= _OVERLAP and (y if own[1] == "6" else -y) > -0.5:
        zone, northern = int(own[2]), own[1] == "6"
    lon, lat = points[:, 0].copy(), points[:, 1].copy()
    near = (np.abs(lon) <= 180) & (_from_middle(lon, zone) <= _FARTHEST) & (lat >= -80) & (lat <= 84)
    points[~near] = np.nan
    if near.any():
        points[near, 0], points[near, 1] = utm.from_latlon(lat[near], lon[near], zone, force_northern=northern)[:2]
    return points, f"EPSG:{(32600 if northern else 32700) + zone}"


def _from_middle(longitudes: Array, zone: int) -> Array:
    gaps: Array = np.abs((longitudes - (6 * zone - 183) + 180) % 360 - 180)
    return gaps
