"""The Setout tab of the sidebar."""

import bpy

from .. import api
from ..host import inspection, live, tools
from ..model.solids.parameters import Choice, Count, Flag, Length
from . import widgets


class SETOUT_PT_tools(widgets.Sidebar, bpy.types.Panel):
    bl_label = "Tools"

    def draw(self, context: bpy.types.Context) -> None:
        layout, options = self.layout, context.window_manager.setout
        column = layout.column(align=True)
        widgets.tool_row(column.row(align=True), context)
        row = column.row(align=True)
        tool = tools.active(context.window)
        row.operator("setout.choose_tool", text="Draw", depress=tool is not None and tool.value == "DRAW").tool = "DRAW"
        row.prop(options, "local", toggle=True)
        if problem := inspection.missing_kernel():
            widgets.message(layout.box(), context, problem)
        if live.field_message:
            widgets.message(layout.box(), context, live.field_message)
        if inspection.primary_object() is None:
            layout.operator("setout.add_block", icon="ADD")


class SETOUT_PT_operation(widgets.Sidebar, bpy.types.Panel):
    bl_label = "Face"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        primary = live.world.primary()
        return primary is not None and primary.block is not None and not primary.locked

    def draw(self, context: bpy.types.Context) -> None:
        layout, operation = self.layout, live.state.operation
        column = layout.column(align=True)
        widgets.operation_buttons(column.row(align=True), "EXTRUDE", "INSET", "BEVEL")
        widgets.operation_buttons(column.row(align=True), "OPENING", "HOLLOW")
        if operation:
            self._draw_open(layout.box(), context)
        elif live.state.face is not None:
            self._draw_face(layout, live.state.face)

    def _draw_face(self, layout: bpy.types.UILayout, face: str) -> None:
        try:
            material = api.face_material(inspection.primary_object(), face)
        except api.SetoutError:
            return
        split = layout.split(factor=0.4)
        split.label(text=face, translate=False)
        split.menu("SETOUT_MT_material", text=material.name if material else "Material", icon="MATERIAL")

    def _draw_open(self, box: bpy.types.UILayout, context: bpy.types.Context) -> None:
        operation, fields = live.state.operation, context.window_manager.setout_fields
        assert operation is not None
        box.label(text=_title(operation.feature), icon=operation.feature.icon, translate=False)
        if not operation.placed:
            widgets.message(box, context, "Drag a rectangle on a face", "INFO")
        for parameter in operation.feature.editable():
            if isinstance(parameter, Length):
                if parameter.unset:
                    box.prop(fields, parameter.unset.lower())
                if not (parameter.unset and getattr(fields, parameter.unset.lower())):
                    widgets.fields(box, context, dict(parameter.parts) or {parameter.name: parameter.label}, 0.42)
            elif isinstance(parameter, Count | Choice):
                widgets.fields(box, context, {parameter.name: parameter.label}, 0.42)
            elif isinstance(parameter, Flag):
                box.prop(fields, parameter.name)
        if operation.problem:
            widgets.message(box, context, operation.problem)
        widgets.apply_and_cancel(box.row(align=True))


class SETOUT_PT_object(widgets.Sidebar, bpy.types.Panel):
    bl_label = "Object"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.view_layer.objects.selected)

    def draw(self, context: bpy.types.Context) -> None:
        layout, obj, primary = self.layout, inspection.primary_object(), live.world.primary()
        row = layout.row(align=True)
        if obj is not None:
            row.label(text=obj.name, translate=False)
        widgets.lock_buttons(row)
        if obj is None or primary is None:
            return
        self._draw_warnings(layout, context, obj)
        column = layout.column()
        column.enabled = not primary.locked
        widgets.xyz(column, context, "position", "Position")
        column.label(text="Orientation")
        row = column.row(align=True)
        row.active = False
        for axis, degrees in zip("XYZ", inspection.euler_degrees(primary), strict=True):
            row.label(text=f"{axis} {round(degrees, 2) + 0.0:g}°")
        if primary.block:
            widgets.xyz(column, context, "size", "Base Dimensions" if primary.block.features else "Dimensions")
            for parameter in primary.block.shape.editable():
                if hasattr(context.scene, f"setout_{parameter.name}"):
                    column.prop(context.scene, f"setout_{parameter.name}")
                elif isinstance(parameter, Length) and parameter.name not in ("size", "height"):
                    widgets.fields(column, context, {f"shape_{parameter.name}": parameter.label}, 0.42)

    def _draw_warnings(self, layout: bpy.types.UILayout, context: bpy.types.Context, obj: bpy.types.Object) -> None:
        if problem := inspection.problem_with(obj):
            box = layout.box()
            edited = problem.reason is api.Reason.MESH_EDITED
            widgets.message(box, context, "The mesh was changed outside Setout" if edited else str(problem))
            column = box.column(align=True)
            column.operator("setout.make_plain")
            if edited:
                column.operator("setout.rebuild")
        primary = live.world.primary()
        if primary and (step := inspection.coarseness(primary)):
            box = layout.box()
            text = (
                f"This far from the origin, Blender draws in steps of {live.state.readout(step)}. The position is exact"
            )
            widgets.message(box, context, text)
            box.operator("setout.origin_to_selection")
        if inspection.is_under_another_origin(obj):
            text = "It is drawn from another origin, because it is animated or shared with another scene"
            widgets.message(layout.box(), context, text)


class SETOUT_PT_features(widgets.Sidebar, bpy.types.Panel):
    bl_label = "Features"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        primary = live.world.primary()
        return primary is not None and primary.solid is not None

    def draw(self, context: bpy.types.Context) -> None:
        obj, operation = inspection.primary_object(), live.state.operation
        column = self.layout.box().column(align=True)
        column.enabled = not api.is_locked(obj)
        shape = api.shape(obj)
        column.label(text=shape.kind.title(), icon=shape.icon)
        skipped = api.skipped_features(obj)
        for feature in api.features(obj):
            is_open = operation is not None and operation.feature.id == feature.id
            self._draw_row(column.row(align=True), feature, is_open=is_open, skipped=feature.id in skipped)
            if feature.id in skipped:
                widgets.message(column, context, f"Skipped. {skipped[feature.id]}")

    def _draw_row(self, row: bpy.types.UILayout, feature: api.Feature, *, is_open: bool, skipped: bool) -> None:
        name, buttons = row.row(align=True), row.row(align=True)
        name.alignment, name.active, name.alert = "LEFT", not feature.muted, skipped
        name.emboss, buttons.emboss, buttons.alignment = "NORMAL" if is_open else "NONE", "NONE", "RIGHT"
        text, icon = f"{_title(feature)}   {_measure(feature)}", feature.icon
        name.operator("setout.edit_feature", text=text, icon=icon, depress=is_open, translate=False).id = feature.id
        mute = buttons.operator("setout.mute_feature", text="", icon="HIDE_ON" if feature.muted else "HIDE_OFF")
        mute.id, mute.muted = feature.id, not feature.muted
        buttons.operator("setout.remove_feature", text="", icon="X").id = feature.id


class SETOUT_PT_options(widgets.Sidebar, bpy.types.Panel):
    bl_label = "Snapping and Display"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        layout, options = self.layout, context.window_manager.setout
        layout.use_property_split, layout.use_property_decorate = True, False
        for name in ("grid_step", "angle_step", "affect", "pivot"):
            layout.prop(options, name)
        layout.use_property_split = False
        layout.prop(options, "snap_to_blocks")
        layout.prop(options, "show_dimensions")
        layout.operator("setout.grid_material", icon="TEXTURE")


def _title(feature: api.Feature) -> str:
    return " ".join(filter(None, (feature.kind.title(), feature.face)))


def _measure(feature: api.Feature) -> str:
    return " x ".join(map(live.state.readout, feature.measures))


CLASSES = (
    SETOUT_PT_tools,
    SETOUT_PT_operation,
    SETOUT_PT_object,
    SETOUT_PT_features,
    SETOUT_PT_options,
)
