"""The handles of a block's base shape in the Select tool: one on each side, and its points."""

from functools import partial

import numpy as np

from ...model.level.members import Member
from ...model.solids import Block, build
from ...model.solids.shapes.convex import Convex
from ...model.solids.shapes.outlined import Outlined
from ...model.vectors import Array, unit
from ..gestures.points import PointDrag
from ..gestures.resizing import Resize
from ..marks import AXIS_TONES, Dot, Segments, Tone, grab
from ..options import Tool
from ..reshaping import pointed_shape, points_of
from ..state import State
from ..tracks import points_at_eye
from ..view import View
from .handle import Handle


def handles(state: State, view: View, primary: Member) -> list[Handle]:
    if state.tool is not Tool.SELECT or state.operation or state.face is not None or state.chosen():
        return []
    shape, sides = pointed_shape(primary), _sides(state, view, primary)
    # Points first: where the two coincide, the side can still be had from another direction.
    return (_points(state, view, primary, shape, sides) if shape else []) + sides


def _shown_points(view: View, subject: Member, shape: Outlined | Convex) -> tuple[Array, Array]:
    """In the block, and from the eye. An outline's are on the top, or on the bottom for an eye that is below it."""
    position, linear, points = view.relative(subject.shown.position), subject.shown.linear, np.array(points_of(shape))
    if isinstance(shape, Outlined):
        level = shape.height if view.toward_eye(position) @ linear[:, 2] >= 0 else 0.0
        points = np.column_stack((points, np.full(len(points), level)))
    return points, position + points @ linear.T


def locked_points(view: View, subject: Member) -> list[Dot]:
    """They cannot be dragged, but swallow a press."""
    shape = pointed_shape(subject) if subject.locked else None
    return [Dot(point, Tone.LOCK, 3.5) for point in _shown_points(view, subject, shape)[1]] if shape else []


def _sides(state: State, view: View, primary: Member) -> list[Handle]:
    if primary.shown_solid is None:
        return []
    # On the box that is shown: the base shape's own side may be buried under an extrusion.
    bounds, linear = np.array(primary.shown_solid.bounds), primary.shown.linear
    position = view.relative(primary.shown.position)
    middle, shape = bounds.mean(axis=0), pointed_shape(primary)
    # The middle of an L's bounds is its inner corner, which has a handle of its own.
    upright = build(Block(shape)).solid.face("+Z").inner_point if isinstance(shape, Outlined) else middle
    found = []
    for axis in range(3):
        for side in range(2):
            local = np.array(upright if axis == 2 else middle)
            local[axis] = bounds[side, axis]
            offset, outward = linear @ local, unit(linear[:, axis]) * (1 if side else -1)
            point = position + offset
            if outward.any() and view.in_front(point) and not points_at_eye(view, point, outward):
                facing = view.toward_eye(point) @ outward > -0.05
                dot = Dot(point, AXIS_TONES[axis], 5.0 if facing else 4.0, square=True, opacity=1.0 if facing else 0.55)
                begin = partial(Resize, subject=primary, axis=axis, side=side, offset=offset)
                found.append(Handle(("resize", axis, side), [dot], begin))
    return found


def _points(state: State, view: View, primary: Member, shape: Outlined | Convex, sides: list[Handle]) -> list[Handle]:
    local, points = _shown_points(view, primary, shape)
    squares = [mark for side in sides for mark in side.marks]
    found = []
    for index, point in enumerate(points):
        begin = partial(PointDrag, subject=primary, index=index)
        dot = Dot(point, Tone.CHOSEN if index == state.point else Tone.POINT, 4.5)
        found.append(Handle(("point", index), [dot], partial(begin, at=local[index], adding=False)))
        if not isinstance(shape, Outlined) or (end := shape.next_point(index)) is None:
            continue
        edge = points[[index, end]]
        # From above, a resize handle covers the middle of an edge that lies along the bounds.
        x, y = view.project(edge.mean(axis=0))[0]
        weights = (0.75, 0.25) if squares and grab(squares, view, (x, y)) else (0.5, 0.5)
        marker, add = (
            Dot(weights @ edge, Tone.POINT, 4.5, hollow=True),
            partial(begin, at=weights @ local[[index, end]], adding=True),
        )
        found.append(Handle(("edge", index), [marker], add, [Segments(edge[None], Tone.POINT)]))
    return found
