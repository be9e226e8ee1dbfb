"""Checks that a solid is sound: flat faces with area, no empty shell, and a surface that never crosses itself."""

import numpy as np

from ...errors import Reason, SetoutError
from ...geometry.arrays import components, crosses, dots, lengths
from ...geometry.tolerances import FOLDED
from ...vectors import Array
from .. import limits
from .contacts import CLEARANCE, check_only_touching, meeting_faces
from .solid import Solid
from .topology import Contact, Defect


def validate(solid: Solid, changed: Array | None = None, *, may_touch: bool = True) -> None:
    """Raises a Defect. With `changed`, contacts are sought only within the bounds of those points."""
    check_parts(solid)
    faces = meeting_faces(solid, solid.vertices if changed is None else changed)
    if len(faces):
        if not may_touch:
            raise Contact("the surface meets itself")
        # A hair of an edge or a face also brings its neighbours together.
        _check_sizes(solid, 2 * CLEARANCE * solid.tolerance, faces)
        _check_widths(solid, faces)
        check_only_touching(solid, faces)


def check_parts(solid: Solid) -> None:
    """All but whether the surface meets itself."""
    check_limits(solid)
    check_faces(solid)
    _check_fans(solid)
    _check_shells(solid)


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
    _check_sizes(solid, tolerance, slice(None))
    if np.abs(dots(points, normals) - solid.offsets[topology.corner_faces]).max() > 4 * tolerance:
        raise Defect("a face is not flat")
    if dots(normals, normals[topology.twins]).min() < -1 + FOLDED**2:
        raise Defect("two faces fold onto each other")
    if len(topology.index) < len(topology.tags):
        raise Defect("two faces have one name")
    a, b, c = solid.vertices[solid.triangles.T]
    if dots(crosses(b - a, c - a), topology.normals[solid.triangle_faces]).min() <= 0:
        raise Defect("a face's outline crosses itself")


def _check_sizes(solid: Solid, least: float, faces: Array | slice) -> None:
    topology = solid.topology
    sizes = lengths(solid.vertices[topology.ends] - solid.vertices[topology.corners])
    if np.minimum.reduceat(sizes, topology.face_corner_starts[:-1])[faces].min() <= least:
        raise Defect("an edge has no length")
    if (solid.areas <= least / 2 * np.add.reduceat(sizes, topology.face_corner_starts[:-1]))[faces].any():
        raise Defect("a face has no area")


def _check_widths(solid: Solid, faces: Array) -> None:
    """Where an outline lies along itself, the strip between is a triangle that only rounding keeps upright."""
    corners = solid.vertices[solid.triangles[np.isin(solid.triangle_faces, faces)]]
    sides = corners[:, (1, 2, 0)] - corners
    if (lengths(crosses(sides[:, 0], sides[:, 1])) <= solid.tolerance * lengths(sides).max(axis=1)).any():
        raise Defect("a part of a face has no width")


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
    # From a point of each shell: from the origin, two faces whose planes differ by a hair seem to hold something.
    firsts = solid.vertices[solid.topology.first_vertices]
    heights = dots(firsts - firsts[solid.shells], solid.topology.normals)
    areas, volumes = np.bincount(solid.shells, solid.areas), np.bincount(solid.shells, solid.areas * heights / 3)
    if (np.abs(volumes) < areas * solid.tolerance).any() or volumes.sum() <= 0:
        raise Defect("a shell is empty")
