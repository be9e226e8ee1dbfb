from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Any, Self

import numpy as np

from ...errors import Reason, SetoutError
from ...geometry.arrays import encloses, following, signed_area
from ...vectors import Vec3, Vector
from ..brep.solid import Solid
from ..parameters import Data
from .outlined import HEIGHT, NEXT_SIDE, POINTS, SIDES, Outlined
from .rings import Ring, check_simple, checked_points, cleaned, items
from .shape import SIZE
from .swept import swept


def _holes(values: Any) -> tuple[Ring, ...]:
    return tuple(map(checked_points, items(values, "The holes")))


def cleaned_holes(values: Any) -> list[Ring]:
    return [cleaned(hole, what=f"Hole {index}, point") for index, hole in enumerate(items(values, "The holes"))]


@dataclass(frozen=True)
class Prism(Outlined):
    """A footprint that rises from z = 0."""

    kind, title, icon = "PRISM", "Prism", "SEQ_CHROMA_SCOPE"
    about = "Add a parametric prism, whose footprint is edited point by point"
    footprint, closed = "POLYGON", True

    points: Annotated[Ring, POINTS]
    height: Annotated[float, HEIGHT]
    sides: Annotated[tuple[int, ...], SIDES] = ()
    next_side: Annotated[int, NEXT_SIDE] = 0
    holes: Annotated[tuple[Ring, ...], Data("Holes", _holes, since=2)] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        check_simple(self.rings)
        loops = [np.array(ring) for ring in self.rings] if self.holes else []
        for index, hole in enumerate(loops[1:]):
            if [at for at, loop in enumerate(loops) if loop is not hole and encloses(loop, hole[0])] != [0]:
                raise SetoutError(Reason.BAD_OUTLINE, f"Hole {index} lies outside the prism, or in another hole")

    @property
    def rings(self) -> tuple[Ring, ...]:
        return (self.points, *self.holes)

    def with_rings(self, rings: Sequence[Ring], **values: Any) -> Self:
        return self.having(points=rings[0], holes=tuple(rings[1:]), **values)

    def _rings_in(self, values: dict[str, Any]) -> list[Ring]:
        return [*super()._rings_in(values), *(cleaned_holes(values.pop("holes")) if "holes" in values else self.holes)]

    @property
    def bounds(self) -> tuple[Vec3, Vec3]:
        xs, ys = zip(*self.points, strict=True)
        return (min(xs), min(ys), 0.0), (max(xs), max(ys), self.height)

    def resized(self, size: Vector) -> Self:
        """Scaled about the centre of the footprint's bounds."""
        new = SIZE.checked(size)
        return self._scaled(np.divide(new, self.size)[:2], height=new[2])

    def solid(self) -> Solid:
        ids, loops, names = iter(self.sides), [], []
        for index, ring in enumerate(self.rings):
            loop, own = np.array(ring), [f"side{side}" for side in islice(ids, len(ring))]
            if (signed_area(loop) < 0) == (index == 0):
                loop, own = following(loop)[::-1], own[::-1]
            loops.append(loop)
            names += own
        return swept(loops, names, 0.0, self.height, keep_seams=True)
