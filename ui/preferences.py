"""The add-on's preferences: the keys. They also keep the tool options between runs."""

import bpy
from bpy.props import StringProperty

from ..host import settings
from . import tools

_KEYMAPS = (tools.KEYMAP_NAME, "3D View Generic", "Screen")
# These follow the pointer or the text that is typed, and have no key to rebind.
_UNLISTED = ("setout.press", "setout.hover", "setout.leave", "setout.type_amount")


class SetoutPreferences(bpy.types.AddonPreferences):
    bl_idname = settings.ADD_ON

    options: StringProperty(options={"HIDDEN"})

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.label(text="Keys, while a Setout tool is active")
        keymaps = filter(None, map(context.window_manager.keyconfigs.user.keymaps.get, _KEYMAPS))
        items = [item for keymap in keymaps for item in keymap.keymap_items if item.idname.startswith("setout.")]
        column = self.layout.column()
        for item in sorted((item for item in items if item.idname not in _UNLISTED), key=_title):
            row = column.row()
            row.prop(item, "active", text="", emboss=False)
            row.label(text=_title(item))
            row.prop(item, "type", text="", full_event=True)


def _title(item: bpy.types.KeyMapItem) -> str:
    """Several keys share an operator, and differ in its one property."""
    if item.idname == "setout.step_grid":
        return "Coarser Grid" if item.properties.coarser else "Finer Grid"
    return str(
        getattr(item.properties, "tool", "").title() or getattr(item.properties, "kind", "").title() or item.name
    )


CLASSES = (SetoutPreferences,)
