"""The face operations. Invoked, each opens its session; executed, it commits."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from .. import api
from ..host import buildings, grouping, inspection, live, tools, undo
from ..model.level.parts import closed
from ..model.solids import FEATURES, Opening, Roof
from ..session import amounts
from ..session.gestures.gesture import Step
from ..session.operation import new_feature
from ..session.options import Tool
from . import declared
from .base import Adjustable, OnABlock, leave_operation, reporting
from .tools import OnAKey, block_under


def open_session(operator: bpy.types.Operator, context: bpy.types.Context, start: Callable[[], None]) -> set[str]:
    def action() -> bool:
        if problem := inspection.problem_with(inspection.primary_object()):
            raise problem
        if live.world.playing:
            raise api.SetoutError(api.Reason.WRONG_MODE, "Stop playback first")
        live.state.leave_operation()
        if tools.active(context.window) in (None, Tool.DRAW):
            tools.activate(Tool.SELECT)
        live.follow_tool(context.window)
        start()
        amounts.start_from_last(live.state)
        live.operation_opened(context.window)
        # Opening changes nothing, so it gets no undo step.
        return False

    return reporting(operator, action)


def _make_way_for(kind: str, context: bpy.types.Context) -> None:
    if kind == Roof.kind:
        leave_operation()
        if buildings.go_on_top(context):
            undo.push(Step("Select"))


class Operation(OnABlock, Adjustable):
    # Off for a script. The viewport passes its options on.
    neighbours: BoolProperty(
        name="Through Neighbours", description="Go on through the blocks that touch the wall", options={"SKIP_SAVE"}
    )
    selection: BoolProperty(
        name="Whole Selection",
        description="Do the same to the other selected blocks, on their faces in this plane",
        options={"SKIP_SAVE"},
    )

    def invoke(self: Any, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        leave_operation()
        _make_way_for(self.declared.kind, context)
        return open_session(self, context, self._open)

    def change(self: Any, context: bpy.types.Context) -> None:
        if problem := inspection.problem_with(inspection.primary_object()):
            raise problem
        if self.options.is_repeat_last and hasattr(self, "face") and live.state.face is not None:
            self.face = live.state.face
        try:
            self._open()
            operation, neighbours = live.state.operation, live.state.neighbours
            assert operation and neighbours
            affect = "SELECTION" if self.selection else "PRIMARY"
            neighbours.options = replace(neighbours.options, affect=affect, through_neighbours=self.neighbours)
            operation.change(**declared.values_of(self))
            # Recorded, because a redo starts from the scene before this step, where no face may be selected.
            if hasattr(self, "face"):
                self.face = operation.feature.face or ""
            # A script's values are not what the user last chose, but adjusted ones are.
            if self.options.is_repeat:
                amounts.apply_and_remember(live.state)
            else:
                live.state.apply_operation()
        finally:
            live.state.close_operation()

    def draw(self: Any, context: bpy.types.Context) -> None:
        declared.draw(self, "neighbours" if self.declared is Opening else "selection")

    def _open(self: Any) -> None:
        named = hasattr(self, "face") and self.properties.is_property_set("face")
        kind = self.declared.kind
        if named and self.face:
            live.state.open_feature(new_feature(kind, self.face))
            live.state.face = self.face
            return
        if named:
            live.state.choose_face(None)
        live.state.open_operation(kind)


class SETOUT_OT_open(OnAKey, bpy.types.Operator):
    """Open a face operation on the active block"""

    bl_idname = "setout.open"
    bl_label = "Open Operation"
    bl_options = {"INTERNAL"}

    kind: StringProperty()

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        primary = live.world.primary()
        # An opening can be drawn on any block, so it needs no click to select one.
        if (
            self.kind == Opening.kind
            and not (primary and primary.block)
            and (block := block_under(context, event, or_copy=True))
        ):
            live.world.select((block.id,), block.id)
            undo.push(Step("Select"))
        return super().invoke(context, event)

    def execute(self, context: bpy.types.Context) -> set[str]:
        # The number keys come here. Bound to an operator whose poll fails, they would go on to hide collections.
        obj = inspection.primary_object()
        if obj is None or not api.is_block(obj):
            why = closed(obj.name) if obj and grouping.is_copy(obj) else f"{self.kind.title()} needs a Setout block"
            self.report({"WARNING"}, str(why))
            return {"CANCELLED"}
        _make_way_for(self.kind, context)
        return open_session(self, context, lambda: live.state.open_operation(self.kind))


class WhileOpen:
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return live.state.operation is not None


class SETOUT_OT_apply(WhileOpen, bpy.types.Operator):
    """Add the previewed operation to the block's features"""

    bl_idname = "setout.apply"
    bl_label = "Apply"

    def execute(self, context: bpy.types.Context) -> set[str]:
        return reporting(self, self._apply)

    def _apply(self) -> None:
        operation = live.state.operation
        assert operation is not None
        feature, reshaped, moved = operation.feature, operation.changes_solid, operation.changes_frame
        amounts.apply_and_remember(live.state)
        # Adjusting runs the operator again on the scene before it, which would lose the move.
        if reshaped and not moved and not feature.id:
            options = live.state.options
            others = {"neighbours": options.through_neighbours, "selection": options.affect == "SELECTION"}
            undo.push(Step(feature.kind.title(), declared.properties_of(feature) | others))
        elif reshaped or moved:
            undo.push(Step("Edit Feature" if reshaped else "Move"))


class SETOUT_OT_type_amount(WhileOpen, bpy.types.Operator):
    """Type the amount of the open operation"""

    bl_idname = "setout.type_amount"
    bl_label = "Type Amount"
    bl_options = {"INTERNAL"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        try:
            if not amounts.type_amount(live.state, "BACKSPACE" if event.type == "BACK_SPACE" else event.unicode):
                return {"PASS_THROUGH"}
        except api.SetoutError as error:
            self.report({"WARNING"}, str(error))
        live.field_message = ""
        live.changed()
        return {"FINISHED"}


class SETOUT_OT_cancel(WhileOpen, bpy.types.Operator):
    """Drop the previewed operation"""

    bl_idname = "setout.cancel"
    bl_label = "Cancel"

    def execute(self, context: bpy.types.Context) -> set[str]:
        live.editor.interrupt()
        return reporting(self, live.state.close_operation)


class SETOUT_OT_escape(bpy.types.Operator):
    """Cancel the open operation or, with none, deselect the face or close the group"""

    bl_idname = "setout.escape"
    bl_label = "Back Out"
    bl_options = {"INTERNAL"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return tools.active(context.window) is not None

    def execute(self, context: bpy.types.Context) -> set[str]:
        if not live.editor.escape():
            if not live.world.playing and bpy.ops.setout.close_group.poll():
                return set(bpy.ops.setout.close_group("EXEC_DEFAULT", True))
            # Escape also ends playback.
            return {"PASS_THROUGH"}
        live.changed()
        return {"FINISHED"}


CLASSES = (
    *(
        declared.operator_for(kind, Operation, name.lower(), name.title(), remembers=False)
        for name, kind in FEATURES.items()
        if kind.opens
    ),
    SETOUT_OT_open,
    SETOUT_OT_apply,
    SETOUT_OT_type_amount,
    SETOUT_OT_cancel,
    SETOUT_OT_escape,
)
