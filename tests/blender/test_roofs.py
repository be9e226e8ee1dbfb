"""Roofs on real objects: through scripts, level edits, Apply Scale and every file."""

import bmesh
import bpy
import pytest
from pytest import approx
from setout import api
from setout.api import Reason

from blender import scenes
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
    ("suffix", "read"), [(".glb", "import_scene.gltf"), (".fbx", "import_scene.fbx"), (".usda", "wm.usd_import")]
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


def test_a_cap_is_one_step():
    pillar = api.add_block((0.4, 0.4, 3))
    assert api.extrude(pillar, "+Z", 0.2, overhang=0.1) == "+Z"
    assert (len(api.features(pillar)), mesh_volume(pillar.data)) == (1, approx(0.48 + 0.072))
