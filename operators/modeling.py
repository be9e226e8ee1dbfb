"""The face operations. Invoked, each opens its session; executed, it commits."""

from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import BoolProperty, FloatProperty, FloatVectorProperty, IntProperty, StringProperty

from .. import api
from ..host import history, inspection, live, tools
from ..model.solids import Feature, Opening
from ..session.gestures.gesture import Step
from ..session.modeling import new_feature
from ..session.options import Tool
from .base import Adjustable, OnABlock, reporting
from .tools import OnAKey


def open_session(operator: bpy.types.Operator, context: bpy.types.Context, start: Callable[[], None]) -> set[str]:
    def action() -> bool:
        if problem := inspection.problem_with(inspection.primary_object()):
            raise problem
        if live.world.playing:
            raise api.SetoutError(api.Reason.WRONG_MODE, "Stop playback first")
        if tools.active(context.window) in (None, Tool.DRAW):
            tools.activate(Tool.SELECT)
        live.follow_tool(context.window)
        start()
        live.operation_opened(context.window)
        # Opening changes nothing, so it gets no undo step.
        return False

    return reporting(operator, action)


def _amount(description: str) -> Any:
    return FloatProperty(name="Amount", description=description, subtype="DISTANCE", precision=4, options={"SKIP_SAVE"})


def _face() -> Any:
    return StringProperty(name="Face", description="The selected face, unless given", options={"SKIP_SAVE"})


class Operation(OnABlock, Adjustable):
    def invoke(self: Any, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        return open_session(self, context, self._open)

    def change(self: Any, context: bpy.types.Context) -> None:
        if problem := inspection.problem_with(inspection.primary_object()):
            raise problem
        if self.options.is_repeat_last and hasattr(self, "face") and live.state.face is not None:
            self.face = live.state.face
        try:
            self._open()
            modeling = live.state.modeling
            assert modeling is not None
            modeling.change(**self.values())
            # Recorded, because a redo starts from the scene before this step, where no face may be selected.
            if hasattr(self, "face"):
                self.face = modeling.feature.face or ""
            live.state.apply_operation()
        finally:
            live.state.close_operation()

    def values(self: Any) -> dict[str, Any]:
        return {"amount": inspection.as_typed(self.amount)}

    def _open(self: Any) -> None:
        named = hasattr(self, "face") and self.properties.is_property_set("face")
        kind = self.bl_idname.rpartition("_")[2].upper()
        if named and self.face:
            live.state.open_feature(new_feature(kind, self.face))
            live.state.face = self.face
            return
        if named:
            live.state.choose_face(None)
        live.state.open_operation(kind)


class SETOUT_OT_extrude(Operation, bpy.types.Operator):
    """Pull the selected face out, or push it in"""

    bl_idname = "setout.extrude"
    bl_label = "Extrude"

    face: _face()
    amount: _amount("How far to pull. A negative amount pushes")
    keep_seam: BoolProperty(name="Keep Seam", description="Keep flush side faces apart", options={"SKIP_SAVE"})

    def values(self) -> dict[str, Any]:
        return super().values() | {"keep_seam": self.keep_seam}


class SETOUT_OT_inset(Operation, bpy.types.Operator):
    """Split the selected face into a rim and an inner face"""

    bl_idname = "setout.inset"
    bl_label = "Inset"

    face: _face()
    amount: _amount("The width of the rim")


class SETOUT_OT_bevel(Operation, bpy.types.Operator):
    """Chamfer the selected face's convex edges or, with no face selected, all of the block's"""

    bl_idname = "setout.bevel"
    bl_label = "Bevel"

    face: _face()
    amount: _amount("Measured along each adjoining face")
    segments: IntProperty(name="Segments", default=1, min=1, soft_max=12, options={"SKIP_SAVE"})

    def values(self) -> dict[str, Any]:
        return super().values() | {"segments": self.segments}


class SETOUT_OT_opening(Operation, bpy.types.Operator):
    """Drag a rectangle on a face, then cut it through, or push or pull it"""

    bl_idname = "setout.opening"
    bl_label = "Opening"

    face: _face()
    size: FloatVectorProperty(name="Size", size=2, subtype="XYZ_LENGTH", default=(1, 1), precision=4)
    offset: FloatVectorProperty(name="Offset", size=2, subtype="XYZ_LENGTH", precision=4)
    through: BoolProperty(
        name="Through", description="Cut to the first open space", default=True, options={"SKIP_SAVE"}
    )
    amount: _amount("When not cut through: how far to pull. A negative amount pushes")

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        for name in ("face", "size", "offset", "through", "amount"):
            column = self.layout.column()
            column.enabled = name != "amount" or not self.through
            column.prop(self, name)

    def values(self) -> dict[str, Any]:
        size, offset = (tuple(map(inspection.as_typed, pair)) for pair in (self.size, self.offset))
        if self.properties.is_property_set("amount") and not self.properties.is_property_set("through"):
            self.through = False
        return {"size": size, "offset": offset} | ({"amount": None} if self.through else super().values())


class SETOUT_OT_hollow(Operation, bpy.types.Operator):
    """Turn the block into a room"""

    bl_idname = "setout.hollow"
    bl_label = "Hollow"

    amount: _amount("The thickness of the walls")


class SETOUT_OT_open(OnAKey, bpy.types.Operator):
    """Open a face operation on the active block"""

    bl_idname = "setout.open"
    bl_label = "Open Operation"
    bl_options = {"INTERNAL"}

    kind: StringProperty()

    def execute(self, context: bpy.types.Context) -> set[str]:
        # The number keys come here. Bound to an operator whose poll fails, they would go on to hide collections.
        obj = inspection.primary_object()
        if obj is None or not api.is_block(obj):
            self.report({"WARNING"}, f"{self.kind.title()} needs a Setout block")
            return {"CANCELLED"}
        return open_session(self, context, lambda: live.state.open_operation(self.kind))


class WhileOpen:
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return live.state.modeling is not None


class SETOUT_OT_apply(WhileOpen, bpy.types.Operator):
    """Add the previewed operation to the block's features"""

    bl_idname = "setout.apply"
    bl_label = "Apply"

    def execute(self, context: bpy.types.Context) -> set[str]:
        return reporting(self, self._apply)

    def _apply(self) -> None:
        modeling = live.state.modeling
        assert modeling is not None
        feature, reshaped, moved = modeling.feature, modeling.changes_solid, modeling.changes_frame
        live.state.apply_operation()
        # Adjusting runs the operator again on the scene before it, which would lose the move.
        if reshaped and not moved and not feature.id:
            history.push(Step(feature.kind.title(), _operator_values(feature)))
        elif reshaped or moved:
            history.push(Step("Edit Feature" if reshaped else "Move"))


class SETOUT_OT_cancel(WhileOpen, bpy.types.Operator):
    """Drop the previewed operation"""

    bl_idname = "setout.cancel"
    bl_label = "Cancel"

    def execute(self, context: bpy.types.Context) -> set[str]:
        live.editor.interrupt()
        return reporting(self, live.state.close_operation)


class SETOUT_OT_escape(bpy.types.Operator):
    """Cancel the open operation or, with none, deselect the face"""

    bl_idname = "setout.escape"
    bl_label = "Back Out"
    bl_options = {"INTERNAL"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return tools.active(context.window) is not None

    def execute(self, context: bpy.types.Context) -> set[str]:
        if not live.editor.escape():
            # Escape also ends playback.
            return {"PASS_THROUGH"}
        live.changed()
        return {"FINISHED"}


def _operator_values(feature: Feature) -> dict[str, Any]:
    values = {name: value for name, value in feature.values.items() if name != "muted" and value is not None}
    if isinstance(feature, Opening):
        values["through"] = feature.amount is None
    if feature.kind == "BEVEL":
        values.setdefault("face", "")
    return values


CLASSES = (
    SETOUT_OT_extrude,
    SETOUT_OT_inset,
    SETOUT_OT_bevel,
    SETOUT_OT_opening,
    SETOUT_OT_hollow,
    SETOUT_OT_open,
    SETOUT_OT_apply,
    SETOUT_OT_cancel,
    SETOUT_OT_escape,
)
