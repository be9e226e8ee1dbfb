"""Everything that can be picked, as arrays: bounds are tested first, and triangles only where those are hit."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from ..model.geometry import rays
from ..model.geometry.arrays import overlapping_boxes
from ..model.geometry.rays import Ray
from ..model.geometry.tolerances import FLOAT32, NEGLIGIBLE, SLIGHT, TINY, UNSEEN
from ..model.solids import limits
from ..model.vectors import Array, Vec2, Vec3, vec3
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
    """One entry for each object and each instance, which carries its instancer's id. Positions omit `origin`."""

    origin: Vec3
    ids: Array
    matrices: Array
    lows: Array
    highs: Array
    # False for empties, lights and cameras, which are clicked at their origin.
    has_surface: Array
    surfaces: Surfaces
    bone_heads: Points

    def pick(self, view: View, pixel: Vec2, eligible: Callable[[int], bool], rank: Rank = _alike) -> Hit | None:
        surface = self.pick_surface(view, pixel, eligible, rank)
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
        entries, lows, highs = self._world_boxes
        passed, enters = rays.through_boxes(ray, lows, highs, nearest, best)
        hit, tie = None, 0.0
        for index in np.argsort(enters).tolist():
            entry, enter = int(entries[passed[index]]), float(enters[index])
            if enter > best + tie:
                break
            if not eligible(id := int(self.ids[entry])):
                continue
            # Starting at the box keeps the numbers small for a surface that is tested in float32.
            matrix = self.matrices[entry].astype(np.float64)
            local = rays.into_object(Ray(ray.at(enter), ray.direction), matrix[:3, :3], matrix[:3, 3])
            if (found := self.surfaces.cast(entry, local)) is None:
                continue
            distance = enter + found[0]
            if distance < best - tie or (hit and distance <= best + tie and rank(id) > rank(hit.id)):
                normal = rays.world_normal(matrix[:3, :3], found[1])
                slope = float(normal @ ray.direction)
                best, hit = distance, Hit(id, view.ray(pixel).at(distance), -normal if slope > 0 else normal)
                # What float32 leaves uncertain of a surface this large and this far from Blender's zero.
                size = float(np.abs((lows[:, passed[index]], highs[:, passed[index]])).max())
                tie = UNSEEN * size / max(abs(slope), 0.05)
        return hit

    def enclosed(self, view: View, low: Vec2, high: Vec2) -> Collection[int]:
        """The objects whose boxes, every instance's included, are wholly in front of the eye and in the rectangle."""
        x, y, depths = self._on_screen(view)
        inside = (x.min(axis=0) >= low[0]) & (x.max(axis=0) <= high[0])
        inside &= (y.min(axis=0) >= low[1]) & (y.max(axis=0) <= high[1])
        if view.perspective:
            inside &= depths.min(axis=0) > 0
        ids = self.ids[self._boxed]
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
            corners = self._corners_in(view)[:, :, cut].T + view.relative(self.origin)
            edges, left = view.clipped(corners[:, rays.BOX_EDGES], view.clip[0])
            pixels, counted = view.project(edges)[0], left[..., None, None]
            lows[:, cut] = np.where(counted, pixels, np.inf).min(axis=(1, 2)).T
            highs[:, cut] = np.where(counted, pixels, -np.inf).max(axis=(1, 2)).T
        touches = (lows[0] <= high[0]) & (highs[0] >= low[0]) & (lows[1] <= high[1]) & (highs[1] >= low[1])
        return set(self.ids[self._boxed][touches & visible & self._shown(view)].tolist())

    def nearest_around(self, view: View, pixel: Vec2, reach: float) -> list[int]:
        """The objects that may come within so many pixels of one, nearest first."""
        ray = self._ray(view, pixel)
        entries, lows, highs = self._extents
        far = np.linalg.norm(np.maximum(np.abs(lows.T - ray.origin), np.abs(highs.T - ray.origin)), axis=1)
        margins = reach / min(view.zoom) * (far if view.perspective else 1.0)
        passed, enters = rays.through_boxes(ray, lows - margins, highs + margins, *view.clip)
        return list(dict.fromkeys(self.ids[entries[passed[np.argsort(enters)]]].tolist()))

    @cached_property
    def bounds(self) -> tuple[Vec3, Vec3] | None:
        """Around every surface, as true positions."""
        entries, lows, highs = self._world_boxes
        return (vec3(lows.min(axis=1) + self.origin), vec3(highs.max(axis=1) + self.origin)) if len(entries) else None

    def crossing(self, height: float, near: Vec3) -> list[int]:
        """The objects whose boxes reach across a true height, nearest to a place first."""
        entries, lows, highs = self._world_boxes
        across = np.flatnonzero((lows[2] <= height - self.origin[2]) & (highs[2] >= height - self.origin[2]))
        gaps = np.linalg.norm((lows + highs).T[across] / 2 - np.subtract(near, self.origin), axis=1)
        ids: list[int] = self.ids[entries[across[np.argsort(gaps)]]].tolist()
        return ids

    def touching(self, ids: Collection[int]) -> set[int]:
        """The objects whose boxes touch those of these. Each of these is among them."""
        entries, lows, highs = self._world_boxes
        # Far from the working origin, float32 positions are this uncertain.
        margins = limits.MIN_SIZE + FLOAT32 * np.maximum(np.abs(lows), np.abs(highs))
        own = np.isin(self.ids[entries], list(ids))
        _, met = overlapping_boxes((lows - margins).T[own], (highs + margins).T[own], lows.T, highs.T)
        return set(self.ids[entries[met]].tolist())

    def _shown(self, view: View) -> Array:
        """The boxes that no cut takes away whole."""
        shown = np.ones(len(self._boxed), bool)
        for normal, offset in view.cuts:
            shown &= np.tensordot(normal, self._corners, 1).max(axis=0) + normal @ view.relative(self.origin) > -offset
        return shown

    def _corners_in(self, view: View) -> Array:
        """A marquee need only enclose what is left of a box under a section."""
        if view.section is None:
            return self._corners
        return np.minimum(self._corners, np.reshape((np.inf, np.inf, view.section - self.origin[2]), (3, 1, 1)))

    def _ray(self, view: View, pixel: Vec2) -> Ray:
        seen = view.ray(pixel)
        return Ray(seen.origin + np.subtract(view.eye, self.origin), seen.direction)

    def _on_screen(self, view: View) -> tuple[Array, Array, Array]:
        """Pixel x, pixel y and depth of every box corner, each (8, n)."""
        seen = view.rotation @ self._corners_in(view).reshape(3, -1)
        seen += (view.rotation @ view.relative(self.origin))[:, None]
        x, y, z = seen.reshape(3, 8, -1)
        if view.perspective:
            seen[:2] /= np.maximum(-seen[2], TINY)
        return x * view.zoom[0] + view.centre[0], y * view.zoom[1] + view.centre[1], -z

    def _pick_point(self, points: Points, view: View, pixel: Vec2, eligible: Callable[[int], bool]) -> Hit | None:
        if not len(points.ids):
            return None
        relative = points.positions + view.relative(self.origin)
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
    def _origins(self) -> Points:
        return Points(self.ids[~self.has_surface], self.matrices[~self.has_surface, :3, 3].astype(np.float64))

    @cached_property
    def _world_boxes(self) -> tuple[Array, Array, Array]:
        return self._boxes_of(np.flatnonzero(self.has_surface))

    @cached_property
    def _extents(self) -> tuple[Array, Array, Array]:
        """Also of curves that have no surface."""
        extended = self.has_surface | (self.lows != self.highs).any(axis=1)
        return self._world_boxes if (extended == self.has_surface).all() else self._boxes_of(np.flatnonzero(extended))

    def _boxes_of(self, entries: Array) -> tuple[Array, Array, Array]:
        matrices = self.matrices[entries].astype(np.float64)
        middles, halves = (self.highs + self.lows)[entries] / 2, (self.highs - self.lows)[entries] / 2
        centres = np.einsum("nij,nj->in", matrices[:, :3, :3], middles) + matrices[:, :3, 3].T
        reaches = np.einsum("nij,nj->in", np.abs(matrices[:, :3, :3]), halves)
        # The margin covers float32 bounds, and gives a flat mesh some thickness.
        reaches += SLIGHT * reaches.max(axis=0, initial=0) + NEGLIGIBLE
        return entries, np.ascontiguousarray(centres - reaches), np.ascontiguousarray(centres + reaches)

    @cached_property
    def _boxed(self) -> Array:
        """The entries that a marquee sees. The origin of an empty that instances something is not one."""
        return np.flatnonzero(self.has_surface | ~np.isin(self.ids, self.ids[self.has_surface]))

    @cached_property
    def _has_instances(self) -> bool:
        return len(np.unique(self.ids)) < len(self.ids)

    @cached_property
    def _corners(self) -> Array:
        """(3, 8, n), so that the reductions over a box's corners run along whole rows."""
        matrices = self.matrices[self._boxed].astype(np.float64)
        local = rays.box_corners(self.lows[self._boxed], self.highs[self._boxed])
        return np.ascontiguousarray((local @ matrices[:, :3, :3].transpose(0, 2, 1) + matrices[:, None, :3, 3]).T)
