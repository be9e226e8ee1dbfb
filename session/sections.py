"""What a section shows: a frame around the scene, and a cap on each block that it cuts. Blender leaves those open."""

from functools import lru_cache

import numpy as np

from ..model.geometry import slices
from ..model.geometry.tolerances import SLIGHT
from ..model.level.members import Member
from ..model.solids import Solid
from ..model.vectors import Array, Vec3, vec3
from .floors import CUT_IN_METRES, floor_of, floor_under, floors_of
from .marks import Fill, Mark, Segments, Tone, edges_of
from .state import Sectioned, State
from .view import View

_FRAME_MARGIN_IN_METRES = 0.5
# Each is read again for every redraw of a drag.
_MOST_CAPS = 100
# Each is read again for every move of the pointer.
_MOST_VOTERS = 16


def first_height(state: State, subject: Member | None) -> float:
    """Above the locked floor, the floor of an object, or else the 3D cursor."""
    floor = state.locked_floor
    if floor is None:
        floor = floor_of(state.world, subject) if subject else state.world.cursor[2]
    return round(floor + state.in_units(CUT_IN_METRES), 6)


def working_floor(state: State, view: View) -> float | None:
    """The locked floor, or the one under the view's section."""
    if state.locked_floor is not None or view.section is None:
        return state.locked_floor
    if state.cut is None or state.cut.height != view.section:
        survey(state, view.section, view.eye)
    return floor_shown(state, view.section)


def floor_shown(state: State, height: float) -> float:
    """As last surveyed. It reads no scene, so a header can ask."""
    is_known = state.cut is not None and state.cut.height == height
    return state.cut.floor if state.cut and is_known else round(height - state.in_units(CUT_IN_METRES), 6)


def section_moved(state: State, height: float, near: Vec3) -> None:
    """A floor that the section now hides is no longer locked, or what is drawn on it could not be seen."""
    if state.locked_floor is not None and height <= state.locked_floor:
        state.locked_floor = None
    survey(state, height, near)


def frame_of(state: State, view: View) -> Array | None:
    """The corners of the rectangle that shows the section's plane."""
    if view.section is None or state.cut is None:
        return None
    margin = state.in_units(_FRAME_MARGIN_IN_METRES)
    (x0, y0, _), (x1, y1, _) = np.add(state.cut.bounds, ((-margin,), (margin,)))
    return view.relative(np.array([(x, y, view.section) for x, y in ((x0, y0), (x1, y0), (x1, y1), (x0, y1))]))


def survey(state: State, height: float, near: Vec3) -> None:
    world, usual = state.world, round(height - state.in_units(CUT_IN_METRES), 6)
    index = world.pick_index()
    ids = index.extents.crossing(height, near)[:_MOST_CAPS]

    def blocks(among: list[int]) -> list[Member]:
        return [each for id in among[:_MOST_VOTERS] if (each := world.subject(id)) and each.shown_solid]

    # A floor that lies just where C would have taken it from wins, such as a gallery in a hall.
    heights = (
        each.height for block in blocks(index.extents.crossing(usual, near)) for each in floors_of(block, state.metre)
    )
    floor = next((each for each in heights if abs(each - usual) < SLIGHT * state.metre), None)
    if floor is None:
        floor = floor_under(blocks(ids), height, state.metre)
    state.cut = index.extents.bounds and Sectioned(
        index.extents.bounds, frozenset(ids), height, usual if floor is None else floor
    )


def section_marks(state: State, view: View) -> list[Mark]:
    frame, world = frame_of(state, view), state.world
    if frame is None or state.cut is None or view.section is None:
        return []
    marks: list[Mark] = [Segments(edges_of(frame), Tone.SECTION, 1.5, dashed=True)]
    # From below they would show through the walls.
    if view.toward_eye(frame[0])[2] <= 0:
        return marks
    caps, rims = [], []
    for id in {*state.cut.ids, state.owner or 0}:
        if (subject := world.subject(id)) and subject.shown_solid and world.is_visible(id, view):
            solid, shown = (
                state.operation.solid if state.operation and id == state.owner else subject.shown_solid,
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
