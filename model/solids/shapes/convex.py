from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Self

import numpy as np

from ...errors import Reason, SetoutError
from ...geometry.arrays import crosses, dots, face_axes, lengths, tolerance_for, units
from ...geometry.planes import Plane
from ...geometry.tolerances import ROUNDING, SLIGHT
from ...vectors import ZERO, Array, Vec3, Vector
from .. import limits
from ..brep.assemble import Labels
from ..brep.naming import Tag
from ..brep.solid import Face, Solid
from ..brep.topology import Defect, Topology, starts_of
from ..kernel import manifold
from ..kernel.booleans import solid_from
from ..parameters import Data
from .rings import checked_points
from .shape import SIZE, Shape
from .swept import whole_faces

_PYRAMID = ((-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0), (0, 0, 2))
# In tolerances. The last is far below the smallest size.
_WELDS = (0, 10, 30)


@dataclass(frozen=True)
class Convex(Shape):
    """The hull of some points. A face that is square to an axis is named after it, and the others are numbered."""

    kind, title, icon, since = "CONVEX", "Convex", "MESH_ICOSPHERE", 2
    about = "Add a convex block, which wraps its points wherever they are dragged"
    footprint = "POLYGON"

    points: Annotated[tuple[Vec3, ...], Data("Points", partial(checked_points, width=3), start=_PYRAMID)]

    def __post_init__(self) -> None:
        super().__post_init__()
        points = np.array(self.points).reshape(-1, 3)
        if len(points) < 4 or np.linalg.svd(points - points.mean(axis=0), compute_uv=False)[2] < limits.MIN_SIZE / 2:
            raise SetoutError(Reason.BAD_OUTLINE, "A convex block needs four or more points that are not in one plane")
        limits.coordinate(max(self.size), "The block's size")

    @classmethod
    def drawn(cls, metre: float, **given: Any) -> Self:
        return cls(tuple((x, y, z) for z in (0.0, given["height"]) for x, y in given["points"]))

    @property
    def bounds(self) -> tuple[Vec3, Vec3]:
        xs, ys, zs = zip(*self.points, strict=True)
        return (min(xs), min(ys), min(zs)), (max(xs), max(ys), max(zs))

    def moved(self, points: Array) -> Self:
        return self.having(points=[list(map(limits.tidy, point)) for point in points.tolist()])

    def with_point_moved(self, index: int, xyz: Vector) -> Self:
        return self.having(points=(*self.points[:index], xyz, *self.points[index + 1 :]))

    def without_point(self, index: int) -> Self:
        return self.having(points=self.points[:index] + self.points[index + 1 :])

    def resized(self, size: Vector) -> Self:
        """Scaled about the centre of its bounds."""
        centre, factors = np.mean(self.bounds, axis=0), np.divide(SIZE.checked(size), self.size)
        return self.moved(np.where(factors == 1, self.points, centre + (self.points - centre) * factors))

    def with_face_moved(self, face: Face, amount: float) -> Self:
        """The other faces stay in their planes, so each corner runs along the edges that leave the face."""
        solid, topology = face.solid, face.solid.topology
        own = np.isin(np.arange(len(solid.vertices)), topology.corners[topology.corners_of(face.index)])
        rails = own[topology.corners] & ~own[topology.ends]
        starts, along = solid.vertices[topology.corners[rails]], solid.edge_directions[rails]
        moved = starts + amount * along / (along @ face.normal)[:, None]
        shape = self.moved(np.concatenate((solid.vertices[~own], moved)))
        if len(shape.solid().faces) != len(solid.faces):
            raise SetoutError(Reason.TOO_LARGE, "The face cannot go that far and leave the others as they are")
        return shape

    def stretched(self, plane: Plane, amount: float) -> tuple[Self, Vec3]:
        heights = plane.heights(np.array(self.points))
        beyond = heights > -limits.MIN_SIZE / 10
        if heights[beyond].min(initial=np.inf) + amount <= heights[~beyond].max(initial=-np.inf):
            raise SetoutError(Reason.TOO_LARGE, "That would crush it")
        return self.moved(self.points + amount * beyond[:, None] * plane.normal), ZERO

    def reflected(self, axis: int) -> Self:
        return self.moved(np.array(self.points) * (1 - 2 * np.identity(3)[axis]))

    def check(self) -> None:
        self.solid()

    def solid(self) -> Solid:
        points = np.array(self.points)
        # Planes that were meant to meet in one corner leave a cluster of them, too close together to be sound.
        for reach in _WELDS:
            try:
                return _hull(_welded(points, reach * tolerance_for(points)) if reach else points)
            except Defect as defect:
                why = str(defect)
        raise SetoutError(Reason.KERNEL_FAILED, f"Those points make no sound solid ({why})")


def _welded(points: Array, reach: float) -> Array:
    kept: Array = points[~np.tril(lengths(points[:, None] - points) <= reach, -1).any(axis=1)]
    return kept


def _hull(points: Array) -> Solid:
    hull = manifold.hull(points)
    vertices, tolerance = hull.vertices, tolerance_for(points)
    normals, depths, leaders = hull_planes(vertices, hull.triangles, 2 * tolerance)
    normals[np.abs(normals) < ROUNDING] = 0.0
    faces = sorted(set(leaders.tolist()), key=normals.round(6).tolist().__getitem__)
    planes = normals[faces]
    tags = [Tag(_name(normal, rank)) for rank, normal in enumerate(planes.tolist())]
    if solid := _if_clear_cut(vertices, planes, tags, depths[faces], tolerance):
        return solid
    labels = np.zeros_like(leaders)
    labels[faces] = range(len(faces))
    return solid_from(hull._replace(labels=labels[leaders]), Labels(tags, planes, len(tags), 0)).solid


def hull_planes(vertices: Array, triangles: Array, tolerance: float) -> tuple[Array, Array, Array]:
    """For each triangle of a hull: its normal, each vertex's depth behind it, and the largest triangle of its face.

    That one gives the face's plane most exactly.
    """
    a, b, c = vertices[triangles.T]
    spans = crosses(b - a, c - a)
    normals = units(spans)
    depths = np.abs(normals @ vertices.T - dots(normals, a)[:, None])
    flush, leaders = (depths <= tolerance)[:, triangles].all(axis=2), np.full(len(a), -1)
    for triangle in np.argsort(-lengths(spans).round(9), kind="stable").tolist():
        if leaders[triangle] < 0:
            leaders[flush[triangle] & (leaders < 0)] = leaders[triangle] = triangle
    return normals, depths, leaders


def _if_clear_cut(vertices: Array, normals: Array, tags: list[Tag], depths: Array, tolerance: float) -> Solid | None:
    """If each vertex is either in a face's plane or well behind it, the hull is sound, and needs no assembling."""
    within = depths <= 2 * tolerance
    faces, corners = np.nonzero(within)
    closed = 2 * (len(vertices) + len(tags) - 2) == len(corners) and np.bincount(corners).min() >= 3
    if not closed or np.count_nonzero(depths < SLIGHT * np.abs(vertices).max()) > len(corners):
        return None
    axes, sizes = face_axes(normals), np.bincount(faces)
    x, y = dots(axes[faces], (vertices[corners] - (within @ vertices / sizes[:, None])[faces])[:, None]).T
    corners = corners[np.lexsort((np.arctan2(y, x), faces))]
    topology = Topology(corners, starts_of(sizes), np.arange(len(tags) + 1), normals, tags)
    return Solid(vertices, topology, whole_faces(topology, axes))


def _name(normal: list[float], rank: int) -> str:
    if normal.count(0.0) != 2:
        return f"face{rank + 1}"
    axis = next(axis for axis in range(3) if normal[axis])
    return f"{'+' if normal[axis] > 0 else '-'}{'XYZ'[axis]}"
