"""Everything that can be picked, as arrays: bounds are tested first, and triangles only where those are hit."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from ..model.geometry import rays
from ..model.geometry.rays import Ray
from ..model.geometry.tolerances import TINY, UNSEEN
from ..model.level.extents import Extents
from ..model.level.parts import owner_of, owners_of
from ..model.vectors import Array, Vec2
from .view import View

POINT_PIXELS = 10

Rank = Callable[[int], int]


def _alike(id: int) -> int:
    return 0


@dataclass(frozen=True, eq=False)
class Hit:
    id: int
    # Relative to the eye.
    point: Array
    normal: Array | None = None

    @property
    def of_object(self) -> "Hit":
        return replace(self, id=owner_of(self.id))


class Surfaces(Protocol):
    def cast(self, entry: int, ray: Ray) -> tuple[float, Array] | None:
        """The first hit from the ray's origin on, and its normal, all in the entry's own space."""


@dataclass(frozen=True, eq=False)
class Points:
    """Things that are clicked by their place on the screen."""

    ids: Array
    positions: Array


@dataclass(frozen=True, eq=False)
class PickIndex:
    """What can be pointed at. Empties, lights and cameras are clicked at their origin."""

    extents: Extents
    surfaces: Surfaces
    bone_heads: Points

    def pick(self, view: View, pixel: Vec2, eligible: Callable[[int], bool], rank: Rank = _alike) -> Hit | None:
        """Of a copy it gives the copy. `pick_surface` gives the part."""
        surface = self.pick_surface(view, pixel, eligible, rank)
        surface = surface and surface.of_object
        point = self._pick_point(self._origins, view, pixel, eligible)
        if point is None or surface is None:
            return point or surface
        # An empty that lies on a floor is still in front of it.
        allowance = view.length_of(2 * POINT_PIXELS, point.point)
        return point if view.depth(point.point) <= view.depth(surface.point) + allowance else surface

    def pick_bone_head(self, view: View, pixel: Vec2, eligible: Callable[[int], bool]) -> Hit | None:
        return self._pick_point(self.bone_heads, view, pixel, eligible)

    def pick_surface(self, view: View, pixel: Vec2, eligible: Callable[[int], bool], rank: Rank = _alike) -> Hit | None:
        """Of surfaces that coincide, the one whose object has the highest rank wins."""
        ray = self._ray(view, pixel)
        nearest, best = view.span(view.ray(pixel))
        extents = self.extents
        entries, enters = extents.index.along(ray, nearest, best)
        hit, tie = None, 0.0
        for index in np.argsort(enters).tolist():
            entry, enter = int(entries[index]), float(enters[index])
            if enter > best + tie:
                break
            if not extents.has_surface[entry] or not eligible(id := int(extents.ids[entry])):
                continue
            # Starting at the box keeps the numbers small for a surface that is tested in float32.
            matrix = self.extents.matrices[entry].astype(np.float64)
            local = rays.into_object(Ray(ray.at(enter), ray.direction), matrix[:3, :3], matrix[:3, 3])
            if (found := self.surfaces.cast(entry, local)) is None:
                continue
            distance = enter + found[0]
            if distance < best - tie or (hit and distance <= best + tie and rank(id) > rank(hit.id)):
                normal = rays.world_normal(matrix[:3, :3], found[1])
                slope = float(normal @ ray.direction)
                best, hit = distance, Hit(id, view.ray(pixel).at(distance), -normal if slope > 0 else normal)
                # What float32 leaves uncertain of a surface this large and this far from Blender's zero.
                size = float(np.abs((extents.index.lows[:, entry], extents.index.highs[:, entry])).max())
                tie = UNSEEN * size / max(abs(slope), 0.05)
        return hit

    def enclosed(self, view: View, low: Vec2, high: Vec2) -> Collection[int]:
        """The objects whose boxes, every instance's included, are wholly in front of the eye and in the rectangle."""
        x, y, depths = self._on_screen(view)
        inside = (x.min(axis=0) >= low[0]) & (x.max(axis=0) <= high[0])
        inside &= (y.min(axis=0) >= low[1]) & (y.max(axis=0) <= high[1])
        if view.perspective:
            inside &= depths.min(axis=0) > 0
        ids = self._owners[self._boxed]
        shown = self._shown(view)
        taken = ids[inside & shown]
        return set((taken[~np.isin(taken, ids[~inside & shown])] if self._has_instances else taken).tolist())

    def touched(self, view: View, low: Vec2, high: Vec2) -> Collection[int]:
        """The objects whose on-screen box touches the rectangle."""
        x, y, depths = self._on_screen(view)
        lows, highs = np.array((x.min(axis=0), y.min(axis=0))), np.array((x.max(axis=0), y.max(axis=0)))
        visible = True
        if view.perspective:
            visible = depths.max(axis=0) >= view.clip[0]
            cut = np.flatnonzero(visible & (depths.min(axis=0) < view.clip[0]))
            corners = self._corners_in(view)[:, :, cut].T + view.relative(self.extents.origin)
            edges, left = view.clipped(corners[:, rays.BOX_EDGES], view.clip[0])
            pixels, counted = view.project(edges)[0], left[..., None, None]
            lows[:, cut] = np.where(counted, pixels, np.inf).min(axis=(1, 2)).T
            highs[:, cut] = np.where(counted, pixels, -np.inf).max(axis=(1, 2)).T
        touches = (lows[0] <= high[0]) & (highs[0] >= low[0]) & (lows[1] <= high[1]) & (highs[1] >= low[1])
        return set(self._owners[self._boxed][touches & visible & self._shown(view)].tolist())

    def nearest_around(self, view: View, pixel: Vec2, reach: float) -> list[int]:
        """The objects that may come within so many pixels of one, nearest first."""
        ray = self._ray(view, pixel)
        entries, lows, highs = self._extended
        far = np.linalg.norm(np.maximum(np.abs(lows.T - ray.origin), np.abs(highs.T - ray.origin)), axis=1)
        margins = reach / min(view.zoom) * (far if view.perspective else 1.0)
        passed, enters = rays.through_boxes(ray, lows - margins, highs + margins, *view.clip)
        return list(dict.fromkeys(self.extents.ids[entries[passed[np.argsort(enters)]]].tolist()))

    def _shown(self, view: View) -> Array:
        """The boxes that no cut takes away whole."""
        shown = np.ones(len(self._boxed), bool)
        for normal, offset in view.cuts:
            shown &= (
                np.tensordot(normal, self._corners, 1).max(axis=0) + normal @ view.relative(self.extents.origin)
                > -offset
            )
        return shown

    def _corners_in(self, view: View) -> Array:
        """A marquee need only enclose what is left of a box under a section."""
        if view.section is None:
            return self._corners
        return np.minimum(self._corners, np.reshape((np.inf, np.inf, view.section - self.extents.origin[2]), (3, 1, 1)))

    def _ray(self, view: View, pixel: Vec2) -> Ray:
        seen = view.ray(pixel)
        return Ray(seen.origin + np.subtract(view.eye, self.extents.origin), seen.direction)

    def _on_screen(self, view: View) -> tuple[Array, Array, Array]:
        """Pixel x, pixel y and depth of every box corner, each (8, n)."""
        seen = view.rotation @ self._corners_in(view).reshape(3, -1)
        seen += (view.rotation @ view.relative(self.extents.origin))[:, None]
        x, y, z = seen.reshape(3, 8, -1)
        if view.perspective:
            seen[:2] /= np.maximum(-seen[2], TINY)
        return x * view.zoom[0] + view.centre[0], y * view.zoom[1] + view.centre[1], -z

    def _pick_point(self, points: Points, view: View, pixel: Vec2, eligible: Callable[[int], bool]) -> Hit | None:
        if not len(points.ids):
            return None
        relative = points.positions + view.relative(self.extents.origin)
        pixels, depths = view.project(relative)
        distances = np.hypot(*(pixels - pixel).T)
        within = (distances <= POINT_PIXELS * view.ui_scale) & (depths >= view.clip[0]) & (depths <= view.clip[1])
        for index in sorted(
            np.flatnonzero(within & view.shows(relative)), key=lambda each: (round(distances[each]), depths[each])
        ):
            if eligible(int(points.ids[index])):
                return Hit(int(points.ids[index]), relative[index])
        return None

    @cached_property
    def _owners(self) -> Array:
        return owners_of(self.extents.ids)

    @cached_property
    def _origins(self) -> Points:
        return Points(
            self._owners[~self.extents.has_surface],
            self.extents.matrices[~self.extents.has_surface, :3, 3].astype(np.float64),
        )

    @cached_property
    def _extended(self) -> tuple[Array, Array, Array]:
        """The entries that have a size, curves without a surface among them, and their boxes."""
        extents = self.extents
        entries = np.flatnonzero(extents.has_surface | (extents.lows != extents.highs).any(axis=1))
        return entries, extents.index.lows.take(entries, axis=1), extents.index.highs.take(entries, axis=1)

    @cached_property
    def _boxed(self) -> Array:
        """The entries that a marquee sees. The origin of an empty that instances something is not one."""
        return np.flatnonzero(self.extents.has_surface | ~np.isin(self._owners, self._owners[self.extents.has_surface]))

    @cached_property
    def _has_instances(self) -> bool:
        return len(np.unique(self._owners)) < len(self._owners)

    @cached_property
    def _corners(self) -> Array:
        """(3, 8, n), so that the reductions over a box's corners run along whole rows."""
        matrices = self.extents.matrices[self._boxed].astype(np.float64)
        local = rays.box_corners(self.extents.lows[self._boxed], self.extents.highs[self._boxed])
        return np.ascontiguousarray((local @ matrices[:, :3, :3].transpose(0, 2, 1) + matrices[:, None, :3, 3]).T)
