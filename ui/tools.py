"""The toolbar's tools, with their header and their keys."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy

from ..host import live, readouts, sections, tools
from . import widgets
from .options import draw_floor, draw_section

_PRESS = {"value": "PRESS"}
# Blender names it after the first tool. The others share it, so that a key is rebound once for all.
KEYMAP_NAME = "3D View Tool: Object, Setout Select"
_KEYMAP = (
    ("setout.type_amount", {"type": "TEXTINPUT", "value": "ANY", "any": True}, None),
    ("setout.type_amount", {"type": "BACK_SPACE", **_PRESS}, None),
    ("setout.type_sizes", {"type": "TEXTINPUT", "value": "ANY", "any": True}, None),
    ("setout.type_sizes", {"type": "TAB", **_PRESS}, None),
    ("setout.door_or_window", {"type": "TAB", **_PRESS}, None),
    ("setout.select_similar", {"type": "G", **_PRESS, "shift": True}, None),
    *(("setout.remove_openings", {"type": key, **_PRESS}, None) for key in ("DEL", "X")),
    # Before the plain press, which would otherwise take it.
    ("setout.press", {"type": "LEFTMOUSE", "value": "DOUBLE_CLICK"}, None),
    *(
        ("setout.press", {"type": "LEFTMOUSE", **_PRESS, "shift": shift, "ctrl": ctrl, "alt": alt}, None)
        for alt in (False, True)
        for ctrl in (False, True)
        for shift in (False, True)
    ),
    ("setout.hover", {"type": "MOUSEMOVE", "value": "ANY", "any": True}, None),
    ("setout.face_menu", {"type": "RIGHTMOUSE", **_PRESS}, None),
    *(
        ("setout.choose_tool", {"type": key, **_PRESS}, {"properties": [("tool", tool)]})
        for key, tool in (("ONE", "SELECT"), ("TWO", "MOVE"), ("THREE", "ROTATE"), ("ZERO", "DRAW"))
    ),
    ("setout.scale", {"type": "FOUR", **_PRESS}, None),
    *(
        ("setout.open", {"type": key, **_PRESS}, {"properties": [("kind", kind)]})
        for key, kind in zip(("FIVE", "SIX", "SEVEN", "EIGHT", "NINE"), widgets.OPERATIONS, strict=True)
    ),
    ("setout.open", {"type": "NINE", **_PRESS, "shift": True}, {"properties": [("kind", "ROOF")]}),
    ("setout.step_grid", {"type": "LEFT_BRACKET", **_PRESS}, {"properties": [("coarser", False)]}),
    ("setout.step_grid", {"type": "RIGHT_BRACKET", **_PRESS}, {"properties": [("coarser", True)]}),
    ("setout.next_shape", {"type": "ZERO", **_PRESS, "shift": True}, None),
    ("setout.stretch", {"type": "FIVE", **_PRESS, "shift": True}, None),
    ("setout.mirror", {"type": "M", **_PRESS, "ctrl": True}, None),
    ("setout.make_group", {"type": "G", **_PRESS, "ctrl": True}, None),
    ("setout.ungroup", {"type": "G", **_PRESS, "ctrl": True, "alt": True}, None),
    ("setout.split", {"type": "K", **_PRESS}, None),
    ("setout.carve", {"type": "K", **_PRESS, "ctrl": True}, None),
    *(("setout.type_start", {"type": key, **_PRESS}, None) for key in ("RET", "NUMPAD_ENTER")),
    *(
        ("setout.step_storey", {"type": key, **_PRESS}, {"properties": [("up", key == "PAGE_UP")]})
        for key in ("PAGE_UP", "PAGE_DOWN")
    ),
    ("setout.stack_storey", {"type": "PAGE_UP", **_PRESS, "shift": True}, None),
    ("setout.section", {"type": "C", **_PRESS}, None),
    ("setout.play", {"type": "P", **_PRESS}, None),
    ("setout.play", {"type": "P", **_PRESS, "shift": True}, {"properties": [("under_pointer", True)]}),
    *(
        (f"setout.delete_{part}", {"type": key, **_PRESS}, None)
        for part in ("point", "part", "feature")
        for key in ("DEL", "X")
    ),
    *(("setout.remove_storey", {"type": key, **_PRESS}, None) for key in ("DEL", "X")),
)


def _draw_settings(context: bpy.types.Context, layout: bpy.types.UILayout, tool: Any) -> None:
    options, name = context.window_manager.setout, tool.idname.removeprefix("setout.").removesuffix("_tool")
    in_header = context.region.type == "TOOL_HEADER"
    layout.use_property_split = False

    def group(width: float) -> bpy.types.UILayout:
        row = layout.row(align=True)
        if in_header:
            row.ui_units_x = width
        return row

    widgets.tool_row(group(12.6), context)
    operation = live.state.operation
    if operation:
        _draw_operation(group, context)
    elif name == "select":
        widgets.operation_buttons(group(13.6), *widgets.OPERATIONS)
    elif name == "draw":
        group(5).prop(options, "shape", text="")
        if options.shape in ("ROOM", "WALLS"):
            group(4.2).prop(options, "thickness", text="", icon="MOD_SOLIDIFY")
        if options.shape == "WALLS":
            group(1.6).prop(options, "align", text="", icon_only=True)
    else:
        group(2.6).prop(options, "local", toggle=True)
    if operation and operation.feature.needs_placing:
        group(4).prop(options, "through_neighbours", text="Neighbours", toggle=True)
    elif name != "draw":
        # As an icon where room is short, like Blender's own pivot.
        is_short = in_header and (name == "select" or operation is not None)
        group(1.6 if is_short else 5).prop(options, "affect", text="", icon_only=is_short)
    turns = name == "rotate" and not operation
    if turns:
        group(5).prop(options, "pivot", text="")
    snapping = group(5.4)
    if turns:
        snapping.prop(options, "angle_step", text="")
    else:
        snapping.prop(options, "snap_to_blocks", text="", icon="SNAP_ON" if options.snap_to_blocks else "SNAP_OFF")
        snapping.prop(options, "grid_step", text="")
    snapping.popover("SETOUT_PT_options", text="")
    if context.area.type == "VIEW_3D":
        draw_section(group(3 if sections.height(context.space_data) is None else 6.2), context)
        if name == "draw" and not operation:
            draw_floor(group, context)
    if not operation:
        group(2.8).menu("SETOUT_MT_level")


def _draw_operation(group: Callable[[float], bpy.types.UILayout], context: bpy.types.Context) -> None:
    operation = live.state.operation
    assert operation is not None
    # The sidebar has the field, but it is closed in a new file.
    name = "pitch" if "pitch" in operation.feature.values else "amount"
    if name in operation.feature.values and not widgets.sidebar_shows(context):
        amount = group(7).split(factor=0.42, align=True)
        amount.label(text=operation.feature.kind.title())
        amount.alert = bool(live.refusal())
        amount.prop(context.window_manager.setout_fields, name, text="", placeholder="Through")
    widgets.apply_and_cancel(group(7))


def _tool(name: str, description: str) -> type:
    members = {
        "bl_space_type": "VIEW_3D",
        "bl_context_mode": "OBJECT",
        "bl_idname": f"setout.{name.lower()}_tool",
        "bl_label": f"Setout {name}",
        "bl_description": description,
        "bl_icon": str(Path(__file__).parent / "icons" / name.lower()),
        "bl_cursor": "CROSSHAIR" if name == "Draw" else "DEFAULT",
        "bl_keymap": _KEYMAP if name == "Select" else KEYMAP_NAME,
        "draw_settings": staticmethod(_draw_settings),
    }
    return type(f"Setout{name}Tool", (bpy.types.WorkSpaceTool,), members)


_TOOLS = (
    _tool("Select", "Select objects and the faces of blocks, and resize blocks by their handles"),
    _tool("Move", "Move objects exactly, at any coordinates"),
    _tool("Rotate", "Rotate objects exactly, at any coordinates"),
    _tool("Draw", "Draw a block on the ground or on a face: footprint, then height"),
)


def _draw_status(header: bpy.types.Header, context: bpy.types.Context) -> None:
    if tools.active(context.window):
        # The sidebar says why too, but it is closed in a new file.
        if refusal := live.refusal():
            header.layout.label(text=refusal, icon="ERROR", translate=False)
        else:
            readouts.draw_hints(header.layout, live.status_hints())
        header.layout.separator(factor=2)


def attach() -> None:
    # Tools need a window manager's key configuration, and are of no use without a window.
    if bpy.app.background:
        return
    for tool in _TOOLS:
        bpy.utils.register_tool(tool, separator=tool is _TOOLS[0])
    bpy.types.STATUSBAR_HT_header.prepend(_draw_status)


def detach() -> None:
    if bpy.app.background:
        return
    bpy.types.STATUSBAR_HT_header.remove(_draw_status)
    tools.hand_back()
    configurations = bpy.context.window_manager.keyconfigs
    for tool in reversed(_TOOLS):
        # Each tool removes the keymap that they share, and prints a warning if it has gone.
        for configuration in filter(None, (configurations.default, configurations.addon)):
            configuration.keymaps.new(name=KEYMAP_NAME, space_type="VIEW_3D", tool=True)
        bpy.utils.unregister_tool(tool)
