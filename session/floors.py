"""Which faces are floors, and which floor a section or a block belongs to. Heights are true ones."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..model.geometry.arrays import units
from ..model.geometry.rays import box_corners
from ..model.geometry.tolerances import NOTICEABLE
from ..model.level.members import Member
from ..model.solids import Face, Solid
from ..model.vectors import Array, Vec3, vec3
from .world import World

# As on a plan: through doors and windows, and over most furniture.
CUT_IN_METRES = 1.2
# A top is a floor if it is this wide, or at least the second and twice as wide as its block is high there.
_WIDE_IN_METRES, _NARROW_IN_METRES = 1.5, 0.6
_THICKEST_SLAB_IN_METRES = 1.0


class Floor(NamedTuple):
    height: float
    face: Face


def is_wide(width: float, height: float, metre: float) -> bool:
    """Whether a top is a floor, and not that of a wall, a pillar or a crate."""
    return width >= min(_WIDE_IN_METRES * metre, max(_NARROW_IN_METRES * metre, 2 * height))


def floors_of(subject: Member, metre: float) -> list[Floor]:
    """Lowest first. The roof of a room is one."""
    if subject.shown_solid is None:
        return []
    found = _floors(subject.shown_solid, tuple(map(vec3, subject.shown.linear)), metre)
    return [Floor(round(subject.shown.position[2] + height, 9), face) for height, face in found]


@lru_cache(maxsize=256)
def _floors(solid: Solid, linear: tuple[Vec3, ...], metre: float) -> list[Floor]:
    points, topology = solid.vertices @ np.transpose(linear), solid.topology
    starts, ends, firsts = points[topology.corners], points[topology.ends], topology.face_corner_starts[:-1]
    areas = np.abs(np.add.reduceat(starts[:, 0] * ends[:, 1] - starts[:, 1] * ends[:, 0], firsts)) / 2
    quarters = np.add.reduceat(np.linalg.norm(ends - starts, axis=1), firsts) / 4
    # The short side of a rectangle of that area and perimeter. For a ring of walls it is their thickness.
    widths, heights = quarters - np.sqrt(np.maximum(quarters**2 - areas, 0)), starts[firsts, 2]
    level = np.flatnonzero(units(topology.normals @ np.linalg.pinv(linear))[:, 2] > 1 - NOTICEABLE**2)
    foot = points[:, 2].min()
    wide = (index for index in level.tolist() if is_wide(widths[index], heights[index] - foot, metre))
    return sorted((Floor(float(heights[index]), solid.faces[index]) for index in wide), key=lambda each: each.height)


def box_of(subject: Member) -> Array:
    """The low and the high corner of the world's box around it."""
    corners = subject.shown.to_world(
        box_corners(*(subject.shown_solid.bounds if subject.shown_solid else subject.bounds))
    )
    return np.array((corners.min(axis=0), corners.max(axis=0)))


def floor_under(subjects: Iterable[Member], height: float, metre: float) -> float | None:
    """What most of them have under a height: a floor of their own, or else their foot."""
    votes = Counter(round(_footing(subject, height, metre), 8) for subject in subjects)
    return max(votes, key=lambda each: (votes[each], each), default=None)


def _footing(subject: Member, height: float, metre: float) -> float:
    below = [floor.height for floor in floors_of(subject, metre) if floor.height < height]
    return below[-1] if below else float(box_of(subject)[0, 2])


def floor_of(world: World, subject: Member) -> float:
    """The floor that an object is, has or stands on. For a ceiling slab it is that of the rooms below."""
    metre = 1 / world.units.metres_per_unit
    box, floors = box_of(subject), floors_of(subject, metre)
    (foot, top), slab = box[:, 2].tolist(), _THICKEST_SLAB_IN_METRES * metre
    if inner := [floor for floor in floors if floor.height < top - slab]:
        return max(inner, key=lambda floor: floor.face.area).height
    ids = world.pick_index().extents.touching([subject.id]) - {subject.id}
    others = [(other, box_of(other)) for id in ids if not world.is_hidden(id) and (other := world.subject(id))]

    def across(height: float) -> list[tuple[Member, Array]]:
        return [(other, span) for other, span in others if span[0, 2] <= height < span[1, 2]]

    fallback, height = foot, foot + NOTICEABLE * metre
    if floors and top - foot <= slab:
        cut, middle = top + CUT_IN_METRES * metre, box.mean(axis=0)
        for other, span in across(cut):
            if _footing(other, cut, metre) > foot - slab or ((span[0] < middle) & (middle < span[1])).all():
                return floors[-1].height
        fallback, height = floors[-1].height, foot - slab
    # An open room's own floor may lie a little above its neighbour's foot.
    found = floor_under((other for other, _ in across(height)), height + slab / 2, metre)
    return round(fallback, 9) if found is None else found
