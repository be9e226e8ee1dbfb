"""The sidebar's panel for the openings that Select Similar has taken."""

import bpy

from ..host import live
from . import widgets


class SETOUT_PT_similar(widgets.Sidebar, bpy.types.Panel):
    bl_label = ""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return live.state.similar is not None

    def draw_header(self, context: bpy.types.Context) -> None:
        assert live.state.similar is not None
        self.layout.label(text=live.state.similar.title, translate=False)

    def draw(self, context: bpy.types.Context) -> None:
        layout, similar = self.layout, live.state.similar
        assert similar is not None
        row = layout.row(align=True)
        for within, is_on in (("Selection", not similar.in_level), ("Level", similar.in_level)):
            row.operator("setout.select_similar", text=f"In {within}", depress=is_on).within = within.upper()
        labels = {"similar_width": "Width", "similar_height": "Height" if similar.are_upright else "Length"}
        if similar.are_upright:
            labels["similar_sill"] = "Sill"
        widgets.fields(layout, context, labels, widgets.LABEL_SHARE)
        layout.operator("setout.remove_openings", text="Remove", icon="X")
