"""The Working Origin panel, and what typing an origin means."""

from collections.abc import Sequence

import bpy
import numpy as np
from bpy.props import EnumProperty

from .. import api
from ..host import inspection
from . import widgets

_MODES = (
    (
        "PLACE",
        "Scene Stands Here",
        "Say where on the map the scene is. Nothing moves on screen, and every true position changes with the origin",
    ),
    (
        "KEEP",
        "Keep True Positions",
        "Re-centre a scene that is on the map already. Everything shifts in Blender, and no true position changes",
    ),
)
_PLACE, _KEEP = range(2)

# By scene. It is forgotten with the file, so that a project which is on the map is not moved by a slip.
_chosen: dict[int, int] = {}


def type_origin(xyz: Sequence[float]) -> None:
    # The first coordinate puts the scene on the map, and the other two must still mean the same.
    mode = _chosen[bpy.context.scene.session_uid] = _mode()
    (api.place_scene if mode == _PLACE else api.set_origin)(xyz)


def _mode(_: object = None) -> int:
    scene = bpy.context.scene
    if scene.session_uid in _chosen:
        return _chosen[scene.session_uid]
    return _KEEP if any(api.origin()) or _has_map_coordinates(scene) else _PLACE


def _choose(_: object, mode: int) -> None:
    _chosen[bpy.context.scene.session_uid] = mode


def _has_map_coordinates(scene: bpy.types.Scene) -> bool:
    locations = np.empty(3 * len(scene.objects), dtype=np.float32)
    scene.objects.foreach_get("location", locations)
    return bool((np.abs(locations) > api.parse_length("8 km")).any())


class SETOUT_PT_origin(widgets.Sidebar, bpy.types.Panel):
    bl_label = "Working Origin"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        if problem := inspection.origin_problem(context.scene):
            widgets.message(layout.box(), context, str(problem))
        layout.column().prop(context.window_manager, "setout_origin_mode", expand=True)
        widgets.xyz(layout, context, "origin", None)
        layout.prop(context.window_manager.setout_fields, "crs", text="", icon="WORLD", placeholder="CRS name")
        layout.operator("setout.origin_to_selection")


CLASSES = (SETOUT_PT_origin,)


def attach() -> None:
    bpy.types.WindowManager.setout_origin_mode = EnumProperty(
        name="Typing an Origin", items=_MODES, get=_mode, set=_choose
    )


def detach() -> None:
    del bpy.types.WindowManager.setout_origin_mode
