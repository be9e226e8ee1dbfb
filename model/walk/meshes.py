"""What is walked on, and where it comes from."""

from collections.abc import Sequence
from functools import cached_property
from typing import Protocol

import numpy as np

from ..geometry.tolerances import SLIGHT, TINY
from ..vectors import Array
from .arrays import dots, lengths

_MOST_SLAB_TRIANGLES = 128


class Mesh:
    """Triangles at true positions, and the number of the one to blame for them."""

    def __init__(self, owner: int, points: Array, triangles: Array, closed: bool) -> None:
        self.owner, self.closed = owner, closed
        corners = points[triangles]
        self.corners = corners if np.isfinite(points).all() else corners[np.isfinite(corners).all(axis=(1, 2))]
        # Each triangle's least x and y, and its greatest, negated: one comparison then tests a box.
        self.boxes = np.hstack((self.corners[..., :2].min(axis=1), -self.corners[..., :2].max(axis=1)))

    @cached_property
    def slab_width(self) -> float:
        """About how wide it is, if it is convex and has a level top, so that nothing on it is in the way. Else 0."""
        if len(self.corners) > _MOST_SLAB_TRIANGLES:
            return 0.0
        corners = self.corners - self.corners[0, 0]
        areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2
        normals, points = areas / np.maximum(lengths(areas), TINY)[:, None], corners.reshape(-1, 3)
        is_convex = (points @ normals.T - dots(normals, corners[:, 0])).max() < SLIGHT
        up = normals[:, 2] > SLIGHT
        if not (is_convex and (self.closed or len(corners) <= 2)) or (normals[up, 2] < 1 - SLIGHT**2).any():
            return 0.0
        return float(areas[up, 2].sum() / max(lengths(np.ptp(points, axis=0)), TINY))

    def encloses(self, point: Array) -> bool:
        """A closed mesh's faces fill the whole sphere of directions around a point inside it."""
        if not self.closed or not self.corners[..., 2].min() < point[2] < self.corners[..., 2].max():
            return False
        rays = self.corners - point
        a, b, c = (rays / np.maximum(lengths(rays), TINY)[..., None]).transpose(1, 0, 2)
        return bool(np.arctan2(dots(a, np.cross(b, c)), 1 + dots(a, b) + dots(b, c) + dots(c, a)).sum() > 1.5 * np.pi)


class Source(Protocol):
    def owners_in(self, low: Array, high: Array) -> list[int]:
        """Those that may have something between two corners, seen from above. In order."""

    def meshes_of(self, owners: Sequence[int]) -> list[Mesh]: ...


def enclosing(source: Source, point: Array) -> int | None:
    """The owner of a closed mesh that the point is inside, if any."""
    meshes = source.meshes_of(source.owners_in(point[:2], point[:2]))
    return next((mesh.owner for mesh in meshes if mesh.encloses(point)), None)


def cut_out(meshes: Sequence[Mesh], low: Array, high: Array) -> tuple[Array, Array]:
    """The corners of the triangles that reach into a box, seen from above, and the index of each one's mesh."""
    if not meshes:
        return np.empty((0, 3, 3)), np.empty(0, dtype=np.int64)
    kept = np.flatnonzero((np.concatenate([mesh.boxes for mesh in meshes]) <= (*high, *-low)).all(axis=1))
    index = np.searchsorted(np.cumsum([len(mesh.boxes) for mesh in meshes]), kept, "right")
    return np.concatenate([mesh.corners for mesh in meshes])[kept], index
