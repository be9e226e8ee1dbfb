"""A level's collision as one heap of triangles, and what a ball touches of them."""

from collections.abc import Sequence

import numpy as np

from ..geometry.tolerances import SLIGHT, SQUARE, TINY
from ..vectors import Array
from .arrays import dots, lengths

# The cosine of a fold that is none to speak of.
FLAT = 1 - SLIGHT**2


class Triangles:
    """Both sides of a triangle are in the way, but its back is no floor: engines let a player fall through that."""

    def __init__(self, meshes: Sequence[tuple[Array, Array]]) -> None:
        corners = np.concatenate([points[triangles] for points, triangles in meshes])
        mesh = np.repeat(np.arange(len(meshes)), [len(triangles) for _, triangles in meshes])
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        sides = np.roll(corners, -1, axis=1) - corners
        kept = (lengths(sides) > 0).all(axis=1) & np.isfinite(normals).all(axis=1)
        self.corners, self.sides, self.mesh, normals = corners[kept], sides[kept], mesh[kept], normals[kept]
        self.normals = normals / np.maximum(lengths(normals), TINY)[:, None]
        self.bottom, self.top = self.corners[..., 2].min(axis=1), self.corners[..., 2].max(axis=1)

        # The triangle across each side, or -1.
        self.across = _across(self.corners, self.mesh)
        holes = np.bincount(self.mesh, (self.across < 0).any(axis=1))
        self.closed = ((holes == 0) & (np.bincount(self.mesh, dots(normals, self.corners[:, 0])) > 0))[self.mesh]

        # Seen from above: each side's length and direction, and the way from it into the triangle.
        self.run = lengths(self.sides[..., :2])
        plumb = self.run <= SQUARE * np.abs(self.sides[..., 2])
        self.run[plumb] = 0
        per_run = self.sides / np.where(plumb, np.inf, self.run)[..., None]
        self.along = np.where(plumb[..., None], (1.0, 0.0), per_run[..., :2])
        self.inward = self.along[..., ::-1] * (-1, 1) * np.where(normals[:, 2] < 0, -1, 1)[:, None, None]

        self.level = np.abs(self.normals[:, 2])
        self.bears = self.closed | (self.normals[:, 2] > -SLIGHT)
        self.covers = self.level > SLIGHT
        self.gradient = -self.normals[:, :2] / np.where(self.covers, self.normals[:, 2], np.inf)[:, None]
        self._at_origin = self.corners[:, 0, 2] - dots(self.gradient, self.corners[:, 0, :2])
        self.fold = np.where(self.across < 0, -1, dots(self.normals[:, None], self.normals[self.across]))

        # A row for each side, so that many triangles can be looked up in one pass over memory.
        lean = dots(self.gradient[:, None], self.inward) * self.level[:, None]
        # A plumb side's ends belong to the other sides too, and a seam in a level floor is no edge.
        self._edged = (~plumb & ~((self.level > FLAT)[:, None] & (self.fold > FLAT))).T.copy()
        self._lines = np.dstack((self.inward, dots(self.inward, self.corners[..., :2]), lean)).transpose(1, 2, 0).copy()
        spans = (self.along, dots(self.along, self.corners[..., :2]), self.run, self.corners[..., 2], per_run[..., 2])
        self._spans = np.dstack(spans).transpose(1, 2, 0).copy()
        self._rough = [each.swapaxes(0, 1).astype(np.float32, order="C") for each in (self._lines, self._spans)]

    def plane(self, which: Array, xy: Array) -> Array:
        """The height of each triangle's plane over a point."""
        return self._at_origin[which] + self.gradient[:, 0][which] * xy[:, 0] + self.gradient[:, 1][which] * xy[:, 1]

    def plan_distances(self, which: Array, xy: Array) -> tuple[Array, Array]:
        """Seen from above: the squared distance from each point to the three sides, and whether it is inside."""
        # This only sorts near from far, for which float32 will do.
        (x, y), (lines, spans) = xy.T.astype(np.float32, order="C"), self._rough
        within, along = _offsets(lines, which, x, y), _offsets(spans, which, x, y)
        along -= np.minimum(np.maximum(along, 0), spans[3].take(which, axis=-1))
        return within**2 + along**2, self.covers[which] & (within >= 0).all(axis=0)

    def touched(self, which: Array, xy: Array, radius: float) -> tuple[Array, Array]:
        """The lowest and highest centre of a ball over each point that touches its triangle. NaN if none does."""
        (low, high), (x, y) = np.full((2, len(which)), np.nan), xy.T.copy()
        for line, span, edged in zip(self._lines, self._spans, self._edged, strict=True):
            rows = np.flatnonzero(edged[which])
            own, own_x, own_y = which[rows], x[rows], y[rows]
            # The upright plane through the side cuts a circle from the ball.
            square, along = radius**2 - _offsets(line, own, own_x, own_y) ** 2, _offsets(span, own, own_x, own_y)
            run, start, rise = span[3][own], span[4][own], span[5][own]
            with np.errstate(invalid="ignore"):
                uphill = rise * np.sqrt(square / (1 + rise**2))
                for toward, found, outermost in ((np.subtract, low, np.fmin), (np.add, high, np.fmax)):
                    at = np.minimum(np.maximum(toward(along, uphill), 0), run)
                    found[rows] = outermost(found[rows], toward(start + rise * at, np.sqrt(square - (at - along) ** 2)))
        rows = np.flatnonzero(self.covers[which])
        own, x, y, under, over = which[rows], x[rows], y[rows], True, True
        for line in self._lines:
            # The ball touches a slope uphill of its centre. The allowance leaves no crack along a seam.
            within, aside = _offsets(line, own, x, y) + radius / 2000, radius * line[3][own]
            under, over = under & (within >= aside), over & (within >= -aside)
        plane, lift = self.plane(own, xy.take(rows, axis=0)), radius / self.level[own]
        low[rows], high[rows] = np.where(under, plane - lift, low[rows]), np.where(over, plane + lift, high[rows])
        return low, high

    def nearest(self, which: Array, points: Array) -> Array:
        """The point of each triangle that is nearest to the given one."""
        corners, sides, normals = self.corners[which], self.sides[which], self.normals[which]
        offsets = points[:, None] - corners
        on_sides = corners + sides * np.clip(dots(offsets, sides) / dots(sides, sides), 0, 1)[..., None]
        on_side = on_sides[np.arange(len(which)), lengths(on_sides - points[:, None]).argmin(axis=1)]
        inside = (dots(np.cross(sides, offsets), normals[:, None]) > 0).all(axis=1)
        return np.where(inside[:, None], points - normals * dots(offsets[:, 0], normals)[:, None], on_side)

    def enclosing(self, point: Array) -> int | None:
        """The closed mesh that the point is inside, if any: its faces then fill the whole sphere of directions."""
        rays = self.corners[self.closed] - point
        a, b, c = (rays / np.maximum(lengths(rays), TINY)[..., None]).transpose(1, 0, 2)
        angles = 2 * np.arctan2(dots(a, np.cross(b, c)), 1 + dots(a, b) + dots(b, c) + dots(c, a))
        found = np.flatnonzero(np.bincount(self.mesh[self.closed], angles) > 3 * np.pi)
        return int(found[0]) if len(found) else None


def _offsets(table: Array, which: Array, x: Array, y: Array) -> Array:
    a, b, c = table[:3].take(which, axis=-1, mode="wrap")
    return a * x + b * y - c


def _across(corners: Array, mesh: Array) -> Array:
    # By place and not by index, because imported meshes often repeat a point for each face.
    rows = np.column_stack((corners.reshape(-1, 3), np.repeat(mesh, 3)))
    order = np.lexsort(rows.T)
    points = np.empty(len(rows), dtype=np.int64)
    points[order] = np.cumsum(np.diff(rows[order], axis=0, prepend=0).any(axis=1))
    tails, heads = points, np.roll(points.reshape(-1, 3), -1, axis=1).ravel()
    keys, reverses = tails * (len(rows) + 1) + heads, heads * (len(rows) + 1) + tails
    order = np.argsort(keys)
    first, last = (np.searchsorted(keys[order], reverses, side) for side in ("left", "right"))
    return np.where(last - first == 1, order[last - 1] // 3, -1).reshape(-1, 3)
