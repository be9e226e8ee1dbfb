"""Finding what is wrong with a level."""

from collections.abc import Iterable

import bpy

from ..checks import ledger
from ..checks.problems import Problem
from ..scene.snapshot import level
from .arguments import live_objects


def check(objects: Iterable[bpy.types.Object] | None = None) -> list[Problem]:
    """What is wrong with these objects or, with none given, with the current scene's. It changes nothing."""
    given = bpy.context.scene.objects if objects is None else live_objects(objects)
    ids = list(dict.fromkeys(obj.session_uid for obj in given))
    return ledger.check(level.current(afresh=True), ids)
