"""Starting from someone else's plan: its lines, or a picture of it."""

import bpy
import numpy as np
from bpy.props import FloatProperty, FloatVectorProperty

from .. import api
from ..api.tracing import traced
from ..host import inspection, live, rulers, views
from ..model.geometry.tolerances import NOTICEABLE
from ..model.solids import limits
from ..model.vectors import Array
from ..session.inputs import typed_on
from .base import Edit, leave_operation, reporting

_NAVIGATION = ("MIDDLEMOUSE", "WHEEL", "TRACKPAD", "MOUSEROTATE", "NDOF")
_PROMPTS = ("Click one end of a length that you know", "Click its other end")


class SETOUT_OT_walls_from_lines(Edit, bpy.types.Operator):
    """Make a storey from the selected curves or meshes. Parallel lines become a wall, and a gap in one an opening"""

    bl_idname = "setout.walls_from_lines"
    bl_label = "Walls from Lines"

    height: FloatProperty(
        name="Height",
        description="Clear, from floor to ceiling",
        default=2.6,
        min=0.001,
        unit="LENGTH",
        options={"SKIP_SAVE"},
    )

    def change(self, context: bpy.types.Context) -> None:
        if not self.properties.is_property_set("height"):
            self.height = api.parse_length("2.6 m")
        lines = inspection.selected_objects()
        storey, found = traced(lines, float(f"{self.height:.7g}"))
        context.view_layer.update()
        for obj in lines:
            obj.select_set(False)
        storey.select_set(True)
        context.view_layer.objects.active = storey
        counts = {
            "wall": len(found.storey.walls),
            "opening": len(found.storey.openings),
            "room": len(found.storey.rooms),
        }
        made = ", ".join(f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in counts.items())
        notice = f"Made {made}" + " on centre lines, as no lines pair up" * found.are_centre_lines
        if len(found.unused):
            notice += f". Lines left to trace: {len(found.unused):,}"
        live.state.notices.append(notice)


class SETOUT_OT_scale_picture(bpy.types.Operator):
    """Bring a reference picture to its true size: click two points on it, and type how far apart they are"""

    bl_idname = "setout.scale_picture"
    bl_label = "Scale Picture by Two Points"
    bl_options = {"REGISTER", "UNDO"}

    # In the picture's own space. The first one stays where it is.
    first: FloatVectorProperty(options={"HIDDEN", "SKIP_SAVE"})
    second: FloatVectorProperty(options={"HIDDEN", "SKIP_SAVE"})
    distance: FloatProperty(
        name="Distance", description="Between the two points", min=0, unit="LENGTH", options={"SKIP_SAVE"}
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        obj = inspection.primary_object()
        if context.mode == "OBJECT" and obj is not None and obj.type == "EMPTY" and obj.empty_display_type == "IMAGE":
            return True
        cls.poll_message_set("Select a reference picture, from Add > Image > Reference")
        return False

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if context.region_data is None:
            self.report({"ERROR"}, "Use this in the 3D Viewport")
            return {"CANCELLED"}
        clicked: list[Array] = []
        hovered: list[Array] = []
        self._clicked, self._hovered, self._typed, self._problem = clicked, hovered, "", ""
        self._hide = rulers.show(lambda: (clicked + hovered)[:2])
        context.window.cursor_modal_set("CROSSHAIR")
        context.window_manager.modal_handler_add(self)
        self._prompt(context)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        is_press, is_typing = event.value == "PRESS", len(self._clicked) == 2
        if (is_press and event.type in ("ESC", "RIGHTMOUSE")) or context.region_data is None or not self.poll(context):
            self.cancel(context)
            return {"CANCELLED"}
        is_view_key = event.type.startswith("NUMPAD") and not is_typing
        if event.type.startswith(_NAVIGATION) or is_view_key or (views.starts_navigation(event) and not is_typing):
            return {"PASS_THROUGH"}
        if not is_typing:
            self._hovered[:] = self._under(context, event)
            if is_press and event.type == "LEFTMOUSE":
                self._clicked += [at for at in self._hovered if not any((at == each).all() for each in self._clicked)]
        elif is_press and event.type in ("RET", "NUMPAD_ENTER"):
            if self._takes_typed():
                self.cancel(context)
                return self.execute(context)
        elif is_press:
            typed = typed_on(self._typed, "BACKSPACE" if event.type == "BACK_SPACE" else event.unicode)
            self._typed, self._problem = self._typed if typed is None else typed, ""
        self._prompt(context)
        return {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        self._hide()
        if context.area:
            context.area.header_text_set(None)
            context.area.tag_redraw()
        if context.window:
            context.window.cursor_modal_restore()

    def execute(self, context: bpy.types.Context) -> set[str]:
        return reporting(self, self._scale)

    def _scale(self) -> None:
        leave_operation()
        picture = _picture()
        if api.is_locked(picture):
            raise api.SetoutError(api.Reason.LOCKED, f"'{picture.name}' is locked")
        first, second = np.array((self.first, self.second)) @ _axes(picture).T
        if not (now := float(np.linalg.norm(second - first))):
            raise api.SetoutError(api.Reason.BAD_VALUE, "The two points are in the same place")
        factor = limits.length(self.distance, "The distance") / now
        api.move(picture, first * (1 - factor))
        picture.scale *= factor

    def _under(self, context: bpy.types.Context, event: bpy.types.Event) -> list[Array]:
        """The true position on the picture's plane, unless that is seen edge on or is behind the eye."""
        picture, view = _picture(), views.view_of(context.region, context.scene)
        ray, normal = view.ray(views.pointer_of(event, context.region).pixel), np.cross(*_axes(picture).T[:2])
        if abs(slope := ray.direction @ normal) <= NOTICEABLE * np.linalg.norm(normal):
            return []
        point = ray.at((view.relative(api.position(picture)) - ray.origin) @ normal / slope)
        return [point + view.eye] if view.in_front(point) else []

    def _takes_typed(self) -> bool:
        try:
            self.distance = limits.length(api.parse_length(self._typed), "The distance")
        except api.SetoutError as error:
            self._problem = str(error)
            return False
        picture = _picture()
        own = np.subtract(self._clicked, api.position(picture)) @ np.linalg.pinv(_axes(picture)).T
        self.first, self.second = own.tolist()
        return True

    def _prompt(self, context: bpy.types.Context) -> None:
        typing = f"Type their true distance, and press Enter: [{self._typed}|]    {self._problem}"
        context.area.header_text_set((*_PROMPTS, typing)[len(self._clicked)])
        context.area.tag_redraw()


def _picture() -> bpy.types.Object:
    picture = inspection.primary_object()
    assert picture is not None
    return picture


def _axes(obj: bpy.types.Object) -> Array:
    return np.array(obj.matrix_world, np.float64)[:3, :3]


CLASSES = (SETOUT_OT_walls_from_lines, SETOUT_OT_scale_picture)
