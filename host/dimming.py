"""While a group is open, the rest of the view is dimmed. Blender cannot fade some objects in Object Mode."""

from typing import Any

import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix

from ..model.geometry.rays import box_corners
from ..model.vectors import Array
from ..scene.store import groups, meshes
from ..scene.transform.instancing import Layouts
from . import live

_VEIL = (0.0, 0.0, 0.0, 0.7)
# A larger prop is cut out by its box, since all are read again for each redraw of a drag.
_MOST_FACES = 20_000
_BOX_TRIANGLES = [(0, 1, 3), (0, 3, 2), (4, 6, 7), (4, 7, 5), (0, 4, 5), (0, 5, 1)]
_BOX_TRIANGLES += [(2, 3, 7), (2, 7, 6), (0, 2, 6), (0, 6, 4), (1, 5, 7), (1, 7, 3)]
_SCREEN = {"pos": ((-1, -1), (1, -1), (-1, 1), (1, 1)), "texCoord": ((0, 0), (1, 0), (0, 1), (1, 1))}
_MOST_MASKS = 8

_shapes: tuple[object, Any] = (None, None)
_masks: dict[tuple[int, int], Any] = {}


def forget() -> None:
    global _shapes
    _shapes = (None, None)
    while _masks:
        _masks.popitem()[1].free()


def draw() -> None:
    """A veil over all but the outline of the group's objects, which so shows through what hides them too."""
    context = bpy.context
    if not live.world.is_in_group:
        forget()
    elif context.region_data is not None and context.space_data.overlay.show_overlays:
        state = gpu.state
        blend, depth_test = state.blend_get(), state.depth_test_get()
        state.depth_test_set("NONE")
        try:
            with gpu.matrix.push_pop(), gpu.matrix.push_pop_projection():
                gpu.matrix.load_identity()
                _cover(_mask(context.region))
        finally:
            state.blend_set(blend)
            state.depth_test_set(depth_test)


def _mask(region: bpy.types.Region) -> Any:
    global _shapes
    if (size := (region.width, region.height)) not in _masks:
        if len(_masks) >= _MOST_MASKS:
            forget()
        _masks[size] = gpu.types.GPUOffScreen(*size)
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")
    if _shapes[0] != (key := live.world.generation):
        _shapes = key, batch_for_shader(shader, "TRIS", {"pos": _triangles()})
    with _masks[size].bind():
        gpu.state.active_framebuffer_get().clear(color=_VEIL)
        gpu.state.blend_set("NONE")
        gpu.matrix.load_projection_matrix(region.data.perspective_matrix)
        shader.uniform_float("color", (0, 0, 0, 0))
        _shapes[1].draw(shader)
    return _masks[size].texture_color


def _cover(mask: Any) -> None:
    shader = gpu.shader.from_builtin("IMAGE")
    gpu.matrix.load_projection_matrix(Matrix.Identity(4))
    gpu.state.blend_set("ALPHA")
    shader.uniform_sampler("image", mask)
    batch_for_shader(shader, "TRI_STRIP", _SCREEN).draw(shader)


def _triangles() -> Array:
    # Not `evaluated_depsgraph_get`, which may update the scene in the middle of a redraw.
    depsgraph, layouts, found = bpy.context.view_layer.depsgraph, Layouts(), [np.zeros((3, 3))]
    for obj in live.world.objects(live.world.inside() or ()):
        inner = layouts.of(group) if (group := groups.shown_by(obj)) else ()
        for shown, within in [(obj, np.identity(4)), *((each.path[-1], each.matrix) for each in inner)]:
            if shown.type == "MESH" and obj.visible_get():
                matrix = np.array(obj.matrix_world) @ within
                found.append(_corners(shown.evaluated_get(depsgraph)) @ matrix[:3, :3].T + matrix[:3, 3])
    return np.concatenate(found).astype(np.float32)


def _corners(shown: bpy.types.Object) -> Array:
    if shown.mode == "EDIT" or len(shown.data.polygons) > _MOST_FACES:
        return box_corners(shown.bound_box[0][:], shown.bound_box[6][:])[np.ravel(_BOX_TRIANGLES)]
    corners: Array = meshes.points(shown.data)[meshes.triangles(shown.data).ravel()]
    return corners
