"""The one order in which a press is offered. The first to claim it owns the gesture."""

from collections.abc import Callable

from ..model.level.parts import closed
from ..model.solids import Opening, Roof
from .gestures.gesture import Gesture
from .gestures.moving import Slide
from .gestures.new_openings import StartOpening
from .gestures.operating import AmountDrag, arrow_of
from .gestures.roofing import GableClick, wall_under
from .gestures.selecting import Click, Marquee
from .gestures.stairs import StairsDrag
from .gestures.storey_drawing import drawing
from .gestures.walls import Push
from .handles import handle_at
from .handles.shape import locked_points
from .marks import grab
from .options import Tool
from .pick_index import Hit
from .picking import Press, face_under
from .state import State
from .storeys.parts import Kind, found, part_under
from .tracks import points_at_eye


def claim(state: State, press: Press) -> Gesture:
    return next(gesture for offer in _ORDER if (gesture := offer(state, press)))


def _handle(state: State, press: Press) -> Gesture | None:
    handle = handle_at(state, press.view, press.pointer.pixel)
    if handle is None:
        return None
    gesture = handle.begin(state, press)
    gesture.handle = handle.key
    return gesture


def _operation_face(state: State, press: Press) -> Gesture | None:
    operation, primary = state.operation, state.world.primary()
    if operation is None or primary is None or press.body is None or press.body.id != primary.id:
        return None
    face = face_under(operation.solid, primary.shown, press.view, press.pointer.pixel)
    if face is None or isinstance(operation.feature, Opening):
        return None
    if isinstance(operation.feature, Roof):
        return GableClick(state, press, primary, wall_under(operation, face))
    arrow = arrow_of(operation, primary.shown)
    if arrow is None or face.name not in (operation.face, arrow.face.name):
        return None
    if points_at_eye(press.view, press.body.point, arrow.direction):
        return Gesture(state, press)
    gesture = AmountDrag(state, press, primary, arrow, press.body.point)
    gesture.handle = "amount"
    return gesture


def _new_opening(state: State, press: Press) -> Gesture | None:
    if not (state.operation and isinstance(state.operation.feature, Opening)):
        return None
    gesture = StartOpening(state, press)
    if gesture.is_on_a_block:
        return gesture
    if press.surface and (subject := state.world.subject(press.surface.id)) and subject.part_of:
        raise closed(subject.part_of)
    return None


def _draw(state: State, press: Press) -> Gesture | None:
    if state.tool is not Tool.DRAW or state.operation:
        return None
    return drawing(state, press)


def _locked_points(state: State, press: Press) -> Gesture | None:
    dots = [dot for subject in state.world.out_of_reach() for dot in locked_points(press.view, subject)]
    return Gesture(state, press) if dots and grab(dots, press.view, press.pointer.pixel) else None


def _bone_head(state: State, press: Press) -> Gesture | None:
    return _on_object(state, press, press.bone_head)


def _wall(state: State, press: Press) -> Gesture | None:
    """A wall of the selected storey is its own handle, and so are the selected stairs."""
    primary, pointer = state.world.primary(), press.pointer
    if state.tool is not Tool.SELECT or state.operation or pointer.shift or pointer.ctrl or pointer.double:
        return None
    if primary is None or primary.locked or press.body is None or press.body.id != primary.id:
        return None
    chosen = found(primary, part_under(primary, press.view, pointer.pixel))
    if chosen and chosen.kind is Kind.STAIRS and state.part and state.part[:2] == chosen.part[:2]:
        return StairsDrag(state, press, chosen, None)
    return Push(state, press, chosen, is_click=True) if chosen and chosen.kind is Kind.WALL else None


def _body(state: State, press: Press) -> Gesture | None:
    return _on_object(state, press, press.body)


def _on_object(state: State, press: Press, hit: Hit | None) -> Gesture | None:
    if hit is None:
        return None
    world = state.world
    if world.is_locked(hit.id):
        return Gesture(state, press)
    if state.tool is Tool.SELECT and press.pointer.shift:
        return Marquee(state, press, hit)
    slides = state.tool is Tool.MOVE and state.operation is None and hit.id in world.selected()
    if slides and (subject := world.subject(hit.id)):
        return Slide(state, press, subject, hit)
    return Click(state, press, hit)


def _nothing(state: State, press: Press) -> Gesture | None:
    return (Marquee if state.tool is Tool.SELECT else Click)(state, press, None)


_ORDER: tuple[Callable[[State, Press], Gesture | None], ...] = (
    _handle,
    _new_opening,
    _operation_face,
    _draw,
    _locked_points,
    _bone_head,
    _wall,
    _body,
    _nothing,
)
