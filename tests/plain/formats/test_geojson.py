import json
from pathlib import Path

import numpy as np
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
        ({"height": "10'-6 1/2\""}, 3.2131),
        ({"height": "1.2e+1"}, 12),
        ({"height": "", "building:levels": 2.5}, 7.5),
        ({"height": 0, "building:levels": None}, 9),
    ],
)
def test_heights_as_people_give_them(properties, height):
    level = read(collection(feature(**properties)))
    assert (level.items[0].block.shape.height, level.warnings) == (approx(height), [])


@pytest.mark.parametrize(
    "value",
    [
        "tall",
        "3;4",
        "10/12",
        "10/12 m",
        "12-10",
        "12\u201310",
        "10+2",
        "2*3",
        "10 12",
        -3,
        True,
        [3],
        float("nan"),
        "__import__('os')",
    ],
)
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
        (at_degrees(9, 48).replace("null", '"EPSG:3067"'), "names EPSG:3067, but holds degrees"),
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


def box(x, y, width, depth):
    return [[385000 + a, 6672000 + b] for a, b in ((x, y), (x + width, y), (x + width, y + depth), (x, y + depth))]


def between(low, high, crs, z=0):
    (a, b), (c, d) = low, high
    return collection(feature([[a, b, z], [c, b, z], [c, d, z], [a, d, z]]), crs=crs)


def heights(item):
    return item.placement.position[2], item.placement.position[2] + item.block.shape.height


MERCATOR = (1001875.417, 6800125.454), (1001907.835, 6800141.705)
IN_FEET = (6561666.667, 1895165.933), (6561732.282, 1895198.741)


@pytest.mark.parametrize(
    ("corners", "crs", "mapped"),
    [
        (MERCATOR, "EPSG:3857", "EPSG:32632"),
        (MERCATOR, "urn:ogc:def:crs:ESRI::102100", "EPSG:32632"),
        (MERCATOR, "EPSG:900913", "EPSG:32632"),
        (IN_FEET, "EPSG:2229", "EPSG:2229"),
        (((9, 48), (9.000268, 48.00008994)), "EPSG:4258", "EPSG:32632"),
        (((-75, 48), (-74.999732, 48.00008994)), "EPSG:4269", "EPSG:32618"),
        (((147, -48), (147.000268, -47.99991006)), "EPSG:7844", "EPSG:32755"),
    ],
)
def test_a_footprint_has_its_true_size_in_any_crs(corners, crs, mapped):
    level = read(between(*corners, crs))
    # UTM is at 0.9996 on a zone's middle.
    assert level.items[0].block.shape.size == approx((20, 10, 9), rel=5e-4)
    assert (level.setting.crs, level.warnings) == (mapped, [])


@pytest.mark.parametrize(
    ("crs", "z"),
    [("EPSG:2229", 30.48), ("EPSG:2229+5703", 100), ("urn:ogc:def:crs,crs:EPSG::2229,crs:EPSG::6360", 30.48)],
)
def test_z_has_a_unit_too(crs, z):
    assert read(between(*IN_FEET, crs, 100)).items[0].placement.position == approx((2000010, 577652.732, z), abs=2e-3)


def test_bare_heights_beside_feet_are_doubted_until_the_unit_is_given():
    text = between(*IN_FEET, "EPSG:2229").replace('"properties": {}', '"properties": {"height": 50}')
    assert "option unit" in read(text).warnings[0]
    level = read(text, unit="ft")
    assert (level.items[0].block.shape.size, level.warnings) == (approx((20, 10, 15.24), abs=1e-3), [])


@pytest.mark.parametrize("crs", ["EPSG:999999", "Site grid", "EPSG:2229+2229"])
def test_an_unknown_crs_is_refused_until_an_option_settles_it(crs):
    with pytest.raises(SetoutError, match=r"option unit.*option crs"):
        read(between(*IN_FEET, crs))
    for options in ({"unit": "us-ft"}, {"crs": "2229"}):
        assert read(between(*IN_FEET, crs), **options).items[0].block.shape.size[:2] == approx((20, 10), abs=1e-3)


@pytest.mark.parametrize("crs", ["EPSG:3395", "EPSG:4978", "EPSG:5703", "EPSG:4807", "EPSG:2065"])
def test_a_crs_that_would_distort_or_mirror_a_site_is_refused(crs):
    with pytest.raises(SetoutError, match="true shape"):
        read(between(*MERCATOR, crs), unit="m")


def test_an_old_datum_a_continents_grid_and_an_unused_option_are_named():
    assert "old datum" in read(between((-75, 48), (-74.999, 48.001), "EPSG:4267")).warnings[0]
    assert "1 to 10%" in read(between(*MERCATOR, "EPSG:3034")).warnings[0]
    assert "crs was not used" in read(collection(feature()), crs="EPSG:3879").warnings[0]


@pytest.mark.parametrize(
    ("properties", "span", "warned"),
    [
        ({"height": 12, "min_height": 8}, (8, 12), 0),
        ({"building:levels": 4, "building:min_level": "3"}, (9, 12), 0),
        ({"height": "40 ft", "building:min_level": 1}, (3, 12.192), 0),
        ({"min_height": 20}, (20, 23), 0),
        ({"height": 4, "min_height": 5}, (5, 9), 1),
        ({"height": 12, "min_height": "2/3"}, (0, 12), 1),
        ({"building:levels": "4/5"}, (0, 9), 1),
        ({"building:levels": "5-4"}, (0, 9), 1),
    ],
)
def test_a_footprint_may_start_above_the_ground(properties, span, warned):
    level = read(collection(feature(**properties)), Setting(0.01))
    assert (heights(level.items[0]), len(level.warnings)) == (approx(np.multiply(span, 100)), warned)


def test_a_building_with_parts_is_those_parts_alone():
    hall = feature(box(0, 0, 20, 10), building="yes", name="Hall", height=30, street="High")
    parts = [feature(box(x, 0, 10, 10), **{"building:part": "yes"}, **own) for x, own in ((0, {"height": 6}), (10, {}))]
    others = [feature(box(20, 0, 5, 10), building="yes"), feature(box(-5, -5, 40, 40), landuse="yard", height=0.1)]
    level = read(collection(parts[0], hall, parts[1], *others))
    assert [heights(item)[1] for item in level.items] == [6, 30, 9, 0.1] and not level.warnings
    assert (level.items[1].name, level.items[1].properties["street"]) == ("Hall", "High")
    assert "do not fill" in read(collection(hall, parts[0])).warnings[0]


@pytest.mark.parametrize(
    ("rings", "area", "count"),
    [
        ([[(0, 0), (20, 0), (20, 20), (0, 20)], [(10, 0), (14, 5), (6, 5)]], 380, 1),
        ([[(0, 0), (20, 0), (20, 20), (0, 20)], [(0, 0), (5, 2), (2, 5)]], 389.5, 1),
        ([[(0, 0), (20, 0), (20, 20), (0, 20)], [(5, 0), (9, 0), (9, 5), (5, 5)]], 380, 1),
        ([[(0, 0), (20, 0), (20, 20), (0, 20)], [(5, 5), (9, 5), (9, 9)], [(9, 9), (13, 9), (13, 13)]], 384, 1),
        ([[(0, 0), (20, 0), (20, 20), (0, 20)], [(10, 0), (12, 10), (10, 20), (8, 10)]], 360, 2),
        ([[(0, 0), (10, 0), (6, 5), (14, 5), (10, 0), (20, 0), (20, 20), (0, 20)]], 380, 1),
    ],
    ids=["point", "corner", "side", "each other", "both sides", "drawn as one ring"],
)
@pytest.mark.parametrize("way", [1, -1])
def test_courtyards_may_touch(rings, area, count, way):
    touching = feature(height=10)
    touching["geometry"]["coordinates"] = [np.add(ring[::way], (385000, 6672000)).tolist() for ring in rings]
    level = read(collection(touching))
    assert sum(item.solid.volume for item in level.items) == approx(10 * area, rel=1e-4)
    assert (len(level.items), level.warnings) == (count, [])
