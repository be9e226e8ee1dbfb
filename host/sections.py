"""A viewport's section. It lives where Blender keeps Alt+B's clipping region, so it is the view's, and no data."""

import bpy
import numpy as np

from ..model.vectors import vec3
from ..scene.origin import origins
from ..session.sections import floor_shown, section_moved
from ..session.state import State
from . import views


def height(space: bpy.types.SpaceView3D | None) -> float | None:
    """The true height of the viewport's section, if it shows one."""
    cut = views.section_height(views.cuts_of(space, space.region_3d)) if space and space.type == "VIEW_3D" else None
    return None if cut is None else origins.of_scene(bpy.context.scene).position[2] + cut


def floor(state: State, space: bpy.types.SpaceView3D | None) -> float | None:
    """The true height of the floor being worked on, if there is one."""
    at = height(space)
    return state.locked_floor if at is None or state.locked_floor is not None else floor_shown(state, at)


def moved(state: State, space: bpy.types.SpaceView3D) -> None:
    if (at := height(space)) is not None:
        section_moved(state, at, vec3(np.add(state.world.origin, space.region_3d.view_location)))


def cut(window: bpy.types.Window, area: bpy.types.Area, at: float | None) -> None:
    """Hides what is above a true height, in each of the area's views. None shows it again."""
    space = area.spaces.active
    if at is not None and space.shading.type not in views.CLIPPED_SHADINGS:
        space.shading.type = "SOLID"
    for region in area.regions:
        if region.type == "WINDOW":
            if at is None:
                region.data.use_clip_planes = False
            else:
                with bpy.context.temp_override(window=window, area=area, region=region):
                    _clip(region, at - origins.of_scene(bpy.context.scene).position[2])
    area.tag_redraw()


def _clip(region: bpy.types.Region, at: float) -> None:
    """Blender clips only once its operator has made a box, and Edit Mode selects by that box, not by the planes.

    So the operator is run on the lower half of a very wide front view, and the planes are then made exact.
    """
    data = region.data
    names = ("view_perspective", "view_distance", "view_location", "view_rotation")
    before = [value.copy() if hasattr(value, "copy") else value for value in (getattr(data, name) for name in names)]
    half = region.height // 2
    for name, value in zip(names, ("ORTHO", 1e4, (0, 0, at), (0.5**0.5, 0.5**0.5, 0, 0)), strict=True):
        setattr(data, name, value)
    data.update()
    # Half of an odd height is not a whole pixel.
    data.view_location.z += (region.height - 2 * half) / region.height / data.window_matrix[1][1]
    data.update()
    bpy.ops.view3d.clip_border(xmin=0, xmax=region.width, ymin=0, ymax=half)
    for name, value in zip(names, before, strict=True):
        setattr(data, name, value)
    data.update()
    data.clip_planes = [(0, 0, -1, at)] * 6
