"""The FBX objects that Setout writes itself, laid out as Blender's exporter lays out its own."""

import json
import math
from functools import cache
from typing import Any

import numpy as np

from ....model import rotations
from ....model.vectors import Array
from ....scene.snapshot.nodes import IDENTITY, UNSCALED, Y_UP, Node
from ....scene.snapshot.surfaces import Surface
from ..job import Job
from .records import Id, Record, record

# Blender's lights and cameras look along -Z. In FBX a light looks along -Y, and a camera along +X.
_OWN_AXES = {"Light": Y_UP.T, "Camera": np.array(((0.0, 0, 1), (0, 1, 0), (-1, 0, 0)))}
_TYPES = {bool: ("bool", ""), int: ("int", "Integer"), float: ("double", "Number"), str: ("KString", "")}
_TRANSFORM = ("Lcl Translation", "Lcl Rotation", "Lcl Scaling")

# For the records that are the same in every object.
_shared = cache(record)


def titled(name: str, kind: str) -> str:
    return f"{name}\0\1{kind}"


def model(identity: Id, node: Node, staged: Record, level: Job) -> Record:
    """After the model that Blender wrote for a part of the same kind."""
    kind = staged.text(2) if node.surface or node.device else "Null"
    settings = staged.child(b"Properties70")
    kept = [each for each in settings.children or () if each.text(0) not in _TRANSFORM]
    own = record("Properties70", children=[*_transform(node, kind, level), *kept, *_user_properties(node.properties)])
    children = [own if each is settings else each for each in staged.children or ()]
    return record("Model", identity, titled(node.name, "Model"), kind, children=children)


def null(identity: Id, name: str) -> Record:
    children = [_shared("TypeFlags", "Null"), record("Properties70", children=[])]
    return record("NodeAttribute", identity, titled(name, "NodeAttribute"), "Null", children=children)


def plain_material(identity: Id) -> Record:
    """FBX has no empty slot for the faces that have none."""
    children = [record("Version", 102), record("ShadingModel", "Phong"), record("MultiLayer", 0)]
    return record("Material", identity, titled("Default", "Material"), "", children=children)


def geometry(identity: Id, name: str, surface: Surface) -> Record:
    # The last corner of each polygon is complemented.
    corners = surface.corners.astype(np.int32)
    corners[surface.starts - 1] ^= -1
    smoothing = np.full(len(surface.starts), int(surface.smooth))
    layers = [_layer("Smoothing", 102, "ByPolygon", "Direct", record("Smoothing", smoothing))]
    if surface.normals is not None:
        layers.append(_layer("Normal", 101, "ByPolygonVertex", "Direct", record("Normals", surface.normals)))
    if surface.uvs is not None:
        arrays = record("UV", surface.uvs), record("UVIndex", np.arange(len(corners)))
        layers.append(_layer("UV", 101, "ByPolygonVertex", "IndexToDirect", *arrays, name=surface.uv_name))
    if any(surface.materials):
        mapping, paint = ("AllSame", np.zeros(1, int)) if surface.paint is None else ("ByPolygon", surface.paint)
        layers.append(_layer("Material", 101, mapping, "IndexToDirect", record("Materials", paint)))
    children = [
        _shared("GeometryVersion", 124),
        record("Vertices", surface.points),
        record("PolygonVertexIndex", corners),
        *layers,
        _layer_list(*(layer.kind for layer in layers)),
    ]
    return record("Geometry", identity, titled(name, "Geometry"), "Mesh", children=children)


def _layer(kind: str, version: int, mapping: str, reference: str, *arrays: Record, name: str = "") -> Record:
    heading = [
        _shared("Version", version),
        _shared("Name", name),
        _shared("MappingInformationType", mapping),
        _shared("ReferenceInformationType", reference),
    ]
    return record(f"LayerElement{kind}", 0, children=[*heading, *arrays])


@cache
def _layer_list(*kinds: bytes) -> Record:
    listed = [record("LayerElement", children=[record("Type", k.decode()), record("TypedIndex", 0)]) for k in kinds]
    return record("Layer", 0, children=[record("Version", 100), *listed])


def _transform(node: Node, kind: str, level: Job) -> list[Record]:
    """Vertices stay in scene units, Z up. Each root turns and scales them to centimetres, Y up."""
    translation, rotation, scale = (
        np.array(node.relative_to(level.origin.position)),
        node.rotation,
        np.array(node.scale),
    )
    if node.parent is None:
        centimetres = 100 * level.metres_per_unit
        translation, rotation, scale = Y_UP @ translation * centimetres, Y_UP @ rotation, scale * centimetres
    if kind in _OWN_AXES:
        rotation, scale = rotation @ _OWN_AXES[kind], scale @ np.abs(_OWN_AXES[kind])
    values = (tuple(translation.tolist()), _degrees(rotation), tuple(scale.tolist()))
    usual = ((0, 0, 0), (0, 0, 0), UNSCALED)
    rows = zip(_TRANSFORM, values, usual, strict=True)
    return [record("P", name, name, "", "A", *value) for name, value, default in rows if value != default]


def _degrees(rotation: Array) -> tuple[float, ...]:
    if rotation is IDENTITY:
        return (0.0, 0.0, 0.0)
    return tuple(math.degrees(angle) + 0.0 for angle in rotations.to_euler(rotations.from_matrix(rotation)))


def _user_properties(properties: dict[str, Any]) -> list[Record]:
    """What FBX has no type for goes as JSON text."""
    found = []
    for key, value in properties.items():
        if isinstance(value, list) and len(value) == 3 and all(isinstance(each, float) for each in value):
            found.append(record("P", key, "Vector3D", "Vector", "U", *value))
        else:
            single = value if type(value) in _TYPES else json.dumps(value, ensure_ascii=False)
            found.append(record("P", key, *_TYPES[type(single)], "U", single))
    return found
