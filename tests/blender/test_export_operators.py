"""File > Export and Export Again."""

import bpy
import pytest
from setout import api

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
