"""Setout: exact blockout for Blender.

Blender code is imported only inside the functions, so that `model` and `session` load without bpy.
"""


def register() -> None:
    pass


def unregister() -> None:
    pass
