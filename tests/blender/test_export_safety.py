"""An export changes nothing in the scene, and a failed one nothing on disk."""

import addon_utils
import bpy
import pytest
from pytest import approx
from setout import api

from blender.export_readers import USDA, each_format, read
from blender.export_scenes import ORIGIN, SITE, add_object, room, textured_material


class Stop(Exception):
    pass


def stop_at(limit):
    def progress(fraction):
        if fraction >= limit:
            raise Stop

    return progress


def scene_state():
    context = bpy.context
    context.view_layer.update()
    return {
        "data": sorted((type(each).__name__, each.name, each.users, each.session_uid) for each in bpy.data.user_map()),
        "objects": [(obj.name, obj.select_get(), obj.mode, obj.matrix_world.copy()) for obj in context.scene.objects],
        "context": (context.view_layer.objects.active, context.collection, context.mode, context.scene.frame_current),
        "scene": list(context.scene.keys()),
        "revision": api.revision(),
    }


def files_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def select(obj):
    bpy.context.view_layer.update()
    obj.select_set(True)
    bpy.context.view_layer.objects.active = obj
    bpy.context.view_layer.update()


@each_format
def test_the_scene_is_left_as_it_was(tmp_path, suffix):
    api.set_origin(ORIGIN)
    house = room(SITE)
    house.data.materials.append(textured_material())
    keyed = add_object("Keyed")
    keyed.keyframe_insert("location", frame=1)
    bpy.context.scene.frame_set(7)
    keyed.location.x = 5
    select(house)
    events = []
    unsubscribe = api.on_selection_changed(events.append)
    before = scene_state()
    api.export(tmp_path / f"out{suffix}", collision=True)
    assert scene_state() == before
    with pytest.raises(Stop):
        api.export(tmp_path / f"out{suffix}", progress=stop_at(0.9))
    assert scene_state() == before
    unsubscribe()
    assert (events, keyed.location.x, api.position(house)) == ([], 5, SITE)


@each_format
def test_edit_mode_stays_and_its_changes_are_exported(tmp_path, suffix):
    select(api.add_block())
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.transform.resize(value=(2, 1, 1))
    before = scene_state()
    found = read(api.export(tmp_path / f"out{suffix}", collision=True).files[0])
    assert scene_state() == before
    assert [item.volume for item in found.values()] == approx([16] * 2, rel=1e-5)


@each_format
def test_no_undo_step_is_pushed(tmp_path, suffix):
    bpy.ops.ed.undo_push(message="Empty")
    api.add_block()
    bpy.ops.ed.undo_push(message="Added")
    api.export(tmp_path / f"out{suffix}")
    bpy.ops.ed.undo()
    assert not bpy.data.objects


@each_format
def test_an_open_preview_is_left_out_and_stays_open(tmp_path, suffix):
    block = api.add_block()
    with api.preview(block, "EXTRUDE", "+Z") as preview:
        preview.amount = 1
        found = read(api.export(tmp_path / f"out{suffix}").files[0])
        assert max(vertex.co.z for vertex in block.data.vertices) == 2
        preview.apply()
    assert (found["Block"].volume, api.volume(block)) == approx((8, 12), rel=1e-5)


@pytest.mark.parametrize("suffix", [".gltf", USDA, ".fbx", ".map", ".setout"])
def test_a_stopped_export_leaves_the_earlier_files(tmp_path, suffix):
    api.add_block().data.materials.append(textured_material())
    result = api.export(tmp_path / f"out{suffix}")
    before = files_in(tmp_path)
    assert set(result.files) == {path for path, content in before.items() if content}
    room()
    with pytest.raises(Stop):
        api.export(tmp_path / f"out{suffix}", progress=stop_at(0.9))
    assert files_in(tmp_path) == before


def test_sidecars_are_put_back_when_a_later_one_cannot_be_written(tmp_path):
    block = api.add_block()
    api.export(tmp_path / "a.gltf")
    room()
    block.data.materials.append(textured_material("b"))
    (tmp_path / "a_gltf_textures" / "b map.png").mkdir(parents=True)
    before = files_in(tmp_path)
    with pytest.raises(api.SetoutError, match="is a folder"):
        api.export(tmp_path / "a.gltf")
    assert files_in(tmp_path) == before


def test_progress_rises_from_zero_to_one(tmp_path):
    api.add_blocks([(1, 1, 1)] * 5, [(x, 0, 0) for x in range(5)])
    fractions = []
    api.export(tmp_path / "out.fbx", progress=fractions.append)
    assert fractions == sorted(fractions)
    assert (fractions[0], fractions[-1]) == (0, 1)
    assert len(set(fractions)) > 5


def test_the_number_of_updates_does_not_grow_with_the_scene(tmp_path):
    def updates_for(count):
        api.add_blocks([(1, 1, 1 + x) for x in range(count)], [(x, 0, 0) for x in range(count)])
        seen = []
        bpy.app.handlers.depsgraph_update_post.append(lambda *_: seen.append(1))
        try:
            api.export(tmp_path / "out.glb", collision=True)
            api.export(tmp_path / "out.fbx")
        finally:
            bpy.app.handlers.depsgraph_update_post.pop()
        return len(seen)

    assert updates_for(2) == updates_for(40)


def test_a_path_may_be_relative_to_the_blend_and_in_any_case(tmp_path):
    api.add_block()
    with pytest.raises(api.SetoutError, match="not been saved"):
        api.export("//out.glb")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "level.blend"))
    assert api.export("//My.Level.GLTF").files == (tmp_path / "My.Level.GLTF", tmp_path / "My.Level.bin")
    assert list(read(tmp_path / "My.Level.GLTF")) == ["Block"]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("out.obj", {}, "must end in one of .glb"),
        ("out", {}, "must end in one of .glb"),
        ("missing/out.glb", {}, "does not exist"),
        ("x" * 300 + ".glb", {}, "Cannot write"),
        ("out.glb", {"colision": True}, "Unknown option 'colision'"),
        ("out.glb", {"collision": "yes"}, "True or False"),
        ("out.glb", {"units_per_metre": 64}, "Unknown option 'units_per_metre'"),
        ("out.map", {"colision": True}, "colision"),
        ("out.map", {"world_uvs": True}, "'world_uvs'. The options for .map are"),
        ("out.glb", {"progress": 3}, "must be a function"),
        ("out.glb", {"objects": []}, "nothing to export"),
        ("out.glb", {"objects": "Block"}, "must be a list"),
        ("out.glb", {"objects": ["Block"]}, "Expected a Blender object"),
    ],
)
def test_bad_arguments_are_refused(tmp_path, name, options, message):
    api.add_block()
    with pytest.raises(api.SetoutError, match=message):
        api.export(tmp_path / name, **options)
    assert files_in(tmp_path) == {}


def test_an_empty_scene_a_stray_object_and_a_missing_path_are_refused(tmp_path):
    with pytest.raises(api.SetoutError, match="no object is visible"):
        api.export(tmp_path / "out.glb")
    with pytest.raises(api.SetoutError, match="not in the current scene"):
        api.export(tmp_path / "out.glb", [bpy.data.objects.new("Stray", None)])
    with pytest.raises(api.SetoutError, match="Expected the path"):
        api.export(None)


def test_an_exporter_that_is_turned_off_is_named(tmp_path):
    api.add_block()
    addon_utils.disable("io_scene_fbx")
    try:
        with pytest.raises(api.SetoutError, match="FBX add-on is turned off"):
            api.export(tmp_path / "out.fbx")
    finally:
        addon_utils.enable("io_scene_fbx")
