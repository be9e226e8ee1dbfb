"""Which of Setout's tools Blender has active."""

import bpy

from ..session.drawables import DRAWABLES as DRAWABLES
from ..session.options import Tool
from . import views

IDS = {tool: f"setout.{tool.value.lower()}_tool" for tool in Tool}
_BY_ID = {id: tool for tool, id in IDS.items()}
_BLENDERS_OWN = "builtin.select_box"


def active(window: bpy.types.Window | None) -> Tool | None:
    """None under any other tool, and outside Object Mode."""
    if window is None or window.workspace is None:
        return None
    obj = window.view_layer.objects.active
    tool = window.workspace.tools.from_space_view3d_mode("OBJECT", create=False)
    return _BY_ID.get(tool.idname) if tool and (obj is None or obj.mode == "OBJECT") else None


def activate(tool: Tool) -> None:
    bpy.ops.wm.tool_set_by_id(name=IDS[tool], space_type="VIEW_3D")


def hand_back() -> None:
    """Leaves no workspace on a tool that is about to be unregistered: clicks in it would do nothing."""
    for window, area in views.viewports():
        if active(window):
            with bpy.context.temp_override(window=window, area=area):
                bpy.ops.wm.tool_set_by_id(name=_BLENDERS_OWN)
    # The operator reaches only what is on show, in Object Mode. The others are set up when they next show.
    for workspace in bpy.data.workspaces:
        for tool in workspace.tools:
            if tool.idname in _BY_ID:
                tool.idname = _BLENDERS_OWN
