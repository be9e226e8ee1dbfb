"""The session's front door: hover, press, move, release, keys and cancels. It holds the one live gesture."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from ..model.errors import SetoutError
from ..model.vectors import Vec2, vec3
from .aiming import Start, point_on
from .claims import claim
from .gestures.gesture import Drag, Gesture, Step
from .gestures.roofing import roof_of, side_under
from .handles import handle_at
from .inputs import Pointer
from .options import Tool
from .picking import Press, face_under
from .sections import survey
from .state import History, Hover, State
from .targets import Snapper
from .view import View
from .workplanes import Workplane, workplane_under
from .world import World


class Editor:
    def __init__(self, world: World, history: History) -> None:
        self.state = State(world, history)
        self.gesture: Gesture | None = None

    def set_tool(self, tool: Tool | None) -> None:
        state = self.state
        if tool is not state.tool:
            self.cancel()
            # Operations are opened from any tool, and Select alone has nothing that would replace them.
            if tool is not Tool.SELECT:
                state.leave_operation()
            state.tool, state.hover, state.point, state.similar = tool, Hover(), None, None

    def hover(self, view: View, pointer: Pointer) -> bool:
        """Returns whether there is anything to redraw."""
        if self.gesture:
            return False
        state = self.state
        before = (state.hover, state.cut)
        state.follow_scene()
        if view.section is not None:
            survey(state, view.section, view.eye)
        state.hover = self._hover_at(view, pointer)
        return (state.hover, state.cut) != before

    def press(self, view: View, pointer: Pointer) -> Step | None:
        if self.gesture:
            with self._reverting_on_error():
                self.gesture.move(pointer)
                return self._finish() if self.gesture.press_again() else None
        self.state.follow_scene()
        try:
            self.gesture = claim(self.state, Press(self.state.world, view, pointer))
        except SetoutError as error:
            self.state.notices.append(str(error))
        self.state.hover = Hover()
        return None

    def start(self, kind: Callable[[State, Press], Drag], press: Press) -> None:
        """A gesture that a key or a menu starts."""
        self.state.leave_operation()
        self.state.follow_scene()
        try:
            self.gesture = gesture = kind(self.state, press)
        except SetoutError as error:
            self.state.notices.append(str(error))
            return
        self.state.hover = Hover()
        with self._reverting_on_error():
            gesture.refresh()

    def move(self, pointer: Pointer) -> None:
        if self.gesture:
            with self._reverting_on_error():
                self.gesture.move(pointer)

    def release(self, pointer: Pointer) -> Step | None:
        if self.gesture is None:
            return None
        with self._reverting_on_error():
            # Only the place counts: letting go of Ctrl an instant before the button must not undo the snap.
            if pointer.pixel != self.gesture.pointer.pixel:
                self.gesture.move(pointer)
            return self._finish() if self.gesture.release() else None

    def key(self, key: str) -> Step | None:
        if self.gesture is None:
            return None
        with self._reverting_on_error():
            return self._finish() if self.gesture.key(key) else None

    def cancel(self) -> None:
        gesture, self.gesture = self.gesture, None
        if gesture:
            gesture.cancel()

    def interrupt(self) -> None:
        gesture, self.gesture = self.gesture, None
        if gesture:
            gesture.interrupt()

    def escape(self) -> bool:
        """Backs out of one thing. Returns whether there was any."""
        state = self.state
        if self.gesture:
            self.cancel()
        elif state.operation:
            state.close_operation()
        elif state.similar or ((state.face or state.chosen() or state.point is not None) and not state.world.playing):
            state.choose_face(None)
        else:
            return False
        return True

    def _finish(self) -> Step | None:
        assert self.gesture is not None
        problem = self.gesture.problem
        try:
            step = self.gesture.finish()
        except SetoutError as error:
            step, problem = None, str(error)
            self.gesture.cancel()
        if problem:
            self.state.notices.append(problem)
        self.gesture = None
        self.state.follow_scene()
        return step

    @contextmanager
    def _reverting_on_error(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.interrupt()
            raise

    def _hover_at(self, view: View, pointer: Pointer) -> Hover:
        state, world, pixel = self.state, self.state.world, pointer.pixel
        if handle := handle_at(state, view, pixel, hovering=True):
            return Hover(view.id, handle=handle.key)
        if state.tool is Tool.DRAW and state.operation is None:
            start = Start(state, view, pointer, Snapper(world, view))
            first = start.on(start.plane(pixel))
            return replace(_hover_on(view, first.guides.plane, first.point), first_point=first) if first else Hover()
        if state.operation and state.operation.feature.needs_placing:
            plane = workplane_under(world, view, pixel)
            if plane.block is None or plane.block.locked:
                return Hover()
            return _hover_on(view, plane, point_on(state, plane, view, replace(pointer, ctrl=True), None))
        if roof_of(state.operation) and (side := side_under(state, Press(world, view, pointer))):
            return Hover(view.id, block=state.owner, face=side)
        if world.playing or not world.selected() or state.operation:
            return Hover()
        body = Press(world, view, pointer).body
        subject = world.subject(body.id) if body and body.id in world.selected() else None
        if subject is None or subject.shown_solid is None or subject.locked:
            return Hover()
        face = face_under(subject.shown_solid, subject.shown, view, pixel)
        return Hover(view.id, block=subject.id, face=face.name) if face else Hover()


def _hover_on(view: View, plane: Workplane, point: Vec2 | None) -> Hover:
    if point is None:
        return Hover()
    return Hover(view.id, point=vec3(view.eye + plane.relative(view, (*point, 0))), on_plane=(plane, point))
