"""The model is the truth, and commands are the way to change it."""

import math

import bpy
import numpy as np
import pytest
from pytest import approx
from setout import api
from setout.api import Reason
from setout.scene.sync import selection

from blender.scenes import SITE, UNDOABLE, empty, everything, mesh_state, named, push, refused, select, update


def test_s2_the_model_holds_doubles_and_blender_their_float32():
    block = api.add_block((0.1, 0.2, 0.3), SITE)
    assert (api.position(block), api.size(block)) == (SITE, (0.1, 0.2, 0.3))
    assert block.location[:] == tuple(np.float32(SITE).tolist()) != SITE


def test_s2_script_operator_and_field_reach_the_same_model():
    blocks = [api.add_block(at=(SITE[0], 0, 0)) for _ in range(3)]
    api.move(blocks[0], (0.1, 0, 0))
    select(blocks[1])
    bpy.ops.setout.move(delta=(0.1, 0, 0))
    select(blocks[2])
    bpy.context.window_manager.setout_fields.position_x = repr(SITE[0] + 0.1)
    assert {api.position(block) for block in blocks} == {(SITE[0] + 0.1, 0, 0)}


def test_s2_reading_never_writes():
    block, plain = api.add_block(at=SITE), empty(location=(1, 2, 3))
    block.location.x = 5
    before = everything()
    for obj in (block, plain):
        api.position(obj), api.orientation(obj), api.is_locked(obj), api.is_block(obj)
    api.faces(block), api.volume(block), api.features(block), api.face_material(block, "+X"), api.origin()
    assert everything() == before


COMMANDS = {
    "position": lambda block: api.set_position(block, (1, 2, 3.3)),
    "orientation": lambda block: api.set_orientation(block, (1, 2, 3, 4)),
    "size": lambda block: api.resize(block, (3, 3, 3)),
    "feature": lambda block: api.edit_feature(block, 1, amount=0.7),
    "mute": lambda block: api.edit_feature(block, 1, muted=True),
    "lock": api.lock,
    "origin": lambda block: api.set_origin(SITE),
    "crs": lambda block: api.set_crs("EPSG:25832"),
    "face material": lambda block: api.set_face_material(block, "+Z", api.grid_material()),
    "base material": lambda block: api.set_base_material(block, api.grid_material()),
}


@pytest.mark.parametrize("name", COMMANDS)
def test_s3_a_command_raises_the_revision_and_repeating_it_changes_nothing(name):
    block = api.add_block()
    api.extrude(block, "+X", 1)
    select(block)
    start, selected = api.revision(), selection.revision()
    COMMANDS[name](block)
    update()
    after = everything(), api.revision()
    COMMANDS[name](block)
    assert start < api.revision() and (everything(), api.revision()) == after
    assert selection.revision() == selected


def test_s3_writing_back_what_was_read_changes_nothing():
    block = api.add_block(at=(0.1, 0.2, 0.3))
    block.parent = empty(location=(1.1, 0, 0), rotation_euler=(0.3, 0.4, 0.5), scale=(1, 2, 3))
    api.rotate(block, (1, 2, 3), 17)
    before = everything(), api.revision()
    for space in ("WORLD", "PARENT"):
        api.set_position(block, api.position(block, space), space)
        api.set_orientation(block, api.orientation(block, space), space)
    api.move(block, (0, 0, 0))
    api.rotate(block, "Z", 720, pivot=(5, 5, 5))
    api.extrude(block, "+X", 0)
    api.add_blocks([], [])
    api.unlock(block)
    assert (everything(), api.revision()) == before


def test_s3_selecting_leaves_the_models_revision():
    block = api.add_block()
    before, selected = api.revision(), selection.revision()
    select(block)
    bpy.ops.setout.select_face(face="+X")
    assert api.revision() == before and selection.revision() > selected


def test_s4_a_quaternion_is_normalised():
    block = api.add_block()
    api.set_orientation(block, (3, 0, 0, 4))
    assert api.orientation(block) == (0.6, 0, 0, 0.8)


@pytest.mark.parametrize("wxyz", [(0, 0, 0, 0), (1e-12, 0, 0, 0), (math.nan, 0, 0, 1), (1, math.inf, 0, 0)])
def test_s4_a_quaternion_without_a_direction_is_refused(wxyz):
    block = api.add_block()
    with refused(Reason.BAD_VALUE):
        api.set_orientation(block, wxyz)


def test_s5_move_and_rotate_change_the_frame_alone():
    block = api.add_block()
    api.set_face_material(block, "+X", api.grid_material())
    block.scale = (1, 2, 3)
    before = block.session_uid, block.data.session_uid, mesh_state(block.data)
    api.move(block, (1, 2, 3))
    api.rotate(block, "Z", 90, pivot=(0, 0, 0))
    assert (block.session_uid, block.data.session_uid, mesh_state(block.data)) == before
    assert api.position(block) == approx((-2, 1, 3), abs=1e-12) and block.scale[:] == (1, 2, 3)


def test_s6_the_background_has_no_overlay_and_the_api_shows_none():
    from setout.host import drawing, live
    from setout.session.state import Hover

    select(api.add_block())
    bpy.ops.setout.extrude(face="+X", amount=1)
    assert live.state.hover == Hover()
    assert not drawing._handlers and not drawing._batches
    assert not [value for value in vars(drawing).values() if type(value).__name__ in ("PyCapsule", "GPUShader")]
    assert not [name for name in dir(api) if any(word in name.lower() for word in ("hover", "overlay", "shader"))]


def test_the_api_pushes_no_undo_step():
    push()
    select(api.add_block())
    bpy.ops.setout.move(*UNDOABLE, delta=(1, 0, 0))
    api.move(named("Block"), (1, 0, 0))
    api.extrude(named("Block"), "+X", 1)
    bpy.ops.ed.undo()
    assert not bpy.data.objects
