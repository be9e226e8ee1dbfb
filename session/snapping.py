"""Snapping to steps, and to the corners and faces of other blocks."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from ..model.frames import Frame, Placement
from ..model.vectors import Array, Vec2, vec3
from . import intersections
from .marks import Dot, Mark, Tone
from .picking import face_under
from .view import View
from .world import Subject, World

CORNER_PIXELS = 12
# Looking down a street, hundreds of boxes can lie under the pointer. Reading them all would stall the drag.
_MOST_CANDIDATES = 24


def to_step(value: float, step: float) -> float:
    """The nearest multiple, in decimal: three steps of 0.05 are 0.15, not 0.15000000000000002."""
    return float(round(value / step) * Decimal(repr(step))) + 0.0


def decimal_sum(a: float, b: float) -> float:
    return float(Decimal(repr(float(a))) + Decimal(repr(float(b))))


def tidied(frame: Frame, before: Frame | None = None) -> Frame:
    """212.3 + 0.15 is 212.45000000000002 in doubles. A new coordinate one step off a round one becomes that."""
    old = before.translation if before else (None, None, None)
    translation = vec3(
        round(new, 6) if new != was and abs(round(new, 6) - new) <= math.ulp(new) else new
        for new, was in zip(frame.translation, old, strict=True)
    )
    return Frame(translation, frame.rotation)


@dataclass(frozen=True, eq=False)
class Target:
    """A corner of a block, or a point on one of its faces."""

    placement: Placement
    # From the block's position, in world axes.
    offset: Array
    normal: Array | None = None

    def seen_from(self, placement: Placement) -> Array:
        return placement.offset_to(self.placement) + self.offset

    def distance_along(self, placement: Placement, points: Array, direction: Array, free: float) -> float | None:
        """How far points, given from the placement's position, must travel to line up with the target."""
        gaps = self.seen_from(placement) - points
        if self.normal is None:
            distances = gaps @ direction
            return float(min(distances.min(), distances.max(), key=lambda each: abs(each - free)))
        slope = float(direction @ self.normal)
        # The point that is furthest behind the face comes to rest on it.
        return None if abs(slope) < 0.05 else float((gaps @ self.normal).max()) / slope

    def marks(self, view: View) -> list[Mark]:
        point = view.relative(self.placement.position) + self.offset
        return [Dot(point, Tone.SNAP, 6.5, square=self.normal is None, hollow=True)]


class Snapper:
    def __init__(self, world: World, view: View, moving: Collection[int] = ()) -> None:
        # The index is kept from the press: all that changes during the drag is left out of it anyway.
        self._world, self._view, self._moving, self._pick_index = world, view, set(moving), world.pick_index()
        self._blocks: dict[int, Subject | None] = {}

    def target(self, pixel: Vec2) -> Target | None:
        return self._corner(pixel) or self._face(pixel)

    def _block(self, id: int) -> Subject | None:
        if id not in self._blocks:
            subject = self._world.subject(id) if self._world.is_visible(id, self._view) else None
            still = subject and subject.block and self._moving.isdisjoint((id, *subject.ancestors))
            self._blocks[id] = subject if still else None
        return self._blocks[id]

    def _is_block(self, id: int) -> bool:
        return self._block(id) is not None

    def _corner(self, pixel: Vec2) -> Target | None:
        view, reach = self._view, CORNER_PIXELS * self._view.ui_scale
        found = []
        for id in self._pick_index.nearest_around(view, pixel, reach)[:_MOST_CANDIDATES]:
            if (subject := self._block(id)) is None or subject.solid is None:
                continue
            offsets = subject.solid.vertices @ subject.shown.linear.T
            points = view.relative(subject.shown.position) + offsets
            pixels, _ = view.project(points)
            distances = np.hypot(*(pixels - pixel).T)
            for index in np.flatnonzero((distances <= reach) & view.in_front(points)):
                found.append((distances[index], Target(subject.shown, offsets[index]), points[index], pixels[index]))
        for _, target, point, at in sorted(found, key=lambda each: (round(each[0]), view.depth(each[2]))):
            cover = self._pick_index.pick_surface(view, (at[0], at[1]), self._is_block)
            if cover is None or view.depth(cover.point) >= view.depth(point) - view.length_of(2, point):
                return target
        return None

    def _face(self, pixel: Vec2) -> Target | None:
        hit = self._pick_index.pick_surface(self._view, pixel, self._is_block)
        subject = self._block(hit.id) if hit else None
        if subject is None or subject.solid is None:
            return None
        face = face_under(subject.solid, subject.shown, self._view, pixel)
        if face is None:
            return None
        normal = intersections.world_normal(subject.shown.linear, face.normal)
        anchor, position = subject.shown.linear @ face.loops[0][0], self._view.relative(subject.shown.position)
        point = intersections.on_plane(self._view.ray(pixel), position + anchor, normal, forward_only=False)
        if point is None:
            return None
        # Only the part along the face comes from the pointer, so the plane keeps the model's exact place.
        along = point - position - anchor
        return Target(subject.shown, anchor + (along - normal * (along @ normal)), normal)


def snap_points(subject: Subject) -> Array:
    """What of a moving object is brought to a target: a block's corners, or any other object's origin."""
    return subject.solid.vertices @ subject.shown.linear.T if subject.solid else np.zeros((1, 3))
