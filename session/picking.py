"""What is under the pointer: which object, and which of a block's faces."""

from dataclasses import dataclass
from functools import cached_property

from ..model.frames import Placement
from ..model.geometry import rays
from ..model.solids import Face, Solid
from ..model.vectors import Vec2
from .inputs import Pointer
from .pick_index import Hit
from .view import View
from .world import World


def face_under(solid: Solid, placement: Placement, view: View, pixel: Vec2) -> Face | None:
    ray = view.ray(pixel)
    local = rays.into_object(ray, placement.linear, view.relative(placement.position))
    near, far = view.span(ray)
    found = rays.first_triangle(local, solid.vertices[solid.triangles], near)
    return None if found is None or found[0] > far else solid.faces[solid.triangle_faces[found[1]]]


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
        return self.world.pick_index().pick(self.view, self.pointer.pixel, self._counts, self._rank)

    @cached_property
    def surface(self) -> Hit | None:
        """Also of a locked object."""
        world, view = self.world, self.view
        return world.pick_index().pick_surface(
            view, self.pointer.pixel, lambda id: world.is_visible(id, view), self._rank
        )

    def _rank(self, id: int) -> int:
        """Where surfaces coincide, a click keeps to the primary, then to the selection, and else takes a block."""
        primary, subject = self.world.primary(), self.world.subject(id)
        is_primary = primary is not None and primary.id == id
        return 4 * is_primary + 2 * (id in self.world.selected()) + bool(subject and subject.block)

    def _counts(self, id: int) -> bool:
        """A locked object is not there for the pointer, unless it is selected: then it swallows the press."""
        world = self.world
        return world.can_select(id, self.view) and (not world.is_locked(id) or id in world.selected())
