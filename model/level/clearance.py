"""What is left of an opening, seen along it, once all that stands in its way is taken off."""

from typing import NamedTuple

import numpy as np

from ..geometry.arrays import clip_loop, crosses_2d
from ..geometry.tolerances import NOTICEABLE, ROUNDING
from ..solids import limits
from ..solids.figures import Figure
from ..solids.kernel import manifold
from ..solids.kernel.manifold import Region
from ..vectors import Array, Vec2


class Obstacle(NamedTuple):
    """Triangles at true positions. Only a closed surface has an inside."""

    points: Array
    triangles: Array
    closed: bool = True


def is_closed(points: Array, triangles: Array) -> bool:
    """Whether each edge has one that runs the other way. By place, as imported meshes repeat a point for each face."""
    places = np.unique(points, axis=0, return_inverse=True)[1].ravel()[triangles].astype(np.int64)
    tails, heads = places.ravel(), places[:, (1, 2, 0)].ravel()
    return np.array_equal(np.sort(tails * len(points) + heads), np.sort(heads * len(points) + tails))


class Tunnel(NamedTuple):
    """The space that an opening leads through. The rows of `axes` are right, up, and back the way that it came."""

    centre: Array
    axes: Array
    size: Vec2
    # How far behind the centre it starts and ends.
    near: float
    far: float
    outline: str = "RECTANGLE"

    @property
    def corners(self) -> Array:
        x, y = np.divide(self.size, 2)
        local = [(u, v, -depth) for u in (-x, x) for v in (-y, y) for depth in (self.near, self.far)]
        corners: Array = self.centre + np.array(local) @ self.axes
        return corners

    def whole(self) -> Region:
        width, height = self.size
        return manifold.region(Figure(self.size, (-width / 2, -height / 2), self.outline).loops())

    def shadow(self, obstacle: Obstacle) -> Region | None:
        """Of the part of the obstacle that is between the two ends. None if it is plainly out of the way."""
        local = (obstacle.points - self.centre) @ self.axes.T * (1, 1, -1)
        if not obstacle.closed:
            # A sheet that is seen edge-on is in the way too.
            local[:, :2] += NOTICEABLE * (local[:, 2:] - (self.near + self.far) / 2) * (0.5, 0.3)
        corners, half = local[obstacle.triangles], np.divide(self.size, 2) - limits.MIN_SIZE / 10
        lows, highs = corners.min(axis=1), corners.max(axis=1)
        areas = crosses_2d(corners[:, 1, :2] - corners[:, 0, :2], corners[:, 2, :2] - corners[:, 0, :2])
        across = (lows[:, :2] < half).all(axis=1) & (highs[:, :2] > -half).all(axis=1) & (np.abs(areas) > ROUNDING)
        ahead = across & (highs[:, 2] > self.near)
        between = np.flatnonzero(ahead & (lows[:, 2] < self.far))
        loops = [_between(corners[each, :: 1 if areas[each] > 0 else -1], self.near, self.far) for each in between]
        found = manifold.region(loops) if loops else None
        if obstacle.closed and ahead.any() and (lows[across, 2] <= self.near).any():
            # Where a line from the near end leaves the solid more often than it enters, it started inside.
            # A mirror, of the solid or of the tunnel, reverses the corners. The sign of the volume tells.
            step = 1 if np.linalg.det(corners - corners[0, 0]).sum() > 0 else -1
            inside = manifold.region([_between(each[::step], self.near, np.inf) for each in corners[ahead]])
            return inside if found is None else found + inside
        return found

    def clear_of(self, *obstacles: Obstacle) -> Region:
        clear = self.whole()
        for obstacle in obstacles:
            if (shadow := self.shadow(obstacle)) is not None:
                clear -= shadow
        return clear

    @property
    def sliver(self) -> float:
        """An area that is only the rounding along its edges."""
        return limits.MIN_SIZE / 2 * min(self.size)


def admits(clear: Region, radius: float, height: float) -> bool:
    """Whether an upright capsule fits somewhere in the region."""
    centres = manifold.rounded_in(clear, radius - limits.MIN_SIZE)
    shaft, fits = height - 2 * radius, centres
    for drop in np.linspace(0, shaft, int(2 * shaft / radius) + 2)[1:].tolist():
        fits ^= centres.translate((0, -drop))
    return not fits.is_empty()


def _between(corners: Array, near: float, far: float) -> Array:
    kept = clip_loop(corners, near - corners[:, 2], 0.0)
    return np.ascontiguousarray((clip_loop(kept, kept[:, 2] - far, 0.0) if far < np.inf else kept)[:, :2])
