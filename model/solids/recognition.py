"""The simplest shape that a mesh or a brush is: a box, else an extruded outline, else a convex hull."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .. import rotations
from ..errors import Reason, SetoutError
from ..frames import Frame
from ..geometry.arrays import crosses, following, lengths, segment_distances, signed_area, units
from ..geometry.tolerances import FLOAT32, NEARLY_ROUND, NEGLIGIBLE
from ..vectors import Array, Vec3, cross, unit, vec3
from . import limits
from .brep.solid import Solid
from .features.drift import distance_to
from .shapes import Box, Convex, Prism, Shape

MAX_TRIANGLES = 20_000
_AXES = np.identity(3)
_CENTRED = Frame()


class Recognised(NamedTuple):
    shape: Shape
    # Where the shape stands, in the mesh's axes.
    frame: Frame


def noise_of(points: Array) -> float:
    return FLOAT32 * max(float(np.abs(points).max()), limits.MIN_SIZE)


def meant(values: Array | float, noise: float) -> Array:
    """Each value, or the round number that it is within the noise of."""
    if not noise:
        return np.add(values, 0.0)
    rounded = np.round(values, -math.ceil(math.log10(10 * noise))) + 0.0
    return np.where(np.abs(rounded - values) <= noise, rounded, values)


def meant_rotation(matrix: Array, noise: float) -> rotations.Quat:
    """`noise` is in radians."""
    degrees = np.degrees(rotations.to_euler(rotations.nearest_rotation(matrix)))
    return rotations.from_euler(np.radians(meant(degrees, min(math.degrees(noise), 0.01))))


def recognise(points: Array, triangles: Array) -> Recognised:
    """The points are float32. Triangles may face either way, and need not share their corners."""
    if len(triangles) > MAX_TRIANGLES:
        raise SetoutError(Reason.OVER_LIMIT, f"It has more than {MAX_TRIANGLES:,} triangles")
    if not np.isfinite(points).all():
        raise SetoutError(Reason.BAD_VALUE, "It has a point that is not finite")
    points, corners = np.unique(points[triangles.ravel()].reshape(-1, 3) + 0.0, axis=0, return_inverse=True)
    triangles = corners.reshape(-1, 3)
    triangles = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]
    if not len(triangles) or len(_rim(triangles)):
        raise SetoutError(Reason.BAD_VALUE, "It is not a closed surface")
    noise = noise_of(points)
    for up in _extrusions(points, triangles, noise):
        rings = _ends(points, triangles, up, noise)
        is_box = len(rings) == 1 and _is_rectangle(rings[0].tolist(), noise)
        return _box(points, rings[0], up, noise) if is_box else _prism(points, rings, up, noise)
    return Recognised(_convex(points, triangles, noise), _CENTRED)


def recognise_convex(corners: Array, size: Vec3, normals: Array, per_unit: float) -> Recognised:
    """For exact corners that fill a box from zero to `size`. The faces' normals spare it a search of triangles.

    The result is around the middle of that box, and its lengths are divided by `per_unit`.
    """
    x, y, z = size
    if len(normals) == 6 == np.count_nonzero(normals):
        return Recognised(Box((x / per_unit, y / per_unit, z / per_unit)), _CENTRED)
    corners = (corners - (x / 2, y / 2, z / 2)) / per_unit
    if (up := _end_among(normals)) is None:
        return Recognised(Convex(tuple(sorted(corners.tolist()))), _CENTRED)
    heights, along = (corners @ up).tolist(), up.tolist()
    middle = sum(heights) / len(heights)
    ring = [corner for corner, height in zip(corners.tolist(), heights, strict=True) if height < middle]
    # Seen along the nearest axis, the corners come in the same order.
    u, v = ((1, 2), (2, 0), (0, 1))[along.index(max(along, key=abs))]
    centre = [sum(each) / len(ring) for each in zip(*ring, strict=True)]
    ring.sort(key=lambda corner: math.atan2(corner[v] - centre[v], corner[u] - centre[u]))
    noise = NEARLY_ROUND * math.dist(ring[0], centre)
    if _is_rectangle(ring, noise):
        return _box(corners, np.array(ring), up, noise)
    return _prism(corners, [np.array(ring)], up, 0.0 if along.count(0) == 2 else noise)


def faces_under(solid: Solid, corners: Array) -> Array:
    """For each triangle, given by its corners in the solid's space, the index of the face that it lies on."""
    centres = corners.mean(axis=1)
    gaps = np.abs(corners @ solid.topology.normals.T - solid.offsets).max(axis=1)
    flush = gaps <= gaps.min(axis=1, keepdims=True) + 10 * noise_of(corners)
    found: Array = gaps.argmin(axis=1)
    for index in np.flatnonzero(flush.sum(axis=1) > 1):
        rivals = np.flatnonzero(flush[index]).tolist()
        found[index] = min(rivals, key=lambda face: distance_to(solid.faces[face], centres[index]))
    return found


def _rim(triangles: Array) -> Array:
    """The edges that only one triangle has, or any other odd number."""
    edges = np.sort(np.stack((triangles, np.roll(triangles, 1, axis=1)), axis=2).reshape(-1, 2), axis=1)
    edges, counts = np.unique(edges, axis=0, return_counts=True)
    rim: Array = edges[counts % 2 == 1]
    return rim


def _areas(corners: Array) -> tuple[Array, Array]:
    """Each triangle's normal at twice its area, and the length of its sides."""
    sides = np.roll(corners, -1, axis=1) - corners
    return crosses(sides[:, 0], sides[:, 1]), lengths(sides).sum(axis=1)


def _extrusions(points: Array, triangles: Array, noise: float) -> Iterator[Array]:
    """The directions along which every triangle is a side or lies in one of two ends, the most upright first."""
    areas, perimeters = _areas(points[triangles])
    largest = np.argsort(-lengths(areas), kind="stable")
    normals = units(areas[largest][lengths(areas[largest]) > 0])
    normals = normals[np.sort(np.unique(np.abs(normals.round(3) @ (1, math.e, math.pi)), return_index=True)[1])]
    candidates = np.concatenate((_AXES[::-1], normals[np.argsort(-np.abs(normals[:, 2]).round(3), kind="stable")]))
    # A few triangles rule out nearly all directions at little cost.
    leans = np.abs(candidates @ units(areas[largest[:16]]).T)
    for rough in candidates[(np.minimum(leans, 1 - leans) < 0.01).all(axis=1)]:
        along = areas @ rough
        ends = np.abs(along) > 0.5 * lengths(areas)
        exact = np.count_nonzero(rough) == 1 or not ends.any()
        up = rough if exact else unit(np.sign(along[ends]) @ areas[ends])
        heights = (points @ up)[triangles]
        slack = 4 * noise
        in_an_end = (heights.max(axis=1) <= heights.min() + slack) | (heights.min(axis=1) >= heights.max() - slack)
        if in_an_end.any() and (in_an_end | (np.abs(areas @ up) <= slack * perimeters)).all():
            yield up * np.sign(up[np.abs(up).argmax()])


def _ends(points: Array, triangles: Array, up: Array, noise: float) -> list[Array]:
    """The outline and the holes of a mesh's lower end."""
    heights = points @ up
    if np.ptp(heights) <= 8 * noise:
        raise SetoutError(Reason.BAD_VALUE, "It is flat")
    base = triangles[heights[triangles].max(axis=1) <= heights.min() + 4 * noise]
    return [_corners(points[ring], 4 * noise) for ring in _chained(_rim(base))]


def _end_among(normals: Array) -> Array | None:
    """Of the faces that have an opposite and are square to all the rest, the normal of the highest."""
    rises = normals[:, 2].tolist()
    if rises.count(0) == len(rises) - 2 and 1 in rises and -1 in rises:
        return _AXES[2]
    square = (np.abs(normals @ normals.T) < NEGLIGIBLE).sum(axis=1) == len(normals) - 2
    found = normals[square].tolist()
    ends = [(x, y, z) for x, y, z in found if any(math.dist((-x, -y, -z), other) < NEGLIGIBLE for other in found)]
    return np.array(max(ends, key=lambda end: (round(end[2], 9), -round(end[1], 9), end[0]))) if ends else None


def _is_rectangle(ring: list[list[float]], noise: float) -> bool:
    """Its diagonals are equally long, and have one middle."""
    if len(ring) != 4:
        return False
    apart = math.hypot(*(a + c - b - d for a, b, c, d in zip(*ring, strict=True)))
    return max(apart, abs(math.dist(ring[0], ring[2]) - math.dist(ring[1], ring[3]))) <= 8 * noise


def _prism(points: Array, rings: list[Array], up: Array, noise: float) -> Recognised:
    rotation, axes = rotations.IDENTITY, _AXES
    if (direction := vec3(up.tolist())) != (0, 0, 1):
        rotation, axes = _turn(_lying(direction), points, noise)
    heights = (points @ axes[:, 2]).tolist()
    low, height = meant(np.array((min(heights), max(heights) - min(heights))), noise).tolist()
    outlines = [meant(ring @ axes[:, :2], noise) for ring in rings]
    if len(outlines) > 1:
        outlines.sort(key=lambda ring: -abs(signed_area(ring)))
    outline, *holes = [tuple(map(tuple, ring.tolist())) for ring in outlines]
    try:
        shape = Prism(outline, height, holes=tuple(holes))
    except SetoutError as error:
        if error.reason is not Reason.BAD_OUTLINE:
            raise
        raise SetoutError(error.reason, "It is in several pieces, or its outline touches itself") from None
    return Recognised(shape, Frame(vec3([each * low + 0.0 for each in axes[:, 2].tolist()]), rotation))


@lru_cache(maxsize=16)
def _lying(up: Vec3) -> Array:
    """The axes of a prism that rises this way."""
    right = unit(cross(_AXES[2], up) if abs(up[2]) < 0.7 else _AXES[0] - np.multiply(up, up[0]))
    return np.column_stack((right, cross(up, right), up))


def _box(points: Array, ring: Array, up: Array, noise: float) -> Recognised:
    """Of the 24 ways to name its directions, the one that is nearest to the mesh's own axes."""
    sides = following(ring) - ring
    across = unit(cross(up, sides[lengths(sides).argmax()]))
    directions = np.array((cross(across, up), across, up))
    upright = int(np.abs(directions[:, 2]).argmax())
    level = np.delete(directions, upright, axis=0)
    x, z = level[np.abs(level[:, 0]).argmax()], directions[upright]
    x, z = x * np.copysign(1, x[0]), z * np.copysign(1, z[2])
    rotation, axes = _turn(np.column_stack((x, cross(z, x), z)), points, noise)
    low, high = (points @ axes).min(axis=0), (points @ axes).max(axis=0)
    centre = meant(axes @ (low + high) / 2, noise)
    return Recognised(Box(vec3(meant(high - low, 2 * noise))), Frame(vec3(centre), rotation))


def _turn(axes: Array, points: Array, noise: float) -> tuple[rotations.Quat, Array]:
    """The rotation that was meant, and its axes. Quarter turns need no rounding."""
    if np.count_nonzero(axes) == 3:
        return rotations.from_matrix(axes), axes
    rotation = meant_rotation(axes, 4 * noise / float(np.ptp(points, axis=0).max()))
    return rotation, rotations.to_matrix(rotation)


def _chained(edges: Array) -> list[list[int]]:
    neighbours: dict[int, list[int]] = {}
    for a, b in edges.tolist():
        neighbours.setdefault(a, []).append(b)
        neighbours.setdefault(b, []).append(a)
    if not neighbours or any(len(each) != 2 for each in neighbours.values()):
        raise SetoutError(Reason.BAD_OUTLINE, "Its outline touches itself")
    rings = []
    while neighbours:
        ring = [next(iter(neighbours))]
        while onward := [each for each in neighbours.pop(ring[-1]) if each in neighbours]:
            ring.append(onward[0])
        rings.append(ring)
    return rings


def _corners(ring: Array, noise: float) -> Array:
    """Without the points that only divide a straight side. One at a time, so that a gentle curve is kept."""
    ring = np.roll(ring, -int(lengths(ring - ring.mean(axis=0)).argmax()), axis=0)
    kept = [0]
    for index in range(1, len(ring)):
        skipped = ring[kept[-1] + 1 : index + 1]
        if segment_distances(skipped, ring[kept[-1]], ring[(index + 1) % len(ring)]).max() > noise:
            kept.append(index)
    return ring[kept]


def _convex(points: Array, triangles: Array, noise: float) -> Convex:
    corners = points[triangles]
    areas, perimeters = _areas(corners)
    normals = units(areas[sound := lengths(areas) > 100 * noise * perimeters])
    # A point is a corner if the faces around it lean three ways.
    spread = np.zeros((len(points), 3, 3))
    np.add.at(spread, triangles[sound], (normals[:, :, None] * normals[:, None, :])[:, None])
    tips = points[np.linalg.eigvalsh(spread)[:, 0] > NEGLIGIBLE]
    for chunk in np.array_split(np.flatnonzero(sound), 1 + len(triangles) // 256):
        heights = points @ areas[chunk].T - (areas[chunk] * corners[chunk, 0]).sum(axis=1)
        reach = np.minimum(heights.max(axis=0), -heights.min(axis=0))
        if (reach > 4 * noise * (lengths(areas[chunk]) + perimeters[chunk] * np.ptp(points, axis=0).max())).any():
            raise SetoutError(Reason.BAD_VALUE, "It is neither convex nor an extruded outline")
    return Convex(tuple(map(vec3, meant(tips, noise))))
