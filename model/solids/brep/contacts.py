"""Where a surface meets itself. It may touch along an edge or at a point, but not cross or lie on itself."""

import math

import numpy as np

from ...geometry.arrays import crosses, dots, lengths, overlapping_boxes, segment_distances, units
from ...geometry.tolerances import FOLDED, NOTICEABLE
from ...vectors import Array
from .solid import Solid
from .topology import Contact, ranges, starts_of, twin_edges

# Parts this many tolerances apart count as touching: rounding to Blender's float32 could bring them together.
CLEARANCE = 5
# A share of a length at which no vertex of a real model lies.
_ODD_SHARE = 0.41372


def meeting_faces(solid: Solid, changed: Array) -> Array:
    """Two faces that cross or touch have an edge of one meeting the other away from the vertices they share."""
    topology, vertices, tolerance = solid.topology, solid.vertices, CLEARANCE * solid.tolerance
    low, high = changed.min(axis=0) - 4 * tolerance, changed.max(axis=0) + 4 * tolerance
    # One bit for each side of the region that a vertex is beyond: what shares a bit is wholly outside.
    beyond = np.packbits(np.hstack((vertices < low, vertices > high)), axis=1)[:, 0]
    edge = np.flatnonzero((topology.corners < topology.ends) & (beyond[topology.corners] & beyond[topology.ends] == 0))
    starts = topology.face_corner_starts[:-1]
    near = np.flatnonzero(np.bitwise_and.reduceat(beyond[topology.corners], starts) == 0)
    if not len(near):
        return near
    sizes = np.diff(topology.face_corner_starts)[near]
    outlines, firsts = vertices[topology.corners[ranges(starts[near], sizes)]], starts_of(sizes)[:-1]
    p, q = vertices[topology.corners[edge]], vertices[topology.ends[edge]]
    bounds = np.minimum.reduceat(outlines, firsts), np.maximum.reduceat(outlines, firsts)
    i, j = overlapping_boxes(np.minimum(p, q) - tolerance, np.maximum(p, q) + tolerance, *bounds)
    edge, face = edge[i], near[j]
    foreign = np.flatnonzero((face != topology.corner_faces[edge]) & (face != topology.neighbours[edge]))
    edge, face = edge[foreign], face[foreign]

    p, q, normals = p[i[foreign]], q[i[foreign]], topology.normals[face]
    height_p, height_q = dots(p, normals) - solid.offsets[face], dots(q, normals) - solid.offsets[face]
    members = np.sort((topology.corner_faces << 32) | topology.corners)

    def belongs(vertex: Array) -> Array:
        keys = (face << 32) | vertex
        found: Array = members[np.searchsorted(members, keys) % len(members)] == keys
        return found

    own_p, own_q = belongs(topology.corners[edge]), belongs(topology.ends[edge])
    on_p, on_q = own_p | (np.abs(height_p) <= tolerance), own_q | (np.abs(height_q) <= tolerance)
    through = ~on_p & ~on_q & (height_p * height_q < 0)
    share = np.divide(height_p, height_p - height_q, out=np.full(len(p), 0.5), where=through)
    probes = ((on_p & ~own_p, p), (on_q & ~own_q, q), (through | (on_p & on_q), p + share[:, None] * (q - p)))
    pair = np.concatenate([np.flatnonzero(chosen) for chosen, _ in probes])
    points = np.concatenate([points[chosen] for chosen, points in probes])
    if not len(pair):
        return pair
    pair = pair[_on_faces(solid, points, face[pair], tolerance)]
    return np.unique((face[pair], topology.corner_faces[edge[pair]], topology.neighbours[edge[pair]]))


def _on_faces(solid: Solid, points: Array, faces: Array, tolerance: float) -> Array:
    """Which of the points, each in the plane of a face, lie on that face."""
    chosen = np.flatnonzero(np.bincount(faces, minlength=len(solid.faces))[solid.triangle_faces])
    corners = solid.vertices[solid.triangles[chosen].T]
    i, j = overlapping_boxes(points - 2 * tolerance, points + 2 * tolerance, corners.min(axis=0), corners.max(axis=0))
    own = faces[i] == solid.triangle_faces[chosen[j]]
    i, corners = i[own], corners[:, j[own]]
    points, normals = points[i], solid.topology.normals[faces[i]]
    ends = corners[[1, 2, 0]]
    depth = dots(crosses(units(ends - corners), points - corners), normals).min(axis=0)
    touching = depth > tolerance
    close = np.flatnonzero(np.abs(depth) <= tolerance)
    touching[close] = segment_distances(points[close], corners[:, close], ends[:, close]).min(axis=0) <= 2 * tolerance
    found: Array = i[touching]
    return found


def check_only_touching(solid: Solid, faces: Array) -> None:
    """Surfaces cross along a line, which runs through the inside of two triangles or along the side of one."""
    twin_edges(solid.triangles.ravel(), solid.triangles[:, (1, 2, 0)].ravel())
    tolerance, chosen = CLEARANCE * solid.tolerance, np.isin(solid.triangle_faces, faces)
    corners, owners = solid.vertices[solid.triangles[chosen]], solid.triangle_faces[chosen]
    normals = solid.topology.normals[owners]
    low, high = corners.min(axis=1), corners.max(axis=1)
    i, j = overlapping_boxes(low - tolerance, high + tolerance, low, high)
    i, j = i[owners[i] != owners[j]], j[owners[i] != owners[j]]

    heights = dots(corners[i] - corners[j, :1], normals[j, None])
    heights[np.abs(heights) <= tolerance] = 0
    onward = heights[:, (1, 2, 0)]
    # Where the sides of one triangle reach the plane of the other: at two points, if it is cut or stands on it.
    reaches = (heights == 0) | (heights * onward < 0)
    meets = reaches.sum(axis=1) == 2
    i, j, heights, onward = i[meets], j[meets], heights[meets], onward[meets]
    share = np.divide(heights, heights - onward, out=np.zeros_like(heights), where=heights != onward)
    reached = corners[i] + share[..., None] * (corners[i][:, (1, 2, 0)] - corners[i])
    starts, ends = reached[reaches[meets]].reshape(-1, 2, 3).transpose(1, 0, 2)

    first, last = _shares_within(starts, ends, corners[j], normals[j], tolerance)
    long = (last - first) * lengths(ends - starts) > 100 * tolerance
    points = starts + (first + _ODD_SHARE * (last - first))[:, None] * (ends - starts)
    _check_around(solid, points[long], units(ends - starts)[long])


def _depths(points: Array, corners: Array, normals: Array) -> Array:
    """How far inside each of its three sides a triangle has a point."""
    return dots(crosses(units(corners[:, (1, 2, 0)] - corners), points[:, None] - corners), normals[:, None])


def _shares_within(starts: Array, ends: Array, corners: Array, normals: Array, tolerance: float) -> tuple[Array, Array]:
    """The part of each segment that lies on a triangle in its plane."""
    a, b = (np.where(np.abs(d := _depths(tips, corners, normals)) <= tolerance, 0, d) for tips in (starts, ends))
    crossing = np.divide(a, a - b, out=np.zeros_like(a), where=a != b)
    first = np.where(a < 0, np.where(b < 0, 1, crossing), 0)
    last = np.where(b < 0, np.where(a < 0, 0, crossing), 1)
    return first.max(axis=1), last.min(axis=1)


def _check_around(solid: Solid, points: Array, directions: Array) -> None:
    """Going round a line, the faces that leave it must lead into the solid and out of it by turns."""
    tolerance, corners = CLEARANCE * solid.tolerance, solid.vertices[solid.triangles]
    step = 3 * tolerance
    line, triangle = overlapping_boxes(points - step, points + step, corners.min(axis=1), corners.max(axis=1))
    normals = solid.topology.normals[solid.triangle_faces[triangle]]
    on = np.abs(dots(points[line] - corners[triangle, 0], normals)) <= tolerance
    sides = np.repeat((1, -1), on.sum())
    line, triangle, normals = np.tile(line[on], 2), np.tile(triangle[on], 2), np.tile(normals[on], (2, 1))
    away = units(crosses(normals, directions[line])) * sides[:, None]
    there = np.flatnonzero(
        _depths(points[line] + step * away, corners[triangle], normals).min(axis=1) > -NOTICEABLE * step
    )
    keys = (line << 32) | (solid.triangle_faces[triangle] << 1) | (sides > 0)
    there = there[np.unique(keys[there], return_index=True)[1]]
    # Two faces are an ordinary edge.
    there = there[np.bincount(line[there])[line[there]] > 2]
    line, away, sides = line[there], away[there], sides[there]

    firsts = np.searchsorted(line, line)
    angles = np.arctan2(dots(crosses(away[firsts], away), directions[line]), dots(away[firsts], away))
    order = np.lexsort((angles, line))
    onward = np.arange(1, len(line) + 1)
    onward = order[np.where(onward == np.searchsorted(line, line, "right"), firsts, onward)]
    if ((angles[onward] - angles[order]) % math.tau < FOLDED).any():
        raise Contact("two faces lie on each other")
    if (sides[onward] == sides[order]).any():
        raise Contact("the surface crosses itself")
