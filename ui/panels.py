"""The Setout tab of the sidebar."""

import math

import bpy

from .. import api
from ..host import inspection, live
from ..model.solids import Shape, Storey
from ..model.solids.parameters import Choice, Count, Flag, Length
from ..model.solids.shapes.shape import XYZ
from . import buildings, features, fields, groups, length_text, shape_edits, similar, storeys, widgets


class SETOUT_PT_start(widgets.Sidebar, bpy.types.Panel):
    """What there is to say before anything else. Mostly there is nothing."""

    bl_label = "Setout"
    bl_options = {"HIDE_HEADER"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(inspection.missing_kernel() or live.field_message or inspection.primary_object() is None)

    def draw(self, context: bpy.types.Context) -> None:
        for text in filter(None, (inspection.missing_kernel(), live.field_message)):
            widgets.message(self.layout.box(), context, text)
        if inspection.primary_object() is None:
            groups.draw_open(self.layout)
            self.layout.operator("setout.add_block", icon="ADD")


class SETOUT_PT_object(widgets.Sidebar, bpy.types.Panel):
    bl_label = "Object"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.view_layer.objects.selected)

    def draw(self, context: bpy.types.Context) -> None:
        layout, obj, primary = self.layout, inspection.primary_object(), live.world.primary()
        if obj is not None:
            groups.draw_open(layout)
        row = layout.row(align=True)
        if obj is not None:
            icon = primary.block.shape.icon if primary and primary.block else "OBJECT_DATA"
            row.label(text=obj.name, icon=icon, translate=False)
        widgets.lock_buttons(row)
        if obj is None or primary is None:
            return
        groups.draw_link(layout, context)
        self._draw_warnings(layout, context, obj)
        column = layout.column()
        column.enabled = not primary.locked
        if inspection.is_plain_mesh(obj):
            column.operator("setout.to_block", icon="MESH_CUBE")
        widgets.xyz(column, context, "position", "Position")
        if any(angles := [round(each, 2) + 0.0 for each in inspection.euler_degrees(primary)]):
            column.label(text="Orientation")
            row = column.row(align=True)
            row.active = False
            for axis, degrees in zip("XYZ", angles, strict=True):
                row.label(text=f"{axis} {degrees:g}°")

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


class SETOUT_PT_shape(widgets.Sidebar, bpy.types.Panel):
    bl_label = ""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        """The fields of an open operation, of similar openings or of a storey's part take its place."""
        return shape_edits.shape() is not None and not (
            live.state.operation or live.state.similar or live.state.chosen()
        )

    def draw_header(self, context: bpy.types.Context) -> None:
        primary = live.world.primary()
        self.layout.label(
            text="Base Dimensions" if primary and primary.block and primary.block.features else "Dimensions"
        )

    def draw(self, context: bpy.types.Context) -> None:
        primary, column = live.world.primary(), self.layout.column()
        assert primary and primary.block
        column.enabled = not primary.locked
        _draw_shape(column, context, primary.block.shape)


def _draw_shape(layout: bpy.types.UILayout, context: bpy.types.Context, shape: Shape) -> None:
    row = layout.row(align=True)
    for name, _ in XYZ:
        row.prop(context.window_manager.setout_fields, name, text="")
    # Any other shape's height is its size along Z.
    if isinstance(shape, Storey) and not shape.is_stairs_alone:
        widgets.fields(layout, context, {"shape_height": "Clear Height"}, widgets.LABEL_SHARE)
    for parameter in shape.editable():
        if isinstance(parameter, Flag):
            widgets.flag(layout, context.scene, f"setout_{parameter.name}")
        elif isinstance(parameter, Count | Choice):
            widgets.labelled(layout, parameter.label).prop(context.scene, f"setout_{parameter.name}", text="")
        elif isinstance(parameter, Length) and parameter.name not in ("size", "height"):
            widgets.fields(layout, context, {f"shape_{parameter.name}": parameter.label}, widgets.LABEL_SHARE)
    for label, length in shape.derived.items():
        widgets.labelled(layout, label).label(text=length_text.shown(length), translate=False)


class SETOUT_PT_points(widgets.Sidebar, bpy.types.Panel):
    bl_label = "Points"
    bl_parent_id = "SETOUT_PT_shape"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(shape_edits.points())

    def draw(self, context: bpy.types.Context) -> None:
        layout, values, rings = self.layout, context.window_manager.setout_fields, shape_edits.points()
        layout.enabled = not api.is_locked(inspection.primary_object())
        numbers = [(ring, index) for ring, points in enumerate(rings) for index in range(len(points))]
        column = layout.column(align=True)
        for row, (ring, index) in enumerate(numbers[fields.first_point() :][: fields.POINT_ROWS]):
            if ring and not (index and row):
                column.label(text=f"Hole {ring - 1}")
            split = column.split(factor=0.16, align=True)
            split.prop(values, f"point_{row}", text=str(index), toggle=True)
            line = split.row(align=True)
            for axis in "xyz"[: len(rings[0][0])]:
                line.prop(values, f"point_{row}_{axis}", text="")
        line = layout.row()
        if (pages := math.ceil(len(numbers) / fields.POINT_ROWS)) > 1:
            line.prop(values, "point_page", text=f"Page (of {pages})")
        line.operator("setout.delete_point", text="Delete Point" if pages == 1 else "", icon="REMOVE")


# What comes and goes is below the features, so that their rows stay under the pointer.
CLASSES = (
    SETOUT_PT_start,
    SETOUT_PT_object,
    buildings.SETOUT_PT_storeys,
    features.SETOUT_PT_features,
    features.SETOUT_PT_operation,
    similar.SETOUT_PT_similar,
    storeys.SETOUT_PT_part,
    SETOUT_PT_shape,
    SETOUT_PT_points,
    features.SETOUT_PT_face,
)
