"""The toolbar's tools, with their header and their keys."""

from pathlib import Path
from typing import Any

import bpy

from ..host import live, readouts, tools
from . import widgets

_PRESS = {"value": "PRESS"}
_KEYMAP = (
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
    ("setout.step_grid", {"type": "LEFT_BRACKET", **_PRESS}, {"properties": [("coarser", False)]}),
    ("setout.step_grid", {"type": "RIGHT_BRACKET", **_PRESS}, {"properties": [("coarser", True)]}),
    ("setout.delete_point", {"type": "DEL", **_PRESS}, None),
    ("setout.delete_point", {"type": "X", **_PRESS}, None),
)
_HINTS = (("1 2 3", "Select, Move, Rotate"), ("5 6 7", "Extrude, Inset, Bevel"), ("8", "Opening"), ("[ ]", "Grid"))
_OPEN_HINTS = (("ENTER", "Apply"), ("ESC", "Cancel"))


def _draw_settings(context: bpy.types.Context, layout: bpy.types.UILayout, tool: Any) -> None:
    options, name = context.window_manager.setout, tool.idname.removeprefix("setout.").removesuffix("_tool")
    in_header = context.region.type == "TOOL_HEADER"
    layout.use_property_split = False

    def group(width: float) -> bpy.types.UILayout:
        row = layout.row(align=True)
        if in_header:
            row.ui_units_x = width
        return row

    widgets.tool_row(group(11), context)
    if name == "draw":
        group(5.5).prop(options, "shape", text="")
    else:
        group(3).prop(options, "local", toggle=True)
    if name in ("move", "rotate"):
        group(5.5).prop(options, "affect", text="")
    if name == "rotate":
        group(5.5).prop(options, "pivot", text="")
        group(3.5).prop(options, "angle_step", text="")
    else:
        group(4.5).prop(options, "grid_step", text="", icon="SNAP_GRID")
        group(6.5).prop(
            options, "snap_to_blocks", toggle=True, icon="SNAP_ON" if options.snap_to_blocks else "SNAP_OFF"
        )
    if live.state.operation:
        amount = group(8)
        amount.label(text="Amount")
        amount.alert = bool(live.refusal())
        amount.prop(context.window_manager.setout_fields, "amount", text="", placeholder="Through")
        widgets.apply_and_cancel(group(8))
    elif name != "draw":
        widgets.operation_buttons(group(8.5), "EXTRUDE", "INSET", "BEVEL")


def _tool(name: str, description: str) -> type:
    members = {
        "bl_space_type": "VIEW_3D",
        "bl_context_mode": "OBJECT",
        "bl_idname": f"setout.{name.lower()}_tool",
        "bl_label": f"Setout {name}",
        "bl_description": description,
        "bl_icon": str(Path(__file__).parent / "icons" / name.lower()),
        "bl_cursor": "CROSSHAIR" if name == "Draw" else "DEFAULT",
        "bl_keymap": _KEYMAP,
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
            readouts.draw_hints(header.layout, _OPEN_HINTS if live.state.operation else _HINTS)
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
    for tool in reversed(_TOOLS):
        bpy.utils.unregister_tool(tool)
