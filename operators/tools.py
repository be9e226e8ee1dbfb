"""Choosing tools and their options."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty

from ..host import live, tools, views
from ..session.options import Tool


class OnAKey:
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.mode == "OBJECT")

    def invoke(self: Any, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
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
            live.state.close_operation()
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
        live.state.options.step_grid(coarser=self.coarser)
        self.report({"INFO"}, f"Grid step: {live.state.readout(live.state.grid_step)}")
        live.changed()
        return {"FINISHED"}


CLASSES = (SETOUT_OT_choose_tool, SETOUT_OT_scale, SETOUT_OT_step_grid)
