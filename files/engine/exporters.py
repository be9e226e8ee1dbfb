"""Calling one of Blender's exporters."""

from typing import Any

import bpy

from ...model.errors import Reason, SetoutError


def exists(operator: Any) -> bool:
    try:
        operator.get_rna_type()
    except KeyError:
        return False
    return True


def call(operator: Any, **options: Any) -> None:
    """Options that this version of Blender does not have are left out."""
    known = operator.get_rna_type().properties.keys()
    try:
        # With an active object in sight, the exporters would take it out of Edit Mode.
        with bpy.context.temp_override(active_object=None, object=None):
            outcome = operator("EXEC_DEFAULT", False, **{key: options[key] for key in options if key in known})
    except RuntimeError as error:
        lines = [line for line in str(error).strip().splitlines() if not line.startswith("Location:")]
        raise SetoutError(Reason.EXPORT_FAILED, f"Blender's exporter failed: {''.join(lines[-1:])}") from error
    if "FINISHED" not in outcome:
        raise SetoutError(Reason.EXPORT_FAILED, "Blender's exporter gave up. The console may say why")
