"""A storey's selected wall, room or opening."""

import bpy

from ..host import live, storeys
from ..session.storeys.edits import remove_chosen
from .base import Edit


class SETOUT_OT_delete_part(Edit, bpy.types.Operator):
    """Remove the storey's selected door, window or wall, which merges the rooms beside it, or a room's outer walls"""

    bl_idname = "setout.delete_part"
    bl_label = "Delete Part"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode == "OBJECT" and storeys.title() is not None

    def change(self, context: bpy.types.Context) -> None:
        remove_chosen(live.state)


CLASSES = (SETOUT_OT_delete_part,)
