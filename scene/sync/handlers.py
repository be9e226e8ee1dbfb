"""Blender's application handlers, for what the mirror must hear of. They adopt no edit: reading does that."""

import atexit
from collections.abc import Callable, Iterable
from enum import Enum, auto
from itertools import chain, islice
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ...model.events import Announcer
from ..edit import open_groups, previews
from ..edit.suspension import Suspension
from ..origin import appended, recentring
from ..snapshot import changes as heard
from ..snapshot import level
from ..store import grid_material, groups, identity
from . import applied, motion, repairs, selection

_MANY = 32


class Occasion(Enum):
    # Only selection, visibility or scene settings.
    SCENE = auto()
    OBJECTS = auto()
    ABOUT_TO_UNDO = auto()
    ABOUT_TO_REDO = auto()
    UNDONE = auto()
    ABOUT_TO_LOAD = auto()
    LOADED = auto()


# Quoted, because `typing` would cache the alias, which keeps bpy alive at exit and hangs Blender as a module.
changes: "Announcer[Occasion]" = Announcer()
# The groups that were open when a save began.
_saving: list[Suspension] = []


def _never() -> bool:
    return False


# Set by the host. While one of Setout's own drags runs, an update holds nothing that needs repair.
dragging: Callable[[], bool] = _never


def install() -> None:
    for name, handler in _HANDLERS:
        handlers = getattr(bpy.app.handlers, name)
        if handler not in handlers:
            handlers.append(handler)
    heard.listen(True)
    # Blender as a Python module hangs on exit if a persistent handler is still installed.
    atexit.unregister(_remove_handlers)
    atexit.register(_remove_handlers)


def uninstall() -> None:
    previews.cancel_all()
    # Blender hides its data while it quits or starts.
    if hasattr(bpy.data, "collections"):
        open_groups.close_all()
    _remove_handlers()
    atexit.unregister(_remove_handlers)
    identity.forget()
    selection.changes.clear()


def transforming() -> bool:
    """Whether G, R, S or a macro around them is running. Its values are not final until it ends."""
    running = (operator for window in bpy.context.window_manager.windows for operator in window.modal_operators)
    return any(
        part.bl_idname.startswith("TRANSFORM_OT")
        for operator in running
        if operator
        for part in (operator, *operator.macros)
    )


def _let_go(change: Occasion) -> None:
    changes.announce(change)
    previews.cancel_all()
    identity.forget()
    motion.forget()
    level.forget()


def _remove_handlers() -> None:
    heard.listen(False)
    level.forget()
    for name, handler in _HANDLERS:
        handlers = getattr(bpy.app.handlers, name)
        if handler in handlers:
            handlers.remove(handler)


@persistent
def _after_update(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    if dragging() or (transforming() and not previews.may_have_escaped()):
        _note_some(depsgraph)
        changes.announce(Occasion.OBJECTS)
    else:
        _repair(scene, depsgraph)
    if depsgraph.id_type_updated("SCENE") and selection.changes:
        selection.notice()


def _note_some(depsgraph: bpy.types.Depsgraph) -> None:
    """For a drag, which cannot wait for a long list to be read. The snapshot's scan finds what has moved."""
    if heard.are_wanted():
        updated = [each.id.original for each in islice(depsgraph.updates, _MANY)]
        heard.note(updated)
        if len(updated) == _MANY:
            (heard.note_everything if depsgraph.id_type_updated("MESH") else heard.note_missed)()


def _repair(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    updated = _updated(depsgraph)
    # After an undo or a change of relations every object is listed, though few have anything new.
    listed = [(obj, changed) for obj, changed in updated if isinstance(obj, bpy.types.Object)]
    objects = [obj for obj, changed in listed if changed]
    heard.note(objects if len(updated) >= _MANY else (obj for obj, _ in listed))
    if transforming():
        # Shift+D has made its copy by now. Its frame must be left to the transform.
        for obj in objects:
            if obj.type == "MESH":
                previews.heal(obj.data)
    else:
        previews.cancel_in_edit_mode()
        for obj in objects:
            previews.heal_object(obj)
        if reshaped := {each for each, _ in updated if isinstance(each, bpy.types.Mesh)}:
            for obj in objects:
                if obj.data in reshaped and appended.is_known(obj):
                    applied.repair(obj)
        appended.follow_gis(scene)
        appended.notice(obj for obj, _ in listed)
        if depsgraph.id_type_updated("COLLECTION"):
            # One that was only instanced until now has joined the scene without changing.
            objects += repairs.from_elsewhere((obj for obj, changed in listed if not changed), scene)
        if renamed := repairs.any_renamed(obj for obj, _ in listed):
            heard.note_everything()
        repairs.repair(scene.objects if renamed else objects, scene)
    only_scene = all(isinstance(each, bpy.types.Scene) for each, _ in updated)
    changes.announce(Occasion.SCENE if only_scene and not depsgraph.id_type_updated("COLLECTION") else Occasion.OBJECTS)


def _updated(depsgraph: bpy.types.Depsgraph) -> list[tuple[bpy.types.ID, bool]]:
    """Each data-block, and whether its transform or geometry is new. Of a large family, only the members that moved."""
    updates = iter(depsgraph.updates)
    listed = _read(islice(updates, _MANY))
    if len(listed) < _MANY:
        motion.note(each for each, _ in listed)
        return listed
    if not depsgraph.id_type_updated("SCENE") and (inside := groups.within_reach()):
        own, is_all = _up_to_copies(chain(listed, map(_one, updates)), inside)
        if not is_all:
            (heard.note_everything if depsgraph.id_type_updated("MESH") else heard.note_missed)()
        motion.note(each for each, _ in own)
        return own
    moved = motion.since_last_asked()
    # With nothing moved, it is something else that has changed, and the snapshot has to hear of it.
    if (
        moved is None
        or (not moved and heard.are_wanted())
        or any(map(depsgraph.id_type_updated, ("SCENE", "COLLECTION", "MESH")))
    ):
        return listed + _read(updates)
    heard.note_missed()
    return [(each, False) for each, _ in listed] + [(obj, True) for obj in moved]


def _read(updates: Iterable[bpy.types.DepsgraphUpdate]) -> list[tuple[bpy.types.ID, bool]]:
    return list(map(_one, updates))


def _one(update: bpy.types.DepsgraphUpdate) -> tuple[bpy.types.ID, bool]:
    return update.id.original, update.is_updated_transform or update.is_updated_geometry


def _up_to_copies(
    updated: Iterable[tuple[bpy.types.ID, bool]], inside: set[int]
) -> tuple[list[tuple[bpy.types.ID, bool]], bool]:
    """A move inside an open group lists every copy of it, but only after the group's own objects. Also: is it all?"""
    found: list[tuple[bpy.types.ID, bool]] = []
    copies = []
    for each, changed in updated:
        if isinstance(each, bpy.types.Object) and each.instance_collection and each.session_uid not in inside:
            copies.append((each, changed))
            if len(copies) > _MANY // 2 and any(obj.session_uid in inside for obj, _ in found):
                return found, False
        else:
            found.append((each, changed))
    return found + copies, True


@persistent
def _after_frame_change(*_: Any) -> None:
    heard.note_missed()
    changes.announce(Occasion.OBJECTS)


@persistent
def _before_undo(*_: Any) -> None:
    _let_go(Occasion.ABOUT_TO_UNDO)


@persistent
def _before_redo(*_: Any) -> None:
    _let_go(Occasion.ABOUT_TO_REDO)


@persistent
def _after_undo(*_: Any) -> None:
    level.forget()
    identity.forget()
    if previews.may_have_escaped():
        previews.heal_all()
    recentring.follow_with_views()
    changes.announce(Occasion.UNDONE)
    selection.notice()


@persistent
def _before_load(*_: Any) -> None:
    _let_go(Occasion.ABOUT_TO_LOAD)


@persistent
def _after_load(*_: Any) -> None:
    identity.forget()
    previews.heal_all()
    # Only an autosave or a crash leaves one open.
    open_groups.close_all()
    repairs.start_on_file()
    grid_material.upgrade_all()
    changes.announce(Occasion.LOADED)
    selection.notice()


@persistent
def _before_save(*_: Any) -> None:
    previews.heal_edit_mode()
    previews.suspend()
    with selection.unannounced():
        _saving.append(Suspension())
    appended.prepare_to_leave()


@persistent
def _after_save(*_: Any) -> None:
    with selection.unannounced():
        while _saving:
            _saving.pop().resume()
    previews.resume()


_HANDLERS: list[tuple[str, Callable[..., None]]] = [
    ("depsgraph_update_post", _after_update),
    ("frame_change_post", _after_frame_change),
    ("undo_pre", _before_undo),
    ("redo_pre", _before_redo),
    ("undo_post", _after_undo),
    ("redo_post", _after_undo),
    ("load_pre", _before_load),
    ("load_post", _after_load),
    ("save_pre", _before_save),
    ("save_post", _after_save),
    ("save_post_fail", _after_save),
]
