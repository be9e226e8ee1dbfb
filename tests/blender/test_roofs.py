"""Roofs on real objects: through scripts, level edits, Apply Scale and every file."""

import math

import bmesh
import bpy
import pytest
from pytest import approx
from setout import api
from setout.api import Reason

from blender import scenes
from blender.export_readers import needs_usd
from blender.scenes import SITE, drawn_points, mesh_volume, named, refused, select

ELL = [(0, 0), (8, 0), (8, 4), (4, 4), (4, 8), (0, 8)]


def house(height=3, points=ELL):
    block = api.add_prism(points, height, name="House")
    api.roof(block, 45, 0.5, [(points[1][0], 2)])
    return block


def test_a_gable_is_the_side_nearest_to_a_true_point():
    block = api.add_block((6, 4, 3), SITE)
    api.rotate(block, (0, 0, 1), 90)
    x, y, z = SITE
    id = api.roof(block, 45, gables=[(x + 0.5, y + 3.2), (x, y - 2.9, z)])
    assert api.features(block)[0].values == {"pitch": 45, "overhang": 0, "gables": ("+X", "-X"), "muted": False}
    assert (api.volume(block), mesh_volume(block.data)) == approx((96, 96))
    api.edit_feature(block, id, gables=[], overhang=0.5)
    assert api.volume(block) == approx(72 + 25 * 16 / 12)


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"pitch": 0}, "Pitch"),
        ({"overhang": "wide"}, "Overhang"),
        ({"gables": (3, 0)}, "gable"),
        ({"gables": "+X"}, "gables"),
        ({"gables": [(3, 0)]}, "near no side"),
    ],
)
def test_a_wrong_roof_is_refused_and_changes_nothing(values, words):
    block = api.add_block((6, 4, 3), (100, 0, 0))
    with refused(Reason.BAD_VALUE, words):
        api.roof(block, **values)
    assert api.features(block) == []


def test_a_roof_follows_stretches_and_mirrors():
    block = house()
    api.stretch([block], (6, 0, 0), (1, 0, 0), 2)
    api.stretch([block], (0, 0, 1), (0, 0, 1), 1)
    fresh = house(height=4, points=[(x + 2 * (x > 6), y) for x, y in ELL])
    assert scenes.same_points(drawn_points(block), drawn_points(fresh))
    (image,) = api.reflect([block], (0, 0, 0), (1, 0, 0))
    assert scenes.same_points(drawn_points(image) * (-1, 1, 1), drawn_points(block))


@pytest.mark.parametrize(
    ("point", "normal", "goes"), [((0, 0, 0), (-1, 0, 0), 0), ((-0.2, 0, 0), (1, 0, 0), 1), ((0, 0, 4), (0, 0, 1), 0)]
)
def test_a_plane_through_only_its_roof_takes_a_house_whole_and_stretches_its_neighbour(point, normal, goes):
    block, tower = house(), api.add_block((6, 6, 8), (0, -5, 4))
    before = drawn_points(block)
    (warning,) = api.stretch([block, tower], point, normal, 1)
    assert scenes.same_points(drawn_points(block) - (goes, 0, 0), before) and "only the roof of 'House'" in warning
    assert api.volume(tower) == approx(288 + (36 if normal[2] else 48))


@pytest.mark.parametrize("follow", [False, True])
def test_a_gable_stays_when_a_point_is_added_to_the_outline(follow):
    block = house()
    api.edit_shape(block, points=[*ELL[:1], (4, -1), *ELL[1:]], follow=follow)
    gables = [face for face in api.faces(block) if face.name.startswith("roof") and face.normal[2] == 0]
    assert [face.normal for face in gables] == [(1, 0, 0)]


@pytest.mark.parametrize("scale", [(2, 2, 2), (1, 1, 1.7), (-1, 1, 1)])
def test_a_roofed_block_stays_one_through_apply_scale(scale):
    block = house()
    block.scale = scale
    before = drawn_points(block)
    select(block)
    bpy.ops.object.transform_apply(location=False, rotation=False)
    api.edit_feature(block, 1, muted=True)
    api.edit_feature(block, 1, muted=False)
    assert scenes.same_points(drawn_points(block), before)


@pytest.mark.parametrize("suffix", [".setout", ".map"])
def test_a_roof_comes_back_from_a_level_file(suffix, tmp_path):
    block = house()
    volume, features = api.volume(block), api.features(block)
    api.export(path := tmp_path / f"house{suffix}")
    scenes.start_afresh()
    loaded = [obj for obj in api.load(path).objects if api.is_block(obj)]
    assert sum(map(api.volume, loaded)) == approx(volume, rel=1e-6)
    assert len(loaded) == 4 if suffix == ".map" else api.features(named("House")) == features


@pytest.mark.parametrize(
    ("suffix", "read"),
    [
        (".glb", "import_scene.gltf"),
        (".fbx", "import_scene.fbx"),
        pytest.param(".usda", "wm.usd_import", marks=needs_usd),
    ],
)
def test_a_roof_reaches_an_engine(suffix, read, tmp_path):
    volume = api.volume(house())
    api.export(path := tmp_path / f"house{suffix}")
    scenes.start_afresh()
    group, name = read.split(".")
    getattr(getattr(bpy.ops, group), name)(filepath=str(path))
    shown = next(obj for obj in bpy.data.objects if obj.type == "MESH" and obj.name.startswith("House"))
    (mesh := bmesh.new()).from_mesh(shown.data)
    assert mesh.calc_volume(signed=True) * shown.matrix_world.determinant() == approx(volume, rel=1e-5)


def flat(width=10):
    storey = api.add_storey()
    api.draw_walls(storey, [(0, 0), (width, 0), (width, 8), (0, 8)], closed=True)
    api.draw_walls(storey, [(4, 0), (4, 8)], 0.1)
    api.add_door(storey, (2, 0))
    api.add_door(storey, (4, 2))
    api.roof(storey, 30, 0.5, [(width, 2)])
    return storey


@pytest.mark.parametrize(
    "widen",
    [
        lambda storey: api.move_wall(storey, (10, 4), (2, 0, 0)),
        lambda storey: api.stretch([storey], (6, 0, 0), (1, 0, 0), 2),
        lambda storey: api.move_side(storey, "+X", 2),
    ],
)
def test_a_roof_follows_a_storeys_walls(widen):
    widen(storey := flat())
    assert scenes.same_points(drawn_points(storey), drawn_points(flat(12)))


@pytest.mark.parametrize(("values", "lift"), [({"height": 3.2}, 0.6), ({"height": 2.3}, 0), ({"ceiling": False}, 0)])
def test_one_roof_covers_rooms_of_any_height(values, lift):
    storey = flat()
    slopes = {face.name: face for face in api.faces(storey) if face.name.startswith("roof1.wall")}
    api.edit_room(storey, (2, 2), **values)
    now = {face.name: face for face in api.faces(storey)}
    assert len(slopes) == 4 and mesh_volume(storey.data) == approx(api.volume(storey))
    for name, face in slopes.items():
        assert (now[name].area, now[name].center[2]) == approx((face.area, face.center[2] + lift))


def test_the_halves_of_a_split_house_are_the_house():
    volume = api.volume(storey := flat())
    assert sum(map(api.volume, api.split(storey, (6, 0, 0), (1, 0.2, 0)))) == approx(volume)


def test_a_player_walks_under_a_roof_and_up_one_that_is_not_too_steep():
    assert api.walk((2, 2, 0), [(8, 6, 0)], [flat()])[0].reached
    block = api.add_block((8, 8, 2), (40, 0, -1))
    id = api.roof(block, 30)
    for pitch in (30, 55):
        api.edit_feature(block, id, pitch=pitch)
        porch = api.add_block((4, 8, 2), (34, 0, -1))
        goal = (39, 0, 3 * math.tan(math.radians(pitch)))
        assert api.walk((34, 0, 0), [goal], [block, porch])[0].reached == (pitch == 30)


def test_a_second_roof_is_refused():
    block = house()
    with refused(Reason.OFF_FACE, "has a roof already"):
        api.roof(block)


def test_a_storey_under_another_takes_no_roof():
    upper = api.add_storey(on=(lower := flat()), name="Upper")
    with refused(Reason.OFF_FACE, "'Upper' stands on"):
        api.roof(lower)
    assert (api.features(lower), len(api.features(upper))) == ([], 1)


def test_a_cap_is_one_step():
    pillar = api.add_block((0.4, 0.4, 3))
    assert api.extrude(pillar, "+Z", 0.2, overhang=0.1) == "+Z"
    assert (len(api.features(pillar)), mesh_volume(pillar.data)) == (1, approx(0.48 + 0.072))
