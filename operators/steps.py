"""Operators that do nothing but give an undo step its name. See `host.undo`."""

import bpy

from ..host import undo


def _step_operator(name: str) -> type:
    def execute(self: bpy.types.Operator, context: bpy.types.Context) -> set[str]:
        return {"CANCELLED" if self.options.is_repeat_last else "FINISHED"}

    idname = undo.operator_name(name)
    members = {
        "bl_idname": f"setout.{idname}",
        "bl_label": name,
        # Registered, or Repeat Last and F9 would reach past an edit to an older operator. They should past a click.
        "bl_options": {"INTERNAL", "UNDO"} | (set() if name == "Select" else {"REGISTER"}),
        "execute": execute,
    }
    return type(f"SETOUT_OT_{idname}", (bpy.types.Operator,), members)


CLASSES = tuple(_step_operator(name) for name in undo.PLAIN_STEPS)
