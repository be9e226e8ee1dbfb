"""Clicks and the marquee."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..amounts import start_from_last
from ..inputs import Pointer
from ..marks import Fill, Mark, Segments, Tone, edges_of, quad_triangles
from ..pick_index import Hit
from ..picking import Press, face_under
from ..state import State
from ..storeys.parts import part_under, storey_of
from ..view import View
from .gesture import Gesture, Step


def select(state: State, ids: Collection[int], pointer: Pointer) -> Step | None:
    """Plain replaces, Shift adds, and Ctrl, which wins, toggles."""
    world = state.world
    before, primary = world.selected(), world.primary()
    taken = frozenset(ids)
    after = before ^ taken if pointer.ctrl else before | taken if pointer.shift else taken
    was_active = primary.id if primary else None
    active: int | None
    if len(taken) == 1 and taken <= after:
        active = min(taken)
    else:
        active = was_active if was_active in after else max(after & taken or after, default=None)
    if (after, active) == (before, was_active):
        return None
    if active != was_active:
        state.leave_operation()
    world.select(after, active)
    state.follow_scene()
    return Step("Select")


def _keeps_storeys(state: State, pointer: Pointer, hit: Hit) -> bool:
    """Several storeys of one building stay selected, so that what is clicked can be edited in all of them."""
    world = state.world
    if pointer.double or hit.id not in world.selected() or (own := world.subject(hit.id)) is None:
        return False
    others = (world.subject(id) for id in world.selected() - {hit.id})
    return bool(storey_of(own)) and all(
        each and storey_of(each) and (each.id in own.ancestors or own.id in each.ancestors) for each in others
    )


def click(state: State, view: View, pointer: Pointer, hit: Hit | None) -> Step | None:
    if hit is None:
        return None if pointer.shift or pointer.ctrl else select(state, (), pointer)
    step = select(state, (hit.id,), replace(pointer, shift=True) if _keeps_storeys(state, pointer, hit) else pointer)
    primary = state.world.primary()
    if primary is None or primary.id != hit.id or primary.shown_solid is None:
        return step
    operation = state.operation
    if operation and (operation.feature.id or (operation.changes_solid and operation.feature != state.offered)):
        return step
    face = face_under(operation.solid if operation else primary.shown_solid, primary.shown, view, pointer.pixel)
    state.choose_face(face.name if face else None)
    state.follow_scene()
    if pointer.double:
        opening = state.feature_of_face()
        state.choose_face(None)
        if opening and not operation:
            state.open_feature(opening)
    elif not operation:
        state.part = part_under(primary, view, pointer.pixel)
    # An operation that the user has not changed yet moves to the clicked face.
    elif state.face not in (None, operation.feature.face):
        operation.move_to(str(state.face))
        start_from_last(state)
    return step


class Click(Gesture):
    def __init__(self, state: State, press: Press, hit: Hit | None) -> None:
        super().__init__(state, press)
        self.hit = hit

    def finish(self) -> Step | None:
        return None if self.dragging else click(self.state, self.view, self.start, self.hit)


class Marquee(Click):
    """Left to right takes what it encloses; right to left, what it touches."""

    @property
    def _encloses(self) -> bool:
        return self.pointer.pixel[0] >= self.start.pixel[0]

    def finish(self) -> Step | None:
        if not self.dragging:
            return super().finish()
        (left, right), (bottom, top) = map(sorted, zip(self.start.pixel, self.pointer.pixel, strict=True))
        pick_index, world = self.world.pick_index(), self.world
        found = (pick_index.enclosed if self._encloses else pick_index.touched)(self.view, (left, bottom), (right, top))
        ids = [id for id in found if world.can_select(id, self.view) and not world.is_locked(id)]
        held = Pointer(self.pointer.pixel, self.start.shift or self.pointer.shift, self.start.ctrl or self.pointer.ctrl)
        step = select(self.state, ids, held)
        self.state.choose_face(None)
        return step

    def marks(self, view: View) -> list[Mark]:
        if not self.dragging or view.id != self.view.id:
            return []
        # Through pixel centres, so that thin lines are crisp.
        (x0, y0), (x1, y1) = np.floor((self.start.pixel, self.pointer.pixel)) + 0.5
        corners = view.unproject(np.array(((x0, y0), (x1, y0), (x1, y1), (x0, y1))), max(1.0, 2 * view.clip[0]))
        tone = Tone.ENCLOSING if self._encloses else Tone.CROSSING
        return [Fill(quad_triangles(corners), tone, 0.1), Segments(edges_of(corners), tone, 1.0, not self._encloses)]
