"""Checks that a solid is sound: flat faces with area, no empty shell, and a surface that never meets itself."""

import numpy as np

from ...errors import Reason, SetoutError
from ...vectors import Array
from .. import limits
from .geometry import components, crosses, dots, lengths, overlapping_boxes, segment_distances, units
from .solid import Solid
from .topology import Contact, Defect

# Parts this many tolerances apart count as touching: rounding to Blender's float32 could bring them together.
CLEARANCE = 5


def validate(solid: Solid, changed: Array | None = None) -> None:
    """Raises a Defect. With `changed`, contacts are sought only within the bounds of those points."""
    check_limits(solid)
    check_faces(solid)
    _check_fans(solid)
    _check_shells(solid)
    _check_contacts(solid, solid.vertices if changed is None else changed)


def check_limits(solid: Solid) -> None:
    low, high = solid.bounds
    if max(top - bottom for bottom, top in zip(low, high, strict=True)) > limits.MAX_SIZE:
        raise SetoutError(Reason.OVER_LIMIT, f"The block would be over {limits.MAX_SIZE:g} across")
    check_face_count(len(solid.topology.tags))


def check_face_count(count: int) -> None:
    if count > limits.MAX_FACES:
        raise SetoutError(Reason.OVER_LIMIT, f"The block would have over {limits.MAX_FACES} faces")


def check_faces(solid: Solid) -> None:
    topology, tolerance = solid.topology, solid.tolerance
    points, normals = solid.vertices[topology.corners], topology.normals[topology.corner_faces]
    sizes = lengths(solid.vertices[topology.ends] - points)
    if sizes.min() <= tolerance:
        raise Defect("an edge has no length")
    if np.abs(dots(points, normals) - solid.offsets[topology.corner_faces]).max() > 4 * tolerance:
        raise Defect("a face is not flat")
    if (solid.areas <= tolerance / 2 * np.add.reduceat(sizes, topology.face_corner_starts[:-1])).any():
        raise Defect("a face has no area")
    if dots(normals, normals[topology.twins]).min() < -1 + 1e-10:
        raise Defect("two faces fold onto each other")
    if len(topology.index) < len(topology.tags):
        raise Defect("two faces have one name")
    a, b, c = solid.vertices[solid.triangles.T]
    if dots(crosses(b - a, c - a), topology.normals[solid.triangle_faces]).min() <= 0:
        raise Defect("a face's outline crosses itself")


def _check_fans(solid: Solid) -> None:
    """Two parts that share only a vertex give it two separate rings of faces."""
    topology = solid.topology
    busy = np.flatnonzero(np.bincount(topology.corners)[topology.corners] > 4)
    if len(busy):
        around = np.searchsorted(busy, topology.next_corners[topology.twins[busy]])
        fans = components(len(busy), np.arange(len(busy)), around)
        if len(np.unique(fans)) > len(np.unique(topology.corners[busy])):
            raise Contact("two parts meet at a vertex")


def _check_shells(solid: Solid) -> None:
    areas, volumes = np.bincount(solid.shells, solid.areas), np.bincount(solid.shells, solid.areas * solid.offsets / 3)
    if (np.abs(volumes) < areas * solid.tolerance).any() or volumes.sum() <= 0:
        raise Defect("a shell is empty")


def _check_contacts(solid: Solid, changed: Array) -> None:
    """Two faces that cross or touch have an edge of one meeting the other away from the vertices they share."""
    topology, vertices, tolerance = solid.topology, solid.vertices, CLEARANCE * solid.tolerance
    low, high = changed.min(axis=0) - 4 * tolerance, changed.max(axis=0) + 4 * tolerance
    # One bit for each side of the region that a vertex is beyond: what shares a bit is wholly outside.
    beyond = np.packbits(np.hstack((vertices < low, vertices > high)), axis=1)[:, 0]
    edge = np.flatnonzero((topology.corners < topology.ends) & (beyond[topology.corners] & beyond[topology.ends] == 0))
    first, second, third = beyond[solid.triangles.T]
    near = np.flatnonzero(first & second & third == 0)
    p, q, triangles = vertices[topology.corners[edge]], vertices[topology.ends[edge]], vertices[solid.triangles[near].T]
    i, j = overlapping_boxes(
        np.minimum(p, q) - tolerance, np.maximum(p, q) + tolerance, triangles.min(axis=0), triangles.max(axis=0)
    )
    face = solid.triangle_faces[near[j]]
    foreign = (face != topology.corner_faces[edge[i]]) & (face != topology.neighbours[edge[i]])
    i, j, face = i[foreign], j[foreign], face[foreign]

    p, q, normals, origin = p[i], q[i], topology.normals[face], triangles[0, j]
    height_p, height_q = dots(p - origin, normals), dots(q - origin, normals)
    members = np.sort((topology.corner_faces << 32) | topology.corners)

    def belongs(vertex: Array) -> Array:
        keys = (face << 32) | vertex
        found: Array = members[np.searchsorted(members, keys) % len(members)] == keys
        return found

    own_p, own_q = belongs(topology.corners[edge[i]]), belongs(topology.ends[edge[i]])
    on_p, on_q = own_p | (np.abs(height_p) <= tolerance), own_q | (np.abs(height_q) <= tolerance)
    through = ~on_p & ~on_q & (height_p * height_q < 0)
    share = np.divide(height_p, height_p - height_q, out=np.full(len(p), 0.5), where=through)
    probes = ((on_p & ~own_p, p), (on_q & ~own_q, q), (through | (on_p & on_q), p + share[:, None] * (q - p)))
    pair = np.concatenate([np.flatnonzero(chosen) for chosen, _ in probes])
    points = np.concatenate([points[chosen] for chosen, points in probes])
    if len(pair) and _on_triangles(points, triangles[:, j[pair]], normals[pair], tolerance).any():
        raise Contact("the surface meets itself")


def _on_triangles(points: Array, corners: Array, normals: Array, tolerance: float) -> Array:
    ends = corners[[1, 2, 0]]
    depth = dots(crosses(units(ends - corners), points - corners), normals).min(axis=0)
    touching: Array = depth > tolerance
    close = np.flatnonzero(np.abs(depth) <= tolerance)
    touching[close] = segment_distances(points[close], corners[:, close], ends[:, close]).min(axis=0) <= 2 * tolerance
    return touching
