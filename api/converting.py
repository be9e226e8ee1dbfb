"""Between blocks and plain meshes."""

import bpy

from ..scene.edit import conversion
from .arguments import live_object


def to_block(obj: bpy.types.Object) -> bpy.types.Object:
    """Makes a Box, a Prism or a Convex of a mesh that is one, and returns the object. Its scale becomes 1."""
    obj = live_object(obj)
    conversion.to_block(obj)
    return obj
