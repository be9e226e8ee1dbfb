"""Coordinate reference systems, by name. Only longitude and latitude are ever projected, and only to UTM."""

import re

import numpy as np

from ...model.errors import Reason, SetoutError
from ...model.vectors import Array
from .limits import unreadable

_DEGREES = ("", "CRS84", "EPSG:4326", "EPSG:4979")
# From a zone's middle. Zones are six degrees wide, and a site may straddle an edge. Norway's are wider.
_OVERLAP, _FARTHEST = 3.5, 6.5


def canonical(name: str) -> str:
    """So that "urn:ogc:def:crs:EPSG::3067", "epsg:3067" and "3067" are one name."""
    name = name.strip()
    if found := re.fullmatch(r"(?i)(?:[a-z.:/ ]*epsg(?:[:/][\d.]*(?=[:/]))?[:/ ]*)?(\d+)", name):
        return f"EPSG:{found[1]}"
    return "CRS84" if re.search(r"(?i)CRS:?84h?$", name) else name


def check_same(of_file: str, of_scene: str) -> None:
    if of_file and of_scene and canonical(of_file).lower() != canonical(of_scene).lower():
        message = f"It is in {of_file}, but the scene is in {of_scene}. Reproject it, or load it into another scene"
        raise SetoutError(Reason.BAD_VALUE, message)


def to_map(points: Array, named: str, of_scene: str) -> tuple[Array, str]:
    """The points in metres, and their CRS. One that cannot be projected becomes NaN."""
    crs, points = canonical(named), points.astype(float)
    x, y = np.quantile(points[:, :2], 0.5, axis=0, method="lower").tolist()
    in_range = abs(x) <= 180 and abs(y) <= 90
    if crs not in _DEGREES:
        if in_range and (re.fullmatch(r"EPSG:4\d{3}", crs) or np.ptp(points[:, :2], axis=0).max() < 0.5):
            raise unreadable(f"It names {crs}, but holds degrees. Save it in EPSG:4326, or in a projected CRS")
        return points, crs
    if not in_range:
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
