"""The doors, windows and holes of one block."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ..errors import SetoutError
from ..geometry.tolerances import NOTICEABLE
from ..solids import Block, Face, Feature, Opening, Solid, build, limits
from ..solids.cutouts import HOLE, KINDS, Cutout
from ..solids.features.drift import distance_to
from ..solids.replay import build_first
from ..vectors import Array


def features_on_solids(block: Block) -> Iterator[tuple[Feature, Solid]]:
    """A run of holes shares the solid before the first. Building the ones between would take a boolean each."""
    solid = None
    for index, feature in enumerate(block.features):
        if solid is not None and feature.lone_cut(solid):
            yield feature, solid
            continue
        solid = build_first(block, index).solid
        yield feature, solid
        if not feature.lone_cut(solid):
            solid = None


def cutouts_of(block: Block, metre: float) -> list[Cutout]:
    """A feature's have its id, their place in its row and the length of that for a key."""
    found, skipped = block.shape.cutouts(metre), build(block).problems if block.features else {}
    if found and block.features:
        found = [each for each in found if _is_left(each, build(block).solid)]
    for feature, before in features_on_solids(block):
        if isinstance(feature, Opening) and not feature.muted and feature.id not in skipped:
            with suppress(SetoutError):
                found += of_opening(feature, before, metre)
    return found


def _is_left(cutout: Cutout, solid: Solid) -> bool:
    """A split or a carve may have taken it away, wall and all."""
    middle = cutout.centre - cutout.axes[2] * cutout.depth / 2
    reach = np.divide((*cutout.size, cutout.depth), 2) + limits.MIN_SIZE
    return bool((np.abs((solid.vertices - middle) @ cutout.axes.T) <= reach).all(axis=1).any())


def of_opening(opening: Opening, before: Solid, metre: float) -> Iterator[Cutout]:
    """A push that comes out on the other side counts."""
    if not opening.goes_through(before) or not (way := opening.having(amount=None).way_through(before)):
        return
    face, noun = opening.face_on(before), opening.noun(before, metre).upper()
    axes, count = np.vstack((face.axes, face.normal)), opening.count
    for copy, box in enumerate(opening.figure.boxes()):
        centre = face.lifted(face.frame[0] + np.mean(box, axis=0))
        sill = _sill(face, centre, opening, way.depth) if abs(face.normal[2]) < NOTICEABLE else 0.0
        kind, key = noun if noun in KINDS else HOLE, (opening.id, copy, count)
        yield Cutout(key, kind, centre, axes, opening.size, way.depth, sill, opening.outline, opening.id)


def _sill(face: Face, centre: Array, opening: Opening, depth: float) -> float:
    solid, margin = face.solid, 2 * limits.MIN_SIZE
    beside = centre + np.outer((margin, -depth - margin), face.normal)
    level = np.flatnonzero((solid.topology.normals[:, 2] > 1 - NOTICEABLE) & (solid.offsets < centre[2]))
    for index in level[np.argsort(-solid.offsets[level])].tolist():
        if any(distance_to(solid.faces[index], point, level=True) == 0 for point in beside):
            return limits.tidy(float(centre[2] - opening.size[1] / 2 - solid.offsets[index]))
    return opening.offset[1]
