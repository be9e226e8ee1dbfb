"""What an edit has done to a solid, face by face. Later features read it to keep their meaning."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import encloses, following, lengths, segment_distances
from ...geometry.planes import Plane
from ...geometry.tolerances import NEGLIGIBLE, PARALLEL
from ...vectors import ZERO, Array, Vec2, Vec3, Vector, vec3
from .. import limits
from ..brep.naming import family
from ..brep.solid import Face, Solid
from ..kernel import manifold

# Faces whose normals have a smaller product than this, about 31 degrees apart, are not facets of one wall.
GENTLE = 0.857
# A feature that acts on several faces names what it makes on the further ones as if its id were this much greater.
FURTHER = 100_000


class Carry(NamedTuple):
    """Where a point of the block is afterwards, in its new axes, if the edit leaves it alone or takes it along."""

    shift: Vec3 = ZERO
    # The axis that the block is mirrored along.
    flip: int | None = None
    # What lies beyond this plane goes along its normal by `amount`.
    plane: Plane | None = None
    amount: float = 0.0
    # By id, the features that go along, or stay, whichever side they are on: a stairwell keeps to its stairs.
    tied: tuple[tuple[int, bool], ...] = ()
    # The heights over the plane between which the shape grows evenly, if it has no one place to grow at.
    spread: Vec2 | None = None

    def of_feature(self, id: int) -> "Carry":
        goes = dict(self.tied).get(id)
        if goes is None or self.plane is None:
            return self
        return Carry(vec3(self.shift - np.multiply(self.plane.normal, self.amount * goes)))

    @staticmethod
    def shifted(shift: Vector) -> "Carry":
        return Carry(vec3(shift))

    def direction(self, directions: Vector) -> Array:
        return np.asarray(directions) * (1 if self.flip is None else 1 - 2 * np.identity(3)[self.flip])

    def place(self, points: Array) -> Array:
        if self.plane:
            beyond = self.plane.heights(points) > -limits.MIN_SIZE / 10
            points = points + self.amount * beyond[..., None] * self.plane.normal
        return self.direction(points) - self.shift


class Drift:
    """The solids that a feature starts from, before an edit and after it."""

    def __init__(self, before: Solid, after: Solid, carry: Carry) -> None:
        self.before, self.after, self.carry = before, after, carry
        self._same_names = before.topology.index.keys() == after.topology.index.keys()

    def counterpart(self, face: Face, near: Array | None = None) -> Face | None:
        """What a face has become. Of several pieces, the one at `near`, a point of the old face."""
        normal, normals = self.carry.direction(face.normal), self.after.topology.normals
        named = face_named(self.after, face.name) if self.carry.flip is None else None
        unturned = named is not None and lengths(normals[named.index] - normal) < PARALLEL
        if unturned and self._same_names and "~" not in face.name:
            return named
        point = self.carry.place(np.array(face.inner_point) if near is None else near)
        reach = float(np.hypot(*face.extent))

        def misfit(other: Face) -> float:
            kin = self.carry.flip is None and family(other.name) == family(face.name)
            turn = float(lengths(normals[other.index] - normal))
            # A namesake may have moved any distance. A stranger must be about where the face was.
            if kin or (unturned and named and _in_one_plane(named, other)):
                return (
                    distance_to(other, point, level=turn < PARALLEL) + turn * reach / 8 - NEGLIGIBLE * (other == named)
                )
            far = distance_to(other, point) + turn * reach / 4
            return far + NEGLIGIBLE if far < reach / 4 and normals[other.index] @ normal > GENTLE else np.inf

        rivals = [self.after.faces[index] for index in np.flatnonzero(normals @ normal > 0.1).tolist()]
        rivals = [other for other in rivals if maker(other) == maker(face)]
        if unturned:
            rivals = [other for other in rivals if other == named or self._is_new(other, face)]
        misfits = list(map(misfit, rivals))
        return rivals[int(np.argmin(misfits))] if min(misfits, default=np.inf) < np.inf else None

    def parts(self, face: Face) -> tuple[list[Face], bool]:
        """All the faces that one has become, the chief first, and whether some of it has gone to yet others."""
        chief = self.counterpart(face)
        if chief is None or self.carry.flip is not None:
            return [chief] if chief else [], False
        found, strayed = [chief], False
        region = [self.carry.place(loop) @ chief.axes.T for loop in face.loops]
        reach = float(np.hypot(*face.extent)) / 4
        for index in np.flatnonzero(self.after.topology.normals @ chief.normal > GENTLE).tolist():
            other = self.after.faces[index]
            if other == chief or maker(other) != maker(face) or not self._is_new(other, face):
                continue
            if np.abs((other.points - chief.points[0]) @ chief.normal).min() > reach:
                continue
            own = [loop @ chief.axes.T for loop in other.loops]
            area = manifold.shared_area(own, own)
            # Pieces lie side by side. What lies before or behind the chief is something else, such as a new wall.
            if manifold.shared_area(chief.flat_loops, own) > area / 2:
                continue
            share = manifold.shared_area(region, own) / area
            if share > (0.01 if _in_one_plane(chief, other) else 0.75):
                found.append(other)
            strayed |= other not in found and share > 0.1
        return found, strayed

    def joined(self, faces: list[Face], parts: list[Face]) -> bool:
        """Whether the parts hold some other face than these."""
        gone = self.before.topology.index.keys() - self.after.topology.index.keys() - {face.name for face in faces}
        others = [self.before.face(name) for name in gone] + [
            other
            for face in faces
            if "~" in face.name and (other := self.before.find(family(face.name))) and other not in faces
        ]
        flush = (other for other in others if any(_in_one_plane(face, other) for face in faces))
        return self.carry.flip is None and any(self.counterpart(other) in parts for other in flush)

    def renamed(self) -> dict[str, str]:
        """The old name of each face that goes by another now."""
        pairs = ((face, self.counterpart(face)) for face in self.before.faces)
        names = {new.name: old.name for old, new in sorted(pairs, key=lambda pair: pair[0].area) if new}
        for face in self.after.faces if self.carry.flip is None and self.carry.plane is None else ():
            if face.name not in names and face.name not in self.before.topology.index and (old := self._around(face)):
                names[face.name] = old.name
        return {new: old for new, old in names.items() if new != old}

    def _around(self, piece: Face) -> Face | None:
        """The old face that a new one lies in, as the floor of a room does in that of the room it was divided from."""
        point, normals = np.add(piece.inner_point, self.carry.shift), self.before.topology.normals
        flush = (normals @ piece.normal > 1 - PARALLEL) & (
            np.abs(normals @ point - self.before.offsets) < limits.NEAR_MISS
        )
        faces = (self.before.faces[index] for index in np.flatnonzero(flush).tolist())
        return next((face for face in faces if not distance_to(face, point, level=True)), None)

    def _is_new(self, other: Face, face: Face) -> bool:
        """Whether it could be a piece of the face. The names of pieces say nothing of which is which."""
        return other.name not in self.before.topology.index or family(other.name) == family(face.name)


# A face keeps what it has worked out, and a wall's is asked for by each of its openings.
face_named = lru_cache(maxsize=16)(Solid.find)


def maker(face: Face) -> int:
    """The id of the feature that made a face, or 0 for the base shape."""
    made = face.sources and family(face.name) != face.sources[-1] and re.match(r"[a-z]+(\d+)", face.name)
    return int(made[1]) % FURTHER if made else 0


def distance_to(face: Face, point: Array, *, level: bool = False) -> float:
    """With `level`, as if the point lay in the face's plane."""
    flat, loops = face.axes @ point, face.flat_loops
    inside = sum(encloses(loop, flat) for loop in loops) == 1
    across = 0.0 if inside else min(float(segment_distances(flat, loop, following(loop)).min()) for loop in loops)
    return across if level else float(np.hypot(across, (point - face.points[0]) @ face.normal))


def _in_one_plane(face: Face, other: Face) -> bool:
    return bool(
        np.dot(face.normal, other.normal) > 0
        and np.abs((other.points - face.points[0]) @ face.normal).max() < limits.NEAR_MISS
    )
