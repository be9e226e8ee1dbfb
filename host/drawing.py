"""The draw handlers. A view's packet is kept until the view or the session changes."""

from dataclasses import replace
from typing import Any

import bpy

from ..overlay import draw, packet
from ..session import display
from ..session.marks import Label
from ..session.state import State
from . import dimming, live, tools, views

_MOST_VIEWS = 16

_handlers: list[object] = []
_batches: dict[int, tuple[object, Any, list[Label]]] = {}


def start() -> None:
    if not bpy.app.background:
        for callback, stage in ((dimming.draw, "POST_VIEW"), (_draw_marks, "POST_VIEW"), (_draw_labels, "POST_PIXEL")):
            _handlers.append(bpy.types.SpaceView3D.draw_handler_add(callback, (), "WINDOW", stage))


def stop() -> None:
    while _handlers:
        bpy.types.SpaceView3D.draw_handler_remove(_handlers.pop(), "WINDOW")
    _batches.clear()
    dimming.forget()


def _state_here() -> State | None:
    """The session under this window's tool. It is a copy, because drawing must change nothing."""
    context = bpy.context
    tool = tools.active(context.window)
    # The handlers also run with Show Overlays off, and for viewport renders, which have no region of their own.
    if tool is None or context.region_data is None or not context.space_data.overlay.show_overlays:
        return None
    state = replace(live.state, tool=tool)
    primary = live.world.primary()
    if primary is None or primary.id != state.owner:
        state.face = state.point = state.corner = state.operation = state.highlighted = None
    return state


def _draw_marks() -> None:
    state = _state_here()
    if state is None:
        return
    context, world = bpy.context, live.world
    view = views.view_of(context.region, context.scene)
    key = (view, live.version(), state.tool, world.playing, world.cursor, bool(context.space_data.local_view))
    kept = _batches.get(view.id)
    if kept is None or kept[0] != key:
        shown = display.marks_in(state, live.editor.gesture, view)
        built, labels = packet.build(shown, view), [mark for mark, _ in shown if isinstance(mark, Label)]
        if len(_batches) > _MOST_VIEWS:
            _batches.clear()
        _batches[view.id] = kept = (key, built and draw.upload(built), labels)
    if kept[1]:
        draw.draw(kept[1], view)


def _draw_labels() -> None:
    """Text can only be drawn in pixels, which is a later stage of the same redraw."""
    region = bpy.context.region
    kept = _batches.get(region.as_pointer()) if region else None
    if kept and kept[2] and _state_here():
        draw.draw_labels(kept[2], views.view_of(region, bpy.context.scene))
