"""Objects that find themselves under another origin. Those that stood together go to their true places together, or
all stay where Blender has put them.

An ordinary object has no record to say where it is from, so it is known by the company that it came in.
"""

from collections.abc import Iterable
from itertools import count

import bpy
import numpy as np

from ...model.records import ObjectRecord
from ...model.vectors import ZERO, Vec3
from .. import store
from ..edit import guards
from ..transform import keyframes, placements, transforms
from . import origins, recentring

Strangers = dict[bpy.types.Object, ObjectRecord]

_WITH_THE_FILE = 0
# The update in which each object was first listed. Undo can bring back a state from before its repair.
_batches: dict[int, int] = {}
_updates = count(1)


def start_on_file() -> None:
    _batches.clear()
    _batches.update((obj.session_uid, _WITH_THE_FILE) for obj in bpy.data.objects)


def notice(objects: Iterable[bpy.types.Object]) -> None:
    batch = next(_updates)
    for obj in objects:
        _batches.setdefault(obj.session_uid, batch)


def is_known(obj: bpy.types.Object) -> bool:
    return obj.session_uid in _batches


def welcome(strangers: Strangers, scene: bpy.types.Scene) -> None:
    """`strangers` are mirrored against another origin than the scene's. Each is a root, or has no recorded ancestor."""
    origin = origins.of_scene(scene)
    # Make Instances Real copies the records of a kit that is in no scene, and shares its data.
    in_kits = {(obj.data, store.readable_record(obj)) for obj in origins.in_no_scene()}
    parties: dict[tuple[int | None, Vec3], Strangers] = {}
    for obj, record in strangers.items():
        parties.setdefault((_batches.get(obj.session_uid), record.origin), {})[obj] = record
    for (batch, home), party in parties.items():
        roots = {placements.lineage(obj)[-1] for obj in party}
        # What came with the file was last seen where Blender shows it, by someone without Setout.
        if batch != _WITH_THE_FILE and any(
            (obj.data, record) not in in_kits and _has_true_place(obj, record, origin) for obj, record in party.items()
        ):
            _mirror(roots | _company(set(party), batch, scene), home, origin.position)
        else:
            _mirror({obj for obj in party if not obj.parent}, home, origin.position, staying=True)
        for obj in party:
            if obj.parent:
                obj[store.KEY]["origin"] = origin.position


def follow_gis(scene: bpy.types.Scene) -> None:
    """Stores an origin that BlenderGIS has set or moved. It shifts the objects itself, except at its first import."""
    origin = origins.of_scene(scene)
    if origins.is_stored(scene, origin) or origin.problem or guards.is_linked(scene):
        return
    if origin.position != origin.stored:
        local = [obj for obj in scene.objects if not guards.is_linked(obj)]
        records = {obj: record for obj in local if (record := store.readable_record(obj))}
        left_behind = {
            obj
            for obj, record in records.items()
            if not obj.parent and record.origin == origin.stored and placements.keeps_true_place(obj, record, origin)
        }
        if left_behind:
            # What the import has just made has not been listed yet.
            older = (obj for obj in local if is_known(obj) and store.KEY not in obj)
            left_behind |= {obj for obj in older if not obj.parent}
            _mirror(left_behind, origin.stored, origin.position)
            recentring.shift_instance_offsets(left_behind, origin.stored, origin.position)
        reader = placements.Reader(origin)
        for obj, placement in [(obj, reader.read(obj)) for obj in records]:
            if transforms.is_storable(placement):
                transforms.write(obj, placement, origin.position)
        recentring.leave_views(scene)
    origins.write(scene, origin.position, origin.crs, origin.record.placed)


def prepare_to_leave() -> None:
    """Lets an ordinary object that is appended on its own find its true place, as the blocks around it would."""
    for scene in bpy.data.scenes:
        if origins.of_scene(scene).position != ZERO and any(store.KEY in obj for obj in scene.objects):
            recentring.remember_origin(scene.objects)


def _has_true_place(obj: bpy.types.Object, record: ObjectRecord, origin: origins.Origin) -> bool:
    if record.parent is None:
        return placements.keeps_true_place(obj, record, origin)
    return placements.is_georeferenced(record.parent.world.translation, record.origin, origin.position)


def _company(party: set[bpy.types.Object], batch: int | None, scene: bpy.types.Scene) -> set[bpy.types.Object]:
    """The ordinary roots of the same append, and not those that a script has made before the same update.

    Blender notes the file on appended data, though not on objects, and numbers one append's objects in a row.
    """
    came = {obj.session_uid: obj for obj in scene.objects if _batches.get(obj.session_uid) == batch}
    files = {_source(obj) for obj in party} - {None}
    sure = [uid for uid, obj in came.items() if obj in party or _source(obj) in files]
    first, last = min(sure, default=0), max(sure, default=0)
    while first - 1 in came:
        first -= 1
    while last + 1 in came:
        last += 1
    return {obj for uid, obj in came.items() if first <= uid <= last and not obj.parent and store.KEY not in obj}


def _source(obj: bpy.types.Object) -> str | None:
    reference = obj.data and obj.data.library_weak_reference
    return reference.filepath if reference else None


def _mirror(roots: set[bpy.types.Object], home: Vec3, origin: Vec3, *, staying: bool = False) -> None:
    """Mirrors roots against `origin`: at the true places that they have from `home`, or else where they are seen."""
    reader = placements.Reader(origins.Origin(home))
    for obj in roots:
        if guards.is_linked(obj):
            continue
        placement, animated = reader.read(obj), keyframes.animates_location(obj)
        if staying or animated:
            placement = recentring.carried(obj, placement, home, origin)
        if transforms.is_storable(placement) and (store.KEY not in obj or store.readable_record(obj)):
            transforms.write(obj, placement, origin)
            if animated and not staying:
                obj.delta_location = np.subtract(home, origin) + obj.delta_location
