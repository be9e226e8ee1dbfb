"""Previews of the simplest extrusions and insets, spliced into the solid with no boolean.

Each is sound by its conditions, and has the faces and names that the feature itself would give. Only the order of
the arrays differs, which later features would see, so a sketch is never built on.
"""

import math
from typing import TYPE_CHECKING

import numpy as np

from ...geometry.arrays import dots
from ...geometry.tolerances import PARALLEL, ROUNDING
from ...vectors import Array
from .. import limits
from ..brep.ngons import Layout
from ..brep.solid import Face, Solid
from ..brep.topology import Topology
from .outcome import Motion, Outcome
from .sweep import face_profile

if TYPE_CHECKING:
    from .feature import Feature

# Corners straighter than this sine may merge their sides, and sharper ones have a mitre that is cut off.
_LEAST_TURN = 0.01


def sketched_push(solid: Solid, feature: "Feature", keep_seam: bool) -> Outcome | None:
    """For a face with nothing in its way, not even a neighbour that leans over it."""
    old, amount = solid.topology, feature.amount or 0.0
    way = math.copysign(1, amount)
    clear = _clear_way(face := solid.face(feature.face), way)
    if not limits.NEAR_MISS <= abs(amount) < clear:
        return None
    profile, span = face_profile(solid, face.name), old.corners_of(face.index)
    own, twins, ahead = old.corners[span], old.twins[span], old.next_corners[span] - span.start
    facing = way * profile.outward
    misses = np.abs(old.normals[old.neighbours[span]] - facing).max(axis=1)
    flush = (misses < ROUNDING) & (not keep_seam)
    sides = (~flush).nonzero()[0]
    tags = [face.tag.child(f"{feature.stem}.{profile.names[at]}", feature.id * keep_seam) for at in sides.tolist()]
    if (
        np.abs(dots(facing, facing[ahead])).max() > 1 - _LEAST_TURN**2 / 2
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
    vertices = np.concatenate((solid.vertices, face.points[copied]))
    velocities = np.zeros(vertices.shape)
    velocities[tops] = profile.normal
    motion = Motion(velocities, min(0, way * clear), max(0, way * clear))
    return Outcome(Solid(vertices + amount * velocities, topology), face.name, lambda: motion)


def _clear_way(face: Face, way: float) -> float:
    """How far the face can go before it comes near the bounds of another."""
    solid, topology = face.solid, face.solid.topology
    heights = (solid.vertices - face.points[0]) @ (way * topology.normals[face.index])
    clear = limits.MAX_SIZE - math.dist(*solid.bounds)
    if heights.max() > 4 * solid.tolerance:
        local, starts = np.vstack((face.axes @ solid.vertices.T, heights)), topology.face_corner_starts[:-1]
        local = local.take(topology.corners, axis=1)
        low, high = np.minimum.reduceat(local, starts, axis=1), np.maximum.reduceat(local, starts, axis=1)
        left, right = low[:2, face.index, None] - limits.NEAR_MISS, high[:2, face.index, None] + limits.NEAR_MISS
        in_the_way = ((low[:2] <= right) & (high[:2] >= left)).all(axis=0) & (high[2] > 4 * solid.tolerance)
        clear = float(low[2, in_the_way].min(initial=clear))
    return clear - limits.NEAR_MISS


def sketched_inset(solid: Solid, feature: "Feature") -> Outcome | None:
    """For a convex face, up to the amount that would squeeze out one of its edges."""
    old, face, amount = solid.topology, solid.face(feature.face), feature.amount or 0.0
    if len(face.loop_starts) > 2:
        return None
    ring = face.flat_points.view(complex)[:, 0].tolist()
    steps = [end - start for start, end in zip(ring, ring[1:] + ring[:1], strict=True)]
    turns = [step / before / abs(step / before) for before, step in zip(steps[-1:] + steps[:-1], steps, strict=True)]
    if min(turn.imag for turn in turns) < _LEAST_TURN:
        return None
    # How fast each corner moves along the edges that meet in it.
    slides = [turn.imag / (1 + turn.real) for turn in turns]
    most = min(abs(step) / (a + b) for step, a, b in zip(steps, slides, slides[1:] + slides[:1], strict=True))
    if not limits.NEAR_MISS <= amount < (most := most - limits.NEAR_MISS):
        return None
    mitres = np.array([step / abs(step) * (slide + 1j) for step, slide in zip(steps, slides, strict=True)])
    moving = mitres.view(float).reshape(-1, 2) @ face.axes

    count, loop, span = len(ring), old.face_starts[face.index], old.corners_of(face.index)
    inner = np.arange(len(solid.vertices), len(solid.vertices) + count)
    loop_starts, face_starts = old.loop_starts, old.face_starts
    topology = Topology(
        np.concatenate((old.corners[: span.stop], inner[::-1], old.corners[span.stop :], inner)),
        np.concatenate((loop_starts[: loop + 2], loop_starts[loop + 1 :] + count, loop_starts[-1:] + 2 * count)),
        np.concatenate((face_starts[: face.index + 1], face_starts[face.index + 1 :] + 1, face_starts[-1:] + 2)),
        np.concatenate((old.normals, old.normals[face.index, None])),
        [*old.tags, face.tag.child(feature.stem, feature.id)],
    )
    vertices = np.concatenate((solid.vertices, face.points + amount * moving))
    result = Solid(vertices, topology, _with_rim(solid.layout, face, old.corners[span], inner))

    def motion() -> Motion:
        return Motion(np.concatenate((np.zeros_like(solid.vertices), moving)), 0.0, most)

    return Outcome(result, topology.tags[-1].name, motion)


def _with_rim(layout: Layout, face: Face, outer: Array, inner: Array) -> Layout:
    """With the face's polygon on the inner vertices, and a rim that is divided at two mitres."""
    polygon, count = int((layout.polygon_faces == face.index).argmax()), len(outer)
    start, end = layout.loop_starts[polygon], len(layout.corner_verts)
    rim = outer[:2], inner[1::-1], outer[1:], outer[:1], inner[:1], inner[:0:-1]
    polygon_faces = np.concatenate((layout.polygon_faces, (face.index, face.index)), dtype=np.int32)
    polygon_faces[polygon] = len(face.solid.faces)
    return Layout(
        np.concatenate(
            (layout.corner_verts[:start], inner, layout.corner_verts[start + count :], *rim), dtype=np.int32
        ),
        np.concatenate((layout.loop_starts, (end, end + 4)), dtype=np.int32),
        polygon_faces,
        np.concatenate((layout.corner_axes, face.axes[None].repeat(2 * count + 4, axis=0))),
    )
