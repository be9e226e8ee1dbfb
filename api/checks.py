"""Finding what is wrong with a level."""

from collections.abc import Iterable

import bpy

from ..checks import clashes, problems, walking
from ..checks.problems import Problem
from .arguments import live_objects

__all__ = ["Problem", "check"]

# Each takes the objects, and yields their problems.
_FINDERS = (problems.of_objects, clashes.of_objects, walking.problems)


def check(objects: Iterable[bpy.types.Object] | None = None) -> list[Problem]:
    """What is wrong with these objects or, with none given, with the current scene's. It changes nothing."""
    # What a script has just moved or reshaped has stale bounds until then.
    bpy.context.view_layer.update()
    given = bpy.context.scene.objects if objects is None else live_objects(objects)
    chosen = list(dict.fromkeys(given))
    return [problem for finder in _FINDERS for problem in finder(chosen)]
