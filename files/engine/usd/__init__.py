"""USD: scene units, Z up, true positions.

It is written as text, and Blender's parts are taken from text: not every build with the exporter has USD's module.
"""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

import bpy

from ....model.errors import Reason, SetoutError
from ....scene.snapshot.nodes import Node
from ....scene.snapshot.surfaces import Surface
from ... import delivery
from .. import exporters, losses, names, staging
from ..engine import Engine
from ..job import Job
from ..staging import Part, Stage
from . import prims, textures
from .prims import INDENT

_MATERIALS, _SHARED = "_materials", "_shared"
# Generous, for what Blender writes as text.
_BYTES_A_PART, _BYTES_A_CORNER = 8000, 200


def _problem(suffix: str) -> str | None:
    if not bpy.app.build_options.usd:
        return "This Blender was built without USD. Use a build from blender.org, or export glTF or FBX"
    if suffix == ".usdc" and not _sdf():
        return "A .usdc needs USD's Python module, pxr, which this Blender lacks. Install usd-core, or export .usda"
    return None


def _write(level: Job, path: Path) -> None:
    """A .usd may be either kind, and is binary where that can be written."""
    sdf = None if path.suffix == ".usda" else _sdf()
    stage, images = staging.set_up(level), losses.images(level)
    if stage.collection:
        # A write that fails inside Blender's exporter ends Blender.
        corners = sum(len(part.corners) for part in stage.names if isinstance(part, Surface))
        size = _BYTES_A_PART * len(stage.names) + _BYTES_A_CORNER * corners + sum(map(textures.size_of, images))
        delivery.check_room(path.parent, size)
    with textures.named_apart(images):
        parts, materials = _library(stage, path.with_suffix(".usda"), delivery.texture_folder(path))
    text_path = path.with_suffix(".usda") if sdf else path
    with text_path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(prims.header(level) + 'def Xform "root"\n{\n')
        file.writelines(_tree(level, parts))
        if materials:
            file.write(f'{INDENT}def Scope "{_MATERIALS}"\n{INDENT}{{\n{materials}{INDENT}}}\n')
        file.write("}\n")
    if sdf:
        _convert(sdf, text_path, path)
        text_path.unlink()


def _tree(level: Job, parts: dict[Part, str]) -> Iterator[str]:
    children: dict[Node | None, list[Node]] = {}
    for node in reversed(level.nodes):
        children.setdefault(node.parent, []).append(node)
    bindings = {part: _binding(text) for part, text in parts.items() if isinstance(part, tuple)}
    stand_in = re.compile(level.scratch.name_pattern)
    users = Counter(node.surface for node in level.nodes if node.surface)
    shared: dict[Surface, str] = {}
    sources: list[str] = []
    # None closes the prim at that depth.
    pending: list[tuple[Node | None, int]] = [(node, 1) for node in children[None]]
    while pending:
        current, depth = pending.pop()
        if current is None:
            yield INDENT * depth + "}\n"
            continue
        held = ""
        if part := staging.part_of(current):
            held = stand_in.sub(current.name, parts[part])
        elif (surface := current.surface) and surface not in shared:
            held = f'def Mesh "{current.name}"{prims.mesh(surface, current.convex, bindings)}'
        if (surface := current.surface) and users[surface] > 1:
            if surface not in shared:
                shared[surface] = current.name
                sources.append(f'def Xform "{current.name}"\n{{\n{prims.indented(held, 1)}}}\n')
            held = prims.instance(current.name, f"/root/{_SHARED}/{shared[surface]}")
        yield prims.indented(prims.xform(current) + prims.indented(held, 1), depth)
        pending += [(None, depth), *((child, depth + 1) for child in children.get(current, ()))]
    if sources:
        # A class is not drawn. Only what refers to it is.
        yield prims.indented(f'class "{_SHARED}"\n{{\n{prims.indented("".join(sources), 1)}}}\n', 1)


def _library(stage: Stage, path: Path, folder: str) -> tuple[dict[Part, str], str]:
    """The prims that Blender writes for each part, and its materials. Textures go in `folder`, beside `path`."""
    if stage.collection is None:
        return {}, ""
    exporters.call(
        bpy.ops.wm.usd_export,
        filepath=str(path),
        collection=stage.collection.name,
        root_prim_path="/root",
        export_custom_properties=False,
        author_blender_name=False,
        convert_world_material=False,
    )
    found = _prims(path.read_text(encoding="utf-8").replace("@./textures/", f"@./{folder}/"), depth=1)
    if path.with_name("textures").is_dir():
        path.with_name("textures").rename(path.with_name(folder))
    path.unlink()
    if not found.keys() >= set(stage.names.values()):
        raise SetoutError(Reason.EXPORT_FAILED, "This Blender lays out its USD in a way that Setout does not know")
    parts = {part: textwrap.dedent("".join(_prims(found[name], 2).values())) for part, name in stage.names.items()}
    # Blender's order changes from one export to the next.
    return parts, "".join(text for _, text in sorted(_prims(found.get(_MATERIALS, ""), 2).items()))


def _prims(text: str, depth: int) -> dict[str, str]:
    indent = INDENT * depth
    pattern = rf'^{indent}def (?:\w+ )?"([^"]+)".*\n(?:.*\n)*?{indent}}}\n'
    return {match[1]: match[0] for match in re.finditer(pattern, text, re.MULTILINE)}


def _binding(text: str) -> str | None:
    found = re.search(r"rel material:binding = <(.*)>", text)
    return found[1] if found else None


def _convert(sdf: ModuleType, text_path: Path, path: Path) -> None:
    try:
        written = sdf.Layer.OpenAsAnonymous(str(text_path)).Export(str(path))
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


ENGINE = Engine(_problem, _write, names.usd_collider, names.for_usd, reserved_names=(_MATERIALS, _SHARED))
