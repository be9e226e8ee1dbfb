"""Linked groups through every file format."""

import json

import bpy
import numpy as np
import pytest
from setout import api
from setout.api import Reason
from setout.scene.store import groups

from blender.export_readers import each_format, gltf_errors, gltf_parts, needs_usd, read
from blender.grouped import assert_same, booth, booths, drawn, member
from blender.scenes import SITE, copy_of, named, refused, start_afresh
from blender.test_storeys import two_rooms
from plain.formats import map_reader

LINK = "_tb_linked_group_id"


def nested(at=(0, 0, 0)):
    first, turned, _ = booths(at)
    with api.edit_group(first) as members:
        for obj in members:
            api.set_base_material(obj, api.grid_material())
    row = api.make_group([first, turned, api.add_wedge(at=np.add(at, (3, 3, 0.5)))], "Row")
    return row, api.reflect([row], np.add(at, (0, 10, 0)), (0, 1, 0))[0]


@each_format
@pytest.mark.parametrize("is_open", [False, True])
def test_k3_an_engine_gets_every_copy_once(tmp_path, suffix, is_open):
    _, mirrored = nested()
    shown, path = drawn(), tmp_path / f"level{suffix}"
    if is_open:
        with api.edit_group(mirrored):
            assert not api.export(path, collision=False).warnings and groups.is_open(mirrored)
    else:
        assert not api.export(path, collision=False).warnings
    meshes = [item for item in read(path).values() if len(item.points)]
    assert_same([item.world_points for item in meshes], shown)
    assert all(item.volume > 0 for item in meshes)


@pytest.mark.parametrize("world_uvs", [False, True])
def test_k1_gltf_has_one_mesh_for_each_handedness_with_the_groups_own_uvs(tmp_path, world_uvs):
    nested()
    api.export(path := tmp_path / "level.glb", collision=False, world_uvs=world_uvs)
    assert len(gltf_parts(path)[0]["meshes"]) == 2 * 3
    walls = [item for name, item in read(path).items() if name.startswith("Wall")]
    assert len(walls) == 5 and len({frozenset(map(tuple, np.round(item.uvs, 4) + 0.0)) for item in walls}) == 1
    assert gltf_errors(path) == []


@needs_usd
def test_usd_instances_copies_and_twins_and_gltf_shares_twins(tmp_path):
    block = api.add_block(at=(0, 30, 0))
    api.set_base_material(block, api.grid_material())
    api.move(copy_of(block, linked=True), (3.3, 0, 0))
    api.export(tmp_path / "twins.glb", collision=False)
    assert len(gltf_parts(tmp_path / "twins.glb")[0]["meshes"]) == 1
    nested()
    api.export(path := tmp_path / "level.usda", collision=False)
    assert path.read_text().count("def Mesh") == 2 * 3 + 1
    assert all(item.materials for name, item in read(path).items() if name.startswith(("Wall", "Block")))


def test_lamps_markers_and_curves_in_a_group_reach_the_engine(tmp_path):
    with api.edit_group(booths()[0]):
        bpy.ops.object.light_add(location=(0, 0, 4))
        bpy.ops.object.text_add(location=(0, 0, 6))
        api.add_marker("START", (0, -2, 0))
    api.export(path := tmp_path / "level.glb", collision=False)
    found = read(path).values()
    assert sorted(item.kind for item in found) == ["empty"] * 6 + ["light"] * 3 + ["mesh"] * 9
    assert sum("setout_marker" in item.properties for item in found) == 3


def test_setout_keeps_groups_and_writes_the_same_text_again(tmp_path):
    api.set_origin(SITE)
    row, _ = nested(SITE)
    with api.edit_group(row) as members:
        member(members, "Wedge")["use"] = "ramp"
        api.lock(member(members, "Wedge"))
    shown = drawn()
    assert not api.export(tmp_path / "a.setout").warnings
    start_afresh()
    assert not api.load(tmp_path / "a.setout").warnings
    assert_same(drawn(), shown)
    api.export(tmp_path / "b.setout")
    assert (tmp_path / "a.setout").read_text() == (tmp_path / "b.setout").read_text()
    with api.edit_group(named("Row")), api.edit_group(named("Booth")):
        api.move(named("Counter"), (0, 0, 5))
    assert sum(each[:, 2].min() > 4 for each in drawn()) == 5


@pytest.mark.parametrize(
    ("objects", "why"),
    [
        ([{"name": "A", "group": "G", "copy_of": "G"}], "contains itself"),
        ([{"name": "A", "copy_of": "H"}], "not there"),
        ([{"name": "A", "group": "G"}, {"name": "B", "parent": "A"}], "same group"),
        ([{"name": "A", "copy_of": "G", "marker": "START"}], "cannot have a shape or be a marker"),
    ],
)
def test_a_text_with_broken_groups_is_refused(tmp_path, objects, why):
    (path := tmp_path / "a.setout").write_text(json.dumps({"setout": 2, "groups": [{"name": "G"}], "objects": objects}))
    with refused(Reason.BAD_VALUE, why):
        api.load(path)


def linked_in(path):
    return [each for each in map_reader.read(path.read_text()) if LINK in each.keys]


def test_a_map_has_true_transformations_and_loads_linked_again(tmp_path):
    nested()
    shown = drawn()
    path = tmp_path / "a.map"
    assert not api.export(path).warnings
    by_link = {}
    for entity in linked_in(path):
        back = np.linalg.inv(np.array(entity.keys["_tb_transformation"].split(), float).reshape(4, 4))
        own = [np.array(map_reader.corners(brush)) @ back[:3, :3].T + back[:3, 3] for brush in entity.brushes]
        by_link.setdefault(entity.keys[LINK], []).append(own)
    assert sorted(map(len, by_link.values())) == [2, 5]
    for first, *others in by_link.values():
        for own in others:
            assert_same(own, first)
    start_afresh()
    assert not api.load(path).warnings
    assert_same(drawn(), shown)
    assert sorted(len(groups.copies(each)) for each in bpy.data.collections if groups.KEY in each) == [2, 3]
    api.export(again := tmp_path / "b.map")
    assert sorted(each.keys[LINK] for each in linked_in(again)) == sorted(each.keys[LINK] for each in linked_in(path))


def box(x, texture="wall", offset=0, top=64):
    planes = (
        f"( {x} 0 0 ) ( {x} 1 0 ) ( {x} 0 1 )",
        f"( {x + 32} 0 0 ) ( {x + 32} 0 1 ) ( {x + 32} 1 0 )",
        "( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 )",
        "( 0 16 0 ) ( 1 16 0 ) ( 0 16 1 )",
        "( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 )",
        f"( 0 0 {top} ) ( 0 1 {top} ) ( 1 0 {top} )",
    )
    return "{\n" + "".join(f"{plane} {texture} [ 1 1 0 {offset} ] [ 0 1 1 0 ] 0 1 1\n" for plane in planes) + "}\n"


def entity(keys, *brushes):
    return "{\n" + "".join(f'"{key}" "{value}"\n' for key, value in keys.items()) + "".join(brushes) + "}\n"


def tb_group(number, brush, link="one", matrix=None, **light):
    x = 128 * number
    keys = {"classname": "func_group", "_tb_type": "_tb_group", "_tb_name": f"Lamp {number}", "_tb_id": number}
    if link:
        keys |= {LINK: link, "_tb_transformation": matrix or f"1 0 0 {x} 0 1 0 0 0 0 1 0 0 0 0 1"}
    lamp = {"classname": "light", "origin": f"{x + 16} 8 80", "_tb_group": number} | light
    return entity(keys, brush) + entity(lamp)


def write_map(path, *parts):
    path.write_text(entity({"classname": "worldspawn", "mapversion": 220}) + "".join(parts))
    return path


def test_a_copys_own_entity_keys_are_kept(tmp_path):
    mirror = "-1 0 0 416 0 1 0 0 0 0 1 0 0 0 0 1"
    parts = (
        tb_group(1, box(128), light="200", angle="30", style="1"),
        tb_group(2, box(256, offset=128), light="300", angle="45", targetname="b"),
        tb_group(3, box(384), matrix=mirror, light="200", angle="150", style="1"),
    )
    path = write_map(tmp_path / "a.map", *parts)
    assert not api.load(path).warnings and len(groups.copies(named("Lamp 1").instance_collection)) == 3

    def keys(path):
        found = (each.keys for each in map_reader.read(path.read_text()))
        return sorted(sorted(each.items()) for each in found if each["classname"] == "light")

    api.export(tmp_path / "b.map")
    assert keys(tmp_path / "b.map") == keys(path)
    api.export(tmp_path / "b.setout")
    start_afresh()
    api.load(tmp_path / "b.setout")
    api.make_unique(named("Lamp 2"))
    api.export(tmp_path / "c.map")
    assert (
        keys(tmp_path / "c.map") == keys(path) and len({each.keys[LINK] for each in linked_in(tmp_path / "c.map")}) == 2
    )
    api.export(tmp_path / "c.glb")
    assert sorted(
        each.properties["light"] for each in read(tmp_path / "c.glb").values() if "light" in each.properties
    ) == ["200", "200", "300"]
    light = member(api.ungroup(named("Lamp 2")), "light")
    assert (light["light"], light["targetname"], "style" in light) == ("300", "b", False)


@pytest.mark.parametrize(
    "odd",
    [
        tb_group(1, box(128, top=65)),
        tb_group(1, box(128, "brick")),
        tb_group(1, box(128) + box(160)),
        tb_group(1, box(128), matrix="1 0 0 nan"),
    ],
    ids=("shape", "texture", "count", "matrix"),
)
def test_a_copy_that_differs_is_loaded_unlinked_with_a_warning(tmp_path, odd):
    path = write_map(tmp_path / "a.map", odd, tb_group(2, box(256)), tb_group(3, box(384)))
    (warning,) = api.load(path).warnings
    assert "'Lamp 1'" in warning and "unlinked" in warning
    api.export(again := tmp_path / "b.map")
    assert sorted(each.keys["_tb_name"] for each in linked_in(again)) == ["Lamp 2", "Lamp 3"]
    assert len(drawn()) == path.read_text().count("( 0 16 0 )")


def test_a_scaled_copy_stays_linked_and_is_written_back_exactly(tmp_path):
    wide = tb_group(2, box(256, top=6400), matrix=f"1 0 0 256 0 1 0 0 0 0 {100 / 3} 0 0 0 0 1", origin="272 8 8000")
    path = write_map(tmp_path / "a.map", tb_group(1, box(128, top=192), origin="144 8 240"), wide)
    assert not api.load(path).warnings and named("Lamp 2").scale.z == pytest.approx(100 / 3)
    api.export(again := tmp_path / "b.map")
    assert " 6400 )" in again.read_text() and '"272 8 8000"' in again.read_text() and "_setout" not in again.read_text()


def test_a_lone_linked_group_keeps_its_id_and_a_plain_one_gains_none(tmp_path):
    assert not api.load(write_map(tmp_path / "a.map", tb_group(1, box(128)), tb_group(2, box(256), link=""))).warnings
    booth()
    api.export(tmp_path / "b.map")
    found = {each.keys["_tb_name"]: each.keys[LINK] for each in linked_in(tmp_path / "b.map")}
    assert found.keys() == {"Lamp 1", "Booth"} and found["Lamp 1"] == "one"


def test_k3_a_plan_draws_the_storeys_of_copies(tmp_path):
    def plans(name, *, grouped):
        start_afresh()
        flat = api.make_group([two_rooms()]) if grouped else two_rooms()
        api.reflect([flat], (-1, 0, 0), (1, 0, 0))
        written = api.export(tmp_path / name)
        assert not written.warnings
        return sum(path.read_text().count("m²") for path in written.files)

    assert plans("grouped.svg", grouped=True) == plans("plain.svg", grouped=False) >= 4
