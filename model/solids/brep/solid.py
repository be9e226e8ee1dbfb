"""A finished solid and its faces. Everything beyond vertices and topology is worked out on first use."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import overload

import numpy as np

from ...errors import Reason, SetoutError
from ...geometry.arrays import (
    components,
    crosses,
    crosses_2d,
    dots,
    encloses,
    following,
    segment_distances,
    tolerance_for,
    units,
)
from ...vectors import Array, Vec2, Vec3, vec3
from .ngons import Layout, MeshData, lay_out
from .topology import Topology, next_in_loops
from .triangles import triangulate_faces, triangulate_outline


class Solid:
    """A closed, block-local solid with planar named faces. Its arrays are shared: do not write to them."""

    def __init__(self, vertices: Array, topology: Topology, layout: Layout | None = None) -> None:
        self.vertices = vertices
        self.topology = topology
        self._layout = layout

    @property
    def faces(self) -> Sequence["Face"]:
        return _Faces(self)

    @property
    def face_names(self) -> list[str]:
        return [tag.name for tag in self.topology.tags]

    def find(self, name: object) -> "Face | None":
        index = self.topology.index.get(name) if isinstance(name, str) else None
        return None if index is None else Face(self, index)

    def face(self, name: object) -> "Face":
        if face := self.find(name):
            return face
        names = self.face_names
        known = ", ".join(names[:10]) + (f" and {len(names) - 10} more" if len(names) > 10 else "")
        asked = repr(name[:80]) if isinstance(name, str) else "of that name"
        raise SetoutError(Reason.NO_SUCH_FACE, f"The block has no face {asked}. Its faces are {known}")

    @cached_property
    def triangulation(self) -> tuple[Array, Array]:
        return triangulate_faces(self.vertices, self.topology)

    @property
    def triangles(self) -> Array:
        return self.triangulation[0]

    @property
    def triangle_faces(self) -> Array:
        return self.triangulation[1]

    @cached_property
    def bounds(self) -> tuple[Vec3, Vec3]:
        return vec3(self.vertices.min(axis=0).tolist()), vec3(self.vertices.max(axis=0).tolist())

    @cached_property
    def tolerance(self) -> float:
        return tolerance_for(self.vertices)

    @cached_property
    def offsets(self) -> Array:
        """How far each face's plane lies from the origin, along its normal."""
        return dots(self.vertices[self.topology.first_vertices], self.topology.normals)

    @cached_property
    def areas(self) -> Array:
        topology = self.topology
        starts = topology.face_corner_starts[:-1]
        first = self.vertices[topology.first_vertices][topology.corner_faces]
        swept = crosses(self.vertices[topology.corners] - first, self.vertices[topology.ends] - first)
        return dots(np.add.reduceat(swept, starts), topology.normals) / 2

    @cached_property
    def spans(self) -> Array:
        """Left, bottom, right and top of each face, along its own axes."""
        topology = self.topology
        flat = dots(topology.axes[topology.corner_faces], self.vertices[topology.corners][:, None])
        starts = topology.face_corner_starts[:-1]
        return np.hstack((np.minimum.reduceat(flat, starts), np.maximum.reduceat(flat, starts)))

    @cached_property
    def shells(self) -> Array:
        """For each face, the first face of the connected surface that it belongs to."""
        return components(len(self.topology.tags), self.topology.corner_faces, self.topology.neighbours)

    @property
    def edge_directions(self) -> Array:
        return units(self.vertices[self.topology.ends] - self.vertices[self.topology.corners])

    @property
    def bends(self) -> Array:
        """For each corner's edge, the sine of the angle between its faces' normals: above zero where it is convex."""
        normals = self.topology.normals
        creases = crosses(normals[self.topology.corner_faces], normals[self.topology.neighbours])
        return dots(creases, self.edge_directions)

    @property
    def volume(self) -> float:
        return float(self.areas @ self.offsets) / 3

    @property
    def genus(self) -> int:
        """The number of holes right through, summed over the solid's separate surfaces."""
        topology = self.topology
        faces, loops = len(topology.tags), len(topology.loop_starts) - 1
        euler = len(self.vertices) - len(topology.corners) // 2 + 2 * faces - loops
        return len(np.unique(self.shells)) - euler // 2

    @property
    def layout(self) -> Layout:
        if self._layout is None:
            self._layout = lay_out(self.vertices, self.topology)
        return self._layout

    @cached_property
    def mesh(self) -> MeshData:
        return self.layout.mesh(self.vertices)


class Face:
    """One connected planar face. `corner`, `u`, `v` and `extent` are the frame that an Opening is placed in."""

    def __init__(self, solid: Solid, index: int) -> None:
        self.solid = solid
        self.index = index
        self.tag = solid.topology.tags[index]
        self.name = self.tag.name
        self.sources = self.tag.sources

    def __repr__(self) -> str:
        return f"Face({self.name!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Face) and self.solid is other.solid and self.index == other.index

    def __hash__(self) -> int:
        return hash((id(self.solid), self.index))

    @property
    def normal(self) -> Vec3:
        return vec3(self.solid.topology.normals[self.index] + 0.0)

    @property
    def axes(self) -> Array:
        axes: Array = self.solid.topology.axes[self.index]
        return axes

    @property
    def u(self) -> Vec3:
        return vec3(self.axes[0])

    @property
    def v(self) -> Vec3:
        return vec3(self.axes[1])

    @cached_property
    def points(self) -> Array:
        """The points of all loops, one loop after the other."""
        topology = self.solid.topology
        points: Array = self.solid.vertices[topology.corners[topology.corners_of(self.index)]]
        return points

    @cached_property
    def loop_starts(self) -> tuple[int, ...]:
        return self.solid.topology.loop_starts_of(self.index)

    @property
    def loops(self) -> list[Array]:
        return [self.points[start:end] for start, end in pairwise(self.loop_starts)]

    @cached_property
    def flat_points(self) -> Array:
        flat: Array = self.points @ self.axes.T
        return flat

    @property
    def flat_loops(self) -> list[Array]:
        return [self.flat_points[start:end] for start, end in pairwise(self.loop_starts)]

    def lifted(self, flat: Array) -> Array:
        """Points given along `u` and `v`, back on the face's plane."""
        normal = self.solid.topology.normals[self.index]
        points: Array = flat @ self.axes + normal * (normal @ self.points[0])
        return points

    @cached_property
    def _area_and_centre(self) -> tuple[float, Array]:
        starts = self.flat_points - self.flat_points[0]
        ends = starts[next_in_loops(np.array(self.loop_starts))]
        swept = crosses_2d(starts, ends)
        return float(swept.sum()) / 2, self.flat_points[0] + swept @ (starts + ends) / (3 * swept.sum())

    @property
    def area(self) -> float:
        return self._area_and_centre[0]

    @property
    def center(self) -> Vec3:
        return vec3(self.lifted(self._area_and_centre[1]))

    @property
    def triangles(self) -> Array:
        """(n, 3, 3). Of this face alone, so that outlining it during a preview does not triangulate the solid."""
        triangles: Array = self.points[triangulate_outline(self.flat_points, self.loop_starts)]
        return triangles

    @cached_property
    def inner_point(self) -> Vec3:
        centre, loops = self._area_and_centre[1], self.flat_loops
        if sum(encloses(loop, centre) for loop in loops) == 1 and all(
            segment_distances(centre, loop, following(loop)).min() > self.solid.tolerance for loop in loops
        ):
            return self.center
        triangles = self.flat_points[triangulate_outline(self.flat_points, self.loop_starts)]
        areas = crosses_2d(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
        return vec3(self.lifted(triangles[areas.argmax()].mean(axis=0)))

    @cached_property
    def frame(self) -> tuple[Array, Array]:
        """Lower left and upper right, along `u` and `v`."""
        low, high = self.flat_points.min(axis=0), self.flat_points.max(axis=0)
        return np.minimum(low, self.tag.pins[:2]), np.maximum(high, self.tag.pins[2:])

    @property
    def corner(self) -> Vec3:
        return vec3(self.lifted(self.frame[0]))

    @property
    def extent(self) -> Vec2:
        width, height = (self.frame[1] - self.frame[0]).tolist()
        return (width, height)


class _Faces(Sequence[Face]):
    def __init__(self, solid: Solid) -> None:
        self._solid = solid

    def __len__(self) -> int:
        return len(self._solid.topology.tags)

    @overload
    def __getitem__(self, index: int) -> Face: ...
    @overload
    def __getitem__(self, index: slice) -> list[Face]: ...
    def __getitem__(self, index: int | slice) -> Face | list[Face]:
        chosen = range(len(self))[index]
        return [Face(self._solid, i) for i in chosen] if isinstance(chosen, range) else Face(self._solid, chosen)
