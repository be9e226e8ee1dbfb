"""What an object is for collision."""

import bpy

from ..scene.store import roles
from .arguments import live_object


def collision(obj: bpy.types.Object) -> str:
    """The object's collision role, which is "EXACT" until it is set."""
    return roles.read(live_object(obj))


def set_collision(obj: bpy.types.Object, role: str) -> None:
    """How exports and the walk check treat the object.

    "EXACT" collides as it looks. "RAMP" makes stairs a slope, and anything else its convex hull. "NONE" is only seen,
    "ONLY" only collides, and "NEITHER" does neither.
    """
    roles.write([live_object(obj)], role)
