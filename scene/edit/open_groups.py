"""Opening a copy where it stands, and closing it again.

The group's objects move to a collection in the scene, the stage, and hang from a root that stands as the copy does,
so their own values do not change. The group holds one instance of the stage meanwhile, turned back. Every other copy
therefore follows each edit, and opening costs nothing for them.
"""

from collections.abc import Iterable
from contextlib import ExitStack

import bpy
import numpy as np
from bpy.types import Collection, Object

from ...model import rotations
from ...model.errors import Reason, SetoutError
from ...model.frames import Frame, Placement, standing_as
from ...model.records import ObjectRecord
from ...model.vectors import ZERO, Vec3, vec3
from .. import store
from ..origin import origins
from ..snapshot import changes
from ..store import groups, locks
from ..store.groups import Opened
from ..transform import placements, transforms
from . import carrying, creation, guards


def open_copy(copy: Object) -> Opened:
    """Groups that are open stay so if the copy is inside them, and are closed if not."""
    group = groups.required(copy)
    stack = groups.opened()
    kept = [each for each in stack if each.copy == copy or (each.stage and copy in each.stage.all_objects[:])]
    is_open = bool(kept) and kept[-1].copy == copy
    if not is_open:
        check_editable(copy)
    for _ in stack[len(kept) :]:
        close()
    return kept[-1] if is_open else _open(copy, group, kept)


def check_editable(copy: Object) -> None:
    group = groups.required(copy)
    if groups.is_read_only(group) or any(map(guards.is_linked, group.all_objects)):
        message = f"The group '{group.name}' is linked from another file, and read-only here. Make it unique to edit it"
        raise SetoutError(Reason.LINKED, message)
    guards.check_object(copy)
    if not origins.holds(bpy.context.scene, copy):
        raise SetoutError(Reason.BAD_VALUE, f"'{copy.name}' is not in the current scene. Open the group that it is in")
    carrying.check_sound(copy, linear := placements.shown(copy).linear)
    if carrying.is_sheared(linear):
        raise SetoutError(Reason.BAD_VALUE, f"'{copy.name}' is sheared by an unevenly scaled parent. Open another copy")
    for obj in bpy.data.objects:
        if obj.instance_collection and locks.is_locked(obj) and groups.holds(obj, group):
            message = f"'{obj.name}' is locked, and would change too. Unlock it, or make '{copy.name}' unique"
            raise SetoutError(Reason.LOCKED, message)
    own, inner = set(group.all_objects), {group, *group.children_recursive}
    for obj in own:
        store.object_record(obj)
    for other in (*bpy.data.collections, *(scene.collection for scene in bpy.data.scenes)):
        if other not in inner and not own.isdisjoint(other.all_objects):
            message = f"The objects of '{group.name}' are also in '{other.name}'. Edit them there, or make it unique"
            raise SetoutError(Reason.BAD_VALUE, message)


def close(*, afterwards: ExitStack | None = None) -> list[str]:
    """The innermost. Returns what the user should be told. It never refuses, as a file may be about to be saved.

    With `afterwards` it is only for a moment: that puts solids back, and the root is left, which no file keeps.
    """
    stack = groups.opened()
    if not stack:
        return []
    group, _, copy, stage, root, link = stack[-1]
    hanging = [obj for obj in bpy.data.objects if root and obj.parent == root]
    own = set(stage.all_objects) if stage else {each for obj in hanging for each in (obj, *obj.children_recursive)}
    looped = {obj for obj in own if groups.holds(obj, group)}
    own -= looped
    home = stack[-2].stage if len(stack) > 1 and stack[-2].stage else bpy.context.scene.collection
    _make_active(home)
    for collection in copy.users_collection[:1] if copy else ():
        _make_active(collection)
    for obj in looped:
        move_to([obj], home)
    carrying.unhang([obj for obj in bpy.data.objects if obj not in own and obj.parent and obj.parent in {*own, root}])
    own = _into_group_space(own, root, afterwards)
    carrying.part_data(own)

    del group[groups.OPEN_KEY]
    if stage:
        _hand_over(stage, group)
    else:
        move_to(own, group)
    bpy.data.batch_remove([each for each in (stage, not afterwards and root, link, link and link.parent) if each])
    for obj in bpy.data.objects:
        if obj.instance_collection == group and obj.instance_type == "NONE":
            obj.instance_type = "COLLECTION"
    _announce()
    return [f"'{obj.name}' was left outside: a group cannot contain itself" for obj in looped]


def close_all() -> list[str]:
    return [text for _ in groups.opened() for text in close()]


def reopen(copy: Object, root: Object | None) -> None:
    """After `close`, which may have left the root."""
    _open(copy, copy.instance_collection, groups.opened(), root)


def move_to(objects: Iterable[Object], home: Collection) -> None:
    """Out of every collection that they are in."""
    own = set(objects)
    for collection in (*bpy.data.collections, *(scene.collection for scene in bpy.data.scenes)):
        if collection != home and not guards.is_linked(collection):
            for obj in own.intersection(collection.objects):
                collection.objects.unlink(obj)
    there = set(home.objects)
    for obj in sorted(own - there, key=lambda obj: obj.session_uid):
        home.objects.link(obj)


def _open(copy: Object, group: Collection, around: list[Opened], root: Object | None = None) -> Opened:
    origin, shown = origins.of_scene(bpy.context.scene).position, placements.shown(copy)
    own = set(group.all_objects)
    own.update(carrying.unhang([obj for obj in own if obj.parent and obj.parent not in own]))
    reader = placements.Reader()
    roots = [(obj, reader.read(obj), reader.origin(obj)) for obj in own if not obj.parent]

    stage, link = bpy.data.collections.new(f"{group.name} (open)"), creation.empty("Link")
    root = root or creation.empty("Pivot")
    stage.color_tag = "COLOR_02"
    carrying.put(root, stands := standing_as(shown.position, shown.linear, shown.scale), origin)
    # Turned back and then scaled back, which one object cannot be.
    link.parent = creation.empty("Link")
    carrying.put(
        link.parent, Placement(Frame(vec3(group.instance_offset)), scale=vec3(np.divide(1, stands.scale))), ZERO
    )
    transforms.write(
        link, Placement(Frame(ZERO, rotations.inverse(stands.orientation)), placements.mount_of(link)), ZERO
    )
    stage.instance_offset = root.location
    store.write(stage, ObjectRecord(Frame(shown.position), origin).to_plain())
    _hand_over(group, stage)
    link.instance_type, link.instance_collection, link.empty_display_size = "COLLECTION", stage, 0
    group.objects.link(link)
    copy.instance_type = "NONE"
    # Inside the stage around it, so that the other copies of that group still show this one.
    ((around and around[-1].stage) or bpy.context.scene.collection).children.link(stage)
    group[groups.OPEN_KEY] = {
        "depth": len(around),
        "copy": copy,
        "stage": stage,
        "root": root,
        "link": link,
        "base": link.parent,
    }

    hang = np.identity(4)
    hang[:3, 3] -= group.instance_offset[:]
    for obj, was, was_under in roots:
        obj.parent, obj.matrix_parent_inverse = root, hang.T.tolist()
        frame = Frame(vec3(np.subtract(was.frame.translation, was_under)), was.frame.rotation)
        transforms.write(obj, Placement(frame, placements.mount_of(obj), was.scale), origin)
    carrying.renew_children([obj for obj in own if obj.parent != root], origin)
    _announce()
    _make_active(stage)
    return groups.opened()[-1]


def _into_group_space(own: set[Object], root: Object | None, afterwards: ExitStack | None) -> set[Object]:
    """Those that hang from the root have their values already. The rest have joined since."""
    if root is None:
        return own

    def top(obj: Object) -> Object:
        return top(obj.parent) if obj.parent in own else obj

    group = groups.opened()[-1].group
    reader, offset = placements.Reader(), vec3(group.instance_offset)
    stayed = [obj for obj in own if top(obj).parent == root and _hangs_as_opened(top(obj), offset)]
    frames = [(obj, reader.read(obj)) for obj in stayed if obj.parent == root]
    pivot = reader.read(root)
    way = carrying.Way(pivot.position, offset, np.linalg.inv(pivot.linear))
    joined = sorted(own.difference(stayed), key=lambda obj: obj.session_uid)
    carrying.part_data(joined)
    joined = carrying.carry(joined, way, ZERO, afterwards=afterwards) if joined else []
    for obj, was in frames:
        obj.parent = None
        transforms.write(obj, Placement(was.frame, scale=was.scale), ZERO)
    # They are still in the scene, whose origin would be taken for theirs.
    carrying.renew_children(stayed, ZERO)
    return {*stayed, *joined}


def _hangs_as_opened(obj: Object, offset: Vec3) -> bool:
    hang = np.identity(4)
    hang[:3, 3] -= offset
    return bool(np.array_equal(obj.matrix_parent_inverse, hang))


def _hand_over(giver: Collection, taker: Collection) -> None:
    for kind in ("objects", "children"):
        for each in getattr(giver, kind)[:]:
            getattr(giver, kind).unlink(each)
            getattr(taker, kind).link(each)


def _make_active(collection: Collection) -> None:
    """Blender and Setout both add to the active collection."""
    layers = [bpy.context.view_layer.layer_collection]
    for layer in layers:
        if layer.collection == collection:
            bpy.context.view_layer.active_layer_collection = layer
            return
        layers += layer.children


def _announce() -> None:
    store.raise_revision()
    changes.note_everything()
    bpy.context.view_layer.update()
