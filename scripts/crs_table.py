"""Writes files/formats/crs_table.json from PROJ's database: the kind and the units of each EPSG and ESRI code."""

import json
import math
from collections import defaultdict
from itertools import groupby

import numpy as np
import pyproj
from pyproj.database import get_codes, get_database_metadata

from locations import ROOT

TABLE = ROOT / "files" / "formats" / "crs_table.json"
EQUATOR = 6_378_137.0
# How far lengths are off in most of a projection's area: more than a site plan should be, and past any use.
ROUGH, USELESS = 0.01, 0.1
# Metres. Modern datums are this near to WGS 84.
NEAR = 5.0


def known() -> dict[int, pyproj.CRS]:
    """ESRI's numbers are often given as EPSG's. The few that both have are EPSG's."""
    codes = {
        int(code): authority
        for authority in ("ESRI", "EPSG")
        for code in get_codes(authority, "CRS", allow_deprecated=True)
        if code.isdecimal()
    }
    return {code: pyproj.CRS(f"{codes[code]}:{code}") for code in sorted(codes)}


def describe(crs: pyproj.CRS) -> tuple[str, float, float]:
    """Its kind, and the metres in a unit across the map and in a unit of height."""
    units = [round(axis.unit_conversion_factor, 15) for axis in crs.axis_info]
    flat = crs.sub_crs_list[0] if crs.is_compound else crs
    if flat.is_vertical:
        return "HEIGHT", 1.0, units[0]
    across = units[0] if flat.is_projected else 1.0
    on_earth = flat.ellipsoid is not None and math.isclose(flat.ellipsoid.semi_major_metre, EQUATOR, rel_tol=0.01)
    kind = "UNUSABLE"
    if on_earth and flat.is_geographic:
        kind = _geographic(flat)
    elif on_earth and flat.is_projected:
        kind = _projected(flat)
    return (kind, 1.0, 1.0) if kind == "UNUSABLE" else (kind, across, units[2] if len(units) > 2 else across)


def _geographic(crs: pyproj.CRS) -> str:
    geod = crs.get_geod()
    assert crs.prime_meridian and crs.ellipsoid and geod
    if crs.prime_meridian.longitude or not math.isclose(crs.axis_info[0].unit_conversion_factor, math.radians(1)):
        return "UNUSABLE"
    if crs.ellipsoid.semi_major_metre != EQUATOR:
        return "OLD_DEGREES"
    middle = [each[len(each) // 2] for each in _samples(crs)]
    shifted = pyproj.Transformer.from_crs(crs, 4326, always_xy=True).transform(*middle)
    return "OLD_DEGREES" if geod.inv(*middle, *shifted)[2] > NEAR else "DEGREES"


def _projected(crs: pyproj.CRS) -> str:
    operation = crs.coordinate_operation
    assert operation
    is_mercator = any(word in operation.method_name for word in ("Pseudo Mercator", "Mercator (1SP) (Spherical)"))
    if is_mercator and not any(parameter.value for parameter in operation.params):
        return "WEB_MERCATOR"
    # These would show the map mirrored.
    if [axis.direction for axis in crs.axis_info[:2]] in (["south", "west"], ["north", "west"], ["west", "north"]):
        return "UNUSABLE"
    if operation.method_name.startswith("Transverse Mercator"):
        return "GRID"
    try:
        factors = pyproj.Proj(crs).get_factors(*_samples(crs))
    except pyproj.exceptions.ProjError:
        # PROJ lacks the formulas of a few local grids, and of a few maps of the world.
        return "GRID" if np.ptp(_samples(crs)[0]) < 90 else "UNUSABLE"
    errors = np.maximum(*(np.abs(np.array(each) - 1) for each in (factors.tissot_semimajor, factors.tissot_semiminor)))
    error = np.median(errors)
    return "GRID" if error <= ROUGH else "ROUGH_GRID" if error <= USELESS else "UNUSABLE"


def _samples(crs: pyproj.CRS) -> tuple[np.ndarray, np.ndarray]:
    """Longitudes and latitudes across its area of use."""
    west, south, east, north = crs.area_of_use.bounds if crs.area_of_use else (-180, -90, 180, 90)
    east += 360 * (east < west)
    shares = np.linspace(0.1, 0.9, 5)
    lon, lat = np.meshgrid(west + shares * (east - west), south + shares * (north - south))
    return (lon.ravel() + 180) % 360 - 180, lat.ravel()


def as_runs(codes: list[int]) -> str:
    runs = ([code for _, code in run] for _, run in groupby(enumerate(codes), lambda pair: pair[1] - pair[0]))
    return " ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


if __name__ == "__main__":
    groups = defaultdict(list)
    for code, crs in known().items():
        groups[describe(crs)].append(code)
    rows = ",\n".join(json.dumps([*key, as_runs(groups[key])]) for key in sorted(groups))
    source = (
        f"scripts/crs_table.py, from PROJ {pyproj.proj_version_str} and EPSG {get_database_metadata('EPSG.VERSION')}"
    )
    TABLE.write_text(f'{{"source": "{source}", "rows": [\n{rows}\n]}}\n', newline="\n")
