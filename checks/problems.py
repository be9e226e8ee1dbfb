"""What is wrong with each object, taken alone. Nothing is changed, and a bad record is a finding, not a refusal."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import bpy
import numpy as np

from ..model.errors import SetoutError
from ..model.lengths import format_length
from ..model.level import clashes
from ..model.level.steps import features_on_solids
from ..model.solids import Block, build
from ..scene import store
from ..scene.origin import origins
from ..scene.snapshot import boxes
from ..scene.store import blocks, units
from ..scene.transform import placements

_MILLIMETRE = 0.001
_SURELY_NEAR_METRES = 4000
_MOST_STUDIES = 50_000


@dataclass(frozen=True)
class Problem:
    """`kind` tells a program what is wrong, as "SKIPPED_FEATURE" does. `message` tells a person, naming the object."""

    object: bpy.types.Object
    kind: str
    message: str
    # The id of the feature at fault, if one is.
    feature: int | None = None


class Study:
    """What a replay of a block's features shows."""

    def __init__(self, block: Block, metre: float) -> None:
        self.block = block
        self.skipped: Mapping[int, str] = {}
        self.marks: Mapping[int, str] = {}
        if block.features:
            built = build(block)
            self.skipped, self.marks, self.figure = built.problems, built.marks, clashes.figure_of(block, metre)

    @cached_property
    def figure(self) -> clashes.Body:
        """Most blocks without features are never asked for it."""
        return clashes.figure_of(self.block)


# The replay's own cache holds whole solids, and so only a small part of a large level.
_studies: dict[tuple[str, float], Study] = {}


def of_objects(objects: Iterable[bpy.types.Object]) -> Iterator[Problem]:
    return filter(None, search(objects))


def search(objects: Iterable[bpy.types.Object]) -> Iterator[Problem | None]:
    """None is a place to pause. The view layer has to be up to date."""
    everything, lows, highs = boxes.of_view_layer()
    near = set(compress(everything, np.maximum(-lows, highs).max(axis=1) < _SURELY_NEAR_METRES * metre()))
    for obj in objects:
        yield from of_record(obj)
        if not (obj in near and obj.visible_get()):
            yield from of_place(obj)
        yield None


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
    if not blocks.has_record(obj) or obj.data.is_editmode:
        return
    try:
        found = study(obj)
    except SetoutError as failure:
        yield Problem(obj, failure.reason.name, f"'{obj.name}' cannot be checked. {failure}")
        return
    for id, why in found.skipped.items():
        yield Problem(obj, "SKIPPED_FEATURE", f"{feature_name(obj, id)} is skipped. {why}", id)
    for id, how in found.marks.items():
        yield Problem(obj, "CHANGED_MEANING", f"{feature_name(obj, id)} has changed. {how}", id)


def feature_name(obj: bpy.types.Object, id: int) -> str:
    block = study(obj).block
    return f"{block.features[block.index_of(id)].kind.title()} {id} of '{obj.name}'"


def study(obj: bpy.types.Object) -> Study:
    """Of the block in the object's record, as it is stored. It raises if that cannot be read or replayed."""
    if (key := _study_key(obj)) not in _studies:
        if len(_studies) >= _MOST_STUDIES:
            forget_studies()
        _studies[key] = Study(blocks.stored(obj.data), metre())
    return _studies[key]


def replaying(objects: Iterable[bpy.types.Object]) -> Iterator[None]:
    """Studies new blocks one feature at a time, for a caller that must be able to pause."""
    for obj in objects:
        if blocks.has_record(obj) and _study_key(obj) not in _studies:
            with suppress(SetoutError):
                yield from (None for _ in features_on_solids(blocks.stored(obj.data)))
                study(obj)
        yield


def forget_studies() -> None:
    _studies.clear()


def _study_key(obj: bpy.types.Object) -> tuple[str, float]:
    record = obj.data[store.KEY]
    return str(record.get("block") if hasattr(record, "keys") else None), bpy.context.scene.unit_settings.scale_length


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
