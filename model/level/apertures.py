"""An opening as it stands in the world, and the part of it that each block in its way has."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..errors import Reason, SetoutError
from ..geometry.tolerances import NOTICEABLE, SLIGHT
from ..solids import Face, Opening, Solid, limits
from ..solids.features.drift import distance_to
from ..solids.kernel import manifold
from ..vectors import Array, unit
from .members import Member

# Blocks this near to each other have no open space between them.
GAP = limits.MIN_SIZE
# Of a rectangle of size 1, around its centre.
CORNERS = np.array(((-1, -1), (1, -1), (1, 1), (-1, 1))) / 2


class Aperture(NamedTuple):
    """The rows of `axes` are right, up, and back toward where the cut comes from."""

    centre: Array
    axes: Array
    # Of the whole row.
    size: Array
    # For its outline, count and link.
    like: Opening

    @staticmethod
    def of(member: Member, opening: Opening, face: Face) -> "Aperture":
        low, high = face.frame[0] + opening.figure.span
        along = face.axes @ member.placement.linear.T
        axes = np.array((unit(along[0]), unit(along[1]), member.world_normal(face.normal)))
        centre = member.placement.to_world(face.lifted((low + high) / 2))
        return Aperture(centre, axes, (high - low) * np.linalg.norm(along, axis=1), opening)

    @property
    def corners(self) -> Array:
        corners: Array = self.centre + CORNERS * self.size @ self.axes[:2]
        return corners

    def depth_to(self, point: Array) -> float:
        return float((self.centre - point) @ self.axes[2])

    def edges_of(self, points: Array) -> Array:
        """The lower left and the upper right of some true positions, as they are seen along the cut."""
        flat = (points - self.centre) @ self.axes[:2].T
        return np.array((flat.min(axis=0), flat.max(axis=0)))

    def between(self, edges: Array) -> "Aperture":
        return self._replace(centre=self.centre + edges.mean(axis=0) @ self.axes[:2], size=edges[1] - edges[0])


class Part(NamedTuple):
    member: Member
    opening: Opening
    face: Face
    at: Aperture
    depth: float
    # Why the block cannot have it, which matters only if it turns out to be in the wall that is cut.
    refusal: str = ""

    @staticmethod
    def of(member: Member, opening: Opening, before: Solid) -> "Part":
        """As deep as its wall, even while it is a niche."""
        face, way = opening.face_on(before), opening.having(amount=None).way_through(before)
        at = Aperture.of(member, opening, face)
        scale = 1 / float(np.linalg.norm(member.inverse @ at.axes[2]))
        return Part(member, opening, face, at, way.depth * scale if way else 0.0)

    def span(self, along: Aperture) -> tuple[float, float]:
        near = along.depth_to(self.at.centre)
        return near, near + self.depth


def in_layers(parts: Iterable[Part], along: Aperture, gap: float = GAP) -> list[list[Part]]:
    """In groups with no open space between, nearest first. With a gap below zero, only those side by side group."""
    layers: list[list[Part]] = []
    reached = -np.inf
    for part in sorted(parts, key=lambda each: each.span(along)):
        near, far = part.span(along)
        if near > reached + gap:
            layers.append([])
        layers[-1].append(part)
        reached = max(reached, far)
    return layers


def faces_met(member: Member, aperture: Aperture) -> Iterator[Face]:
    """Those that look toward the cut and lie in its way, the ones that hold its centre first."""
    flat = member.seen_from(aperture.centre) @ aperture.axes[:2].T
    if (flat.min(axis=0) >= aperture.size / 2 - GAP).any() or (flat.max(axis=0) <= GAP - aperture.size / 2).any():
        return
    faces = [face for face in member.solid.faces if member.world_normal(face.normal) @ aperture.axes[2] > 0.5]
    for face in sorted(faces, key=lambda each: distance_to(each, _entry(member, each, aperture))):
        step = member.winding * (1 if np.linalg.det(aperture.axes) > 0 else -1)
        loops = [member.seen_from(aperture.centre, loop[::step]) @ aperture.axes[:2].T for loop in face.loops]
        if manifold.shared_area(loops, [CORNERS * aperture.size]) > GAP * aperture.size.min() / 2:
            yield face


def parts_in(member: Member, aperture: Aperture) -> list[Part]:
    """One for each wall of the block that the opening would go through."""
    parts = [part for face in faces_met(member, aperture) if (part := _part_on(member, face, aperture))]
    # A round wall's facets beside the one that is square to the cut go with that one.
    depths = [part.span(aperture)[0] for part in parts if not part.refusal]
    return [
        part
        for part in parts
        if not part.refusal or all(abs(part.span(aperture)[0] - depth) > aperture.size.min() for depth in depths)
    ]


def _part_on(member: Member, face: Face, aperture: Aperture) -> Part | None:
    entry = _entry(member, face, aperture)
    slant = float(np.linalg.norm(member.world_normal(face.normal) - aperture.axes[2]))
    try:
        if slant > NOTICEABLE:
            if distance_to(face, entry) > GAP:
                return None
            degrees = np.degrees(2 * np.arcsin(slant / 2))
            raise SetoutError(
                Reason.BAD_VALUE, f"It is {degrees:.3g}° off square to the opening, which would run askew"
            )
        opening = laid_on(member, face, aperture)
    except SetoutError as error:
        at = aperture._replace(centre=member.placement.to_world(entry))
        return Part(member, aperture.like, face, at, _thickness(member, face, entry, aperture), str(error))
    with suppress(SetoutError):
        if opening:
            part = Part.of(member, opening, member.solid)
            # The edge of a slab, or the end of a partition, that it only overlaps would be slit from end to end.
            if np.prod(part.at.size) > np.prod(aperture.size) - GAP**2 or part.depth < part.at.size.min():
                return part
    return None


def _thickness(member: Member, face: Face, entry: Array, aperture: Aperture) -> float:
    """Along the cut, to the next face that looks the other way."""
    solid, way = member.solid, -member.inverse @ aperture.axes[2]
    rises = solid.topology.normals @ way
    leaving = np.flatnonzero(rises > SLIGHT)
    depths = (solid.offsets - solid.topology.normals @ entry)[leaving] / rises[leaving]
    for depth, index in sorted(zip(depths.tolist(), leaving.tolist(), strict=True)):
        if depth > 0 and distance_to(solid.faces[index], entry + depth * way) < GAP:
            return float(depth)
    return 0.0


def _entry(member: Member, face: Face, aperture: Aperture) -> Array:
    """Where the middle of the cut meets the face's plane, in the block's own space."""
    centre, way = member.local(aperture.centre), member.inverse @ aperture.axes[2]
    entry: Array = centre + way * ((face.points[0] - centre) @ face.normal) / (way @ face.normal)
    return entry


def laid_on(member: Member, face: Face, aperture: Aperture) -> Opening | None:
    """Trimmed to the face if it reaches past that. None if it misses."""
    like, along = aperture.like, face.axes @ member.placement.linear.T
    scales = np.linalg.norm(along, axis=1)
    turn = along / scales[:, None] @ aperture.axes[:2].T
    upright = turn[1, 1] > 0.5
    if min(abs(turn[0, 1]), abs(turn[0, 0])) > SLIGHT or not (upright or (like.count == 1 and like.outline != "ARCH")):
        raise SetoutError(Reason.BAD_VALUE, "It is turned against the opening, which cannot go on through it")
    size = (aperture.size if abs(turn[0, 0]) > 0.5 else aperture.size[::-1]) / scales
    low = face.axes @ _entry(member, face, aperture) - face.frame[0] - size / 2
    share = size[0] / float(np.ptp(like.figure.span, axis=0)[0])
    own = (like.size[0] * share, size[1]) if like.count > 1 else size
    spacing, *slack = _tidy(np.multiply((like.spacing, *like.slack), share))
    whole = like.having(
        face=face.name, id=0, amount=None, changed="", size=_tidy(own), offset=_tidy(low), spacing=spacing, slack=slack
    )
    with suppress(SetoutError):
        whole.profile(face.solid)
        return whole
    low, high = np.maximum(low, 0), np.minimum(low + size, face.extent)
    if (high - low).min() < GAP:
        return None
    if like.count > 1 or like.outline != "RECTANGLE":
        message = "The opening reaches past its edge, and only a single rectangle can be trimmed to fit"
        raise SetoutError(Reason.OFF_FACE, message)
    return whole.having(size=_tidy(high - low), offset=_tidy(low))


def _tidy(values: Iterable[float]) -> list[float]:
    return [round(float(value), 7) + 0.0 for value in values]
