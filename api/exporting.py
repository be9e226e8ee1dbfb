"""Handing the scene to an engine or a pipeline."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import bpy
import numpy as np

from ..export import choice, delivery, formats, handoff
from ..export.level import Options
from ..mirror import previews
from ..model.errors import Reason, SetoutError
from .arguments import listed, live_object
from .checks import check


@dataclass(frozen=True)
class Exported:
    # The file that was asked for, then its sidecar files.
    files: tuple[Path, ...]
    # Each object's name in the file, by its name in Blender.
    names: dict[str, str]
    # What a person should know: what the file lacks, and what `check` finds in its objects.
    warnings: tuple[str, ...]


def export(
    path: str | os.PathLike[str],
    objects: Iterable[bpy.types.Object] | None = None,
    *,
    collision: bool | None = None,
    world_uvs: bool = False,
    keep_names: bool = False,
    candela: bool = False,
    progress: Callable[[float], object] | None = None,
    **unknown: object,
) -> Exported:
    """Writes .glb, .gltf, .usd, .usda, .usdc or .fbx, by the suffix. With no `objects`, all visible ones but cutters.

    `collision` adds convex pieces, for Godot, UsdPhysics or Unreal; only FBX has them by default. `world_uvs` maps
    blocks by world position, in metres. `keep_names` keeps names that instruct an engine, such as "Ground-col".
    `candela` gives glTF's lamps physical units. `progress` is called with fractions from 0 to 1.
    The scene stays as it was, and so does an earlier file on failure.
    """
    flags = {"world_uvs": world_uvs, "keep_names": keep_names, "candela": candela}
    if unknown:
        known = f"collision, {', '.join(flags)} and progress"
        raise SetoutError(Reason.BAD_VALUE, f"Unknown option '{min(unknown)}'. The options are {known}")
    for name, value in {"collision": False if collision is None else collision, **flags}.items():
        if not isinstance(value, int | np.bool_) or value not in (True, False):
            raise SetoutError(Reason.BAD_VALUE, f"{name} must be True or False, not {value!r}")
    if progress is not None and not callable(progress):
        raise SetoutError(Reason.BAD_VALUE, f"progress must be a function, not {type(progress).__name__}")
    target, chosen, report = _target(path), _chosen(objects), progress or (lambda _: None)
    if target.suffix.lower() not in formats.BY_SUFFIX:
        raise SetoutError(Reason.BAD_VALUE, f"'{target.name}' must end in one of {', '.join(formats.BY_SUFFIX)}")

    with delivery.draft_for(target) as draft:
        report(0.0)
        with previews.suspended():
            problems = [problem.message for problem in check(chosen)]
            report(0.1)
            names, warnings = handoff.write(chosen, draft, Options(collision, **flags), report)
        files = delivery.deliver(draft, target)
    report(1.0)
    return Exported(files, names, (*warnings, *problems))


def _target(path: object) -> Path:
    text = os.fspath(path) if isinstance(path, str | os.PathLike) else None
    if not isinstance(text, str) or not text or "\0" in text:
        raise SetoutError(Reason.BAD_VALUE, f"Expected the path of a file, not {path!r}")
    if text.startswith("//") and not bpy.data.filepath:
        raise SetoutError(Reason.BAD_VALUE, f"'{text}' is relative to the .blend file, which has not been saved yet")
    return Path(os.path.abspath(os.path.expanduser(bpy.path.abspath(text))))


def _chosen(objects: object) -> list[bpy.types.Object]:
    if objects is None:
        chosen = choice.visible()
    else:
        chosen = list(dict.fromkeys(map(live_object, listed(objects, "The objects"))))
    if not chosen:
        why = "no object is visible" if objects is None else "the list of objects is empty"
        raise SetoutError(Reason.BAD_VALUE, f"There is nothing to export: {why}")
    if strays := set(chosen).difference(bpy.context.scene.objects):
        raise SetoutError(Reason.BAD_VALUE, f"'{min(obj.name for obj in strays)}' is not in the current scene")
    return chosen
