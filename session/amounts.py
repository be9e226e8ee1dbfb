"""Where an open operation's amount comes from besides its arrow: the keys, and the last one that was applied."""

from typing import Any

from ..model import lengths
from ..model.errors import Reason, SetoutError
from ..model.solids import Hollow, Opening, build
from .inputs import typed_on
from .state import State, Typed


def type_amount(state: State, key: str) -> bool:
    """Takes a character or "BACKSPACE". Returns whether it was meant for the amount."""
    operation = state.operation
    if operation is None:
        return False
    typed = state.typed or Typed("", operation.feature, operation.feature)
    text = typed_on(typed.text, key)
    if text is None or text == typed.text:
        return False
    if not operation.placed:
        raise SetoutError(Reason.BAD_VALUE, "Drag a rectangle first, or press Escape")
    try:
        if text:
            operation.change(amount=lengths.parse_length(text, state.world.units))
        else:
            operation.show(typed.before)
    except SetoutError as error:
        operation.problem = str(error)
    state.last_typed = Typed(text, typed.before, operation.feature) if text else None
    return True


def apply_and_remember(state: State) -> None:
    operation, primary, options = state.operation, state.world.primary(), state.options
    state.apply_operation()
    if not (operation and primary and operation.changes_solid):
        return
    feature, face = operation.feature, operation.draft.face
    options.last_features[feature.kind] = (feature, state.metre)
    if isinstance(feature, Hollow):
        options.thickness_in_metres = state.in_metres(feature.amount)
    elif isinstance(feature, Opening) and face:
        foot = primary.shown.to_world(face.lifted(face.frame[0] + feature.offset))
        options.last_sill = float(foot[2]) if primary.shown.directions[2] @ face.v > 0.99 else None


def last_values(state: State, kind: str) -> dict[str, Any]:
    feature, metre = state.options.last_features.get(kind, (None, None))
    if feature is None or metre != state.metre or not state.options.start_from_last:
        return {}
    return {name: value for name, value in feature.values.items() if name not in ("face", "muted", "count", "spacing")}


def start_from_last(state: State) -> None:
    """Not on a face that such an operation has made: there, Enter alone would do the same thing twice."""
    operation = state.operation
    if operation is None or operation.feature.id or operation.feature.needs_placing:
        return
    feature, results = operation.feature, build(operation.baseline).results
    if any(each.kind == feature.kind and results.get(each.id) == feature.face for each in operation.baseline.features):
        return
    if operation.propose(**last_values(state, feature.kind)):
        state.offered = operation.feature
    operation.problem = None
