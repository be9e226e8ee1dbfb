"""Adding Start and Goal markers, choosing the player, and playing."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatVectorProperty

from .. import api
from ..host import inspection, live, playing, views, walking
from ..model.errors import Reason
from ..model.walk.player import NAMES
from .base import Edit

_KINDS = (
    ("START", "Player Start", "Add a marker from which the level is walked. It shows the player's size"),
    ("GOAL", "Player Goal", "Add a marker that the player must be able to reach from the Start"),
)
_ABOUT = {
    "PERSON": "A person who walks, and does not jump or crouch",
    "GODOT": "Godot 4's default capsule and basic movement script",
    "UNREAL": "The character of Unreal's third person template",
    "UNITY": "Unity's Character Controller, moving as the first person Starter Asset does",
    "QUAKE": "Quake's player, at 32 units a metre",
}
_PRESETS = tuple((preset, name, _ABOUT[preset]) for preset, name in NAMES.items())


class SETOUT_OT_set_player(Edit, bpy.types.Operator):
    """Choose the player that the level is checked for and played with"""

    bl_idname = "setout.set_player"
    bl_label = "Set Player"

    preset: EnumProperty(name="Player", items=_PRESETS)

    def change(self, context: bpy.types.Context) -> None:
        api.set_player(self.preset)


class SETOUT_OT_add_marker(Edit, bpy.types.Operator):
    """Add a Start or a Goal for the walk check"""

    bl_idname = "setout.add_marker"
    bl_label = "Add Marker"

    kind: EnumProperty(name="Kind", items=_KINDS)
    player: EnumProperty(name="Player", items=_PRESETS, options={"HIDDEN", "SKIP_SAVE"})
    location: FloatVectorProperty(
        name="Location",
        description="Of the feet, from the working origin. The 3D cursor's, unless given",
        subtype="TRANSLATION",
        precision=4,
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        if properties.is_property_set("player"):
            return _ABOUT[properties.player]
        return next(text for kind, _, text in _KINDS if kind == properties.kind)

    def invoke(self: Any, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if (
            self.kind != "START"
            or self.properties.is_property_set("player")
            or walking.is_player_settled(context.scene)
        ):
            return self.execute(context)  # type: ignore[no-any-return]
        given = {"location": tuple(self.location)} if self.properties.is_property_set("location") else {}

        def draw(menu: Any, context: bpy.types.Context) -> None:
            for preset, name in NAMES.items():
                entry = menu.layout.operator("setout.add_marker", text=name)
                for key, value in {"kind": "START", "player": preset, **given}.items():
                    setattr(entry, key, value)

        context.window_manager.popup_menu(draw, title="Who plays this level?")
        return {"INTERFACE"}

    def change(self: Any, context: bpy.types.Context) -> None:
        # Shift+R hands over the last place, where a second marker would be hidden in the first.
        is_another = self.options.is_repeat_last
        if is_another or not self.properties.is_property_set("location"):
            self.location = context.scene.cursor.location
        at = [origin + inspection.as_typed(each) for origin, each in zip(api.origin(), self.location, strict=True)]
        marker = api.add_marker(self.kind, at)
        if self.properties.is_property_set("player") and not is_another:
            api.set_player(self.player)
        live.world.invalidate()
        live.world.select((marker.session_uid,), marker.session_uid)


class SETOUT_OT_play(bpy.types.Operator):
    """Walk through the level at eye height, as the scene's player"""

    bl_idname = "setout.play"
    bl_label = "Play"
    bl_options = {"BLOCKING", "GRAB_CURSOR"}

    under_pointer: BoolProperty(
        name="Under Pointer", description="Begin under the pointer, not at the Start", options={"SKIP_SAVE"}
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if context.mode != "OBJECT" or context.space_data is None or context.space_data.type != "VIEW_3D":
            cls.poll_message_set("Play needs a 3D Viewport in Object Mode")
        elif live.state.operation or live.editor.gesture or playing.current:
            cls.poll_message_set("Apply or cancel what is being edited first")
        else:
            return True
        return False

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        is_in_view = context.region is not None and context.region.type == "WINDOW"
        return self._begin(context, views.pointer_of(event, context.region).pixel if is_in_view else None)

    def execute(self, context: bpy.types.Context) -> set[str]:
        return self._begin(context, None)

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        try:
            return {"RUNNING_MODAL" if self._play.handle(event) else "FINISHED"}
        except BaseException:
            self._play.end()
            raise

    def cancel(self, context: bpy.types.Context) -> None:
        self._play.end()

    def _begin(self, context: bpy.types.Context, pixel: tuple[float, float] | None) -> set[str]:
        try:
            if bpy.app.background:
                raise api.SetoutError(Reason.BAD_VALUE, "Play needs a window")
            self._play = playing.Play(context, pixel, self.under_pointer)
        except api.SetoutError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}


CLASSES = (SETOUT_OT_add_marker, SETOUT_OT_play, SETOUT_OT_set_player)
