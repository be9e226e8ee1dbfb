"""Linked groups."""

import bpy
from bpy.props import StringProperty

from .. import api
from ..host import grouping, inspection, live
from .base import Edit
from .objects import SelectionEdit


def _unlocked() -> list[bpy.types.Object]:
    """The selection, with the active object first."""
    selected, primary = inspection.selected_objects(), inspection.primary_object()
    free = [obj for obj in selected if not api.is_locked(obj)]
    if free and len(free) < len(selected):
        live.state.notices.append("What is locked was left alone")
    return sorted(free or selected, key=lambda obj: (obj != primary, obj.name))


class OnACopy(Edit):
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls: type[bpy.types.Operator], context: bpy.types.Context) -> bool:
        obj = inspection.primary_object()
        cls.poll_message_set("Select a copy of a group in Object Mode")
        return context.mode == "OBJECT" and obj is not None and grouping.is_copy(obj) is not None


class InAGroup(Edit):
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls: type[bpy.types.Operator], context: bpy.types.Context) -> bool:
        cls.poll_message_set("Double-click a copy of a group to open it")
        return context.mode == "OBJECT" and live.world.is_in_group


class SETOUT_OT_make_group(SelectionEdit, bpy.types.Operator):
    """Make the selection a group. Its copies stay alike: double-click any of them to change them all"""

    bl_idname = "setout.make_group"
    bl_label = "Make Group"
    bl_options = {"REGISTER", "UNDO"}

    name: StringProperty(name="Name", default="Group", options={"SKIP_SAVE"})

    def change(self, context: bpy.types.Context) -> None:
        grouping.select([api.make_group(_unlocked(), self.name)])


class SETOUT_OT_open_group(OnACopy, bpy.types.Operator):
    """Edit the group where this copy stands. The other copies follow"""

    bl_idname = "setout.open_group"
    bl_label = "Open Group"

    def change(self, context: bpy.types.Context) -> None:
        grouping.open_copy(inspection.primary_object())


class SETOUT_OT_close_group(InAGroup, bpy.types.Operator):
    """Stop editing the group"""

    bl_idname = "setout.close_group"
    bl_label = "Close Group"

    def change(self, context: bpy.types.Context) -> None:
        grouping.close()


class SETOUT_OT_ungroup(OnACopy, bpy.types.Operator):
    """Put independent objects in place of the selected copies"""

    bl_idname = "setout.ungroup"
    bl_label = "Ungroup"

    def change(self, context: bpy.types.Context) -> None:
        made, refusals = [], []
        for copy in list(filter(grouping.is_copy, _unlocked())):
            try:
                made += api.ungroup(copy)
            except api.SetoutError as error:
                refusals.append(error)
        if refusals and not made:
            raise refusals[0]
        live.state.notices += map(str, refusals[:3])
        grouping.select(made)


class SETOUT_OT_make_unique(OnACopy, bpy.types.Operator):
    """Give the selected copies a group of their own, so that the others no longer change with them"""

    bl_idname = "setout.make_unique"
    bl_label = "Make Unique"

    def change(self, context: bpy.types.Context) -> None:
        grouping.make_unique(list(filter(grouping.is_copy, _unlocked())))


class SETOUT_OT_add_to_group(OnACopy, bpy.types.Operator):
    """Move the other selected objects into the active copy's group"""

    bl_idname = "setout.add_to_group"
    bl_label = "Add to Group"

    def change(self, context: bpy.types.Context) -> None:
        copy = inspection.primary_object()
        others = [obj for obj in _unlocked() if obj != copy]
        if not others:
            raise api.SetoutError(api.Reason.BAD_VALUE, "Select the objects to add, and then Shift-click the copy")
        api.add_to_group(copy, others)
        grouping.select([copy])


class SETOUT_OT_remove_from_group(InAGroup, bpy.types.Operator):
    """Move the selected objects out of the open group. They stay here, and the other copies lose them"""

    bl_idname = "setout.remove_from_group"
    bl_label = "Remove from Group"

    def change(self, context: bpy.types.Context) -> None:
        if not (chosen := _unlocked()):
            raise api.SetoutError(api.Reason.BAD_VALUE, "Select the objects to take out")
        api.remove_from_group(chosen)
        grouping.select([])


class SETOUT_OT_group_pivot(Edit, bpy.types.Operator):
    """Put the point that each copy is placed and turned by at the 3D cursor. Nothing that is seen moves"""

    bl_idname = "setout.group_pivot"
    bl_label = "Pivot to 3D Cursor"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode == "OBJECT" and cls._copy() is not None

    @staticmethod
    def _copy() -> bpy.types.Object | None:
        obj = inspection.primary_object()
        return obj if obj is not None and grouping.is_copy(obj) else grouping.being_edited()

    def change(self, context: bpy.types.Context) -> None:
        # The cursor is float32, and is mostly snapped to something round.
        api.set_group_pivot(self._copy(), [round(value, 5) for value in live.world.cursor])


class SETOUT_OT_mark_group_asset(OnACopy, bpy.types.Operator):
    """List the group in the Asset Browser, from where other files can place it"""

    bl_idname = "setout.mark_group_asset"
    bl_label = "Mark as Asset"

    def change(self, context: bpy.types.Context) -> None:
        grouping.mark_as_asset(inspection.primary_object())


CLASSES = (
    SETOUT_OT_make_group,
    SETOUT_OT_open_group,
    SETOUT_OT_close_group,
    SETOUT_OT_ungroup,
    SETOUT_OT_make_unique,
    SETOUT_OT_add_to_group,
    SETOUT_OT_remove_from_group,
    SETOUT_OT_group_pivot,
    SETOUT_OT_mark_group_asset,
)
