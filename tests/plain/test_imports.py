"""Imports point one way, and the core never needs Blender."""

import ast
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
MAY_IMPORT = {
    "model": set(),
    "session": {"model"},
    "overlay": {"session", "model"},
    "scene": {"model"},
    "checks": {"scene", "model"},
    "files": {"checks", "scene", "model"},
    "api": {"files", "checks", "scene", "model", "session"},
    "host": {"overlay", "session", "checks", "scene", "model"},
    "operators": {"host", "api", "files", "session", "model"},
    "ui": {"host", "api", "files", "model"},
}
WITHOUT_BLENDER = ("model/", "files/__init__.py", "files/formats/", "session/", "overlay/")
BLENDER = {
    "bpy",
    "bpy_extras",
    "mathutils",
    "bmesh",
    "gpu",
    "gpu_extras",
    "blf",
    "bl_ui",
    "addon_utils",
    "idprop",
    "pxr",
}
SOURCES = [path.relative_to(ROOT).as_posix() for name in MAY_IMPORT for path in sorted((ROOT / name).glob("**/*.py"))]


def imports(node, enter_functions):
    if isinstance(node, ast.Import | ast.ImportFrom):
        yield node
    elif enter_functions or not isinstance(node, ast.FunctionDef):
        for child in ast.iter_child_nodes(node):
            yield from imports(child, enter_functions)


def targets(node, path):
    """The top-level names that a statement imports. Our own packages start with a dot."""
    if isinstance(node, ast.Import):
        return [alias.name.split(".")[0] for alias in node.names]
    module = node.module.split(".") if node.module else []
    if not node.level:
        return module[:1]
    base = ["setout", *path.split("/")][: -node.level]
    return ["." + [*base, *module, alias.name][1] if base else ".." for alias in node.names]


def allowed_in(path):
    package = path.split("/")[0]
    below = {"model"} if path.startswith("files/formats/") else MAY_IMPORT[package]
    names = {*sys.stdlib_module_names, "numpy", *(f".{name}" for name in {package, *below})}
    if package == "model":
        names.add("manifold3d")
    if path.startswith("files/formats/"):
        names |= {"utm", "ezdxf"}
    if not path.startswith(WITHOUT_BLENDER) or path == "overlay/draw.py":
        names |= BLENDER
    return names


def imported_by(path, source, enter_functions=True):
    return {name for node in imports(ast.parse(source), enter_functions) for name in targets(node, path)}


@pytest.mark.parametrize("path", SOURCES)
def test_a_module_imports_only_what_its_package_may(path):
    assert imported_by(path, (ROOT / path).read_bytes()) - allowed_in(path) == set()


def modules_imported_by(path, source, known):
    """Also inside functions and for type checking only, which hide a circle and do not end it."""
    found = set()
    for node in imports(ast.parse(source), enter_functions=True):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = "/".join([*path.split("/")[: -node.level], *(node.module.split(".") if node.module else ())])
            for alias in node.names:
                stems = (f"{base}/{alias.name}".lstrip("/"), base)
                files = (stem + ending for stem in stems for ending in (".py", "/__init__.py"))
                found.add(next((file for file in files if file in known), None))
    # The one exception: the parts of a storey name its class in their annotations.
    return found - {
        None,
        "model/solids/shapes/storey/shape.py" if "/storey/" in path and "__init__" not in path else None,
    }


def circle_among(sources):
    try:
        TopologicalSorter({path: modules_imported_by(path, text, sources) for path, text in sources.items()}).prepare()
    except CycleError as error:
        return set(error.args[1])
    return set()


def test_no_modules_import_each_other_in_a_circle():
    assert circle_among({path: (ROOT / path).read_bytes() for path in SOURCES}) == set()


def test_a_circle_is_caught():
    sources = {
        "model/a.py": "from .b import c",
        "model/b/c.py": "if TYPE_CHECKING:\n    from . import Thing",
        "model/b/__init__.py": "def f():\n    from ..a import g",
    }
    assert circle_among(sources) == set(sources)


def test_the_root_imports_blender_code_only_inside_functions():
    source = (ROOT / "__init__.py").read_bytes()
    assert imported_by("__init__.py", source, enter_functions=False) <= sys.stdlib_module_names
    assert not imported_by("__init__.py", source) & {"setout", "bl_ext", *MAY_IMPORT}


@pytest.mark.parametrize(
    ("path", "source", "forbidden"),
    [
        ("model/solids/a.py", "from ...session import view", ".session"),
        ("model/__init__.py", "from .. import scene, model", ".scene"),
        ("model/a.py", "def f():\n    import bpy.types", "bpy"),
        ("overlay/packet.py", "import gpu", "gpu"),
        ("session/a.py", "from mathutils import Vector", "mathutils"),
        ("session/a.py", "from setout.model import errors", "setout"),
        ("scene/a.py", "import manifold3d", "manifold3d"),
        ("files/formats/a.py", "from ...scene.store import blocks", ".scene"),
        ("ui/a.py", "from ..operators.add import AddBlock", ".operators"),
    ],
)
def test_a_wrong_import_is_caught(path, source, forbidden):
    assert imported_by(path, source) - allowed_in(path) == {forbidden}
