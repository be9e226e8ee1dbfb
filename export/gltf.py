"""glTF: metres, Y up, around the working origin."""

import json
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

from ..mirror import selection
from . import exporters
from .staging import Stage

# Magic, version, file length, then the first chunk's length and type.
_GLB_HEADER = struct.Struct("<4sIII4s")


def problem() -> str | None:
    if exporters.exists(bpy.ops.export_scene.gltf):
        return None
    return "Blender's glTF add-on is turned off. Turn on 'glTF 2.0 format' in Preferences > Add-ons"


def write(stage: Stage, path: Path) -> None:
    binary = path.suffix == ".glb"
    with _selected(stage.collection):
        exporters.call(
            bpy.ops.export_scene.gltf,
            filepath=str(path),
            export_format="GLB" if binary else "GLTF_SEPARATE",
            use_selection=True,
            use_active_scene=True,
            export_yup=True,
            export_cameras=True,
            export_lights=True,
            export_extras=False,
            # Each of these keeps the exporter from changing the frame or a pose.
            export_current_frame=True,
            export_animations=False,
            export_skins=False,
            export_rest_position_armature=False,
        )
    content = path.read_bytes()
    if not binary:
        path.write_bytes(_finished(content, stage, indent=1))
        return
    magic, version, _, length, kind = _GLB_HEADER.unpack_from(content)
    end = _GLB_HEADER.size + length
    text = _finished(content[_GLB_HEADER.size : end], stage, indent=None)
    text += b" " * (-len(text) % 4)
    header = _GLB_HEADER.pack(magic, version, len(content) - length + len(text), len(text), kind)
    path.write_bytes(header + text + content[end:])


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


def _finished(text: bytes, stage: Stage, indent: int | None) -> bytes:
    document = json.loads(text)
    for entry in document.get("nodes", ()):
        if node := stage.nodes.get(entry.get("name")):
            x, y, z = (node.relative_to(stage.origin.position) * stage.meters_per_unit).tolist()
            entry.pop("translation", None)
            if x or y or z:
                entry["translation"] = [x, z, 0.0 - y]
    lights = document.get("extensions", {}).get("KHR_lights_punctual", {}).get("lights", ())
    for entry in (*document.get("nodes", ()), *document.get("meshes", ()), *document.get("cameras", ()), *lights):
        if node := stage.nodes.get(entry.get("name")):
            entry["name"] = node.name
    # Readers differ in which of the two they pass on.
    for owner in (document["asset"], *document["scenes"]):
        owner.setdefault("extras", {}).update(_georeference(stage))
    return json.dumps(document, indent=indent, separators=(",", ":"), allow_nan=False).encode()


def _georeference(stage: Stage) -> dict[str, Any]:
    return {"origin": stage.origin.position, "crs": stage.origin.crs, "meters_per_unit": stage.meters_per_unit}
