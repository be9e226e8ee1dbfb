"""A mesh that was changed outside Setout is never overwritten silently."""

import bpy
import pytest
from pytest import approx
from setout import api
from setout.api import Reason
from setout.host import inspection

from blender.scenes import edit_mode, load, mesh_state, mesh_volume, named, push, refused, save, select


def in_edit_mode(operator, **values):
    def edit(block):
        with edit_mode(block):
            bpy.ops.mesh.select_all(action="SELECT")
            operator(**values)

    return edit


def apply_all(block):
    bpy.ops.object.transform_apply()


def join(block):
    select(api.add_block(at=(9, 0, 0), name="Other"), block)
    bpy.ops.object.join()


EDITS = {
    "move vertices": in_edit_mode(bpy.ops.transform.translate, value=(0, 0, 1)),
    "subdivide": in_edit_mode(bpy.ops.mesh.subdivide),
    "delete all": in_edit_mode(bpy.ops.mesh.delete),
    "flip": in_edit_mode(bpy.ops.mesh.flip_normals),
    "unwrap": in_edit_mode(bpy.ops.uv.reset),
    "seams": in_edit_mode(bpy.ops.mesh.mark_seam),
    "sharp edges": in_edit_mode(bpy.ops.mesh.mark_sharp),
    "creases": in_edit_mode(bpy.ops.transform.edge_crease, value=1),
    "apply all": apply_all,
    "set origin": lambda block: bpy.ops.object.origin_set(type="ORIGIN_CURSOR"),
    "join": join,
    "weights": lambda block: block.vertex_groups.new().add([0], 1, "REPLACE"),
    "shape key": lambda block: block.shape_key_add(),
    "colours": lambda block: block.data.color_attributes.new("Paint", "BYTE_COLOR", "CORNER"),
    "second UV map": lambda block: block.data.uv_layers.new(),
    "custom normals": lambda block: block.data.normals_split_custom_set_from_vertices([(0, 0, 1)] * 8),
    "one smooth face": lambda block: setattr(block.data.polygons[0], "use_smooth", True),
}


@pytest.fixture
def block():
    block = api.add_block(at=(1, 2, 3))
    api.extrude(block, "+X", 1)
    api.set_base_material(block, api.grid_material())
    block.modifiers.new("Weld", "WELD")
    select(block)
    return block


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_mesh_is_refused_until_it_is_rebuilt(block, edit):
    EDITS[edit](block)
    for call in (lambda: api.extrude(block, "+Z", 1), lambda: api.resize(block, (1, 1, 1))):
        with refused(Reason.MESH_EDITED, "'Block'"):
            call()
    api.move(block, (1, 0, 0))
    assert bpy.ops.setout.rebuild() == {"FINISHED"} and inspection.problem_with(block) is None
    api.extrude(block, "+Z", 1)
    assert mesh_volume(block.data) == approx(18) and not block.data.validate()
    assert block.modifiers.keys() == ["Weld"] and api.face_material(block, "+Z") == api.grid_material()


@pytest.mark.parametrize("edit", ["move vertices", "apply all", "set origin", "join"])
def test_an_edited_mesh_survives_a_reload_and_can_be_kept_as_plain(block, edit, tmp_path):
    EDITS[edit](block)
    edited = mesh_state(block.data)[:3]
    load(save(tmp_path / "edited.blend"))
    assert inspection.problem_with(named("Block")).reason == Reason.MESH_EDITED
    bpy.ops.setout.make_plain()
    assert mesh_state(named("Block").data)[:3] == edited and not api.is_block(named("Block"))


def test_undoing_the_edit_makes_the_block_whole_again(block):
    push()
    apply_all(block)
    push()
    bpy.ops.ed.undo()
    assert api.extrude(named("Block"), "+Z", 1) == "+Z"


def test_looking_selecting_and_hiding_in_edit_mode_is_no_edit(block):
    api.inset(block, "+Z", 0.3)
    with edit_mode(block):
        bpy.ops.mesh.select_all(action="SELECT")
        bpy.ops.mesh.mark_seam(clear=True)
        bpy.ops.mesh.hide()
        for call in (api.rebuild, api.make_plain, lambda obj: api.extrude(obj, "-Z", 1)):
            with refused(Reason.WRONG_MODE, "Edit Mode"):
                call(block)
    bpy.ops.object.transform_apply(location=False)
    assert api.extrude(block, "-Z", 1) == "-Z"
