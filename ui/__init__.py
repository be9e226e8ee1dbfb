"""Tools, panels, menus and keymaps. Operators are known here by their idnames only.

A part may have `CLASSES` to register, `ENTRIES` to append to Blender's menus, and `attach` and `detach` for the rest.
"""

import bpy

from . import (
    exporting,
    fields,
    groups,
    importing,
    keymaps,
    level,
    menus,
    options,
    origin,
    panels,
    preferences,
    problems,
    storeys,
    tools,
    walking,
)

_PARTS = (
    options,
    fields,
    preferences,
    menus,
    groups,
    storeys,
    panels,
    problems,
    level,
    walking,
    origin,
    exporting,
    importing,
    tools,
    keymaps,
)
_ENTRIES = [entry for part in _PARTS for entry in getattr(part, "ENTRIES", ())]

CLASSES = tuple(cls for part in _PARTS for cls in getattr(part, "CLASSES", ()))


def attach() -> None:
    for part in _PARTS:
        if hasattr(part, "attach"):
            part.attach()
    for menu, entries in _ENTRIES:
        getattr(bpy.types, menu).append(entries)


def detach() -> None:
    for menu, entries in _ENTRIES:
        getattr(bpy.types, menu).remove(entries)
    for part in reversed(_PARTS):
        if hasattr(part, "detach"):
            part.detach()
