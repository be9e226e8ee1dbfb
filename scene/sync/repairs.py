"""Rewriting the records of objects that Blender has reparented, renamed, moved, or brought in from elsewhere.

Reading gives a recorded object the same place before and after. But an appended object is drawn in the wrong place
until then, and a new child's exact place can only be worked out while its parent has not moved on.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...model.errors import SetoutError
from ...model.frames import Frame, Placement
from ...model.vectors import ZERO
from .. import store
from ..edit import guards
from ..origin import appended, origins
from ..transform import keyframes, placements, transforms
from . import applied

_last_names: dict[int, str] = {}


def start_on_file() -> None:
    """It may have been rearranged without Setout, and opening it sends no update."""
    _last_names.clear()
    appended.start_on_file()
    for scene in bpy.data.scenes:
        any_renamed(scene.objects)
        for obj in scene.objects:
            if placements.has_moved(obj):
                applied.repair(obj)
        appended.follow_gis(scene)
        repair(scene.objects, scene)


def any_renamed(objects: Iterable[bpy.types.Object]) -> bool:
    """Records name their parent, and renaming it sends no update for the children."""
    names = {obj.session_uid: obj.name for obj in objects}
    renamed = any(_last_names.get(uid, name) != name for uid, name in names.items())
    _last_names.update(names)
    return renamed


def repair(objects: Iterable[bpy.types.Object], scene: bpy.types.Scene) -> None:
    origin = origins.of_scene(scene).position
    listed_origin, rehung, strangers = list(origin), [], {}
    for obj in objects:
        stored = obj.get(store.KEY)
        if not hasattr(stored, "keys"):
            continue
        if not obj.parent and "parent" not in stored and _is_at(stored, listed_origin):
            _note_native_move(obj)
            continue
        record = store.readable_record(obj)
        if record is None or guards.is_linked(obj):
            continue
        stranger = record.origin != origin and not obj.override_library and not _has_recorded_ancestor(obj)
        stranger = stranger and origins.of_object(obj, record).position == origin
        if stranger and bool(obj.parent) == bool(record.parent):
            strangers[obj] = record
        if not placements.hangs_as_recorded(obj, record):
            rehung.append(obj)
        elif obj.parent or not stranger:
            _note_native_move(obj)
    if strangers:
        appended.welcome(strangers, scene)
    reader = placements.Reader()
    for obj, placement in [(obj, reader.read(obj)) for obj in rehung]:
        if transforms.is_storable(placement):
            transforms.write(obj, placement, reader.origin(obj))
            _shorten_reach(obj, placement)


def from_elsewhere(objects: Iterable[bpy.types.Object], scene: bpy.types.Scene) -> list[bpy.types.Object]:
    origin = list(origins.of_scene(scene).position)
    return [obj for obj in objects if hasattr(stored := obj.get(store.KEY), "keys") and not _is_at(stored, origin)]


def _is_at(stored: Any, origin: list[float]) -> bool:
    """This runs on each update of every object, so it is told from the raw property."""
    mirrored_at = stored.get("origin")
    return hasattr(mirrored_at, "to_list") and bool(mirrored_at.to_list() == origin)


def _has_recorded_ancestor(obj: bpy.types.Object) -> bool:
    while obj := obj.parent:
        if store.KEY in obj:
            return True
    return False


def _note_native_move(obj: bpy.types.Object) -> None:
    """Far from the origin, a small move could not be told from the rounding of a reparenting that follows it."""
    if not placements.has_moved(obj) or obj.animation_data or obj.library or not np.isfinite(obj.location).all():
        return
    if record := store.readable_record(obj):
        obj[store.KEY].pop("seen", None)
        if obj.location[:] != placements.last_location(replace(record, seen=None)):
            obj[store.KEY]["seen"] = obj.location[:]


def _shorten_reach(obj: bpy.types.Object, placement: Placement) -> None:
    """Parenting far from the origin leaves a huge location and a huge parent inverse that cancel each other.

    No move of the origin would cure that, so the child is hung by the short way between the two.
    """
    if (
        not obj.parent
        or max(map(abs, obj.location)) < placements.COARSE
        or obj.constraints
        or keyframes.animates_location(obj)
    ):
        return
    inverse = obj.matrix_parent_inverse.copy()
    obj.matrix_parent_inverse.translation = ZERO
    mount = placements.mount_of(obj)
    with suppress(SetoutError):
        frame = Frame(mount.to_local(placement.position), placement.frame.rotation)
        if max(map(abs, frame.translation)) < max(map(abs, obj.location)) / 2:
            transforms.write(obj, Placement(frame, mount, placement.scale))
            return
    obj.matrix_parent_inverse = inverse
