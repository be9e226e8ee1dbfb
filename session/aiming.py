"""From the pointer to a point on a workplane: a block's corner or edge first, then a corner's line, then the grid."""

import math
from functools import cache, partial

import numpy as np

from ..model.vectors import Array, Vec2, unit
from .drawables import DRAWABLES
from .grids import visible_step
from .guides import FirstPoint, guides_around
from .inputs import Pointer
from .landing import plane_moved_onto, plane_to_draw_on
from .snapping import to_step
from .state import State
from .storeys.landing import plane_for_walls, wall_target
from .targets import CORNER_PIXELS, Snapper, Target
from .view import View
from .workplanes import Workplane, workplane_under

# Less than half of the least cell, so that the grid's lines can still be had.
LINE_PIXELS = 5
NO_CORNERS = np.empty((0, 2))


def point_on(
    state: State,
    plane: Workplane,
    view: View,
    pointer: Pointer,
    target: Target | None,
    seen_at: Vec2 | None = None,
    corners: Array = NO_CORNERS,
) -> Vec2 | None:
    """On the target, in line with a corner, or on a grid line that can be seen at `seen_at`. With Ctrl, on any."""
    on_wire = target is not None and target.normal is None
    free = plane.coordinates(target.placement, target.offset)[:2] if target and on_wire else None
    if free is None and (free := plane.under(view, pointer.pixel)) is None:
        return None
    step = state.grid_step if pointer.ctrl else visible_step(state, view, plane, seen_at or free)
    point = np.array([to_step(each, step) for each in free])
    if len(corners) and not pointer.ctrl:
        nearest = corners[np.abs(corners - free).argmin(axis=0), (0, 1)]
        reach = view.length_of(LINE_PIXELS, plane.relative(view, (*free, 0)))
        point = np.where(np.abs(nearest - free) <= reach, nearest, point)
    if target and on_wire:
        along = np.zeros(2) if target.along is None else unit((plane.axes[:2] @ target.along).round(12))
        point = (free + along * ((point - free) @ along)).round(12)
    return (float(point[0]), float(point[1]))


def seen_on(plane: Workplane, view: View, target: Target | None) -> Target | None:
    """A corner or an edge, unless it is so far off the plane that the point would land away from the pointer."""
    if target is None or target.normal is not None:
        return None
    x, y, z = plane.coordinates(target.placement, target.offset)
    pixels, _ = view.project(plane.relative(view, np.array(((x, y, z), (x, y, 0)))))
    is_near = math.dist(*pixels) <= CORNER_PIXELS * view.ui_scale
    return target if is_near or (view.is_from_above and plane.is_level) else None


class Start:
    """Where a drawing starts. On an edge, that depends on where the pointer goes next."""

    def __init__(self, state: State, view: View, pointer: Pointer, snapper: Snapper) -> None:
        self._state, self._view, self._pointer = state, view, pointer
        self._target = snapper.target(pointer.pixel)
        # Walls along the foot of another are not meant to stand out from it.
        self._stands = DRAWABLES[state.options.shape].kind.footprint == "PLAN"
        under = plane_for_walls if self._stands else plane_to_draw_on
        is_hole = state.options.shape == "HOLE"
        self._under = cache(partial(workplane_under, state.world, view) if is_hole else partial(under, state, view))

    def plane(self, toward: Vec2) -> Workplane:
        wanted = (lambda plane: plane.is_level) if self._stands else (lambda _: True)
        pressed = self._under(self._pointer.pixel)
        # The edges around a storey's wall are those of its slabs, which are not meant.
        if self._stands and pressed.in_the_open and pressed.block:
            return pressed
        return plane_moved_onto(self._view, self._pointer.pixel, toward, self._under, self._target, wanted)

    def on(self, plane: Workplane) -> FirstPoint | None:
        state, view = self._state, self._view
        if (free := plane.under(view, self._pointer.pixel)) is None:
            return None
        guides, snaps = guides_around(state.world, view, plane, free), state.snaps_to_blocks
        target = seen_on(plane, view, self._target) if snaps else None
        if snaps and self._stands:
            target = target or wall_target(state.world, view, plane, self._pointer.pixel)
        point = point_on(state, plane, view, self._pointer, target, None, guides.corners if snaps else NO_CORNERS)
        return point and FirstPoint(guides, point, guides.clearances(free))
