"""What is wrong with each object, taken alone. Nothing is changed, and a bad record is a finding, not a refusal."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

import bpy
import numpy as np

from ..model.errors import SetoutError
from ..model.lengths import format_length
from ..model.level.places import place_of
from ..model.level.studies import study
from ..model.solids import Block
from ..model.solids.replay import build_first
from ..scene import store
from ..scene.origin import origins
from ..scene.snapshot.level import Snapshot, Standing
from ..scene.store import blocks, units
from ..scene.transform import placements

_MILLIMETRE = 0.001
_SURELY_NEAR_METRES = 4000


@dataclass(frozen=True)
class Problem:
    """`kind` tells a program what is wrong, as "SKIPPED_FEATURE" does. `message` tells a person, naming the object."""

    object: bpy.types.Object
    kind: str
    message: str
    # The id of the feature at fault, if one is.
    feature: int | None = None
    # The `session_uid` of each object that is in its way.
    others: tuple[int, ...] = field(default=(), repr=False, compare=False)


def of(level: Snapshot, one: Standing) -> Iterator[Problem]:
    obj, member = one.source, one.member
    if one.inner:
        found = _of_features(obj, member.block, level.metre) if member.block else of_record(obj)
        yield from (replace(each, object=one.object, feature=None) for each in found)
        return
    if member.block and store.readable_record(obj):
        yield from _of_features(obj, member.block, level.metre)
    else:
        yield from of_record(obj)
    if not (one.is_shown and level.extents.is_within(member.serial, _SURELY_NEAR_METRES * level.metre)):
        yield from of_place(obj)


def metre() -> float:
    return 1 / units.of_scene(bpy.context.scene).metres_per_unit


def refusal(obj: bpy.types.Object) -> SetoutError | None:
    """Why the object's stored data cannot be used as it stands."""
    try:
        store.object_record(obj)
        if blocks.has_record(obj) and not obj.data.is_editmode:
            blocks.read_intact(obj)
    except SetoutError as error:
        return error
    return None


def of_record(obj: bpy.types.Object) -> Iterator[Problem]:
    """DAMAGED_RECORD, NEWER_FORMAT, MESH_EDITED or NO_KERNEL; failing those, what is wrong with its features."""
    if error := refusal(obj):
        yield Problem(obj, error.reason.name, str(error))
        return
    if blocks.has_record(obj) and not obj.data.is_editmode:
        yield from _of_features(obj, blocks.read(obj), metre())


def _of_features(obj: bpy.types.Object, block: Block, metre: float) -> Iterator[Problem]:
    try:
        found = study(block, metre)
    except SetoutError as failure:
        yield Problem(obj, failure.reason.name, f"'{obj.name}' cannot be checked. {failure}")
        return
    for id, why in found.skipped.items():
        yield Problem(obj, "SKIPPED_FEATURE", f"{feature_name(obj, id)} is skipped. {why}", id)
    for id, how in found.marks.items():
        yield Problem(obj, "CHANGED_MEANING", f"{feature_name(obj, id)} has changed. {how}", id)


def feature_name(obj: bpy.types.Object, id: int, noun: str | None = None) -> str:
    """By its place, as its row is, or by its measures if its face is gone."""
    block = blocks.read(obj)
    feature = block.features[block.index_of(id)]
    with suppress(SetoutError):
        solid = build_first(block, block.index_of(id)).solid
        if face := feature.face_on(solid):
            place = place_of(face, np.nan_to_num(placements.shown(obj).linear, posinf=0, neginf=0))
            return f"The {(noun or feature.noun(solid, metre())).lower()} in the {place} of '{obj.name}'"
    return f"{feature.called} in '{obj.name}'"


def of_place(obj: bpy.types.Object) -> Iterator[Problem]:
    if step := coarseness(obj):
        shown = format_length(step, units.of_scene(bpy.context.scene), 4)
        message = f"'{obj.name}' is so far from the working origin that it is drawn and exported in steps of {shown}"
        yield Problem(obj, "FAR_FROM_ORIGIN", message)


def coarseness(obj: bpy.types.Object) -> float | None:
    """The size of float32's steps where the object is, if they are too large to show a millimetre."""
    scene = bpy.context.scene
    placement = placements.shown(obj)
    # An outline typed in map coordinates is far away although its object is not.
    corners = np.array(obj.bound_box if obj.type == "MESH" else [(0, 0, 0)]) @ placement.linear.T
    distance = np.abs(corners + np.subtract(placement.position, origins.of_scene(scene).position)).max()
    step = float(np.spacing(np.float32(distance)))
    return step if step * units.of_scene(scene).metres_per_unit > _MILLIMETRE else None
