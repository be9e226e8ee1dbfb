"""The Move tool's arrows and planes, and the Rotate tool's rings and pivot corners."""

from functools import partial

import numpy as np

from ...model import rotations
from ...model.geometry.rays import box_corners
from ...model.level.members import Member
from ...model.vectors import Vec3, vec3
from ..arrows import arrow_marks
from ..gestures.gesture import Gesture, Step
from ..gestures.moving import AxisMove, PlaneMove
from ..gestures.turning import RING_PIXELS, Turn
from ..marks import AXIS_TONES, Dot, Fill, Line, Mark, Tone, quad_triangles
from ..options import Tool
from ..picking import Press
from ..state import State
from ..tracks import points_at_eye
from ..view import View
from .handle import Handle

_ANGLES = np.linspace(0, 2 * np.pi, 72, endpoint=False)[:, None]
_COSINES, _SINES = np.cos(_ANGLES), np.sin(_ANGLES)
# Beyond this many corners, only those nearest to the corners of the block's box are offered as pivots.
_MOST_CORNERS = 32
_PLANE_PIXELS = np.array(((34, 34), (52, 34), (52, 52), (34, 52)))


def arrows(state: State, view: View, primary: Member) -> list[Handle]:
    foot = view.relative(primary.shown.position)
    if state.tool is not Tool.MOVE or state.operation or not view.in_front(foot):
        return []
    directions = primary.shown.directions.T if state.options.local else np.identity(3)
    return [
        Handle(
            ("arrow", axis),
            arrow_marks(view, foot, direction, AXIS_TONES[axis]),
            partial(AxisMove, lead=primary, axis=axis, direction=direction),
        )
        for axis, direction in enumerate(directions)
        if direction.any() and not points_at_eye(view, foot, direction)
    ]


def planes(state: State, view: View, primary: Member) -> list[Handle]:
    foot = view.relative(primary.shown.position)
    if state.tool is not Tool.MOVE or not state.options.plane_handles or state.operation or not view.in_front(foot):
        return []
    axes = rotations.to_matrix(primary.shown.orientation).T if state.options.local else np.identity(3)
    handles = []
    for axis, tone in enumerate(AXIS_TONES):
        if abs(view.toward_eye(foot) @ axes[axis]) > 0.15:
            square = foot + view.length_of(1, foot) * _PLANE_PIXELS @ np.delete(axes, axis, axis=0)
            marks: list[Mark] = [Fill(quad_triangles(square), tone, 0.4), Line(square, tone, 1.5, closed=True)]
            begin = partial(PlaneMove, lead=primary, axes=axes, across=axis, grabbed=foot)
            handles.append(Handle(("plane", axis), marks, begin))
    return handles


def rings(state: State, view: View, primary: Member) -> list[Handle]:
    if state.tool is not Tool.ROTATE or state.operation:
        return []
    pivot = view.relative(primary.shown.position) + state.to_pivot(primary)
    if not view.in_front(pivot):
        return []
    axes = rotations.to_matrix(primary.shown.orientation).T if state.options.local else np.identity(3)
    radius, toward = view.length_of(RING_PIXELS, pivot), view.toward_eye(pivot)
    handles = []
    for axis in range(3):
        spokes = _COSINES * axes[axis - 2] + _SINES * axes[axis - 1]
        # The far side fades, which tells the eye which way a ring leans.
        opacity = np.clip(1 + 2.5 * (spokes @ toward), 0.3, 1.0)
        ring = Line(pivot + radius * spokes, AXIS_TONES[axis], 2.5, closed=True, opacity=opacity)
        begin = partial(Turn, primary=primary, axis=axis, direction=axes[axis])
        handles.append(Handle(("ring", axis), [ring], begin))
    return handles


def corners(state: State, view: View, primary: Member) -> list[Handle]:
    if (
        state.tool is not Tool.ROTATE
        or state.operation
        or state.options.pivot != "CORNER"
        or primary.shown_solid is None
    ):
        return []
    vertices = primary.shown_solid.vertices
    if len(vertices) > _MOST_CORNERS:
        gaps = np.linalg.norm(vertices[None] - box_corners(*primary.shown_solid.bounds)[:, None], axis=2)
        vertices = vertices[np.unique(gaps.argmin(axis=1))]
    position, chosen = view.relative(primary.shown.position), state.to_pivot(primary)
    handles = []
    for index, vertex in enumerate(vertices):
        offset = primary.shown.linear @ vertex
        dot = Dot(position + offset, Tone.CHOSEN if np.array_equal(offset, chosen) else Tone.POINT, 4.0)
        handles.append(Handle(("corner", index), [dot], partial(_ChooseCorner, corner=vec3(vertex))))
    return handles


class _ChooseCorner(Gesture):
    def __init__(self, state: State, press: Press, corner: Vec3) -> None:
        super().__init__(state, press)
        self._corner = corner

    def finish(self) -> Step | None:
        self.state.corner = self._corner
        return None
