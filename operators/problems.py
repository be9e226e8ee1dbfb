"""Going from the Problems list to the objects."""

import bpy
from bpy.props import IntProperty, StringProperty

from .. import api
from ..host import live
from ..host.survey import Finding, survey
from .base import leave_operation, reporting


def _findings(properties: bpy.types.OperatorProperties) -> list[Finding]:
    of_kind = survey.findings.get(properties.kind, [])
    return of_kind if properties.index < 0 else of_kind[properties.index : properties.index + 1]


class SETOUT_OT_show_problem(bpy.types.Operator):
    bl_idname = "setout.show_problem"
    bl_label = "Select and Frame"
    bl_options = {"UNDO", "INTERNAL"}

    kind: StringProperty(name="Kind")
    index: IntProperty(name="Row", description="Below zero for all of the kind", default=-1)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode == "OBJECT" and context.area is not None and context.area.type == "VIEW_3D"

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        found = _findings(properties)
        return (
            "\n".join(found[0].messages[:5])
            if len(found) == 1
            else "Select and frame every object that has this problem"
        )

    def execute(self, context: bpy.types.Context) -> set[str]:
        return reporting(self, lambda: self._show(context))

    def _show(self, context: bpy.types.Context) -> None:
        found = _findings(self)
        objects = live.world.objects(finding.id for finding in found)
        if not objects:
            raise api.SetoutError(api.Reason.BAD_VALUE, "That problem is no longer there")
        shown = [obj for obj in objects if obj.visible_get(viewport=context.space_data) and not obj.hide_select]
        if not shown:
            message = f"'{objects[0].name}' is hidden or cannot be selected. Change that in the Outliner"
            raise api.SetoutError(api.Reason.BAD_VALUE, message)
        leave_operation()
        live.world.select([obj.session_uid for obj in shown], shown[0].session_uid)
        live.state.follow_scene()
        live.highlight(found[0].feature if len(found) == 1 else None)
        view = [region for region in context.area.regions if region.type == "WINDOW"][-1]
        with context.temp_override(region=view):
            bpy.ops.view3d.view_selected()


CLASSES = (SETOUT_OT_show_problem,)
