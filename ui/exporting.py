"""The Export panel and menu entry."""

import bpy

from . import widgets


class SETOUT_PT_export(widgets.Sidebar, bpy.types.Panel):
    bl_label = "Export"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        row = self.layout.row(align=True)
        row.operator("setout.export", text="Export...", icon="EXPORT")
        row.operator("setout.export_again", text="Again", icon="FILE_REFRESH")


def _export_entries(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    menu.layout.operator("setout.export", text="Setout Level (.glb/.usd/.fbx)")


CLASSES = (SETOUT_PT_export,)
ENTRIES = (("TOPBAR_MT_file_export", _export_entries),)
