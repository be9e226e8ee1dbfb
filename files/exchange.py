"""The Blender side of `formats`: a file's level into the scene, and the scene's objects into a file."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import bpy

from ..model.errors import Reason, SetoutError
from . import gathering, placing, settings
from .formats.level import Level
from .formats.limits import MAX_BYTES, unreadable
from .formats.report import Written

_MOST_WARNINGS = 100


@dataclass(frozen=True)
class Loaded:
    # The new objects, parents first.
    objects: list[bpy.types.Object]
    # What a person should know: what was skipped, and where it is in the file.
    warnings: tuple[str, ...]


def load(read: Callable[..., Level], path: Path, progress: Callable[[float], object], **options: object) -> Loaded:
    """`read(path, setting, progress, **options)`"""
    scene = bpy.context.scene
    progress(0.0)
    try:
        with reading(path):
            level = read(path, settings.of_scene(scene), lambda done: progress(0.6 * done), **options)
        settings.check_fits(level.setting, scene)
        objects = placing.place(level, scene, lambda done: progress(0.6 + 0.35 * done))
    except SetoutError as error:
        raise SetoutError(error.reason, f"Cannot load '{path.name}'. {error}") from None
    if (more := len(level.warnings) - _MOST_WARNINGS) > 0:
        level.warnings[_MOST_WARNINGS:] = [f"And {more} more warnings"]
    return Loaded(objects, tuple(level.warnings))


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        if not path.is_file():
            raise unreadable(f"There is no such file in '{path.parent}'")
        if path.stat().st_size > MAX_BYTES:
            raise SetoutError(Reason.OVER_LIMIT, f"It is over {MAX_BYTES // 10**6} MB. Divide it into several files")
        yield
    except OSError as error:
        raise unreadable(error.strerror or str(error)) from None


def from_text(read: Callable[..., Level], undecodable: str, path: Path, *more: object, **options: object) -> Level:
    text = path.read_text(encoding="utf-8-sig", errors=undecodable)
    if "\0" in text:
        raise unreadable("It is not UTF-8 text. If it is UTF-16, save it as UTF-8")
    level = read(text, path.stem, *more, **options)
    if (garbled := text.find("\ufffd")) >= 0:
        line = text.count("\n", 0, garbled) + 1
        level.warnings.insert(0, f"Characters that are not UTF-8 were replaced, the first in line {line}")
    return level


def save(
    write: Callable[..., str],
    undecodable: str,
    objects: Sequence[bpy.types.Object],
    path: Path,
    progress: Callable[[float], object],
    **options: object,
) -> Written:
    level = gathering.gather(objects, bpy.context.scene)
    if not level.items:
        raise SetoutError(Reason.BAD_VALUE, " ".join(["There are no blocks or empties to export.", *level.warnings]))
    progress(0.5)
    path.write_text(write(level, **options), encoding="utf-8", errors=undecodable, newline="\n")
    return Written({item.name: item.name for item in level.items}, level.warnings)
