"""Bevel: a plan for the whole solid, made from one solved corner for each vertex."""

from dataclasses import dataclass, replace
from typing import Annotated

from ... import limits
from ...brep.solid import Solid
from ...parameters import Count, Length
from ..feature import FACE, OnWholeFace
from ..outcome import Outcome
from .plan import bevel


@dataclass(frozen=True)
class Bevel(OnWholeFace):
    kind, icon = "BEVEL", "MOD_BEVEL"
    about = "Chamfer the selected face's convex edges or, with no face selected, all of the block's"

    face: Annotated[str | None, replace(FACE, optional=True, start=None)]
    amount: Annotated[float, Length("Amount", 0, about="Measured along each adjoining face", start=0.0)]
    segments: Annotated[int, Count("Segments", 1, limits.MAX_BEVEL_SEGMENTS, about="More than one rounds the edge")] = 1

    def apply(self, solid: Solid) -> Outcome:
        return bevel(solid, self.face, self.amount, self.segments, self.id)
