"""The Blender side of `formats`: a file's level into the scene, and the scene's objects into a file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import bpy

from ..model.errors import Reason, SetoutError
from . import formats, gathering, placing, settings
from .formats.limits import MAX_BYTES, unreadable

_MOST_WARNINGS = 100


@dataclass(frozen=True)
class Loaded:
    # The new blocks and empties, parents first.
    objects: list[bpy.types.Object]
    # What a person should know: what was skipped, and where it is in the file.
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Written:
    # Each object's name in the file, by its name in Blender.
    names: dict[str, str]
    warnings: tuple[str, ...]


def load(path: Path, progress: Callable[[float], object], options: dict[str, object]) -> Loaded:
    suffix, scene = path.suffix.lower(), bpy.context.scene
    if suffix not in formats.READERS:
        raise SetoutError(Reason.BAD_VALUE, f"'{path.name}' must end in one of {', '.join(formats.READERS)}")
    read = formats.READERS[suffix]
    formats.check_options(read, options, suffix)
    progress(0.0)
    try:
        text = _text_of(path)
        level = read(text, path.stem, settings.of_scene(scene), lambda done: progress(0.6 * done), **options)
        settings.check_fits(level.setting, scene)
        objects = placing.place(level, scene, lambda done: progress(0.6 + 0.35 * done))
    except SetoutError as error:
        raise SetoutError(error.reason, f"Cannot load '{path.name}'. {error}") from None
    if (garbled := text.find("\ufffd")) >= 0:
        line = text.count("\n", 0, garbled) + 1
        level.warnings.insert(0, f"Characters that are not UTF-8 were replaced, the first in line {line}")
    if (more := len(level.warnings) - _MOST_WARNINGS) > 0:
        level.warnings[_MOST_WARNINGS:] = [f"And {more} more warnings"]
    return Loaded(objects, tuple(level.warnings))


def _text_of(path: Path) -> str:
    try:
        if not path.is_file():
            raise unreadable(f"There is no such file in '{path.parent}'")
        if path.stat().st_size > MAX_BYTES:
            raise SetoutError(Reason.OVER_LIMIT, f"It is over {MAX_BYTES // 10**6} MB. Divide it into several files")
        text = path.read_text(encoding="utf-8-sig", errors=formats.undecodable(path.suffix))
    except OSError as error:
        raise unreadable(error.strerror or str(error)) from None
    if "\0" in text:
        raise unreadable("It is not UTF-8 text. If it is UTF-16, save it as UTF-8")
    return text


def _write(suffix: str, objects: Sequence[bpy.types.Object], path: Path, **options: object) -> Written:
    write = formats.WRITERS[suffix]
    formats.check_options(write, options, suffix)
    level = gathering.gather(objects, bpy.context.scene)
    if not level.items:
        raise SetoutError(Reason.BAD_VALUE, " ".join(["There are no blocks or empties to export.", *level.warnings]))
    path.write_text(write(level, **options), encoding="utf-8", errors=formats.undecodable(suffix), newline="\n")
    return Written({item.name: item.name for item in level.items}, tuple(level.warnings))


# By suffix: `write(objects, path, **options)`.
WRITERS: dict[str, Callable[..., Written]] = {suffix: partial(_write, suffix) for suffix in formats.WRITERS}
