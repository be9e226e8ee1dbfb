"""Handing the scene to an engine or a pipeline."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

import bpy

from ..export import handoff
from ..export.handoff import Exported
from ..model.errors import Reason, SetoutError
from .arguments import listed, live_object


def export(
    path: str | os.PathLike[str],
    objects: Iterable[bpy.types.Object] | None = None,
    *,
    collision: bool | None = None,
    progress: Callable[[float], object] | None = None,
    **unknown: object,
) -> Exported:
    """Writes .glb, .gltf, .usda, .usdc or .fbx, by the suffix. With no `objects`, all that are visible.

    `collision` adds convex pieces, named for Godot in glTF and for Unreal in FBX; only FBX has them by default.
    `progress` is called with fractions from 0 to 1. The scene stays as it was, and so does an earlier file on failure.
    """
    if unknown:
        raise SetoutError(Reason.BAD_VALUE, f"Unknown option '{min(unknown)}'. The options are collision and progress")
    if collision not in (None, True, False):
        raise SetoutError(Reason.BAD_VALUE, f"collision must be True or False, not {collision!r}")
    if progress is not None and not callable(progress):
        raise SetoutError(Reason.BAD_VALUE, f"progress must be a function, not {type(progress).__name__}")
    return handoff.run(_target(path), _chosen(objects), collision, progress or (lambda _: None))


def _target(path: object) -> Path:
    text = os.fspath(path) if isinstance(path, str | os.PathLike) else None
    if not isinstance(text, str) or not text or "\0" in text:
        raise SetoutError(Reason.BAD_VALUE, f"Expected the path of a file, not {path!r}")
    if text.startswith("//") and not bpy.data.filepath:
        raise SetoutError(Reason.BAD_VALUE, f"'{text}' is relative to the .blend file, which has not been saved yet")
    return Path(os.path.abspath(os.path.expanduser(bpy.path.abspath(text))))


def _chosen(objects: object) -> list[bpy.types.Object]:
    view_layer = bpy.context.view_layer
    # What a script has just linked or hidden is not in the view layer's list until then.
    view_layer.update()
    if objects is None:
        chosen = [obj for obj in view_layer.objects if obj.visible_get()]
    else:
        chosen = list(dict.fromkeys(map(live_object, listed(objects, "The objects"))))
    if not chosen:
        why = "no object is visible" if objects is None else "the list of objects is empty"
        raise SetoutError(Reason.BAD_VALUE, f"There is nothing to export: {why}")
    if strays := set(chosen).difference(bpy.context.scene.objects):
        raise SetoutError(Reason.BAD_VALUE, f"'{min(obj.name for obj in strays)}' is not in the current scene")
    return chosen
