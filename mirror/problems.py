"""What is wrong with each object, taken alone. Nothing is changed, and a bad record is a finding, not a refusal."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import bpy
import numpy as np

from ..model.errors import SetoutError
from ..model.lengths import format_length
from ..model.level import clashes
from ..model.solids import build
from ..model.solids.replay import build_first
from . import blocks, origins, placements, store, units

_MILLIMETRE = 0.001
_MOST_STUDIES = 50_000


@dataclass(frozen=True)
class Problem:
    """`kind` tells a program what is wrong, as "SKIPPED_FEATURE" does. `message` tells a person, naming the object."""

    object: bpy.types.Object
    kind: str
    message: str
    # The id of the feature at fault, if one is.
    feature: int | None = None


class Study(NamedTuple):
    """What a replay of a block's features shows."""

    skipped: Mapping[int, str]
    figure: clashes.Figure


# The replay's own cache holds whole solids, and so only a small part of a large level.
_studies: dict[tuple[str, float], Study] = {}


def of_objects(objects: Iterable[bpy.types.Object]) -> Iterator[Problem]:
    for obj in objects:
        yield from of_record(obj)
        yield from of_place(obj)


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
    if not blocks.has_record(obj) or obj.data.is_editmode or not blocks.read(obj).features:
        return
    try:
        found = study(obj)
    except SetoutError as failure:
        yield Problem(obj, failure.reason.name, f"'{obj.name}' cannot be checked. {failure}")
        return
    for id, why in found.skipped.items():
        yield Problem(obj, "SKIPPED_FEATURE", f"{feature_name(obj, id)} is skipped. {why}", id)


def feature_name(obj: bpy.types.Object, id: int) -> str:
    block = blocks.read(obj)
    return f"{block.features[block.index_of(id)].kind.title()} {id} of '{obj.name}'"


def study(obj: bpy.types.Object) -> Study:
    """For a block whose record can be read."""
    if (key := _study_key(obj)) not in _studies:
        if len(_studies) >= _MOST_STUDIES:
            forget_studies()
        block = blocks.read(obj)
        _studies[key] = Study(build(block).problems, clashes.figure_of(block, key[1]))
    return _studies[key]


def replaying(obj: bpy.types.Object) -> Iterator[None]:
    """Does the slow part of `study` one feature at a time, for a caller that must be able to pause."""
    with suppress(SetoutError):
        block = blocks.read(obj)
        if block.features and _study_key(obj) not in _studies:
            for count in range(len(block.features)):
                build_first(block, count + 1)
                yield


def forget_studies() -> None:
    _studies.clear()


def _study_key(obj: bpy.types.Object) -> tuple[str, float]:
    return obj.data[store.KEY]["block"], 1 / units.of_scene(bpy.context.scene).metres_per_unit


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
