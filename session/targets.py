"""Snapping to other objects: their points, midpoints and edges, and the faces of blocks."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from ..model.frames import Placement
from ..model.geometry import rays
from ..model.geometry.tolerances import SQUARE, TINY
from ..model.level.members import Member
from ..model.solids import Solid
from ..model.vectors import Array, Vec2, unit
from .marks import Dot, Mark, Tone
from .picking import face_under
from .view import View
from .world import World

CORNER_PIXELS = 12
_MIDPOINT_PIXELS, EDGE_PIXELS = 8, 6
# Looking down a street, hundreds of boxes can lie under the pointer. Reading them all would stall the drag.
_MOST_CANDIDATES = 24


@dataclass(frozen=True, eq=False)
class Target:
    """A point of an object. One on a face has the face's normal, and one on an edge has the edge's direction."""

    placement: Placement
    # From the block's position, in world axes.
    offset: Array
    normal: Array | None = None
    along: Array | None = None

    def seen_from(self, placement: Placement) -> Array:
        return placement.offset_to(self.placement) + self.offset

    def distance_along(self, placement: Placement, points: Array, direction: Array, free: float) -> float | None:
        """How far points, given from the placement's position, must travel to line up with the target."""
        gaps = self.seen_from(placement) - points
        if self.along is not None and abs(self.along @ direction) > SQUARE:
            return None
        if self.normal is None:
            distances = gaps @ direction
            return float(min(distances.min(), distances.max(), key=lambda each: abs(each - free)))
        slope = float(direction @ self.normal)
        # The point that is furthest behind the face comes to rest on it.
        return None if abs(slope) < 0.05 else float((gaps @ self.normal).max()) / slope

    def marks(self, view: View) -> list[Mark]:
        point = view.relative(self.placement.position) + self.offset
        return [Dot(point, Tone.SNAP, 6.5, square=self.normal is None and self.along is None, hollow=True)]


@dataclass(frozen=True, eq=False)
class _Wire:
    """An object's points and edges: from its position, from the eye, and on the screen."""

    placement: Placement
    offsets: Array
    edges: Array
    points: Array
    pixels: Array


class Snapper:
    def __init__(self, world: World, view: View, moving: Collection[int] = ()) -> None:
        # The index is kept from the press: all that changes during the drag is left out of it anyway.
        self._world, self._view, self._moving, self._pick_index = world, view, set(moving), world.pick_index()
        self._still: dict[int, Member | None] = {}
        self._wires: dict[int, _Wire | None] = {}

    def target(self, pixel: Vec2) -> Target | None:
        view = self._view
        around = self._pick_index.nearest_around(view, pixel, CORNER_PIXELS * view.ui_scale)[:_MOST_CANDIDATES]
        wires = [wire for id in around if (wire := self._wire(id))]
        for find in (self._corners, self._midpoints, self._edge_points):
            found = [
                (round(gap), view.depth(at), at, target) for wire in wires for gap, at, target in find(wire, pixel)
            ]
            for _, _, point, target in sorted(found, key=lambda each: each[:2])[:_MOST_CANDIDATES]:
                if self._is_in_sight(point):
                    return target
        return self._face(pixel)

    def _subject(self, id: int) -> Member | None:
        if id not in self._still:
            subject = self._world.subject(id) if self._world.is_visible(id, self._view) else None
            self._still[id] = subject if subject and self._moving.isdisjoint((id, *subject.ancestors)) else None
        return self._still[id]

    def _is_still(self, id: int) -> bool:
        return self._subject(id) is not None

    def _wire(self, id: int) -> _Wire | None:
        if id not in self._wires:
            self._wires[id] = None
            if subject := self._subject(id):
                vertices, edges = (
                    (subject.shown_solid.vertices, edges_in(subject.shown_solid))
                    if subject.shown_solid
                    else self._world.wire(id)
                )
                offsets = vertices @ subject.shown.linear.T
                points = self._view.relative(subject.shown.position) + offsets
                self._wires[id] = _Wire(subject.shown, offsets, edges, points, self._view.project(points)[0])
        return self._wires[id]

    def _within(self, pixels: Array, pixel: Vec2, reach: float) -> Iterator[tuple[int, float]]:
        gaps = np.hypot(*(pixels - pixel).T)
        near = np.flatnonzero(gaps <= reach * self._view.ui_scale)
        return ((index, float(gaps[index])) for index in near[np.argsort(gaps[near])][:_MOST_CANDIDATES])

    def _corners(self, wire: _Wire, pixel: Vec2) -> Iterator[tuple[float, Array, Target]]:
        for index, gap in self._within(wire.pixels, pixel, CORNER_PIXELS):
            yield gap, wire.points[index], Target(wire.placement, wire.offsets[index])

    def _midpoints(self, wire: _Wire, pixel: Vec2) -> Iterator[tuple[float, Array, Target]]:
        middles = wire.points[wire.edges].mean(axis=1)
        for index, gap in self._within(self._view.project(middles)[0], pixel, _MIDPOINT_PIXELS):
            yield gap, middles[index], Target(wire.placement, wire.offsets[wire.edges[index]].mean(axis=0))

    def _edge_points(self, wire: _Wire, pixel: Vec2) -> Iterator[tuple[float, Array, Target]]:
        ray, starts = self._view.ray(pixel), wire.points[wire.edges[:, 0]]
        runs = wire.offsets[wire.edges[:, 1]] - wire.offsets[wire.edges[:, 0]]
        across = runs - np.outer(runs @ ray.direction, ray.direction)
        shares = (((ray.origin - starts) * across).sum(axis=1) / np.maximum((across**2).sum(axis=1), TINY)).clip(0, 1)
        nearest = starts + shares[:, None] * runs
        for index, gap in self._within(self._view.project(nearest)[0], pixel, EDGE_PIXELS):
            offset = wire.offsets[wire.edges[index, 0]] + shares[index] * runs[index]
            yield gap, nearest[index], Target(wire.placement, offset, along=unit(runs[index]))

    def _is_in_sight(self, point: Array) -> bool:
        view = self._view
        if not (view.in_front(point) and view.shows(point)):
            return False
        x, y = view.project(point)[0]
        cover = self._pick_index.pick_surface(view, (x, y), self._is_still)
        return cover is None or bool(view.depth(cover.point) >= view.depth(point) - view.length_of(2, point))

    def _face(self, pixel: Vec2) -> Target | None:
        hit = self._pick_index.pick_surface(self._view, pixel, self._is_still)
        subject = self._subject(hit.id) if hit else None
        if subject is None or subject.shown_solid is None:
            return None
        face = face_under(subject.shown_solid, subject.shown, self._view, pixel)
        if face is None:
            return None
        normal = rays.world_normal(subject.shown.linear, face.normal)
        anchor, position = subject.shown.linear @ face.loops[0][0], self._view.relative(subject.shown.position)
        point = rays.on_plane(self._view.ray(pixel), position + anchor, normal, forward_only=False)
        if point is None:
            return None
        # Only the part along the face comes from the pointer, so the plane keeps the model's exact place.
        along = point - position - anchor
        return Target(subject.shown, anchor + (along - normal * (along @ normal)), normal)


def edges_in(solid: Solid) -> Array:
    """Pairs of vertex indices, each edge once."""
    pairs = np.stack((solid.topology.corners, solid.topology.ends), axis=1)
    return pairs[pairs[:, 0] < pairs[:, 1]]


def snap_points(subject: Member) -> Array:
    """What of a moving object is brought to a target: a block's corners, or any other object's origin."""
    return subject.shown_solid.vertices @ subject.shown.linear.T if subject.shown_solid else np.zeros((1, 3))
