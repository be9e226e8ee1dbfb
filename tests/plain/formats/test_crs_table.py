"""The table of coordinate reference systems, and what is done with it, against PROJ."""

import random

import numpy as np
import pytest
from pytest import approx
from setout.files.formats import projection

pyproj = pytest.importorskip("pyproj")


def codes(kind):
    return sorted(int(code) for code in pyproj.database.get_codes("EPSG", kind))


def test_the_table_has_every_code_and_is_what_its_script_makes():
    import crs_table

    assert all(projection.system_of(str(code)) for code in codes("CRS"))
    for code in random.Random(1).sample(codes("CRS"), 150):
        assert projection.system_of(str(code)) == crs_table.describe(pyproj.CRS(code)), code


def test_a_length_on_the_ground_is_kept_in_any_crs_that_loads_with_no_warning():
    draw, tried = random.Random(2), 0
    for code in [
        3857,
        2229,
        4269,
        *draw.sample(codes("PROJECTED_CRS"), 100),
        *draw.sample(codes("GEOGRAPHIC_2D_CRS"), 20),
    ]:
        crs = pyproj.CRS(code)
        west, south, east, north = crs.area_of_use.bounds
        lon, lat = (west + east) / 2, (south + 3 * north) / 4
        if (
            projection.system_of(str(code)).kind not in ("GRID", "DEGREES", "WEB_MERCATOR")
            or west > east
            or abs(lat) > 80
        ):
            continue
        # A corner, and the points 100 m east and north of it.
        lons, lats, _ = crs.get_geod().fwd([lon] * 3, [lat] * 3, [0, 90, 0], [0, 100, 100])
        given = pyproj.Proj(crs)(lons, lats) if crs.is_projected else (lons, lats)
        points, _, warning = projection.to_map(np.column_stack((*given, [0] * 3)), str(code), "", None)
        assert np.linalg.norm(points[1:] - points[0], axis=1) == approx(100, rel=0.012) and not warning, code
        assert np.cross(*(points[1:] - points[0]))[2] > 0, code
        tried += 1
    assert tried > 80


@pytest.mark.parametrize(("lon", "lat"), [(24.94, 60.17), (-70.6, -33.4), (139.7, 35.7)])
def test_web_mercator_lands_where_proj_puts_it(lon, lat):
    given = np.add([(0, 0, 0), (50, 50, 0)], (*pyproj.Proj(3857)(lon, lat), 0))
    points, crs, _ = projection.to_map(given, "EPSG:3857", "", None)
    assert points[0, :2] == approx(pyproj.Proj(crs)(lon, lat), abs=2e-3)
