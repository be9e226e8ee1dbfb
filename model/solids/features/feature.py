"""What every feature can be asked."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, NamedTuple, Self

import numpy as np

from ...errors import Reason, SetoutError
from ...vectors import Array
from .. import limits
from ..brep.solid import Face, Solid
from ..parameters import Choice, Count, Declared, FaceName, FaceNames, Flag
from . import ends, sweep
from .drift import FURTHER, Drift
from .outcome import Outcome
from .profile import Profile
from .scaling import Scaling

FACE = FaceName("Face", about="The selected face, unless given", start="+X")
# What a feature does now that it was not meant to, and the change that would take that back.
CHANGES = {
    "HOLE": ("It was blind, and now goes right through", "BLIND"),
    "BLIND": ("It went right through, and now ends inside the block", "HOLE"),
    "TUNNEL": ("It now runs along a wall rather than through it", "SHORT"),
    "SHORT": ("It now comes out much sooner than it did", "TUNNEL"),
    "JOINED": ("Its face was joined to another, so it acts on more of the block", "DIVIDED"),
    "DIVIDED": ("Its face was divided, so it acts on less of the block", "JOINED"),
}


class Grip(NamedTuple):
    """The arrow that changes a feature's amount: the face that it stands on, where, and the way that adds to it."""

    face: Face
    foot: Array
    direction: Array


@dataclass(frozen=True)
class _Listed(Declared):
    id: Annotated[int, Count("A feature's id", 0, limits.MAX_ID - 1, hidden=True)] = field(default=0, kw_only=True)
    muted: Annotated[bool, Flag("Muted", hidden=True)] = field(default=False, kw_only=True)
    changed: Annotated[str, Choice("Change", ("", *CHANGES), since=2, hidden=True)] = field(default="", kw_only=True)


class Feature(_Listed):
    """An amount of 0 is allowed in the value, because a drag starts there."""

    # Whether the amount moves a surface, which can then be snapped to others.
    pushes: ClassVar[bool] = False
    # Whether a greater amount goes into the solid.
    inward: ClassVar[bool] = False
    # Whether an amount of zero does something.
    works_at_zero: ClassVar[bool] = False
    # Whether it is started by a key or a button, as an open operation. The others come from level edits.
    opens: ClassVar[bool] = True
    # Whether a new one waits for a rectangle to be dragged out.
    needs_placing: ClassVar[bool] = False
    # The parameter that digits typed in the viewport go to.
    leading: ClassVar[str] = "amount"
    # Each kind has these as parameters, or as None.
    face: str | None
    amount: float | None

    def apply(self, solid: Solid) -> Outcome:
        """A validated result. It may raise a `Defect`, which becomes a refusal."""
        raise NotImplementedError

    def applied(self, solid: Solid) -> Outcome:
        """As `apply`, on every face that it acts on."""
        return self.apply(solid)

    def sketched(self, solid: Solid) -> Outcome | None:
        """A preview of `applied`, where there is a quicker way to one."""
        return None

    def lone_cut(self, solid: Solid) -> sweep.Cut | None:
        """Its whole effect, if that is a hole that can be cut together with others."""
        return None

    def edited(self, **values: Any) -> Self:
        """With a user's values. Whatever it does then is meant."""
        self.check_names(values)
        return self.having(**values) if values.keys() <= {"muted"} else self.having(**values, changed="")

    def carried(self, drift: Drift) -> "Feature":
        """With the numbers that mean, after an earlier edit, what its own did before."""
        return self

    def mapped(self, scaling: Scaling) -> Self:
        """A guess at the numbers that give its scaled image. The caller builds it, and so finds out."""
        face = self.face_on(scaling.before)
        moved = self if face is None else self.having(face=scaling.counterpart(face).name)
        if not self.amount:
            return moved
        factor = scaling.depth(face) if face and self.pushes else scaling.breadth(face)
        return moved.having(amount=scaling.length(self.amount * factor))

    def change_in(self, old: "Feature", drift: Drift) -> str:
        """A key of `CHANGES`, if carrying could not keep its meaning."""
        return ""

    def profile(self, solid: Solid) -> Profile:
        """What it pushes or pulls."""
        return sweep.face_profile(solid, self.face)

    def goes_through(self, solid: Solid) -> bool:
        with suppress(SetoutError):
            return self.pushes and (self.amount is None or ends.goes_through(self.profile(solid), self.amount))
        return False

    def with_end_carried(self, old: "Feature", drift: Drift) -> Self:
        with suppress(SetoutError):
            if self.pushes and old.amount:
                profiles = old.profile(drift.before), self.profile(drift.after)
                return self.having(
                    amount=ends.carried_amount(*profiles, old.amount, drift, blind=old.changed == "HOLE")
                )
        return self

    def noun(self, solid: Solid, metre: float) -> str:
        """What a plan would call it, on the solid that it starts from."""
        return self.kind.title()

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

    @property
    def called(self) -> str:
        """To start a message with. Nobody sees its id, but its row shows its measures."""
        sizes = " by ".join(f"{round(each, 3):g}" for each in self.measures)
        return f"The {self.kind.lower()}" + (f" of {sizes}" if sizes else "")

    def face_on(self, solid: Solid) -> Face | None:
        return None if self.face is None else solid.face(self.face)

    def stops(self, solid: Solid) -> tuple[float, ...]:
        """The amounts, nearest first, at which a push meets an opposite face."""
        with suppress(SetoutError):
            return sweep.stops(self.profile(solid)) if self.pushes else ()
        return ()

    def handle(self, solid: Solid) -> Grip:
        face = self.face_on(solid) or max(solid.faces, key=lambda each: (each.normal[2], each.area))
        normal = np.array(face.normal)
        foot = face.inner_point + normal * ((self.amount or 0.0) if self.pushes else 0.0)
        return Grip(face, foot, -normal if self.inward else normal)


@dataclass(frozen=True)
class OnWholeFace(Feature):
    """A feature that acts on all of its face, and so on every piece that an edit divides that into."""

    also: Annotated[tuple[str, ...], FaceNames("Further faces", since=2, hidden=True)] = field(default=(), kw_only=True)

    def applied(self, solid: Solid) -> Outcome:
        outcome = self.apply(solid)
        for rank, name in enumerate(self.also, 1):
            further = self.having(face=name, id=self.id % FURTHER + rank * FURTHER)
            outcome = Outcome(further.apply(outcome.solid).solid, outcome.face)
        return outcome

    def edited(self, **values: Any) -> Self:
        feature = super().edited(**values)
        return feature if feature.face == self.face else feature.having(also=())

    def carried(self, drift: Drift) -> Feature:
        parts = [part.name for face in self.faces_on(drift.before) for part in drift.parts(face)[0]]
        if not parts:
            return self
        face, *also = dict.fromkeys(parts)
        return self.having(face=face, also=also).with_end_carried(self, drift)

    def mapped(self, scaling: Scaling) -> Self:
        further = [scaling.counterpart(scaling.before.face(name)).name for name in self.also]
        return super().mapped(scaling).having(also=further)

    def change_in(self, old: Feature, drift: Drift) -> str:
        faces = old.faces_on(drift.before) if isinstance(old, OnWholeFace) else []
        if any(drift.parts(face)[1] for face in faces):
            return "DIVIDED"
        return "JOINED" if faces and drift.joined(faces, self.faces_on(drift.after)) else ""

    def faces_on(self, solid: Solid) -> list[Face]:
        return [face for name in (self.face, *self.also) if (face := solid.find(name))]


def checked_feature(value: object) -> Feature:
    if not isinstance(value, Feature):
        raise SetoutError(Reason.BAD_VALUE, f"Expected a feature, not {type(value).__name__}")
    return value
