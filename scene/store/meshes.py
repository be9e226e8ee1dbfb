"""A solid's polygons in a Blender mesh, and the fingerprint that shows whether anything else has changed them."""

import zlib

import bpy
import numpy as np

from ...model.solids import MeshData
from ...model.vectors import Array

UV_NAME = "UVMap"
# What a rebuild writes or carries over. Blender's own bookkeeping starts with a dot; before 4.5 its seams did too.
_KEPT = {"position", "material_index", "sharp_face"}
_SEAMS = ".uv_seam"


def write(mesh: bpy.types.Mesh, data: MeshData) -> None:
    """Replaces the geometry. Material slots, the UV map's name and Shade Smooth stay."""
    smooth = len(mesh.polygons) > 0 and not _flags(mesh, "sharp_face").any()
    uv_name = mesh.uv_layers[0].name if mesh.uv_layers else UV_NAME
    mesh.clear_geometry()
    mesh.vertices.add(len(data.positions))
    mesh.loops.add(len(data.corner_verts))
    mesh.polygons.add(len(data.loop_starts))
    mesh.polygons.foreach_set("loop_start", data.loop_starts)
    mesh.attributes[".corner_vert"].data.foreach_set("value", data.corner_verts)
    mesh.uv_layers.new(name=uv_name, do_init=False)
    _write_points(mesh, data)
    if not smooth:
        mesh.shade_flat()
    mesh.update(calc_edges=True)


def move_points(mesh: bpy.types.Mesh, data: MeshData) -> None:
    """For a mesh that already has this topology."""
    _write_points(mesh, data)
    # Neither `foreach_set` nor `update` drops the mesh's cached bounds and ray tree. Assigning to a vertex does.
    mesh.vertices[0].co = data.positions[0].tolist()
    mesh.update()


def fingerprint_of_data(data: MeshData) -> str:
    return _fingerprint(data.positions, data.corner_verts, data.loop_starts, data.uvs)


def fingerprint(mesh: bpy.types.Mesh) -> str:
    """Covers what a rebuild would destroy and a user can have made on purpose."""
    if len(mesh.uv_layers) != 1 or mesh.shape_keys or not mesh.polygons or _has_other_data(mesh):
        return "with other layers"
    corners = len(mesh.loops)
    positions = values(mesh.attributes["position"].data, "vector", np.float32, 3)
    corner_verts = values(mesh.attributes[".corner_vert"].data, "value", np.int32)
    loop_starts = values(mesh.polygons, "loop_start", np.int32)
    if len(mesh.edges) * 2 > corners:
        return "with loose edges"
    return _fingerprint(positions, corner_verts, loop_starts, values(mesh.uv_layers[0].uv, "vector", np.float32, 2))


def differs_only_in_points(mesh: bpy.types.Mesh, data: MeshData) -> bool:
    """Applying a mirror may also have reversed every polygon, after its first corner."""
    if len(mesh.vertices) != len(data.positions):
        return False
    sizes = np.diff(data.loop_starts, append=len(data.corner_verts))
    starts, corners = np.repeat(data.loop_starts, sizes), np.arange(len(data.corner_verts))
    reverse = starts + (starts - corners) % np.repeat(sizes, sizes)
    moved, now = points(mesh), fingerprint(mesh)
    uvs = data.uvs.reshape(-1, 2)
    if now == _fingerprint(moved, data.corner_verts, data.loop_starts, uvs):
        return True
    flipped = now == _fingerprint(moved, data.corner_verts[reverse], data.loop_starts, uvs[reverse])
    return flipped and np.linalg.det((moved - moved.mean(axis=0)).T @ data.positions) < 0


def values(collection: bpy.types.bpy_prop_collection, name: str, dtype: type, width: int = 1) -> Array:
    """`foreach_get` into a buffer of the property's own type, which Blender then fills in one copy."""
    buffer: Array = np.empty(len(collection) * width, dtype=dtype)
    collection.foreach_get(name, buffer)
    return buffer


def points(mesh: bpy.types.Mesh) -> Array:
    return values(mesh.vertices, "co", np.float32, 3).reshape(-1, 3)


def triangles(mesh: bpy.types.Mesh) -> Array:
    return values(mesh.loop_triangles, "vertices", np.int32, 3).reshape(-1, 3)


def _flags(mesh: bpy.types.Mesh, name: str) -> Array:
    attribute = mesh.attributes.get(name)
    is_flags = attribute is not None and attribute.data_type == "BOOLEAN"
    return values(attribute.data, "value", np.bool_) if is_flags else np.zeros(1, dtype=np.bool_)


def _has_other_data(mesh: bpy.types.Mesh) -> bool:
    """Seams, sharp edges, creases, colours, custom normals, any other attribute, or only some faces smooth."""
    names = {name for name in mesh.attributes.keys() if name[0] != "." or name == _SEAMS}  # noqa: SIM118
    for name in names - _KEPT - {mesh.uv_layers[0].name}:
        # Clearing these can leave the attribute behind.
        if name not in ("sharp_edge", "uv_seam", _SEAMS) or _flags(mesh, name).any():
            return True
    flat = _flags(mesh, "sharp_face")
    return bool(mesh.has_custom_normals or flat.any() != flat.all())


def _write_points(mesh: bpy.types.Mesh, data: MeshData) -> None:
    mesh.attributes["position"].data.foreach_set("vector", data.positions.ravel())
    # A copied mesh shares its arrays with the original, and a write through `uv_layers[0].uv` would change both.
    mesh.attributes[mesh.uv_layers[0].name].data.foreach_set("vector", data.uvs.ravel())


def _fingerprint(positions: Array, corner_verts: Array, loop_starts: Array, uvs: Array) -> str:
    checksum = 0
    # Adding zero turns -0.0 into 0.0, as applying an identity transform does.
    for array in (positions + np.float32(0), corner_verts, loop_starts, uvs):
        checksum = zlib.crc32(array.tobytes(), checksum)
    return f"{len(corner_verts)}-{checksum:08x}"
