"""Making groups and parting them, and moving objects in and out."""

from collections.abc import Sequence

import bpy
import numpy as np
from bpy.types import Collection, Object

from ...model import own_keys
from ...model.commands import Remove, moved
from ...model.errors import Reason, SetoutError
from ...model.frames import Frame, Placement
from ...model.level.parts import DEEPEST, role_in_copy
from ...model.solids import limits
from ...model.vectors import ZERO, Vec3, vec3
from .. import store
from ..origin import origins
from ..snapshot import changes, choice, members
from ..store import groups, maps, modifiers, roles, units
from ..transform import instancing, keyframes, placements, transforms
from . import carrying, commands, creation, guards, open_groups, previews, suspension

_PIVOT_IN_METRES = 0.25


def make(objects: Sequence[Object], name: str) -> Object:
    """Returns the first copy. Its pivot is under the middle of the objects."""
    bpy.context.view_layer.update()
    objects = [obj for obj in objects if maps.ZERO_KEY not in obj]
    _check_movable(objects)
    previews.cancel_all()
    origin, pivot, own = origins.of_scene(bpy.context.scene).position, _foot(objects), set(objects)
    parents = {obj.parent for obj in objects} - own
    homes = [each for each in objects[0].users_collection if not guards.is_linked(each)]
    group = groups.new(name)
    copy = new_copy(group, name)
    # Inside an open group it stands as that does, so that the objects keep their own turn and handedness.
    root = next((each.root for each in groups.opened() if each.root in placements.lineage(objects[0])), None)
    stands = placements.read(root) if root else Placement()
    carrying.put(copy, Placement(Frame(pivot, stands.orientation), scale=stands.scale), origin)
    for home in homes or [bpy.context.scene.collection]:
        home.objects.link(copy)
    if len(parents) == 1 and (parent := parents.pop()) and own.isdisjoint(placements.lineage(parent)):
        carrying.hang(copy, parent)
    shown = set(choice.shown(objects))
    # An instance shows what only a view layer hides.
    for obj in own - shown if shown else ():
        obj.hide_viewport = True
    _take_in(objects, group, carrying.Way(pivot, ZERO, np.linalg.inv(stands.linear)))
    if not shown and copy.visible_get():
        copy.hide_set(True)
    return copy


def new_copy(group: Collection, name: str) -> Object:
    copy = creation.empty(name)
    copy.instance_type, copy.instance_collection = "COLLECTION", group
    copy.empty_display_size = _PIVOT_IN_METRES * units.metre()
    return copy


def add(copy: Object, objects: Sequence[Object]) -> None:
    """They stay where they are, and every other copy gains them."""
    group = groups.required(copy)
    if looped := [obj for obj in objects if groups.holds(obj, group)]:
        raise SetoutError(Reason.BAD_VALUE, f"'{looped[0].name}' cannot go in: a group cannot contain itself")
    if above := set(objects).intersection(placements.lineage(copy)):
        raise SetoutError(Reason.BAD_VALUE, f"'{copy.name}' hangs from '{above.pop().name}', which cannot go into it")
    _check_movable(objects, _depth_of(group))
    was_open = groups.is_open(copy)
    stage = open_groups.open_copy(copy).stage
    open_groups.move_to(list(objects), stage)
    store.raise_revision()
    if not was_open:
        open_groups.close()


def take_out(objects: Sequence[Object]) -> None:
    """Of the open group. They stay where they are, and every other copy loses them."""
    stack, inside, own = groups.opened(), groups.within_reach() or set(), set(objects)
    if strays := [obj for obj in objects if obj.session_uid not in inside]:
        raise SetoutError(Reason.BAD_VALUE, f"'{strays[0].name}' is not in the open group")
    if not inside.difference(obj.session_uid for obj in own):
        raise SetoutError(Reason.NOTHING_LEFT, "That would leave the group empty. Close it and ungroup it instead")
    _check_movable(objects)
    previews.cancel_all()
    root, origin = stack[-1].root, origins.of_scene(bpy.context.scene).position
    carrying.unhang([obj for obj in bpy.data.objects if obj.parent in own and obj not in own])
    carrying.part_data(objects)
    # Through the group's own space, so that those of a mirrored copy come out as mirror images and not scaled.
    pivot = placements.read(root)
    family = [obj for obj in objects if root in placements.lineage(obj)]
    rest = own.difference(family)
    rest.update(carrying.unhang([obj for obj in rest if obj.parent not in own]))
    if family:
        carrying.put(root, Placement(Frame(pivot.position)), origin)
        family += carrying.unhang([obj for obj in family if obj.parent not in own])
        carrying.put(root, pivot, origin)
        family = carrying.carry(family, carrying.Way(pivot.position, pivot.position, pivot.linear), origin)
    home = stack[-2].stage if len(stack) > 1 else bpy.context.scene.collection
    open_groups.move_to([*family, *rest], home)
    _announce()


def ungroup(copy: Object) -> list[Object]:
    """The objects are independent, and stand as the copy showed them. Groups inside it stay groups."""
    group, shown = groups.required(copy), placements.shown(copy)
    _check_closed(copy)
    carrying.check_sound(copy, shown.linear)
    origin, homes, parent = (
        origins.of_object(copy, store.readable_record(copy)).position,
        copy.users_collection,
        copy.parent,
    )
    role, is_hidden = roles.read(copy), not copy.visible_get()
    with suspension.of([group]):
        made = _own_objects(group, is_last=group.users == 1 and not groups.is_read_only(group))
        made = carrying.carry(made, carrying.Way(vec3(group.instance_offset), shown.position, shown.linear), origin)
        for obj in made:
            for key, value in own_keys.changes(copy, obj).items():
                obj.pop(key, None)
                if value is not None:
                    obj[key] = value
            obj.pop(own_keys.TOKEN, None)
            for home in homes:
                home.objects.link(obj)
        for obj in made:
            if parent and not obj.parent:
                carrying.hang(obj, parent)
            if (own := role_in_copy(role, roles.read(obj))) != roles.read(obj):
                obj[roles.KEY] = own
        made += carrying.unhang(copy.children)
        commands.apply([(copy, Remove())])
        if not group.users and not group.library:
            bpy.data.collections.remove(group)
    _announce()
    for obj in set(made).intersection(bpy.context.view_layer.objects) if is_hidden else ():
        obj.hide_set(True)
    return made


def make_unique(copies: Sequence[Object]) -> None:
    """Those of one group get one new group between them. Groups inside it stay linked."""
    by_group: dict[Collection, list[Object]] = {}
    for copy in copies:
        _check_closed(copy)
        by_group.setdefault(groups.required(copy), []).append(copy)
    with suspension.of(by_group):
        for group, own in by_group.items():
            if not groups.is_read_only(group) and group.users <= len(own):
                continue
            unique = groups.new(group.name)
            unique.instance_offset = group.instance_offset
            for key in group.keys():  # noqa: SIM118
                if key not in (store.KEY, maps.LINK_KEY):
                    unique[key] = group[key]
            for obj in _own_objects(group, is_last=False):
                unique.objects.link(obj)
            for copy in own:
                copy.instance_collection = unique
            _announce()


def set_pivot(copy: Object, position: Vec3) -> None:
    """Nothing that is seen moves: every copy's origin shifts alike."""
    group, shown = groups.required(copy), placements.shown(copy)
    if not groups.is_open(copy):
        open_groups.check_editable(copy)
    step = np.linalg.solve(shown.linear, np.subtract(position, shown.position))
    if not step.any():
        return
    every = groups.copies(group)
    for each in every:
        guards.check_local(each)
        if keyframes.animates_location(each) or each.constraints:
            raise SetoutError(Reason.CONTROLLED, f"'{each.name}' is animated or constrained, and its origin would move")
    with suspension.of([group]):
        own, reader = group.all_objects[:], placements.Reader()
        start = instancing.pivot_of(group, reader.origin(own[0])) if own else ZERO
        for each in every:
            old = placements.read(each)
            children = [(child, placements.read(child)) for child in each.children]
            transforms.write(each, Placement(moved(old, old.linear @ step), old.mount, old.scale))
            for child, was in children:
                mount = placements.mount_of(child)
                transforms.write(child, Placement(Frame(mount.to_local(was.position), was.frame.rotation), mount))
        carrying.carry(own, carrying.Way(vec3(start + step), ZERO), ZERO)
        group.instance_offset = ZERO
    _announce()


def mark_as_asset(copy: Object) -> None:
    group = groups.required(copy)
    if groups.is_read_only(group):
        raise SetoutError(Reason.LINKED, f"The group '{group.name}' is linked from another file")
    if group.asset_data is None:
        group.asset_mark()
        store.raise_revision()
    if not bpy.app.background:
        group.asset_generate_preview()


def _take_in(objects: Sequence[Object], group: Collection, way: carrying.Way) -> None:
    own = set(objects)
    carrying.unhang([obj for obj in bpy.data.objects if obj.parent in own and obj not in own])
    carrying.part_data(objects)
    open_groups.move_to(carrying.carry(objects, way, ZERO), group)
    _announce()


def _own_objects(group: Collection, *, is_last: bool) -> list[Object]:
    """In no collection, and placed as Blender has them in the group: the group's very own, or copies."""
    sources, reader = group.all_objects[:], placements.Reader()
    places = [(reader.read(obj), reader.origin(obj)) for obj in sources]
    made = sources if is_last else creation.duplicate(sources, in_place=False)
    data: dict[bpy.types.ID, bpy.types.ID] = {}
    for source, obj, (was, under) in zip(sources, made, places, strict=True):
        if source.data and (first := data.setdefault(source.data, obj.data)) != obj.data:
            spare, obj.data = obj.data, first
            bpy.data.batch_remove([spare])
        if not obj.parent:
            frame = Frame(vec3(np.subtract(was.frame.translation, under)), was.frame.rotation)
            transforms.write(obj, Placement(frame, was.mount, was.scale), ZERO)
    carrying.renew_children(made, ZERO)
    for collection in (group, *group.children_recursive) if is_last else ():
        for obj in collection.objects[:]:
            collection.objects.unlink(obj)
    return made


def _check_closed(copy: Object) -> None:
    guards.check_object(copy)
    for obj in groups.required(copy).all_objects:
        store.object_record(obj)


def _check_movable(objects: Sequence[Object], depth: int = 1) -> None:
    if not objects:
        raise SetoutError(Reason.BAD_VALUE, "There are no objects to group")
    own, inside = set(objects), groups.within_reach()
    if strays := own.difference(bpy.context.scene.objects):
        raise SetoutError(Reason.BAD_VALUE, f"'{min(obj.name for obj in strays)}' is not in the current scene")
    if inside is not None and len({obj.session_uid in inside for obj in objects}) > 1:
        raise SetoutError(Reason.BAD_VALUE, "Some of the objects are in the open group and some are not")
    for obj in objects:
        guards.check_object(obj)
        if obj.mode != "OBJECT":
            raise SetoutError(Reason.WRONG_MODE, f"'{obj.name}' is not in Object Mode")
        if (inner := groups.of(obj)) and depth + max(deep for _, deep in groups.nested(inner)) > DEEPEST:
            raise SetoutError(Reason.OVER_LIMIT, f"Groups nest at most {DEEPEST} deep")
    for obj in bpy.context.scene.objects:
        if obj.modifiers or obj.constraints:
            used = {
                *modifiers.shaping(obj),
                *(each.target for each in obj.constraints if getattr(each, "target", None)),
            }
            if parted := [other.name for other in used if (other in own) != (obj in own)]:
                message = f"A modifier or constraint of '{obj.name}' uses '{min(parted)}'. Keep the two together"
                raise SetoutError(Reason.BAD_VALUE, message)


def _depth_of(group: Collection) -> int:
    """How deep it lies in other groups, at the most."""
    outer = (each for each in bpy.data.collections if groups.KEY in each)
    return max((depth for each in outer for inner, depth in groups.nested(each) if inner == group), default=1)


def _foot(objects: Sequence[Object]) -> Vec3:
    read = members.read(objects)
    start = read[0].shown.position
    points = np.concatenate([each.seen_from(start) for each in [each for each in read if each.has_extent] or read])
    low, high = points.min(axis=0), points.max(axis=0)
    # Round, so that the objects' own numbers stay so.
    step, origin = 0.05 * units.metre(), origins.of_scene(bpy.context.scene).position
    near = np.subtract(start, origin)
    x, y, _ = np.round((near + (low + high) / 2) / step) * step
    return vec3(map(limits.tidy, (origin + np.round((x, y, near[2] + low[2]), 6)).tolist()))


def _announce() -> None:
    store.raise_revision()
    changes.note_everything()
    bpy.context.view_layer.update()
