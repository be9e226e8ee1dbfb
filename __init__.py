"""Setout: exact blockout for Blender.

Blender code is imported only inside the functions, so that `model` and `session` load without bpy.
"""

import atexit
import logging

_commands: list[object] = []


def register() -> None:
    import bpy

    from . import operators, ui
    from .__main__ import main
    from .host import drawing, live, walk_overlay
    from .model.solids import kernel_problem

    for cls in (*operators.CLASSES, *ui.CLASSES):
        bpy.utils.register_class(cls)
    live.start()
    # First, so that handles and labels are drawn over it.
    walk_overlay.start()
    drawing.start()
    ui.attach()
    _commands.append(bpy.utils.register_cli_command("setout", main))
    # Blender as a Python module hangs on exit while classes are registered. It unregisters only what it enabled.
    if not bpy.app.binary_path and not __name__.startswith("bl_ext."):
        atexit.register(unregister)
    if problem := kernel_problem():
        logging.getLogger("setout").warning("Setout: %s", problem)


def unregister() -> None:
    import bpy

    from . import operators, ui
    from .host import drawing, live, walk_overlay

    atexit.unregister(unregister)
    while _commands:
        bpy.utils.unregister_cli_command(_commands.pop())
    live.stop()
    drawing.stop()
    walk_overlay.stop()
    ui.detach()
    for cls in reversed((*operators.CLASSES, *ui.CLASSES)):
        bpy.utils.unregister_class(cls)
