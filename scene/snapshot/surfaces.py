"""A mesh as arrays, so that a file can be written without a Blender object for it."""

from dataclasses import dataclass, replace

import bpy
import numpy as np

from ...model.vectors import Array
from ..store.meshes import UV_NAME, values

# What a surface carries, or what has had its effect on the normals. Blender's own bookkeeping starts with a dot.
_CARRIED = {"position", "material_index", "sharp_face", "sharp_edge", "custom_normal", "uv_seam"}
_UP = (0.0, 0.0, 1.0)


@dataclass(eq=False, slots=True)
class Surface:
    points: Array
    # The point at each corner, the first corner of each polygon, and the three corners of each triangle.
    corners: Array
    starts: Array
    triangles: Array
    # Of each corner. A collision piece has neither.
    normals: Array | None = None
    uvs: Array | None = None
    smooth: bool = False
    uv_name: str = UV_NAME
    # Those in use, each once. With more than one, `paint` has each polygon's index among them.
    materials: tuple[bpy.types.Material | None, ...] = (None,)
    paint: Array | None = None
    # A throwaway copy, if the mesh is one for Blender's exporter, and how the arrays have come to differ from it.
    copy: bpy.types.Mesh | None = None
    altered: bool = False
    flipped: bool = False

    @property
    def sizes(self) -> Array:
        sizes: Array = np.concatenate((self.starts[1:], (len(self.corners),))) - self.starts
        return sizes

    @property
    def corner_polygons(self) -> Array:
        return np.repeat(np.arange(len(self.starts)), self.sizes)

    def transformed(self, linear: Array) -> "Surface":
        """Still facing outward, if the matrix mirrors."""
        surface = replace(self, points=self.points @ linear.T, altered=True)
        mirrors = np.linalg.det(linear) < 0
        if self.normals is not None:
            # The cofactors turn normals as the inverse would, and exist for a flattened object too.
            turned = self.normals @ np.cross(linear.T[[1, 2, 0]], linear.T[[2, 0, 1]])
            surface.normals = unit_normals(-turned if mirrors else turned)
        return surface._turned_over() if mirrors else surface

    def _turned_over(self) -> "Surface":
        """As `Mesh.flip_normals` does it: each polygon keeps its first corner."""
        first, size = np.repeat((self.starts, self.sizes), self.sizes, axis=1)
        order = first + (first - np.arange(len(first))) % size
        return replace(
            self,
            corners=self.corners[order],
            triangles=order[self.triangles[:, ::-1]],
            normals=None if self.normals is None else self.normals[order],
            uvs=None if self.uvs is None else self.uvs[order],
            flipped=not self.flipped,
        )


def of_triangles(points: Array, triangles: Array) -> Surface:
    corners = np.arange(triangles.size).reshape(-1, 3)
    return Surface(points, triangles.ravel(), corners[:, 0], corners)


def read(mesh: bpy.types.Mesh, slots: list[bpy.types.Material | None]) -> Surface:
    attributes, layers = mesh.attributes, mesh.uv_layers
    surface = Surface(
        values(attributes["position"].data, "vector", np.float32, 3).reshape(-1, 3),
        values(attributes[".corner_vert"].data, "value", np.int32),
        values(mesh.polygons, "loop_start", np.int32),
        values(mesh.loop_triangles, "loops", np.int32, 3).reshape(-1, 3),
        values(mesh.corner_normals, "vector", np.float32, 3).reshape(-1, 3),
        smooth=mesh.normals_domain != "FACE",
        materials=(slots[0] if slots else None,),
    )
    if layers:
        surface.uv_name = layers[0].name
        surface.uvs = values(attributes[surface.uv_name].data, "vector", np.float32, 2).reshape(-1, 2)
    if len(slots) > 1:
        indices = values(mesh.polygons, "material_index", np.int32).clip(0, len(slots) - 1)
        used, paint = np.unique(np.array([slots.index(each) for each in slots])[indices], return_inverse=True)
        surface.materials = tuple(slots[index] for index in used)
        surface.paint = paint if len(used) > 1 else None
    return surface


def holds_all_of(surface: Surface, mesh: bpy.types.Mesh) -> bool:
    """Not so with colours, a second UV map, creases or any other attribute."""
    return all(name[0] == "." or name in _CARRIED or name == surface.uv_name for name in mesh.attributes.keys())  # noqa: SIM118


def unit_normals(normals: Array) -> Array:
    """A face with no area still needs one."""
    lengths = np.sqrt((normals * normals).sum(axis=1, keepdims=True))
    return np.where(lengths > 0, normals / np.where(lengths > 0, lengths, 1), _UP)
