from dataclasses import dataclass
from typing import Annotated

from ..brep.solid import Solid
from ..parameters import SIGNED, Flag, Length
from . import sweep
from .feature import FACE, Feature
from .outcome import Outcome
from .square_push import square_push


@dataclass(frozen=True)
class Extrude(Feature):
    kind, icon = "EXTRUDE", "FACESEL"
    about = "Pull the selected face out, or push it in"
    pushes = True

    face: Annotated[str, FACE]
    amount: Annotated[float, Length("Amount", SIGNED, about="How far to pull. A negative amount pushes", start=0.0)]
    keep_seam: Annotated[bool, Flag("Keep Seam", about="Keep flush side faces apart")] = False

    def apply(self, solid: Solid) -> Outcome:
        if not self.keep_seam and (outcome := square_push(solid.face(self.face), self.amount)):
            return outcome
        profile = sweep.face_profile(solid, self.face)
        end = profile.face.tag._replace(seam=None)
        return sweep.push(profile, self.amount, self, end, seam=self.id if self.keep_seam else None)

    def stops(self, solid: Solid) -> tuple[float, ...]:
        return sweep.stops(sweep.face_profile(solid, self.face))
