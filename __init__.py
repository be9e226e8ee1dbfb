"""Setout: exact blockout for Blender.

Blender code is imported only inside the functions, so that `model` and `session` load without bpy.
"""

import logging


def register() -> None:
    import bpy

    from . import operators, ui
    from .host import drawing, live
    from .model.solids import kernel_problem

    for cls in (*operators.CLASSES, *ui.CLASSES):
        bpy.utils.register_class(cls)
    live.start()
    drawing.start()
    ui.attach()
    if problem := kernel_problem():
        logging.getLogger("setout").warning("Setout: %s", problem)


def unregister() -> None:
    import bpy

    from . import operators, ui
    from .host import drawing, live

    live.stop()
    drawing.stop()
    ui.detach()
    for cls in reversed((*operators.CLASSES, *ui.CLASSES)):
        bpy.utils.unregister_class(cls)
