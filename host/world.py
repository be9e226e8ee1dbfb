"""The session's `World`, on Blender's data. What it reads is cached until something changes."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import bpy

from ..model.commands import Add, Copy, Remove, SetBlock
from ..model.errors import Reason, SetoutError
from ..model.frames import Frame
from ..model.lengths import Units
from ..model.level.members import Member
from ..model.level.parts import is_part, owner_of
from ..model.solids import Block, Storey
from ..model.vectors import Array, Vec3, vec3
from ..model.walk import Player
from ..scene import store
from ..scene.edit import buildings, commands, previews, stacking
from ..scene.edit.journal import Journal
from ..scene.origin import origins
from ..scene.snapshot import level, members
from ..scene.snapshot.standing import Standing
from ..scene.store import blocks, grid_material, groups, identity, locks, markers, roles, units
from ..scene.sync import selection
from ..session.pick_index import PickIndex
from ..session.view import View
from ..session.world import Change
from . import links, pick_reader, sections, views

_Value = TypeVar("_Value")


class BlenderWorld:
    def __init__(self) -> None:
        # Raised whenever anything that was read may be stale.
        self._generation = 0
        self._read_at: tuple[int, int] = (0, 0)
        self._cache: dict[Any, Any] = {}
        self._pick_index: tuple[object, PickIndex] | None = None

    def invalidate(self) -> None:
        self._generation += 1
        self._cache = {}

    @property
    def generation(self) -> int:
        self._fresh()
        return self._generation

    @property
    def units(self) -> Units:
        return units.of_scene(bpy.context.scene)

    @property
    def origin(self) -> Vec3:
        return origins.of_scene(bpy.context.scene).position

    @property
    def cursor(self) -> Vec3:
        return vec3(a + b for a, b in zip(self.origin, bpy.context.scene.cursor.location, strict=True))

    @property
    def player(self) -> Player:
        return markers.player(bpy.context.scene)

    @property
    def playing(self) -> bool:
        return any(window.screen.is_animation_playing for window in bpy.context.window_manager.windows)

    @property
    def is_in_group(self) -> bool:
        return self.inside() is not None

    def subject(self, id: int) -> Member | None:
        cache = self._fresh()
        if id not in cache and is_part(id):
            cache[id] = next(map(_part, self._level().standings([id])), None)
        elif id not in cache:
            obj = identity.find(id)
            cache[id] = None if obj is None else members.as_it_is(obj)
        subject: Member | None = cache[id]
        return subject

    def members(self, ids: Iterable[int], *, parts: bool = False) -> list[Member]:
        cache, wanted = self._fresh(), [id for id in ids if parts or not is_part(id)]
        if inner := list(filter(is_part, wanted)):
            cache |= {("member", each.member.id): each.member for each in self._level().standings(inner)}
        unread = self.objects(id for id in wanted if ("member", id) not in cache and not is_part(id))
        cache |= {("member", member.id): member for member in members.read(unread, identity.of)}
        return [cache["member", id] for id in wanted if ("member", id) in cache]

    def primary(self) -> Member | None:
        obj = selection.primary()
        return self.subject(identity.of(obj)) if obj is not None and obj.mode == "OBJECT" else None

    def selected(self) -> frozenset[int]:
        cache = self._fresh()
        if "selected" not in cache:
            cache["selected"] = selection.read().selected
        selected: frozenset[int] = cache["selected"]
        return selected

    def out_of_reach(self) -> Sequence[Member]:
        ids = [id for id in self.selected() if self.is_locked(id)]
        active = bpy.context.view_layer.objects.active
        if active is not None and not active.visible_get():
            ids.append(identity.of(active))
        return [subject for id in dict.fromkeys(ids) if (subject := self.subject(id))]

    def pick_index(self) -> PickIndex:
        self._level()
        cache = self._fresh()
        if self._pick_index is None or self._pick_index[0] != cache["level"]:
            self._pick_index = cache["level"], pick_reader.index_of(cache["level"][0])
        return self._pick_index[1]

    def wire(self, id: int) -> tuple[Array, Array]:
        cache = self._fresh()
        if ("wire", id) not in cache:
            cache["wire", id] = pick_reader.read_wire(
                pick_reader.source_of(self._level(), id) if is_part(id) else _existing(id)
            )
        wire: tuple[Array, Array] = cache["wire", id]
        return wire

    def cut_section(self, view: View, height: float) -> None:
        if found := views.find(view.id):
            sections.cut(found[0], found[1], height)

    def is_visible(self, id: int, view: View) -> bool:
        obj, space = identity.find(id), views.space_of(view.id)
        return obj is not None and bool(obj.visible_get(viewport=space) if space else obj.visible_get())

    def can_select(self, id: int, view: View) -> bool:
        cache = self._fresh()
        if "selectable" not in cache:
            cache["selectable"] = _in_selectable_collections()
        obj = identity.find(id)
        if obj is None or obj.hide_select or self.is_outside(id) or not self.is_visible(id, view):
            return False
        space = views.space_of(view.id)
        if space and not getattr(space, f"show_object_select_{_FILTER_NAMES.get(obj.type, obj.type.lower())}", True):
            return False
        return cache["selectable"] is None or owner_of(id) in cache["selectable"]

    def is_outside(self, id: int) -> bool:
        inside, id = self.inside(), owner_of(id)
        return inside is not None and id not in inside and id not in self.selected()

    def inside(self) -> set[int] | None:
        """What is in the open group."""
        return self._kept("inside", groups.within_reach)

    def edited_link(self) -> links.Link | None:
        return self._kept("edited", links.being_edited)

    def link(self) -> links.Link | None:
        return self._kept("link", lambda: links.of(selection.primary()))

    def linked_boxes(self) -> Array:
        return self._kept("boxes", lambda: links.boxes(self.link() or self.edited_link()))

    def is_hidden(self, id: int) -> bool:
        obj = identity.find(id)
        return obj is None or not obj.visible_get()

    def is_locked(self, id: int) -> bool:
        obj = identity.find(id)
        return obj is not None and locks.is_locked(obj)

    def select(self, ids: Collection[int], active: int | None) -> None:
        # Before the change as well as after it, because listeners read the world as soon as it is made.
        self.invalidate()
        selection.replace(self.objects(ids), None if active is None else identity.find(active))
        self.invalidate()

    def apply(self, changes: Iterable[Change], *, yielding: bool = False, journal: Any = None) -> list[int]:
        asked = [(id if is_part(id) else _existing(id), command) for id, command in changes]
        made = commands.apply(asked, yielding=yielding, journal=journal)
        return self.show_in_local_view(made) if made else []

    def journal(self) -> Journal:
        return Journal()

    def open_preview(self, id: int) -> previews.MeshPreview:
        return previews.MeshPreview(_existing(id))

    def add(self, name: str, block: Block, frame: Frame) -> int:
        made = commands.apply([(None, Add(name, block, frame))])
        roles.give_defaults(made)
        commands.paint_base(made[0], grid_material.get_or_make())
        views.show_textures()
        return self.show_in_local_view(made)[0]

    def add_storey_on(self, lower: int, shape: Storey) -> int:
        return self.show_in_local_view([buildings.add_on(_existing(lower), shape, buildings.next_name())])[0]

    def join_storeys(self, id: int, block: Block, others: Sequence[int]) -> None:
        buildings.absorb(_existing(id), block, self.objects(others))
        self.invalidate()

    def duplicate(self, ids: Sequence[int]) -> list[int]:
        return self.apply((id, Copy()) for id in ids)

    def join_buildings(self, copies: Iterable[int]) -> None:
        """For copies that have been moved into place. Their stairs and wells are fitted."""
        joined = stacking.join_buildings(self.objects(copies))
        commands.apply([(obj, SetBlock(blocks.read(obj))) for obj in joined])
        self.invalidate()

    def remove(self, ids: Sequence[int]) -> None:
        commands.apply((obj, Remove()) for obj in self.objects(ids))
        self.invalidate()

    def objects(self, ids: Iterable[int]) -> list[bpy.types.Object]:
        return [obj for id in ids if (obj := identity.find(id)) is not None]

    def show_in_local_view(self, objects: list[bpy.types.Object]) -> list[int]:
        space = bpy.context.space_data
        if space and space.type == "VIEW_3D" and space.local_view:
            bpy.context.view_layer.update()
            for obj in objects:
                obj.local_view_set(space, True)
        return [identity.of(obj) for obj in objects]

    def _level(self) -> level.Snapshot:
        cache = self._fresh()
        if "level" not in cache:
            # Catching up may have Blender update the scene, which empties the cache.
            snapshot = level.current()
            self._fresh()["level"] = snapshot, snapshot.version
            return snapshot
        known: level.Snapshot = cache["level"][0]
        return known

    def _kept(self, key: str, read: Callable[[], _Value]) -> _Value:
        cache = self._fresh()
        if key not in cache:
            cache[key] = read()
        value: _Value = cache[key]
        return value

    def _fresh(self) -> dict[Any, Any]:
        now = (store.revision(), bpy.context.view_layer.as_pointer())
        if now != self._read_at:
            self._read_at = now
            self.invalidate()
        return self._cache


# The object types that a viewport's selectability filters spell differently.
_FILTER_NAMES = {"SURFACE": "surf", "GPENCIL": "grease_pencil", "GREASEPENCIL": "grease_pencil"}


def _existing(id: int) -> bpy.types.Object:
    obj = identity.find(id)
    if obj is None:
        raise SetoutError(Reason.BAD_VALUE, "The object has been deleted")
    return obj


def _part(standing: Standing) -> Member:
    """No tool may take hold of it."""
    return replace(standing.member, placement=standing.member.shown, locked=True)


def _in_selectable_collections() -> set[int] | None:
    """The objects in some collection that can be selected from; None if that is all of them."""
    root = bpy.context.scene.collection
    if not any(collection.hide_select for collection in root.children_recursive):
        return None
    open_collections = [root]
    for collection in open_collections:
        open_collections += [child for child in collection.children if not child.hide_select]
    return {obj.session_uid for collection in open_collections for obj in collection.objects}
