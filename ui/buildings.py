"""The sidebar's list of a building's storeys."""

import bpy

from ..host import buildings, live
from . import widgets

_MOST_ROWS = 4


class SETOUT_PT_storeys(widgets.Sidebar, bpy.types.Panel):
    bl_label = "Storeys"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        """The fields of an open operation, or of similar openings, need its room."""
        return not (live.state.operation or live.state.similar) and bool(buildings.storeys())

    def draw(self, context: bpy.types.Context) -> None:
        layout, building, selected = self.layout, buildings.storeys(), live.world.selected()
        if len(building) > 1:
            own = next((at for at, each in enumerate(building) if each.id == live.state.owner), 0)
            # The rows around the active one, so that a click on the first or the last scrolls the list.
            first = max(min(own - 1, len(building) - _MOST_ROWS), 0)
            column = layout.box().column(align=True)
            for at, each in reversed(list(enumerate(building))[first : first + _MOST_ROWS]):
                level, pixels = live.state.readout(each.shown.position[2]), widgets.room(context)
                row = column.row(align=True)
                widgets.list_row(
                    row, "setout.choose_storey", each.name, level, pixels, chosen=each.id in selected
                ).index = at
        row = layout.row(align=True)
        row.operator("setout.stack_storey", text="Add Storey")
        row.operator("setout.stack_storey", text="", icon="MESH_PLANE").empty = True
        if len(building) > 1:
            row.operator("setout.remove_storey", text="", icon="REMOVE")
            are_all = all(each.id in selected for each in building)
            row.operator("setout.all_storeys", text="", icon="RESTRICT_SELECT_OFF", depress=are_all)
