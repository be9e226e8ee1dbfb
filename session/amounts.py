"""Where an open operation's amount comes from besides its arrow: the keys, and the last one that was applied."""

from typing import Any

from ..model import lengths
from ..model.errors import Reason, SetoutError
from ..model.solids import Feature, Hollow, Opening, build, limits
from ..model.solids.parameters import Angle
from .inputs import typed_on
from .snapping import decimal_sum
from .state import State, Typed

# How far a face's axis rises, if it is a height.
_UPRIGHT = 0.7
_NOT_REPEATED = ("face", "muted", "count", "spacing", "gables")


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
        raise SetoutError(Reason.BAD_VALUE, "Click a face or drag a rectangle first, or press Escape")
    try:
        if text:
            operation.change(**_leading_value(operation.feature, text, state.world.units))
        else:
            operation.show(typed.before)
    except SetoutError as error:
        operation.problem = str(error)
    state.last_typed = Typed(text, typed.before, operation.feature) if text else None
    return True


def _leading_value(feature: Feature, text: str, units: lengths.Units) -> dict[str, float]:
    is_angle = any(each.name == feature.leading and isinstance(each, Angle) for each in feature.parameters())
    return {feature.leading: lengths.parse_number(text) if is_angle else lengths.parse_length(text, units)}


def type_values(state: State, **values: Any) -> None:
    """From the sidebar's fields. The operation keeps the reason for a refusal."""
    operation, primary = state.operation, state.world.primary()
    if operation is None or primary is None:
        raise SetoutError(Reason.PREVIEW_CLOSED, "No operation is open")
    feature, face = operation.feature, operation.draft.face
    if "size" in values and isinstance(feature, Opening) and operation.placed and face:
        values["offset"] = tuple(
            _start_for(size, *old, rise=(primary.shown.directions @ way)[2])
            for size, way, *old in zip(
                values["size"],
                face.axes,
                feature.offset,
                feature.size,
                feature.figure.span[1],
                face.extent,
                strict=True,
            )
        )
    if operation.propose(**values) and operation.feature != feature:
        operation.has_typed = True


def _start_for(size: float, start: float, old: float, end: float, extent: float, *, rise: float) -> float:
    """A width grows about the centre and a height from the sill. At the face's edge, the opening gives way."""
    growth = decimal_sum(size, -old)
    moved = decimal_sum(start, -growth * (0.0 if rise > _UPRIGHT else 1.0 if rise < -_UPRIGHT else 0.5))
    if abs(rise) > _UPRIGHT or start < 0 or end > extent + limits.NEAR_MISS:
        return moved
    return max(min(moved, round(float(start + extent - end - growth), 9)), 0.0)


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
    if feature is None or metre != state.metre:
        return {}
    return {name: value for name, value in feature.values.items() if name not in _NOT_REPEATED}


def start_from_last(state: State) -> None:
    """Not on a face that such an operation has made: there, Enter alone would do the same thing twice."""
    operation = state.operation
    if operation is None or operation.feature.id or operation.feature.needs_placing:
        return
    feature, results = operation.feature, build(operation.baseline).results
    if any(each.kind == feature.kind and results.get(each.id) == feature.face for each in operation.baseline.features):
        return
    if state.options.start_from_last and operation.propose(**last_values(state, feature.kind)):
        state.offered = operation.feature
    operation.problem = None
