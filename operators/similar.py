"""Choosing the openings that are like one, and changing them together."""

import bpy
from bpy.props import EnumProperty

from ..host import live, tools, views
from ..model.solids import Opening
from ..session.gestures.sizing import TypeSizes
from ..session.inputs import typed_on
from ..session.options import Tool
from ..session.picking import Press
from .base import Edit, reporting
from .pointer import Gesturing


class SETOUT_OT_select_similar(bpy.types.Operator):
    """Take all the doors, windows or holes of this one's size, so that one value changes them all"""

    bl_idname = "setout.select_similar"
    bl_label = "Select Similar"

    within: EnumProperty(
        name="Within",
        items=[
            ("USUAL", "Usual", "The selection if it has several objects, and otherwise the level"),
            ("SELECTION", "Selection", "The selected blocks"),
            ("LEVEL", "Level", "All the blocks that are shown"),
        ],
        options={"SKIP_SAVE"},
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        state = live.state
        cls.poll_message_set("First click the jamb or the row of a door, a window or a hole")
        if state.operation:
            return isinstance(state.operation.feature, Opening) and state.operation.placed
        return context.mode == "OBJECT" and bool(state.face or state.part or state.similar)

    def execute(self, context: bpy.types.Context) -> set[str]:
        def action() -> None:
            if tools.active(context.window) in (None, Tool.DRAW):
                tools.activate(Tool.SELECT)
            live.follow_tool(context.window)
            live.state.select_similar(in_level=None if self.within == "USUAL" else self.within == "LEVEL")

        return reporting(self, action)


class WhileChosen:
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode == "OBJECT" and live.state.similar is not None


class SETOUT_OT_type_sizes(WhileChosen, Gesturing, bpy.types.Operator):
    """Type a width for the chosen openings, and after Tab a height"""

    bl_idname = "setout.type_sizes"
    bl_label = "Type Sizes"
    bl_options = {"INTERNAL"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        key = "TAB" if event.type == "TAB" else event.unicode
        if live.editor.gesture or context.region_data is None or not (key == "TAB" or typed_on("", key)):
            return {"PASS_THROUGH"}
        live.field_message = ""
        press = Press(live.world, views.view_of(context.region, context.scene), views.pointer_of(event, context.region))
        live.editor.start(TypeSizes, press)
        live.editor.key(key)
        return self.follow(context)


class SETOUT_OT_remove_openings(WhileChosen, Edit, bpy.types.Operator):
    """Remove the chosen doors, windows or holes"""

    bl_idname = "setout.remove_openings"
    bl_label = "Remove Openings"
    bl_options = {"UNDO"}

    def change(self, context: bpy.types.Context) -> None:
        assert live.state.similar is not None
        live.state.similar.remove()


CLASSES = (SETOUT_OT_select_similar, SETOUT_OT_type_sizes, SETOUT_OT_remove_openings)
