import difflib

import bpy
import numpy as np
import pytest
from setout import api
from setout.api import Reason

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
    assert text() == STORED.read_text(encoding="utf-8")
    assert api.position(named("Wall.001")) == (334123.456, 6601239.567, 12.345)
    assert (api.volume(named("Wall")), api.volume(named("Court"))) == pytest.approx((2.97, 306))
    assert api.is_locked(named("Court")) and bpy.context.scene["setout_player"]["radius"] == 0.4


def test_one_edit_changes_a_line_or_two(text):
    api.load(STORED)
    wall, stairs = named("Wall"), named("Stairs")
    for edit in (
        lambda: api.move(named("House"), (1, 0, 0)),
        lambda: api.resize(wall, (5, 0.3, 3)),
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


def test_the_manuals_level_loads(tmp_path):
    manual = (TESTS.parent / "docs" / "files.md").read_text(encoding="utf-8")
    (tmp_path / "level.setout").write_text(manual.partition("```json")[2].partition("```")[0])
    assert api.load(tmp_path / "level.setout").warnings == ()
    assert api.volume(named("Wall")) == pytest.approx(2.97)
