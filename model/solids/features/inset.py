"""Inset: divides a face into a rim and an inner face. No vertex of the solid moves."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np

from ...errors import Reason, SetoutError
from ...geometry.arrays import dots, following, lengths, overlapping_boxes, segment_distances, signed_area, units
from ...geometry.tolerances import ROUNDING
from ...vectors import Array
from .. import limits
from ..brep.assemble import Assembly, Edges, assemble, labels_after
from ..brep.contacts import CLEARANCE
from ..brep.solid import Face, Solid
from ..brep.topology import next_in_loops, starts_of
from ..brep.validate import check_faces, check_limits, validate
from ..kernel import manifold
from ..kernel.repair import rejoined
from ..parameters import Length
from .feature import FACE, OnWholeFace
from .inset_sketch import sketched_inset
from .outcome import Motion, Outcome
from .sweep import face_profile


@dataclass(frozen=True)
class Inset(OnWholeFace):
    kind, icon = "INSET", "FULLSCREEN_EXIT"
    about = "Split the selected face into a rim and an inner face"
    inward = True

    face: Annotated[str, FACE]
    amount: Annotated[float, Length("Amount", 0, about="The width of the rim", start=0.0)]

    def apply(self, solid: Solid) -> Outcome:
        return _inset(solid, self)

    def sketched(self, solid: Solid) -> Outcome | None:
        return None if self.also else sketched_inset(solid.face(self.face), self.amount, self)


def _inset(solid: Solid, feature: Inset) -> Outcome:
    profile = face_profile(solid, feature.face)
    face, old = profile.face, solid.topology
    loops = _inner_loops(face, feature.amount)
    if not loops:
        raise SetoutError(Reason.TOO_LARGE, f"An inset of {feature.amount:g} would leave nothing of the face")

    inner = face.tag.child(feature.stem, feature.id)._replace(borders=profile.borders(feature.amount))
    labels = labels_after(solid, [inner], profile.normal[None], feature.id)
    points = face.lifted(np.concatenate(loops))
    here = np.arange(len(points)) + len(solid.vertices)
    successors = next_in_loops(starts_of([len(loop) for loop in loops]))
    ahead = here[successors]
    edges = Edges(
        np.concatenate((solid.vertices, points)),
        np.concatenate((old.corners, here, ahead)),
        np.concatenate((old.ends, ahead, here)),
        np.concatenate((old.corner_faces, np.repeat((labels.first_new, face.index), len(points)))),
    )
    gap = 2 * CLEARANCE * solid.tolerance
    if _touches_itself(points, successors, gap):
        assembly = assemble(rejoined(edges, labels, gap), labels)
        validate(assembly.solid, points)
        return Outcome(assembly.solid, assembly.face_from(labels.first_new))
    assembly = assemble(edges, labels)
    check_limits(assembly.solid)
    check_faces(assembly.solid)
    motion = partial(_motion, face, loops, feature.amount, assembly)
    return Outcome(assembly.solid, assembly.face_from(labels.first_new), motion)


def _inner_loops(face: Face, amount: float) -> list[Array]:
    thinnest = 4 * face.solid.tolerance
    loops = manifold.shrink(face.flat_loops, amount, thinnest)
    return [loop for loop in loops if abs(signed_area(loop)) > thinnest * lengths(following(loop) - loop).sum()]


def _touches_itself(points: Array, successors: Array, gap: float) -> bool:
    """The new outlines lie within the face and cannot cross, so all that they could meet is each other."""
    ends = points[successors]
    point, edge = overlapping_boxes(points - gap, points + gap, np.minimum(points, ends), np.maximum(points, ends))
    foreign = (point != edge) & (point != successors[edge])
    return bool((segment_distances(points[point], points[edge], ends[edge])[foreign] <= gap).any())


def _motion(face: Face, loops: list[Array], amount: float, assembly: Assembly) -> Motion:
    flat = np.concatenate([_mitres(loop) for loop in loops])
    velocities = np.concatenate((np.zeros_like(face.solid.vertices), flat @ face.axes))
    points, reach = np.concatenate(loops), 10 * face.solid.tolerance

    def holds_down_to(smaller: float) -> bool:
        """A smaller amount may bring back edges that this one has squeezed out."""
        actual, expected = np.concatenate(_inner_loops(face, smaller)), points + (smaller - amount) * flat
        matched, _ = overlapping_boxes(expected - reach, expected + reach, actual, actual)
        return len(np.unique(matched)) == len(expected) == len(actual)

    trials = (limits.NEAR_MISS, 0.25 * amount, 0.5 * amount, 0.75 * amount, 0.9 * amount)
    least = next(filter(holds_down_to, trials), amount)
    return Motion(velocities[assembly.kept_vertices], least, limits.MAX_SIZE, may_cross=True)


def _mitres(loop: Array) -> Array:
    """How each corner moves when every edge moves one unit to its left."""
    after = units(following(loop) - loop)[:, ::-1] * (-1, 1)
    before = np.roll(after, 1, axis=0)
    mitres: Array = (before + after) / np.maximum(1 + dots(before, after), ROUNDING)[:, None]
    return mitres
