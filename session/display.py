"""Everything that a session shows in a view, back to front."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain

import numpy as np

from ..model.geometry.rays import BOX_EDGES, box_corners
from ..model.level.members import Member
from ..model.solids import Face, Hollow, Opening, Solid, build
from ..model.vectors import Array, Vec3
from .dimensions import GAP_PIXELS, dimension, uncrowded
from .gestures.gesture import Gesture
from .grids import grid_marks
from .handles import handles_in
from .handles.shape import locked_points
from .level.outlines import edge_marks
from .marks import Dot, Emphasis, Fill, Label, Line, Mark, Segments, Tone, nearest_axis_tone
from .options import Tool
from .picking import maker_of
from .sections import section_marks
from .state import State
from .storeys import sheets
from .storeys.edits import is_placing
from .view import View

Shown = tuple[Mark, Emphasis]

# The half size of the dashed box around something that has no extent, such as an empty.
_BARE_BOX_PIXELS = 14
# More would hide the level, and slow the view.
_MOST_LINKED = 200
# For each edge of a box, the side that it lies on along each axis; 0 along its own.
_EDGE_SIDES = box_corners((-1, -1, -1), (1, 1, 1))[BOX_EDGES].mean(axis=1)


def marks_in(state: State, gesture: Gesture | None, view: View) -> list[Shown]:
    """Text comes last, over everything."""
    shown = _all_marks(state, gesture, view) if state.tool else []
    labels = {mark: emphasis for mark, emphasis in shown if isinstance(mark, Label)}
    others = [each for each in shown if not isinstance(each[0], Label)]
    return [*others, *((label, labels[label]) for label in uncrowded(list(labels), view))]


def _all_marks(state: State, gesture: Gesture | None, view: View) -> list[Shown]:
    shown: list[Shown] = [(mark, Emphasis.NORMAL) for mark in section_marks(state, view)]
    if state.hover.on_plane:
        shown += [(mark, Emphasis.NORMAL) for mark in grid_marks(state, view, *state.hover.on_plane)]
    for subject in state.world.out_of_reach():
        shown.append((Segments(_box_edges(view, subject, subject.bounds), Tone.LOCK, dashed=True), Emphasis.NORMAL))
        shown += [(dot, Emphasis.NORMAL) for dot in locked_points(view, subject)]
    if gesture and gesture.stands_alone:
        return shown + [(mark, Emphasis.NORMAL) for mark in gesture.marks(view)]
    if not (gesture and gesture.dragging):
        shown += [(mark, Emphasis.NORMAL) for mark in _link_marks(state, view)]
    primary = state.world.primary()
    if state.similar:
        shown += [(mark, Emphasis.NORMAL) for mark in state.similar.marks(view)]
    elif primary and primary.shown_solid and not primary.locked and state.world.is_visible(primary.id, view):
        shown += _block_marks(state, view, primary, primary.shown_solid)
        shown += [(mark, Emphasis.NORMAL) for mark in _storey_marks(state, view, primary)]
    shown += [(mark, Emphasis.HOVERED) for mark in _hovered_face(state, view)]
    shown += [(mark, Emphasis.NORMAL) for mark in _dimensions(state, view)]
    if gesture:
        shown += [(mark, Emphasis.NORMAL) for mark in gesture.marks(view)]
    hovered = state.hover.handle if state.hover.view_id == view.id else None
    # Drawn in reverse, so that the handle that wins a press is the one on top.
    for handles in reversed(handles_in(state, view)):
        for handle in handles:
            dragged = gesture is not None and handle.key == gesture.handle
            emphasis = Emphasis.DRAGGED if dragged else Emphasis.HOVERED if handle.key == hovered else Emphasis.NORMAL
            if emphasis is Emphasis.HOVERED or not handle.reveals_on:
                shown += [(mark, emphasis) for mark in handle.marks]
    if state.hover.first_point:
        shown += [(mark, Emphasis.NORMAL) for mark in state.hover.first_point.marks(view, state.readout)]
    if state.hover.point is not None:
        shown.append((Dot(view.relative(state.hover.point), Tone.POINT, 3.5), Emphasis.NORMAL))
    return shown


def _link_marks(state: State, view: View) -> list[Mark]:
    """Around what an edit would change too."""
    boxes = state.world.linked_boxes() + view.relative(state.world.origin)
    nearest = boxes[np.argsort(np.linalg.norm(boxes[:, 0], axis=1))[:_MOST_LINKED]]
    return [Segments(nearest[:, BOX_EDGES].reshape(-1, 2, 3), Tone.LINK, 1.25, opacity=0.8)] if len(boxes) else []


def _block_marks(state: State, view: View, primary: Member, solid: Solid) -> Iterator[Shown]:
    operation, selected = state.operation, state.face
    if operation:
        solid, selected = operation.solid, operation.face
        if state.neighbours:
            edges = edge_marks(view, primary.placement.position, state.neighbours.edges)
            yield from ((mark, Emphasis.NORMAL) for mark in edges)
        # A placed opening has its rectangle instead.
        if isinstance(operation.feature, Opening) and (operation.placed or state.chosen()):
            selected = None
    elif state.chosen():
        selected = None
    elif selected is None:
        yield from ((mark, Emphasis.NORMAL) for mark in _box_marks(view, primary, solid.bounds))
    if not state.world.playing:
        yield from (
            (mark, Emphasis.NORMAL) for mark in _feature_marks(view, primary, solid, _outlined_stem(state, primary))
        )
    if not state.world.playing and (face := solid.find(selected)):
        is_hovered = (state.hover.block, state.hover.face) == (primary.id, selected)
        emphasis = Emphasis.HOVERED if is_hovered else Emphasis.NORMAL
        yield from ((mark, emphasis) for mark in _face_marks(view, primary, face, True))


def _storey_marks(state: State, view: View, primary: Member) -> list[Mark]:
    """In Select, the names and most of the plan are handles, which show themselves."""
    marks = [*sheets.below_marks(state.world, view, primary)]
    if (sheet := sheets.sheet_of(view, primary)) is None or (state.operation and not is_placing(state)):
        return marks
    marks += [*sheets.outline_marks(sheet), *sheets.stairs_marks(sheet)]
    if (chosen := state.chosen()) and state.operation is None:
        marks += sheets.chosen_marks(sheet, chosen)
    if state.tool is not Tool.SELECT or state.operation:
        marks += chain(*sheets.swing_marks(sheet).values(), sheets.room_labels(sheet, state.world.units).values())
    return marks


def _outlined_stem(state: State, primary: Member) -> str | None:
    """The feature that is pointed at in the list or reopened from it, or a Hollow, which shows nothing outside."""
    operation = state.operation
    id = state.highlighted or (operation.feature.id if operation else None)
    if operation and not id and isinstance(operation.feature, Hollow):
        return replace(operation.feature, id=operation.baseline.next_id).stem
    return next((each.stem for each in primary.block.features if each.id == id), None) if primary.block else None


def _hovered_face(state: State, view: View) -> list[Mark]:
    hover, world = state.hover, state.world
    if hover.block is None or world.playing or not world.is_visible(hover.block, view):
        return []
    if hover.block == state.owner and hover.face == (state.operation.face if state.operation else state.face):
        return []
    subject = world.subject(hover.block)
    face = subject.shown_solid.find(hover.face) if subject and subject.shown_solid and not subject.locked else None
    return _face_marks(view, subject, face, False) if face else []


# These return the same marks for the same arguments, so that the overlay can keep their triangles.
@lru_cache(maxsize=8)
def _box_marks(view: View, subject: Member, bounds: tuple[Vec3, Vec3]) -> list[Mark]:
    """The far edges are faint. Drawn alike, they would make the block look like glass."""
    edges = _box_edges(view, subject, bounds)
    corners = np.empty((8, 3))
    corners[BOX_EDGES] = edges
    sides, centre = corners[[4, 2, 1]] - corners[0], corners.mean(axis=0)
    # Which of its two faces the eye sees along each axis: 1 the high one, -1 the low one, 0 neither.
    if view.perspective:
        eye = np.linalg.lstsq(sides.T, -centre, rcond=None)[0]
        seen = np.sign(eye) * (np.abs(eye) > 0.5)
    else:
        seen = np.sign(np.linalg.lstsq(sides.T, -view.forward, rcond=None)[0].round(9))
    near = (_EDGE_SIDES * seen > 0).any(axis=1) | (not seen.any())
    far: list[Mark] = [] if near.all() else [Segments(edges[~near], Tone.BOX, 1.0, opacity=0.3)]
    return [*far, Segments(edges[near], Tone.BOX, 2.0)]


@lru_cache(maxsize=8)
def _face_marks(view: View, subject: Member, face: Face, selected: bool) -> list[Mark]:
    position, linear = view.relative(subject.shown.position), subject.shown.linear
    tone = nearest_axis_tone(face.normal)
    lines = [Line(position + loop @ linear.T, tone, 2.5 if selected else 1.5, closed=True) for loop in face.loops]
    return [Fill(position + face.triangles @ linear.T, tone, 0.14), *lines] if selected else [*lines]


@lru_cache(maxsize=8)
def _feature_marks(view: View, subject: Member, solid: Solid, stem: str | None) -> list[Mark]:
    """The edges of the faces that a feature made or, where it made none of its own, of the one that it moved."""
    if stem is None or subject.block is None:
        return []
    results = build(subject.block).results
    moved = [results.get(each.id) for each in subject.block.features if each.stem == stem]
    topology = solid.topology
    own = np.array([maker_of(name) == stem or name in moved for name in solid.face_names])[topology.corner_faces]
    pairs = np.unique(np.sort(np.stack((topology.corners[own], topology.ends[own]), axis=1)), axis=0)
    ends = view.relative(subject.shown.position) + solid.vertices[pairs] @ subject.shown.linear.T
    return [Segments(ends, Tone.FEATURE, 2.0)] if len(ends) else []


def _box_edges(view: View, subject: Member, bounds: tuple[Vec3, Vec3]) -> Array:
    position = view.relative(subject.shown.position)
    if bounds[0] == bounds[1]:
        half = np.full(3, view.length_of(_BARE_BOX_PIXELS, position))
        return (position + box_corners(-half, half) @ subject.shown.directions.T)[BOX_EDGES]
    return (position + box_corners(*bounds) @ subject.shown.linear.T)[BOX_EDGES]


def _dimensions(state: State, view: View) -> Iterator[Mark]:
    """A dimension line for each axis, beside the edge of the primary's box that is furthest out on the screen."""
    primary = state.world.primary() if state.options.show_dimensions else None
    if primary is None or primary.shown_solid is None or not state.world.is_visible(primary.id, view):
        return
    edges = _box_edges(view, primary, (state.operation.solid if state.operation else primary.shown_solid).bounds)
    if not view.in_front(edges).all():
        return
    pixels, _ = view.project(edges)
    middle = pixels.mean(axis=(0, 1))
    for bit in (4, 2, 1):
        parallel = np.flatnonzero(BOX_EDGES[:, 0] ^ BOX_EDGES[:, 1] == bit)
        runs = pixels[parallel, 1] - pixels[parallel, 0]
        spans = np.hypot(*runs.T)
        if spans.min() < GAP_PIXELS * view.ui_scale:
            continue
        # Toward the bottom of the screen or, for an upright edge, toward its right.
        outward = runs[:, ::-1] * (1, -1) / spans[:, None]
        outward *= np.where(outward @ (0.3, -1.0) < 0, -1, 1)[:, None]
        best = int(np.argmax(((pixels[parallel].mean(axis=1) - middle) * outward).sum(axis=1)))
        ends = edges[parallel[best]]
        yield from dimension(view, ends, state.readout(float(np.linalg.norm(ends[1] - ends[0]))), outward[best])
