"""What the files hold, as other readers see it."""

import math

import bpy
import numpy as np
import pytest
from pytest import approx
from setout import api

from blender.export_readers import USDA, USDC, each_format, gltf_errors, gltf_parts, needs_usd, read
from blender.export_scenes import ORIGIN, SITE, add_object, adopt, room, textured_material


def exported(folder, suffix, objects=None):
    return read(api.export(folder / f"out{suffix}", objects, collision=False).files[0])


def site():
    api.set_origin(ORIGIN)
    api.set_crs('EPSG:25832 "Süd"\\')
    house = room(SITE)
    api.rotate(house, "Z", 17.5)
    child = api.add_block((1, 2, 3), np.add(SITE, (7.001, -3.002, 1.003)), "Child")
    grandchild = api.add_wedge(at=np.add(SITE, (-40.1, 80.2, 0.3)), name="Grandchild")
    api.rotate(child, (1, 2, 3), 1e-6)
    child.scale = (2, -1, 0.5)
    adopt(child, house)
    adopt(grandchild, child)
    return house, child, grandchild


@pytest.mark.parametrize("suffix", [USDA, USDC])
def test_usd_holds_true_positions_as_doubles(tmp_path, suffix):
    objects = site()
    found = exported(tmp_path, suffix)
    assert found["Room"].position == SITE
    for obj in objects:
        assert math.dist(found[obj.name].position, api.position(obj)) < 1e-8
    assert [found[obj.name].parent for obj in objects] == [None, "Room", "Child"]
    assert found.metadata == {"authored": True, "meters_per_unit": 1, "up": "Z", "origin": [*ORIGIN], "crs": api.crs()}
    assert (tmp_path / f"out{suffix}").read_bytes()[:5] == {".usda": b"#usda", ".usdc": b"PXR-U"}[suffix]


@pytest.mark.skipif(bpy.app.build_options.usd, reason="this Blender has USD")
@pytest.mark.parametrize("suffix", [".usda", ".usdc"])
def test_a_blender_without_usd_says_so(tmp_path, suffix):
    api.add_block()
    with pytest.raises(api.SetoutError, match="built without USD"):
        api.export(tmp_path / f"out{suffix}")


@pytest.mark.parametrize("suffix", [".glb", ".gltf"])
def test_gltf_is_relative_to_the_origin_in_its_extras(tmp_path, suffix):
    objects = site()
    found = exported(tmp_path, suffix)
    assert found.metadata == {"origin": [*ORIGIN], "crs": api.crs(), "meters_per_unit": 1}
    assert gltf_parts(tmp_path / f"out{suffix}")[0]["scenes"][0]["extras"] == found.metadata
    assert tuple(np.add(found["Room"].position, ORIGIN)) == SITE
    for obj in objects:
        assert math.dist(np.add(found[obj.name].position, ORIGIN), api.position(obj)) < 1e-4


@pytest.mark.parametrize("suffix", [".glb", ".gltf"])
def test_the_khronos_validator_finds_no_error(tmp_path, suffix):
    house, *_ = site()
    house.data.materials.append(textured_material())
    add_object("Sun", bpy.data.lights.new("Sun", "SUN"))
    add_object("Camera", bpy.data.cameras.new("Camera"))
    add_object('Tür "1"\\', bpy.data.meshes.new("Nothing"))
    path = tmp_path / f"my häuser #1 100%{suffix}"
    api.export(path, collision=True)
    assert gltf_errors(path) == []


@each_format
def test_vertices_are_where_blender_shows_them(tmp_path, suffix):
    _, child, grandchild = site()
    # Turned under an unevenly scaled parent, so it is sheared.
    api.rotate(grandchild, "Z", 30)
    flat = api.add_block(at=SITE, name="Flat")
    flat.scale.z = 0
    lamp = add_object("Lamp", bpy.data.lights.new("Lamp", "SPOT"), (1, 2, 3), child)
    adopt(api.add_block(at=SITE, name="Shade"), lamp)
    found = exported(tmp_path, suffix)
    for obj in set(bpy.data.objects) - {lamp}:
        shown = np.array([obj.matrix_world @ vertex.co for vertex in obj.data.vertices])
        written = found[obj.name].world_points - (ORIGIN if suffix == ".usda" else 0)
        assert np.linalg.norm(shown[:, None] - written, axis=2).min(axis=1).max() < 2e-4, obj.name
    assert found["Child"].volume == approx(6, rel=1e-5)


@each_format
def test_the_unit_scale_is_honoured(tmp_path, suffix):
    bpy.context.scene.unit_settings.scale_length = 0.01
    adopt(api.add_block((100, 100, 100), (900, 0, 0), "Child"), api.add_block((100, 200, 300), (500, 0, 0)))
    found = exported(tmp_path, suffix)
    metres = found.metadata["meters_per_unit"] if suffix == ".usda" else 1
    assert found["Block"].volume * metres**3 == approx(6, rel=1e-5)
    assert np.multiply(found["Child"].position, metres) == approx((9, 0, 0), abs=1e-5)


@each_format
def test_modifiers_materials_and_other_objects_go_along(tmp_path, suffix):
    block = api.add_block((1, 1, 1))
    api.set_face_material(block, "+Z", textured_material("Roof"))
    block.modifiers.new("Array", "ARRAY").count = 3
    twin = add_object("Twin", block.data, (0, 5, 0))
    twin.material_slots[1].link = "OBJECT"
    twin.material_slots[1].material = bpy.data.materials.new("Paint")
    add_object("Sign", bpy.data.curves.new("Sign", "FONT")).data.body = "A"
    add_object("Spawn", location=(1, 2, 3))
    add_object("Lamp", bpy.data.lights.new("Lamp", "POINT"))
    add_object("Eye", bpy.data.cameras.new("Eye"))
    found = exported(tmp_path, suffix)
    kinds = {"Block": "mesh", "Twin": "mesh", "Sign": "mesh", "Spawn": "empty", "Lamp": "light", "Eye": "camera"}
    assert {name: item.kind for name, item in found.items()} == kinds
    assert (found["Block"].volume, found["Twin"].volume) == approx((3, 1), rel=1e-5)
    assert "Roof" in found["Block"].materials
    assert "Paint" in found["Twin"].materials
    assert "Roof" not in found["Twin"].materials
    assert found["Spawn"].position == approx((1, 2, 3), abs=1e-5)


@each_format
def test_collection_instances_become_children(tmp_path, suffix):
    kit, pillar = bpy.data.collections.new("Kit"), api.add_block((1, 1, 3), (2, 0, 0), "Pillar")
    pillar.users_collection[0].objects.unlink(pillar)
    kit.objects.link(pillar)
    for name, y in (("North", 10), ("South", -10)):
        instancer = add_object(name, location=(0, y, 0))
        instancer.instance_type, instancer.instance_collection = "COLLECTION", kit
    found = exported(tmp_path, suffix)
    (north,), (south,) = found.children("North"), found.children("South")
    assert (*north.position, *south.position, south.volume) == approx((2, 10, 0, 2, -10, 0, 3), abs=1e-5)


def test_by_default_only_what_is_visible_goes(tmp_path):
    _, hidden, disabled = (api.add_block(name=name) for name in ("Seen", "Hidden", "Disabled"))
    bpy.context.view_layer.update()
    hidden.hide_set(True)
    disabled.hide_viewport = True
    assert list(exported(tmp_path, ".glb")) == ["Seen"]


def test_hidden_objects_that_are_asked_for_go_with_their_modifiers(tmp_path):
    objects = hidden, disabled, excluded = [api.add_block((1, 1, 1), name=name) for name in ("A", "B", "C")]
    aside = bpy.data.collections.new("Aside")
    bpy.context.scene.collection.children.link(aside)
    excluded.users_collection[0].objects.unlink(excluded)
    aside.objects.link(excluded)
    bpy.context.view_layer.layer_collection.children["Aside"].exclude = True
    hidden.hide_set(True)
    disabled.hide_viewport = True
    for obj in objects:
        obj.modifiers.new("Array", "ARRAY")
    assert [item.volume for item in exported(tmp_path, ".glb", objects).values()] == approx([2, 2, 2])
    assert not any(obj.visible_get() for obj in objects)


@needs_usd
def test_a_child_without_its_parent_stays_in_place(tmp_path):
    house, _, grandchild = site()
    found = exported(tmp_path, ".usda", [grandchild, house, house])
    assert {name: item.parent for name, item in found.items()} == {"Room": None, "Grandchild": "Room"}
    assert math.dist(found["Grandchild"].position, api.position(grandchild)) < 1e-8


def test_geometry_that_cannot_go_is_warned_of(tmp_path):
    add_object("Smoke", bpy.data.volumes.new("Smoke"))
    (warning,) = api.export(tmp_path / "out.glb").warnings
    assert "'Smoke'" in warning


@pytest.mark.parametrize("suffix", [".gltf", USDA, ".fbx"])
def test_no_record_and_no_stand_in_name_leaks(tmp_path_factory, suffix):
    house, *_ = site()
    api.lock(house)
    add_object("Eye", bpy.data.cameras.new("Eye"))
    add_object("Lamp", bpy.data.lights.new("Lamp", "POINT"))
    content = api.export(tmp_path_factory.mktemp("leak") / f"out{suffix}").files[0].read_bytes().lower()
    assert [word for word in (b"setout", b"fingerprint", b"n000000") if word in content] == []


def test_blender_imports_the_fbx(tmp_path):
    room((1, 2, 3), "A room with a longer name than its stand-in")
    api.export(tmp_path / "out.fbx", collision=False)
    bpy.data.batch_remove(bpy.data.objects)
    bpy.ops.import_scene.fbx(filepath=str(tmp_path / "out.fbx"))
    (obj,) = bpy.data.objects
    assert obj.name == "A_room_with_a_longer_name_than_its_stand-in"
    assert (*obj.location, *obj.dimensions) == approx((1, 2, 3, 6, 4, 3), abs=1e-5)


@each_format
def test_a_hierarchy_may_be_400_deep(tmp_path, suffix):
    parent = None
    for index in range(400):
        parent = add_object(f"Link{index}", location=(0, 0, 0.5), parent=parent)
    found = exported(tmp_path, suffix)
    assert (found["Link399"].parent, found["Link399"].position) == ("Link398", approx((0, 0, 200), abs=1e-4))
