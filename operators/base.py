"""What Setout's operators share: refusals become reports, and the session hears of each change."""

from collections.abc import Callable

import bpy
from bpy.props import BoolProperty

from .. import api
from ..host import inspection, live


def reporting(operator: bpy.types.Operator, action: Callable[[], object]) -> set[str]:
    """Runs the action. If it returns False it has changed nothing, and gets no undo step."""
    live.field_message = ""
    try:
        done = action() is not False
    except api.SetoutError as error:
        operator.report({"ERROR"}, str(error))
        done = False
    tell(operator, "INFO")
    live.changed()
    return {"FINISHED" if done else "CANCELLED"}


def tell(operator: bpy.types.Operator, level: str) -> None:
    while live.state.notices:
        operator.report({level}, live.state.notices.pop(0))


def leave_operation() -> None:
    """For an operator that has an undo step. While that runs, Blender gives none to Apply."""
    before = api.revision()
    live.state.leave_operation()
    if api.revision() != before:
        bpy.ops.ed.undo_push(message="Edit Feature")


class OnABlock:
    @classmethod
    def poll(cls: type[bpy.types.Operator], context: bpy.types.Context) -> bool:
        obj = inspection.primary_object()
        if context.mode == "OBJECT" and obj is not None and api.is_block(obj):
            return True
        is_copy = (link := live.world.link()) is not None and link.is_group
        cls.poll_message_set("Open the group first" if is_copy else "Select a Setout block in Object Mode")
        return False


class Edit:
    """An operator that changes the scene in `change`. It pushes an undo step only if the model's revision rose."""

    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.mode == "OBJECT")

    def change(self, context: bpy.types.Context) -> None:
        raise NotImplementedError

    def execute(self, context: bpy.types.Context) -> set[str]:
        def action() -> bool:
            # Its step would otherwise hold the preview.
            leave_operation()
            before = api.revision()
            self.change(context)
            live.state.follow_scene()
            # Blender answers a cancelled redo by putting the old result back, and zero is a fair thing to adjust to.
            return api.revision() != before or self.options.is_repeat  # type: ignore[attr-defined]

        return reporting(self, action)


class Adjustable(Edit):
    """Also records what a gesture has just done, in doubles, so that Adjust Last Operation can offer its values."""

    already_done: BoolProperty(options={"HIDDEN", "SKIP_SAVE"})

    def execute(self, context: bpy.types.Context) -> set[str]:
        if self.already_done:
            self.already_done = False
            return {"FINISHED"}
        return super().execute(context)
