from dataclasses import dataclass
from typing import Annotated

from .. import limits
from ..brep.solid import Solid
from ..parameters import SIGNED, Flag, Length
from . import sweep
from .direct_push import direct_push
from .drift import Drift
from .feature import FACE, Feature, OnWholeFace
from .opening import Opening
from .outcome import Outcome


@dataclass(frozen=True)
class Extrude(OnWholeFace):
    kind, icon = "EXTRUDE", "FACESEL"
    about = "Pull the selected face out, or push it in"
    pushes = True

    face: Annotated[str, FACE]
    amount: Annotated[float, Length("Amount", SIGNED, about="How far to pull. A negative amount pushes", start=0.0)]
    keep_seam: Annotated[bool, Flag("Keep Seam", about="Keep flush side faces apart")] = False

    def apply(self, solid: Solid) -> Outcome:
        if outcome := direct_push(solid.face(self.face), self.amount, self, self.keep_seam):
            return outcome
        return self.swept(solid)

    def swept(self, solid: Solid) -> Outcome:
        """By a boolean, which works whatever is in the way."""
        profile = sweep.face_profile(solid, self.face)
        end = profile.face.tag._replace(seam=None)
        return sweep.push(profile, self.amount, self, end, seam=self.id if self.keep_seam else None)

    def carried(self, drift: Drift) -> Feature:
        moved = super().carried(drift)
        if moved.change_in(self, drift) != "JOINED" or self.also or self.keep_seam:
            return moved
        # Its face has become part of a larger one. If it was a rectangle, an opening still pulls just that part.
        face = drift.before.face(self.face)
        low, high = face.flat_points.min(axis=0), face.flat_points.max(axis=0)
        if (high - low).prod() - face.area > limits.MIN_SIZE**2:
            return moved
        return Opening(self.face, high - low, low - face.frame[0], self.amount, id=self.id, muted=self.muted).carried(
            drift
        )
