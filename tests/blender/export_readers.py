"""Reads exported files back, with no code of Setout's. Everything comes out Z up; glTF and FBX in metres."""

import importlib.metadata
import json
import os
import shutil
import struct
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

import bpy
import numpy as np
import pytest
from mathutils import Euler, Quaternion

from locations import CACHE

Y_UP_TO_Z_UP = np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])

needs_usd = pytest.mark.skipif(not bpy.app.build_options.usd, reason="this Blender was built without USD")
USDA, USDC = (pytest.param(suffix, marks=needs_usd) for suffix in (".usda", ".usdc"))
each_format = pytest.mark.parametrize("suffix", [".glb", USDA, ".fbx"])
each_engine = pytest.mark.parametrize("suffix", [".glb", ".fbx"])

VALIDATE = """
const [validator, file] = process.argv.slice(1), fs = require("fs"), path = require("path");
const bytes = (name) => new Uint8Array(fs.readFileSync(name));
const externalResourceFunction = async (uri) => bytes(path.join(path.dirname(file), decodeURIComponent(uri)));
require(validator).validateBytes(bytes(file), { externalResourceFunction })
  .then((report) => console.log(JSON.stringify(report.issues.messages)));
"""


@dataclass
class Item:
    name: str
    parent: str | None
    matrix: np.ndarray
    kind: str = "empty"
    label: str | None = None
    points: list = field(default_factory=list)
    polygons: list = field(default_factory=list)
    materials: list = field(default_factory=list)
    # Of each corner, in the order of the polygons.
    normals: list = field(default_factory=list)
    uvs: list = field(default_factory=list)
    properties: dict = field(default_factory=dict)
    collides_as: str | None = None

    @property
    def position(self):
        return tuple(np.array(self.matrix)[:3, 3].tolist())

    @property
    def world_points(self):
        return np.array(self.points) @ np.array(self.matrix)[:3, :3].T + self.position

    @property
    def corner_points(self):
        return self.world_points[np.concatenate(self.polygons)]

    @property
    def triangles(self):
        """World corners around the item's own position, wound outward."""
        linear = np.array(self.matrix)[:3, :3]
        fans = [(each[0], each[k - 1], each[k]) for each in self.polygons for k in range(2, len(each))]
        return (np.array(self.points) @ linear.T)[np.array(fans)[:, :: int(np.sign(np.linalg.det(linear)))]]

    @property
    def volume(self):
        return float(np.linalg.det(self.triangles).sum()) / 6

    def height_of(self, point):
        """How far a world point lies outside the farthest of the faces' planes."""
        a, b, c = self.triangles.transpose(1, 0, 2)
        normals = np.cross(b - a, c - a)
        normals /= np.linalg.norm(normals, axis=1, keepdims=True)
        return ((np.subtract(point, self.position) - a) * normals).sum(axis=1).max()

    @property
    def is_convex(self):
        return max(map(self.height_of, self.world_points)) < 1e-5


class Contents(dict):
    def __init__(self, items, metadata=None):
        super().__init__((item.name, item) for item in items)
        assert len(self) == len(items), "names repeat"
        self.metadata = metadata

    def children(self, name):
        return [item for item in self.values() if item.parent == name]


def read(path):
    return {".gl": _read_gltf, ".us": _read_usd, ".fb": _read_fbx}[path.suffix.lower()[:3]](path)


def gltf_errors(path):
    validator = Path(os.environ.get("SETOUT_NODE_MODULES", CACHE / "node" / "node_modules"), "gltf-validator")
    if not (shutil.which("node") and validator.exists()):
        # Blender's program may run in a system of its own, without Node.
        assert not (os.environ.get("SETOUT_REQUIRE_ALL") and not bpy.app.binary_path), "no glTF validator"
        pytest.skip("needs Node and the glTF validator: run `make validator`")
    return [each for each in _printed_by("node", "-e", VALIDATE, validator, path) if each["severity"] == 0]


def gltf_parts(path):
    content = path.read_bytes()
    if content[:4] == b"glTF":
        end = 20 + struct.unpack_from("<I", content, 12)[0]
        return json.loads(content[20:end]), content[end + 8 :]
    document = json.loads(content)
    return document, path.with_name(unquote(document["buffers"][0]["uri"])).read_bytes()


def _printed_by(*command):
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def _matrix(translation, rotation, scale):
    matrix = np.identity(4)
    matrix[:3, :3], matrix[:3, 3] = np.array(rotation.to_matrix()) * scale, translation
    return matrix


def _read_usd(path):
    if not any(importlib.metadata.distributions(name="usd-core")):
        pytest.skip("needs usd-core")
    found = _printed_by(sys.executable, Path(__file__).with_name("export_usd_reader.py"), path)
    return Contents([Item(**item) for item in found["items"]], found["metadata"])


def _read_gltf(path):
    document, buffer = gltf_parts(path)
    items = []

    def rows(index):
        accessor = document["accessors"][index]
        dtype = {5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        start = document["bufferViews"][accessor["bufferView"]].get("byteOffset", 0)
        width = {"SCALAR": 1, "VEC2": 2, "VEC3": 3}[accessor["type"]]
        return np.frombuffer(buffer, dtype, accessor["count"] * width, start).reshape(-1, width)

    def visit(index, parent):
        node = document["nodes"][index]
        x, y, z, w = node.get("rotation", (0, 0, 0, 1))
        local = _matrix(node.get("translation", 0), Quaternion((w, x, y, z)), node.get("scale", 1))
        item = Item(node["name"], parent and parent.name, (parent.matrix if parent else Y_UP_TO_Z_UP) @ local)
        item.properties = node.get("extras", {})
        item.kind = (
            "mesh" if "mesh" in node else "camera" if "camera" in node else "light" if "extensions" in node else "empty"
        )
        for primitive in document["meshes"][node["mesh"]]["primitives"] if "mesh" in node else ():
            attributes, corners = primitive["attributes"], rows(primitive["indices"]).ravel().astype(int)
            item.polygons += (corners.reshape(-1, 3) + len(item.points)).tolist()
            item.points += rows(attributes["POSITION"]).tolist()
            if "NORMAL" in attributes:
                item.normals += rows(attributes["NORMAL"])[corners].tolist()
            if "TEXCOORD_0" in attributes:
                item.uvs += (rows(attributes["TEXCOORD_0"])[corners] * (1, -1) + (0, 1)).tolist()
            if "material" in primitive:
                item.materials.append(document["materials"][primitive["material"]]["name"])
        items.append(item)
        for child in node.get("children", ()):
            visit(child, item)

    for root in document["scenes"][document["scene"]]["nodes"]:
        visit(root, None)
    return Contents(items, document["asset"]["extras"])


def _read_fbx(path):
    from io_scene_fbx import parse_fbx

    def part(element, name):
        return next(each for each in element.elems if each.id == name)

    def settings(element):
        return {each.props[0].decode(): each.props[4:] for each in part(element, b"Properties70").elems}

    def name_of(element):
        return element.props[1].partition(b"\0")[0].decode()

    def plain(values):
        return list(values) if len(values) > 1 else values[0].decode() if isinstance(values[0], bytes) else values[0]

    def of_corners(geometry, layer, name, width):
        arrays = {each.id: each.props[0] for found in geometry.elems if found.id == layer for each in found.elems}
        rows = np.reshape(arrays.get(name, ()), (-1, width))
        return rows[np.array(arrays[name + b"Index"])] if name + b"Index" in arrays else rows

    root, _ = parse_fbx.parse(str(path))
    objects = {each.props[0]: each for each in part(root, b"Objects").elems}
    links = [each.props[1:3] for each in part(root, b"Connections").elems]
    (centimetres,) = settings(part(root, b"GlobalSettings"))["UnitScaleFactor"]
    items = []

    def visit(key, owner, matrix):
        for child in (child for child, parent in links if parent == key):
            element = objects[child]
            if element.id == b"Model":
                values = settings(element)
                turn = Euler(np.radians(values.get("Lcl Rotation", (0, 0, 0))))
                local = _matrix(values.get("Lcl Translation", 0), turn, values.get("Lcl Scaling", 1))
                kind = element.props[2].decode().lower().replace("null", "empty")
                items.append(Item(name_of(element), owner and owner.name, matrix @ local, kind))
                custom = [each.props for each in part(element, b"Properties70").elems if each.props[3] == b"U"]
                items[-1].properties = {each[0].decode(): plain(each[4:]) for each in custom}
                visit(child, items[-1], matrix @ local)
            elif element.id == b"Material":
                owner.materials.append(name_of(element))
            elif element.id == b"Geometry":
                owner.points = np.reshape(part(element, b"Vertices").props[0], (-1, 3))
                corners = np.array(part(element, b"PolygonVertexIndex").props[0])
                owner.polygons = np.split(np.maximum(corners, ~corners), np.flatnonzero(corners < 0)[:-1] + 1)
                owner.normals = of_corners(element, b"LayerElementNormal", b"Normals", 3)
                owner.uvs = of_corners(element, b"LayerElementUV", b"UV", 2)

    visit(0, None, Y_UP_TO_Z_UP @ np.diag([centimetres / 100] * 3 + [1]))
    return Contents(items)
