"""The grid on a workplane: as fine as can be seen, and only where the face has a surface."""

import numpy as np

from ..model.geometry.rays import crossings
from ..model.vectors import Array, Vector
from .marks import Mark, Segments, Tone
from .state import State
from .view import View
from .workplanes import Workplane

_LEAST_CELL_PIXELS = 12
# How many cells the grid reaches from the pointer, on a face and on a plane that has no outline.
_CELLS_ON_A_FACE, _CELLS_IN_THE_OPEN = 30, 8


def visible_step(state: State, view: View, plane: Workplane, at: Vector) -> float:
    return state.visible_step(view.length_of(_LEAST_CELL_PIXELS, plane.relative(view, (at[0], at[1], 0))))


def grid_marks(state: State, view: View, plane: Workplane, at: Vector, step: float | None = None) -> list[Mark]:
    step = step or visible_step(state, view, plane, at)
    cells = _CELLS_IN_THE_OPEN if plane.outline is None else _CELLS_ON_A_FACE
    middle = np.round(np.divide(at, step))
    low, high = (middle - cells - 0.5) * step, (middle + cells + 0.5) * step
    lines = []
    for axis, other in ((0, 1), (1, 0)):
        places = (middle[axis] + np.arange(-cells, cells + 1)) * step
        if plane.outline is None:
            spans = np.tile((low[other], high[other]), (len(places), 1))
        else:
            places, spans = _inside(plane.outline[..., (axis, other)], places)
        ends = np.zeros((len(places), 2, 3))
        ends[..., axis], ends[..., other] = places[:, None], spans.clip(low[other], high[other])
        lines.append(ends[ends[:, 0, other] < ends[:, 1, other]])
    ends = plane.relative(view, np.concatenate(lines))
    return [Segments(ends, Tone.GRID, 1.0, opacity=0.3)] if len(ends) else []


def _inside(edges: Array, xs: Array) -> tuple[Array, Array]:
    """The stretches of upright lines that lie inside an outline: the x of each, and its two values of y."""
    line, pairs = crossings(edges, xs)
    (x0, y0), (x1, y1) = edges[pairs].transpose(2, 3, 0, 1)
    return xs[line], y0 + (xs[line, None] - x0) / (x1 - x0) * (y1 - y0)
