"""Hollow: the room is what remains of the solid without a slab along every face and a mitre at every inside edge."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from ...errors import Reason, SetoutError
from ...geometry.arrays import crosses, dots, lengths, units
from ...geometry.tolerances import PARALLEL, ROUNDING, SLIGHT
from ...vectors import Array
from ..brep.assemble import labels_after
from ..brep.naming import Tag
from ..brep.solid import Solid
from ..brep.topology import Defect
from ..kernel import manifold
from ..kernel.booleans import solid_from
from ..kernel.manifold import Soup
from ..parameters import Length
from .feature import Feature
from .outcome import Outcome
from .profile import outline_of

# A sharper inside edge is cut off square, or its mitre would run far into the room.
_LONGEST_MITRE = 4.0
_NEARLY_FLUSH = 0.1  # A sine.
# The two ends and four sides of a bar, as triangles.
_BAR = np.array(((3, 2, 1, 0), (4, 5, 6, 7), (0, 1, 5, 4), (1, 2, 6, 5), (2, 3, 7, 6), (3, 0, 4, 7)))[
    :, (0, 1, 2, 0, 2, 3)
].reshape(-1, 3)


@dataclass(frozen=True)
class Hollow(Feature):
    kind, icon = "HOLLOW", "MOD_SOLIDIFY"
    about = "Turn the block into a room"
    inward, face = True, None

    amount: Annotated[float, Length("Amount", 0, about="The thickness of the walls", start=0.0)]

    def apply(self, solid: Solid) -> Outcome:
        walls, bends = _Walls(solid, self), np.abs(solid.bends)
        # Between faces that are nearly flush, a mitre is thinner than the solid's own tolerance.
        first, second = (SLIGHT, 1.0) if ((bends > PARALLEL) & (bends < _NEARLY_FLUSH)).any() else (1.0, SLIGHT)
        try:
            return _hollow(solid, self, walls, first * solid.tolerance)
        except Defect:
            return _hollow(solid, self, walls, second * solid.tolerance)


def _hollow(solid: Solid, feature: Hollow, walls: "_Walls", tolerance: float) -> Outcome:
    whole = Soup(solid.vertices, *solid.triangulation)
    room = manifold.soup(manifold.subtract(*(manifold.body(part, tolerance) for part in (whole, *walls.tools))))
    too_thick = SetoutError(Reason.TOO_LARGE, f"Walls {feature.amount:g} thick would leave no room inside")
    if not len(room.triangles):
        raise too_thick
    both = Soup(
        np.concatenate((solid.vertices, room.vertices)),
        np.concatenate((solid.triangles, room.triangles[:, ::-1] + len(solid.vertices))),
        np.concatenate((solid.triangle_faces, room.labels)),
    )
    result = solid_from(both, labels_after(solid, walls.tags, np.array(walls.normals), feature.id)).solid
    if len(result.faces) == len(solid.faces):
        raise too_thick
    return Outcome(result, None)


class _Walls:
    """The tool solids, with a tag and a normal for each of their faces. The inner side of face i comes i-th."""

    def __init__(self, solid: Solid, feature: Hollow) -> None:
        self.solid, self.thickness, self.prefix = solid, feature.amount, feature.stem
        self.tags: list[Tag] = [tag.child(f"{self.prefix}.{tag.name}") for tag in solid.topology.tags]
        self.normals: list[Array] = list(-solid.topology.normals)
        self.tools: list[Soup] = []
        self._add_slabs()
        self._add_mitres()

    def _new_label(self, face: int, normal: Array) -> int:
        source = self.solid.topology.tags[face]
        self.tags.append(source.child(f"{self.prefix}.end.{source.name}"))
        self.normals.append(normal)
        return len(self.solid.faces) + len(self.tags) - 1

    def _add_slabs(self) -> None:
        for face in self.solid.faces:
            profile = outline_of(face)
            # Reaching as far out as in removes nothing more, and is flush with nothing.
            slab = profile.swept(-2 * self.thickness, 0)
            others = [self._new_label(face.index, normal) for normal in (profile.normal, *profile.outward)]
            labels = np.array([len(self.solid.faces) + face.index, *others])
            self.tools.append(
                Soup(slab.vertices + self.thickness * profile.normal, slab.triangles, labels[slab.labels])
            )

    def _add_mitres(self) -> None:
        topology, vertices = self.solid.topology, self.solid.vertices
        left, right = topology.normals[topology.corner_faces], topology.normals[topology.neighbours]
        concave = self.solid.bends < -PARALLEL
        sections = {}
        for edge in np.flatnonzero(concave).tolist():
            section = sections[edge] = self.thickness * _section(-left[edge], -right[edge])
            if edge < topology.twins[edge]:
                ends = vertices[[topology.corners[edge], topology.ends[edge]]]
                faces = [topology.corner_faces[edge], topology.neighbours[edge]]
                if lengths(left[edge] - right[edge]) < _NEARLY_FLUSH:
                    self._add_thin_mitre(ends[::-1], section, faces)
                else:
                    self._add_hull((ends[:, None] + section).reshape(-1, 3), faces)
        for vertex in np.flatnonzero(np.bincount(topology.corners[concave]) >= 2).tolist():
            edges = np.flatnonzero(topology.corners == vertex)
            points = [sections[edge] for edge in edges.tolist() if edge in sections]
            apex = np.linalg.lstsq(left[edges], np.full(len(edges), -1.0), rcond=None)[0]
            if lengths(apex) < _LONGEST_MITRE and np.abs(left[edges] @ apex + 1).max() < PARALLEL:
                points.append(self.thickness * apex[None])
            self._add_hull(vertices[vertex] + np.concatenate(points), topology.corner_faces[edges].tolist())

    def _add_thin_mitre(self, ends: Array, section: Array, faces: list[int]) -> None:
        """A hull would lose its tip, and leave a crack."""
        along = units(ends[1] - ends[0])
        sides = units(crosses(section[[1, 0]] - section[[0, 3]], along))
        first, last, front, back = (self._new_label(faces[0], normal) for normal in (*sides, along, -along))
        left, right = (len(self.solid.faces) + face for face in faces)
        labels = np.repeat((back, front, first, left, right, last), 2)
        self.tools.append(Soup((ends[:, None] + section).reshape(-1, 3), _BAR, labels))

    def _add_hull(self, points: Array, faces: list[int]) -> None:
        hull = manifold.hull(points)
        a, b, c = hull.vertices[hull.triangles.T]
        normals = crosses(b - a, c - a)
        if not len(normals) or dots(normals, a - points[0]).sum() < self.solid.tolerance * lengths(normals).sum():
            return
        labels = []
        for normal, point in zip(units(normals), a, strict=True):
            depths = self.solid.offsets[faces] - self.solid.topology.normals[faces] @ point
            inner = (lengths(self.solid.topology.normals[faces] + normal) < PARALLEL) & (depths > self.thickness / 2)
            labels.append(
                len(self.solid.faces) + faces[inner.argmax()] if inner.any() else self._new_label(faces[0], normal)
            )
        self.tools.append(hull._replace(labels=np.array(labels)))


def _section(left: Array, right: Array) -> Array:
    """The gap between two unit slabs at an inside edge, from the directions in which they are thick."""
    cosine = float(left @ right)
    if 2 / max(1 + cosine, ROUNDING) <= _LONGEST_MITRE**2:
        return np.array((np.zeros(3), left, (left + right) / (1 + cosine), right))
    return np.array(
        (np.zeros(3), left, left + units(right - cosine * left), right + units(left - cosine * right), right)
    )
