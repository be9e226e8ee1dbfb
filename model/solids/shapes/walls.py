from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Self

import numpy as np

from ...errors import Reason, SetoutError
from ...geometry.arrays import following, signed_area
from ...geometry.tolerances import ROUNDING
from ...vectors import Vec3, Vector
from .. import limits
from ..brep.solid import Solid
from ..parameters import Flag, Length
from .flat.paths import WallPath
from .outlined import HEIGHT, NEXT_SIDE, POINTS, SIDES, Outlined
from .rings import Ring
from .shape import SIZE
from .swept import swept


@dataclass(frozen=True)
class Walls(Outlined):
    """Centred on a path and mitred. Each length has a `left` and a `right` face, as one walks along the path."""

    kind, title, icon, since = "WALLS", "Walls", "MOD_BUILD", 2
    about = "Add parametric walls along a path"
    footprint = "PATH"

    points: Annotated[Ring, replace(POINTS, start=((0, 0), (4, 0), (4, 3)))]
    height: Annotated[float, replace(HEIGHT, start=3.0)]
    thickness: Annotated[float, Length("Thickness", start=0.25)]
    closed: Annotated[bool, Flag("Closed", about="Join the last point to the first")] = False
    sides: Annotated[tuple[int, ...], SIDES] = ()
    next_side: Annotated[int, NEXT_SIDE] = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        _ = self._path

    @cached_property
    def _path(self) -> WallPath:
        return WallPath([complex(*point) for point in self.points], self.thickness, closed=self.closed)

    @property
    def bounds(self) -> tuple[Vec3, Vec3]:
        outline = self._path.corners
        (left, bottom), (right, top) = outline.min(axis=0).tolist(), outline.max(axis=0).tolist()
        return (left, bottom, 0.0), (right, top, self.height)

    def resized(self, size: Vector) -> Self:
        """The path is scaled. Across a straight wall, where it cannot be, the thickness changes."""
        *wanted, height = SIZE.checked(size)
        walls = self.having(height=height)
        # Mitres change with the angles, so a slanted path takes a few rounds.
        for _ in range(50):
            spans, missing = np.ptp(np.array(walls.points), axis=0), np.subtract(wanted, walls.size[:2])
            if np.abs(missing).max() < ROUNDING * max(wanted):
                break
            if ((spans > 0) & (spans + missing <= 0)).any():
                raise SetoutError(Reason.TOO_LARGE, "That size leaves no room for the walls' own thickness")
            thickness = limits.tidy(walls.thickness + float(missing[spans == 0].sum()))
            walls = walls._scaled(1 + missing / np.where(spans > 0, spans, np.inf), thickness=thickness)
        return walls

    def solid(self) -> Solid:
        ids = self.sides[: None if self.closed else -1]
        if self._path.edges is None:
            return self._path.united(ids, self.height)
        right, left = self._path.edges
        rights, lefts = [f"right{side}" for side in ids], [f"left{side}" for side in reversed(ids)]
        if not self.closed:
            loops, names = [np.concatenate((right, left[::-1]))], [*rights, "end", *lefts, "start"]
        elif signed_area(right) > 0:
            loops, names = [right, following(left)[::-1]], rights + lefts
        else:
            loops, names = [following(left)[::-1], right], lefts + rights
        return swept(loops, names, 0.0, self.height, keep_seams=True)
