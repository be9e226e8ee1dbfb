"""The one live session, and what keeps it in step with Blender.

No modal operator runs between gestures, because one would block autosave. Handlers say what has changed, and a
timer, running only while a gesture or an operation is open, watches for what no handler reports.
"""

from collections.abc import Callable
from contextlib import suppress

import bpy

from ..model.errors import SetoutError
from ..scene.edit import previews
from ..scene.sync import handlers, selection
from ..scene.sync.handlers import Occasion
from ..session import amounts, hints
from ..session.editor import Editor
from ..session.gestures.gesture import EditDrag, Hint
from ..session.options import Tool
from ..session.state import Hover, Step
from . import readouts, settings, tools, views
from .world import BlenderWorld

_WATCH_SECONDS = 0.05


class _History:
    def record(self, step: Step) -> None:
        getattr(bpy.ops.setout, f"step_{step.name.lower().replace(' ', '_')}")("EXEC_DEFAULT", True)

    def apply_operation(self) -> None:
        # An operator's refusal is raised as this, and the operation keeps the reason.
        with suppress(RuntimeError):
            bpy.ops.setout.apply("EXEC_DEFAULT", True)


world = BlenderWorld()
editor = Editor(world, _History())
state = editor.state

# Why the last thing typed into the sidebar was refused. A property's setter has no other way to report.
field_message = ""

_unsubscribe: list[Callable[[], None]] = []
# The window that the open operation was started in, and the tool that was active there.
_opened_under: tuple[int, Tool | None] = (0, None)
_scenes_when_opened = 0
_redo_pending = False
_shown = 0
_TOOL_WATCHER = object()


def start() -> None:
    settings.restore(state.options)
    handlers.install()
    handlers.dragging = lambda: isinstance(editor.gesture, EditDrag) and editor.gesture.dragging
    _unsubscribe.append(handlers.changes.subscribe(_on_change))
    # First, so that the selected face is dropped before anyone else hears of the new primary.
    _unsubscribe.append(selection.changes.subscribe(_on_selection, first=True))


def stop() -> None:
    _drop_everything()
    bpy.msgbus.clear_by_owner(_TOOL_WATCHER)
    if bpy.app.timers.is_registered(_watch):
        bpy.app.timers.unregister(_watch)
    while _unsubscribe:
        _unsubscribe.pop()()
    handlers.uninstall()
    world.invalidate()


def follow_tool(window: bpy.types.Window) -> None:
    tool = tools.active(window)
    if state.operation and window.as_pointer() != _opened_under[0]:
        # Another window may have another workspace. Passing through it is not choosing a tool.
        state.tool = tool
    else:
        editor.set_tool(tool)


def operation_opened(window: bpy.types.Window | None) -> None:
    global _opened_under, _scenes_when_opened
    _opened_under = (window.as_pointer() if window else 0, tools.active(window))
    _scenes_when_opened = len(bpy.data.scenes)
    # Subscribed anew, which drops word of a tool that was chosen before the operation opened.
    bpy.msgbus.clear_by_owner(_TOOL_WATCHER)
    if window:
        key = window.workspace.path_resolve("tools", False)
        bpy.msgbus.subscribe_rna(key=key, owner=_TOOL_WATCHER, args=(), notify=_on_tool_chosen)
    changed()


def changed() -> None:
    """To be called after anything that may have changed what the session shows."""
    global _shown
    _shown += 1
    state.preview_neighbours()
    views.redraw("WINDOW", "UI", "TOOL_HEADER")
    views.redraw_tool_settings()
    readouts.show(editor.gesture)
    readouts.refresh_status((status_hints(), refusal()))
    if editor.gesture is None:
        settings.keep(state.options)
    if editor.gesture or state.operation or state.aside:
        _keep_watch()


def refusal() -> str:
    """Why the last value was not taken, or nothing."""
    others = state.neighbours and state.neighbours.problem
    return field_message or (state.operation and (state.operation.problem or others)) or ""


def status_hints() -> tuple[Hint, ...]:
    return hints.between_gestures(state)


def type_values(**values: object) -> None:
    amounts.type_values(state, **values)


def highlight(feature_id: int | None) -> None:
    """Outlines a feature of the primary until the pointer next moves."""
    if feature_id != state.highlighted:
        state.highlighted = feature_id
        hover_changed()


def hover_changed() -> None:
    views.redraw("WINDOW")


def version() -> tuple[int, int, Hover, object]:
    """Equal for as long as the session shows the same."""
    return (_shown, world.generation, state.hover, (state.highlighted, state.cut))


def _keep_watch() -> None:
    if not bpy.app.background and not bpy.app.timers.is_registered(_watch):
        bpy.app.timers.register(_watch, first_interval=0)


def _drop_everything() -> None:
    global field_message
    editor.interrupt()
    state.close_operation()
    state.hover, state.aside, field_message = Hover(), None, ""
    readouts.show(None)
    readouts.refresh_status(((), ""))


def _on_change(change: Occasion) -> None:
    global _redo_pending
    if change in (Occasion.ABOUT_TO_UNDO, Occasion.ABOUT_TO_REDO, Occasion.ABOUT_TO_LOAD):
        # Undo cannot be stopped from a handler. With a preview open it should take back only that, so it is redone.
        _redo_pending = change is Occasion.ABOUT_TO_UNDO and state.operation is not None
        if _redo_pending:
            _last_jump().property_unset("item")
        _drop_everything()
    if change is Occasion.LOADED:
        state.locked_floor = state.cut = None
    world.invalidate()
    if change in (Occasion.UNDONE, Occasion.LOADED):
        state.follow_scene()
        if _redo_pending or previews.escaped_into_edit_mode():
            _keep_watch()
    elif state.operation and handlers.transforming():
        _close_for_transform()


def _last_jump() -> bpy.types.OperatorProperties:
    """Handlers cannot tell Undo from a jump in Undo History, but a jump leaves its target here when it ends."""
    return bpy.context.window_manager.operator_properties_last("ed.undo_history")


def _on_tool_chosen() -> None:
    """Choosing the tool that is already active changes nothing that the timer could see."""
    if state.operation and tools.active(_home()) is not Tool.SELECT:
        editor.interrupt()
        state.set_operation_aside()
        changed()


def _home() -> bpy.types.Window:
    windows = bpy.context.window_manager.windows
    return next((each for each in windows if each.as_pointer() == _opened_under[0]), windows[0])


def _close_for_transform() -> None:
    # G, R and S make an undo step of their own, so what they do cannot be part of the preview.
    state.set_operation_aside(keep_frame=True)
    changed()


def _on_selection(_: selection.Selected) -> None:
    global field_message
    field_message = ""
    world.invalidate()
    state.follow_scene()
    changed()


def _watch() -> float | None:
    global _redo_pending
    if not bpy.context.window_manager.windows:
        return None
    gesture = editor.gesture
    found = views.find(gesture.view.id) if gesture else None
    home = _home()
    with bpy.context.temp_override(window=found[0] if found else home):
        before = (gesture, state.operation)
        if gesture and (found is None or (found[2].width, found[2].height) != gesture.view.size):
            editor.interrupt()
        if state.operation:
            _check_operation(home)
        if state.aside and not handlers.transforming():
            _apply_aside()
        if _redo_pending:
            _redo_pending = False
            if "item" not in _last_jump() and bpy.ops.ed.redo.poll():
                bpy.ops.ed.redo()
        previews.heal_edit_mode()
        _heal_new_scenes()
        if before != (editor.gesture, state.operation):
            changed()
    return _WATCH_SECONDS if editor.gesture or state.operation or state.aside else None


def _apply_aside() -> None:
    global field_message
    try:
        if step := state.apply_aside():
            state.history.record(step)
    except SetoutError as error:
        field_message = f"What was typed could not be applied. {error}"
    changed()


def _heal_new_scenes() -> None:
    """A full copy of the scene copies the preview, and Blender reports no update for its objects."""
    global _scenes_when_opened
    if len(bpy.data.scenes) != _scenes_when_opened:
        _scenes_when_opened = len(bpy.data.scenes)
        previews.heal_all()


def _check_operation(window: bpy.types.Window) -> None:
    global _opened_under
    tool = tools.active(window)
    if handlers.transforming():
        _close_for_transform()
    elif world.playing or (tool is not _opened_under[1] and tool is not Tool.SELECT):
        editor.interrupt()
        state.set_operation_aside()
    else:
        _opened_under = (window.as_pointer(), tool)
        state.follow_scene()
        if state.operation is None and editor.gesture:
            editor.interrupt()
