"""Parallel rays against the triangles of a closed surface."""

import numpy as np

from ..geometry.arrays import crosses, dots
from ..geometry.tolerances import NEGLIGIBLE
from ..vectors import Array

_TESTS_AT_ONCE = 200_000


def first_crossings(
    triangles: Array, starts: Array, direction: Array, *, exits_only: bool = False
) -> tuple[Array, Array]:
    """For each ray, how many lengths of `direction` it goes to the surface, and whether it leaves the solid there."""
    corners = triangles[:, 0]
    first, second = triangles[:, 1] - corners, triangles[:, 2] - corners
    normals = crosses(first, second)
    slopes = normals @ direction
    facing = (slopes if exits_only else np.abs(slopes)) > NEGLIGIBLE * np.sqrt(
        dots(normals, normals) * (direction @ direction)
    )
    # Two barycentric coordinates and the distance, each a linear function of the ray's start.
    duals = (
        np.array((crosses(second, direction), crosses(direction, first), -normals))[:, facing] / slopes[facing, None]
    )
    shifts, leaving = dots(duals, corners[facing])[..., None], slopes[facing] > 0
    distances, inside = np.full(len(starts), np.inf), np.zeros(len(starts), bool)
    batch = max(1, _TESTS_AT_ONCE // max(len(leaving), 1))
    for begin in range(0, len(starts) if len(leaving) else 0, batch):
        rays = slice(begin, begin + batch)
        u, v, along = duals @ starts[rays].T - shifts
        along[(u < -NEGLIGIBLE) | (v < -NEGLIGIBLE) | (u + v > 1 + NEGLIGIBLE) | (along <= 0)] = np.inf
        distances[rays], inside[rays] = along.min(axis=0), leaving[along.argmin(axis=0)]
    return distances, inside & np.isfinite(distances)
