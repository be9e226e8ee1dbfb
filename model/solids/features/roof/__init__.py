"""A pitched roof on a block's top: hipped, but for the sides that are gables."""

import math
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np

from ....geometry.arrays import lengths
from ....geometry.tolerances import FLOAT32
from ... import limits
from ...brep.solid import Face, Solid
from ...parameters import Angle, FaceNames, Length
from ...recognition import meant
from ..drift import Drift
from ..feature import Feature
from ..outcome import Outcome
from ..scaling import Scaling
from .levelling import levelled
from .slopes import roofed
from .top import Top, top_of

PITCH = Angle("Pitch", 1, 85, about="Of every slope, from the level")


@dataclass(frozen=True)
class Roof(Feature):
    kind, icon, since = "ROOF", "HOME", 3
    about = "Put a pitched roof on the block's top"
    leading, face, amount = "pitch", None, None

    pitch: Annotated[float, PITCH] = 30.0
    overhang: Annotated[float, Length("Overhang", 0, about="How far the eaves reach past the walls")] = 0.0
    # A face that is not under the top's edge at present has no effect.
    gables: Annotated[tuple[str, ...], FaceNames("Gables", about="The faces that it stays upright over")] = ()

    def apply(self, solid: Solid) -> Outcome:
        if self.overhang:
            limits.length(self.overhang, "An overhang")
        top = self.top_on(solid)
        return Outcome(roofed(top, self.pitch, self.overhang, top.runs_over(self.gables), self), None)

    def top_on(self, solid: Solid) -> Top:
        return top_of(levelled(solid, self.id))

    def with_gable_switched(self, solid: Solid, wall: str) -> Self:
        """The side over this face becomes a gable or, if it is part of one, a slope again."""
        top = self.top_on(solid)
        run, walls = top.runs_over((wall,)), set(top.walls)
        kept = [name for name in self.gables if name not in walls or not top.runs_over((name,)) & run]
        return self.having(gables=kept if len(kept) < len(self.gables) else (*kept, wall))

    def carried(self, drift: Drift) -> Self:
        names: list[str] = []
        for name in self.gables:
            face = drift.before.find(name)
            names += [part.name for part in drift.parts(face)[0]] if face else [name]
        return self.having(gables=list(dict.fromkeys(names)))

    def mapped(self, scaling: Scaling) -> Self:
        top, linear = self.top_on(scaling.before), scaling.linear
        upright, (starts, ends) = top.runs_over(self.gables), top.ends
        along = next(step for side, step in enumerate(ends - starts) if side not in upright)
        across = abs(np.linalg.det(linear[:2, :2])) * float(lengths(along) / lengths(linear @ along))
        pitch = math.degrees(math.atan2(math.tan(math.radians(self.pitch)) * linear[2, 2], across))
        return self.having(
            pitch=float(meant(pitch, math.degrees(FLOAT32))),
            overhang=scaling.length(self.overhang * across),
            gables=[scaling.counterpart(face).name for face in self.walls_on(scaling.before)],
        )

    def walls_on(self, solid: Solid) -> list[Face]:
        return [face for name in self.gables if (face := solid.find(name))]
