"""Changing the working origin: under the objects, which keep their true places, or together with them."""

from collections.abc import Collection
from dataclasses import replace

import bpy
import numpy as np

from ...model.errors import Reason, SetoutError
from ...model.frames import Frame, Placement
from ...model.records import ObjectRecord
from ...model.vectors import Vec3, vec3
from .. import store
from ..edit import guards, previews
from ..store import groups, locks
from ..transform import placements, transforms
from . import origins, shifting

_MOST_NAMED = 5

# What each scene's views and 3D cursor were last placed from. Undo leaves both as they are.
_viewed_from: dict[int, Vec3] = {}


def move_origin(scene: bpy.types.Scene, position: Vec3) -> bool:
    """Returns whether it moved. Scenes that are drawn together with this one go along, as their objects must."""
    current = origins.of_scene(scene)
    if position == current.position and current.problem is None:
        return False
    members = _drawn_together_with(scene)
    objects = set().union(*members.values())
    _check_shiftable(members, objects)
    previews.cancel_all()

    # An object in no scene is left alone, and has to know from which origin.
    remember_origin(origins.in_no_scene() - objects)
    before = {each: origins.of_scene(each) for each in members}
    planned = {}
    for each, own in members.items():
        reader, target = placements.Reader(before[each]), _alike(before[each].position, current.position, position)
        for obj in own:
            if obj not in planned or _mirrored_at(obj, before[each].position):
                planned[obj] = None if obj.parent else reader.read(obj), target
    for obj, (placement, target) in planned.items():
        readable = store.KEY not in obj or store.readable_record(obj) is not None
        if placement is None:
            # A child whose record names another origin is taken for an appended one.
            if store.KEY in obj and readable and not guards.is_linked(obj):
                obj[store.KEY]["origin"] = target
        elif readable and transforms.is_storable(placement):
            transforms.write(obj, placement, target)
        else:
            obj.location = np.subtract(current.position, position) + obj.location
    shift_instance_offsets(objects, current.position, position)
    for each, old in before.items():
        _viewed_from[each.session_uid] = _view_base(old)
        origins.write(each, _alike(old.position, current.position, position), old.crs, old.record.placed)
    follow_with_views()
    store.raise_revision()
    return True


def place_scene(scene: bpy.types.Scene, position: Vec3) -> bool:
    """Returns whether it changed. Everything stays where Blender shows it, so every true position changes alike."""
    current = origins.of_scene(scene)
    if position == current.position and current.problem is None:
        return False
    _check_writable(scene)
    members = {each: own for each, own in _drawn_together_with(scene).items() if not guards.is_linked(each)}
    for each in members:
        _check_origin_free(each)
    objects = set().union(*members.values())
    objects |= {obj for obj in origins.in_no_scene() - groups.members() if _mirrored_at(obj, current.position)}
    recorded = [obj for obj in objects if store.readable_record(obj) and not guards.is_linked(obj)]
    if locked := sorted(obj.name for obj in recorded if locks.is_locked(obj)):
        raise SetoutError(Reason.LOCKED, f"'{locked[0]}' is locked, and its true position would change")
    previews.cancel_all()

    reader, planned = placements.Reader(), []
    for obj in recorded:
        old = reader.origin(obj)
        new = _alike(old, current.position, position)
        planned.append((obj, carried(obj, reader.read(obj), old, new), new))
    for obj, placement, new in planned:
        if transforms.is_storable(placement):
            transforms.write(obj, placement, new)
    for each in members:
        was = origins.of_scene(each)
        placed = _alike(was.record.placed, current.position, position)
        origins.write(each, _alike(was.position, current.position, position), was.crs, placed)
    store.raise_revision()
    return True


def set_crs(scene: bpy.types.Scene, crs: str) -> bool:
    current = origins.of_scene(scene)
    if crs == current.crs:
        return False
    _check_writable(scene)
    origins.write(scene, current.position, crs, current.record.placed)
    store.raise_revision()
    return True


def carried(obj: bpy.types.Object, placement: Placement, old: Vec3, new: Vec3) -> Placement:
    """The placement that is to the new origin what this one is to the old."""
    if obj.parent:
        return replace(placement, mount=replace(placement.mount, anchor=_alike(placement.mount.anchor, old, new)))
    return replace(placement, frame=Frame(_alike(placement.frame.translation, old, new), placement.frame.rotation))


def remember_origin(objects: Collection[bpy.types.Object]) -> None:
    """Gives each root a record, without which it could not find its true place from under another origin."""
    for obj in objects:
        if not obj.parent and store.KEY not in obj and not guards.is_linked(obj):
            placement = placements.read(obj)
            if transforms.is_storable(placement):
                origin = origins.of_object(obj, None).position
                store.write(obj, ObjectRecord(placement.frame, origin).to_plain())


def shift_instance_offsets(shifted: set[bpy.types.Object], old: Vec3, new: Vec3) -> None:
    """An instance of a collection that is itself shifted would otherwise be shifted twice."""
    for collection in _instanced():
        if not shifted.isdisjoint(collection.all_objects) and not guards.is_linked(collection):
            # The offset is a position like any other, and a far origin would round it for good.
            record, offset = store.readable_record(collection), collection.instance_offset[:]
            known = record and record.origin == old and placements.last_location(record) == offset
            frame = record.frame if record and known else Frame(vec3(np.add(old, offset)))
            collection.instance_offset = np.subtract(frame.translation, new)
            store.write(collection, ObjectRecord(frame, new).to_plain())


def follow_with_views() -> None:
    """Keeps the views and the cursor on the same objects after the origin has moved, by a command or by undo."""
    windows = [window for manager in bpy.data.window_managers for window in manager.windows]
    for scene in bpy.data.scenes:
        before = _viewed_from.get(scene.session_uid)
        if before is None:
            continue
        _viewed_from[scene.session_uid] = now = _view_base(origins.of_scene(scene))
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


def leave_views(scene: bpy.types.Scene) -> None:
    """For an origin that something else has changed."""
    _viewed_from.pop(scene.session_uid, None)


def _view_base(origin: origins.Origin) -> Vec3:
    return vec3(np.subtract(origin.position, origin.record.placed))


def _alike(point: Vec3, old: Vec3, new: Vec3) -> Vec3:
    """The point, moved as `old` is to `new`."""
    return vec3(to + (value - was) for value, was, to in zip(point, old, new, strict=True))


def _mirrored_at(obj: bpy.types.Object, origin: Vec3) -> bool:
    record = store.readable_record(obj)
    return record is not None and record.origin == origin


def _instanced() -> set[bpy.types.Collection]:
    return {obj.instance_collection for obj in bpy.data.objects} - {None}


def _drawn_together_with(scene: bpy.types.Scene) -> dict[bpy.types.Scene, set[bpy.types.Object]]:
    """This scene, those that share objects with it or are its background, and so on, each with what must shift."""
    kits = [set(collection.all_objects) for collection in _instanced()]
    others = {each: _tied(set(each.objects), kits) for each in bpy.data.scenes}
    members, queue = {scene: others.pop(scene)}, [scene]
    for member in queue:
        for other in list(others):
            backdrop = member.background_set == other or other.background_set == member
            if backdrop or not others[other].isdisjoint(members[member]):
                members[other] = others.pop(other)
                queue.append(other)
    return members


def _tied(objects: set[bpy.types.Object], kits: list[set[bpy.types.Object]]) -> set[bpy.types.Object]:
    """With their parents, and the rest of each instanced collection that holds one of them, since it has one offset."""
    fresh = objects
    while fresh:
        parents = {obj.parent for obj in fresh} - {None}
        fresh = parents.union(*(kit for kit in kits if not kit.isdisjoint(fresh))) - objects
        objects |= fresh
    return objects


def _check_writable(scene: bpy.types.Scene) -> None:
    problem = origins.of_scene(scene).problem
    if problem is not None and problem.reason is Reason.NEWER_FORMAT:
        raise problem
    if guards.is_linked(scene):
        behind = any(each.background_set == scene for each in bpy.data.scenes)
        cure = ". Instance its collection, in place of using it as a background scene" if behind else ""
        raise SetoutError(Reason.LINKED, f"The scene '{scene.name}' is linked from another file{cure}")


def _check_origin_free(scene: bpy.types.Scene) -> None:
    _check_writable(scene)
    if origins.gis_is_scaled(scene):
        raise SetoutError(Reason.CANNOT_SHIFT, f"BlenderGIS shows '{scene.name}' at a map scale other than 1")


def _check_shiftable(scenes: Collection[bpy.types.Scene], objects: set[bpy.types.Object]) -> None:
    for scene in scenes:
        _check_origin_free(scene)
    stuck = sorted((obj.name, *found) for obj in objects if (found := shifting.obstacle(obj, objects)))
    if stuck:
        named = ", ".join(f"'{name}' {why}" for name, why, _ in stuck[:_MOST_NAMED])
        more = f", and {len(stuck) - _MOST_NAMED} more" if len(stuck) > _MOST_NAMED else ""
        cures = ". ".join(dict.fromkeys(cure for *_, cure in stuck))
        raise SetoutError(Reason.CANNOT_SHIFT, f"The origin cannot move: {named}{more}. {cures}")
