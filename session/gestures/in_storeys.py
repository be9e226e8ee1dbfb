"""What drawn rooms, walls and stairs have in common: they go into the storey that they meet, or start one."""

from functools import cached_property

import numpy as np

from ...model.errors import Reason, SetoutError
from ...model.frames import Frame, Placement
from ...model.level.members import Member
from ...model.solids import Block
from ...model.solids.shapes.flat.polygons import Outline
from ...model.vectors import Vec2
from ..picking import Press
from ..snapping import decimal_sum
from ..state import State
from ..storeys import edits
from ..storeys.landing import in_storey, is_met, storeys_at
from ..storeys.parts import storey_below, storey_of
from ..storeys.twins import Edit
from .drawing import Draw
from .gesture import Step


class DrawInStorey(Draw):
    def __init__(self, state: State, press: Press, *, by_keys: bool = False) -> None:
        super().__init__(state, press, by_keys=by_keys)
        if not self.plane.is_level:
            raise SetoutError(Reason.BAD_VALUE, "Rooms, walls and stairs stand on the ground or on a floor")
        self.into: Member | None = None

    @cached_property
    def _storeys(self) -> list[Member]:
        return storeys_at(self.world, self.view, self.plane, self.points[0])

    def met(self, outline: list[Vec2], closed: bool, margin: float) -> list[Member]:
        """A storey reaches as far as the one that it stands on, also where it has no walls yet."""

        def meets(subject: Member | None) -> bool:
            storey = storey_of(subject)
            if subject is None or storey is None:
                return False
            return is_met(storey, in_storey(subject, self.plane, outline), closed, margin + storey.reach)

        return [each for each in self._storeys if meets(each) or meets(storey_below(self.world, each))]

    def go_into(self, subject: Member | None) -> None:
        if subject and subject.locked:
            raise SetoutError(Reason.LOCKED, "The storey is locked")
        self.into = subject

    def foot(self) -> float:
        return self.into.shown.position[2] - self.plane.height if self.into else 0.0

    def path(self, into: Member | None, outline: list[Vec2]) -> Outline:
        """In the plan of that storey, or of a new one that starts at the first point."""
        x0, y0 = outline[0]
        if into:
            return in_storey(into, self.plane, outline)
        return [complex(decimal_sum(x, -x0), decimal_sum(y, -y0)) for x, y in outline]

    def _frame(self, outline: list[Vec2]) -> Frame:
        return self.plane.frame((*outline[0], self.foot()), np.identity(3))

    def stand_in(self, outline: list[Vec2]) -> Member:
        """Where a new storey would be."""
        placement = Placement(self._frame(outline))
        return Member(0, "", placement)

    def commit(self, name: str, edit: Edit) -> Step | None:
        if self.into is None:
            id = self.world.add(name, Block(edit.storey()), self._frame(self.footprint))
        elif edits.rebuild(self.state, self.into, edit):
            id = self.into.id
        else:
            self.state.notices.append("There are walls there already")
            return None
        selected = self.world.selected()
        self.world.select(selected if id in selected else (id,), id)
        self.state.choose_face(None)
        return Step("Draw")
