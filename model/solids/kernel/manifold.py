"""The only module that touches manifold3d. It is loaded on first use, so that plain boxes work without it."""

import importlib
import importlib.util
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...errors import Reason, SetoutError
from ...vectors import Array

OLDEST_VERSION = (4, 0, 0)
Body = Any  # a manifold3d.Manifold
Region = Any  # a manifold3d.CrossSection


class Soup(NamedTuple):
    """A closed triangle mesh. Each triangle's label survives booleans."""

    vertices: Array
    triangles: Array
    labels: Array


def stray_dll_folders(module_file: Path) -> list[Path]:
    """Blender 4.2 and 4.3 unpack a wheel as it is, so the DLLs that belong beside the module stay in a subfolder."""
    return sorted(module_file.parent.glob("manifold3d-*.data/platlib"))


@cache
def kernel_problem() -> str | None:
    """Why manifold3d cannot be used, or None."""
    try:
        if sys.platform == "win32" and (spec := importlib.util.find_spec("manifold3d")) and spec.origin:
            for folder in stray_dll_folders(Path(spec.origin)):
                os.add_dll_directory(str(folder))
        module = importlib.import_module("manifold3d")
        version = tuple(module.version()) if hasattr(module, "version") else ()
    except ModuleNotFoundError:
        return (
            "The manifold3d library is not installed. Install Setout's zip with Preferences > Get Extensions > "
            "Install from Disk, or for the bpy module run 'pip install manifold3d'"
        )
    except Exception as error:  # A binary wheel can fail to load in any way.
        return (
            f"The manifold3d library failed to load: {error}. Restart Blender; if that does not help, "
            "reinstall Setout's zip in a Blender from blender.org"
        )
    if version < OLDEST_VERSION:
        # Extensions share one site-packages, so another one's older copy can shadow ours.
        return (
            "The installed manifold3d library is older than 4.0.0; another extension may have brought it. "
            "Update or disable that extension, and restart Blender"
        )
    return None


@contextmanager
def _library() -> Iterator[Any]:
    if problem := kernel_problem():
        raise SetoutError(Reason.NO_KERNEL, f"{problem}. Only plain boxes work without it")
    try:
        yield importlib.import_module("manifold3d")
    except Exception as error:
        raise SetoutError(Reason.KERNEL_FAILED, f"The geometry library failed ({error}); try another value") from error


def body(soup: Soup, tolerance: float) -> Body:
    with _library() as library:
        mesh = library.Mesh64(
            np.ascontiguousarray(soup.vertices, np.float64),
            np.ascontiguousarray(soup.triangles, np.uint64),
            face_id=np.ascontiguousarray(soup.labels, np.uint64),
        )
        return library.Manifold(mesh).with_precision(tolerance / np.abs(soup.vertices).max())


def soup(solid: Body) -> Soup:
    with _library():
        mesh = solid.to_mesh64()
        return Soup(
            np.array(mesh.vert_properties, np.float64).reshape(-1, 3),
            np.array(mesh.tri_verts, np.intp).reshape(-1, 3),
            np.array(mesh.face_id, np.intp),
        )


def add(solid: Body, *tools: Body) -> Body:
    with _library() as library:
        return library.Manifold.batch_boolean([solid, *tools], library.OpType.Add)


def subtract(solid: Body, *tools: Body) -> Body:
    with _library() as library:
        return library.Manifold.batch_boolean([solid, *tools], library.OpType.Subtract)


def intersect(solid: Body, tool: Body) -> Body:
    return solid ^ tool


def separate(solid: Body) -> list[Body]:
    with _library():
        return list(solid.decompose())


def hull(points: Array) -> Soup:
    with _library() as library:
        wrapped = library.Manifold.hull_points(np.ascontiguousarray(points))
    return soup(wrapped)


def triangulate(loops: Sequence[Array]) -> Array:
    with _library() as library:
        return np.array(library.triangulate(loops, allow_convex=False), np.intp).reshape(-1, 3)


def region(loops: Sequence[Array]) -> Region:
    """What 2D loops wind counter-clockwise around."""
    with _library() as library:
        return library.CrossSection(loops)


def rounded_in(whole: Region, radius: float) -> Region:
    """Where the centre of a disc can be, with all of the disc in the region."""
    with _library() as library:
        return whole.offset(-radius, library.JoinType.Round, quality=64)


def shrink(loops: Sequence[Array], distance: float, tolerance: float) -> list[Array]:
    """The region inside 2D loops, with every edge moved inward and the corners kept sharp."""
    with _library() as library:
        region = library.CrossSection(loops).offset(-distance, library.JoinType.Miter, 1e3)
        return list(region.simplify(tolerance).to_polygons())


def region_without(loops: Sequence[Array], others: Sequence[Array]) -> list[Array]:
    with _library() as library:
        return list((library.CrossSection(loops) - library.CrossSection(others)).to_polygons())


def shared_area(loops: Sequence[Array], others: Sequence[Array]) -> float:
    with _library() as library:
        return float((library.CrossSection(loops) ^ library.CrossSection(others)).area())
