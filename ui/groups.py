"""Linked groups, in the sidebar and in a menu."""

import bpy

from ..host import inspection, live
from . import widgets


class SETOUT_MT_group(bpy.types.Menu):
    bl_label = "Group"
    bl_description = "Change or part the group"

    def draw(self, context: bpy.types.Context) -> None:
        layout, link = self.layout, live.world.link()
        if (obj := inspection.primary_object()) and link and link.is_group and not link.is_read_only:
            layout.prop(obj.instance_collection, "name", text="")
            layout.separator()
        for names in (
            ("open_group", "close_group"),
            ("make_unique", "ungroup"),
            ("add_to_group", "remove_from_group", "group_pivot"),
        ):
            for name in names:
                layout.operator(f"setout.{name}")
            layout.separator()
        layout.operator("setout.mark_group_asset", icon="ASSET_MANAGER")


def draw_open(layout: bpy.types.UILayout) -> None:
    if live.world.is_in_group:
        row, link = layout.box().row(align=True), live.world.edited_link()
        row.label(text=f"In {link.text}" if link else "In a group", icon="OUTLINER_OB_GROUP_INSTANCE", translate=False)
        row.operator("setout.close_group", text="", icon="X")


def draw_link(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    if (link := live.world.link()) is None:
        return
    row = layout.row(align=True)
    row.label(text=link.text, icon="LINKED", translate=False)
    if link.is_group:
        row.operator("setout.open_group", text="", icon="GREASEPENCIL")
        row.menu("SETOUT_MT_group", text="", icon="DOWNARROW_HLT")
    if link.is_read_only:
        text = "Read-only: it is linked from another file. Make it unique to edit it"
        widgets.message(layout.box(), context, text, "LIBRARY_DATA_DIRECT")


CLASSES = (SETOUT_MT_group,)
