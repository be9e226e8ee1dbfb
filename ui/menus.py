"""Setout's own menus, and its entries in Blender's."""

import bpy

from .. import api
from ..host import inspection, live
from ..model.solids import SHAPES
from . import widgets


class SETOUT_MT_face(bpy.types.Menu):
    bl_label = "Face"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        if live.state.operation:
            widgets.apply_and_cancel(layout)
            layout.separator()
        widgets.operation_buttons(layout, *widgets.OPERATIONS, "ROOF", icons=True)
        layout.separator()
        layout.operator("setout.select_similar", icon="RESTRICT_SELECT_OFF")
        layout.menu("SETOUT_MT_material", icon="MATERIAL")
        widgets.lock_buttons(layout)
        layout.separator()
        layout.menu("VIEW3D_MT_object_context_menu", text="Object")


class SETOUT_MT_material(bpy.types.Menu):
    bl_label = "Material"
    bl_description = "The selected face's material"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.operator("setout.assign_material", text="New", icon="ADD")
        materials = [material for material in bpy.data.materials if not material.is_grease_pencil]
        if materials:
            layout.separator()
        for material in materials:
            entry = layout.operator("setout.assign_material", text=material.name, icon="MATERIAL", translate=False)
            entry.material = material.name


def _add_entries(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    menu.layout.separator()
    for shape in SHAPES.values():
        # Blender's own menu already has a Cylinder.
        text = "Cylinder Block" if shape.title == "Cylinder" else shape.title
        menu.layout.operator(f"setout.add_{shape.title.lower()}", text=text, icon=shape.icon)
    menu.layout.operator("setout.add_room", text="Room", icon="HOME")


def _convert_entries(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    menu.layout.operator("setout.to_block", text="Setout Block", icon="MESH_CUBE")
    menu.layout.operator("setout.to_storey", text="Setout Storey", icon="HOME")


def _context_entries(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    if not context.view_layer.objects.selected:
        return
    layout, primary = menu.layout.column(), inspection.primary_object()
    layout.separator()
    if primary is not None and api.is_block(primary) and not api.is_locked(primary):
        widgets.operation_buttons(layout, "EXTRUDE", "INSET", "BEVEL", icons=True)
    elif primary is not None and inspection.is_plain_mesh(primary):
        layout.operator("setout.to_block", icon="MESH_CUBE")
    widgets.lock_buttons(layout)


CLASSES = (SETOUT_MT_face, SETOUT_MT_material)

ENTRIES = (
    ("VIEW3D_MT_mesh_add", _add_entries),
    ("VIEW3D_MT_object_convert", _convert_entries),
    ("VIEW3D_MT_object_context_menu", _context_entries),
)
