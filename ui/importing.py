"""File > Import entries."""

import bpy

_TITLES = {".map": "Quake Map", ".geojson": "GeoJSON Footprints", ".setout": "Setout Text"}


def _import_entries(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    for suffix, title in _TITLES.items():
        menu.layout.operator("setout.load", text=f"{title} ({suffix})").filter_glob = f"*{suffix}"


ENTRIES = (("TOPBAR_MT_file_import", _import_entries),)
