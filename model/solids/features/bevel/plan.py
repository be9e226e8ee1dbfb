"""Bevel, built edge by edge and corner by corner rather than with booleans.

Every new vertex moves away from an old one in proportion to the amount, so one plan serves all amounts.
"""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import pairwise, product

import numpy as np

from ....errors import Reason, SetoutError
from ....geometry.arrays import crosses, dots, lengths, units
from ....geometry.tolerances import NEGLIGIBLE, NOTICEABLE
from ....vectors import Array, cross, unit
from ... import limits
from ...brep.assemble import Edges, Labels, assemble, labels_after
from ...brep.naming import Tag
from ...brep.solid import Solid
from ...brep.topology import Defect, Topology
from ...brep.validate import check_face_count, validate
from ...kernel.repair import rejoined
from ..outcome import Motion, Outcome
from .collapse import Widening
from .corners import solve_corner

# How far apart, in tolerances, corner points are joined in each further try. Validation decides which will do.
_HAIRS = (11, 6, 20)
# In widths of the bevel.
_SHORT_REACH = 4.0


def bevel(solid: Solid, face: str | None, amount: float, segments: int, feature_id: int) -> Outcome:
    plan_with = partial(_plan, solid, face, segments, feature_id)
    try:
        plan = plan_with(0.0, math.inf)
        return Outcome(plan.explained(amount), face, partial(plan.motion, amount))
    except (Defect, SetoutError) as error:
        # Beside a face that is nearly flush, a strip would run on for metres before it met that face's plane.
        # At a corner that is a little off square, two strips miss each other by a hair: too short to be an edge.
        welds = [hair * solid.tolerance / amount for hair in _HAIRS] if isinstance(error, Defect) else []
        reaches = (math.inf, _SHORT_REACH)
        tries = [*product([_Plan.closed_up], reaches, (*welds, 0.0)), *product([_Plan.widened], reaches[::-1], [0.0])]
        for finish, reach, weld in tries:
            with suppress(Defect, SetoutError):
                result = finish(plan_with(weld, reach), amount)
                return Outcome(result, face if result.find(face) else None)
        if isinstance(error, Defect):
            # Never a Contact: a narrow bevel of a sound solid has no cause to touch anything, so the fault is ours.
            raise Defect(str(error)) from None
        raise


@dataclass(frozen=True, eq=False)
class _Plan:
    """The bevelled topology, and each vertex as an origin plus a velocity for each unit of the amount."""

    origins: Array
    velocities: Array
    topology: Topology
    old_faces: set[int]
    feature_id: int
    tolerance: float
    # The amounts at which the first edge becomes too short, and at which it has no length.
    limit: float
    fullest: float

    def explained(self, amount: float) -> Solid:
        """The solid, or a refusal that says whether the amount is at fault."""
        if amount >= self.limit:
            message = f"A bevel of {amount:g} would eat a neighbouring face; there is room for {self.fullest:.4g}"
            raise SetoutError(Reason.TOO_LARGE, message)
        try:
            return self.validated(amount)
        except Defect:
            # If even a far narrower bevel is unsound, the width is not to blame.
            self.validated(max(amount / 32, 100 * self.tolerance))
            raise SetoutError(Reason.TOO_LARGE, f"A bevel of {amount:g} would run into another face") from None

    def closed_up(self, amount: float) -> Solid:
        """Without the edges and faces that the bevel has just used up, as at the ridge of a half-round top."""
        if amount >= self.fullest + limits.NEAR_MISS:
            raise Defect("an edge is turned round")
        if amount < self.limit:
            with suppress(Defect):
                return self.validated(amount)
        topology, vertices = self.topology, self.origins + min(amount, self.fullest) * self.velocities
        return self._rejoined(Edges(vertices, topology.corners, topology.ends, topology.corner_faces))

    def widened(self, amount: float) -> Solid:
        if amount < self.fullest:
            raise Defect("no edge is used up")
        widening = Widening(self.topology, self.origins, self.velocities, self.tolerance)
        return self._rejoined(widening.edges_at(self.limit / 2, amount, self.old_faces))

    def _rejoined(self, edges: Edges) -> Solid:
        labels = Labels(self.topology.tags, self.topology.normals, len(self.topology.tags), self.feature_id)
        solid = assemble(rejoined(edges, labels, 10 * self.tolerance), labels).solid
        validate(solid)
        return solid

    def validated(self, amount: float) -> Solid:
        solid = Solid(self.origins + amount * self.velocities, self.topology)
        moved = self.velocities.any(axis=1)
        validate(solid, np.concatenate((solid.vertices[moved], self.origins[moved])))
        return solid

    def motion(self, amount: float) -> Motion:
        """A bevel that is sound is sound when narrower, so one wide trial covers a whole drag."""
        for trial in (0.999 * self.limit, (amount + self.limit) / 2, min(1.5 * amount, 0.999 * self.limit)):
            try:
                self.validated(trial)
            except (Defect, SetoutError):
                continue
            return Motion(self.velocities, 0.0, max(trial, amount))
        return Motion(self.velocities, 0.0, amount)


@lru_cache(maxsize=4)
def _plan(solid: Solid, face: str | None, segments: int, feature_id: int, weld: float, reach: float) -> _Plan:
    builder = _Builder(solid, _chosen_edges(solid, face), segments, feature_id, weld, reach)
    origins = solid.vertices[builder.origins]
    velocities = np.concatenate((np.zeros_like(solid.vertices), np.array(builder.velocities)))
    starts, ends, labels = builder.edges()

    # The first old edge, or rail along one, to shrink to nothing sets the limit.
    along = origins[ends] - origins[starts]
    sizes = lengths(along)
    shrinking = -dots(velocities[ends] - velocities[starts], units(along))
    closing = shrinking > NEGLIGIBLE
    limit = float(((sizes[closing] - 10 * solid.tolerance) / shrinking[closing]).min(initial=limits.MAX_SIZE))
    fullest = float((sizes[closing] / shrinking[closing]).min(initial=limits.MAX_SIZE))
    if limit < limits.NEAR_MISS:
        raise SetoutError(Reason.TOO_LARGE, "A neighbouring face is too small to leave room for any bevel")

    trial = min(limit / 16, limits.MIN_SIZE * 10)
    tags = labels_after(solid, builder.tags, np.array(builder.normals), feature_id)
    assembly = assemble(Edges(origins + trial * velocities, starts, ends, labels), tags)
    kept = assembly.kept_vertices
    old_faces = set(np.flatnonzero(assembly.face_labels < tags.first_new).tolist())
    return _Plan(
        origins[kept], velocities[kept], assembly.solid.topology, old_faces, feature_id, solid.tolerance, limit, fullest
    )


def _chosen_edges(solid: Solid, face: str | None) -> Array:
    topology, bends = solid.topology, solid.bends
    left, right = topology.normals[topology.corner_faces], topology.normals[topology.neighbours]
    chosen: Array = (bends > NOTICEABLE) | ((bends > 0) & (dots(left, right) < 0))
    if face is not None:
        index = solid.face(face).index
        chosen &= (topology.corner_faces == index) | (topology.neighbours == index)
    if not chosen.any():
        raise SetoutError(Reason.NO_EDGES, "The face has no convex edge to bevel")
    return chosen


class _Builder:
    """Collects the new vertices, faces and edges, one old vertex at a time."""

    def __init__(self, solid: Solid, chosen: Array, segments: int, feature_id: int, weld: float, reach: float) -> None:
        topology = self.topology = solid.topology
        self.chosen, self.segments, self.prefix = chosen, segments, f"bevel{feature_id}"
        self.weld, self.reach = weld, reach
        touched = np.unique(topology.corners[chosen])
        check_face_count(
            int(chosen.sum()) // 2 * segments + int((np.bincount(topology.corners[chosen]) > 2).sum()) * segments**2
        )
        self.origins = list(range(len(solid.vertices)))
        self.velocities: list[Array] = []
        self.tags: list[Tag] = []
        self.normals: list[Array] = []
        self.rows: list[tuple[int, int, int]] = []
        self.strips: dict[int, list[int]] = {}  # The labels along a bevelled edge, from its right to its left.
        self.rail_ends: dict[int, list[int]] = {}
        self.sharp_ends = topology.corners.copy()

        left, right = topology.normals[topology.corner_faces], topology.normals[topology.neighbours]
        along = solid.edge_directions
        # The planes give an edge's direction more exactly than its ends do.
        creases = crosses(left, right)
        creased = lengths(creases) > NOTICEABLE
        along[creased] = (units(creases) * np.sign(dots(creases, along))[:, None])[creased]
        self.geometry = np.stack((along, left), axis=1) + 0.0
        turn = np.empty_like(topology.twins)
        turn[topology.next_corners] = topology.twins
        leaving = np.empty(len(solid.vertices), np.intp)
        leaving[topology.corners] = np.arange(len(turn))
        for vertex in touched.tolist():
            fan = [int(leaving[vertex])]
            while (edge := int(turn[fan[-1]])) != fan[0]:
                fan.append(edge)
            self._add_corner(vertex, fan)

    def _add_corner(self, vertex: int, fan: list[int]) -> None:
        faces = self.topology.corner_faces[fan].tolist()
        first = min(range(len(fan)), key=lambda at: self.topology.tags[faces[at]].name)
        fan, faces = fan[first:] + fan[:first], faces[first:] + faces[:first]
        bevelled = tuple(self.chosen[fan].tolist())
        corner, spokes = solve_corner(self.geometry[fan].tobytes(), bevelled, self.segments, self.reach)
        corner = corner.welded(self.weld) if self.weld else corner
        base = len(self.origins)
        self.origins += [vertex] * len(corner.points)
        self.velocities += corner.points

        sectors: list[int] = []
        for edge, face, is_bevelled in zip(fan, faces, bevelled, strict=True):
            at = len(sectors)
            if is_bevelled:
                if edge not in self.strips:
                    self._add_strips(edge, [spoke.normal for spoke in spokes[at : at + self.segments]])
                self.rail_ends[edge] = [base + path[0] for path in corner.paths[at : at + self.segments + 1]]
                sectors += self.strips[edge]
            else:
                self.sharp_ends[edge] = base + corner.paths[at][0]
            sectors.append(face)
        for label, path in zip(sectors, corner.paths, strict=True):
            self.rows += [(base + b, base + a, label) for a, b in pairwise(path)]

        name = "&".join(sorted({self.topology.tags[face].name for face in faces}))
        for rank, patch in enumerate(corner.patches):
            a, b, c = (corner.points[point] for point in patch)
            label = self._add_face(faces[0], name, rank, len(corner.patches), unit(cross(b - a, c - a)))
            self.rows += [(base + a, base + b, label) for a, b in pairwise((*patch, patch[0]))]

    def _add_strips(self, edge: int, normals: list[Array]) -> None:
        topology = self.topology
        left, right = int(topology.corner_faces[edge]), int(topology.neighbours[edge])
        ranks = list(range(self.segments))
        if topology.tags[left].name < topology.tags[right].name:
            left, right, ranks = right, left, ranks[::-1]
        name = f"{topology.tags[right].name}&{topology.tags[left].name}"
        labels = [
            self._add_face(right, name, rank, self.segments, normal)
            for rank, normal in zip(ranks, normals, strict=True)
        ]
        self.strips[edge], self.strips[int(topology.twins[edge])] = labels, labels[::-1]

    def _add_face(self, source: int, name: str, rank: int, count: int, normal: Array) -> int:
        part = f".{rank + 1}of{count}" if count > 1 else ""
        self.tags.append(self.topology.tags[source].child(f"{self.prefix}.{name}{part}"))
        self.normals.append(normal)
        return len(self.topology.tags) + len(self.tags) - 1

    def edges(self) -> Array:
        """Starts, ends and labels."""
        topology, rows = self.topology, list(self.rows)
        for edge, starts in self.rail_ends.items():
            ends = self.rail_ends[int(topology.twins[edge])][::-1]
            rows += zip(starts, ends, [*self.strips[edge], int(topology.corner_faces[edge])], strict=True)
        sharp = np.array((self.sharp_ends, self.sharp_ends[topology.twins], topology.corner_faces))[:, ~self.chosen]
        return np.hstack((sharp, np.array(rows, np.intp).T))
