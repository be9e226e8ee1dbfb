"""The add-on's preferences: the tool options, which they keep between runs, and the keys."""

import bpy
from bpy.props import StringProperty

from ..host import settings
from . import options, tools

_KEYMAPS = (tools.KEYMAP_NAME, "3D View Generic", "Screen")
# These follow the pointer or the text that is typed, and have no key to rebind.
_UNLISTED = ("setout.press", "setout.hover", "setout.leave", "setout.type_amount")


class SetoutPreferences(bpy.types.AddonPreferences):
    bl_idname = settings.ADD_ON

    options: StringProperty(options={"HIDDEN"})

    def draw(self, context: bpy.types.Context) -> None:
        options.draw_all(self.layout, context)
        self.layout.label(text="Keys, while a Setout tool is active")
        column = self.layout.column(align=True)
        for name in _KEYMAPS:
            keymap = context.window_manager.keyconfigs.user.keymaps.get(name)
            for item in keymap.keymap_items if keymap else ():
                if item.idname.startswith("setout.") and item.idname not in _UNLISTED:
                    row = column.row(align=True)
                    row.prop(item, "active", text=_title(item))
                    row.prop(item, "type", text="", full_event=True)


def _title(item: bpy.types.KeyMapItem) -> str:
    """Several keys share an operator, and differ in its one property."""
    if item.idname == "setout.step_grid":
        return "Coarser Grid" if item.properties.coarser else "Finer Grid"
    return str(
        getattr(item.properties, "tool", "").title() or getattr(item.properties, "kind", "").title() or item.name
    )


CLASSES = (SetoutPreferences,)
