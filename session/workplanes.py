"""The plane that the Draw tool draws on, and the shapes that a footprint and a height on it stand for."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..model import rotations
from ..model.frames import Frame, Placement
from ..model.geometry import rays
from ..model.solids import Face, Shape
from ..model.vectors import Array, Vec2, Vector, cross, unit, vec3
from .marks import edges_of
from .picking import face_under
from .snapping import decimal_sum, tidied
from .view import View
from .world import Subject, World


@dataclass(frozen=True, eq=False)
class Workplane:
    # The block that is drawn on, or the working origin.
    host: Placement
    # From the host to the plane's zero, where its grid starts.
    corner: Array
    # Rows: right, up and the normal.
    axes: Array
    # For a block's face: the block, the face, and its edges on the plane, (n, 2, 2).
    block: Subject | None = None
    face: Face | None = None
    outline: Array | None = None

    def relative(self, view: View, points: Vector) -> Array:
        return view.relative(self.host.position) + self.corner + np.asarray(points) @ self.axes

    def under(self, view: View, pixel: Vec2) -> Array | None:
        zero = self.relative(view, (0, 0, 0))
        hit = rays.on_plane(view.ray(pixel), zero, self.axes[2], forward_only=view.perspective)
        return None if hit is None or view.depth(hit) > view.clip[1] else self.axes[:2] @ (hit - zero)

    def frame(self, at: Vector, basis: Array) -> Frame:
        """A frame at plane coordinates, with the rows of `basis`, in plane axes, as its X, Y and Z."""
        position = self.host.position + (self.corner + np.asarray(at) @ self.axes)
        return tidied(Frame(vec3(position), rotations.from_matrix((basis @ self.axes).T)))


def workplane_of(subject: Subject, face: Face) -> Workplane:
    linear = subject.shown.linear
    normal, right = rays.world_normal(linear, face.normal), unit(linear @ face.u)
    corner, axes = linear @ face.corner, np.array((right, cross(normal, right), normal))
    outline = np.concatenate([edges_of((loop @ linear.T - corner) @ axes[:2].T) for loop in face.loops])
    return Workplane(subject.shown, corner, axes, subject, face, outline)


def workplane_under(world: World, view: View, pixel: Vec2) -> Workplane:
    """A block's face, any other surface, or else the ground. Locked objects can be drawn on."""
    origin = Placement(Frame(world.origin))
    hit = world.pick_index().pick_surface(view, pixel, lambda id: world.is_visible(id, view))
    if hit is None or hit.normal is None:
        return Workplane(origin, np.zeros(3), np.identity(3))
    subject = world.subject(hit.id)
    if subject and subject.solid and (face := face_under(subject.solid, subject.shown, view, pixel)):
        return workplane_of(subject, face)
    normal = hit.normal
    right = unit(cross((0, 0, 1), normal) if abs(normal[2]) < 0.999 else cross((0, 1, 0), normal))
    height = (hit.point - view.relative(world.origin)) @ normal
    return Workplane(origin, normal * height, np.array((right, cross(normal, right), normal)))


def shape_on(
    plane: Workplane, kind: type[Shape], outline: Sequence[Vec2], height: float, metre: float, **more: object
) -> tuple[Shape, Frame]:
    """The outline is a rectangle unless the shape is made from points. The height may be negative."""
    x0, y0 = outline[0]
    if kind.footprint in ("POLYGON", "PATH"):
        around = tuple((decimal_sum(x, -x0), decimal_sum(y, -y0)) for x, y in outline)
        shape = kind.drawn(metre, points=around, height=abs(height), **more)
        return shape, plane.frame((x0, y0, min(height, 0.0)), np.identity(3))

    spans = np.array((decimal_sum(outline[2][0], -x0), decimal_sum(outline[2][1], -y0), height))
    basis = (
        np.identity(3) if kind.footprint == "ROUND" else _upright_basis(plane, spans, rising=kind.footprint == "RISING")
    )
    size = vec3(np.abs(basis @ spans))
    frame = plane.frame(np.array((x0, y0, 0.0)) + spans / 2, basis)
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
