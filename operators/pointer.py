"""The pointer in the viewport: hovering, and one modal operator for the length of each gesture."""

from functools import partial

import bpy

from ..host import live, tools, undo, views
from ..session.gestures.gesture import Gesture, Step
from ..session.gestures.storey_drawing import drawing
from ..session.gestures.walls import typed_push
from ..session.options import Tool
from ..session.picking import Press, face_under
from ..session.state import Hover
from ..session.storeys.parts import Kind
from .base import tell

_KEYS = {"RET": "ENTER", "NUMPAD_ENTER": "ENTER", "BACK_SPACE": "BACKSPACE", "TAB": "TAB"}
_MODIFIERS = {"LEFT_CTRL", "RIGHT_CTRL", "LEFT_SHIFT", "RIGHT_SHIFT", "LEFT_ALT", "RIGHT_ALT", "OSKEY"}


class InViewport:
    bl_options = {"INTERNAL"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        in_view = context.region is not None and context.region.type == "WINDOW" and context.region_data is not None
        return in_view and tools.active(context.window) is not None and not views.is_navigating(context.window)


class SETOUT_OT_hover(InViewport, bpy.types.Operator):
    """Highlight the handle or face under the pointer"""

    bl_idname = "setout.hover"
    bl_label = "Hover"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        live.follow_tool(context.window)
        live.highlight(None)
        cut = live.state.cut
        if live.editor.hover(views.view_of(context.region, context.scene), views.pointer_of(event, context.region)):
            live.hover_changed()
        if live.state.cut != cut:
            views.redraw("TOOL_HEADER")
        return {"PASS_THROUGH"}


class SETOUT_OT_leave(bpy.types.Operator):
    """Drop the highlight once the pointer has left its viewport"""

    bl_idname = "setout.leave"
    bl_label = "Leave"
    bl_options = {"INTERNAL"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        hovered = live.state.hover.view_id
        has_left = bool(hovered) and (context.region is None or context.region.as_pointer() != hovered)
        return has_left or live.state.highlighted is not None

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        # Blender sends a move of its own after a redraw, which must not end the outline of a row's feature.
        if (event.mouse_x, event.mouse_y) != (event.mouse_prev_x, event.mouse_prev_y):
            live.highlight(None)
        if live.state.hover.view_id:
            live.state.hover = Hover()
            live.hover_changed()
        return {"PASS_THROUGH"}


class Gesturing:
    """Modal for as long as the editor's gesture lasts."""

    _gesture: Gesture | None = None

    def follow(self, context: bpy.types.Context) -> set[str]:
        self._gesture = live.editor.gesture
        if live.state.operation:
            live.operation_opened(context.window)
        tell(self, "WARNING")
        live.changed()
        if self._gesture is None:
            return {"CANCELLED"}
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if live.editor.gesture is not self._gesture:
            return {"CANCELLED", "PASS_THROUGH"}
        if event.type.startswith("TIMER") or event.type == "INBETWEEN_MOUSEMOVE":
            return {"PASS_THROUGH"}
        try:
            step = self._handle(context, event)
        except BaseException:
            self.cancel(context)
            raise
        tell(self, "WARNING")
        live.changed()
        if live.editor.gesture:
            # Every other event is swallowed, which is what keeps the view still.
            return {"RUNNING_MODAL"}
        if step:
            self.record(step)
        if live.state.operation:
            live.operation_opened(context.window)
        if event.type == "LEFTMOUSE" and self._gesture and context.region:
            # The press dropped the highlight, and Blender sends no move until the pointer makes one.
            live.editor.hover(self._gesture.view, views.pointer_of(event, context.region))
        return {"FINISHED" if step else "CANCELLED"}

    def record(self, step: Step) -> None:
        undo.push(step)

    def cancel(self, context: bpy.types.Context) -> None:
        if live.editor.gesture is self._gesture:
            live.editor.interrupt()
            live.changed()

    def _handle(self, context: bpy.types.Context, event: bpy.types.Event) -> Step | None:
        editor, region = live.editor, context.region
        assert self._gesture is not None
        if event.type == "WINDOW_DEACTIVATE" or not region or (region.width, region.height) != self._gesture.view.size:
            editor.interrupt()
            return None
        pointer, pressed = views.pointer_of(event, region), event.value in ("PRESS", "DOUBLE_CLICK")
        if event.type in ("ESC", "RIGHTMOUSE") and pressed:
            editor.cancel()
        elif event.type == "MOUSEMOVE" or event.type in _MODIFIERS:
            editor.move(pointer)
        elif event.type == "LEFTMOUSE" and pressed:
            return editor.press(self._gesture.view, pointer)
        elif event.type == "LEFTMOUSE" and event.value == "RELEASE":
            return editor.release(pointer)
        elif event.type in ("LEFT_BRACKET", "RIGHT_BRACKET") and pressed:
            live.state.step_grid(coarser=event.type == "RIGHT_BRACKET")
            editor.move(pointer)
        elif pressed and (key := _KEYS.get(event.type, event.unicode)):
            return editor.key(key)
        return None


class SETOUT_OT_press(InViewport, Gesturing, bpy.types.Operator):
    """Select, or drag a handle"""

    bl_idname = "setout.press"
    bl_label = "Select or Drag"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if live.editor.gesture:
            return {"CANCELLED"}
        if event.alt and views.starts_navigation(event):
            return {"PASS_THROUGH"}
        live.field_message = ""
        live.follow_tool(context.window)
        if event.value == "DOUBLE_CLICK" and _is_on_the_selected_copy(context, event):
            # Its own operator, for its undo step. That raises what it reports.
            try:
                bpy.ops.setout.open_group("EXEC_DEFAULT", True)
            except RuntimeError as error:
                self.report({"WARNING"}, str(error).removeprefix("Error: ").strip())
            return {"CANCELLED"}
        live.editor.press(views.view_of(context.region, context.scene), views.pointer_of(event, context.region))
        return self.follow(context)


def _is_on_the_selected_copy(context: bpy.types.Context, event: bpy.types.Event) -> bool:
    link = live.world.link()
    if not (link and link.is_group) or live.state.tool is Tool.DRAW:
        return False
    body = Press(live.world, views.view_of(context.region, context.scene), views.pointer_of(event, context.region)).body
    return body is not None and body.id == link.id


class SETOUT_OT_type_start(InViewport, Gesturing, bpy.types.Operator):
    """Start a drawing at typed distances from the nearest walls, or move the selected wall by a typed distance"""

    bl_idname = "setout.type_start"
    bl_label = "Type the Start"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        live.follow_tool(context.window)
        chosen, draws = live.state.chosen(), live.state.tool is Tool.DRAW
        pushes = live.state.tool is Tool.SELECT and chosen and chosen.kind in (Kind.WALL, Kind.ROOM)
        if live.editor.gesture or live.state.operation or not (draws or pushes):
            return {"PASS_THROUGH"}
        press = Press(live.world, views.view_of(context.region, context.scene), views.pointer_of(event, context.region))
        live.editor.start(partial(drawing, by_keys=True) if draws else typed_push, press)
        return self.follow(context)


class SETOUT_OT_face_menu(InViewport, bpy.types.Operator):
    """Select the face under the pointer and offer what can be done to it"""

    bl_idname = "setout.face_menu"
    bl_label = "Context Menu"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        press = Press(live.world, views.view_of(context.region, context.scene), views.pointer_of(event, context.region))
        primary = live.world.primary()
        if not (primary and primary.shown_solid and press.body and press.body.id == primary.id) or primary.locked:
            return {"PASS_THROUGH"}
        if live.state.operation is None:
            face = face_under(primary.shown_solid, primary.shown, press.view, press.pointer.pixel)
            live.state.choose_face(face.name if face else None)
            live.changed()
        bpy.ops.wm.call_menu(name="SETOUT_MT_face")
        return {"FINISHED"}


CLASSES = (SETOUT_OT_hover, SETOUT_OT_leave, SETOUT_OT_press, SETOUT_OT_type_start, SETOUT_OT_face_menu)
