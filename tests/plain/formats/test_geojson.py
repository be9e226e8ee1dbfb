import json
from pathlib import Path

import pytest
from pytest import approx
from setout.files.formats import geojson
from setout.files.formats.level import Setting
from setout.files.formats.projection import canonical
from setout.model.errors import SetoutError

SITE = (Path(__file__).parents[2] / "files" / "site.geojson").read_text()
SQUARE = [[385000, 6672000], [385010, 6672000], [385010, 6672020], [385000, 6672020], [385000, 6672000]]
FINNISH = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::3067"}}


def read(text, scene=None, **options):
    return geojson.read(text, "site", scene or Setting(), lambda _: None, **options)


def feature(ring=SQUARE, **properties):
    return {"type": "Feature", "properties": properties, "geometry": {"type": "Polygon", "coordinates": [ring]}}


def collection(*features, crs=FINNISH):
    return json.dumps({"type": "FeatureCollection", "crs": crs, "features": features}, indent=1)


def at_degrees(lon, lat):
    return collection(feature([[lon, lat], [lon + 1e-4, lat], [lon, lat + 1e-4]]), crs=None)


def test_footprints_become_prisms_with_their_courtyards_properties_and_heights():
    level = read(SITE, height=5)
    hall, wing, other_wing, shed = level.items
    assert (level.setting.crs, level.setting.origin, level.warnings) == ("EPSG:32632", (500000, 5316300, 0), [])
    # On a zone's middle, the northing is 0.9996 of the meridian's length from the equator: 5,318,427.6 m to 48°.
    corner = hall.placement.to_world((*hall.block.shape.points[0], 0))
    assert corner == approx((500000, 5316300.224, 0), abs=2e-3)
    assert hall.solid.genus == 1 and hall.solid.volume / 12 == approx(1e-7 * 74625.4 * 111190.3 * 0.9996**2, rel=1e-4)
    assert [item.block.shape.height for item in level.items] == [12, 12, 12, 5]
    assert (hall.name, hall.properties["id"], shed.name) == ("Hall", "way/1", "Footprint 3")
    assert wing.properties == other_wing.properties == {"building:levels": "4", "id": 12345678901}


def test_a_projected_file_is_taken_as_it_is_in_the_units_of_the_scene():
    level = read(collection(feature([[*point, 7.5] for point in SQUARE], height=4)), Setting(0.01))
    (item,) = level.items
    assert (level.setting.crs, item.block.shape.size) == ("EPSG:3067", (1000, 2000, 400))
    assert item.placement.position == (38500500, 667201000, 750)


@pytest.mark.parametrize(
    ("properties", "height"),
    [
        ({"height": 12.5}, 12.5),
        ({"HEIGHT": " 12.5M "}, 12.5),
        ({"height": "12,5"}, 12.5),
        ({"height": "10' 6\""}, 3.2004),
        ({"height": "", "building:levels": 2.5}, 7.5),
        ({"height": 0, "building:levels": None}, 9),
    ],
)
def test_heights_as_people_give_them(properties, height):
    level = read(collection(feature(**properties)))
    assert (level.items[0].block.shape.height, level.warnings) == (approx(height), [])


@pytest.mark.parametrize("value", ["tall", "3;4", -3, True, [3], float("nan"), "__import__('os')"])
def test_a_height_that_cannot_be_read_is_reported(value):
    level = read(collection(feature(**{"height": value, "building:levels": "2"})))
    assert level.items[0].block.shape.height == 6 and level.warnings[0].startswith("Feature 1: its height")


@pytest.mark.parametrize(
    "bad",
    [
        feature([SQUARE[index] for index in (0, 2, 1, 3, 0)]),
        feature(SQUARE[:2]),
        feature([]),
        feature([["a", "b"]] * 4),
        feature([[1], [2], [3]]),
        feature([[10**400, 0], *SQUARE]),
        feature([[1e308, -1e308], *SQUARE]),
        feature(None),
        feature([[385000 + step, 6672000 + step**2] for step in range(2000)]),
        {"type": "Feature", "geometry": {"type": "Point", "coordinates": [1, 2]}},
        {"type": "Feature", "geometry": None},
    ],
    ids=range(11),
)
def test_a_bad_footprint_is_skipped_and_located(bad):
    level = read(collection(feature(), bad | {"id": "way/7"}, feature()))
    (warning,) = level.warnings
    assert len(level.items) == 2 and "Feature 2 (way/7)" in warning and "skipped" in warning


def test_comments_quoted_numbers_repeated_points_and_open_rings_change_nothing():
    text = collection(feature([["385000", "6672000.0"], *SQUARE[:-1]], url="https://a/*b*/"))
    (item,) = read("// Saved by hand\n" + text.replace('"geometry"', '/* "one" */ "geometry"')).items
    assert (item.block, item.properties) == (read(collection(feature())).items[0].block, {"url": "https://a/*b*/"})


@pytest.mark.parametrize(
    ("lon", "lat", "of_scene", "crs"),
    [
        (151.2, -33.9, "", "EPSG:32756"),
        (5.3, 60.4, "", "EPSG:32632"),
        (12.1, 48, "epsg:32632", "EPSG:32632"),
        (14, 48, "EPSG:32632", "EPSG:32633"),
        (179.9999, 10, "", "EPSG:32660"),
    ],
)
def test_the_zone_is_that_of_the_data_or_of_a_scene_next_to_it(lon, lat, of_scene, crs):
    assert read(at_degrees(lon, lat), Setting(crs=of_scene)).setting.crs == crs


def test_a_footprint_on_the_other_side_of_the_world_is_not_bent_into_the_zone():
    near, far = (json.loads(at_degrees(lon, 48))["features"][0] for lon in (9, 100))
    level = read(collection(near, near, far, crs=None))
    assert len(level.items) == 2 and level.warnings[0].startswith("Feature 3 was skipped")


@pytest.mark.parametrize(
    "name", ["3067", "epsg:3067", "urn:ogc:def:crs:EPSG:6.6:3067", "http://www.opengis.net/def/crs/EPSG/0/3067"]
)
def test_a_crs_has_many_spellings(name):
    assert canonical(name) == "EPSG:3067"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (collection(feature()).replace('"features"', "features"), "Line 9, column 2"),
        ("[]", "not GeoJSON"),
        (collection(), "no Polygon"),
        ("[" * 100_000, "nested over 64"),
        ('{"type": ' + "1" * 5000 + "}", "digits"),
        (collection(feature(), crs=None), "no longitude and latitude"),
        (at_degrees(9, 48).replace("null", '"EPSG:4258"'), "names EPSG:4258, but holds degrees"),
        (at_degrees(9, 88), "does not reach"),
        (collection(feature(), crs={"type": "link"}), "has no name"),
    ],
    ids=range(9),
)
def test_a_file_that_cannot_be_read_is_refused(text, words):
    with pytest.raises(SetoutError, match=words):
        read(text)


def test_the_option_names_the_crs_of_a_file_that_does_not():
    assert read(collection(feature(), crs=None), crs="epsg:3879").setting.crs == "EPSG:3879"
