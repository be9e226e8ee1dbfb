"""Laying an opening's outline on its face, and on the faces that go on from that."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ....errors import Reason, SetoutError
from ....geometry.tolerances import NOTICEABLE
from ....vectors import Array
from ... import limits
from ...brep.naming import family
from ...brep.solid import Face, Solid
from ...brep.topology import starts_of
from ...figures import Figure, outward_of
from ...kernel import manifold
from ..drift import GENTLE, face_named, maker
from ..profile import Profile


class Placing(NamedTuple):
    profile: Profile
    # Whether it reaches onto faces in other planes.
    overhangs: bool


def find_face(solid: Solid, name: str) -> Face | None:
    """The pieces of a divided face share its frame, so an opening on one outlives the cut that divided it."""
    return face_named(solid, name) or face_named(solid, family(name))


def is_bevel(face: Face) -> bool:
    return face.name.startswith("bevel")


@lru_cache(maxsize=4)
def placed(solid: Solid, name: str, figure: Figure) -> Placing:
    face = find_face(solid, name) or solid.face(name)
    stem, corner = family(name), face.frame[0]
    pieces = [
        piece
        for piece in (solid.face(other) for other in solid.topology.index if other.startswith(stem))
        if family(piece.name) == stem and _is_flush(piece, face)
    ]
    lines, overhangs = np.vstack([*face.frame, *(piece.flat_points for piece in pieces)]), False
    if not _within(figure, corner, np.array(face.frame)):
        pieces += _wall_around(face)
        lines = np.vstack([*face.frame, *(piece.points @ face.axes.T for piece in pieces)])
        if not _within(figure, corner, lines):
            width, height = face.extent
            raise SetoutError(
                Reason.OFF_FACE, f"The opening does not fit on its face, which is {width:g} by {height:g}"
            )
        overhangs = not _within(
            figure, corner, np.vstack([*face.frame, *(each.flat_points for each in pieces if _is_flush(each, face))])
        )
    profile = profile_in(
        face, figure, [(_snapped(corner + low, lines), _snapped(corner + high, lines)) for low, high in figure.boxes()]
    )
    surface = [loop @ face.axes.T for piece in pieces for loop in piece.loops]
    if manifold.shared_area(
        surface, np.split(profile.points @ face.axes.T, profile.loop_starts[1:-1])
    ) <= solid.tolerance * sum(figure.size):
        raise SetoutError(Reason.OFF_FACE, "The opening lies where its face has no surface")
    return Placing(profile, overhangs)


def profile_in(face: Face, figure: Figure, boxes: list[tuple[Array, Array]]) -> Profile:
    loops, sides = zip(*(figure.loop_in(low, high) for low, high in boxes), strict=True)
    names = [f"{name}.{copy + 1}" if copy else name for copy, own in enumerate(sides) for name in own]
    outward = np.concatenate([outward_of(loop) for loop in loops]) @ face.axes
    starts = tuple(starts_of([len(loop) for loop in loops]).tolist())
    return Profile(face, face.lifted(np.concatenate(loops)), starts, outward, names)


def _is_flush(other: Face, face: Face) -> bool:
    return bool(np.abs((other.points - face.points[0]) @ face.normal).max() < limits.NEAR_MISS)


def _within(figure: Figure, corner: Array, points: Array) -> bool:
    low, high = corner + figure.span
    return bool(
        (low >= points.min(axis=0) - limits.NEAR_MISS).all() and (high <= points.max(axis=0) + limits.NEAR_MISS).all()
    )


def _wall_around(face: Face) -> list[Face]:
    """The facets of the same wall that look the same way, and the bevels along its edges."""
    solid, topology = face.solid, face.solid.topology
    found = [face]
    for known in found:
        for index in np.unique(topology.neighbours[topology.corners_of(known.index)]).tolist():
            other = solid.faces[index]
            facet = maker(other) == maker(face) and np.dot(other.normal, known.normal) > GENTLE
            if other not in found and np.dot(other.normal, face.normal) > NOTICEABLE and (facet or is_bevel(other)):
                found.append(other)
    return found[1:]


def _snapped(point: Array, lines: Array) -> Array:
    """A side that nearly lines up with a corner of the face would leave a skin beside it."""
    nearest = lines[np.abs(lines - point).argmin(axis=0), (0, 1)]
    return np.where(np.abs(nearest - point) < limits.NEAR_MISS, nearest, point)
