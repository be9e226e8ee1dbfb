"""A gesture's live value in the area's header, and its keys in the status bar."""

from collections.abc import Iterable

import bpy

from ..session.gestures.gesture import Gesture, Hint
from . import views

_ICONS = {
    "LMB": "MOUSE_LMB",
    "CTRL": "EVENT_CTRL",
    "SHIFT": "EVENT_SHIFT",
    "ALT": "EVENT_ALT",
    "ENTER": "EVENT_RETURN",
    "ESC": "EVENT_ESC",
    "TAB": "EVENT_TAB",
    "INFO": "INFO",
}

_shown_in: int | None = None
_hints: tuple[Hint, ...] = ()
_held: tuple[Hint, ...] = ()
_between_gestures: tuple[tuple[Hint, ...], str] = ((), "")


def show(gesture: Gesture | None) -> None:
    global _shown_in, _hints
    text = gesture.header() if gesture else None
    if text is None and _shown_in is None:
        return
    found = views.find(gesture.view.id if gesture else _shown_in or 0)
    if found:
        found[1].header_text_set(text)
    elif text is None:
        # The region has gone, as in a switch to quad view, but its area may remain.
        for _, area in views.viewports():
            area.header_text_set(None)
    _shown_in = gesture.view.id if gesture and text else None
    hints = (*gesture.hints, ("ESC", "Cancel")) if gesture and text else ()
    if hints != _hints:
        _hints = hints
        _set_status()


def refresh_status(shown: tuple[tuple[Hint, ...], str]) -> None:
    """Takes what the status bar says between gestures: the keys, and the last refusal."""
    global _between_gestures
    if shown != _between_gestures:
        _between_gestures = shown
        _set_status()


def hold_status(hints: tuple[Hint, ...]) -> None:
    """Shows these whatever the session does, until it is given none."""
    global _held
    _held = hints
    _set_status()


def draw_hints(layout: bpy.types.UILayout, hints: Iterable[Hint]) -> None:
    for key, action in hints:
        row = layout.row(align=True)
        if key in _ICONS:
            row.label(text="", icon=_ICONS[key])
            # From 4.3 on, the icons of keys with long names are wider than the room that a label gives them.
            if key in ("CTRL", "ALT", "ESC") and bpy.app.version >= (4, 3):
                row.separator(factor=1.5)
            row.label(text=action)
        else:
            row.label(text=f"{key.title()}  {action}")


def _set_status() -> None:
    # Also the only way to have the status bar redrawn: it is in no screen's areas.
    if not bpy.app.background:
        for window in bpy.context.window_manager.windows:
            window.workspace.status_text_set(_draw_status if _held or _hints else None)


def _draw_status(header: bpy.types.Header, _: bpy.types.Context) -> None:
    draw_hints(header.layout, _held or _hints)
