"""Undo steps for changes that have already been made.

Each goes through an operator, not `ed.undo_push`: only an operator closes the Adjust Last Operation panel of the one
before it, and adjusting that one would otherwise undo the newer change.
"""

import bpy

from ..scene.transform import keyframes
from ..session.gestures.gesture import Step
from . import live

# Blender names a step after its operator, so each of these has one.
PLAIN_STEPS = (
    "Select",
    "Move",
    "Duplicate",
    "Resize",
    "Edit Points",
    "Draw",
    "Move Wall",
    "Move Corner",
    "Edit Wall",
    "Edit Room",
    "Add Opening",
    "Edit Opening",
    "Edit Stairs",
    "Edit Feature",
    "Move Origin",
    "Set CRS",
)


def operator_name(step: str) -> str:
    return "step_" + step.lower().replace(" ", "_")


def push(step: Step) -> None:
    values = dict(step.values)
    if ids := values.pop("ids", None):
        auto_key(live.world.objects(ids), turned=step.name == "Rotate")
    if values:
        getattr(bpy.ops.setout, step.name.lower().replace(" ", "_"))("EXEC_DEFAULT", True, already_done=True, **values)
    else:
        getattr(bpy.ops.setout, operator_name(step.name))("EXEC_DEFAULT", True)


def auto_key(objects: list[bpy.types.Object], *, turned: bool) -> None:
    swung = live.state.options.pivot != "OBJECT" or len(objects) > 1
    keyframes.auto_key(objects, moved=swung or not turned, turned=turned)


def push_named(name: str) -> None:
    """For a change that was typed into a field."""
    moved = live.world.primary() if name == "Move" else None
    push(Step(name, {"ids": [moved.id]} if moved else {}))
