"""Setout's lock. It also sets Blender's per-axis locks, so that G, R and S leave the object alone."""

from dataclasses import replace

import bpy

from ...model.records import LOCK_FLAGS
from .. import store
from ..transform import placements, transforms


def is_locked(obj: bpy.types.Object) -> bool:
    stored = obj.get(store.KEY)
    return hasattr(stored, "keys") and "lock" in stored


def write(obj: bpy.types.Object, locked: bool) -> None:
    transforms.write(obj, placements.read(obj))
    record = store.object_record(obj)
    assert record is not None
    if locked:
        before = (*obj.lock_location, *obj.lock_rotation, *obj.lock_scale, obj.lock_rotation_w, obj.lock_rotations_4d)
        flags = (True,) * LOCK_FLAGS
    else:
        before, flags = None, record.flags_before_lock or (False,) * LOCK_FLAGS
    obj.lock_location, obj.lock_rotation, obj.lock_scale = flags[0:3], flags[3:6], flags[6:9]
    obj.lock_rotation_w, obj.lock_rotations_4d = flags[9:]
    store.write(obj, replace(record, flags_before_lock=before).to_plain())
