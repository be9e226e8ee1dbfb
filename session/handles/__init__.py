"""The handles that a session offers in a view, in the order in which a press is offered to them."""

from weakref import WeakKeyDictionary

from ...model.vectors import Vec2
from ..marks import grab
from ..state import State
from ..view import View
from . import gizmo, operation, roof, section, shape, storey
from .handle import Handle

_KINDS = (
    gizmo.arrows,
    gizmo.planes,
    gizmo.rings,
    gizmo.corners,
    operation.sides,
    roof.overhang,
    roof.pitch,
    operation.arrow,
    operation.carve_arrows,
    operation.interior,
    storey.of_part,
    storey.labels,
    storey.of_plan,
    shape.handles,
)

# Each view's handles, and all that they were made from. Hovering asks for them on every move of the pointer.
_kept: WeakKeyDictionary[View, tuple[object, list[list[Handle]]]] = WeakKeyDictionary()


def handles_in(state: State, view: View) -> list[list[Handle]]:
    """One list for each kind."""
    if state.tool is None or view.bare:
        return []
    own, arrow = _of_primary(state, view), section.arrow(state, view)
    return [*own, arrow] if arrow else own


def _of_primary(state: State, view: View) -> list[list[Handle]]:
    primary = state.world.primary()
    if primary is None or primary.locked or state.similar or not state.world.is_visible(primary.id, view):
        return []
    opened = state.operation and (state.operation.draft, state.operation.feature, state.operation.placed)
    cursor = state.world.cursor if state.options.pivot == "CURSOR" else None
    options = state.options
    choices = (options.local, options.pivot, options.plane_handles, cursor, state.face, state.point, state.corner)
    key = (primary, state.tool, choices, opened, state.part, state.world.units)
    kept = _kept.get(view)
    if kept is None or kept[0] != key:
        kept = _kept[view] = (key, [handles for kind in _KINDS if (handles := kind(state, view, primary))])
    return kept[1]


def handle_at(state: State, view: View, pixel: Vec2, *, hovering: bool = False) -> Handle | None:
    """An edge reveals its marker to a hovering pointer, but a press elsewhere along it is meant for the face."""
    for handles in handles_in(state, view):
        reached = []
        for index, handle in enumerate(handles):
            # Among handles that the pointer is right on, the one in front wins.
            if found := grab(handle.grips or handle.marks, view, pixel):
                reached.append((int(handle.yields), found, index))
            elif hovering and handle.reveals_on and (found := grab(handle.reveals_on, view, pixel)):
                reached.append((2, found, index))
        if reached:
            return handles[min(reached)[-1]]
    return None
