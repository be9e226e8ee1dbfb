"""Making blocks of plain meshes, and a storey of blocks."""

from collections.abc import Iterable

import bpy

from ..scene.edit import buildings, conversion
from .arguments import live_object, live_objects


def to_block(obj: bpy.types.Object) -> bpy.types.Object:
    """Makes a Box, a Prism or a Convex of a mesh that is one, and returns the object. Its scale becomes 1."""
    obj = live_object(obj)
    conversion.to_block(obj)
    return obj


def to_storey(objects: Iterable[bpy.types.Object]) -> bpy.types.Object:
    """One storey in place of the hollow rooms and path walls among these, with their doors, windows and materials.

    The other objects are left as they are.
    """
    return buildings.join(live_objects(objects))
