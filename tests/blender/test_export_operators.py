"""File > Export and Export Again."""

import bpy
import pytest
from setout import api
from setout.host import exports

from blender.export_readers import read


def test_the_format_follows_the_suffix_unless_it_is_given(tmp_path):
    api.add_block()
    assert bpy.ops.setout.export(filepath=str(tmp_path / "a.fbx")) == {"FINISHED"}
    bpy.ops.setout.export(filepath=str(tmp_path / "b"))
    bpy.ops.setout.export(filepath=str(tmp_path / "c.glb"), format="FBX", collision=False)
    assert {path.name: list(read(path)) for path in tmp_path.iterdir()} == {
        "a.fbx": ["Block", "UCX_Block_00"],
        "b.glb": ["Block"],
        "c.fbx": ["Block"],
    }


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("missing/out.glb", {}, "does not exist"),
        ("out.obj", {}, "must end in"),
        ("out.glb", {"selection_only": True}, "no object is selected"),
    ],
)
def test_a_refusal_is_reported_and_not_remembered(tmp_path, name, options, message):
    api.add_block()
    with pytest.raises(RuntimeError, match=message) as raised:
        bpy.ops.setout.export(filepath=str(tmp_path / name), **options)
    assert "Traceback" not in str(raised.value)
    with pytest.raises(RuntimeError, match="has not been exported yet"):
        bpy.ops.setout.export_again()


def test_again_writes_the_scene_as_it_is_now_with_the_same_options(tmp_path):
    api.add_block(name="Old")
    bpy.ops.setout.export(filepath=str(tmp_path / "out.glb"), collision=True)
    api.add_block(name="New")
    assert bpy.ops.setout.export_again() == {"FINISHED"}
    assert set(read(tmp_path / "out.glb")) == {"Old", "Old_00-convcolonly", "New", "New_00-convcolonly"}


def test_again_takes_the_objects_that_were_selected_then(tmp_path):
    chosen, other = api.add_block(name="Chosen"), api.add_block(name="Other")
    chosen.select_set(True)
    bpy.ops.setout.export(filepath=str(tmp_path / "out.glb"), selection_only=True)
    chosen.select_set(False)
    other.select_set(True)
    chosen.name = "Renamed"
    bpy.ops.setout.export_again()
    assert list(read(tmp_path / "out.glb")) == ["Renamed"]
    bpy.data.objects.remove(chosen)
    with pytest.raises(RuntimeError, match="None of the objects"):
        bpy.ops.setout.export_again()


def test_again_belongs_to_one_blend(tmp_path):
    api.add_block()
    for name in ("other", "level"):
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / f"{name}.blend"))
    bpy.ops.setout.export(filepath="//level.glb")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "other.blend"))
    assert not bpy.ops.setout.export_again.poll()
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "level.blend"))
    assert bpy.ops.setout.export_again.poll()


def test_again_does_not_pass_from_one_unsaved_file_to_the_next(tmp_path):
    api.add_block()
    bpy.ops.setout.export(filepath=str(tmp_path / "out.glb"))
    bpy.ops.wm.read_homefile(use_empty=True)
    assert not bpy.ops.setout.export_again.poll()


def save(folder):
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "level.blend"))


def test_each_save_exports_again_until_that_is_turned_off(tmp_path):
    path, block = tmp_path / "out.glb", api.add_block(name="First")
    bpy.ops.setout.export(filepath=str(path), on_save=True)
    api.add_block(at=(5, 0, 0), name="Second")
    with api.preview(block, "EXTRUDE", "+Z") as preview:
        preview.amount = 1
        save(tmp_path)
        assert max(vertex.co.z for vertex in block.data.vertices) == 2
    assert {name: item.volume for name, item in read(path).items()} == pytest.approx({"First": 8, "Second": 8})
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "level.blend"))
    api.add_block(name="Third")
    save(tmp_path)
    bpy.context.window_manager.setout_export_on_save = False
    api.add_block(name="Fourth")
    save(tmp_path)
    assert set(read(path)) == {"First", "Second", "Third"}


def test_an_export_that_takes_the_place_of_one_on_each_save_says_so(tmp_path):
    api.add_block()
    bpy.ops.setout.export(filepath=str(tmp_path / "level.glb"), on_save=True)
    bpy.ops.setout.export(filepath=str(tmp_path / "level.setout"))
    assert exports.last().warnings == ("'level.glb' is no longer exported on each save",)


def test_a_save_exports_only_when_asked_and_the_blend_does_not_hold_the_path(tmp_path):
    api.add_block()
    bpy.ops.setout.export(filepath=str(tmp_path / "far-away.glb"))
    (tmp_path / "far-away.glb").unlink()
    save(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["level.blend"]
    bpy.context.window_manager.setout_export_on_save = True
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "level.blend"), compress=False)
    assert (tmp_path / "far-away.glb").exists()
    assert b"far-away" not in (tmp_path / "level.blend").read_bytes()


def test_a_save_in_another_scene_leaves_the_export_alone_and_says_so(tmp_path, capfd):
    api.add_block(name="Level")
    bpy.ops.setout.export(filepath=str(tmp_path / "out.glb"), on_save=True)
    bpy.context.window.scene = bpy.data.scenes.new("Sketches")
    api.add_block(name="Sketch")
    save(tmp_path)
    assert list(read(tmp_path / "out.glb")) == ["Level"]
    assert "was of the scene 'Scene'" in exports.last().failure
    assert "Traceback" not in capfd.readouterr().err


def test_a_role_goes_to_each_selected_object_that_is_not_locked():
    blocks = [api.add_block() for _ in range(3)]
    for block in blocks[:2]:
        block.select_set(True)
    api.lock(blocks[0])
    assert bpy.ops.setout.set_collision(role="NONE") == {"FINISHED"}
    assert list(map(api.collision, blocks)) == ["EXACT", "NONE", "EXACT"]


@pytest.mark.parametrize("name", ["MAP", "SETOUT"])
def test_the_level_formats_ignore_the_dialogs_other_options(tmp_path, name):
    api.add_block((1, 2, 3))
    bpy.ops.setout.export(filepath=str(tmp_path / "level.glb"), format=name, collision=True)
    (path,) = tmp_path.iterdir()
    assert path.name == f"level.{name.lower()}"
    assert [api.volume(obj) for obj in api.load(path).objects if api.is_block(obj)] == pytest.approx([6])


@pytest.mark.parametrize(
    "edit",
    [
        lambda block: bpy.data.objects.remove(block),
        lambda block: block.hide_set(True),
        lambda block: api.move(block, (1, 0, 0)),
        lambda block: api.set_collision(block, "NONE"),
        lambda block: setattr(block.active_material, "diffuse_color", (1, 0, 0, 1)),
        lambda _: api.add_block(at=(0, 9, 0)),
        lambda _: api.set_origin((100, 0, 0)),
        lambda _: setattr(bpy.context.scene.unit_settings, "scale_length", 0.5),
    ],
    ids=["delete", "hide", "move", "role", "colour", "add", "origin", "unit"],
)
def test_a_change_puts_the_file_out_of_date_and_selecting_or_saving_does_not(tmp_path, edit):
    block, _ = api.add_block(), api.add_block(at=(9, 0, 0))
    api.set_base_material(block, api.grid_material())
    bpy.ops.setout.export(filepath=str(tmp_path / "level.glb"))
    block.select_set(True)
    bpy.context.view_layer.objects.active = block
    save(tmp_path)
    bpy.context.view_layer.update()
    assert exports.last().why_out_of_date == ""
    edit(block)
    bpy.context.view_layer.update()
    assert exports.last().why_out_of_date == "The level has changed since"
    bpy.ops.setout.export_again()
    bpy.context.view_layer.update()
    assert exports.last().why_out_of_date == ""
