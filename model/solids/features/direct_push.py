"""An extrusion with a clear way to go, which needs no boolean. It has the faces and names that one would give."""

import math
from dataclasses import replace

import numpy as np

from ...geometry.arrays import dots
from ...geometry.tolerances import PARALLEL, ROUNDING
from ...vectors import Array
from .. import limits
from ..brep.solid import Face, Solid
from ..brep.topology import Topology
from ..brep.validate import check_face_count
from .outcome import Maker, Motion, Outcome
from .sweep import face_profile

# Corners straighter than this sine may merge their sides, and sharper ones have a mitre that is cut off.
LEAST_TURN = 0.01


def direct_push(face: Face, amount: float, maker: Maker, keep_seam: bool) -> Outcome | None:
    solid, way = face.solid, math.copysign(1, amount)
    slides = not keep_seam and _slides(face)
    if abs(amount) >= (clear := _clear_way(face, way, slides)):
        return None
    own = solid.topology.corners[solid.topology.corners_of(face.index)]
    if not (found := (solid.vertices, solid.topology, own) if slides else _with_sides(face, way, maker, keep_seam)):
        return None
    vertices, topology, tops = found
    if face.tag.seam:  # Once moved, the face is no longer the inner side of its seam.
        tags = list(topology.tags)
        tags[face.index] = face.tag._replace(seam=0)
        topology = replace(topology, tags=tags)
    check_face_count(len(topology.tags))
    velocities = np.zeros(vertices.shape)
    velocities[tops] = topology.normals[face.index]
    motion = Motion(velocities, min(0, way * clear), max(0, way * clear))
    return Outcome(Solid(vertices + amount * velocities, topology), face.name, lambda: motion)


def _slides(face: Face) -> bool:
    """Whether its neighbours are all square to it, and only grow or shrink as it moves."""
    solid, topology = face.solid, face.solid.topology
    span = topology.corners_of(face.index)
    lean = np.abs(topology.normals[topology.neighbours[span]] @ topology.normals[face.index]).max()
    if lean > ROUNDING or (np.bincount(topology.corners)[topology.corners[span]] != 3).any():
        return False
    # A seam between two neighbours may be slanted, and would not stay straight.
    onward = topology.next_corners[topology.twins[span]]
    rails = solid.vertices[topology.ends[onward]] - solid.vertices[topology.corners[onward]]
    return bool(np.abs(rails @ face.axes.T).max() <= solid.tolerance)


def _clear_way(face: Face, way: float, slides: bool) -> float:
    """How far the face can go before it comes near the bounds of another."""
    solid, topology, margin = face.solid, face.solid.topology, limits.NEAR_MISS
    heights = (solid.vertices - face.points[0]) @ (way * topology.normals[face.index])
    clear = limits.MAX_SIZE - math.dist(*solid.bounds)
    if heights.max() <= 4 * solid.tolerance:
        return clear - margin
    local, starts = np.vstack((face.axes @ solid.vertices.T, heights)), topology.face_corner_starts[:-1]
    at_corners = local.take(topology.corners, axis=1)
    low, high = np.minimum.reduceat(at_corners, starts, axis=1), np.maximum.reduceat(at_corners, starts, axis=1)
    left, right = low[:2, face.index, None] - margin, high[:2, face.index, None] + margin
    if slides:
        # The neighbours are bound to be near, so only the seams between them count.
        span = topology.corners_of(face.index)
        onward = topology.next_corners[topology.twins[span]]
        beside = np.bincount(topology.neighbours[span], minlength=len(starts)) > 0
        between = beside[topology.corner_faces] & beside[topology.neighbours]
        between[onward] = between[topology.twins[onward]] = False
        seams = np.array((at_corners[:, between], local[:, topology.ends[between]]))
        low, high = np.hstack((low[:, ~beside], seams.min(axis=0))), np.hstack((high[:, ~beside], seams.max(axis=0)))
    in_the_way = ((low[:2] <= right) & (high[:2] >= left)).all(axis=0) & (high[2] > 4 * solid.tolerance)
    return float(low[2, in_the_way].min(initial=clear)) - margin


def _with_sides(face: Face, way: float, maker: Maker, keep_seam: bool) -> tuple[Array, Topology, Array] | None:
    """With a side of no height on each edge whose neighbour is not flush with that, and which vertices are to move."""
    solid, old = face.solid, face.solid.topology
    profile, span = face_profile(solid, face.name), old.corners_of(face.index)
    own, twins, ahead = old.corners[span], old.twins[span], old.next_corners[span] - span.start
    facing = way * profile.outward
    misses = np.abs(old.normals[old.neighbours[span]] - facing).max(axis=1)
    flush = (misses < ROUNDING) & (not keep_seam)
    sides = (~flush).nonzero()[0]
    tags = [face.tag.child(f"{maker.stem}.{profile.names[at]}", maker.id * keep_seam) for at in sides.tolist()]
    if (
        np.abs(dots(facing, facing[ahead])).max() > 1 - LEAST_TURN**2 / 2
        or (not keep_seam and (misses[sides] < 2 * PARALLEL).any())
        or len({tag.name for tag in tags}) < len(tags)
        or len(set(map(tuple, face.points.tolist()))) < len(own)
    ):
        return None

    # A vertex between two flush neighbours just moves. Any other stays, and gets a copy on top.
    copied = np.empty_like(flush)
    copied[ahead] = ~(flush & flush[ahead] & (old.neighbours[old.next_corners[twins[ahead]]] == old.neighbours[span]))
    tops = np.where(copied, len(solid.vertices) - 1 + copied.cumsum(), own)
    corners = old.corners.copy()
    corners[span] = tops
    # A flush neighbour's outline takes in the tops, after its corner on the shared edge.
    gained = np.array((flush & copied[ahead], flush & copied)).T
    after = twins.repeat(2)[gained.ravel()]
    quads = np.array((own, own[ahead], tops[ahead], tops)).T
    corners = np.concatenate((np.insert(corners, after + 1, quads[:, 2:][gained]), quads[sides].ravel()))
    after.sort()
    loop_starts = old.loop_starts + after.searchsorted(old.loop_starts)
    count = np.arange(1, len(tags) + 1)
    topology = Topology(
        corners,
        np.concatenate((loop_starts, loop_starts[-1] + 4 * count)),
        np.concatenate((old.face_starts, old.face_starts[-1] + count)),
        np.concatenate((old.normals, facing[sides])),
        [*old.tags, *tags],
    )
    return np.concatenate((solid.vertices, face.points[copied])), topology, tops
