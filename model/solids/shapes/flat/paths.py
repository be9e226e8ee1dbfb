"""The footprint of walls along one path."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from ....errors import Reason, SetoutError
from ....geometry.arrays import overlapping_boxes
from ....geometry.tolerances import SQUARE
from ....vectors import Array
from ... import limits
from ...brep.naming import Tag
from ...brep.solid import Solid
from ...brep.topology import Defect
from ..rings import check_simple
from .arrangement import OUTSIDE, Arrangement, Cover, Side, sides_around
from .columns import Layer, raised
from .footprints import Footprints, Strip, side_name
from .noding import boxes_of, flat
from .polygons import along, clipped

# The cosine of a turn that doubles back.
_BACK = math.cos(math.radians(170))
# Legs may overlap if no more path than this many thicknesses lies between them. They are then one bend.
_BEND = 2.0


class WallPath:
    """Making one refuses a path that runs into itself."""

    def __init__(self, points: Sequence[complex], thickness: float, *, closed: bool) -> None:
        legs = list(pairwise([*points, *points[:closed]]))
        if short := [at for at, (start, end) in enumerate(legs) if abs(end - start) < limits.NEAR_MISS]:
            raise SetoutError(Reason.BAD_OUTLINE, f"Point {short[0]} and the next are in the same place")
        self._strips, self._closed = [Strip.between(start, end, thickness) for start, end in legs], closed
        joints = [(2 * at + 1, 2 * (at + 1) % (2 * len(legs))) for at in range(len(legs) - (not closed))]
        # The path moved to the right face and to the left one, where every corner has room for a plain mitre.
        self.edges = self._mitred(Footprints(self._strips, joints, math.inf))
        if self.edges is not None:
            self.corners: Array = np.concatenate(self.edges)
            return
        self._check_apart(joints)
        outlines = list(Footprints(self._strips, joints).outlines())
        self.corners = flat(np.array([point for _, ring in outlines for point in ring]))
        limits.coordinate(float(np.ptp(self.corners, axis=0).max()), "The outline's size")
        try:
            self._cells = Arrangement(
                sides_around((Cover("", leg, at), ring) for at, (leg, ring) in enumerate(outlines))
            )
        except Defect as defect:
            raise _too_fine(defect) from None
        cells = self._cells
        gaps = [cell for cell, covers in enumerate(cells.covers) if cell != OUTSIDE and not covers]
        if closed and not gaps:
            raise SetoutError(Reason.BAD_OUTLINE, "The closed path is too short to leave a space inside its walls")
        # Any other gap is only a crack in a bend.
        self._empty = {OUTSIDE, max(gaps, key=cells.areas.__getitem__)} if closed else {OUTSIDE}

    def _mitred(self, footprints: Footprints) -> tuple[Array, Array] | None:
        if footprints.filled:
            return None
        bodies = [footprints.body(leg) for leg in range(len(self._strips))]
        last = [] if self._closed else bodies[-1:]
        right = flat(np.array([body[1] for body in bodies] + [body[2] for body in last]))
        left = flat(np.array([body[0] for body in bodies] + [body[3] for body in last]))
        try:
            check_simple([right, left[::-1]] if self._closed else [np.concatenate((right, left[::-1]))])
        except SetoutError as error:
            if error.reason is not Reason.BAD_OUTLINE:
                raise
            return None
        return right, left

    def _check_apart(self, joints: list[tuple[int, int]]) -> None:
        strips, half = self._strips, self._strips[0].half
        stations = list(accumulate((strip.length for strip in strips), initial=0.0))
        met = [(a // 2, b // 2) for a, b in joints if along(strips[a // 2].way, strips[b // 2].way) < _BACK]
        starts, ends = np.array([strip[:2] for strip in strips]).T
        low, high = boxes_of(starts, ends, 2 * half)
        for one, other in sorted(
            zip(*(each.tolist() for each in overlapping_boxes(low, high, low, high)), strict=True)
        ):
            around = stations[-1] - stations[other + 1] + stations[one] if self._closed else math.inf
            if not met and min(stations[other] - stations[one + 1], around) > _BEND * 2 * half:
                body, reach = [strips[one].local(point) for point in strips[other].body], half * (1 + SQUARE)
                met += [(one, other)] * bool(clipped(body, complex(0, -reach), complex(strips[one].length, reach)))
        if met:
            message = "The sides from point {} and point {} would cross or touch each other".format(*sorted(met[0]))
            raise SetoutError(Reason.BAD_OUTLINE, message)

    def united(self, ids: Sequence[int], height: float) -> Solid:
        """For a path without `edges`. `ids` are those of its legs. A leg that is buried in a bend has no face."""
        cells, strips, sides = self._cells, self._strips, self._cells.longest_sides("")
        tips = {} if self._closed else {"start": 0, "end": len(strips) - 1}

        def face(edge: int, _: float) -> tuple[Tag, Side]:
            side = sides.get(edge) or sides[edge ^ 1]
            leg, name = side.cover.owner, side_name(strips[side.cover.owner], side.start, side.end)
            if tips.get(name) == leg:
                return Tag(name), side
            if name in ("start", "end"):
                name = (
                    "left" if strips[leg].local((cells.tails[edge] + cells.tails[edge ^ 1]) / 2).imag > 0 else "right"
                )
            goes_on = leg > 0 and abs(strips[leg].way - strips[leg - 1].way) < SQUARE
            return Tag(f"{name}{ids[leg]}", seam=-leg - 1) if goes_on else Tag(f"{name}{ids[leg]}"), side

        column = (Layer(0.0, height, Tag("-Z"), Tag("+Z")),)
        columns = [() if cell in self._empty else column for cell in range(len(cells.covers))]
        try:
            return raised(cells, columns, face, lambda tag: tag.name not in tips)
        except Defect as defect:
            raise _too_fine(defect) from None


def _too_fine(defect: Defect) -> SetoutError:
    return SetoutError(Reason.KERNEL_FAILED, f"The walls are too fine to be a sound solid ({defect})")
