"""What the level edits' gestures share. A key or a menu starts one, so it follows the pointer with no button held."""

from typing import Any, NamedTuple

import numpy as np

from ...model.geometry.planes import Plane
from ...model.geometry.rays import world_normal
from ...model.geometry.tolerances import SQUARE
from ...model.level.members import Member
from ...model.solids import Face
from ...model.vectors import Vec3, vec3
from ..floors import floors_of
from ..marks import Line, Mark, Tone
from ..picking import Press, face_under, first_face, side_nearest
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
        # After a space, a letter starts a unit, so that "1 yd" can be typed where Y is an option.
        if (key == "TAB" or not self.typed.endswith(" ")) and self.option(key.upper()):
            self.refresh()
            return False
        return super().key(key)

    def pick(self, *, to_draw_on: bool = False) -> Picked | None:
        """The block's face under the pointer. A locked block can give a plane, too.

        A wall that is cut, or seen from above, gives its nearer side. That is edge-on, so no line can be drawn on it.
        """
        world, view, pixel = self.world, self.view, self.pointer.pixel
        hit = Press(world, view, self.pointer).surface
        members = world.members([hit.id], parts=True) if hit else []
        if not (hit and members and members[0].block):
            return None
        member = members[0]
        solid, placement = member.solid, member.placement
        face = first_face(solid, placement, view, pixel)[0] if to_draw_on else face_under(solid, placement, view, pixel)
        if face and view.is_from_above and not to_draw_on and self._is_wall_top(hit.id, face):
            just_below = hit.point - view.relative(placement.position) - (0, 0, view.length_of(1, hit.point))
            face = side_nearest(solid, placement, just_below) or face
        return Picked(member, face, vec3(view.eye + hit.point)) if face else None

    def _is_wall_top(self, id: int, face: Face) -> bool:
        subject = self.world.subject(id)
        if subject is None or world_normal(subject.shown.linear, face.normal)[2] < 1 - SQUARE:
            return False
        return all(floor.face.name != face.name for floor in floors_of(subject, self.state.metre))

    def values_of(self, plane: Plane, **lengths: float) -> dict[str, Any]:
        return exactly(point=vec3(np.subtract(plane.point, self.world.origin)), direction=plane.normal, **lengths)
