"""From Blender's regions and events to the session's plain views and pointers."""

from collections.abc import Iterator
from functools import lru_cache

import bpy
import numpy as np

from ..model.vectors import Vec3, vec3
from ..scene.origin import origins
from ..scene.store import units
from ..session.inputs import Pointer
from ..session.view import View

Rows = tuple[tuple[float, ...], ...]

CLIPPED_SHADINGS = ("WIREFRAME", "SOLID")
_NAVIGATION = {f"VIEW3D_OT_{name}" for name in ("walk", "fly", "rotate", "move", "zoom", "dolly", "view_roll")}


def view_of(region: bpy.types.Region, scene: bpy.types.Scene) -> View:
    """The same object for as long as the view holds still, so that whatever was worked out for it can be kept."""
    space = bpy.context.space_data
    if space is not None and space.type != "VIEW_3D":
        space = None
    return _view(
        tuple(map(tuple, region.data.view_matrix)),
        tuple(map(tuple, region.data.window_matrix)),
        (region.width, region.height),
        origins.of_scene(scene).position,
        bpy.context.preferences.system.ui_scale or 1.0,
        region.as_pointer(),
        space is not None and not (space.overlay.show_overlays and space.show_gizmo and space.show_gizmo_tool),
        cuts_of(space, region.data),
    )


def cuts_of(space: bpy.types.SpaceView3D | None, data: bpy.types.RegionView3D) -> Rows:
    """Blender clips by four of its six planes, and only in the Wireframe and Solid shadings."""
    if not data.use_clip_planes or (space and space.shading.type not in CLIPPED_SHADINGS):
        return ()
    return tuple(tuple(plane) for plane in data.clip_planes[:4])


def section_height(cuts: Rows) -> float | None:
    """From the working origin. A section is one level plane, four times over, which Alt+B never makes."""
    return units.as_typed(cuts[0][3]) if len(set(cuts)) == 1 and cuts[0][:3] == (0, 0, -1) else None


@lru_cache(maxsize=16)
def _view(
    to_view: Rows,
    projection: Rows,
    size: tuple[int, int],
    origin: Vec3,
    ui_scale: float,
    id: int,
    bare: bool,
    cuts: Rows,
) -> View:
    matrix = np.array(to_view, dtype=np.float64)
    half_width, half_height = size[0] / 2, size[1] / 2
    depth_scale, depth_shift = projection[2][2], projection[2][3]
    perspective = projection[3][3] == 0
    if perspective:
        shift = (-projection[0][2], -projection[1][2])
        # With a very distant far plane, float32 rounds its term to exactly -1.
        clip = (depth_shift / (depth_scale - 1), depth_shift / (depth_scale + 1) if depth_scale < -1 else np.inf)
    else:
        shift = (projection[0][3], projection[1][3])
        clip = ((depth_shift + 1) / depth_scale, (depth_shift - 1) / depth_scale) if depth_scale else (-np.inf, np.inf)
    eye, section = -np.linalg.solve(matrix[:3, :3], matrix[:3, 3]), section_height(cuts)
    return View(
        eye=vec3(origin + eye),
        rotation=matrix[:3, :3],
        zoom=(projection[0][0] * half_width, projection[1][1] * half_height),
        centre=((1 + shift[0]) * half_width, (1 + shift[1]) * half_height),
        size=size,
        perspective=perspective,
        clip=clip,
        ui_scale=ui_scale,
        id=id,
        bare=bare,
        cuts=tuple((np.array(cut[:3]), float(eye @ cut[:3]) + cut[3]) for cut in dict.fromkeys(cuts)),
        section=None if section is None else origin[2] + section,
    )


def pointer_of(event: bpy.types.Event, region: bpy.types.Region) -> Pointer:
    pixel = (event.mouse_x - region.x, event.mouse_y - region.y)
    # Emulate 3 Button Mouse aside, Cmd stands in for Ctrl on a Mac as it does in Blender's own keymap.
    return Pointer(pixel, event.shift, event.ctrl or event.oskey, event.alt, event.value == "DOUBLE_CLICK")


def viewports() -> Iterator[tuple[bpy.types.Window, bpy.types.Area]]:
    for window in bpy.context.window_manager.windows:
        yield from ((window, area) for area in window.screen.areas if area.type == "VIEW_3D")


def find(view_id: int) -> tuple[bpy.types.Window, bpy.types.Area, bpy.types.Region] | None:
    """A region is looked up, never kept: Blender frees it without notice."""
    for window, area in viewports():
        for region in area.regions:
            if region.as_pointer() == view_id:
                return window, area, region
    return None


def space_of(view_id: int) -> bpy.types.SpaceView3D | None:
    """Never kept either, and a new region can have the address of one that was closed."""
    context = bpy.context
    if (region := context.region) is not None and region.as_pointer() == view_id:
        return context.space_data
    found = find(view_id)
    return found[1].spaces.active if found else None


def redraw(*region_types: str) -> None:
    for _, area in viewports():
        for region in area.regions:
            if region.type in region_types:
                region.tag_redraw()


def show_textures() -> None:
    """Solid view shows none until it is told to. A colouring that the user chose is kept."""
    shading = getattr(bpy.context.space_data, "shading", None)
    if shading and shading.type == "SOLID" and shading.color_type == "MATERIAL":
        shading.color_type = "TEXTURE"


def redraw_tool_settings() -> None:
    """The Properties editor shows them too."""
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.type == "PROPERTIES" and area.spaces.active.context == "TOOL":
                area.tag_redraw()


def starts_navigation(event: bpy.types.Event) -> bool:
    """Whether the keymap navigates on this press, as Industry Compatible does with Alt. A tool's keys come first."""
    keymap = bpy.context.window_manager.keyconfigs.user.keymaps.get("3D View")
    return keymap is not None and any(
        item.active
        and item.type == event.type
        and item.idname.replace("view3d.", "VIEW3D_OT_") in _NAVIGATION
        and (item.shift, item.ctrl, item.alt) == (event.shift, event.ctrl, event.alt)
        for item in keymap.keymap_items
    )


def is_navigating(window: bpy.types.Window) -> bool:
    return any(
        operator.bl_idname in (*_NAVIGATION, "SETOUT_OT_play") for operator in window.modal_operators if operator
    )
