"""A level into the scene, all or nothing."""

import json
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import bpy
import numpy as np

from ..model.frames import Frame
from ..model.records import ObjectRecord, Parentage
from ..model.vectors import ZERO, Vec3
from ..scene import store
from ..scene.edit import creation
from ..scene.origin import origins
from ..scene.store import groups, locks, markers, roles
from . import meshes, settings
from .formats.level import MAP_KEY, Collection, Item, Level, LinkedGroup
from .properties import CARRIED, storable

_IDENTITY = tuple(np.identity(4).ravel().tolist())
_LONGEST_KEY = 63
_EMPTY_IN_METRES = 0.25


def place(level: Level, scene: bpy.types.Scene, progress: Callable[[float], object]) -> list[bpy.types.Object]:
    made: list[bpy.types.ID] = []
    try:
        data = meshes.make(level, made, progress)
        settings.adopt(level, scene)
    except BaseException:
        bpy.data.batch_remove(made)
        raise

    # Nothing from here on can be refused.
    lost: list[str] = []
    linked = {group: groups.new(storable(group.name)) for group in level.linked}
    for group, collection in linked.items():
        _set_properties(collection, group.properties, _registered(bpy.types.Collection), lost)
    objects: dict[Item, bpy.types.Object] = {}
    for group, collection in linked.items():
        objects |= _fill(collection, group, ZERO, data, lost)
    for item, obj in objects.items():
        obj.hide_viewport, item.hidden = item.hidden, False
    objects |= (own := _fill(scene.collection, level, origins.of_scene(scene).position, data, lost))
    for item, obj in objects.items():
        if item.copy_of:
            obj.instance_type, obj.instance_collection = "COLLECTION", linked[item.copy_of]
    _set_states(objects, level.setting.metres_per_unit)
    level.warn_of("Properties whose names are reserved, or too long for Blender, were left out: {}", lost)
    store.raise_revision()
    return list(own.values())


def _fill(
    root: bpy.types.Collection,
    holder: Level | LinkedGroup,
    origin: Vec3,
    data: dict[Item, bpy.types.Mesh],
    lost: list[str],
) -> dict[Item, bpy.types.Object]:
    collections: dict[Collection | None, bpy.types.Collection] = {None: root}
    there, taken = set(root.children_recursive), _registered(bpy.types.Object)
    for group in holder.groups:
        collections[group] = _collection(group, collections[group.parent], there, lost)
    objects: dict[Item, bpy.types.Object] = {}
    for item in holder.items:
        parent = item.parent and objects[item.parent]
        obj = objects[item] = _object(item, data.get(item.twin or item), parent, origin)
        _set_properties(obj, item.properties, taken, lost)
        for home in item.groups or (None,):
            collections[home].objects.link(obj)
    return objects


def _collection(
    group: Collection, parent: bpy.types.Collection, there: set[bpy.types.Collection], lost: list[str]
) -> bpy.types.Collection:
    """A plain namesake that is in the same place already, such as Blender's own "Collection", serves."""
    name = storable(group.name)
    namesake = None if group.properties else parent.children.get(name)
    if namesake and namesake in there and namesake.is_editable and not namesake.override_library:
        return namesake
    collection = bpy.data.collections.new(name)
    parent.children.link(collection)
    _set_properties(collection, group.properties, _registered(bpy.types.Collection), lost)
    return collection


def _object(item: Item, mesh: bpy.types.Mesh | None, parent: bpy.types.Object | None, origin: Vec3) -> bpy.types.Object:
    placement, parentage = item.placement, None
    if parent:
        # The record has to match what Blender will hold.
        inverse = tuple(np.array(item.parent_inverse, np.float32).tolist()) if item.parent_inverse else _IDENTITY
        parentage = Parentage(parent.name, inverse, Frame(placement.position, placement.orientation))
    obj = creation.new_object(storable(item.name), mesh, ObjectRecord(placement.frame, origin, parentage))
    if parent:
        obj.parent = parent
        if item.parent_inverse:
            obj.matrix_parent_inverse = np.reshape(item.parent_inverse, (4, 4)).T.tolist()
    if placement.scale != (1.0, 1.0, 1.0):
        obj.scale = placement.scale
    return obj


def _set_properties(owner: bpy.types.ID, properties: dict[str, Any], taken: set[str], lost: list[str]) -> None:
    for given, value in properties.items():
        key = storable(given)
        is_ours = key.partition("_")[0] == store.KEY and key not in (MAP_KEY, *CARRIED)
        if is_ours or key in taken or not 0 < len(key.encode()) <= _LONGEST_KEY:
            lost.append(key[:80])
        elif isinstance(value, str):
            owner[key] = storable(value)
        else:
            try:
                # Blender does not check the text inside a list or a group.
                json.dumps(value, ensure_ascii=False).encode()
                owner[key] = value
            except (TypeError, ValueError, OverflowError, KeyError):
                # A whole number past 32 bits, or a list of mixed kinds.
                owner[key] = json.dumps(value)


def _registered(kind: type[bpy.types.ID]) -> set[str]:
    """Blender 4 keeps the settings of add-ons among the custom properties."""
    return {each.identifier for each in kind.bl_rna.properties if each.is_runtime}


def _set_states(objects: dict[Item, bpy.types.Object], metres_per_unit: float) -> None:
    by_role = defaultdict(list)
    for item, obj in objects.items():
        if item.collision != roles.EXACT:
            by_role[item.collision].append(obj)
        if item.marker:
            markers.mark(obj, item.marker)
        elif obj.type == "EMPTY":
            obj.empty_display_size = _EMPTY_IN_METRES / metres_per_unit
    for role, chosen in by_role.items():
        roles.write(chosen, role)
    for item, obj in objects.items():
        if item.locked:
            locks.write(obj, True)
    if hidden := [obj for item, obj in objects.items() if item.hidden]:
        bpy.context.view_layer.update()
        shown = set(bpy.context.view_layer.objects)
        for obj in hidden:
            if obj in shown:
                obj.hide_set(True)
