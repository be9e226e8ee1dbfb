from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Self

import numpy as np

from ...errors import Reason, SetoutError
from ...geometry.arrays import crosses, units
from ...vectors import ZERO, Array, Vec3
from .. import limits
from ..brep.solid import Solid
from ..brep.topology import Defect, twin_edges
from ..kernel.manifold import Soup
from ..parameters import SIGNED, Data, Length
from ..shapes.rings import checked_points
from .cutter import without
from .drift import Drift, maker
from .feature import Feature
from .outcome import Outcome
from .scaling import Scaling

_OFFSET = (("moved_x", "Moved X"), ("moved_y", "Moved Y"), ("moved_z", "Moved Z"))


def _triangles(values: Any) -> tuple[tuple[int, ...], ...]:
    rows = values if isinstance(values, tuple | list) and 4 <= len(values) <= 4 * limits.MAX_POINTS else [()]
    if not all(isinstance(row, tuple | list) and len(row) == 4 for row in rows):
        raise SetoutError(Reason.BAD_VALUE, "A cutter's triangles must each be three corners and a face")
    return tuple(tuple(limits.whole_number(each, 0, 4 * limits.MAX_POINTS, "An index") for each in row) for row in rows)


@dataclass(frozen=True)
class Carve(Feature):
    """Takes another solid away. That is kept by value, so the block that it came from can be moved or deleted."""

    kind, icon, since = "CARVE", "SELECT_SUBTRACT", 2
    about = "Cut another block's solid out of this one"
    opens, face, amount = False, None, None

    points: Annotated[tuple[Vec3, ...], Data("Points", partial(checked_points, width=3), hidden=True)]
    # Three corners, and the number of the face.
    triangles: Annotated[tuple[tuple[int, ...], ...], Data("Triangles", _triangles, hidden=True)]
    offset: Annotated[
        Vec3, Length("Moved", SIGNED, _OFFSET, about="From where the cutter stood, along the block's axes")
    ] = ZERO

    def __post_init__(self) -> None:
        super().__post_init__()
        if max(max(row[:3]) for row in self.triangles) >= len(self.points):
            raise SetoutError(Reason.BAD_VALUE, "A cutter's triangles name a point that it does not have")

    @classmethod
    def of(cls, cutter: Solid, points: Array, mirrored: bool = False) -> Self:
        """`points` are the cutter's vertices in the block's space."""
        if len(points) > limits.MAX_POINTS:
            raise SetoutError(Reason.OVER_LIMIT, f"A cutter can have at most {limits.MAX_POINTS} corners")
        rows = np.column_stack((cutter.triangles[:, ::-1] if mirrored else cutter.triangles, cutter.triangle_faces))
        return cls(_tidy(points), tuple(rows.tolist()))

    @property
    def measures(self) -> tuple[float, ...]:
        return tuple(np.ptp(np.array(self.points), axis=0).tolist())

    def apply(self, solid: Solid) -> Outcome:
        cutter, rows = self.cutter(solid), np.array(self.triangles)
        twin_edges(rows[:, :3].ravel(), rows[:, (1, 2, 0)].ravel())  # Raises unless it is closed.
        a, b, c = cutter.vertices[rows[:, :3].T]
        normals = np.zeros((rows[:, 3].max() + 1, 3))
        np.add.at(normals, rows[:, 3], crosses(b - a, c - a))
        names = [f"{self.stem}.{face + 1}" for face in range(len(normals))]
        return without(solid, cutter, names, units(normals), self.id)._replace(face=None)

    def cutter(self, solid: Solid) -> Soup:
        rows = np.array(self.triangles)
        return Soup(np.add(self.points, self.offset), rows[:, :3], rows[:, 3])

    def carried(self, drift: Drift) -> Self:
        """It keeps its size and goes with its middle, unless only growing keeps it open at both ends."""
        carry, points = drift.carry, np.add(self.points, self.offset)
        middle, offset = (points.min(axis=0) + points.max(axis=0)) / 2, carry.direction(self.offset) + 0.0
        rows = self.triangles if carry.flip is None else self._mirrored()
        whole = self.having(
            points=_tidy(carry.place(middle) + carry.direction(points - middle) - offset), offset=offset, triangles=rows
        )
        if carry.plane and whole.change_in(self, drift):
            return whole.having(points=_tidy(carry.place(points) - offset))
        return whole

    def mapped(self, scaling: Scaling) -> Self:
        return self.having(
            points=scaling.lengths(self.points @ scaling.linear.T),
            triangles=self.triangles if np.linalg.det(scaling.linear) > 0 else self._mirrored(),
            offset=scaling.lengths(scaling.linear @ self.offset),
        )

    def _mirrored(self) -> tuple[tuple[int, ...], ...]:
        return tuple((c, b, a, face) for a, b, c, face in self.triangles)

    def change_in(self, old: Feature, drift: Drift) -> str:
        """A side of the cutter that leaves a face only now is an end that no longer comes out."""
        with suppress(Defect, SetoutError):
            results = old.apply(drift.before).solid, self.apply(drift.after).solid
            was, now = (
                {face.name.partition("~")[0] for face in solid.faces if maker(face) == self.id} for solid in results
            )
            return "BLIND" if now - was else "HOLE" if was - now else ""
        return ""


def _tidy(points: Array) -> Any:
    return [list(map(limits.tidy, point)) for point in points.tolist()]
