"""Adding Start and Goal markers."""

from typing import Any

import bpy
from bpy.props import EnumProperty, FloatVectorProperty

from .. import api
from ..host import inspection, live
from .base import Edit

_KINDS = (
    ("START", "Player Start", "Add a marker from which the level is walked. It shows the player's size"),
    ("GOAL", "Player Goal", "Add a marker that the player must be able to reach from the Start"),
)


class SETOUT_OT_add_marker(Edit, bpy.types.Operator):
    """Add a Start or a Goal for the walk check"""

    bl_idname = "setout.add_marker"
    bl_label = "Add Marker"

    kind: EnumProperty(name="Kind", items=_KINDS)
    location: FloatVectorProperty(
        name="Location",
        description="Of the feet, from the working origin. The 3D cursor's, unless given",
        subtype="TRANSLATION",
        precision=4,
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        return next(text for kind, _, text in _KINDS if kind == properties.kind)

    def change(self: Any, context: bpy.types.Context) -> None:
        if not self.properties.is_property_set("location"):
            self.location = context.scene.cursor.location
        at = [origin + inspection.as_typed(each) for origin, each in zip(api.origin(), self.location, strict=True)]
        marker = api.add_marker(self.kind, at)
        live.world.invalidate()
        live.world.select((marker.session_uid,), marker.session_uid)


CLASSES = (SETOUT_OT_add_marker,)
