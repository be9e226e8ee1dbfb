"""Convex pieces for the meshes of an export."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import bpy
import numpy as np

from ..mirror import blocks, meshes
from ..model.errors import SetoutError
from ..model.solids import Block, build, convex_pieces
from ..model.vectors import Array
from .nodes import Node
from .scratch import Scratch

# These dress a surface and leave the solid much as it was.
_FINISHES = {"BEVEL", "EDGE_SPLIT", "TRIANGULATE", "WEIGHTED_NORMAL"}
# Engines simplify or refuse larger hulls, and the test for convexity is quadratic.
_MOST_HULL_POINTS = 1024
# Relative to a mesh's size: a few roundings to float32.
_NOISE = 2e-6


@dataclass(frozen=True)
class Collider:
    mesh: bpy.types.Mesh
    convex: bool = True


def find(nodes: Sequence[Node], scratch: Scratch, progress: Callable[[float], object]) -> dict[Node, list[Collider]]:
    """For each mesh node, convex pieces that fill it or, where none are known, one concave collider: the mesh."""
    pieces = _BlockPieces(scratch)
    by_mesh: dict[bpy.types.Mesh, list[Collider]] = {}
    found = {}
    for index, node in enumerate(nodes):
        progress(index / len(nodes))
        if isinstance(node.data, bpy.types.Mesh):
            if node.data not in by_mesh:
                by_mesh[node.data] = pieces.of(node) or [_whole(node.data, scratch)]
            found[node] = by_mesh[node.data]
    return found


class _BlockPieces:
    def __init__(self, scratch: Scratch) -> None:
        self._scratch = scratch
        self._cut: dict[Block, list[tuple[Array, Array]]] = {}
        self._made: dict[tuple[Block, bytes], list[Collider]] = {}

    def of(self, node: Node) -> list[Collider]:
        """Nothing, unless the node's mesh still shows a block."""
        source = node.source
        if source is None or not blocks.has_record(source):
            return []
        try:
            block = blocks.read(source)
            if not source.data.is_editmode and blocks.edited_outside(source.data):
                return []
            return [each for matrix in _copies_shown(block, source, node.data) for each in self._at(block, matrix)]
        except SetoutError:
            # A damaged record must not stop the export of a mesh that is there to be seen.
            return []

    def _at(self, block: Block, matrix: Array) -> list[Collider]:
        if block not in self._cut:
            self._cut[block] = convex_pieces(build(block).solid)
        key = (block, matrix.tobytes())
        if key not in self._made:
            winding = -1 if np.linalg.det(matrix[:3]) < 0 else 1
            self._made[key] = [
                Collider(_mesh(points @ matrix[:3] + matrix[3], triangles[:, ::winding], self._scratch))
                for points, triangles in self._cut[block]
            ]
        return self._made[key]


def _copies_shown(block: Block, source: bpy.types.Object, shown: bpy.types.Mesh) -> list[Array]:
    """A 4 x 3 matrix for each copy of the block in the mesh. Array and Mirror keep the order of its vertices."""
    own, points = build(block).solid.mesh.positions.reshape(-1, 3), _points(shown)
    kinds = {modifier.type for modifier in source.modifiers if modifier.show_viewport}
    only_finished = kinds and kinds <= _FINISHES and not source.data.is_editmode
    if only_finished or np.array_equal(own, points):
        return [np.eye(4, 3)]
    if len(points) % len(own):
        return []
    basis = np.column_stack((own, np.ones(len(own))))
    copies = points.reshape(-1, len(own), 3)
    matrices = np.linalg.pinv(basis) @ copies
    return list(matrices) if np.abs(basis @ matrices - copies).max() <= _NOISE * np.abs(points).max() else []


def _whole(mesh: bpy.types.Mesh, scratch: Scratch) -> Collider:
    points, triangles = _points(mesh), meshes.triangles(mesh)
    return Collider(_mesh(points, triangles, scratch), _is_convex(points, triangles))


def _is_convex(points: Array, triangles: Array) -> bool:
    if len(points) > _MOST_HULL_POINTS or not len(triangles):
        return False
    edges = {(a, b) for x, y, z in triangles.tolist() for a, b in ((x, y), (y, z), (z, x))}
    if any((b, a) not in edges for a, b in edges):
        return False
    a, b, c = points[triangles.T]
    normals = np.cross(b - a, c - a)
    heights = points @ normals.T - (a * normals).sum(axis=1)
    # A thin triangle's normal is uncertain, which the wide margin allows for.
    margins = 50 * _NOISE * np.abs(points).max() * np.linalg.norm(normals, axis=1)
    return bool((heights <= margins).all() and (heights < -margins).any())


def _points(mesh: bpy.types.Mesh) -> Array:
    return meshes.points(mesh).astype(np.float64)


def _mesh(points: Array, triangles: Array, scratch: Scratch) -> bpy.types.Mesh:
    mesh = scratch.keep(bpy.data.meshes.new(scratch.next_name()))
    mesh.from_pydata(points.tolist(), [], triangles.tolist(), shade_flat=False)
    return mesh
