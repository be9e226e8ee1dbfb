"""Pieces of layout that the tool header, the sidebar and the menus share."""

import textwrap

import bpy

from .. import api
from ..host import inspection, live, tools
from ..model.solids import FEATURES

# The first five have the keys 5 to 9.
OPERATIONS = list(FEATURES)[:5]
_PIXELS_PER_CHARACTER = 6.4
_MARGIN_PIXELS = 75


def tool_row(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    active = tools.active(context.window)
    for name in ("SELECT", "MOVE", "ROTATE"):
        pressed = active is not None and active.value == name
        layout.operator("setout.choose_tool", text=name.title(), depress=pressed).tool = name
    # Dimmed but not disabled, so that choosing it can say why it is unavailable.
    scale = layout.row(align=True)
    scale.active = False
    scale.operator("setout.scale")


def operation_buttons(layout: bpy.types.UILayout, *kinds: str, icons: bool = False) -> None:
    operation = live.state.operation
    layout.operator_context = "INVOKE_DEFAULT"
    for kind in kinds:
        pressed = operation is not None and operation.feature.kind == kind
        layout.operator(f"setout.{kind.lower()}", depress=pressed, icon=FEATURES[kind].icon if icons else "NONE")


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


def list_row(
    layout: bpy.types.UILayout, idname: str, text: str, icon: str, *, chosen: bool
) -> bpy.types.OperatorProperties:
    """A button that reads like a line of a list."""
    layout.alignment, layout.emboss = "LEFT", "NORMAL" if chosen else "NONE"
    return layout.operator(idname, text=text, icon=icon, depress=chosen, translate=False)


def message(layout: bpy.types.UILayout, context: bpy.types.Context, text: str, icon: str = "ERROR") -> None:
    """Blender's labels do not wrap."""
    pixels = context.region.width / (context.preferences.system.ui_scale or 1.0) - _MARGIN_PIXELS
    column = layout.column(align=True)
    column.scale_y = 0.85
    for index, line in enumerate(textwrap.wrap(text, max(16, int(pixels / _PIXELS_PER_CHARACTER)))):
        column.label(text=line, icon="BLANK1" if index and icon != "NONE" else icon, translate=False)


class Sidebar:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Setout"
    bl_context = "objectmode"


def fields(layout: bpy.types.UILayout, context: bpy.types.Context, rows: dict[str, str], share: float = 0.1) -> None:
    """Narrow labels, because a full double needs the room."""
    column = layout.column(align=True)
    for name, label in rows.items():
        split = column.split(factor=share, align=True)
        split.label(text=label)
        split.prop(context.window_manager.setout_fields, name, text="")


def xyz(layout: bpy.types.UILayout, context: bpy.types.Context, name: str, heading: str | None) -> None:
    column = layout.column(align=True)
    if heading:
        column.label(text=heading)
    fields(column, context, {f"{name}_{axis.lower()}": axis for axis in "XYZ"})
