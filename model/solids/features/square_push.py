"""The commonest extrusion, which needs no boolean: a face square to all its neighbours, with a clear way to go."""

import math
from dataclasses import replace

import numpy as np

from ...geometry.tolerances import ROUNDING
from .. import limits
from ..brep.solid import Face, Solid
from ..brep.validate import check_limits
from .outcome import Motion, Outcome


def square_push(face: Face, amount: float) -> Outcome | None:
    """The solid with just the face's vertices moved, or None if that would not be the whole story."""
    solid, topology = face.solid, face.solid.topology
    span, normal = topology.corners_of(face.index), topology.normals[face.index]
    own, neighbours = topology.corners[span], topology.neighbours[span]
    if (
        np.abs(topology.normals[neighbours] @ normal).max() > ROUNDING
        or (np.bincount(topology.corners)[own] != 3).any()
    ):
        return None
    # A seam between two neighbours may be slanted, and would not stay straight.
    onward = topology.next_corners[topology.twins[span]]
    rails = solid.vertices[topology.ends[onward]] - solid.vertices[topology.corners[onward]]
    if np.abs(rails @ face.axes.T).max() > solid.tolerance:
        return None

    direction, margin = math.copysign(1, amount), limits.NEAR_MISS
    local = (solid.vertices - face.points[0]) @ np.vstack((face.axes, direction * normal)).T
    at_corners, starts = local[topology.corners], topology.face_corner_starts[:-1]
    low, high = np.minimum.reduceat(at_corners, starts), np.maximum.reduceat(at_corners, starts)
    left, right = low[face.index, :2] - margin, high[face.index, :2] + margin

    # Other faces count by their bounds. The neighbours are bound to be near, so only the seams between them count.
    is_neighbour = np.bincount(neighbours, minlength=len(starts)) > 0
    between = is_neighbour[topology.corner_faces] & is_neighbour[topology.neighbours]
    between[onward] = between[topology.twins[onward]] = False
    edges = np.array((at_corners[between], local[topology.ends[between]]))
    low, high = np.vstack((low[~is_neighbour], edges.min(axis=0))), np.vstack((high[~is_neighbour], edges.max(axis=0)))
    in_the_way = ((low[:, :2] <= right) & (high[:, :2] >= left)).all(axis=1) & (high[:, 2] > 4 * solid.tolerance)
    clear = float(low[in_the_way, 2].min(initial=limits.MAX_SIZE - np.ptp(local[:, 2]))) - margin
    if abs(amount) >= clear:
        return None

    velocities = np.zeros_like(solid.vertices)
    velocities[own] = normal
    if face.tag.seam:  # Once moved, the face is no longer the inner side of its seam.
        tags = list(topology.tags)
        tags[face.index] = face.tag._replace(seam=0)
        topology = replace(topology, tags=tags)
    result = Solid(solid.vertices + amount * velocities, topology)
    check_limits(result)
    return Outcome(result, face.name, lambda: Motion(velocities, min(0, direction * clear), max(0, direction * clear)))
