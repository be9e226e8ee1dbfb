"""The plane that the Draw tool draws on, and the shapes that a footprint and a height on it stand for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..model import rotations
from ..model.frames import Frame, Placement
from ..model.geometry import rays
from ..model.geometry.tolerances import SQUARE
from ..model.level.members import Member
from ..model.solids import Face, Shape, limits
from ..model.vectors import ZERO, Array, Vec2, Vec3, Vector, cross, unit, vec3
from .marks import edges_of
from .pick_index import Hit, PickIndex
from .picking import face_under, surface_under
from .snapping import decimal_sum, tidied
from .view import View
from .world import World

# A block that touches more than this is its building's main one, and reading them all would stall the pointer.
_MOST_NEIGHBOURS = 100


@dataclass(frozen=True, eq=False)
class Workplane:
    # The grid's frame: the working origin, or a corner of a turned building.
    host: Placement
    # From the host to the plane's zero, where its grid starts.
    corner: Array
    # Rows: right, up and the normal.
    axes: Array
    # For a block's face: the block, the face, and its edges on the plane, (n, 2, 2).
    block: Member | None = None
    face: Face | None = None
    outline: Array | None = None
    # Whether it is the floor being worked on, carried on to where that has no slab.
    in_the_open: bool = False

    @property
    def is_level(self) -> bool:
        return bool(self.axes[2, 2] > 1 - SQUARE)

    @property
    def height(self) -> float:
        """The true height of its zero."""
        return float(self.host.position[2] + self.corner[2])

    def is_like(self, other: "Workplane") -> bool:
        own, others = (
            (each.host.position, each.face, each.in_the_open, *each.corner, *each.axes.flat) for each in (self, other)
        )
        return own == others

    def coordinates(self, placement: Placement, offsets: Vector) -> Array:
        """Of world offsets from a placement's position. The last digits of a true position are only its rounding."""
        found: Array = ((self.host.offset_to(placement) + offsets - self.corner) @ self.axes.T).round(8) + 0.0
        return found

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


def level_plane(world: World, height: float) -> Workplane:
    corner = np.array((0.0, 0.0, decimal_sum(height, -world.origin[2])))
    return Workplane(Placement(Frame(world.origin)), corner, np.identity(3))


def workplane_of(world: World, subject: Member, face: Face) -> Workplane:
    """Level and upright faces share one grid. A slope's starts at its lower left."""
    shown, linear = subject.shown, subject.shown.linear
    normal, right = rays.world_normal(linear, face.normal), unit(linear @ face.u)
    # Under a mirror it runs the other way, or a wall's plane would be upside down.
    right = right if shown.is_square or np.linalg.det(linear) > 0 else -right
    axes = np.array((right, cross(normal, right), normal))
    host = Placement(Frame(_grid_zero(world, subject), shown.orientation))
    offset = host.offset_to(shown)
    corner = offset + linear @ face.corner
    if not SQUARE < abs(normal[2]) < 1 - SQUARE:
        corner = normal * limits.tidy(float(corner @ normal))
    outline = np.concatenate([edges_of((offset + loop @ linear.T - corner) @ axes[:2].T) for loop in face.loops])
    return Workplane(host, corner, axes, subject, face, outline)


def _is_square(directions: Array) -> bool:
    return bool((np.minimum(np.abs(directions), 1 - np.abs(directions)) < SQUARE).all())


def _grid_zero(world: World, subject: Member) -> Vec3:
    return (
        world.origin
        if _is_square(subject.shown.directions)
        else _corner_of_building(world, world.pick_index(), subject)  # type: ignore[arg-type]
    )


# A move of the pointer asks several times.
@lru_cache(maxsize=8)
def _corner_of_building(world: World, index: PickIndex, subject: Member) -> Vec3:
    """Of its main block, which is found by stepping to larger ones that are turned alike."""
    directions, main = subject.shown.directions, None
    while subject is not main:
        main = subject
        touching = index.extents.touching([main.id])
        near = map(
            world.subject, {*(touching if len(touching) <= _MOST_NEIGHBOURS else ()), *main.ancestors} - {main.id}
        )
        by_size = sorted((main, *(each for each in near if each and each.block)), key=_footprint, reverse=True)
        subject = next(each for each in by_size if each is main or _is_square(directions.T @ each.shown.directions))
    assert main.block is not None
    shape = main.block.shape
    # An outline is drawn from its origin. No feature moves the base shape's corner.
    x, y, _ = main.shown.to_world(ZERO if shape.footprint in ("POLYGON", "PATH", "PLAN") else shape.solid().bounds[0])
    return vec3((x, y, world.origin[2]))


def _footprint(subject: Member) -> tuple[float, Vec3]:
    assert subject.block is not None
    return subject.block.shape.size[0] * subject.block.shape.size[1], vec3(np.negative(subject.shown.position))


def workplane_at(world: World, view: View, pixel: Vec2, hit: Hit) -> Workplane:
    subject = world.subject(hit.id)
    if subject and subject.shown_solid and (face := face_under(subject.shown_solid, subject.shown, view, pixel)):
        return workplane_of(world, subject, face)
    normal = hit.normal
    assert normal is not None
    right = unit(cross((0, 0, 1), normal) if abs(normal[2]) < 0.999 else cross((0, 1, 0), normal))
    height = (hit.point - view.relative(world.origin)) @ normal
    return Workplane(Placement(Frame(world.origin)), normal * height, np.array((right, cross(normal, right), normal)))


def workplane_under(world: World, view: View, pixel: Vec2) -> Workplane:
    """A block's face, any other surface, or else the ground. Locked objects can be drawn on."""
    hit = surface_under(world, view, pixel, lambda id: world.is_visible(id, view))
    return workplane_at(world, view, pixel, hit) if hit else level_plane(world, world.origin[2])


def shape_on(
    plane: Workplane, kind: type[Shape], outline: Sequence[Vec2], height: float, metre: float
) -> tuple[Shape, Frame]:
    """The outline is a rectangle unless the shape is made from points. The height may be negative."""
    x0, y0 = outline[0]
    if kind.footprint == "POLYGON":
        around = tuple((decimal_sum(x, -x0), decimal_sum(y, -y0)) for x, y in outline)
        shape = kind.drawn(metre, points=around, height=abs(height))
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
