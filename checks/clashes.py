"""What is wrong between blocks: DUPLICATE and BLOCKED_OPENING."""

from collections.abc import Collection, Iterator
from contextlib import suppress

import bpy
import numpy as np

from ..model.errors import SetoutError
from ..model.geometry.tolerances import UNSEEN
from ..model.level import clashes
from ..scene.snapshot import boxes
from ..scene.store import blocks, roles
from ..scene.transform import placements
from . import problems
from .problems import Problem


def of_objects(objects: Collection[bpy.types.Object]) -> Iterator[Problem]:
    return filter(None, search(objects))


def search(objects: Collection[bpy.types.Object]) -> Iterator[Problem | None]:
    """The problems of these objects, whichever of the scene's blocks is in their way. None is a place to pause."""
    asked, metre = set(objects), problems.metre()
    everything, lows, highs = boxes.of_view_layer()
    rows, have_openings = [], []
    for row in np.flatnonzero(np.isfinite(highs - lows).all(axis=1)).tolist():
        if study := _study(obj := everything[row]):
            rows.append(row)
            have_openings.append(obj in asked and bool(study.block.features and study.figure.passages))
        yield None
    if not rows:
        return

    found, placed = [], []
    crowd = [
        everything[rows[index]] for index in clashes.crowded(lows[rows], highs[rows], np.array(have_openings), metre)
    ]
    # Of two in one place the later is the duplicate, so those that were not asked about come first.
    for obj in sorted(crowd, key=asked.__contains__):
        if block := _placed(obj):
            found.append(obj)
            placed.append(block)
        yield None

    obstacles = []
    for index, first in enumerate(clashes.originals(placed, metre)):
        obj, original = found[index], found[first]
        # An invisible collider may well lie on the block that it stands in for.
        is_copy = index != first and roles.read(obj) == roles.read(original)
        if not is_copy and roles.read(obj) in roles.SOLID:
            obstacles.append(index)
        message = f"'{obj.name}' is in the same place as '{original.name}'"
        yield Problem(obj, "DUPLICATE", message) if is_copy and obj in asked else None

    owners = [index for index, obj in enumerate(found) if obj in asked]
    for sealed in clashes.sealed(placed, owners, obstacles):
        yield sealed and _blocked(found[sealed.block], sealed.feature, [found[index] for index in sealed.by])


def _study(obj: bpy.types.Object) -> problems.Study | None:
    """None for what is hidden, such as another version of a wing."""
    with suppress(SetoutError):
        if blocks.has_record(obj) and obj.visible_get():
            return problems.study(obj)
    return None


def _placed(obj: bpy.types.Object) -> clashes.Placed | None:
    """None for a block that its record does not describe, or that is scaled to nothing."""
    placement = placements.shown(obj)
    if (
        any(modifier.type == "BOOLEAN" for modifier in obj.modifiers)
        or not abs(np.linalg.det(placement.linear)) > UNSEEN**3
    ):
        return None
    try:
        block, study = blocks.read_intact(obj), problems.study(obj)
        # They differ after Apply Scale or Apply Rotation, until the record has caught up.
        figure = study.figure if block == study.block else clashes.figure_of(block, problems.metre())
    except SetoutError:
        return None
    return clashes.placed(figure, placement)


def _blocked(obj: bpy.types.Object, feature: int, by: list[bpy.types.Object]) -> Problem:
    names = " and ".join(f"'{other.name}'" for other in by[:2]) + (" among others" if len(by) > 2 else "")
    return Problem(obj, "BLOCKED_OPENING", f"{problems.feature_name(obj, feature)} is sealed by {names}", feature)
