"""The sidebar's panels for the operation on a face, and for the features that operations have left."""

import bpy

from .. import api
from ..host import feature_rows, inspection, live, storeys
from ..model.solids.parameters import Angle, Choice, Count, Flag, Length
from . import length_text, widgets


class SETOUT_PT_operation(widgets.Sidebar, bpy.types.Panel):
    bl_label = ""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        """While a storey's doors are being placed, the last one has the fields."""
        primary = live.world.primary()
        return bool(live.state.operation and primary and primary.block and storeys.title() is None)

    def draw_header(self, context: bpy.types.Context) -> None:
        operation = live.state.operation
        assert operation is not None
        feature = operation.feature
        title = feature_rows.reading(feature).title if operation.placed else feature.kind.title()
        self.layout.label(text=title, translate=False)

    def draw(self, context: bpy.types.Context) -> None:
        _draw_open(self.layout.column(), context)


class SETOUT_PT_face(widgets.Sidebar, bpy.types.Panel):
    bl_label = "Face"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        primary, state = live.world.primary(), live.state
        return bool(primary and primary.block and not primary.locked and state.face and not state.operation)

    def draw(self, context: bpy.types.Context) -> None:
        _draw_face(self.layout, str(live.state.face))


def _draw_face(layout: bpy.types.UILayout, face: str) -> None:
    try:
        material = api.face_material(inspection.primary_object(), face)
    except api.SetoutError:
        return
    split = layout.split(factor=widgets.LABEL_SHARE)
    split.label(text=feature_rows.face_title(face), translate=False)
    split.menu("SETOUT_MT_material", text=material.name if material else "Material", icon="MATERIAL")


def _draw_open(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    operation, fields = live.state.operation, context.window_manager.setout_fields
    assert operation is not None
    feature = operation.feature
    labels = feature_rows.reading(feature).labels
    if not operation.placed:
        widgets.message(layout, context, "Click a face, or drag a rectangle", "INFO")
    for parameter in feature.editable():
        if not feature.uses(parameter.name):
            continue
        rows = {parameter.name: parameter.label}
        if isinstance(parameter, Length):
            rows = {name: labels.get(label, label) for name, label in parameter.parts or rows.items()}
            if parameter.unset:
                widgets.flag(layout, fields, parameter.unset.lower())
                if getattr(fields, parameter.unset.lower()):
                    continue
        if isinstance(parameter, Length | Angle | Count | Choice):
            widgets.fields(layout, context, rows, widgets.LABEL_SHARE)
        elif isinstance(parameter, Flag):
            widgets.flag(layout, fields, parameter.name)
    # Under the fields, which would otherwise jump as a drag goes in and out of what is possible.
    if operation.problem:
        widgets.message(layout, context, operation.problem)


class SETOUT_PT_features(widgets.Sidebar, bpy.types.Panel):
    bl_label = "Features"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        primary = live.world.primary()
        return bool(primary and primary.shown_solid and primary.block and primary.block.features)

    def draw(self, context: bpy.types.Context) -> None:
        column = self.layout.box().column(align=True)
        column.enabled = not api.is_locked(inspection.primary_object())
        pages, rows = feature_rows.page_count(), feature_rows.rows_on_page()
        for row in rows:
            _draw_row(column, context, row)
        if pages > 1:
            # A short last page would pull the field from under the pointer.
            for _ in range(feature_rows.ROWS_ON_A_PAGE - len(rows)):
                column.label(text="")
            self.layout.prop(context.window_manager.setout_fields, "feature_page", text=f"Page (of {pages})")
        # Each red row has its own reason in its tooltip, and Problems has those of the other pages.
        if warning := next((row.warning for row in rows if row.warning), None):
            widgets.message(self.layout, context, warning)


def _draw_row(layout: bpy.types.UILayout, context: bpy.types.Context, row: feature_rows.Row) -> None:
    """The buttons have a column of their own, which no title can push them out of."""
    feature, operation = row.feature, live.state.operation
    room = widgets.room(context) - 2 * widgets.ICON_PIXELS
    split = layout.split(factor=room / widgets.room(context), align=True)
    words, buttons = split.row(align=True), split.row(align=True)
    words.active, words.alert = not feature.muted, bool(row.warning)
    is_open = operation is not None and operation.feature.id == feature.id
    measure = _measure(operation.feature if operation and is_open else feature)
    widgets.list_row(words, "setout.edit_feature", row.title, measure, room, chosen=is_open).id = feature.id
    buttons.emboss, buttons.alignment = "NONE", "RIGHT"
    mute = buttons.operator("setout.mute_feature", text="", icon="HIDE_ON" if feature.muted else "HIDE_OFF")
    mute.id, mute.muted = feature.id, not feature.muted
    buttons.operator("setout.remove_feature", text="", icon="X").id = feature.id


def _measure(feature: api.Feature) -> str:
    texts = [length_text.shown(each) for each in feature.measures]
    return texts[0] if len(texts) == 1 else " x ".join(text.split()[0] for text in texts)
