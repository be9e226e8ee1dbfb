"""Pieces of layout that the tool header, the sidebar and the menus share."""

import blf
import bpy

from .. import api
from ..host import inspection, tools
from ..model.solids import FEATURES

# The first five have the keys 5 to 9.
OPERATIONS = list(FEATURES)[:5]
ICON_PIXELS = 20
# The share of a row that a label in words takes.
LABEL_SHARE = 0.5
_MARGIN_PIXELS = 64
_TEXT_MARGIN_PIXELS = 14


def tool_row(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    active = tools.active(context.window)

    def button(name: str) -> None:
        pressed = active is not None and active.value == name
        layout.operator("setout.choose_tool", text=name.title(), depress=pressed).tool = name

    for name in ("SELECT", "MOVE", "ROTATE"):
        button(name)
    # Dimmed but not disabled, so that choosing it can say why it is unavailable.
    scale = layout.row(align=True)
    scale.active = False
    scale.operator("setout.scale")
    button("DRAW")


def operation_buttons(layout: bpy.types.UILayout, *kinds: str, icons: bool = False) -> None:
    layout.operator_context = "INVOKE_DEFAULT"
    for kind in kinds:
        layout.operator(f"setout.{kind.lower()}", icon=FEATURES[kind].icon if icons else "NONE")


def apply_and_cancel(layout: bpy.types.UILayout) -> None:
    layout.operator("setout.apply", icon="CHECKMARK")
    layout.operator("setout.cancel", icon="X")


def lock_buttons(layout: bpy.types.UILayout) -> None:
    """Whichever of the two has something to do."""
    states = {api.is_locked(obj) for obj in inspection.selected_objects()}
    if False in states:
        layout.operator("setout.lock", icon="UNLOCKED")
    if True in states:
        layout.operator("setout.unlock", icon="LOCKED")


def room(context: bpy.types.Context) -> float:
    """The width inside a box of the sidebar, in pixels at a UI scale of one."""
    # A sidebar can be zoomed.
    left, right = (context.region.view2d.region_to_view(x, 0)[0] for x in (0, context.region.width))
    return max(3.0 * ICON_PIXELS, (right - left) / (context.preferences.system.ui_scale or 1.0) - _MARGIN_PIXELS)


def text_width(context: bpy.types.Context, text: str) -> float:
    scale = context.preferences.system.ui_scale or 1.0
    blf.size(0, context.preferences.ui_styles[0].widget.points * scale)
    return float(blf.dimensions(0, text)[0] / scale)


def list_row(
    layout: bpy.types.UILayout, idname: str, title: str, detail: str, pixels: float, *, chosen: bool = False
) -> bpy.types.OperatorProperties:
    """A button, so many pixels wide, that reads like a line of a list. The detail is left out if it does not fit."""
    context = bpy.context
    free, space = pixels - _TEXT_MARGIN_PIXELS - text_width(context, title), text_width(context, " " * 10) / 10 or 1.0
    if (needed := text_width(context, detail)) > free - 2 * space:
        detail, needed = "", 0.0
    layout.emboss = "NORMAL" if chosen else "NONE"
    # Blender centres a button's text, so it is spread over the whole width.
    text = title + " " * int((free - needed) / space) + detail
    return layout.operator(idname, text=text, depress=chosen, translate=False)


def message(layout: bpy.types.UILayout, context: bpy.types.Context, text: str, icon: str = "ERROR") -> None:
    """Blender's labels do not wrap."""
    pixels, lines = room(context) - (8 if icon == "NONE" else ICON_PIXELS + 8), [""]
    for word in text.split():
        if lines[-1] and text_width(context, f"{lines[-1]} {word}") > pixels:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".lstrip()
    column = layout.column(align=True)
    column.scale_y = 0.85
    for index, line in enumerate(lines):
        column.label(text=line, icon="BLANK1" if index and icon != "NONE" else icon, translate=False)


class Sidebar:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Setout"
    bl_context = "objectmode"


def sidebar_shows(context: bpy.types.Context) -> bool:
    """Whether Setout's tab is open beside this header."""
    sidebars = (each for each in context.area.regions if each.type == Sidebar.bl_region_type and each.width > 1)
    return any(each.active_panel_category == Sidebar.bl_category for each in sidebars)


def labelled(layout: bpy.types.UILayout, label: str, share: float = LABEL_SHARE) -> bpy.types.UILayout:
    split = layout.split(factor=share, align=True)
    split.label(text=label)
    return split


def flag(layout: bpy.types.UILayout, owner: bpy.types.bpy_struct, name: str) -> None:
    labelled(layout, "").prop(owner, name)


def fields(layout: bpy.types.UILayout, context: bpy.types.Context, rows: dict[str, str], share: float = 0.1) -> None:
    """Narrow labels, because a full double needs the room."""
    column = layout.column(align=True)
    for name, label in rows.items():
        labelled(column, label, share).prop(context.window_manager.setout_fields, name, text="")


def xyz(layout: bpy.types.UILayout, context: bpy.types.Context, name: str, heading: str | None) -> None:
    column = layout.column(align=True)
    if heading:
        column.label(text=heading)
    fields(column, context, {f"{name}_{axis.lower()}": axis for axis in "XYZ"})
