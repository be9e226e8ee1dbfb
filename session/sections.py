"""What a section shows: a frame around the scene, and a cap on each block that it cuts. Blender leaves those open."""

from functools import lru_cache

import numpy as np

from ..model.geometry import slices
from ..model.geometry.rays import world_normal
from ..model.solids import Solid
from ..model.vectors import Array, Vec3, vec3
from .marks import Fill, Mark, Segments, Tone, edges_of
from .state import Sectioned, State
from .view import View
from .world import Subject

_STOREY_IN_METRES, _UNDER_THE_CEILING_IN_METRES, _FRAME_MARGIN_IN_METRES = 2.5, 0.05, 0.5
# Each is read again for every redraw of a drag.
_MOST_CAPS = 100


def first_height(state: State, room: Subject | None) -> float:
    """Just under the ceiling of the room, so that its walls show whole. Without one, a storey above the 3D cursor."""
    if room is None or room.solid is None:
        return state.world.cursor[2] + state.in_units(_STOREY_IN_METRES)
    heights = room.shown.to_world(room.solid.vertices)[:, 2]
    low, high = float(heights.min()), float(heights.max())
    ceilings = [
        (face.area, z)
        for face in room.solid.faces
        if world_normal(room.shown.linear, face.normal)[2] < -0.99
        and (z := float(room.shown.to_world(face.points[0])[2])) > (low + high) / 2
    ]
    top = max(ceilings)[1] if ceilings else max(high, low + state.in_units(_STOREY_IN_METRES))
    return round(top - state.in_units(_UNDER_THE_CEILING_IN_METRES), 6)


def frame_of(state: State, view: View) -> Array | None:
    """The corners of the rectangle that shows the section's plane."""
    if view.section is None or state.cut is None:
        return None
    margin = state.in_units(_FRAME_MARGIN_IN_METRES)
    (x0, y0, _), (x1, y1, _) = np.add(state.cut.bounds, ((-margin,), (margin,)))
    return view.relative(np.array([(x, y, view.section) for x, y in ((x0, y0), (x1, y0), (x1, y1), (x0, y1))]))


def survey(state: State, height: float, near: Vec3) -> None:
    index = state.world.pick_index()
    state.cut = index.bounds and Sectioned(index.bounds, frozenset(index.crossing(height, near)[:_MOST_CAPS]))


def section_marks(state: State, view: View) -> list[Mark]:
    frame, world = frame_of(state, view), state.world
    if frame is None or state.cut is None or view.section is None:
        return []
    marks: list[Mark] = [Segments(edges_of(frame), Tone.SECTION, 1.0, dashed=True)]
    # From below they would show through the walls.
    if view.toward_eye(frame[0])[2] <= 0:
        return marks
    caps, rims = [], []
    for id in {*state.cut.ids, state.owner or 0}:
        if (subject := world.subject(id)) and subject.solid and world.is_visible(id, view):
            solid, shown = (
                state.operation.solid if state.operation and id == state.owner else subject.solid,
                subject.shown,
            )
            cap, rim = _cap(solid, tuple(map(vec3, shown.linear)), view.section - shown.position[2])
            caps.append(view.relative(shown.position) + cap)
            rims.append(view.relative(shown.position) + rim)
    if any(map(len, rims)):
        marks += [Fill(np.concatenate(caps), Tone.CAP, 1.0), Segments(np.concatenate(rims), Tone.SECTION, 1.0)]
    return marks


@lru_cache(maxsize=2 * _MOST_CAPS)
def _cap(solid: Solid, linear: tuple[Vec3, ...], height: float) -> tuple[Array, Array]:
    """Triangles and their outline, from the block's position in world axes."""
    vertices = solid.vertices @ np.transpose(linear)
    rim, _ = slices.rim(vertices, solid.triangles, vertices[:, 2] - height)
    return slices.cap(rim), rim
