"""What can be pressed on a selected storey in Select: its corners, names and doors, and a part's own handles."""

from functools import partial

import numpy as np

from ...model.level.members import Member
from ..arrows import arrow_marks
from ..dimensions import uncrowded
from ..gestures.stairs import StairsDrag
from ..gestures.wall_openings import FlipDoor, MoveJamb, SlideOpening
from ..gestures.walls import ChoosePart, CornerDrag, Push, TypeSize, push_of
from ..marks import Dot, Label, Line, Mark, Tone
from ..options import Tool
from ..state import State
from ..storeys import sheets
from ..storeys.edits import is_placing
from ..storeys.flights import path_points
from ..storeys.parts import Chosen, Kind, Part, opening_part
from ..storeys.sheets import MOST_MARKS, Sheet, sheet_of
from ..storeys.sizes import sizes_of
from ..tracks import points_at_eye
from ..view import View
from .handle import Handle

# Corners are offered while a wall of this length would be so many pixels long.
_WALL_IN_METRES, _LEAST_WALL_PIXELS = 1.0, 10


def _sheet(state: State, view: View, primary: Member) -> Sheet | None:
    is_free = is_placing(state) if state.operation else state.tool is Tool.SELECT
    return sheet_of(view, primary) if is_free else None


def _chosen(state: State) -> Chosen | None:
    chosen = state.chosen()
    return chosen if chosen and (state.operation is None or chosen.kind is Kind.OPENING) else None


def labels(state: State, view: View, primary: Member) -> list[Handle]:
    """The selected part's dimensions, and the rooms' names."""
    if (sheet := _sheet(state, view, primary)) is None:
        return []
    names, sizes, storey = [], [], sheet.storey
    if chosen := _chosen(state):
        for index, size in enumerate(sizes_of(sheet, chosen)):
            if marks := size.marks(sheet, state.readout(size.length)):
                begin = partial(TypeSize, chosen=chosen, index=index)
                sizes.append(Handle(("size", index), marks, begin, grips=marks[-1:]))
    lengths = [mark for handle in sizes for mark in handle.marks if isinstance(mark, Label)]
    for space, label in () if state.operation else sheets.room_labels(sheet, state.world.units, lengths).items():
        room = storey.fabric.settings[space]
        side = 1 if sheet.is_roofed and sheet.top is not None else -1
        part = Part(Kind.ROOM, room.id, storey.plan.spaces[space].middle, room.level, side)
        names.append(Handle(("room", room.id), [label], partial(ChoosePart, part=part)))
    found = names + sizes
    kept = uncrowded([mark for handle in found for mark in handle.marks if isinstance(mark, Label)], view)
    return [handle for handle in found if handle.marks[-1] in kept]


def of_part(state: State, view: View, primary: Member) -> list[Handle]:
    sheet, chosen = _sheet(state, view, primary), _chosen(state)
    if sheet is None or chosen is None:
        return []
    if chosen.kind is Kind.OPENING:
        corners = sheets.gap_corners(sheet, chosen.gap)
        sides = {(0, 0): (3, 0), (0, 1): (1, 2)} | ({} if view.is_from_above else {(1, 0): (0, 1), (1, 1): (2, 3)})
        return [
            Handle(
                ("jamb", axis, side),
                [Dot(corners[list(ends)].mean(axis=0), Tone.CHOSEN, 4.0, square=True)],
                partial(MoveJamb, chosen=chosen, axis=axis, side=side),
            )
            for (axis, side), ends in sides.items()
        ]
    if chosen.kind is Kind.STAIRS:
        return [
            Handle(("stairs", at), [Dot(point, Tone.CHOSEN, 4.5)], partial(StairsDrag, chosen=chosen, index=at))
            for at, point in enumerate(path_points(view, primary, chosen.climb))
            if view.in_front(point)
        ]
    push = push_of(sheet, chosen)
    if push is None or not view.in_front(push[0]) or points_at_eye(view, *push):
        return []
    return [Handle("push", arrow_marks(view, *push, Tone.CHOSEN, gap=0), partial(Push, chosen=chosen))]


def of_plan(state: State, view: View, primary: Member) -> list[Handle]:
    if (sheet := _sheet(state, view, primary)) is None:
        return []
    chosen, gaps, found = _chosen(state), sheet.storey.fabric.gaps, []
    swings = {} if state.operation else sheets.swing_marks(sheet)
    if chosen and chosen.kind is Kind.OPENING:
        slide = partial(SlideOpening, chosen=chosen)
        found.append(
            Handle("opening", sheets.chosen_marks(sheet, chosen), slide, grips=sheets.gap_marks(sheet, chosen.gap))
        )
        if chosen.gap.doorway.opening.kind == "DOOR":
            swings[chosen.index] = sheets.leaf_marks(sheet, chosen.gap, Tone.CHOSEN)
    for at, leaves in swings.items():
        # Its ends are on the wall, where a press means the wall or the door.
        flip = partial(FlipDoor, subject=primary, part=opening_part(gaps[at]))
        if leaves:
            found.append(Handle(("swing", at), [*leaves], flip, grips=[*map(_middle_of, leaves)]))
    return found if state.operation else [*_corners(state, sheet), *found]


def _middle_of(swing: Line) -> Mark:
    points = swing.points
    return Line(np.array([points[:2].mean(axis=0), *points[1:-6]]), swing.tone, swing.width)


def _corners(state: State, sheet: Sheet) -> list[Handle]:
    if sheet.top is None:
        return []
    corners = sheets.corners_of(sheet.storey)
    ends, points, found = list(corners), sheet.seen(list(corners.values()), sheet.top), []
    for at in sheet.in_sight(points)[:MOST_MARKS]:
        if sheet.pixels_to(state.in_units(_WALL_IN_METRES), points[at]) >= _LEAST_WALL_PIXELS:
            z = sheets.wall_top(sheet, ends[at] // 2, corners[ends[at]])
            begin = partial(CornerDrag, subject=sheet.subject, end=ends[at], z=z)
            found.append(Handle(("corner", ends[at]), [Dot(sheet.seen(corners[ends[at]], z), Tone.POINT, 3.5)], begin))
    return found
