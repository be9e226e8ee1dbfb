"""Moving the working origin, and mirroring anew the objects that Blender or BlenderGIS has rearranged."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import bpy
import numpy as np

from ..model.errors import Reason, SetoutError
from ..model.frames import Frame, Placement
from ..model.records import OriginRecord
from ..model.vectors import ZERO, Array, Vec3, vec3
from . import constraints, guards, keyframes, origins, placements, previews, store, transforms

_MOST_NAMED = 5
# From here on, float32's steps are about a thousandth of a unit.
_COARSE = 8192.0

# The origin that each scene's views and 3D cursor were last placed from. Undo leaves both as they are.
_viewed_from: dict[int, Vec3] = {}
_last_names: dict[int, str] = {}


def move_origin(scene: bpy.types.Scene, position: Vec3) -> bool:
    """Returns whether it moved. Scenes that share objects with this one go along, as their objects must."""
    current = origins.of_scene(scene)
    if position == current.position and current.problem is None:
        return False
    scenes = _sharing_objects_with(scene)
    roots = {obj for each in scenes for obj in each.objects if not obj.parent}
    _check_shiftable(scenes, roots)
    previews.cancel_all()

    shift = np.subtract(current.position, position)
    _shift_instance_offsets(scenes, roots, shift)
    for obj, placement in [(obj, placements.read(obj)) for obj in roots]:
        if not transforms.is_storable(placement) or (store.KEY in obj and store.readable_record(obj) is None):
            obj.location = shift + obj.location
        else:
            transforms.write(obj, placement, position)
    for each in scenes:
        old = origins.of_scene(each)
        origins.write(each, OriginRecord(position, old.crs))
        _viewed_from[each.session_uid] = old.position
    follow_with_views()
    store.raise_revision()
    return True


def set_crs(scene: bpy.types.Scene, crs: str) -> bool:
    current = origins.of_scene(scene)
    if crs == current.crs:
        return False
    _check_writable(scene)
    settle_scene(scene)
    origins.write(scene, OriginRecord(current.position, crs))
    store.raise_revision()
    return True


def follow_with_views() -> None:
    """Keeps the views and the cursor on the same true place after the origin has moved, by a command or by undo."""
    windows = [window for manager in bpy.data.window_managers for window in manager.windows]
    for scene in bpy.data.scenes:
        before = _viewed_from.get(scene.session_uid)
        if before is None:
            continue
        _viewed_from[scene.session_uid] = now = origins.of_scene(scene).position
        if before == now:
            continue
        scene.cursor.location = np.subtract(before, now) + scene.cursor.location
        elsewhere = {window.screen for window in windows if window.scene != scene}
        if windows and all(window.scene != scene for window in windows):
            continue
        spaces = [
            space for screen in set(bpy.data.screens) - elsewhere for area in screen.areas for space in area.spaces
        ]
        for space in spaces:
            if space.type == "VIEW_3D":
                for view in space.region_quadviews or [space.region_3d]:
                    if view is not None:
                        view.view_location = np.subtract(before, now) + view.view_location


def start_on_file() -> None:
    """It may have been rearranged without Setout, and opening it sends no update."""
    _viewed_from.clear()
    _last_names.clear()
    for scene in bpy.data.scenes:
        any_renamed(scene.objects)
        settle_scene(scene)
        settle(scene.objects, scene)


def settle_scene(scene: bpy.types.Scene) -> None:
    """Stores an origin that BlenderGIS has moved. It has shifted the objects itself."""
    origin = origins.of_scene(scene)
    if origin.position == origin.stored or origin.problem or guards.is_linked(scene):
        return
    recorded = [obj for obj in scene.objects if not guards.is_linked(obj) and store.readable_record(obj)]
    for obj, placement in [(obj, placements.read(obj)) for obj in recorded]:
        if transforms.is_storable(placement):
            transforms.write(obj, placement, origin.position)
    store.write(scene, OriginRecord(origin.position, origin.crs).to_plain())
    _viewed_from.pop(scene.session_uid, None)


def any_renamed(objects: Iterable[bpy.types.Object]) -> bool:
    """Records name their parent, and renaming it sends no update for the children."""
    names = {obj.session_uid: obj.name for obj in objects}
    renamed = any(_last_names.get(uid, name) != name for uid, name in names.items())
    _last_names.update(names)
    return renamed


def settle(objects: Iterable[bpy.types.Object], scene: bpy.types.Scene) -> None:
    """Rewrites the records of objects that were reparented, or brought in from under another origin.

    Reading gives the same answer before and after. But an appended object is drawn in the wrong place until then,
    and a new child's exact place can only be worked out while its parent has not moved on.
    """
    origin = list(origins.of_scene(scene).position)
    for obj in objects:
        stored = obj.get(store.KEY)
        if not hasattr(stored, "keys"):
            continue
        # This runs on each update of every object, so the usual case is told from the raw property.
        mirrored_at = stored.get("origin")
        still_a_root = not obj.parent and "parent" not in stored
        if still_a_root and hasattr(mirrored_at, "to_list") and mirrored_at.to_list() == origin:
            placements.note_native_move(obj)
            continue
        record = store.readable_record(obj)
        if record is None or guards.is_linked(obj):
            continue
        foreign = not obj.parent and record.origin != origins.of_object(obj, record).position
        if (foreign and not keyframes.animates_location(obj)) or not placements.hangs_as_recorded(obj, record):
            placement = placements.read(obj)
            if transforms.is_storable(placement):
                transforms.write(obj, placement)
                _shorten_reach(obj, placement)
        elif not foreign:
            placements.note_native_move(obj)
            if obj.parent:
                _bring_parent_home(obj.parent, record.origin)


def _bring_parent_home(parent: bpy.types.Object, childs_origin: Vec3) -> None:
    """Moving the origin gives each root a record. One that has none was appended if its child knows another origin."""
    if parent.parent or store.KEY in parent or childs_origin == origins.of_object(parent, None).position:
        return
    old = placements.read(parent)
    placement = replace(old, frame=Frame(vec3(np.add(childs_origin, parent.location)), old.frame.rotation))
    if _why_stuck(parent) is None and transforms.is_storable(placement):
        transforms.write(parent, placement)


def _shorten_reach(obj: bpy.types.Object, placement: Placement) -> None:
    """Parenting far from the origin leaves a huge location and a huge parent inverse that cancel each other.

    No move of the origin would cure that, so the child is hung by the short way between the two.
    """
    if not obj.parent or max(map(abs, obj.location)) < _COARSE or obj.constraints or keyframes.animates_location(obj):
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


def _sharing_objects_with(scene: bpy.types.Scene) -> list[bpy.types.Scene]:
    scenes, others = [scene], [other for other in bpy.data.scenes if other != scene]
    for member in scenes:
        objects = set(member.objects) if others else set()
        joined = [other for other in others if not objects.isdisjoint(other.objects)]
        scenes += joined
        others = [other for other in others if other not in joined]
    return scenes


def _check_writable(scene: bpy.types.Scene) -> None:
    problem = origins.of_scene(scene).problem
    if problem is not None and problem.reason is Reason.NEWER_FORMAT:
        raise problem
    if guards.is_linked(scene):
        raise SetoutError(Reason.LINKED, f"The scene '{scene.name}' is linked from another file")


def _check_shiftable(scenes: list[bpy.types.Scene], roots: set[bpy.types.Object]) -> None:
    for scene in scenes:
        _check_writable(scene)
        if origins.gis_is_scaled(scene):
            raise SetoutError(Reason.CANNOT_SHIFT, f"BlenderGIS shows '{scene.name}' at a map scale other than 1")
    stuck = sorted(f"'{obj.name}' {why}" for obj in roots if (why := _why_stuck(obj)))
    if stuck:
        more = f", and {len(stuck) - _MOST_NAMED} more" if len(stuck) > _MOST_NAMED else ""
        raise SetoutError(
            Reason.CANNOT_SHIFT,
            f"The origin cannot move: {', '.join(stuck[:_MOST_NAMED])}{more}. Parent such objects to an empty",
        )


def _why_stuck(obj: bpy.types.Object) -> str | None:
    if guards.is_linked(obj):
        return "is linked"
    if keyframes.animates_location(obj):
        return "is animated"
    # One that copies another object's location follows that object's shift by itself.
    constraint = constraints.carrying(obj) or constraints.overriding(obj, "location")
    if constraint and (constraint.type not in ("COPY_LOCATION", "COPY_TRANSFORMS") or _adds_offset(constraint)):
        return f"has the constraint '{constraint.name}'"
    return None


def _adds_offset(constraint: bpy.types.Constraint) -> bool:
    return getattr(constraint, "use_offset", False) or getattr(constraint, "mix_mode", "REPLACE") != "REPLACE"


def _shift_instance_offsets(scenes: list[bpy.types.Scene], roots: set[bpy.types.Object], shift: Array) -> None:
    """An instance of a collection that is itself in the scene would otherwise be shifted twice."""
    instanced = {obj.instance_collection for scene in scenes for obj in scene.objects} - {None}
    for collection in instanced:
        if not roots.isdisjoint(collection.all_objects):
            collection.instance_offset = shift + collection.instance_offset
