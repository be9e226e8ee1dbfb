"""Roughly where every object is drawn, read in bulk, so that exact tests are left for the few that need them."""

import bpy
import numpy as np

from ...model.geometry.tolerances import UNSEEN
from ...model.vectors import Array
from ..store import meshes


def of_view_layer() -> tuple[list[bpy.types.Object], Array, Array]:
    """The objects, and the low and high corners of boxes around them, from Blender's zero.

    They are as of the last update, and mean nothing for a hidden object.
    """
    objects = bpy.context.view_layer.objects
    matrices = meshes.values(objects, "matrix_world", np.float32, 16).reshape(-1, 4, 4).astype(np.float64)
    corners = meshes.values(objects, "bound_box", np.float32, 24).reshape(-1, 8, 3)
    with np.errstate(invalid="ignore"):
        points = corners @ matrices[:, :3, :3] + matrices[:, 3:, :3]
        rounding = UNSEEN * np.abs(points).max(axis=(1, 2))[:, None]
        return objects.values(), points.min(axis=1) - rounding, points.max(axis=1) + rounding
