"""The plane that the Draw tool draws on, and the shapes that a footprint and a height on it stand for."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..model import rotations
from ..model.frames import Frame, Placement
from ..model.solids import Shape
from ..model.vectors import Array, Vec2, Vector, cross, unit, vec3
from . import intersections
from .picking import face_under
from .snapping import decimal_sum, tidied
from .view import View
from .world import World


@dataclass(frozen=True, eq=False)
class Workplane:
    # The block that is drawn on, or the working origin.
    host: Placement
    # From the host to the plane's zero, where its grid starts.
    corner: Array
    # Rows: right, up and the normal.
    axes: Array

    def relative(self, view: View, points: Vector) -> Array:
        return view.relative(self.host.position) + self.corner + np.asarray(points) @ self.axes

    def under(self, view: View, pixel: Vec2) -> Array | None:
        zero = self.relative(view, (0, 0, 0))
        hit = intersections.on_plane(view.ray(pixel), zero, self.axes[2], forward_only=view.perspective)
        return None if hit is None or view.depth(hit) > view.clip[1] else self.axes[:2] @ (hit - zero)

    def frame(self, at: Vector, basis: Array) -> Frame:
        """A frame at plane coordinates, with the rows of `basis`, in plane axes, as its X, Y and Z."""
        position = self.host.position + (self.corner + np.asarray(at) @ self.axes)
        return tidied(Frame(vec3(position), rotations.from_matrix((basis @ self.axes).T)))


def workplane_under(world: World, view: View, pixel: Vec2) -> Workplane:
    """A block's face, any other surface, or else the ground. Locked objects can be drawn on."""
    origin = Placement(Frame(world.origin))
    hit = world.pick_index().pick_surface(view, pixel, lambda id: world.is_visible(id, view))
    if hit is None or hit.normal is None:
        return Workplane(origin, np.zeros(3), np.identity(3))
    subject = world.subject(hit.id)
    if subject and subject.solid and (face := face_under(subject.solid, subject.shown, view, pixel)):
        placement = subject.shown
        normal, right = intersections.world_normal(placement.linear, face.normal), unit(placement.linear @ face.u)
        return Workplane(placement, placement.linear @ face.corner, np.array((right, cross(normal, right), normal)))
    normal = hit.normal
    right = unit(cross((0, 0, 1), normal) if abs(normal[2]) < 0.999 else cross((0, 1, 0), normal))
    height = (hit.point - view.relative(world.origin)) @ normal
    return Workplane(origin, normal * height, np.array((right, cross(normal, right), normal)))


def shape_on(
    plane: Workplane, kind: type[Shape], points: Sequence[Vec2], height: float, metre: float
) -> tuple[Shape, Frame]:
    """Two points are opposite corners of a footprint; more are a polygon. The height may be negative."""
    if kind.footprint == "POLYGON":
        (x0, y0), (x1, y1) = points[0], points[1]
        outline = points if len(points) > 2 else ((x0, y0), (x1, y0), (x1, y1), (x0, y1))
        around = tuple((decimal_sum(x, -x0), decimal_sum(y, -y0)) for x, y in outline)
        return kind.drawn(metre, points=around, height=abs(height)), plane.frame(
            (x0, y0, min(height, 0.0)), np.identity(3)
        )

    spans = np.array([*(decimal_sum(b, -a) for a, b in zip(points[0], points[1], strict=True)), height])
    basis = (
        np.identity(3) if kind.footprint == "ROUND" else _upright_basis(plane, spans, rising=kind.footprint == "RISING")
    )
    size = vec3(np.abs(basis @ spans))
    frame = plane.frame(np.array((*points[0], 0.0)) + spans / 2, basis)
    return kind.drawn(metre, size=size), frame


def _upright_basis(plane: Workplane, spans: Array, *, rising: bool) -> Array:
    """Keeps +Z on top even on a wall. A ramp or stairs rise the way that their longer side was dragged."""
    choices = np.concatenate((np.identity(3), -np.identity(3)))
    up = choices[np.argmax(choices @ plane.axes[:, 2])]
    level = choices[choices @ up == 0]
    if rising:
        ahead = level[np.argmax(level @ spans)]
        return np.array((cross(ahead, up), ahead, up))
    right = level[np.argmax(level @ plane.axes @ plane.host.axes[:, 0])]
    return np.array((right, cross(up, right), up))
