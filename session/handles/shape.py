"""The handles of a block's base shape in the Select tool: one on each side, and a prism's points."""

from functools import partial

import numpy as np

from ...model.solids import Block, Prism, build
from ...model.vectors import Array, unit
from ..gestures.points import PointDrag, prism_of
from ..gestures.resizing import Resize
from ..marks import AXIS_TONES, Dot, Segments, Tone, edges_of, grab
from ..options import Tool
from ..state import State
from ..tracks import points_at_eye
from ..view import View
from ..world import Subject
from .handle import Handle


def handles(state: State, view: View, primary: Subject) -> list[Handle]:
    if state.tool is not Tool.SELECT or state.operation or state.face is not None:
        return []
    prism, sides = prism_of(primary), _sides(state, view, primary)
    # Points first: where the two coincide, the side can still be had from another direction.
    return (_points(state, view, primary, prism, sides) if prism else []) + sides


def shown_points(view: View, subject: Subject, prism: Prism) -> tuple[Array, float]:
    """The footprint's points on the top, or on the bottom for an eye that is below it, and that height."""
    position, linear = view.relative(subject.shown.position), subject.shown.linear
    level = prism.height if view.toward_eye(position) @ linear[:, 2] >= 0 else 0.0
    return position + np.array([(x, y, level) for x, y in prism.points]) @ linear.T, level


def locked_points(view: View, subject: Subject) -> list[Dot]:
    """They cannot be dragged, but swallow a press."""
    prism = prism_of(subject) if subject.locked else None
    return [Dot(point, Tone.LOCK, 3.5) for point in shown_points(view, subject, prism)[0]] if prism else []


def _sides(state: State, view: View, primary: Subject) -> list[Handle]:
    if primary.solid is None:
        return []
    # On the box that is shown: the base shape's own side may be buried under an extrusion.
    bounds, linear = np.array(primary.solid.bounds), primary.shown.linear
    position = view.relative(primary.shown.position)
    middle, prism = bounds.mean(axis=0), prism_of(primary)
    # The middle of an L's bounds is its inner corner, which has a handle of its own.
    upright = build(Block(prism)).solid.face("+Z").inner_point if prism else middle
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


def _points(state: State, view: View, primary: Subject, prism: Prism, sides: list[Handle]) -> list[Handle]:
    points, level = shown_points(view, primary, prism)
    squares = [mark for side in sides for mark in side.marks]
    found = []
    for index, edge in enumerate(edges_of(points)):
        begin = partial(PointDrag, subject=primary, index=index, level=level)
        dot = Dot(edge[0], Tone.CHOSEN if index == state.point else Tone.POINT, 4.5)
        found.append(Handle(("point", index), [dot], partial(begin, share=0.0)))
        # From above, a resize handle covers the middle of an edge that lies along the bounds.
        x, y = view.project(edge.mean(axis=0))[0]
        share = 0.25 if squares and grab(squares, view, (x, y)) else 0.5
        marker = Dot(edge[0] + share * (edge[1] - edge[0]), Tone.POINT, 4.5, hollow=True)
        found.append(Handle(("edge", index), [marker], partial(begin, share=share), [Segments(edge[None], Tone.POINT)]))
    return found
