"""Edits across blocks, in menus."""

import bpy


class SETOUT_MT_level(bpy.types.Menu):
    bl_label = "Level"
    bl_description = "Edit several blocks at once"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"
        layout.operator("setout.stretch", icon="MOD_LENGTH")
        layout.operator("setout.mirror", icon="MOD_MIRROR")
        layout.operator("setout.split", icon="MOD_EDGESPLIT")
        layout.operator("setout.carve", icon="SELECT_SUBTRACT")
        layout.separator()
        layout.operator("setout.make_group", icon="OUTLINER_OB_GROUP_INSTANCE")
        layout.menu("SETOUT_MT_group")
        layout.separator()
        layout.operator("setout.resize", text="Move Sides", icon="FULLSCREEN_ENTER")
        layout.operator("setout.repeat", icon="MOD_ARRAY")
        layout.operator("setout.repeat_opening", icon="MOD_BOOLEAN")
        layout.separator()
        layout.operator("setout.stack_storey", icon="ADD")
        layout.operator("setout.remove_storey", icon="REMOVE")
        layout.operator("setout.roof", icon="HOME")
        layout.operator("setout.to_storey", icon="MOD_BUILD")


def _entries(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    menu.layout.menu("SETOUT_MT_level", text="Setout Level")


CLASSES = (SETOUT_MT_level,)
ENTRIES = (("VIEW3D_MT_object", _entries), ("VIEW3D_MT_object_context_menu", _entries))
