import bpy
import setout
from pytest import approx
from setout import api

from blender.scenes import mesh_volume, without_setout


def our_handlers():
    lists = (getattr(bpy.app.handlers, name) for name in dir(bpy.app.handlers))
    handlers = (handler for each in lists if isinstance(each, list) for handler in each)
    return [handler.__name__ for handler in handlers if handler.__module__.startswith("setout.")]


def test_disabling_cancels_a_preview_and_leaves_nothing_and_enabling_again_doubles_nothing():
    before, block = our_handlers(), api.add_block()
    api.preview(block, "EXTRUDE", "+X").amount = 1
    with without_setout():
        setout.register()
        setout.unregister()
        assert mesh_volume(block.data) == approx(8)
        assert our_handlers() == dir(bpy.ops.setout) == []
        assert not hasattr(bpy.context.window_manager, "setout_fields")
    assert before and our_handlers() == before
