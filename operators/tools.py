"""Choosing tools and their options."""

from typing import Any

import bpy
import numpy as np
from bpy.props import BoolProperty, EnumProperty

from ..host import live, sections, tools, views
from ..model.commands import SetFrame
from ..model.level.members import Member
from ..session.inputs import typed_on
from ..session.movers import Movers
from ..session.options import Tool
from ..session.picking import Press
from ..session.sections import first_height, survey
from ..session.snapping import tidied
from ..session.targets import snap_points
from .base import Edit


def block_under(context: bpy.types.Context, event: bpy.types.Event, *, or_copy: bool = False) -> Member | None:
    if context.region is None or context.region.type != "WINDOW" or context.region_data is None:
        return None
    hit = Press(live.world, views.view_of(context.region, context.scene), views.pointer_of(event, context.region)).body
    subject = live.world.subject(hit.id) if hit else None
    is_copy = or_copy and subject and live.world.members([subject.id])[0].is_copy
    return subject if subject and (subject.block or is_copy) else None


def types_amount(event: bpy.types.Event) -> bool:
    """Which of two items on one key Blender tries first differs between its versions."""
    typed = live.state.typed
    is_asked = live.state.operation is not None or live.state.similar is not None
    return is_asked and typed_on(typed.text if typed else "", event.unicode) is not None


class OnAKey:
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.mode == "OBJECT")

    def invoke(self: Any, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if types_amount(event):
            return {"PASS_THROUGH"}
        # Not in the poll, which would grey the buttons out each time that the view is orbited.
        return {"CANCELLED"} if views.is_navigating(context.window) else set(self.execute(context))


class SETOUT_OT_choose_tool(OnAKey, bpy.types.Operator):
    bl_idname = "setout.choose_tool"
    bl_label = "Choose Tool"

    tool: EnumProperty(name="Tool", items=[(tool.value, tool.value.title(), "") for tool in Tool])

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return f"Switch to Setout's {properties.tool.title()} tool"

    def execute(self, context: bpy.types.Context) -> set[str]:
        tool = Tool(self.tool)
        tools.activate(tool)
        if tool is not Tool.SELECT:
            live.state.leave_operation()
        live.editor.set_tool(tool)
        live.changed()
        return {"FINISHED"}


class SETOUT_OT_scale(OnAKey, bpy.types.Operator):
    """Unavailable: a frame has no scale, and a block is sized by its dimensions"""

    bl_idname = "setout.scale"
    bl_label = "Scale"

    def execute(self, context: bpy.types.Context) -> set[str]:
        self.report({"WARNING"}, "Scale is unavailable: a frame has no scale, and a block is sized by its dimensions")
        return {"CANCELLED"}


class SETOUT_OT_step_grid(OnAKey, bpy.types.Operator):
    """Make the grid step finer or coarser"""

    bl_idname = "setout.step_grid"
    bl_label = "Change Grid Step"

    coarser: BoolProperty(name="Coarser", options={"SKIP_SAVE"})

    def execute(self, context: bpy.types.Context) -> set[str]:
        live.state.step_grid(coarser=self.coarser)
        self.report({"INFO"}, f"Grid step: {live.state.readout(live.state.grid_step)}")
        live.changed()
        return {"FINISHED"}


class SETOUT_OT_next_shape(OnAKey, bpy.types.Operator):
    """Draw the next shape in the list"""

    bl_idname = "setout.next_shape"
    bl_label = "Draw Next Shape"

    def execute(self, context: bpy.types.Context) -> set[str]:
        options, names = live.state.options, list(tools.DRAWABLES)
        options.shape = names[(names.index(options.shape) + 1) % len(names)]
        self.report({"INFO"}, f"Draw: {tools.DRAWABLES[options.shape].title}")
        return set(bpy.ops.setout.choose_tool(tool=Tool.DRAW.value))


class SETOUT_OT_section(OnAKey, bpy.types.Operator):
    """Cut 1.2 m above the floor of the selection, or the one under the pointer, to work on it from above"""

    bl_idname = "setout.section"
    bl_label = "Section"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.area is not None and context.area.type == "VIEW_3D"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        self._pointed_at = block_under(context, event)
        return super().invoke(context, event)

    def execute(self, context: bpy.types.Context) -> set[str]:
        room = live.world.primary() or getattr(self, "_pointed_at", None)
        is_on = sections.height(context.space_data) is not None
        height = first_height(live.state, room)
        sections.cut(context.window, context.area, None if is_on else height)
        survey(live.state, height, room.shown.position if room else live.world.cursor)
        live.changed()
        return {"FINISHED"}


class SETOUT_OT_snap_to_grid(Edit, bpy.types.Operator):
    """Move each unlocked selected object so that the lowest corner of its bounds is on Setout's grid"""

    bl_idname = "setout.snap_to_grid"
    bl_label = "Snap Selection to Grid"

    def change(self, context: bpy.types.Context) -> None:
        world, changes = live.world, []
        subjects = [each for id in world.selected() if (each := world.subject(id)) and not each.locked]
        for subject in Movers(world, subjects[0], world.selected()).movers if subjects else ():
            ways = [live.state.to_grid_line(0.0, subject.shown, snap_points(subject), axis) for axis in np.identity(3)]
            frame = tidied(subject.placement.moved(np.round(ways, 9)), subject.placement.frame)
            changes.append((subject.id, SetFrame(frame)))
        world.apply(changes, yielding=True)


CLASSES = (
    SETOUT_OT_choose_tool,
    SETOUT_OT_scale,
    SETOUT_OT_step_grid,
    SETOUT_OT_next_shape,
    SETOUT_OT_section,
    SETOUT_OT_snap_to_grid,
)
