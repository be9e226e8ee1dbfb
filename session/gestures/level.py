"""What the level edits' gestures share. A key or a menu starts one, so it follows the pointer with no button held."""

from typing import Any, NamedTuple

import numpy as np

from ...model.geometry.planes import Plane
from ...model.level.members import Member
from ...model.solids import Face
from ...model.vectors import Vec3, vec3
from ..marks import Line, Mark, Tone
from ..picking import Press, face_under
from ..state import State
from ..view import View
from .gesture import Drag, exactly


class Picked(NamedTuple):
    member: Member
    face: Face
    point: Vec3

    def marks(self, view: View) -> list[Mark]:
        position = view.relative(self.member.placement.position)
        loops = (position + loop @ self.member.placement.linear.T for loop in self.face.loops)
        return [Line(loop, Tone.CHOSEN, 2.5, closed=True) for loop in loops]


class LevelGesture(Drag):
    """It shows outlines, and writes nothing until it ends."""

    stands_alone = True

    def __init__(self, state: State, press: Press) -> None:
        super().__init__(state, press)
        self.dragging = True

    def is_ready(self) -> bool:
        raise NotImplementedError

    def option(self, key: str) -> bool:
        """Takes "TAB" or a capital letter, and returns whether it had a use for it."""
        return False

    def release(self) -> bool:
        return False

    def press_again(self) -> bool:
        return self.is_ready() and not self.problem

    def key(self, key: str) -> bool:
        if key == "ENTER":
            return self.is_ready() and not self.problem
        # After a digit, a letter starts a unit.
        if (key == "TAB" or not self.typed) and self.option(key.upper()):
            self.refresh()
            return False
        return super().key(key)

    def pick(self) -> Picked | None:
        """The block's face under the pointer. A locked block can give a plane, too."""
        world, view, pixel = self.world, self.view, self.pointer.pixel
        hit = Press(world, view, self.pointer).surface
        members = world.members([hit.id]) if hit else []
        if not (hit and members and members[0].block):
            return None
        face = face_under(members[0].solid, members[0].placement, view, pixel)
        return Picked(members[0], face, vec3(view.eye + hit.point)) if face else None

    def values_of(self, plane: Plane, **lengths: float) -> dict[str, Any]:
        return exactly(point=vec3(np.subtract(plane.point, self.world.origin)), direction=plane.normal, **lengths)
