"""The one snapshot of what stands in the level, brought up to date from what has changed."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable

import bpy
import numpy as np

from ...model.level.clearance import Obstacle, is_closed
from ...model.level.extents import Extents
from ...model.level.parts import owner_of
from ..origin import origins
from ..store import identity, markers, meshes, units
from ..transform.instancing import WITHOUT_EXTENT
from . import changes, choice, collision, scan, standing
from .contents import Claims
from .copies import Copies
from .standing import Standing

_MOST_VERSIONS = 256


class Snapshot:
    """Boxes are kept for all objects. The rest is read when first asked for, and kept until the object changes."""

    def __init__(self, setting: object) -> None:
        scene = bpy.context.scene
        self.setting, self.version = setting, 0
        self.metre = 1 / units.of_scene(scene).metres_per_unit
        self.extents: Extents
        self.copies = Copies()
        self.instances: list[scan.Instance] = []
        # All of the scene's objects, those of excluded collections too; and those that are not shown.
        self.ids: set[int] = set()
        self.hidden: set[int] = set()
        # How many that are shown Blender does not draw, such as instancers.
        self._shown_undrawn = 0
        self.markers: dict[int, str] = {}
        self.armatures: set[int] = set()
        self._scan: scan.Scan | None = None
        self._kinds: dict[int, str] = {}
        # Those whose looks Blender computes from other objects, and those that have instances or are instanced.
        self._derived: set[int] = set()
        self._instancing: set[int] = set()
        self._standings: dict[int, Standing] = {}
        self._descendants: dict[object, set[int]] = defaultdict(set)
        self._obstacles: dict[int, list[Obstacle]] = {}
        # For each copy, those of its parts that have been read.
        self._read_parts: dict[int, list[int]] = defaultdict(list)
        self._log: deque[set[int]] = deque(maxlen=_MOST_VERSIONS)

    def changed_since(self, version: int) -> set[int] | None:
        """The objects that have changed, come or gone. None if that is no longer known."""
        behind = self.version - version
        return set().union(*list(self._log)[len(self._log) - behind :]) if behind <= len(self._log) else None

    def standings(self, ids: Iterable[int]) -> list[Standing]:
        """Of objects, and of the parts of copies."""
        wanted = list(ids)
        owners = dict.fromkeys(owner_of(id) for id in wanted if id not in self._standings)
        if unread := [obj for id in owners if id not in self._standings and (obj := identity.find(id))]:
            for each in standing.read(unread):
                self._standings[each.member.serial] = each
                for ancestor in each.member.ancestors:
                    self._descendants[ancestor].add(each.member.serial)
        for id in wanted if owners else ():
            if id not in self._standings and (leaf := self.copies.leaf(id)):
                self._standings[id] = leaf.shown_by(self._standings[owner_of(id)])
                self._read_parts[owner_of(id)].append(id)
        return [self._standings[id] for id in wanted if id in self._standings]

    def with_parts(self, ids: Iterable[int]) -> list[int]:
        return [each for id in ids for each in (id, *self.copies.parts(id))]

    def is_only_parts(self, id: int) -> bool:
        """Whether it is a copy whose parts are all that it shows."""
        return self.copies.contents(id) is not None and id not in self._instancing

    def of(self, objects: Iterable[bpy.types.Object]) -> list[Standing]:
        return self.standings(map(identity.of, objects))

    def counting(self) -> list[Standing]:
        return [each for each in self.standings(sorted(self.ids)) if each.counts]

    def marked(self, kind: str) -> list[Standing]:
        """The Starts or the Goals that are shown, by name."""
        own = (id for id, its_kind in self.markers.items() if its_kind == kind)
        found = self.standings((*own, *self.copies.marked(kind)))
        return sorted(
            (each for each in found if each.counts), key=lambda each: (each.object.name_full, each.member.name)
        )

    def obstacles(self, standings: Collection[Standing]) -> list[list[Obstacle]]:
        """What each one collides as, with its parts and instances. It is what an export would give."""
        unread = [each for each in standings if each.member.serial not in self._obstacles]
        simple = {each.member.serial: self._plainly(each) for each in unread}
        others = self.standings({owner_of(id) for id, own in simple.items() if own is None})
        found = collision.in_world(others, whole=True) if others else {}
        for each in unread:
            own, key = simple[each.member.serial], each.member.serial if each.inner else each.object
            if own is None:
                own = [Obstacle(*part[:2], is_closed(*part[:2])) for part in found.get(key, ())]
            self._obstacles[each.member.serial] = own
        return [self._obstacles[each.member.serial] for each in standings]

    def _plainly(self, one: Standing) -> list[Obstacle] | None:
        if not self.is_only_parts(one.member.serial):
            return collision.of_plain_block(one, self.metre)
        parts = self.standings(self.copies.parts(one.member.serial))
        own = [
            collision.of_plain_block(each, self.metre)
            for each in parts
            if each.source.type == "MESH" and not each.is_cutter
        ]
        return None if None in own else [obstacle for each in own for obstacle in each or ()]

    def catch_up(self, depsgraph: bpy.types.Depsgraph, heard: changes.Changes) -> None:
        old, new, changed = self._scan, scan.take(depsgraph), heard.ids
        self._scan = new
        is_rearranged = old is None or not np.array_equal(old.ids, new.ids)
        if old is not None:
            changed |= _differing(old, new, is_rearranged)
        ids = self.ids
        if is_rearranged or heard.missed or new.in_scene != len(ids):
            ids = set(meshes.values(bpy.context.scene.objects, "session_uid", np.int32).tolist())
        come_or_gone = set() if ids is self.ids else ids ^ self.ids
        hidden = self._hidden_of(ids, come_or_gone, new.drawn)
        changed |= come_or_gone | (hidden ^ self.hidden)
        self.ids, self.hidden = ids, hidden
        recounted = old is None or old.instances != new.instances
        changed = self._with_dependents(changed, heard.missed)
        if copies := self.copies.catch_up(changed):
            changed, is_rearranged = changed | copies, True
        if not (changed or heard.missed or recounted):
            return
        if recounted or heard.missed or not changed.isdisjoint(self._instancing):
            self.instances = self._other_instances(depsgraph, new.instances)
            instancing = {id for each in self.instances for id in (each.owner, each.source)}
            is_rearranged |= bool(instancing or self._instancing)
            changed |= instancing | self._instancing
            self._instancing = instancing
        for id in changed:
            for each in (id, *self._read_parts.pop(id, ())):
                self._standings.pop(each, None)
                self._obstacles.pop(each, None)
        self._place(new, changed, is_rearranged)
        if old is not None and changed:
            self.version += 1
            self._log.append(changed)

    def _hidden_of(self, ids: set[int], come_or_gone: set[int], drawn: int) -> set[int]:
        """Blender cannot tell in bulk. If the count of what it draws adds up, no other object has been hidden."""
        hidden = choice.hidden(id for id in self.hidden | come_or_gone if id in ids)
        if len(ids) - len(hidden) - drawn != self._shown_undrawn:
            hidden = choice.hidden(ids)
            self._shown_undrawn = len(ids) - len(hidden) - drawn
        return hidden

    def _other_instances(self, depsgraph: bpy.types.Depsgraph, count: int) -> list[scan.Instance]:
        """Looking at each takes long, and there is no need if the copies account for them all."""
        if count == self.copies.count(self.hidden):
            return []
        claims, contents = Claims(), self.copies.contents
        return scan.instances(depsgraph, lambda each: claims.is_part(each, contents(each.parent.original.session_uid)))

    def _with_dependents(self, changed: set[int], missed: bool) -> set[int]:
        was_derived = not changed.isdisjoint(self._derived)
        for id in changed:
            self._sort(id, identity.find(id) if id in self.ids else None)
        if missed or was_derived or not changed.isdisjoint(self._derived):
            changed = changed | self._derived
        return changed.union(*(self._descendants.pop(id, ()) for id in changed))

    def _sort(self, id: int, obj: bpy.types.Object | None) -> None:
        self._kinds[id] = kind = obj.type if obj else ""
        (self.armatures.add if kind == "ARMATURE" else self.armatures.discard)(id)
        (self._derived.add if obj and choice.depends_on_others(obj) else self._derived.discard)(id)
        self.copies.note(id, obj)
        self.markers.pop(id, None)
        if kind == "EMPTY" and (marker := markers.kind_of(obj)):
            self.markers[id] = marker

    def _place(self, found: scan.Scan, changed: set[int], is_rearranged: bool) -> None:
        if is_rearranged:
            rows = np.arange(len(found.ids))
        else:
            entries = np.concatenate([np.empty(0, int), *map(self.extents.entries_of, changed)])
            rows = entries[entries < len(found.ids)]
        ids, matrices, bounds = found.ids[rows], found.matrices[rows].transpose(0, 2, 1), found.bounds[rows]
        kinds = np.array([self._kinds.get(id, "") for id in ids.tolist()], dtype=str)
        bounds[np.isin(kinds, WITHOUT_EXTENT)] = 0
        has_surface = (kinds == "MESH") & (bounds[:, 0] != bounds[:, 1]).any(axis=1)
        if not is_rearranged:
            self.extents.move(rows, matrices, bounds[:, 0], bounds[:, 1], has_surface)
            return
        if parts := list(self.copies.entries(found, self.hidden)):
            own = (ids, matrices, bounds, has_surface)
            ids, matrices, bounds, has_surface = map(np.concatenate, zip(own, *parts, strict=True))
        if self.instances:
            owners, _, more_matrices, _, more_bounds = zip(*self.instances, strict=True)
            ids, matrices = np.concatenate((ids, owners)), np.concatenate((matrices, more_matrices))
            bounds, has_surface = np.concatenate((bounds, more_bounds)), np.append(has_surface, [True] * len(owners))
        origin = origins.of_scene(bpy.context.scene).position
        self.extents = Extents(origin, ids, matrices, bounds[:, 0], bounds[:, 1], has_surface)


def _differing(old: scan.Scan, new: scan.Scan, is_rearranged: bool) -> set[int]:
    if is_rearranged:
        _, was, now = np.intersect1d(old.ids, new.ids, assume_unique=True, return_indices=True)
        come_or_gone = set(np.setxor1d(old.ids, new.ids, assume_unique=True).tolist())
        old, new = (
            each._replace(ids=each.ids[rows], matrices=each.matrices[rows], bounds=each.bounds[rows])
            for each, rows in ((old, was), (new, now))
        )
        return come_or_gone | _differing(old, new, False)
    return set(new.ids[new.differing(old)].tolist()) if len(new.ids) else set()


_current: Snapshot | None = None


def current(*, afresh: bool = False) -> Snapshot:
    """`afresh` is for a script's question about the whole level: Blender tells nobody when a script sets a property."""
    global _current
    depsgraph, scene = bpy.context.evaluated_depsgraph_get(), bpy.context.scene
    heard = changes.taken()
    setting = (
        scene.session_uid,
        bpy.context.view_layer.as_pointer(),
        origins.of_scene(scene).position,
        units.of_scene(scene),
    )
    snapshot, _current = _current, None
    if snapshot is None or afresh or heard.everything or snapshot.setting != setting:
        snapshot = Snapshot(setting)
    snapshot.catch_up(depsgraph, heard)
    _current = snapshot
    return snapshot


def forget() -> None:
    """For undo and loading, after which Blender's objects are other ones."""
    global _current
    _current = None
    changes.note_everything()
