"""glTF: metres, Y up, around the working origin."""

import json
import math
import struct
from pathlib import Path
from typing import Any
from urllib.parse import quote

import bpy
import numpy as np

from ....model import rotations
from ....scene.snapshot.nodes import IDENTITY, UNSCALED, Y_UP, Node
from .. import exporters, names, staging
from ..engine import Engine
from ..job import Job
from . import library
from .meshes import Meshes

_LIGHTS = "KHR_lights_punctual"


def _problem(suffix: str) -> str | None:
    if exporters.exists(bpy.ops.export_scene.gltf):
        return None
    return "Blender's glTF add-on is turned off. Turn on 'glTF 2.0 format' in Preferences > Add-ons"


def _write(level: Job, path: Path) -> None:
    stage = staging.set_up(level)
    document, content, parts = library.exported(stage, path, candela=level.options.candela)
    _convert_devices(document, level)
    meshes = Meshes(document, content, parts)
    entries: dict[Node, dict[str, Any]] = {}
    roots, dark = list[int](), []
    for index, node in enumerate(level.nodes):
        entry = entries[node] = {"name": node.name, **_transform(node, level)}
        (entries[node.parent].setdefault("children", []) if node.parent else roots).append(index)
        if node.properties:
            entry["extras"] = node.properties
        if node.surface and (mesh := meshes.index_of(node.surface, node.name)) is not None:
            entry["mesh"] = mesh
        elif node.device and not _attach_device(entry, parts[node.device], document):
            dark.append(node.label)
    level.warn_of("glTF has no such light or camera as {}, so only its place was exported", dark)

    # Readers differ in which of the two they pass on.
    place = {"origin": level.origin.position, "crs": level.origin.crs, "meters_per_unit": level.metres_per_unit}
    document["asset"]["extras"] = place
    document["scene"], document["scenes"] = 0, [{"name": bpy.context.scene.name, "nodes": roots, "extras": place}]
    document["nodes"] = list(entries.values())
    _save(document, meshes.content, path)


def _transform(node: Node, level: Job) -> dict[str, Any]:
    x, y, z = node.relative_to(level.origin.position)
    metres, found = level.metres_per_unit, dict[str, Any]()
    if x or y or z:
        found["translation"] = (x * metres, z * metres, 0.0 - y * metres)
    # A mesh's own axes are turned Y up with it. Lights and cameras look along their -Z in glTF too.
    own = IDENTITY if node.device else Y_UP
    if node.device or node.rotation is not IDENTITY:
        w, x, y, z = rotations.from_matrix(Y_UP @ node.rotation @ own.T)
        if x or y or z:
            found["rotation"] = (x, y, z, w)
    if node.scale != UNSCALED:
        found["scale"] = (np.abs(own) @ node.scale).tolist()
    return found


def _attach_device(entry: dict[str, Any], staged: dict[str, Any], document: dict[str, Any]) -> bool:
    if "camera" in staged:
        entry["camera"] = staged["camera"]
        device = document["cameras"][staged["camera"]]
    elif light := staged.get("extensions", {}).get(_LIGHTS):
        entry["extensions"] = {_LIGHTS: light}
        device = document["extensions"][_LIGHTS]["lights"][light["light"]]
    else:
        return False
    device.setdefault("name", entry["name"])
    return True


def _convert_devices(document: dict[str, Any], level: Job) -> None:
    """Blender's exporter takes a scene unit for a metre."""
    metres = level.metres_per_unit
    for camera in document.get("cameras", ()):
        del camera["name"]
        lens = camera[camera["type"]]
        lens.update({key: lens[key] * metres for key in ("znear", "zfar", "xmag", "ymag") if key in lens})
    for light in document.get("extensions", {}).get(_LIGHTS, {}).get("lights", ()):
        del light["name"]
        is_sun = light["type"] == "directional"
        factor = 1.0 if is_sun else metres**2
        if not level.options.candela:
            # An energy of 1 in Godot shows a white wall as white, which takes an irradiance of pi in Blender.
            # Its importer has lamps fade with the square of the distance, as Blender's do.
            factor /= math.pi
        light["intensity"] = light.get("intensity", 1) * factor
        if "range" in light:
            light["range"] *= metres


def _save(document: dict[str, Any], content: bytearray, path: Path) -> None:
    binary = path.suffix == ".glb"
    document["buffers"] = [{"byteLength": len(content)}] if content else []
    if content and not binary:
        path.with_suffix(".bin").write_bytes(content)
        document["buffers"][0]["uri"] = quote(path.with_suffix(".bin").name)
    # glTF allows no empty list.
    document = {key: value for key, value in document.items() if value != []}
    text = json.dumps(document, indent=None if binary else 1, separators=(",", ":"), allow_nan=False).encode()
    if not binary:
        path.write_bytes(text)
        return
    text += b" " * (-len(text) % 4)
    chunks: list[bytes | bytearray] = [struct.pack("<I4s", len(text), b"JSON"), text]
    if content:
        chunks += [struct.pack("<I4s", len(content), b"BIN"), content]
    with path.open("wb") as file:
        file.writelines((struct.pack("<4sII", b"glTF", 2, 12 + sum(map(len, chunks))), *chunks))


ENGINE = Engine(_problem, _write, names.godot_collider, plain_name=names.for_godot, name="Godot", in_metres=True)
