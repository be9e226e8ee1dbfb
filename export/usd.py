"""USD: scene units, Z up, true positions.

Blender writes text, and that is edited as text: not every build that has the exporter has USD's Python module.
"""

import re
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

import bpy
import numpy as np

from ..model.errors import Reason, SetoutError
from ..model.vectors import Vector
from . import exporters
from .nodes import Node
from .staging import Stage

RESERVED_NAMES = ("_materials",)

_TRANSFORM_LINE = re.compile(r"^ *(\w+ xformOp:\w+|uniform token\[\] xformOpOrder) = .*\n", re.MULTILINE)
_METRICS_LINE = re.compile(r"^    (metersPerUnit|upAxis) = .*\n", re.MULTILINE)


def text_problem() -> str | None:
    if bpy.app.build_options.usd:
        return None
    return "This Blender was built without USD. Use a build from blender.org, or export glTF or FBX"


def binary_problem() -> str | None:
    if text_problem() or _sdf():
        return text_problem()
    return "A .usdc needs USD's Python module, pxr, which this Blender lacks. Install usd-core, or export .usda"


def write(stage: Stage, path: Path) -> None:
    text_path = path.with_suffix(".usda")
    exporters.call(
        bpy.ops.wm.usd_export,
        filepath=str(text_path),
        collection=stage.collection.name,
        root_prim_path="/root",
        export_custom_properties=False,
        author_blender_name=False,
        convert_world_material=False,
    )
    text_path.write_text(_finished(text_path.read_text(encoding="utf-8"), stage), encoding="utf-8")
    if path != text_path:
        _convert(text_path, path)
        text_path.unlink()


def _finished(text: str, stage: Stage) -> str:
    def opened(match: re.Match[str]) -> str:
        indent, node = match["indent"], stage.nodes[match["name"]]
        lines = [f'def Xform "{node.name}" (', f"    displayName = {_quoted(node.label)}", ")", "{"]
        return "".join(f"{indent}{line}\n" for line in (*lines, *(f"    {each}" for each in _transform(node))))

    text = _METRICS_LINE.sub("", _TRANSFORM_LINE.sub("", text))
    opening = rf'^(?P<indent> *)def Xform "(?P<name>{stage.name_pattern})"(?: \(\n(?:.*\n)*?(?P=indent)\))?\n *{{\n'
    text, prims = re.subn(opening, opened, text, flags=re.MULTILINE)
    text = re.sub(stage.name_pattern, lambda match: stage.nodes[match[0]].name, text)
    first_line, bracket, rest = text.partition("\n(\n")
    if prims != len(stage.collection.objects) or "\n" in first_line:
        raise SetoutError(
            Reason.EXPORT_FAILED, "This Blender lays out its USD files in a way that Setout does not know"
        )
    metadata = (
        "customLayerData = {",
        f"    string crs = {_quoted(stage.origin.crs)}",
        f"    double3 origin = {_numbers(stage.origin.position)}",
        "}",
        f"metersPerUnit = {stage.meters_per_unit!r}",
        'upAxis = "Z"',
    )
    return first_line + bracket + "".join(f"    {line}\n" for line in metadata) + rest


def _transform(node: Node) -> list[str]:
    lines, order = [f"double3 xformOp:translate = {_numbers(node.translation)}"], '"xformOp:translate"'
    # A matrix, because USD takes a quaternion through an arc cosine, which loses half the digits of a small turn.
    matrix = np.identity(4)
    matrix[:3, :3] = (node.rotation * node.scale).T
    if not np.array_equal(matrix, np.identity(4)):
        lines.append(f"matrix4d xformOp:transform = ({', '.join(map(_numbers, matrix))})")
        order += ', "xformOp:transform"'
    return [*lines, f"uniform token[] xformOpOrder = [{order}]"]


def _numbers(values: Vector) -> str:
    return f"({', '.join(repr(float(value) + 0.0) for value in values)})"


def _quoted(text: str) -> str:
    return '"' + re.sub(r'[\x00-\x1f\x7f"\\]', lambda match: f"\\{ord(match[0]):03o}", text) + '"'


def _convert(text_path: Path, path: Path) -> None:
    sdf = _sdf()
    try:
        written = sdf is not None and sdf.Layer.OpenAsAnonymous(str(text_path)).Export(str(path))
    except RuntimeError as error:
        raise SetoutError(Reason.EXPORT_FAILED, f"USD could not write the file: {str(error).strip()}") from error
    if not written:
        raise SetoutError(Reason.EXPORT_FAILED, "USD could not write the file")


def _sdf() -> ModuleType | None:
    """Blender's program has `pxr` on its path. The bpy module hides its own until asked, and 4.2's has none."""
    if not find_spec("pxr") and hasattr(bpy.utils, "expose_bundled_modules"):
        bpy.utils.expose_bundled_modules()
    try:
        return import_module("pxr.Sdf")
    except ImportError:
        return None
