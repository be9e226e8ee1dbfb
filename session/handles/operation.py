"""The handles of an open operation: its arrow and, for an opening, its rectangle and outlines."""

from functools import partial

import numpy as np

from ...model.level.members import Member
from ...model.solids import Carve, Opening
from ...model.vectors import Array
from ..arrows import arrow_marks
from ..gestures.openings import MoveSide, SlideRectangle
from ..gestures.operating import AmountDrag, CarveDrag, arrow_of
from ..marks import AXIS_TONES, Dot, Fill, Line, Mark, Tone, nearest_axis_tone, quad_triangles
from ..state import State
from ..tracks import points_at_eye
from ..view import View
from .handle import Handle

_UNIT_SQUARE = np.array(((0, 0), (1, 0), (1, 1), (0, 1)))


def arrow(state: State, view: View, primary: Member) -> list[Handle]:
    found = arrow_of(state.operation, primary.shown) if state.operation else None
    if found is None:
        return []
    foot = view.relative(primary.shown.position) + found.foot
    if not view.in_front(foot) or points_at_eye(view, foot, found.direction):
        return []
    marks = arrow_marks(view, foot, found.direction, nearest_axis_tone(found.face.normal), gap=0)
    return [Handle("amount", marks, partial(AmountDrag, subject=primary, arrow=found, grabbed=foot))]


def carve_arrows(state: State, view: View, primary: Member) -> list[Handle]:
    carve = state.operation and state.operation.feature
    if not isinstance(carve, Carve):
        return []
    middle = (np.min(carve.points, axis=0) + np.max(carve.points, axis=0)) / 2 + carve.offset
    foot = view.relative(primary.shown.position) + primary.shown.linear @ middle
    return [
        Handle(
            ("carve", axis),
            arrow_marks(view, foot, direction, AXIS_TONES[axis]),
            partial(CarveDrag, subject=primary, axis=axis, grabbed=foot),
        )
        for axis, direction in enumerate(primary.shown.directions.T)
        if view.in_front(foot) and not points_at_eye(view, foot, direction)
    ]


def sides(state: State, view: View, primary: Member) -> list[Handle]:
    corners = _rectangle(state, view, primary)
    if corners is None:
        return []
    middles = (corners + np.roll(corners, -1, axis=0)) / 2
    return [
        Handle(
            ("side", axis, side),
            [Dot(middle, Tone.POINT, 4.0, square=True)],
            partial(MoveSide, subject=primary, axis=axis, side=side),
        )
        for middle, (axis, side) in zip(middles, ((1, 0), (0, 1), (1, 1), (0, 0)), strict=True)
    ]


def interior(state: State, view: View, primary: Member) -> list[Handle]:
    corners = _rectangle(state, view, primary)
    if corners is None:
        return []
    operation, position = state.operation, view.relative(primary.shown.position)
    assert operation and operation.draft.face and isinstance(operation.feature, Opening)
    loops = (position + loop @ primary.shown.linear.T for loop in operation.feature.outlines(operation.draft.face))
    marks: list[Mark] = [Fill(quad_triangles(corners), Tone.CHOSEN, 0.1)]
    marks += [Line(loop, Tone.CHOSEN, 2.0, closed=True) for loop in loops]
    return [Handle("rectangle", marks, partial(SlideRectangle, subject=primary))]


def _rectangle(state: State, view: View, primary: Member) -> Array | None:
    operation = state.operation
    if not (operation and operation.placed and isinstance(operation.feature, Opening) and operation.draft.face):
        return None
    face, opening = operation.draft.face, operation.feature
    local = face.corner + (opening.offset + _UNIT_SQUARE * opening.size) @ np.array((face.u, face.v))
    return view.relative(primary.shown.position) + local @ primary.shown.linear.T
