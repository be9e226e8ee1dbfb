"""The simplest shape that a mesh or a brush is: a box, else an extruded outline, else a convex hull."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .. import rotations
from ..errors import Reason, SetoutError
from ..frames import Frame
from ..geometry.arrays import crosses, following, lengths, segment_distances, signed_area, units
from ..geometry.tolerances import FLOAT32, NEARLY_ROUND, NEGLIGIBLE
from ..vectors import Array, cross, unit, vec3
from . import limits
from .brep.solid import Solid
from .features.drift import distance_to
from .shapes import Box, Convex, Prism, Shape

MAX_TRIANGLES = 20_000
_AXES = np.identity(3)


class Recognised(NamedTuple):
    shape: Shape
    # Where the shape stands, in the mesh's axes.
    frame: Frame


def noise_of(points: Array) -> float:
    return FLOAT32 * max(float(np.abs(points).max()), limits.MIN_SIZE)


def meant(values: Array | float, noise: float) -> Array:
    """Each value, or the round number that it is within the noise of."""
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
        return _extruded(points, _ends(points, triangles, up, noise), up, noise)
    return Recognised(_convex(points, triangles, noise), Frame())


def recognise_convex(corners: Array, normals: Array) -> Recognised:
    """For exact corners around the middle of their bounds. The faces' normals spare it a search of triangles."""
    if len(normals) == 6 == np.count_nonzero(normals):
        return Recognised(Box(vec3((2 * corners.max(axis=0)).tolist())), Frame())
    # An end is square to every face but itself and the one opposite.
    leans = normals @ normals.T
    ends = ((np.abs(leans) < NEGLIGIBLE).sum(axis=1) == len(normals) - 2).nonzero()[0].tolist()
    ups = [normals[end] for end in ends if np.abs(normals[end] + normals[leans[end].argmin()]).max() < NEGLIGIBLE]
    if not ups:
        return Recognised(Convex(tuple(sorted(corners.tolist()))), Frame())
    up = max(ups, key=lambda normal: (round(normal[2], 9), -round(normal[1], 9), normal[0]))
    heights = corners @ up
    ring = corners[heights < heights.mean()]
    spokes = ring - ring.mean(axis=0)
    ring = ring[np.argsort(np.arctan2(spokes @ cross(up, spokes[0]), spokes @ spokes[0]))]
    return _extruded(corners, [ring], up, NEARLY_ROUND * float(corners.max()))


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


def _extruded(points: Array, rings: list[Array], up: Array, noise: float) -> Recognised:
    """A box or a prism, whose lower end is the rings."""
    if len(rings) == 1 and len(rings[0]) == 4:
        sides = following(rings[0]) - rings[0]
        reaches = lengths(sides)
        longest = sides[reaches.argmax()] / reaches.max()
        along = sides @ longest
        if (np.minimum(np.abs(along), lengths(sides - along[:, None] * longest)) <= 4 * noise).all():
            across = unit(cross(up, longest))
            return _box(points, np.array((cross(across, up), across, up)), noise)
    rotation, axes = rotations.IDENTITY, _AXES
    if up[2] != 1 or up[:2].any():
        right = unit(cross(_AXES[2], up) if abs(up[2]) < 0.7 else _AXES[0] - up * up[0])
        rotation, axes = _turn(np.column_stack((right, cross(up, right), up)), points, noise)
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
    return Recognised(shape, Frame(vec3(axes[:, 2] * low + 0.0), rotation))


def _box(points: Array, directions: Array, noise: float) -> Recognised:
    """Of the 24 ways to name its directions, the one that is nearest to the mesh's own axes."""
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
