import difflib
import json

import bpy
import numpy as np
import pytest
from setout import api
from setout.api import Reason

from blender.export_scenes import textured_material
from blender.scenes import (
    NEAR_SITE,
    SITE,
    TESTS,
    copy_of,
    edit_mode,
    empty,
    named,
    parent,
    refused,
    start_afresh,
    world_matrix,
)

# Written by the first release that had the format. It is never made anew.
STORED = TESTS / "files" / "version-1.setout"


@pytest.fixture
def text(tmp_path):
    def written():
        bpy.context.view_layer.update()
        return api.export(tmp_path / "level.setout", bpy.context.scene.objects).files[0].read_text(encoding="utf-8")

    return written


def build_level():
    api.set_origin(NEAR_SITE)
    api.set_crs("EPSG:25832")
    bpy.context.scene["setout_player"] = {"radius": 0.4}
    brick, paint = bpy.data.materials.new("Brick"), bpy.data.materials.new("Grün")
    wall = api.add_block((4, 0.3, 3), SITE, "Wall")
    api.cut_opening(wall, "-Y", (1, 2.1), (0.5, 0))
    api.set_base_material(wall, brick)
    api.set_face_material(wall, "+Y", paint)
    api.rotate(wall, "Z", 33.3)
    wall["storey"], wall["tags"] = 2, {"fire": 0.5, "note": 'a "b"'}
    api.move(copy_of(wall, linked=True), (0, 5, 0))
    house = empty("House", location=(120, 230, 12), rotation_euler=(0, 0, 0.4), scale=(1.1, 1.1, 1.1))
    parent(wall, house)
    court = api.add_prism([(0, 0), (9, 0), (9, 9), (0, 9)], 4, NEAR_SITE, "Court", holes=[[(2, 2), (5, 2), (2, 5)]])
    api.extrude(court, "+Z", 1)
    api.remove_feature(court, 1)
    api.lock(court)
    stairs = api.add_stairs(at=np.add(SITE, (9, 0, 0)))
    api.set_collision(stairs, "RAMP")
    stairs.hide_set(True)
    api.add_marker("START", np.add(SITE, (0, -2, 0)), "Start")
    bpy.context.scene.collection.children.link(site := bpy.data.collections.new("Site"))
    site.children.link(inner := bpy.data.collections.new("Yard"))
    bpy.context.scene.collection.objects.unlink(court)
    inner.objects.link(court)


def state():
    def of(obj):
        faces = [(face.name, api.face_material(obj, face.name)) for face in api.faces(obj)] if obj.data else []
        block = obj.data and (obj.data["setout"]["block"], obj.data.users, [(n, m and m.name) for n, m in faces])
        place = api.position(obj), api.position(obj, "PARENT"), api.orientation(obj), obj.scale[:]
        homes = obj.parent and obj.parent.name, [each.name for each in obj.users_collection]
        return block, place, homes, api.is_locked(obj), api.collision(obj), obj.visible_get(), obj.get("setout_marker")

    return {obj.name: of(obj) for obj in bpy.context.scene.objects}, api.origin(), api.crs()


def test_a_level_reads_back_bit_for_bit(tmp_path, text):
    build_level()
    before, first, drawn = state(), text(), world_matrix(named("Wall"))
    start_afresh()
    assert api.load(tmp_path / "level.setout").warnings == ()
    assert (state(), text()) == (before, first)
    assert np.array_equal(world_matrix(named("Wall")).round(4), drawn.round(4))
    assert named("Wall")["tags"].to_dict() == {"fire": 0.5, "note": 'a "b"'}


def test_the_stored_file_opens_whole_and_is_written_the_same(text):
    api.load(STORED)
    stored, written = json.loads(STORED.read_text(encoding="utf-8")), json.loads(text())
    assert (stored.pop("setout"), written["setout"]) == (1, 2) and stored.pop("player").items() <= written[
        "player"
    ].items()
    assert all(written[key] == value for key, value in stored.items() if key != "blocks")
    assert api.position(named("Wall.001")) == (334123.456, 6601239.567, 12.345)
    assert (api.volume(named("Wall")), api.volume(named("Court"))) == pytest.approx((2.97, 306))
    assert api.is_locked(named("Court")) and bpy.context.scene["setout_player"]["radius"] == 0.4


def test_one_edit_changes_a_line_or_two(text):
    api.load(STORED)
    wall, stairs = named("Wall"), named("Stairs")
    for edit in (
        lambda: api.move(named("House"), (1, 0, 0)),
        lambda: api.resize(wall, (4, 0.4, 3)),
        lambda: api.extrude(stairs, "-Z", 1),
        lambda: api.extrude(wall, "+Z", 1),
        lambda: api.edit_feature(wall, 1, size=(0.9, 2)),
        lambda: api.set_face_material(wall, "-X", bpy.data.materials["Grün"]),
        lambda: api.rotate(stairs, "Z", 10),
        lambda: api.lock(stairs),
        lambda: api.set_origin(SITE),
    ):
        before = text().splitlines()
        edit()
        signs = [line[0] for line in difflib.ndiff(before, text().splitlines())]
        assert 1 <= signs.count("+") <= 2 and signs.count("-") <= 1


def test_each_wall_room_and_door_of_a_storey_has_its_own_line(tmp_path, text):
    storey = api.add_storey([(0, 0, 4, 0, 0.2), (4, 0, 4, 3, 0.2), (4, 3, 0, 3, 0.2), (0, 3, 0, 0, 0.2)])
    api.add_door(storey, (2, 0))
    before = text().splitlines()
    api.edit_room(storey, (2, 1), name="Hall")
    (changed,) = set((after := text()).splitlines()).difference(before)
    assert json.loads(changed)[3] == "Hall" and max(map(len, before)) < 120
    start_afresh()
    api.load(tmp_path / "level.setout")
    assert text() == after


def test_the_paint_of_a_muted_features_face_is_kept(tmp_path, text):
    block = api.add_block()
    api.cut_opening(block, "-Y", (1, 1), (0.5, 0.5))
    reveal = api.faces(block)[-1].name
    api.set_face_material(block, reveal, bpy.data.materials.new("Red"))
    api.edit_feature(block, 1, muted=True)
    text()
    start_afresh()
    (block,) = api.load(tmp_path / "level.setout").objects
    api.edit_feature(block, 1, muted=False)
    assert api.face_material(block, reveal).name == "Red"


def test_blocks_that_look_alike_keep_their_own_features(tmp_path, text):
    _, muted, skipped = api.add_blocks([(2, 2, 2)] * 3, np.identity(3) * 9, [*"ABC"])
    api.resize(skipped, (9, 9, 9))
    api.cut_opening(skipped, "-Y", (5, 5), (1, 1))
    api.edit_shape(skipped, size=(2, 2, 2), follow=False)
    api.hollow(muted, 0.1)
    api.edit_feature(muted, 1, muted=True)
    before = text()
    start_afresh()
    assert [len(api.features(each)) for each in api.load(tmp_path / "level.setout").objects] == [0, 1, 1]
    assert text() == before


def test_what_is_left_out_is_named_and_the_rest_stays_in_place(tmp_path):
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    child, modified, hidden, edited = api.add_blocks([(1, 1, 1)] * 4, np.identity(4)[:, :3] * 9, [*"ABCD"])
    parent(child, named("Cube"))
    named("Cube").rotation_euler.z, named("Cube").scale = 1, (2, 2, 2)
    modified.modifiers.new("Array", "ARRAY")
    hidden.hide_set(True)
    with edit_mode(edited) as mesh:
        next(iter(mesh.verts)).co.x += 1
    drawn = world_matrix(child)
    warnings = "\n".join(api.export(tmp_path / "level.setout").warnings)
    for words in (
        "'Camera', 'Cube', 'Light'",
        "parent of 'A'",
        "modifiers of 'B'",
        "hidden: 'C'",
        "'D' was left out",
    ):
        assert words in warnings
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    api.load(tmp_path / "level.setout")
    assert world_matrix(named("A")) == pytest.approx(drawn, abs=1e-5) and len(bpy.data.collections) == 1


def test_a_scene_takes_the_files_unit_unless_it_has_blocks(tmp_path, text):
    bpy.context.scene.unit_settings.scale_length = 0.001
    api.add_block((4000, 300, 3000))
    first = text()
    start_afresh()
    api.load(tmp_path / "level.setout")
    assert text() == first
    with refused(Reason.BAD_VALUE, "unit is 1 m", "0.001 m"):
        api.load(STORED)


@pytest.mark.parametrize(
    "units", [("IMPERIAL", "INCHES"), ("IMPERIAL", "ADAPTIVE"), ("METRIC", "MILLIMETERS"), ("NONE",)]
)
def test_looks_shading_and_units_are_kept(tmp_path, text, units):
    settings = bpy.context.scene.unit_settings
    settings.scale_length = 1 if units == ("NONE",) else 0.01
    for name, value in zip(("system", "length_unit"), units, strict=False):
        setattr(settings, name, value)
    red = textured_material("Red")
    red.node_tree.nodes.remove(red.node_tree.nodes["Image Texture"])
    red.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (0.9, 0.1, 0, 1)
    red.diffuse_color = (0.5, 0, 0, 1)
    column, flat = api.add_cylinder(name="Column"), api.add_cylinder(at=(9, 0, 0), name="Flat")
    column.data.shade_smooth()
    api.set_base_material(flat, api.grid_material())
    api.set_face_material(column, "+Z", red)

    def grid():
        nodes = api.grid_material().node_tree.nodes
        return [(node.type, [each.default_value[:] for each in node.inputs if each.type == "VECTOR"]) for node in nodes]

    first, nodes = text(), grid()
    start_afresh()
    assert api.load(tmp_path / "level.setout").warnings == ()
    settings, red = bpy.context.scene.unit_settings, bpy.data.materials["Red"]
    assert settings.system == units[0] and (len(units) == 1 or settings.length_unit == units[1])
    assert red.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value[:] == pytest.approx(
        (0.9, 0.1, 0, 1)
    )
    assert (red.diffuse_color[:], named("Flat").active_material, grid()) == ((0.5, 0, 0, 1), api.grid_material(), nodes)
    assert [{face.use_smooth for face in named(name).data.polygons} for name in ("Column", "Flat")] == [{True}, {False}]
    assert text() == first and api.check() == []


def test_a_materials_textures_are_named_as_lost(tmp_path):
    api.set_base_material(api.add_block(), textured_material("Brick"))
    assert api.export(tmp_path / "a.setout").warnings == ("The textures and nodes of 'Brick' could not be written",)


def test_the_manuals_level_loads(tmp_path):
    manual = (TESTS.parent / "docs" / "files.md").read_text(encoding="utf-8")
    (tmp_path / "level.setout").write_text(manual.partition("```json")[2].partition("```")[0])
    assert api.load(tmp_path / "level.setout").warnings == ()
    assert api.volume(named("Wall")) == pytest.approx(2.97)
