"""What is under the pointer: which object, and which of a block's faces."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..model.frames import Placement
from ..model.geometry import rays, slices
from ..model.geometry.tolerances import ROUNDING
from ..model.level.parts import owner_of
from ..model.solids import Face, Solid
from ..model.vectors import Array, Vec2
from .inputs import Pointer
from .pick_index import Hit, Rank
from .view import View
from .world import World


def maker_of(face: str) -> str:
    """A face's name starts with the stem of the feature that made it."""
    return face.partition(".")[0].partition("~")[0]


def face_under(solid: Solid, placement: Placement, view: View, pixel: Vec2) -> Face | None:
    """Where a section has cut a wall, that is the wall's nearer side."""
    face, is_inside = first_face(solid, placement, view, pixel)
    point = view.on_section(pixel) if is_inside else None
    return face if point is None else side_nearest(solid, placement, point - view.relative(placement.position))


def first_face(solid: Solid, placement: Placement, view: View, pixel: Vec2) -> tuple[Face | None, bool]:
    """The first face along the ray, and whether that is met from inside."""
    ray = view.ray(pixel)
    local = rays.into_object(ray, placement.linear, view.relative(placement.position))
    near, far = view.span(ray)
    found = rays.first_triangle(local, solid.vertices[solid.triangles], near)
    if found is None or found[0] > far:
        return None, False
    face = solid.faces[solid.triangle_faces[found[1]]]
    return face, bool(local.direction @ face.normal > 0)


def side_nearest(solid: Solid, placement: Placement, offset: Array) -> Face | None:
    """The face that is nearest, on the level, to a world offset from the block's position."""
    points: Array = solid.vertices @ placement.linear.T - offset
    rim, triangles = slices.rim(points, solid.triangles, points[:, 2])
    if not len(rim):
        return None
    starts, runs = rim[:, 0], rim[:, 1] - rim[:, 0]
    shares = (-(starts * runs).sum(axis=1) / np.maximum((runs * runs).sum(axis=1), ROUNDING)).clip(0, 1)
    nearest = np.linalg.norm(starts + shares[:, None] * runs, axis=1).argmin()
    face: Face = solid.faces[solid.triangle_faces[triangles[nearest]]]
    return face


def cut_under(world: World, view: View, pixel: Vec2, eligible: Callable[[int], bool], rank: Rank) -> Hit | None:
    """The cap that a section puts on a block. No mesh has a surface there."""
    if view.section is None or (point := view.on_section(pixel)) is None:
        return None
    index, cut = world.pick_index(), []
    along = set(index.nearest_around(view, pixel, 0))
    for id in along & set(index.extents.crossing(view.section, view.eye)):
        if eligible(id) and (subject := world.subject(id)) and subject.shown_solid:
            shown, (low, high) = subject.shown, subject.shown_solid.bounds
            at = rays.into_object(rays.Ray(point, point), shown.linear, view.relative(shown.position)).origin
            if (low <= at).all() and (at <= high).all() and first_face(subject.shown_solid, shown, view, pixel)[1]:
                cut.append(id)
    return Hit(max(cut, key=rank), point, np.array((0.0, 0.0, 1.0))) if cut else None


def surface_under(
    world: World, view: View, pixel: Vec2, eligible: Callable[[int], bool], rank: Rank = lambda _: 0
) -> Hit | None:
    return cut_under(world, view, pixel, eligible, rank) or world.pick_index().pick_surface(view, pixel, eligible, rank)


@dataclass(frozen=True)
class Press:
    """A pointer in a view. What it is over is worked out once, and only if someone asks."""

    world: World
    view: View
    pointer: Pointer

    @cached_property
    def bone_head(self) -> Hit | None:
        return self.world.pick_index().pick_bone_head(self.view, self.pointer.pixel, self._counts)

    @cached_property
    def body(self) -> Hit | None:
        asked = (self.view, self.pointer.pixel, self._counts, self._rank)
        cut = cut_under(self.world, *asked)
        return cut.of_object if cut else self.world.pick_index().pick(*asked)

    @cached_property
    def surface(self) -> Hit | None:
        """Also of a locked object."""
        world, view = self.world, self.view
        return surface_under(world, view, self.pointer.pixel, lambda id: world.is_visible(id, view), self._rank)

    def _rank(self, id: int) -> int:
        """Where surfaces coincide, a click keeps to the primary, then to the selection, and else takes a block."""
        primary, subject, id = self.world.primary(), self.world.subject(id), owner_of(id)
        is_primary = primary is not None and primary.id == id
        return 4 * is_primary + 2 * (id in self.world.selected()) + bool(subject and subject.block)

    def _counts(self, id: int) -> bool:
        """A locked object is not there for the pointer, unless it is selected: then it swallows the press."""
        world = self.world
        return world.can_select(id, self.view) and (not world.is_locked(id) or owner_of(id) in world.selected())
