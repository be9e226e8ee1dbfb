"""Whole objects, and the working origin."""

import bpy

from .. import api
from ..host import inspection, live, views
from .base import Edit, OnABlock


class SelectionEdit(Edit):
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode == "OBJECT" and bool(context.view_layer.objects.selected)

    def objects(self) -> list[bpy.types.Object]:
        return inspection.selected_objects()

    def change_one(self, obj: bpy.types.Object) -> None:
        raise NotImplementedError

    def change(self, context: bpy.types.Context) -> None:
        """One object's refusal does not stop the others."""
        refusals = []
        objects = self.objects()
        for obj in objects:
            try:
                self.change_one(obj)
            except api.SetoutError as error:
                refusals.append(error)
        if refusals and len(refusals) == len(objects):
            raise refusals[0]
        live.state.notices += map(str, refusals[:3])
        if len(refusals) > 3:
            live.state.notices.append(f"{len(refusals)} of {len(objects)} objects were left as they are")


class SETOUT_OT_lock(SelectionEdit, bpy.types.Operator):
    """Keep the selected objects from being clicked or changed. They can still be selected in the Outliner"""

    bl_idname = "setout.lock"
    bl_label = "Lock"

    def change_one(self, obj: bpy.types.Object) -> None:
        api.lock(obj)


class SETOUT_OT_unlock(SelectionEdit, bpy.types.Operator):
    """Let the selected objects be clicked and changed again"""

    bl_idname = "setout.unlock"
    bl_label = "Unlock"

    def change_one(self, obj: bpy.types.Object) -> None:
        api.unlock(obj)


class SETOUT_OT_grid_material(SelectionEdit, bpy.types.Operator):
    """Put a metre grid on the selected blocks, in their first material slot"""

    bl_idname = "setout.grid_material"
    bl_label = "Grid Material"

    def change_one(self, obj: bpy.types.Object) -> None:
        api.set_base_material(obj, api.grid_material())

    def change(self, context: bpy.types.Context) -> None:
        super().change(context)
        views.show_textures()


class SETOUT_OT_rebuild(OnABlock, Edit, bpy.types.Operator):
    """Rebuild the mesh from the block's features, discarding the changes made to it outside Setout"""

    bl_idname = "setout.rebuild"
    bl_label = "Rebuild from Features"
    bl_options = {"UNDO"}

    def change(self, context: bpy.types.Context) -> None:
        api.rebuild(inspection.primary_object())


class SETOUT_OT_make_plain(Edit, bpy.types.Operator):
    """Keep the mesh as it is, and forget the block's shape and features"""

    bl_idname = "setout.make_plain"
    bl_label = "Keep as Plain Mesh"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode == "OBJECT" and inspection.primary_object() is not None

    def change(self, context: bpy.types.Context) -> None:
        api.make_plain(inspection.primary_object())


class SETOUT_OT_to_block(SelectionEdit, bpy.types.Operator):
    """Make editable blocks of the selected meshes: cubes, extruded outlines, and anything convex"""

    bl_idname = "setout.to_block"
    bl_label = "Convert to Block"

    def objects(self) -> list[bpy.types.Object]:
        """Lamps and the like are passed over, unless there is nothing else to explain."""
        selected = inspection.selected_objects()
        return [obj for obj in selected if obj.type == "MESH"] or selected

    def change_one(self, obj: bpy.types.Object) -> None:
        api.to_block(obj)


class SETOUT_OT_origin_to_selection(SelectionEdit, bpy.types.Operator):
    """Re-centre the scene on the active object, or on the middle of the selection. No true position changes"""

    bl_idname = "setout.origin_to_selection"
    bl_label = "Move Origin to Selection"

    def change(self, context: bpy.types.Context) -> None:
        primary = inspection.primary_object()
        positions = [api.position(obj) for obj in ([primary] if primary else inspection.selected_objects())]
        api.set_origin([(min(values) + max(values)) / 2 for values in zip(*positions, strict=True)])


CLASSES = (
    SETOUT_OT_lock,
    SETOUT_OT_unlock,
    SETOUT_OT_grid_material,
    SETOUT_OT_rebuild,
    SETOUT_OT_make_plain,
    SETOUT_OT_to_block,
    SETOUT_OT_origin_to_selection,
)
