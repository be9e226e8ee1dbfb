"""Buildings' outlines on a map, in metres: mending those that touch themselves, and finding the parts in each."""

from collections.abc import Sequence

import numpy as np

from ...model.geometry.arrays import encloses, overlapping_boxes, signed_area
from ...model.solids.kernel import manifold
from ...model.vectors import Array

# An outline, then its courtyards.
Polygon = list[Array]
# A fifth of a millimetre opens a gap that no edit takes for a touch.
_PARTING = 2e-4
# Of an area: more than rounded coordinates account for.
_LEAST_SHARE = 0.005


def parted(polygon: Polygon) -> list[Polygon]:
    """Where rings touch, a solid would have no thickness, so a gap is opened. Nothing, if they really cross."""
    loops = _wound(polygon)
    rings = manifold.shrink(loops, _PARTING, _PARTING / 10)
    area = sum(map(signed_area, loops))
    if area <= 0 or abs(sum(map(signed_area, rings)) - area) > _LEAST_SHARE * area:
        return []
    found = [[ring] for ring in sorted(rings, key=signed_area) if signed_area(ring) > _LEAST_SHARE**2 * area]
    for hole in (ring for ring in rings if signed_area(ring) < 0):
        next((each for each in found if encloses(each[0], hole[0])), []).append(hole)
    return found


def holding(outlines: Sequence[Polygon], parts: Sequence[Polygon]) -> dict[int, list[int]]:
    """For each outline that holds any, the parts that lie mostly inside it."""
    found: dict[int, list[int]] = {}
    if outlines and parts:
        pairs = np.column_stack(overlapping_boxes(*_boxes(outlines), *_boxes(parts)))
        for outline, part in np.unique(pairs, axis=0).tolist():
            if share_within(parts[part], [outlines[outline]]) > 0.5:
                found.setdefault(outline, []).append(part)
    return found


def share_within(polygon: Polygon, others: Sequence[Polygon]) -> float:
    near = polygon[0][0]
    own = [ring - near for ring in _wound(polygon)]
    shared = manifold.shared_area(own, [ring - near for other in others for ring in _wound(other)])
    return shared / area if (area := sum(map(signed_area, own))) > 0 else 0.0


def _wound(polygon: Polygon) -> list[Array]:
    return [ring if (signed_area(ring) > 0) == (index == 0) else ring[::-1] for index, ring in enumerate(polygon)]


def _boxes(polygons: Sequence[Polygon]) -> tuple[Array, Array]:
    return np.array([each[0].min(axis=0) for each in polygons]), np.array([each[0].max(axis=0) for each in polygons])
