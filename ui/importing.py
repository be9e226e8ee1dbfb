"""File > Import entries."""

import bpy

from ..files import table


def _import_entries(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    for each in table.FORMATS:
        if each.loader:
            menu.layout.operator("setout.load", text=f"{each.title} ({each.suffix})").filter_glob = f"*{each.suffix}"


ENTRIES = (("TOPBAR_MT_file_import", _import_entries),)
