"""The solid that an outline sweeps out along one axis. Most base shapes are one."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ...geometry.arrays import units
from ...geometry.tolerances import SQUARE
from ...vectors import Array, Vec3
from ..brep.naming import Tag
from ..brep.ngons import Layout
from ..brep.solid import Solid
from ..brep.topology import Topology, next_in_loops, starts_of


def swept(
    rings: Sequence[Array], names: Sequence[str], low: float, high: float, axis: int = 2, keep_seams: bool = False
) -> Solid:
    """From a counter-clockwise outline, clockwise holes, and the name of the side that starts at each point."""
    outline = np.concatenate(rings)
    count, turned = len(outline), [(axis + 1) % 3, (axis + 2) % 3]
    ahead, *connections = _connections(tuple(map(len, rings)))
    vertices, normals = np.empty((2, count, 3)), np.zeros((count + 2, 3))
    vertices[:, :, turned], vertices[0, :, axis], vertices[1, :, axis] = outline, low, high
    along = units(outline[ahead] - outline)
    normals[:count, turned[0]], normals[:count, turned[1]], normals[count:, axis] = along[:, 1], -along[:, 0], (1, -1)
    tags = [*map(Tag, names), Tag("+" + "XYZ"[axis]), Tag("-" + "XYZ"[axis])]
    if keep_seams:
        # Sides in a line stay apart, so that a point added on a side makes a face that can be pulled out alone.
        for side in ahead[np.abs(along[ahead] - along).max(axis=1) < SQUARE].tolist():
            tags[side] = Tag(names[side], seam=-side - 1)
    corners, loop_starts, face_starts = connections
    topology = Topology(corners, loop_starts, face_starts, normals + 0.0, tags)
    return Solid(vertices.reshape(-1, 3), topology, whole_faces(topology, topology.axes) if len(rings) == 1 else None)


@lru_cache(maxsize=256)
def _connections(sizes: tuple[int, ...]) -> tuple[Array, Array, Array, Array]:
    """The point that follows each, then the corners and the starts of loops and of faces."""
    count, starts = sum(sizes), starts_of(sizes)
    here, ahead = np.arange(count), next_in_loops(starts)
    backward = np.repeat(starts[:-1] + starts[1:] - 1, sizes) - here
    sides = np.column_stack((here, ahead, ahead + count, here + count)).ravel()
    corners = np.concatenate((sides, here + count, backward))
    return ahead, corners, starts_of((4,) * count + sizes * 2), starts_of([1] * count + [len(sizes)] * 2)


def whole_faces(topology: Topology, axes: Array) -> Layout:
    """The layout of a solid whose every face is one simple loop."""
    starts = topology.loop_starts
    corner_axes = axes.repeat(starts[1:] - starts[:-1], axis=0)
    faces = np.arange(len(axes), dtype=np.int32)
    return Layout(topology.corners.astype(np.int32), starts[:-1].astype(np.int32), faces, corner_axes)


def across_x(size: Vec3, unit_outline: Array, names: Sequence[str]) -> Solid:
    """From a side view in the unit square."""
    return swept([(unit_outline - 0.5) * size[1:]], names, -size[0] / 2, size[0] / 2, axis=0)
