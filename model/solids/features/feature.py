"""What every feature can be asked."""

from dataclasses import dataclass, field
from typing import Annotated, ClassVar, NamedTuple

import numpy as np

from ...errors import Reason, SetoutError
from ...vectors import Array
from .. import limits
from ..brep.solid import Face, Solid
from ..parameters import Count, Declared, FaceName, Flag
from .outcome import Outcome

FACE = FaceName("Face", about="The selected face, unless given", start="+X")


class Handle(NamedTuple):
    """The arrow that changes a feature's amount: the face that it stands on, where, and the way that adds to it."""

    face: Face
    foot: Array
    direction: Array


@dataclass(frozen=True)
class _Listed(Declared):
    id: Annotated[int, Count("A feature's id", 0, limits.MAX_ID - 1, hidden=True)] = field(default=0, kw_only=True)
    muted: Annotated[bool, Flag("Muted", hidden=True)] = field(default=False, kw_only=True)


class Feature(_Listed):
    """An amount of 0 is allowed in the value, because a drag starts there."""

    # Whether the amount moves a surface, which can then be snapped to others.
    pushes: ClassVar[bool] = False
    # Whether a greater amount goes into the solid.
    inward: ClassVar[bool] = False
    # Whether a new one waits for a rectangle to be dragged out.
    needs_placing: ClassVar[bool] = False
    # Each kind has these as parameters, or as None.
    face: str | None
    amount: float | None

    def apply(self, solid: Solid) -> Outcome:
        """A validated result. It may raise a `Defect`, which becomes a refusal."""
        raise NotImplementedError

    @property
    def values(self) -> dict[str, object]:
        return super().values | {"muted": self.muted}

    @property
    def stem(self) -> str:
        """What the names of its faces start with."""
        return f"{self.kind.lower()}{self.id}"

    @property
    def measures(self) -> tuple[float, ...]:
        """The lengths that its row in the feature list shows."""
        return () if self.amount is None else (self.amount,)

    def face_on(self, solid: Solid) -> Face | None:
        return None if self.face is None else solid.face(self.face)

    def stops(self, solid: Solid) -> tuple[float, ...]:
        """The amounts, nearest first, at which a push meets an opposite face."""
        return ()

    def handle(self, solid: Solid) -> Handle:
        face = self.face_on(solid) or max(solid.faces, key=lambda each: (each.normal[2], each.area))
        normal = np.array(face.normal)
        foot = face.inner_point + normal * ((self.amount or 0.0) if self.pushes else 0.0)
        return Handle(face, foot, -normal if self.inward else normal)


def checked_feature(value: object) -> Feature:
    if not isinstance(value, Feature):
        raise SetoutError(Reason.BAD_VALUE, f"Expected a feature, not {type(value).__name__}")
    return value
