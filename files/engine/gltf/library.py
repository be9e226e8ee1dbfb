"""The document that Blender's exporter makes of the staged parts, which the level is then written into."""

import json
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import bpy

from ....scene.sync import selection
from ... import delivery
from .. import exporters
from ..staging import Part, Stage

# A .glb has a header of 12 bytes. Each chunk then starts with its length and its type, in 8.
_TEXT_LENGTH_AT, _TEXT_AT, _CHUNK_HEADER = 12, 20, 8


class Library(NamedTuple):
    document: dict[str, Any]
    content: bytes
    # The node that the exporter wrote for each part.
    parts: dict[Part, dict[str, Any]]


def exported(stage: Stage, path: Path, *, candela: bool) -> Library:
    """For a .gltf, textures are left in a folder beside `path`."""
    if stage.collection is None:
        return Library({"asset": {"version": "2.0"}}, b"", {})
    binary = path.suffix == ".glb"
    with _selected(stage.collection):
        exporters.call(
            bpy.ops.export_scene.gltf,
            filepath=str(path),
            export_format="GLB" if binary else "GLTF_SEPARATE",
            export_texture_dir="" if binary else delivery.texture_folder(path),
            use_selection=True,
            use_active_scene=True,
            export_yup=True,
            export_cameras=True,
            export_lights=True,
            export_import_convert_lighting_mode="SPEC" if candela else "COMPAT",
            export_extras=False,
            # Each of these keeps the exporter from changing the frame or a pose.
            export_current_frame=True,
            export_animations=False,
            export_skins=False,
            export_rest_position_armature=False,
        )
    text, content = path.read_bytes(), b""
    if binary:
        end = _TEXT_AT + struct.unpack_from("<I", text, _TEXT_LENGTH_AT)[0]
        text, content = text[_TEXT_AT:end], text[end + _CHUNK_HEADER :]
    elif path.with_suffix(".bin").exists():
        content = path.with_suffix(".bin").read_bytes()
    document = json.loads(text)
    nodes = {node["name"]: node for node in document.get("nodes", ())}
    return Library(document, content, {part: nodes.get(name, {}) for part, name in stage.names.items()})


@contextmanager
def _selected(collection: bpy.types.Collection) -> Iterator[None]:
    """The exporter can take a collection, but searches it from the start for each object in the scene."""
    before = selection.objects()
    with selection.unannounced():
        try:
            selection.replace(collection.objects, None)
            yield
        finally:
            selection.replace(before, None)
