"""The scene's objects as a level, with a warning for whatever that cannot hold."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import bpy

from ..model.errors import SetoutError
from ..scene import store
from ..scene.snapshot import level as snapshots
from ..scene.snapshot.standing import Standing, read
from ..scene.store import blocks, groups, maps, markers, materials, units
from ..scene.transform import instancing, placements
from . import palette, properties, settings
from .formats.level import MAP_KEY, Collection, Item, Level, LinkedGroup


def gather(objects: Sequence[bpy.types.Object], scene: bpy.types.Scene) -> Level:
    gathering = _Gathering(Level(settings.of_scene(scene)))
    chosen = _parents_first([*_worldspawns(set(objects), scene), *objects])
    gathering.fill(gathering.level, scene.collection, snapshots.current().of(chosen))
    for text, names in gathering.losses.items():
        gathering.level.warn_of(text, names)
    return gathering.level


class _Gathering:
    def __init__(self, level: Level) -> None:
        self.level = level
        self.losses: dict[str, list[str]] = defaultdict(list)
        self._linked: dict[bpy.types.Collection, LinkedGroup] = {}
        self._names: set[tuple[type, str]] = set()

    def fill(self, holder: Level | LinkedGroup, root: bpy.types.Collection, standings: list[Standing]) -> None:
        items: dict[bpy.types.Object, Item] = {}
        for standing in standings:
            obj = standing.object
            if not _is_held(obj):
                self.losses["Left out, as only blocks and empties are written: {}"].append(obj.name)
                continue
            try:
                store.object_record(obj)
                item = items[obj] = _item(standing, items.get(obj.parent))
            except SetoutError as error:
                self.level.warnings.append(f"'{obj.name}' was left out. {error}")
                continue
            item.marker = markers.kind_of(obj)
            for what in _lost_from(standing, item):
                self.losses[f"The {what} of {{}} could not be written"].append(obj.name)
        holder.items, holder.groups = list(items.values()), _collections(items, root)
        # An instanced collection may be in the scene too, and a file knows each thing by its name.
        named: list[Item | Collection] = [*holder.items, *holder.groups]
        for each in named:
            while (type(each), each.name) in self._names:
                each.name = f"{root.name_full}/{each.name}"
            self._names.add((type(each), each.name))
        _share_solids(items)
        _add_looks(self.level, items)
        for obj, item in items.items():
            if group := groups.shown_by(obj):
                item.copy_of = self._linked.get(group) or self._link(group)

    def _link(self, group: bpy.types.Collection) -> LinkedGroup:
        linked = self._linked[group] = LinkedGroup(group.name_full, properties.of(group))
        own, shown = set(group.all_objects), set(instancing.shown_in(group))
        reader, standings = placements.Reader(), []
        for each in read([obj for obj in _parents_first(group.all_objects[:]) if obj in own]):
            pivot = instancing.pivot_of(group, reader.origin(each.object))
            member = replace(each.member, placement=each.member.shown.seen_from(pivot), constrained=None)
            standings.append(each._replace(member=member, is_shown=each.object in shown))
        self.fill(linked, group, standings)
        self.level.linked.append(linked)
        return linked


def _worldspawns(chosen: set[bpy.types.Object], scene: bpy.types.Scene) -> list[bpy.types.Object]:
    """Those of the maps that the objects are part of, chosen or not."""
    found = (obj for obj in scene.objects if MAP_KEY in obj)
    return [obj for obj in found if any(not chosen.isdisjoint(each.all_objects) for each in obj.users_collection)]


def _parents_first(objects: Sequence[bpy.types.Object]) -> list[bpy.types.Object]:
    """With the empties that they hang from: without its entity, a door would be written as part of the wall."""
    chosen, ordered = set(objects), {}
    for obj in objects:
        line = []
        while obj and obj not in ordered and (obj in chosen or obj.type == "EMPTY"):
            line.append(obj)
            obj = obj.parent
        ordered.update(dict.fromkeys(reversed(line)))
    return list(ordered)


def _is_held(obj: bpy.types.Object) -> bool:
    return obj.type == "EMPTY" or blocks.has_record(obj) or "classname" in obj


def _item(standing: Standing, parent: Item | None) -> Item:
    obj, member = standing.object, standing.member
    item = Item(obj.name_full, member.shown, properties=properties.of(obj))
    item.properties.pop(markers.KEY, None)
    if hasattr(loaded := obj.get(MAP_KEY), "keys"):
        item.properties[MAP_KEY] = {key: value for key, value in loaded.items() if isinstance(value, str | int | float)}
    item.collision, item.locked, item.hidden = standing.role, member.locked, not standing.is_shown
    deltas = (*obj.delta_location, *obj.delta_rotation_euler, *obj.delta_rotation_quaternion[1:])
    if parent and obj.parent_type == "OBJECT" and not obj.constraints and not any(deltas):
        item.parent = parent
        if not obj.matrix_parent_inverse.is_identity:
            item.parent_inverse = tuple(map(units.as_typed, placements.parent_inverse(obj)))
    if blocks.has_record(obj):
        item.block = member.intact
        item.brush = maps.alignment_text(obj.data)
        item.smooth = obj.data.polygons[0].use_smooth
        _read_materials(obj, item)
    return item


def _read_materials(obj: bpy.types.Object, item: Item) -> None:
    names = [slot.material and palette.material_name(slot.material) for slot in obj.material_slots] or [None]
    item.material = names[0]
    if slots := materials.read_slots(obj.data):
        faces = {materials.face_key(face): face for face in item.solid.face_names}
        painted = {faces.get(key, f"#{key}"): names[min(slot, len(names) - 1)] for key, slot in slots.items()}
        item.face_materials = {face: name for face, name in painted.items() if name != item.material}


def _lost_from(standing: Standing, item: Item) -> list[str]:
    obj = standing.object
    lost = {
        "modifiers": obj.modifiers,
        "constraints": obj.constraints,
        "animation": obj.animation_data and (obj.animation_data.action or obj.animation_data.drivers),
        "parent": obj.parent and not item.parent,
        "cutter's display settings": standing.is_cutter,
        "data": obj.data and not item.block,
    }
    return [what for what, present in lost.items() if present]


def _add_looks(level: Level, items: dict[bpy.types.Object, Item]) -> None:
    used = {name for item in items.values() for name in (item.material, *item.face_materials.values())}
    for material in {slot.material for obj in items for slot in obj.material_slots} - {None}:
        if (name := palette.material_name(material)) in used:
            level.looks[name] = palette.look_of(material)
            if palette.is_more_than_its_look(material):
                level.textured.append(name)


def _share_solids(items: dict[bpy.types.Object, Item]) -> None:
    """The first by name has the solid, so that the order of the objects makes no difference."""
    owners: dict[bpy.types.Mesh, Item] = {}
    for obj, item in sorted(items.items(), key=lambda pair: pair[1].name):
        owner = owners.setdefault(obj.data, item) if item.block else item
        if owner is not item and (owner.material, owner.face_materials) == (item.material, item.face_materials):
            item.twin = owner


def _collections(items: dict[bpy.types.Object, Item], root: bpy.types.Collection) -> list[Collection]:
    """Those that hold an item or nothing at all, and those above them. One that is in two places is in the first."""
    found: dict[bpy.types.Collection, Collection] = {}
    needed: set[Collection | None] = set()
    pending: list[tuple[bpy.types.Collection, Collection | None]] = [(each, None) for each in root.children]
    for collection, parent in pending:
        if collection in found:
            continue
        group = found[collection] = Collection(collection.name_full, parent, properties.of(collection))
        members = [items[obj] for obj in collection.objects if obj in items]
        for item in members:
            item.groups += (group,)
        if members or not (collection.objects or collection.children):
            needed.add(group)
        pending += [(child, group) for child in collection.children]
    for group in reversed(found.values()):
        if group in needed:
            needed.add(group.parent)
    return [group for group in found.values() if group in needed]
