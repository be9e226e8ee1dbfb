"""Plans out as DXF and SVG, and in again."""

import random
import re
from itertools import combinations
from xml.etree import ElementTree

import bpy
import ezdxf
import numpy as np
import pytest
from pytest import approx
from setout import api
from setout.api import Reason
from setout.model.solids.shapes.flat.polygons import area_of, clipped, rectangle

from blender.scenes import SITE, everything, refused, select, start_afresh

SVG = "{http://www.w3.org/2000/svg}"


def random_flat(seed):
    """A rectangle that is halved again and again, with a door in each partition and windows all round."""
    chance, places = random.Random(seed), []
    wide, deep, outer = chance.uniform(9, 16), chance.uniform(7, 12), chance.choice((0.2, 0.3, 0.365))
    corners = rectangle(0j, complex(wide, deep))
    walls = [(a, b, outer) for a, b in zip(corners, corners[1:] + corners[:1], strict=True)]
    cells = [(0j, complex(wide, deep))]
    for _ in range(chance.randint(2, 8)):
        low, high = cells.pop(max(range(len(cells)), key=lambda at: abs(cells[at][1] - cells[at][0])))
        size, share = high - low, chance.uniform(0.35, 0.65)
        step, run = (
            (size.real * share, size.imag * 1j) if size.real > size.imag else (size.imag * share * 1j, size.real)
        )
        walls.append((low + step, low + step + run, chance.choice((0.08, 0.1, 0.125, 0.2))))
        cells += [(low, low + step + run), (low + step, high)]
    storey = api.add_storey([(a.real, a.imag, b.real, b.imag, thickness) for a, b, thickness in walls])
    for index, (a, b, _) in [*enumerate(walls), *enumerate(walls[:4])]:
        width, at = chance.uniform(0.8, 2 if index < 4 else 1.1), a + (b - a) * chance.uniform(0.1, 0.9)
        # Clear of the junctions and of the other openings.
        if all(abs(at - other) > width / 2 + 0.25 for wall in walls for other in wall[:2]) and all(
            abs(at - other) > 2.3 for other in places
        ):
            places.append(at)
            (api.add_window if 0 < index < 4 else api.add_door)(storey, (at.real, at.imag), width=width)
    if seed % 2:
        api.rotate(storey, "Z", chance.uniform(0, 90))
    return storey


def rooms_of(storey):
    return np.array(
        sorted((room.area, *np.min(room.outline, axis=0), *np.max(room.outline, axis=0)) for room in api.rooms(storey))
    )


def openings_of(storey):
    return sorted((round(each.width, 2), each.kind) for each in api.openings([storey]))


def labels(path):
    """Each text with its corners, taking a letter as 0.6 of the font's size."""
    for text in ElementTree.parse(path).iter(f"{SVG}text"):
        size, width = float(text.get("font-size")), 0.6 * len(text.text)
        way = 1j ** (float(re.match(r"rotate\((\S+)", text.get("transform", "rotate(0"))[1]) / 90)
        left = -width / 2 * (text.get("text-anchor") == "middle")
        yield (
            text.text,
            complex(float(text.get("x")), float(text.get("y"))),
            way * size,
            complex(left, -0.8),
            complex(left + width, 0.2),
        )


def covering(path):
    return [
        (one, other)
        for (one, at, way, low, high), (other, its_at, its_way, *its_box) in combinations(labels(path), 2)
        if clipped([(its_at + its_way * corner - at) / way for corner in rectangle(*its_box)], low, high)
    ]


def texts(path):
    return [each[0] for each in labels(path)]


def outlines(path, layer):
    found = ezdxf.readfile(path).modelspace().query(f'LWPOLYLINE[layer=="{layer}"]')
    return [[complex(*point) for point in each.get_points("xy")] for each in found]


def flat(**more):
    """6 by 4 and 2.9 by 4 clear."""
    ring = [(-0.1, -0.1, 9.1, -0.1), (9.1, -0.1, 9.1, 4.1), (9.1, 4.1, -0.1, 4.1), (-0.1, 4.1, -0.1, -0.1)]
    storey = api.add_storey([*((*row, 0.2) for row in ring), (6.05, -0.1, 6.05, 4.1, 0.1)], **more)
    x, y, _ = api.position(storey)
    api.add_door(storey, (x + 6.05, y + 2))
    api.add_window(storey, (x + 3, y - 0.1))
    return storey


@pytest.mark.parametrize("seed", range(12))
def test_a_plan_that_is_loaded_again_and_made_into_walls_has_the_same_rooms(tmp_path, seed):
    storey, path = random_flat(seed), tmp_path / "plan.dxf"
    if seed % 3 == 0:
        api.place_scene(SITE)
    rooms, openings = rooms_of(storey), openings_of(storey)
    api.export(path)
    api.export(path.with_suffix(".svg"), scale=(50, 100, 200)[seed % 3])
    assert covering(path.with_suffix(".svg")) == []
    for layers in (["A-WALL"], None):
        start_afresh()
        again = api.walls_from_lines(api.load(path, layers=layers).objects)
        assert rooms_of(again) == approx(rooms, abs=0.005)
    assert openings_of(again) == openings


def test_a_dxf_has_true_coordinates_its_unit_and_dimensions_that_measure(tmp_path):
    api.set_origin(SITE)
    flat(at=SITE)
    before = everything()
    api.export(path := tmp_path / "plan.dxf")
    document = ezdxf.readfile(path)
    space = document.modelspace()
    assert everything() == before and document.units == 6 and not document.audit().has_errors
    assert sorted(each.get_measurement() for each in space.query("DIMENSION")) == approx([2.9, 4, 4, 4.4, 6, 9.4])
    (wall,) = outlines(path, "A-WALL")[:1]
    assert min(point.real for point in wall) == approx(SITE[0] - 0.2, abs=1e-5)
    assert sum(map(area_of, outlines(path, "A-WALL"))) == approx(9.4 * 4.4 - 8.9 * 4 - 0.09 - 0.24, abs=1e-4)
    assert (len(space.query("HATCH")), len(outlines(path, "A-DOOR")), len(outlines(path, "A-GLAZ"))) == (1, 1, 3)
    assert {"24.00 m²", "11.60 m²"} < {each.dxf.text for each in space.query("TEXT")}


@pytest.mark.parametrize(("unit", "code", "overall"), [("MILLIMETERS", 4, "9400"), ("FEET", 1, "30'-10 1/8\"")])
def test_a_plan_is_in_the_unit_that_the_scene_shows(tmp_path, unit, code, overall):
    flat()
    settings = bpy.context.scene.unit_settings
    settings.system = "IMPERIAL" if unit == "FEET" else "METRIC"
    settings.length_unit = unit
    assert overall in texts(api.export(tmp_path / "plan.svg").files[0])
    assert ezdxf.readfile(api.export(tmp_path / "plan.dxf").files[0]).units == code
    assert rooms_of(api.walls_from_lines(api.load(tmp_path / "plan.dxf").objects))[:, 0] == approx([11.6, 24], abs=1e-3)


def test_an_svg_prints_to_scale(tmp_path):
    flat()
    root = ElementTree.parse(api.export(tmp_path / "plan.svg", scale=100).files[0]).getroot()
    xs = [float(x) for x in re.findall(r"([\d.]+),", root.find(f"{SVG}g[@id='A-WALL']/{SVG}path").get("d"))]
    assert root.get("width") == f"{root.get('viewBox').split()[2]}mm" and np.ptp(xs) == approx(94)


def test_a_mirrored_door_opens_the_mirrored_way(tmp_path):
    storey = flat()
    (swing,) = outlines(api.export(tmp_path / "plan.dxf").files[0], "A-DOOR")
    storey.scale.x = -1
    assert outlines(api.export(tmp_path / "plan.dxf").files[0], "A-DOOR") == [approx([-at.conjugate() for at in swing])]


def test_a_room_whose_floor_is_over_the_cut_keeps_its_walls(tmp_path):
    api.remove_openings(api.openings([storey := flat()]))
    api.edit_room(storey, (1, 1), level=1.5, height=2.2)
    walls = outlines(api.export(tmp_path / "plan.dxf").files[0], "A-WALL")
    assert sorted(map(area_of, walls)) == approx([-24, -11.6, 9.4 * 4.4])


def test_names_stay_text(tmp_path):
    api.edit_room(flat(), (1, 1), name=(name := "<b>&%%d ^J \\U+0041 厨房"))
    assert name in texts(api.export(tmp_path / "plan.svg").files[0])
    space = ezdxf.readfile(api.export(tmp_path / "plan.dxf").files[0]).modelspace()
    assert "<b>&%%%%%%d ^ J \\U+005CU+0041 厨房" in [each.dxf.text for each in space.query("TEXT")]


def test_each_storey_has_a_file_with_its_own_stairs_and_export_again_keeps_the_names(tmp_path):
    ground = flat(name="Ground")
    api.draw_stairs(ground, [(0.5, 3.4), (5.3, 3.4)])
    api.add_storey(on=ground, name="../First")
    bpy.ops.setout.export(filepath=str(tmp_path / "plan.dxf"))
    bpy.ops.setout.export_again()
    upper, lower = sorted(tmp_path.iterdir())
    assert (lower.name, upper.name) == ("plan-Ground.dxf", "plan-.._First.dxf")
    assert len(outlines(lower, "A-FLOR-STRS")) > api.stairs(ground)[0].risers and outlines(upper, "A-FLOR-STRS")
    assert sum(map(area_of, outlines(lower, "A-WALL"))) == approx(sum(map(area_of, outlines(upper, "A-WALL"))))


@pytest.mark.parametrize("floor", [0, 212])
def test_plain_blocks_are_one_outline_with_rooms_a_door_and_the_route_of_the_walk(tmp_path, floor):
    rooms = [api.add_block((4, 4, 3), (x, 0, floor + 1.3), name) for x, name in ((0, "Hall"), (4, "Store"))]
    for room in rooms:
        api.hollow(room, 0.2)
    api.cut_through(rooms, (2, 0, floor + 1.05), (1, 0, 0), (1, 2.1))
    api.add_marker("START", (-1, 1, floor), "In"), api.add_marker("GOAL", (5, 1, floor), "Out")
    assert {"Hall", "Store", "12.96 m²", "8.00", "3.60", "In", "Out"} < set(
        texts(api.export(tmp_path / "a.svg").files[0])
    )
    api.export(path := tmp_path / "a.dxf")
    assert [len(outlines(path, layer)) for layer in ("A-WALL", "A-DOOR")] == [2, 1]
    route = outlines(path, "A-ANNO-ROUT")[0]
    assert (route[0], route[-1]) == approx((-1 + 1j, 5 + 1j), abs=0.1) and covering(tmp_path / "a.svg") == []


def test_blocks_on_a_hill_are_cut_over_their_lowest_floor_and_not_over_their_roofs(tmp_path):
    for size, at, name in (((8, 4, 3), (0, 0, 201.5), "Hall"), ((3, 4, 3), (0, 0, 204.5), "Loft")):
        api.hollow(api.add_block(size, at, name), 0.2)
    assert "Hall" in texts(api.export(tmp_path / "plan.svg").files[0])


def test_rooms_that_are_too_small_for_their_names_are_listed_under_the_plan(tmp_path):
    api.edit_room(random_flat(0), (0.5, 0.5), name="Cupboard under the stairs")
    api.export(path := tmp_path / "plan.svg", scale=2000)
    assert covering(path) == [] and any(re.match(r"\d: Cupboard under the stairs, ", text) for text in texts(path))


@pytest.mark.parametrize(
    "options", [{"cut": 0}, {"cut": "1"}, {"scale": 0}, {"scale": float("nan")}, {"collision": True}]
)
def test_a_bad_option_is_refused_and_leaves_no_file(tmp_path, options):
    flat()
    with refused(Reason.BAD_VALUE, *options):
        api.export(tmp_path / "plan.svg", **options)
    assert not list(tmp_path.iterdir())


def test_a_drawing_that_was_loaded_is_not_written_over(tmp_path):
    flat()
    api.load(api.export(tmp_path / "plan.dxf").files[0])
    with refused(Reason.EXPORT_FAILED, "Choose another name"):
        api.export(tmp_path / "plan.dxf")


@pytest.mark.parametrize("filled", [False, True])
def test_a_scaled_curve_becomes_walls_and_stays_as_it_was(filled):
    curve = bpy.data.curves.new("Plan", "CURVE")
    curve.dimensions, curve.fill_mode = "2D", "BOTH" if filled else "NONE"
    for low, high in ((0j, 2 + 1.5j), (-0.1 - 0.1j, 2.1 + 1.6j)):
        spline = curve.splines.new("POLY")
        spline.points.add(3)
        spline.points.foreach_set("co", [each for at in rectangle(low, high) for each in (at.real, at.imag, 0, 1)])
        spline.use_cyclic_u = True
    obj = bpy.data.objects.new("Plan", curve)
    bpy.context.scene.collection.objects.link(obj)
    obj.scale, obj.location = (2, 2, 2), (10, 0, 3)
    select(obj)
    bpy.ops.setout.walls_from_lines()
    assert rooms_of(bpy.context.object) == approx(np.array([(12, 10, 0, 14, 3)]))
    assert api.position(bpy.context.object)[2] == 3 and obj.visible_get()
