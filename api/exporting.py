"""Handing the scene to an engine or a pipeline."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import bpy

from ..checks import ledger
from ..files import delivery, omissions, table
from ..model.errors import Reason, SetoutError
from ..scene.edit import previews, suspension
from ..scene.snapshot import level
from .arguments import flag, live_objects
from .collector import collecting_seldom


@dataclass(frozen=True)
class Exported:
    # The file that was asked for, then its sidecar files. For the plans of several storeys, one file for each.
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
    **options: object,
) -> Exported:
    """Writes glTF, USD, FBX, .map, .setout, .dxf or .svg, by the suffix. With no `objects`, all that are in the level.

    `collision` adds convex pieces, for Godot, UsdPhysics or Unreal; only FBX has them by default. `world_uvs` maps
    blocks by world position, in metres. `keep_names` keeps names that instruct an engine, such as "Ground-col".
    `candela` gives glTF's lamps physical units, and `units_per_metre` is the scale of a .map. A plan takes `cut`, its
    height over the floor, and `scale`, which is 50 for 1:50. `progress` is called with fractions from 0 to 1.
    The scene stays as it was, and so does an earlier file on failure.
    """
    flags = {"collision": collision, "world_uvs": world_uvs, "keep_names": keep_names, "candela": candela}
    for name, value in flags.items():
        if value is not None and not (isinstance(value, int) and value in (0, 1)):
            flag(value, name)
    if progress is not None and not callable(progress):
        raise SetoutError(Reason.BAD_VALUE, f"progress must be a function, not {type(progress).__name__}")
    target, report = file_path(path), progress or (lambda _: None)
    suffix = table.suffix_of(target, table.SAVERS)
    saver = table.SAVERS[suffix]
    options |= {name: value for name, value in flags.items() if value or name in saver.options}
    table.check_options(options, saver.options, suffix)
    given = None if objects is None else _in_scene(objects)

    with delivery.draft_for(target) as draft:
        report(0.0)
        with previews.suspended(), suspension.for_export(given) as given, collecting_seldom():
            snapshot = level.current(afresh=True)
            chosen = given or _visible(snapshot)
            problems = [problem.message for problem in ledger.check(snapshot, [obj.session_uid for obj in chosen])]
            is_whole = given is None or set(given).issuperset(bpy.context.scene.objects)
            omitted = omissions.of_whole(snapshot, chosen) if is_whole else []
            report(0.1)
            written = saver.save(chosen, draft, report, **options)
        report(0.9)
        files = delivery.deliver(draft, target)
    report(1.0)
    return Exported(files, written.names, (*omitted, *written.warnings, *problems))


def file_path(path: object) -> Path:
    text = os.fspath(path) if isinstance(path, str | os.PathLike) else None
    if not isinstance(text, str) or not text or "\0" in text:
        given = repr(text) if isinstance(text, str) else type(path).__name__
        raise SetoutError(Reason.BAD_VALUE, f"Expected the path of a file, not {given}")
    if text.startswith("//") and not bpy.data.filepath:
        raise SetoutError(Reason.BAD_VALUE, f"'{text}' is relative to the .blend file, which has not been saved yet")
    return Path(os.path.abspath(os.path.expanduser(bpy.path.abspath(text))))


def _visible(snapshot: level.Snapshot) -> list[bpy.types.Object]:
    """In the Outliner's order, which a file keeps from one opening to the next."""
    if chosen := [each.object for each in snapshot.of(bpy.context.view_layer.objects) if each.counts]:
        return chosen
    raise SetoutError(Reason.BAD_VALUE, "There is nothing to export: no object is visible")


def _in_scene(objects: object) -> list[bpy.types.Object]:
    if not (chosen := list(dict.fromkeys(live_objects(objects)))):
        raise SetoutError(Reason.BAD_VALUE, "There is nothing to export: the list of objects is empty")
    if strays := set(chosen).difference(bpy.context.scene.objects):
        raise SetoutError(Reason.BAD_VALUE, f"'{min(obj.name for obj in strays)}' is not in the current scene")
    return chosen
