from dataclasses import dataclass
from typing import Annotated, Self

from .. import limits
from ..brep.solid import Solid
from ..parameters import SIGNED, Flag, Length
from . import sweep
from .direct_push import direct_push
from .drift import Drift
from .feature import FACE, Feature, OnWholeFace
from .opening import Opening
from .outcome import Outcome
from .profile import Profile
from .scaling import Scaling


@dataclass(frozen=True)
class Extrude(OnWholeFace):
    kind, icon = "EXTRUDE", "FACESEL"
    about = "Pull the selected face out, or push it in"
    pushes = True

    face: Annotated[str, FACE]
    amount: Annotated[float, Length("Amount", SIGNED, about="How far to pull. A negative amount pushes", start=0.0)]
    keep_seam: Annotated[bool, Flag("Keep Seam", about="Keep flush side faces apart")] = False
    overhang: Annotated[float, Length("Overhang", 0, about="How far it reaches past the face's edges", since=3)] = 0.0

    def profile(self, solid: Solid) -> Profile:
        return sweep.face_profile(solid, self.face, self.overhang)

    def apply(self, solid: Solid) -> Outcome:
        if not self.overhang and (outcome := direct_push(solid.face(self.face), self.amount, self, self.keep_seam)):
            return outcome
        return self.swept(solid)

    def swept(self, solid: Solid) -> Outcome:
        """By a boolean, which works whatever is in the way."""
        profile = self.profile(solid)
        end = profile.face.tag._replace(seam=None)
        return sweep.push(profile, self.amount, self, end, seam=self.id if self.keep_seam else None)

    def mapped(self, scaling: Scaling) -> Self:
        overhang = self.overhang * scaling.breadth(self.face_on(scaling.before))
        return super().mapped(scaling).having(overhang=scaling.length(overhang))

    def carried(self, drift: Drift) -> Feature:
        moved = super().carried(drift)
        if moved.change_in(self, drift) != "JOINED" or self.also or self.keep_seam or self.overhang:
            return moved
        # Its face has become part of a larger one. If it was a rectangle, an opening still pulls just that part.
        face = drift.before.face(self.face)
        low, high = face.flat_points.min(axis=0), face.flat_points.max(axis=0)
        if (high - low).prod() - face.area > limits.MIN_SIZE**2:
            return moved
        return Opening(self.face, high - low, low - face.frame[0], self.amount, id=self.id, muted=self.muted).carried(
            drift
        )
