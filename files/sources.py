"""The files that hold more than was loaded from them. An export in their place would lose the rest.

A scene knows them by their content, so this lasts through saving, undo and renaming, and stores no path.
"""

import hashlib
from pathlib import Path

import bpy

from ..model.errors import Reason, SetoutError

KEY = "setout_loaded_in_part"


def note_partly_loaded(path: Path) -> None:
    if (mark := _mark(path)) not in _known(scene := bpy.context.scene):
        scene[KEY] = " ".join([*_known(scene), mark])


def check_spared(path: Path) -> None:
    known = [mark for scene in bpy.data.scenes for mark in _known(scene)]
    if known and path.is_file() and _mark(path) in known:
        message = f"'{path.name}' holds more than was loaded from it, which an export would lose. Choose another name"
        raise SetoutError(Reason.EXPORT_FAILED, message)


def _known(scene: bpy.types.Scene) -> list[str]:
    return str(scene.get(KEY, "")).split()


def _mark(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
