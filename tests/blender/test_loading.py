"""What holds for every reader, and what a load does to the scene."""

import gc
import json

import bpy
import pytest
from pytest import approx
from setout import api
from setout.api import Reason
from setout.files.formats.limits import MAX_BYTES

from blender.scenes import TESTS, UNDOABLE, mesh_volume, named, push, refused, seen_at, start_afresh, update

FILES = TESTS / "files"
SAMPLES = ["yard.map", "site.geojson", "version-1.setout"]


def as_text(folder):
    update()
    return api.export(folder / "scene.setout", bpy.context.scene.objects).files[0].read_text(encoding="utf-8")


def counts():
    return [len(each) for each in (bpy.data.objects, bpy.data.meshes, bpy.data.materials, bpy.data.collections)]


@pytest.mark.parametrize("name", SAMPLES)
def test_loaded_blocks_are_whole_in_place_and_can_be_edited(name):
    fractions = []
    loaded = api.load(FILES / name, progress=fractions.append)
    assert loaded.warnings == () and set(loaded.objects) == set(bpy.context.scene.objects)
    assert fractions == sorted(fractions) and (fractions[0], fractions[-1]) == (0, 1)
    assert api.check() == [] and all(mesh.users for mesh in bpy.data.meshes)
    for obj in loaded.objects:
        assert seen_at(obj) == approx(api.position(obj), abs=1e-4)
        if api.is_block(obj) and not api.is_locked(obj):
            painted = [api.face_material(obj, face.name) for face in api.faces(obj)]
            assert mesh_volume(obj.data) == approx(api.volume(obj), rel=1e-5)
            api.rebuild(obj)
            assert [api.face_material(obj, face.name) for face in api.faces(obj)] == painted
            api.extrude(obj, api.faces(obj)[0].name, 0.25)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_saved_on_windows_gives_the_same_level(tmp_path, name):
    api.load(FILES / name)
    clean = as_text(tmp_path)
    start_afresh()
    stem, suffix = name.split(".")
    saved = tmp_path / f"{stem}.{suffix.upper()}"
    saved.write_text((FILES / name).read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    assert api.load(str(saved)).warnings == () and as_text(tmp_path) == clean


@pytest.mark.parametrize("name", SAMPLES)
def test_a_load_is_one_undo_step_and_selects_what_it_added(name):
    push()
    assert bpy.ops.setout.load(*UNDOABLE, filepath=str(FILES / name)) == {"FINISHED"}
    assert api.is_block(bpy.context.active_object) and len(bpy.context.selected_objects) > 3
    bpy.ops.ed.undo()
    assert (counts(), api.origin(), api.crs()) == ([0, 0, 0, 0], (0, 0, 0), "")


@pytest.mark.parametrize("name", SAMPLES)
def test_a_load_that_fails_or_is_stopped_leaves_nothing(tmp_path, name):
    (tmp_path / name).write_bytes((FILES / name).read_bytes()[:-30])
    with refused(Reason.BAD_VALUE, f"Cannot load '{name}'. Line "):
        api.load(tmp_path / name)

    def stop_once_there_is_a_mesh(_):
        if bpy.data.meshes:
            raise KeyboardInterrupt

    threshold = gc.get_threshold()
    with pytest.raises(KeyboardInterrupt):
        api.load(FILES / name, progress=stop_once_there_is_a_mesh)
    assert gc.get_threshold() == threshold
    assert (counts(), api.origin(), api.crs()) == ([0, 0, 0, 0], (0, 0, 0), "")


def test_wrong_paths_options_and_files_are_refused(tmp_path):
    with (tmp_path / "huge.map").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    (tmp_path / "wide.map").write_text("{}", encoding="utf-16")
    for path, options, reason, words in (
        (None, {}, Reason.BAD_VALUE, "path"),
        (tmp_path / "a.obj", {}, Reason.BAD_VALUE, ".map, .geojson, .dxf, .setout"),
        (tmp_path / "none.map", {}, Reason.BAD_VALUE, "no such file"),
        (tmp_path / "huge.map", {}, Reason.OVER_LIMIT, "128 MB"),
        (tmp_path / "wide.map", {}, Reason.BAD_VALUE, "UTF-8"),
        (FILES / "yard.map", {"height": 3}, Reason.BAD_VALUE, "options for .map are units_per_metre"),
        (FILES / "yard.map", {"units_per_metre": 0}, Reason.BAD_VALUE, "units_per_metre"),
        (FILES / "site.geojson", {"height": "3"}, Reason.BAD_VALUE, "height must be a number"),
        (FILES / "site.geojson", {"progress": 3}, Reason.BAD_VALUE, "progress"),
    ):
        with refused(reason, words):
            api.load(path, **options)


def test_text_from_a_file_stays_text_and_cannot_reach_the_records(tmp_path):
    document = json.loads((FILES / "site.geojson").read_text())
    odd = {"name": "a\0\ud800", "setout": {"version": 9}, "k" * 64: 1, "mixed": [1, "a", None], "sum": "1+1"}
    document["features"][1]["properties"] = odd | {"a": ["\ud800"], "b": {"\ud800": [2**40]}, "c": [[], {"d": None}]}
    (tmp_path / "odd.geojson").write_text(json.dumps(document))
    loaded = api.load(tmp_path / "odd.geojson")
    obj = loaded.objects[1]
    assert (obj.name, obj["mixed"], obj["sum"], obj["id"]) == ("a??", '[1, "a", null]', "1+1", "12345678901")
    assert "'setout'" in loaded.warnings[0] and "kkk" in loaded.warnings[0] and api.check() == []


def test_bytes_of_another_encoding_are_reported(tmp_path):
    (tmp_path / "old.setout").write_text('{"setout": 1,\n"objects": [{"name": "Café"}]}', encoding="latin-1")
    assert api.load(tmp_path / "old.setout").warnings == (
        "Characters that are not UTF-8 were replaced, the first in line 2",
    )


def test_a_map_uses_the_materials_that_are_there():
    grass = bpy.data.materials.new("grass")
    floor = api.load(FILES / "yard.map").objects[1]
    assert (api.face_material(floor, "+Z"), api.face_material(floor, "-Z").name) == (grass, "stone")
    assert named("light")["light"] == "300" and named("light").users_collection[0].name == "Details"


def test_a_scene_with_no_crs_comes_to_stand_at_the_site_and_stays_in_view():
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    block = api.add_block(at=(3, 4, 1))
    (warning,) = api.load(FILES / "site.geojson").warnings
    assert (api.crs(), api.origin(), api.position(block)) == ("EPSG:32632", (500000, 5316300, 0), (500003, 5316304, 1))
    assert named("Cube").location[:] == (0, 0, 0) and "true positions" in warning


def test_blocks_that_are_at_the_site_already_keep_their_true_positions():
    block = api.add_block(at=(500010.123, 5316310.456, 1))
    assert api.load(FILES / "site.geojson").warnings == ()
    assert (api.position(block), api.origin()) == ((500010.123, 5316310.456, 1), (500000, 5316300, 0))


def test_an_origin_that_was_chosen_stays():
    api.set_origin((500123, 5316000, 400))
    api.set_crs("epsg:32632")
    api.load(FILES / "site.geojson")
    assert (api.origin(), api.crs()) == ((500123, 5316000, 400), "epsg:32632")


@pytest.mark.parametrize(("name", "crs"), [("site.geojson", "EPSG:32632"), ("version-1.setout", "EPSG:25832")])
def test_another_crs_is_refused_with_both_names(name, crs):
    api.set_crs("EPSG:3067")
    with refused(Reason.BAD_VALUE, crs, "EPSG:3067"):
        api.load(FILES / name)
