"""The plane that a drawing lands on: where it appears to, which from above is the floor being worked on."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ..model.geometry.tolerances import SLIGHT
from ..model.vectors import Array, Vec2
from .floors import box_of, floors_of, is_wide
from .inputs import CLICK_PIXELS
from .pick_index import Hit
from .picking import surface_under
from .sections import working_floor
from .state import State
from .targets import EDGE_PIXELS, Target
from .view import View
from .workplanes import Workplane, level_plane, workplane_at, workplane_of

# A floor this far under the one being worked on is a sunken part of it. One this far over the ground is on the ground.
_SUNKEN_IN_METRES, _PLINTH_IN_METRES = 1.0, 0.5
_MOST_PASSED = 12
_OFF_THE_EDGE_PIXELS = 2
_GRAZING = 0.2
_TURNS = np.radians((0, 30, -30, 60, -60, 90, -90, 120, -120, 150, -150, 180))


def plane_to_draw_on(state: State, view: View, pixel: Vec2) -> Workplane:
    world, floor, is_locked = state.world, working_floor(state, view), state.locked_floor is not None
    passed: set[int] = set()
    while len(passed) < _MOST_PASSED:
        hit = surface_under(world, view, pixel, lambda id: id not in passed and world.is_visible(id, view))
        if hit is None:
            break
        is_cap = view.section is not None and abs(view.eye[2] + hit.point[2] - view.section) < SLIGHT * state.metre
        plane = workplane_at(world, view, pixel, hit)
        if not (view.is_from_above or is_locked or is_cap or passed):
            return plane
        if found := _floor_at(state, view, plane, hit):
            if floor is None or _counts_as(state, found, floor):
                return found
            break
        passed.add(hit.id)
    if floor is None or (not is_locked and 0 <= floor - world.origin[2] <= _PLINTH_IN_METRES * state.metre):
        return level_plane(world, world.origin[2])
    return replace(level_plane(world, floor), in_the_open=True)


def _counts_as(state: State, plane: Workplane, floor: float) -> bool:
    if state.locked_floor is not None:
        return plane.block is not None and abs(plane.height - floor) < SLIGHT * state.metre
    return not plane.is_level or plane.height >= floor - _SUNKEN_IN_METRES * state.metre


def _floor_at(state: State, view: View, plane: Workplane, hit: Hit) -> Workplane | None:
    """The surface itself if it is a floor, or else the floor that its own block has lower down."""
    subject = state.world.subject(hit.id)
    if subject is None or subject.shown_solid is None:
        # Terrain and other meshes have no faces to tell apart, so their box decides. An instancer has none.
        x, y, z = np.ptp(box_of(subject), axis=0) if subject else np.zeros(3)
        return plane if not (x or y) or is_wide(min(x, y), z, state.metre) else None
    floors = floors_of(subject, state.metre)
    if plane.face and any(floor.face.name == plane.face.name for floor in floors):
        return plane
    below = [floor for floor in floors if floor.height < view.eye[2] + hit.point[2]]
    return replace(workplane_of(state.world, subject, below[-1].face), in_the_open=True) if below else None


def plane_moved_onto(
    view: View,
    start: Vec2,
    pixel: Vec2,
    under: Callable[[Vec2], Workplane],
    target: Target | None,
    wanted: Callable[[Workplane], bool] = lambda _: True,
) -> Workplane:
    """For a drag from `start`. On an edge or a corner, which `target` may name, it is the face toward `pixel`."""
    pressed = under(start)
    if target is not None and target.normal is None:
        point, reach, turns = view.relative(target.placement.position) + target.offset, _OFF_THE_EDGE_PIXELS, _TURNS
        tolerance = view.length_of(0.5, point)
    elif (flat := pressed.under(view, start)) is not None:
        # Where two blocks run into each other, neither has an edge.
        point, reach, turns = pressed.relative(view, (*flat, 0)), EDGE_PIXELS, _TURNS[:1]
        # A floor that is seen at a low angle has more of its depth in a pixel.
        tolerance = view.length_of(EDGE_PIXELS, point) / max(abs(view.ray(start).direction @ pressed.axes[2]), _GRAZING)
    else:
        return pressed

    def candidates() -> Iterator[Workplane]:
        at: Array = view.project(point)[0]
        if math.dist(start, pixel) <= CLICK_PIXELS * view.ui_scale:
            yield pressed
        for angle in math.atan2(pixel[1] - at[1], pixel[0] - at[0]) + turns:
            x, y = at + reach * view.ui_scale * np.array((math.cos(angle), math.sin(angle)))
            yield under((x, y))

    for plane in filter(wanted, candidates()):
        gap = abs((point - plane.relative(view, (0, 0, 0))) @ plane.axes[2])
        if (gap <= tolerance or (view.is_from_above and plane.is_level)) and plane.under(view, start) is not None:
            return plane
    return pressed
