"""The text of the prims that Setout writes itself."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from ....model.vectors import Array, Vector
from ....scene.snapshot.nodes import IDENTITY, UNSCALED, Node
from ....scene.snapshot.surfaces import Surface
from .. import names
from ..job import Job
from ..staging import Swatch, swatches_of

INDENT = "    "
_TYPES = {bool: "bool", int: "int", float: "double", str: "string"}
_BOUND = ' (\n    prepend apiSchemas = ["MaterialBindingAPI"]\n)'
_COLLIDING = ' (\n    prepend apiSchemas = ["PhysicsCollisionAPI", "PhysicsMeshCollisionAPI"]\n)'
_ESCAPED = re.compile(r'[\x00-\x1f\x7f"\\]')


def header(level: Job) -> str:
    lines = (
        "customLayerData = {",
        f"    string crs = {_quoted(level.origin.crs)}",
        f"    double3 origin = {_doubles(level.origin.position)}",
        "}",
        'defaultPrim = "root"',
        f"metersPerUnit = {level.metres_per_unit!r}",
        'upAxis = "Z"',
    )
    return f"#usda 1.0\n(\n{_inside(lines)})\n\n"


def xform(node: Node) -> str:
    """Left open, for what it holds."""
    lines, order = [f"double3 xformOp:translate = {_doubles(node.translation)}"], '"xformOp:translate"'
    if node.rotation is not IDENTITY or node.scale != UNSCALED:
        # A matrix, because USD takes a quaternion through an arc cosine, which loses half the digits of a small turn.
        matrix = np.identity(4)
        matrix[:3, :3] = (node.rotation * node.scale).T
        lines.append(f"matrix4d xformOp:transform = ({', '.join(map(_doubles, matrix.tolist()))})")
        order += ', "xformOp:transform"'
    lines += [f"uniform token[] xformOpOrder = [{order}]", *_user_properties(node.properties)]
    shown = "" if node.convex is not None else f" (\n    displayName = {_quoted(node.label)}\n)"
    return f'def Xform "{node.name}"{shown}\n{{\n{_inside(lines)}'


def mesh(surface: Surface, convex: bool | None, bindings: Mapping[Swatch, str | None]) -> str:
    """All that follows the prim's name. It is a collider unless `convex` is None."""
    points = _singles(surface.points)
    extent = [end(points[axis::3]) for end in (min, max) for axis in range(3)]
    lines = [
        f"float3[] extent = {_rows(extent, 3)}",
        f"int[] faceVertexCounts = {surface.sizes.tolist()}",
        f"int[] faceVertexIndices = {surface.corners.tolist()}",
        f"point3f[] points = {_rows(points, 3)}",
        'uniform token subdivisionScheme = "none"',
    ]
    if surface.normals is not None:
        normals = surface.normals if surface.smooth else surface.normals[surface.starts]
        spread = "faceVarying" if surface.smooth else "uniform"
        lines.append(f'normal3f[] normals = {_rows(_singles(normals), 3)} (interpolation = "{spread}")')
    if surface.uvs is not None:
        lines.append(f'texCoord2f[] primvars:st = {_rows(_singles(surface.uvs), 2)} (interpolation = "faceVarying")')
    schemas = ""
    if convex is not None:
        schemas = _COLLIDING
        lines.append(f'uniform token physics:approximation = "{"convexHull" if convex else "none"}"')
        lines.append('uniform token purpose = "guide"')
    elif any(surface.materials):
        schemas = _BOUND
        lines += _materials(surface, [bindings.get(swatch) for swatch in swatches_of(surface)])
    return f"{schemas}\n{{\n{_inside(lines)}}}\n"


def instance(name: str, path: str) -> str:
    return f'def Xform "{name}" (\n    instanceable = true\n    prepend references = <{path}>\n)\n{{\n}}\n'


def indented(text: str, depth: int) -> str:
    return text and INDENT * depth + text[:-1].replace("\n", "\n" + INDENT * depth) + "\n"


def _materials(surface: Surface, paths: list[str | None]) -> Iterator[str]:
    if not all(material.use_backface_culling for material in surface.materials if material):
        yield "uniform bool doubleSided = 1"
    # Some viewers look no further than the mesh, but a face with no material must not inherit one.
    if all(paths):
        yield f"rel material:binding = <{paths[0]}>"
    if surface.paint is None:
        return
    yield 'uniform token subsetFamily:materialBind:familyType = "nonOverlapping"'
    for index, path in enumerate(paths):
        if path:
            lines = (
                'uniform token elementType = "face"',
                'uniform token familyName = "materialBind"',
                f"int[] indices = {np.flatnonzero(surface.paint == index).tolist()}",
                f"rel material:binding = <{path}>",
            )
            yield from f'def GeomSubset "{path.rpartition("/")[2]}"{_BOUND}\n{{\n{_inside(lines)}}}'.splitlines()


def _user_properties(properties: dict[str, Any]) -> Iterator[str]:
    """Where Blender's exporter puts them. What USD has no type for goes as JSON text."""
    if not properties:
        return
    keys = names.Names(ignore_case=False).assign(list(properties), _property_name)
    for key, value in zip(keys, properties.values(), strict=True):
        items = value if isinstance(value, list) else [value]
        kinds = {_TYPES.get(type(item)) for item in items}
        if len(kinds) != 1 or None in kinds:
            kind, text = "string", _quoted(json.dumps(value, ensure_ascii=False))
        elif isinstance(value, list):
            kind, text = f"{kinds.pop()}[]", f"[{', '.join(map(_literal, items))}]"
        else:
            kind, text = f"{kinds.pop()}", _literal(value)
        yield f"custom {kind} userProperties:{key} = {text}"


def _property_name(key: str) -> str:
    return ":".join(map(names.for_usd, key.split(":")))


def _literal(value: object) -> str:
    return _quoted(value) if isinstance(value, str) else json.dumps(value)


def _inside(lines: tuple[str, ...] | list[str]) -> str:
    return INDENT + f"\n{INDENT}".join(lines) + "\n"


def _rows(numbers: list[float], width: int) -> str:
    row = f"({', '.join(['%s'] * width)})"
    return f"[{', '.join([row] * (len(numbers) // width))}]" % tuple(map(_single, numbers))


@lru_cache(maxsize=4096)
def _single(value: float) -> str:
    """Nine digits give a float32 back exactly. A block has the same few numbers again and again."""
    return f"{value + 0.0:.9g}"


def _singles(array: Array) -> list[float]:
    return array.astype(np.float32, copy=False).ravel().tolist()  # type: ignore[no-any-return]


def _doubles(values: Vector) -> str:
    return f"({', '.join([repr(float(value) + 0.0) for value in values])})"


def _quoted(text: str) -> str:
    return '"' + _ESCAPED.sub(lambda match: f"\\{ord(match[0]):03o}", text) + '"'
