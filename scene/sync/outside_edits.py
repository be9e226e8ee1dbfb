"""The answers to a mesh that was changed outside Setout."""

import bpy

from ...model.errors import Reason, SetoutError
from .. import store
from ..edit import guards, previews
from ..store import blocks
from . import applied


def rebuild(obj: bpy.types.Object) -> None:
    """Overwrites a mesh that was changed outside. Only ever at the user's word."""
    block = blocks.read(obj)
    _check_mesh_in_object_mode(obj)
    blocks.writable_solid(block)
    previews.drop_on(obj.data)
    if not blocks.is_as_written(obj.data):
        applied.note(obj)
    if obj.data.shape_keys:
        obj.shape_key_clear()
    obj.vertex_groups.clear()
    blocks.catch_up(obj.data)
    applied.rebuild(obj)
    store.raise_revision()


def make_plain(obj: bpy.types.Object) -> None:
    """Drops the block's record, and a frame record that cannot be read. The mesh stays as it is."""
    unreadable = store.KEY in obj and store.readable_record(obj) is None
    if not (unreadable or blocks.has_record(obj)):
        raise SetoutError(Reason.NOT_A_BLOCK, f"'{obj.name}' is not a Setout block")
    if unreadable:
        guards.check_local(obj)
        store.write(obj, None)
    else:
        _check_mesh_in_object_mode(obj)
        previews.cancel_on(obj.data)
        blocks.release(obj.data)
    store.raise_revision()


def _check_mesh_in_object_mode(obj: bpy.types.Object) -> None:
    guards.check_mesh(obj)
    guards.check_object_mode(obj)
