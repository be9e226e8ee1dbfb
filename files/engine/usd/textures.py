"""Blender's USD exporter copies all images into one folder, by the names of their files."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import bpy

from ..losses import file_of
from ..names import Names


def size_of(image: bpy.types.Image) -> int:
    if image.packed_file:
        return int(image.packed_file.size)
    return os.path.getsize(path) if os.path.isfile(path := file_of(image)) else 4 * image.size[0] * image.size[1]


@contextmanager
def named_apart(images: Iterable[bpy.types.Image]) -> Iterator[None]:
    """Meanwhile an image whose file has the name of another's leads to a numbered copy."""
    by_file: dict[tuple[str, str], list[bpy.types.Image]] = {}
    for image in images:
        if image.source == "FILE" and image.filepath:
            by_file.setdefault((file_of(image), image.name_full if image.packed_file else ""), []).append(image)
    files = [(Path(key[0]), by_file[key]) for key in sorted(by_file)]
    stems = Names(ignore_case=True).assign([path.stem for path, _ in files], str)
    with tempfile.TemporaryDirectory() as folder, ExitStack() as undo:
        for (path, users), stem in zip(files, stems, strict=True):
            if stem == path.stem:
                continue
            copy = Path(folder, stem + path.suffix)
            if path.is_file():
                shutil.copyfile(path, copy)
            for image in users:
                undo.callback(setattr, image, "filepath_raw", image.filepath_raw)
                image.filepath_raw = str(copy)
        yield
