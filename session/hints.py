"""What the status bar says that the keys do, while nothing is being dragged."""

from ..model.level.stacks import storey_in
from ..model.solids import Opening, Roof
from .gestures.gesture import ONLY_THE_ACTIVE, Hint
from .options import Tool
from .state import State
from .storeys.edits import is_placing
from .storeys.parts import Kind, storey_of

_TOOLS = ("1 2 3 0", "Select, Move, Rotate, Draw")
_OPERATIONS = ("5 6 7 8 9", "Extrude, Inset, Bevel, Opening, Hollow")
_SIMILAR = ("SHIFT", "G  Select Similar")


def between_gestures(state: State) -> tuple[Hint, ...]:
    if operation := state.operation:
        hints = [("ENTER", "Apply"), ("ESC", "Cancel")]
        if operation.placed and "amount" in operation.feature.values:
            hints.append(("0-9", f"Amount [{state.typed.text}|]" if state.typed else "Type an Amount"))
        elif isinstance(operation.feature, Roof):
            hints += [("0-9", f"Pitch [{state.typed.text}|]" if state.typed else "Type a Pitch"), ("LMB", "Gable")]
        if operation.feature.id:
            hints += [("DELETE", "Remove"), *[_SIMILAR] * operation.feature.needs_placing]
        if operation.feature.needs_placing:
            hints.append(("LMB", "Drag on Any Face" if operation.feature.id else "Click or Drag on Any Face"))
            hints += [("SHIFT", "Drag Another"), ("ALT", "Drag a Copy")] if operation.placed else []
        if is_placing(state) and storey_of(state.world.primary()):
            kind = state.options.last_wall_kind.title()
            hints[-1:] = [("LMB", f"Click a Wall for a {kind}, or Drag on Any Face"), ("TAB", "Door or Window")]
        return tuple(hints)
    if state.similar:
        return (("0-9", "Type a Width"), ("TAB", "Type a Height"), ("DELETE", "Remove"), ("ESC", "Deselect"))
    hints = [_TOOLS, _OPERATIONS, ("SHIFT", "5  Stretch"), ("K", "Split"), ("C", "Section"), ("[ ]", "Grid")]
    if state.world.is_in_group:
        hints.insert(0, ("ESC", "Close Group"))
    if (primary := state.world.primary()) and storey_in(primary.block):
        hints.insert(2, ("PAGE UP, DOWN", "Storey"))
    if state.tool is Tool.DRAW:
        hints += [("SHIFT", "0  Next Shape"), ("ENTER", "Type the Start")]
    elif state.tool in (Tool.MOVE, Tool.ROTATE) and state.leaves_others_behind():
        hints.insert(0, ONLY_THE_ACTIVE)
    elif state.tool is Tool.SELECT and (chosen := state.chosen()):
        pushing = [("ENTER", "Type a Distance")] if chosen.kind in (Kind.WALL, Kind.ROOM) else []
        hints[:0] = [*pushing, ("DELETE", f"Remove {chosen.title}")]
    elif state.point is not None or state.feature_of_face():
        hints.insert(0, ("DELETE", "Remove Point" if state.face is None else "Remove the Cut"))
        hints[1:1] = [_SIMILAR] * isinstance(state.feature_of_face(), Opening)
    return tuple(hints)
