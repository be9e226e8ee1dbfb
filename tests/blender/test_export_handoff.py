"""What must arrive in an engine, and what must not: faults that users have met with other exporters."""

import json
import math

import bpy
import numpy as np
import pytest
from pytest import approx
from setout import api

from blender.export_readers import USDA, USDC, each_engine, each_format, gltf_errors, gltf_parts, needs_usd, read
from blender.export_scenes import add_object, adopt, instance, room, textured_material


def gltf_document(folder, **options):
    return gltf_parts(api.export(folder / "out.glb", **options).files[0])[0]


@each_format
def test_a_door_that_no_longer_fits_is_a_warning_that_names_its_wall(tmp_path, suffix):
    wall, other = api.add_block((6, 0.25, 3), name="North wall"), api.add_block(at=(0, 9, 0))
    api.cut_opening(wall, "-Y", size=(1, 2), offset=(4.5, 0))
    api.resize(wall, (4, 0.25, 3))
    (warning,) = api.export(tmp_path / f"out{suffix}").warnings
    assert "'North wall'" in warning
    assert [warning] == [problem.message for problem in api.check()]
    assert api.export(tmp_path / f"out{suffix}", [other]).warnings == ()
    instance(wall)
    assert api.export(tmp_path / f"out{suffix}").warnings == (warning,)


@each_engine
def test_a_block_far_from_the_working_origin_is_a_warning(tmp_path, suffix):
    api.add_block(at=(0, 6.6e6, 0), name="Far")
    (warning,) = api.export(tmp_path / f"out{suffix}").warnings
    assert "'Far'" in warning and "working origin" in warning


def wall_and_cutter():
    wall, cutter = api.add_block((4, 0.2, 3), name="Wall"), api.add_block((1, 1, 2), name="Cutter")
    wall.modifiers.new("Boolean", "BOOLEAN").object = cutter
    return wall, cutter


@pytest.mark.parametrize(
    ("display", "unrendered", "names"),
    [
        ("WIRE", True, ["Wall"]),
        ("BOUNDS", False, ["Wall"]),
        ("SOLID", True, ["Wall"]),
        ("SOLID", False, ["Cutter", "Wall"]),
    ],
)
def test_a_boolean_cutter_is_left_out_unless_it_is_plainly_seen(tmp_path, display, unrendered, names):
    wall, cutter = wall_and_cutter()
    cutter.display_type, cutter.hide_render = display, unrendered
    found = read(api.export(tmp_path / "out.glb").files[0])
    assert (list(found), found["Wall"].volume) == (names, approx(2))
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.setout.export(filepath=str(tmp_path / "out.glb"), selection_only=True)
    assert list(read(tmp_path / "out.glb")) == names
    assert len(api.export(tmp_path / "out.glb", [wall, cutter]).names) == 2


def test_a_cutter_in_an_instanced_collection_is_left_out(tmp_path):
    wall, cutter = wall_and_cutter()
    cutter.display_type, cutter.hide_render = "WIRE", True
    instance(wall, cutter)
    assert list(read(api.export(tmp_path / "out.glb").files[0])) == ["Instancer", "Wall"]


def test_lamps_have_an_energy_for_godot_unless_candela_is_asked_for(tmp_path):
    add_object("Lamp", bpy.data.lights.new("Lamp", "POINT")).data.energy = 1000
    add_object("Sun", bpy.data.lights.new("Sun", "SUN")).data.energy = math.pi

    def intensities(**options):
        lights = gltf_document(tmp_path, **options)["extensions"]["KHR_lights_punctual"]["lights"]
        return {light["name"]: light["intensity"] for light in lights}

    # A white wall 5 m from the lamp has a radiance of 1000 / (4 pi^2 25) in Blender, and of energy / 25 in Godot.
    assert intensities() == approx({"Lamp": 25.33, "Sun": 1}, rel=1e-3)
    assert intensities(candela=True)["Lamp"] == approx(54351, abs=1)


def test_clip_distances_and_ranges_are_in_metres(tmp_path):
    bpy.context.scene.unit_settings.scale_length = 0.01
    for kind in ("PERSP", "ORTHO"):
        camera = add_object(kind, bpy.data.cameras.new(kind)).data
        camera.type, camera.clip_start, camera.clip_end, camera.ortho_scale = kind, 10, 5000, 800
    lamp = add_object("Lamp", bpy.data.lights.new("Lamp", "POINT")).data
    lamp.use_custom_distance, lamp.cutoff_distance, lamp.energy = True, 700, 1000 * 100**2
    document = gltf_document(tmp_path, candela=True)
    lenses = {camera["name"]: camera[camera["type"]] for camera in document["cameras"]}
    assert [lens[key] for lens in lenses.values() for key in ("znear", "zfar")] == approx([0.1, 50] * 2)
    (light,) = document["extensions"]["KHR_lights_punctual"]["lights"]
    assert (lenses["ORTHO"]["xmag"], light["range"], light["intensity"]) == approx((4, 7, 54351), rel=1e-4)


@pytest.mark.parametrize(
    ("suffix", "ahead"),
    [(".glb", {"Eye": (0, 0, -1), "Lamp": (0, 0, -1)}), (".fbx", {"Eye": (1, 0, 0), "Lamp": (0, -1, 0)})],
)
def test_cameras_and_lamps_point_where_they_did(tmp_path, suffix, ahead):
    parent = add_object("Parent")
    devices = add_object("Eye", bpy.data.cameras.new("Eye")), add_object("Lamp", bpy.data.lights.new("Lamp", "SPOT"))
    devices[1].parent = parent
    for obj in (parent, *devices):
        obj.rotation_euler = (0.3, 0.7, -1.1)
    found = read(api.export(tmp_path / f"out{suffix}").files[0])
    for obj in devices:
        assert found[obj.name].matrix[:3, :3] @ ahead[obj.name] == approx(-np.array(obj.matrix_world)[:3, 2], abs=1e-5)


def test_an_area_lamp_in_gltf_is_warned_of(tmp_path):
    add_object("Panel", bpy.data.lights.new("Panel", "AREA"))
    (warning,) = api.export(tmp_path / "out.glb").warnings
    assert "'Panel'" in warning


@pytest.mark.parametrize(
    ("suffix", "names"), [(".glb", ["Ground-col", "Walk-navmesh"]), (".fbx", ["SOCKET_Door", "UCX_Rock_00"])]
)
def test_names_that_instruct_an_engine_are_changed_with_a_warning_or_kept(tmp_path, suffix, names):
    for index, name in enumerate([*names, "Rock", "Wall.001"]):
        api.add_block(at=(3 * index, 0, 0), name=name)
    result = api.export(tmp_path / f"out{suffix}", collision=True)
    (warning,) = result.warnings
    assert f"Renamed '{names[0]}', '{names[1]}', which" in warning and "keep_names" in warning
    assert all(result.names[name] != name for name in names)
    result = api.export(tmp_path / f"out{suffix}", collision=True, keep_names=True)
    found = read(result.files[0])
    assert result.warnings == ()
    assert [(found[name].kind, found.children(name)) for name in names] == [("mesh", [])] * 2
    assert len(found.children("Rock")) == 1


@each_format
def test_a_mirror_goes_into_the_vertices_of_a_block_and_its_pieces(tmp_path, suffix):
    house, child, group = room(), api.add_wedge(at=(9, 2, 1)), add_object("Group")
    adopt(child, group)
    for obj in (house, group):
        obj.select_set(True)
    bpy.ops.transform.mirror(constraint_axis=(True, False, False), center_override=(0, 0, 0))
    found = read(api.export(tmp_path / f"out{suffix}", collision=True).files[0])
    assert all(np.linalg.det(item.matrix) > 0 for item in found.values())
    for obj in (house, child):
        assert sum(piece.volume for piece in found.children(obj.name)) == approx(api.volume(obj), rel=1e-5)
        assert found[obj.name].volume == approx(api.volume(obj), rel=1e-5)
    assert found["Wedge"].position == approx((-9, 2, 1), abs=1e-5)
    assert all(piece.height_of((-2.9, -0.4, 0)) > 0 for piece in found.children("Room"))
    assert any(piece.height_of((2.9, -0.4, 0)) < 0 for piece in found.children("Room"))


@each_format
def test_normals_face_outward_whoever_writes_the_mesh(tmp_path, suffix):
    bpy.context.scene.unit_settings.scale_length = 0.5
    plain, coloured, custom = (api.add_wedge(name=name) for name in ("Plain", "Coloured", "Custom"))
    for obj in (coloured, custom):
        obj.data.color_attributes.new("Tint", "FLOAT_COLOR", "POINT")
    custom.data.normals_split_custom_set([normal.vector[:] for normal in custom.data.corner_normals])
    parent = add_object("Parent")
    for obj in (plain, coloured, custom):
        api.rotate(obj, "Z", 30)
        adopt(obj, parent)
    parent.scale = (-2, 1, 1)
    for item in read(api.export(tmp_path / f"out{suffix}", collision=False).files[0]).children("Parent"):
        a, b, c = np.array(item.points)[np.array([polygon[:3] for polygon in item.polygons]).T]
        normals = np.repeat(np.cross(b - a, c - a), list(map(len, item.polygons)), axis=0)
        assert item.normals == approx(normals / np.linalg.norm(normals, axis=1, keepdims=True), abs=1e-3), item.name
        assert item.volume > 0


@pytest.mark.parametrize("suffix", [".glb", ".gltf", USDA, USDC, ".fbx"])
def test_the_same_scene_gives_the_same_bytes(tmp_path, suffix):
    for index in range(8):
        api.set_base_material(api.add_block(at=(3 * index, 0, 0)), textured_material(f"Brick {index % 4}"))
    add_object("Lamp", bpy.data.lights.new("Lamp", "POINT"))
    contents = set()
    for _ in range(4):
        content = api.export(tmp_path / f"out{suffix}", collision=True).files[0].read_bytes()
        # The time stamp is in FBX's first record.
        contents.add(content[content.index(b"FileId") :] if suffix == ".fbx" else content)
    assert len(contents) == 1


@needs_usd
def test_the_usd_suffix_gives_a_usd_file(tmp_path):
    api.add_block()
    bpy.ops.setout.export(filepath=str(tmp_path / "level.usd"), format="USD")
    bpy.ops.setout.export(filepath=str(tmp_path / "other.usd"))
    assert {path.name: list(read(path)) for path in tmp_path.iterdir()} == {
        "level.usd": ["Block"],
        "other.usd": ["Block"],
    }


@each_format
def test_the_view_layer_lists_only_objects_straight_afterwards(tmp_path, suffix):
    objects = [api.add_block(), add_object("Lamp", bpy.data.lights.new("Lamp", "POINT"))]
    api.export(tmp_path / f"out{suffix}", collision=True)
    assert list(bpy.context.view_layer.objects) == objects


@each_format
def test_custom_properties_and_markers_arrive_and_records_do_not(tmp_path, suffix):
    house = api.add_stairs(name="House")
    simple = {"building_id": "way/8033120", "addr:street": 'Töölö "1"\n', "floors": 4, "height": 12.1, "listed": True}
    for key, value in {**simple, "gate": [1.5, 2.0, 0.0], "owner": {"ids": [1, 2]}, "odd": math.inf}.items():
        house[key] = value
    house["door"] = api.add_marker("START", (1, 2, 0), "Spawn")
    api.set_collision(house, "RAMP")
    api.lock(house)
    house.cycles.use_motion_blur = False
    found = read(api.export(tmp_path / f"out{suffix}", collision=True).files[0])
    owner = {"ids": [1, 2]} if suffix == ".glb" else json.dumps({"ids": [1, 2]})
    assert found["House"].properties == {**simple, "gate": [1.5, 2, 0], "owner": owner, "odd": "inf", "door": "Spawn"}
    spawn = found["Spawn"]
    assert (spawn.kind, spawn.position, spawn.properties) == ("empty", approx((1, 2, 0)), {"setout_marker": "START"})


def front_corners(item):
    """Where each corner of a wall's -Y side is, and its UV."""
    points, uvs = item.corner_points, np.array(item.uvs)
    front = (np.array(item.normals) @ np.array(item.matrix)[:3, :3].T)[:, 1] < -1e-3
    return points[front], uvs[front]


@each_format
@pytest.mark.parametrize("metres", [1, 0.01])
def test_the_grids_lines_meet_from_block_to_block(tmp_path, suffix, metres):
    bpy.context.scene.unit_settings.scale_length = metres
    for size, at in (((4, 0.2, 3), (2, 0, 1.5)), ((3, 0.2, 4), (5.5, 0, 2))):
        wall = api.add_block(np.divide(size, metres), np.divide(at, metres))
        api.set_base_material(wall, api.grid_material())
    wall.data.color_attributes.new("Tint", "FLOAT_COLOR", "POINT")
    result = api.export(tmp_path / f"out{suffix}", collision=False)
    for item in read(result.files[0]).values():
        points, uvs = front_corners(item)
        assert len(uvs) and uvs == approx(points[:, ::2] * (metres if suffix == ".usda" else 1), abs=1e-5)
        assert [name.replace("_", " ") for name in item.materials] == ["Setout Grid"]
    if suffix == ".glb":
        (material,) = gltf_parts(result.files[0])[0]["materials"]
        assert material["pbrMetallicRoughness"]["baseColorTexture"] == {"index": 0}
        assert gltf_errors(result.files[0]) == []
    elif suffix == ".usda":
        text = result.files[0].read_text()
        assert 'inputs:varname = "st"' in text and "UsdTransform2d" not in text


def test_the_grid_is_drawn_by_world_position(tmp_path):
    scene = bpy.context.scene
    for size, at in (((4, 0.2, 3), (2, 0, 1.5)), ((3, 0.2, 4), (5.5, 0, 2))):
        api.set_base_material(api.add_block(size, at), api.grid_material())
    scene.camera = add_object("Eye", bpy.data.cameras.new("Eye"), (4, -5, 2))
    scene.camera.rotation_euler.x, scene.camera.data.type, scene.camera.data.ortho_scale = math.pi / 2, "ORTHO", 2
    add_object("Sun", bpy.data.lights.new("Sun", "SUN")).rotation_euler.x = math.pi / 2
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 4, False
    scene.render.resolution_x = scene.render.resolution_y = 100
    scene.render.filepath, scene.render.dither_intensity = str(tmp_path / "wall.png"), 0
    bpy.ops.render.render(write_still=True)
    shades = np.reshape(bpy.data.images.load(scene.render.filepath).pixels, (100, 100, 4))[5:95, :, 0]
    # The walls meet in the middle of the picture, and so does the line at a height of 2 m.
    assert {5 + int(shades[:, column].argmin()) for column in (12, 37, 62, 87)} <= {49, 50}


@each_format
def test_world_uvs_are_an_option_that_leaves_plain_meshes_alone(tmp_path, suffix):
    wall, plain = api.add_block((4, 0.2, 3), (7.3, 1, 1.5), "Wall"), api.add_block((4, 0.2, 3), (7.3, 5, 1.5), "Plain")
    api.make_plain(plain)
    api.rotate(wall, "Z", 30)
    wall.scale.z = 2
    own = read(api.export(tmp_path / f"out{suffix}", collision=False).files[0])
    found = read(api.export(tmp_path / f"out{suffix}", collision=False, world_uvs=True).files[0])
    assert np.array_equal(own["Wall"].uvs, own["Plain"].uvs) and np.array_equal(found["Plain"].uvs, own["Plain"].uvs)
    turned = np.array(found["Wall"].normals) @ np.array(found["Wall"].matrix)[:3, :3].T
    front = turned[:, 1] < -0.8
    expected = found["Wall"].corner_points[front] @ ((math.sqrt(0.75), 0), (0.5, 0), (0, 1))
    assert front.any() and np.array(found["Wall"].uvs)[front] == approx(expected, abs=1e-4)
