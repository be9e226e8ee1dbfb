"""File > Import entries, and those for what to do with a plan once it is in."""

import bpy

from ..files import table
from ..host import inspection


def _import_entries(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    for each in table.FORMATS:
        if each.loader:
            menu.layout.operator("setout.load", text=f"{each.title} ({each.suffix})").filter_glob = f"*{each.suffix}"


def _convert_entries(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    menu.layout.operator("setout.walls_from_lines", icon="HOME")


def _context_entries(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    if (obj := inspection.primary_object()) is None:
        return
    if obj.type == "CURVE" or (obj.type == "MESH" and not obj.data.polygons):
        _convert_entries(menu, context)
    elif obj.type == "EMPTY" and obj.empty_display_type == "IMAGE":
        column = menu.layout.column()
        column.operator_context = "INVOKE_REGION_WIN"
        column.operator("setout.scale_picture", icon="DRIVER_DISTANCE")


ENTRIES = (
    ("TOPBAR_MT_file_import", _import_entries),
    ("VIEW3D_MT_object_convert", _convert_entries),
    ("VIEW3D_MT_object_context_menu", _context_entries),
)
