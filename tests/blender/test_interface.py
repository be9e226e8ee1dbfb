"""What Blender remembers, repeats and leaves unreported around Setout's operators and fields."""

import bpy
import pytest
from setout import api
from setout.host import live

from blender.scenes import UNDOABLE, everything, named, push

ops = bpy.ops.setout


def test_a_remembered_size_keeps_its_length_in_any_unit():
    push()
    sizes = []
    for metres in (0.001, 0.001, 0.01, 1):
        bpy.context.scene.unit_settings.scale_length = metres
        ops.add_block(*UNDOABLE)
        sizes.append(api.shape(bpy.context.object).size[0])
    assert sizes == [2000, 2000, 200, 2]


def test_duplicate_moves_a_copy_and_leaves_none_when_refused():
    ops.add_block()
    ops.duplicate(delta=(0.1, 0, 0))
    copy = named("Block.001")
    assert bpy.context.selected_objects == [copy] and api.position(copy) == (0.1, 0, 0)
    assert api.position(named("Block")) == (0, 0, 0)
    api.lock(copy)
    before = everything()
    with pytest.raises(RuntimeError, match="locked"):
        ops.duplicate(delta=(1, 0, 0))
    assert everything() == before


def test_a_crs_typed_during_a_preview_has_its_own_step():
    push()
    ops.add_block(*UNDOABLE)
    ops.open(kind="EXTRUDE")
    bpy.context.window_manager.setout_fields.crs = "EPSG:25832"
    ops.cancel()
    bpy.ops.ed.undo()
    assert api.crs() == "" and "Block" in bpy.data.objects


def test_an_instancer_can_be_picked_once_it_is_revealed():
    block, instancer = api.add_block(), bpy.data.objects.new("Instancer", None)
    instancer.instance_type, instancer.instance_collection = "COLLECTION", bpy.data.collections.new("Kit")
    instancer.instance_collection.objects.link(block)
    bpy.context.scene.collection.objects.link(instancer)
    bpy.context.view_layer.update()
    instancer.hide_set(True)
    bpy.context.view_layer.update()
    without = live.world.pick_index()
    block.select_set(True)
    bpy.context.view_layer.update()
    assert live.world.pick_index() is without
    instancer.hide_set(False)
    bpy.context.view_layer.update()
    assert len(live.world.pick_index().extents.ids) == len(without.extents.ids) + 1
