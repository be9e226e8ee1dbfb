"""Shaping an open roof: its pitch at the ridge, and a click that makes a gable."""

import math

from ...model import lengths
from ...model.level.members import Member
from ...model.solids import Face, Roof
from ...model.solids.features.roof import PITCH
from ...model.vectors import Array
from ..operation import OpenOperation
from ..picking import Press, face_under
from ..state import State, Step
from .operating import DragAlong, OperationDrag


def roof_of(operation: OpenOperation | None) -> Roof | None:
    """With the id that its faces are named after."""
    if operation is None or not isinstance(roof := operation.feature, Roof):
        return None
    return roof.having(id=roof.id or operation.baseline.next_id)


def wall_under(operation: OpenOperation, face: Face) -> str | None:
    """The side that a click on this face means: the wall itself, or the one under a slope or a gable."""
    roof = roof_of(operation)
    assert roof is not None
    walls, names = roof.top_on(operation.draft.before).walls, (face.name, *face.sources)
    return next((wall for name in names if (wall := name.removeprefix(f"{roof.stem}.")) in walls), None)


def side_under(state: State, press: Press) -> str | None:
    """The face of an open roof that a click here would turn into a gable, or back."""
    operation, primary = state.operation, state.world.primary()
    if not (operation and primary and (roof := roof_of(operation)) and press.body and press.body.id == primary.id):
        return None
    face = face_under(operation.solid, primary.shown, press.view, press.pointer.pixel)
    if face is None or (wall := wall_under(operation, face)) is None:
        return None
    # With no overhang, a gable is part of its wall.
    return name if operation.solid.find(name := f"{roof.stem}.{wall}") else wall


class PitchDrag(DragAlong):
    hints = (("0-9", "Type a Pitch"),)

    def __init__(self, state: State, press: Press, subject: Member, way: Array, grabbed: Array, rise: float) -> None:
        super().__init__(state, press, subject, way, grabbed)
        assert isinstance(self.before, Roof)
        self._rise, self._pitch = rise, self.before.pitch
        self._run = rise / math.tan(math.radians(self._pitch))

    def update(self) -> None:
        if self.typed:
            pitch = lengths.parse_number(self.typed)
        else:
            degrees = round(math.degrees(math.atan2(self._rise + self.travel(), self._run)))
            pitch = min(max(degrees, PITCH.least), PITCH.most)
        self.operation.change(pitch=pitch)
        self._pitch = pitch

    def readout(self) -> str:
        return f"Pitch: {self._pitch:g}°"


class GableClick(OperationDrag):
    def __init__(self, state: State, press: Press, subject: Member, wall: str | None) -> None:
        super().__init__(state, press, subject)
        self._wall = wall

    def update(self) -> None:
        pass

    def readout(self) -> str:
        return "Click a side to make it a gable, or a slope again"

    def finish(self) -> Step | None:
        if self._wall and not self.dragging and (roof := roof_of(self.operation)):
            self.operation.change(gables=roof.with_gable_switched(self.operation.draft.before, self._wall).gables)
            self.operation.has_typed = True
        return None
