"""Turning pointer rays into a distance, a point on a plane, or an angle. A ray that misses keeps the last value."""

import math

import numpy as np

from ..model.geometry import rays
from ..model.geometry.tolerances import UNSEEN
from ..model.vectors import Array, Vec2, Vector, cross, unit
from .view import View

# Within about 8 degrees of the line of sight, a pixel along an axis is too long a way to be of use.
_POINTS_AT_EYE = 0.99
# Below this, a ring's own plane is too oblique to drag on.
_EDGE_ON = 0.2


def points_at_eye(view: View, point: Vector, direction: Vector) -> bool:
    return abs(float(view.toward_eye(point) @ direction)) > _POINTS_AT_EYE


class PlaneTrack:
    """The way from the press to the pointer, on a plane."""

    def __init__(self, view: View, point: Vector, normal: Vector, pixel: Vec2) -> None:
        self._view, self._point, self._normal = view, point, normal
        self.start = self._hit(pixel)
        self._delta = np.zeros(3)

    def follow(self, pixel: Vec2) -> Array:
        hit = self._hit(pixel)
        if hit is not None:
            if self.start is None:
                self.start = hit
            self._delta = hit - self.start
        return self._delta

    def _hit(self, pixel: Vec2) -> Array | None:
        ray = self._view.ray(pixel)
        return rays.on_plane(ray, self._point, self._normal, forward_only=self._view.perspective)


class AxisTrack:
    """The signed distance along an axis, through the plane that contains it and best faces the eye."""

    def __init__(self, view: View, point: Vector, direction: Array, pixel: Vec2) -> None:
        toward = view.toward_eye(point)
        self._direction = direction
        self._plane = PlaneTrack(view, point, unit(toward - direction * (toward @ direction)), pixel)

    def follow(self, pixel: Vec2) -> float:
        return float(self._plane.follow(pixel) @ self._direction)


def rise(view: View, point: Array, direction: Array, start: Vec2, pixel: Vec2) -> float:
    """The distance along an axis. One that points at the eye follows the pointer up the screen."""
    if points_at_eye(view, point, direction):
        return view.length_of((pixel[1] - start[1]) / view.ui_scale, point)
    return AxisTrack(view, point, direction, start).follow(pixel)


class RingTrack:
    """The angle turned about an axis, in degrees, counting on past whole turns."""

    def __init__(self, view: View, pivot: Array, axis: Array, radius: float, pixel: Vec2) -> None:
        self._pivot, self._axis = pivot, axis
        toward = view.toward_eye(pivot)
        if abs(toward @ axis) < _EDGE_ON:
            facing = unit(toward - axis * (toward @ axis))
            self._plane = PlaneTrack(view, pivot + facing * radius, facing, pixel)
        else:
            self._plane = PlaneTrack(view, pivot, axis, pixel)
        self._smallest = radius * UNSEEN
        self.start = self._spoke(pixel)
        self._degrees = 0.0

    def follow(self, pixel: Vec2) -> float:
        spoke = self._spoke(pixel)
        if spoke is None:
            return self._degrees
        if self.start is None:
            self.start = spoke
        # Measured from the press each time, so that errors do not add up; only whole turns are carried over.
        angle = math.degrees(math.atan2(cross(self.start, spoke) @ self._axis, self.start @ spoke))
        self._degrees = angle + 360.0 * round((self._degrees - angle) / 360.0)
        return self._degrees

    def _spoke(self, pixel: Vec2) -> Array | None:
        delta = self._plane.follow(pixel)
        if self._plane.start is None:
            return None
        spoke: Array = self._plane.start + delta - self._pivot
        spoke = spoke - self._axis * (spoke @ self._axis)
        return unit(spoke) if np.linalg.norm(spoke) > self._smallest else None
