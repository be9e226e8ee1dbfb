"""No export drops or overwrites anything unannounced."""

import os
import re
import signal
from contextlib import contextmanager
from urllib.parse import unquote

import bpy
import pytest
from setout import __main__ as command_line
from setout import api
from setout.api import Reason
from setout.files import delivery, table

from blender.export_readers import USDA
from blender.export_scenes import add_object, textured_material
from blender.scenes import TESTS, refused, run_in_new_blender, start_afresh

PATCH = "{\npatchDef2\n{\nwall\n( 3 3 0 0 0 )\n(\n)\n}\n}\n"


def painted_block(red, folder=None):
    """Its image is called "wall map"."""
    material = textured_material("wall")
    image = material.node_tree.nodes["Image Texture"].image
    image.pixels[4] = red
    image.pack()
    if folder:
        folder.mkdir()
        image.save(filepath=str(folder / "wall.png"))
        material.node_tree.nodes["Image Texture"].image = bpy.data.images.load(str(folder / "wall.png"))
    api.set_base_material(api.add_block(at=(9 * red, 0, 0)), material)


def textures_of(path):
    named = re.findall(r'(?:"uri":"|@)([^"@]*\.png)', path.read_text())
    return {(path.parent / unquote(name)).read_bytes() for name in named}


@pytest.mark.parametrize("suffix", [".gltf", USDA])
def test_each_export_keeps_its_own_textures(tmp_path, suffix):
    kept = {}
    for red, name in enumerate((f"one{suffix}", f"two @ 2{suffix}", "one.gltf" if suffix != ".gltf" else "3.gltf")):
        start_afresh()
        painted_block(red / 2)
        path = api.export(tmp_path / name).files[0]
        kept[path] = textures_of(path)
    assert {path: textures_of(path) for path in kept} == kept and len(set().union(*kept.values())) == 3


@pytest.mark.parametrize("suffix", [".gltf", USDA])
def test_two_images_with_one_file_name_stay_two(tmp_path, suffix):
    painted_block(0, tmp_path / "a")
    painted_block(1, tmp_path / "b")
    before = [(image.name, image.filepath) for image in bpy.data.images]
    assert len(textures_of(api.export(tmp_path / f"out{suffix}").files[0])) == 2
    assert [(image.name, image.filepath) for image in bpy.data.images] == before


def test_a_file_that_did_not_load_whole_is_not_replaced(tmp_path):
    yard = (TESTS / "files" / "yard.map").read_text()
    (whole := tmp_path / "whole.map").write_text(yard)
    (curved := tmp_path / "curved.map").write_text(text := yard.replace("// A ramp", PATCH))
    assert api.load(curved).warnings and not api.load(whole).warnings
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "level.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "level.blend"))
    with refused(Reason.EXPORT_FAILED, "curved.map", "another name"):
        api.export(curved)
    api.export(whole)
    assert curved.read_text() == text and whole.read_text() != yard


@pytest.mark.parametrize("suffix", [".glb", USDA, ".fbx", ".map", ".setout"])
def test_every_writer_names_what_it_leaves_out(tmp_path, suffix):
    wall, hidden, cutter, guide = api.add_blocks([(1, 1, 1)] * 4, [(x, 0, 0) for x in (0, 3, 6, 9)], [*"WHCG"])
    wall.modifiers.new("Cut", "BOOLEAN").object = cutter
    wall.keyframe_insert("location")
    guide.display_type, guide.hide_render = "WIRE", True
    hidden.hide_set(True)
    cutter.hide_set(True)
    bpy.data.scenes.new("Cellar").collection.objects.link(bpy.data.objects.new("Crate", None))
    warnings = api.export(tmp_path / f"out{suffix}").warnings
    assert [each.rpartition(": ")[2] for each in warnings[:3]] == ["'H'", "'G'", "'Cellar'"]
    assert any("animation" in each and "'W'" in each for each in warnings)
    assert not any("Left out" in each for each in api.export(tmp_path / f"out{suffix}", [wall]).warnings)
    if table.SAVERS[suffix].holds_hidden:
        assert "'Cellar'" in api.export(tmp_path / f"out{suffix}", bpy.context.scene.objects).warnings[0]


def test_a_missing_image_is_named(tmp_path):
    painted_block(0, tmp_path / "a")
    (tmp_path / "a" / "wall.png").unlink()
    assert api.export(tmp_path / "out.glb").warnings == ("The file of the image 'wall.png' is missing",)


def test_fbx_names_the_meshes_that_unreal_would_make_up_collision_for(tmp_path):
    _, grass, rock, _ = api.add_blocks(
        [(1, 1, 1)] * 4, [(x, 0, 0) for x in (0, 3, 6, 9)], ["W", "Grass", "Rock", "UCX_Rock_01"]
    )
    bpy.ops.mesh.primitive_monkey_add(location=(0, 9, 0))
    add_object("Empty")
    for obj in (grass, rock):
        api.set_collision(obj, "NONE")

    def named(**options):
        warnings = api.export(tmp_path / "out.fbx", keep_names=True, **options).warnings
        return [re.findall("'(.*?)'", each) for each in warnings if "make up collision" in each]

    assert (named(), named(collision=False)) == ([["Grass", "Suzanne"]], [["Grass"]])


@contextmanager
def room_for(size):
    """Writes fail past this size, as on a full disk. The system calls that "File too large"."""
    resource = pytest.importorskip("resource")
    before, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.mark.parametrize(
    "suffix", [".glb", ".gltf", USDA, pytest.param(".usd", marks=USDA.marks), ".fbx", ".map", ".setout", ".blend"]
)
def test_a_disk_with_no_room_is_named_as_the_cause(tmp_path, suffix):
    painted_block(1)
    bpy.ops.wm.save_as_mainfile(filepath=str(source := tmp_path / "source.blend"))
    (target := tmp_path / f"out{suffix}").write_text("Earlier")
    arguments = command_line._parser().parse_args(["convert", str(source), str(target)])
    with refused(Reason.EXPORT_FAILED, "File too large"), room_for(200):
        command_line._run(arguments)
    assert target.read_text() == "Earlier" and sorted(tmp_path.iterdir()) == [target, source]


def test_an_export_clears_up_after_one_that_was_killed_but_not_one_that_runs(tmp_path):
    killed = "import os; api.add_block(); api.export('a.glb', progress=lambda done: done > 0.8 and os._exit(0))"
    run_in_new_blender(tmp_path, killed)
    (left,) = tmp_path.glob(".export-*")
    (own := tmp_path / ".export-notes" / "new").mkdir(parents=True)
    api.add_block()
    with delivery.draft_for(tmp_path / "running.glb") as draft:
        api.export(tmp_path / "b.glb")
        assert draft.parent.is_dir() and own.is_dir() and not os.path.exists(left)
