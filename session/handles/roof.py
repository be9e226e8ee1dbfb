"""The arrows of an open roof, and the one for an overhang, which an extrusion has too."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ...model.geometry.arrays import following, lengths, units
from ...model.level.members import Member
from ...model.solids import Extrude
from ...model.vectors import Array, unit
from ..arrows import arrow_marks
from ..gestures.gesture import Gesture
from ..gestures.operating import OverhangDrag
from ..gestures.roofing import PitchDrag, roof_of
from ..marks import Dot, Tone, nearest_axis_tone
from ..state import State
from ..tracks import points_at_eye
from ..view import View
from .handle import Handle

_UP = np.array((0.0, 0.0, 1.0))


def pitch(state: State, view: View, primary: Member) -> list[Handle]:
    if state.operation is None or (roof := roof_of(state.operation)) is None:
        return []
    solid, eaves = state.operation.solid, roof.top_on(state.operation.draft.before).face.center[2]
    slopes = [face.points for face in solid.faces if face.name.startswith(f"{roof.stem}.") and face.normal[2] > 0]
    if not slopes:
        return []
    points = np.unique(np.concatenate(slopes), axis=0)
    ridge = points[points[:, 2] >= points[:, 2].max() - solid.tolerance]
    # The middle of the ridge, unless there are several.
    peak = ridge.mean(axis=0) if len(ridge) <= 2 else ridge[0]
    return _arrow("pitch", partial(PitchDrag, rise=float(peak[2] - eaves)), view, primary, peak, _UP)


def overhang(state: State, view: View, primary: Member) -> list[Handle]:
    if (operation := state.operation) is None:
        return []
    feature, face = operation.feature, operation.draft.face
    if roof := roof_of(operation):
        (starts, ends), normal = roof.top_on(operation.draft.before).ends, _UP
    elif isinstance(feature, Extrude) and face and feature.amount > 0:
        starts = face.loops[0] + feature.amount * (normal := np.array(face.normal))
        ends = following(starts)
    else:
        return []
    # On a long side that faces the eye, though not so squarely that its arrow is a dot.
    outward, middles, linear = np.cross(units(ends - starts), normal), (starts + ends) / 2, primary.shown.linear
    toward = view.toward_eye(view.relative(primary.shown.position) + linear @ middles.mean(axis=0))
    facing = units(outward @ linear.T) @ toward
    side = int((lengths(ends - starts) * (1 - facing**2) * np.where(facing < 0, 0.01, 1.0)).argmax())
    point = middles[side] + feature.values["overhang"] * outward[side]
    # An extrusion seldom has one, so there it is only a dot.
    return _arrow("overhang", OverhangDrag, view, primary, point, outward[side], as_dot=roof is None)


def _arrow(
    key: str, drag: Callable[..., Gesture], view: View, primary: Member, at: Array, way: Array, as_dot: bool = False
) -> list[Handle]:
    linear = primary.shown.linear
    foot, direction = view.relative(primary.shown.position) + linear @ at, unit(linear @ way)
    if not view.in_front(foot) or not direction.any() or points_at_eye(view, foot, direction):
        return []
    dot = Dot(foot, Tone.POINT, 4.0, square=True)
    marks = [dot] if as_dot else arrow_marks(view, foot, direction, nearest_axis_tone(way), gap=0)
    return [Handle(key, marks, partial(drag, subject=primary, way=way, grabbed=foot))]
