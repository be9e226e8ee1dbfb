"""A preview is shown, and never stored."""

import bpy
import pytest
from pytest import approx
from setout import api
from setout.api import Reason

from blender import scenes
from blender.scenes import SITE, copy_of, edit_mode, load, mesh_volume, named, object_state, push, refused, save, select


@pytest.fixture
def block():
    block = api.add_block(at=SITE)
    api.set_face_material(block, "+X", bpy.data.materials.new("Red"))
    return block


def opened(block, *, moved=True):
    preview = api.preview(block, "EXTRUDE", "+X")
    preview.amount = 1
    if moved:
        api.move(block, (0, 0, 0.1))
        api.rotate(block, "Z", 30)
    assert mesh_volume(block.data) == approx(12)
    return preview


def test_f5_each_preview_starts_from_the_baseline_and_an_impossible_one_keeps_the_last(block):
    with api.preview(block, "EXTRUDE", "+X") as preview:
        for amount in (1, 2, -0.5, 0, 0.5):
            preview.amount = amount
            assert mesh_volume(block.data) == approx(8 + 4 * amount)
        with refused(Reason.NOTHING_LEFT):
            preview.amount = -2
        assert preview.amount == 0.5 and api.features(block) == []


def test_f9_apply_keeps_a_move_that_came_during_the_preview(block):
    assert opened(block).apply() == "+X"
    scenes.update()
    assert api.position(block)[2] == SITE[2] + 0.1 and api.volume(block) == approx(12)
    assert list(block.keys()) == ["setout"] and "preview" not in block.data["setout"]


def test_f9_cancel_restores_solid_and_frame_bit_for_bit(block):
    before = object_state(block)
    with opened(block):
        pass
    assert object_state(block) == before


def test_f9_an_exception_cancels(block):
    before = object_state(block)
    with pytest.raises(ZeroDivisionError), opened(block):
        raise ZeroDivisionError
    assert object_state(block) == before


@pytest.mark.parametrize("copy", [False, True])
def test_f10_a_saved_file_holds_the_baseline_and_the_preview_goes_on(block, copy, tmp_path):
    before = object_state(block)
    with opened(block) as preview:
        shown = object_state(block)
        path = save(tmp_path / "saved.blend", copy=copy)
        assert object_state(block) == shown
        preview.apply()
    with scenes.without_setout():
        load(path)
        assert object_state(named("Block")) == before


@pytest.mark.parametrize("appended", [False, True])
def test_f10_a_file_written_without_save_handlers_as_by_autosave_is_healed(block, appended, tmp_path):
    before, path = object_state(block), tmp_path / "autosave.blend"
    with opened(block):
        bpy.data.libraries.write(str(path), {bpy.context.scene})
    if appended:
        scenes.start_afresh()
        scenes.bring_in(path, "Block")
    else:
        load(path)
    assert object_state(named("Block")) == before


def test_f10_no_undo_step_shows_the_preview(block):
    before = object_state(block)
    push()
    with opened(block):
        select(api.add_block(name="Other"))
        push()
    push()
    for step in (bpy.ops.ed.undo, bpy.ops.ed.undo, bpy.ops.ed.redo, bpy.ops.ed.redo):
        assert step() == {"FINISHED"}
        assert object_state(named("Block")) == before


def test_f7_undo_closes_the_preview(block):
    push()
    push()
    with opened(block) as preview:
        bpy.ops.ed.undo()
        with refused(Reason.PREVIEW_CLOSED):
            preview.amount = 2
    assert mesh_volume(named("Block").data) == approx(8) and api.position(named("Block")) == SITE


@pytest.mark.parametrize("duplicate", [copy_of, api.duplicate])
def test_f10_a_duplicate_has_the_baseline(block, duplicate):
    before = object_state(block)
    with opened(block):
        assert object_state(duplicate(block)) == before
        assert mesh_volume(block.data) == approx(12)


def test_f10_edit_mode_closes_the_preview_and_keeps_nothing_of_it(block):
    before = object_state(block)
    with opened(block) as preview, edit_mode(block), refused(Reason.PREVIEW_CLOSED):
        preview.amount = 2
    assert object_state(block) == before


def test_f10_a_file_saved_in_edit_mode_has_the_baseline(block, tmp_path):
    with opened(block), edit_mode(block):
        path = save(tmp_path / "editing.blend", copy=True)
    with scenes.without_setout():
        load(path)
        assert mesh_volume(named("Block").data) == approx(8)


def test_work_done_on_a_previewed_mesh_is_not_overwritten(block, tmp_path):
    with opened(block), edit_mode(block) as mesh:
        next(iter(mesh.verts)).co.z = 9
    with edit_mode(block):
        save(tmp_path / "editing.blend", copy=True)
    assert scenes.mesh_bounds(block.data)[1, 2] == 9
    with refused(Reason.MESH_EDITED):
        api.extrude(block, "+Z", 1)


def test_a_preview_stops_when_its_mesh_is_changed_under_it(block):
    with opened(block, moved=False) as preview:
        block.data.vertices[0].co.z = 9
        with pytest.raises(api.SetoutError, match="changed during the preview"):
            preview.amount = 2
    assert block.data.vertices[0].co.z == 9


def test_a_cancelled_preview_leaves_no_paint_for_the_next_feature(block):
    before = object_state(block)
    with api.preview(block, "INSET", "+X") as preview:
        preview.amount = 0.5
    assert object_state(block) == before
    blue = bpy.data.materials.new("Blue")
    api.set_face_material(block, "+X", blue)
    assert api.face_material(block, api.inset(block, "+X", 0.5)) == blue


def test_another_change_or_deletion_closes_the_preview(block):
    with opened(block, moved=False) as preview:
        api.extrude(block, "+Z", 2)
        with refused(Reason.PREVIEW_CLOSED):
            preview.apply()
    assert mesh_volume(block.data) == approx(16)
    with api.preview(block, "INSET", "+Z") as preview:
        preview.amount = 0.1
        bpy.data.objects.remove(block)
        with refused(Reason.PREVIEW_CLOSED):
            preview.apply()


def test_a_script_can_preview_without_registering_and_exits_cleanly(tmp_path):
    source = """
block = api.add_block()
api.on_selection_changed(print)
preview = api.preview(block, "EXTRUDE", "+X")
preview.amount = 1
bpy.ops.wm.save_as_mainfile(filepath=__file__ + ".blend")
print("shown", max(vertex.co.x for vertex in block.data.vertices))
"""
    assert "shown 2.0" in scenes.run_in_new_blender(tmp_path, source)
    with scenes.without_setout():
        load(tmp_path / "script.py.blend")
        assert mesh_volume(named("Block").data) == approx(8)
