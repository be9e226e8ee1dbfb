"""A preview of the simplest inset, spliced into the solid.

It is sound by its conditions, and has the faces and names that the feature itself would give. Only the order of the
arrays differs, which later features would see, so a sketch is never built on.
"""

import numpy as np

from ...vectors import Array
from .. import limits
from ..brep.ngons import Layout
from ..brep.solid import Face, Solid
from ..brep.topology import Topology
from .direct_push import LEAST_TURN
from .outcome import Maker, Motion, Outcome


def sketched_inset(face: Face, amount: float, maker: Maker) -> Outcome | None:
    """For a convex face, up to the amount that would squeeze out one of its edges."""
    solid, old = face.solid, face.solid.topology
    if len(face.loop_starts) > 2:
        return None
    ring = face.flat_points.view(complex)[:, 0].tolist()
    steps = [end - start for start, end in zip(ring, ring[1:] + ring[:1], strict=True)]
    turns = [step / before / abs(step / before) for before, step in zip(steps[-1:] + steps[:-1], steps, strict=True)]
    if min(turn.imag for turn in turns) < LEAST_TURN:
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
        [*old.tags, face.tag.child(maker.stem, maker.id)],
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
