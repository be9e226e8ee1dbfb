"""A storey's selected wall, room, opening or stairs."""

import bpy

from ..host import live, storeys
from ..session.storeys.edits import is_placing, remove_chosen
from .base import Edit


class SETOUT_OT_delete_part(Edit, bpy.types.Operator):
    """Remove the selected door, window or stairs, a room's outer walls, or a wall, whose two rooms then merge"""

    bl_idname = "setout.delete_part"
    bl_label = "Delete Part"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode == "OBJECT" and storeys.title() is not None

    def change(self, context: bpy.types.Context) -> None:
        remove_chosen(live.state)


class SETOUT_OT_door_or_window(bpy.types.Operator):
    """Switch what a click on a storey's wall places"""

    bl_idname = "setout.door_or_window"
    bl_label = "Door or Window"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return is_placing(live.state)

    def execute(self, context: bpy.types.Context) -> set[str]:
        options = live.state.options
        options.last_wall_kind = "WINDOW" if options.last_wall_kind == "DOOR" else "DOOR"
        self.report({"INFO"}, f"A click on a storey's wall places a {options.last_wall_kind.lower()}")
        live.changed()
        return {"FINISHED"}


CLASSES = (SETOUT_OT_delete_part, SETOUT_OT_door_or_window)
