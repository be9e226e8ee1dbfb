"""The tool options, as `window_manager.setout`. Getters and setters lead to the session, so nothing is stored."""

import math
from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, PointerProperty, StringProperty

from .. import api
from ..host import live, sections, tools
from .fields import attempt


def _set(name: str, value: object) -> None:
    setattr(live.state.options, name, value)
    live.changed()


def _toggle(option: str, name: str, description: str) -> Any:
    return BoolProperty(
        name=name,
        description=description,
        get=lambda self: getattr(live.state.options, option),
        set=lambda self, value: _set(option, value),
    )


def _choice(option: str, name: str, items: list[tuple[str, str, str, str]]) -> Any:
    values = [item[0] for item in items]
    return EnumProperty(
        name=name,
        items=[(*item, index) for index, item in enumerate(items)],
        get=lambda self: values.index(getattr(live.state.options, option)),
        set=lambda self, index: _set(option, values[index]),
    )


def _length(owner: Callable[[], object], attribute: str, name: str, description: str) -> Any:
    """It is kept in metres, so that it means the same in every scene."""

    def write(text: str) -> None:
        metres = live.state.in_metres(api.parse_length(text))
        if not live.state.options.allows(attribute, metres):
            message = f"The {name.lower()} must be between a micrometre and ten kilometres"
            raise api.SetoutError(api.Reason.BAD_VALUE, message)
        setattr(owner(), attribute, metres)

    return StringProperty(
        name=name,
        description=description,
        get=lambda self: api.format_length(live.state.in_units(getattr(owner(), attribute))),
        set=lambda self, text: attempt(lambda: write(text)),
    )


def _set_section(self: object, height: float) -> None:
    if (area := bpy.context.area) and area.type == "VIEW_3D":
        sections.cut(bpy.context.window, area, height)
        sections.moved(live.state, area.spaces.active)
        live.changed()


def _snapping() -> str:
    """By the window's tool: the session hears of a new one only when the pointer next moves."""
    return "draw_snaps_to_blocks" if tools.active(bpy.context.window) is tools.Tool.DRAW else "snap_to_blocks"


def _lock_floor(self: object, locked: bool) -> None:
    live.state.locked_floor = sections.floor(live.state, bpy.context.space_data) if locked else None
    live.changed()


_AFFECT = [
    ("PRIMARY", "Active", "Move, turn, resize or work on only the active object", "PIVOT_ACTIVE"),
    (
        "SELECTION",
        "Selection",
        "Move or turn the unlocked selection as one, and resize or work on all its sides in one plane",
        "PIVOT_MEDIAN",
    ),
]
_PIVOTS = [
    ("OBJECT", "Object", "Turn about the active object's origin", "OBJECT_ORIGIN"),
    ("CURSOR", "3D Cursor", "Turn about the 3D cursor", "PIVOT_CURSOR"),
    ("CORNER", "Corner", "Turn about a corner of the block. Click one to choose it", "SNAP_VERTEX"),
]
_ALIGNMENTS = [
    ("CENTER", "Centred", "Walls are centred on the line that is drawn", "ALIGN_CENTER"),
    ("LEFT", "Left", "Walls lie to the left of the line, as you go along it", "ALIGN_LEFT"),
    ("RIGHT", "Right", "Walls lie to the right of the line, as you go along it", "ALIGN_RIGHT"),
]
_SHAPES = [(name, each.title, each.about, each.icon) for name, each in tools.DRAWABLES.items()]


class SetoutOptions(bpy.types.PropertyGroup):
    local: _toggle("local", "Local", "Use the object's own axes for the handles, not the world's")
    snap_to_blocks: BoolProperty(
        name="Snap to Blocks",
        description="Snap to the corners, midpoints, edges and faces of blocks, and to plain meshes and curves. "
        "Draw has its own setting",
        get=lambda self: getattr(live.state.options, _snapping()),
        set=lambda self, value: _set(_snapping(), value),
    )
    lock_floor: BoolProperty(
        name="Lock Floor",
        description="The floor being worked on, which follows the section. Lock it to draw on it from any view",
        get=lambda self: live.state.locked_floor is not None,
        set=_lock_floor,
    )
    snap_to_grid_lines: _toggle(
        "snap_to_grid_lines", "Snap to Grid Lines", "Snap the result of a drag to the grid, not its distance"
    )
    through_neighbours: _toggle(
        "through_neighbours",
        "Through Neighbours",
        "An opening that goes through goes on through the blocks that touch its wall",
    )
    plane_handles: _toggle("plane_handles", "Plane Handles", "Give the Move tool a square for each pair of axes")
    start_from_last: _toggle(
        "start_from_last", "Start from Last Amount", "Open operations, and Draw's height, at the last value"
    )
    show_dimensions: _toggle("show_dimensions", "Dimensions", "Show the active block's overall size in the viewport")
    affect: _choice("affect", "Affect", _AFFECT)
    pivot: _choice("pivot", "Pivot", _PIVOTS)
    shape: _choice("shape", "Shape", _SHAPES)
    align: _choice("align", "Align Walls", _ALIGNMENTS)
    grid_step: _length(
        lambda: live.state, "grid_step_in_metres", "Grid Step", "The step that lengths snap to. [ and ] change it"
    )
    thickness: _length(
        lambda: live.state.options, "thickness_in_metres", "Wall Thickness", "Of the rooms and walls that Draw makes"
    )
    section_height: FloatProperty(
        name="Section Height",
        description="The height above which this viewport hides everything",
        subtype="DISTANCE",
        step=10,
        precision=3,
        get=lambda self: sections.height(bpy.context.space_data) or 0.0,
        set=_set_section,
    )
    angle_step: FloatProperty(
        name="Angle Step",
        description="The step that Ctrl snaps a turn to",
        subtype="ANGLE",
        min=math.radians(0.01),
        max=math.pi,
        step=100,
        precision=2,
        get=lambda self: math.radians(live.state.options.angle_step),
        set=lambda self, value: _set("angle_step", round(math.degrees(value), 4)),
    )


class SETOUT_PT_options(bpy.types.Panel):
    bl_label = "Snapping and Display"
    bl_description = "Setout's other options for snapping and display"
    bl_space_type = "VIEW_3D"
    bl_region_type = "HEADER"

    def draw(self, context: bpy.types.Context) -> None:
        column = self.layout.column(align=True)
        for name in ("snap_to_grid_lines", "start_from_last", "plane_handles", "show_dimensions"):
            column.prop(context.window_manager.setout, name)
        self.layout.operator("setout.grid_material", icon="TEXTURE")


CLASSES = (SetoutOptions, SETOUT_PT_options)


def draw_section(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    is_on = sections.height(context.space_data) is not None
    layout.operator("setout.section", depress=is_on)
    if is_on:
        layout.prop(context.window_manager.setout, "section_height", text="")


def draw_floor(group: Callable[[float], bpy.types.UILayout], context: bpy.types.Context) -> None:
    options = context.window_manager.setout
    if (floor := sections.floor(live.state, context.space_data)) is not None:
        text, icon = f"Floor {live.state.readout(floor)}", "LOCKED" if options.lock_floor else "UNLOCKED"
        group(6).prop(options, "lock_floor", text=text, icon=icon, translate=False)


def _snap_entries(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    if context.mode == "OBJECT":
        menu.layout.separator()
        menu.layout.operator("setout.snap_to_grid", text="Selection to Setout's Grid")


ENTRIES = (("VIEW3D_MT_snap", _snap_entries),)


def attach() -> None:
    bpy.types.WindowManager.setout = PointerProperty(type=SetoutOptions)


def detach() -> None:
    del bpy.types.WindowManager.setout
