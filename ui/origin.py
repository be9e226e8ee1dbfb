"""The Working Origin panel."""

import bpy

from ..host import inspection
from . import widgets


class SETOUT_PT_origin(widgets.Sidebar, bpy.types.Panel):
    bl_label = "Working Origin"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        if problem := inspection.origin_problem(context.scene):
            widgets.message(layout.box(), context, str(problem))
        widgets.xyz(layout, context, "origin", None)
        layout.prop(context.window_manager.setout_fields, "crs", text="", icon="WORLD", placeholder="CRS name")
        layout.operator("setout.origin_to_selection")


CLASSES = (SETOUT_PT_origin,)
