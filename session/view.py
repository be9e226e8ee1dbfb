"""A 3D view in float64. Rays and drawn points are relative to the eye, so map coordinates cost them no digits."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..model.geometry.rays import Ray, on_plane
from ..model.vectors import Array, Vec2, Vec3, Vector, unit

# In perspective, anything nearer than this counts as behind the eye.
NEAREST_DEPTH = 1e-6
# The cosine of 14 degrees.
_FROM_ABOVE = 0.97
_PIXEL_SIZES = (1e-12, 1e12)


@dataclass(frozen=True, eq=False)
class View:
    eye: Vec3
    # World directions to the view's: X right, Y up, looking along -Z.
    rotation: Array
    # Pixels per unit of length; in perspective, at a depth of one.
    zoom: Vec2
    # The pixel on the view's axis. A camera view moves it off the middle.
    centre: Vec2
    size: tuple[int, int]
    perspective: bool = True
    clip: Vec2 = (NEAREST_DEPTH, np.inf)
    ui_scale: float = 1.0
    id: int = 0
    # Nothing is drawn over it, so it has no handles to grab.
    bare: bool = False
    # What a section or Alt+B leaves is on the front of all these planes: a normal and an offset, relative to the eye.
    cuts: tuple[tuple[Array, float], ...] = ()
    # The true height of the cut, if it is a section.
    section: float | None = None

    @cached_property
    def _to_world(self) -> Array:
        # Blender's float32 matrix is not quite orthogonal, so its transpose would not be its inverse.
        return np.linalg.inv(self.rotation)

    @cached_property
    def forward(self) -> Array:
        return unit(-self._to_world[:, 2])

    @property
    def is_from_above(self) -> bool:
        """So nearly a plan that heights cannot be told apart."""
        return bool(self.forward[2] < -_FROM_ABOVE)

    def on_section(self, pixel: Vec2) -> Array | None:
        """Where the ray comes down through the section's plane."""
        ray = self.ray(pixel)
        if self.section is None or ray.direction[2] >= 0:
            return None
        return on_plane(ray, np.array((0, 0, self.section - self.eye[2])), (0, 0, 1), forward_only=self.perspective)

    def relative(self, position: Vector) -> Array:
        return np.subtract(position, self.eye)

    def depth(self, points: Vector) -> Array:
        return -(np.asarray(points) @ self.rotation[2])

    def in_front(self, points: Vector) -> Array:
        return self.depth(points) > (NEAREST_DEPTH if self.perspective else -np.inf)

    def project(self, points: Vector) -> tuple[Array, Array]:
        """Pixels and depths. The pixel of a point that is not `in_front` means nothing."""
        seen = np.asarray(points) @ self.rotation.T
        depths = -seen[..., 2]
        flat = seen[..., :2] / np.maximum(depths, NEAREST_DEPTH / 2)[..., None] if self.perspective else seen[..., :2]
        return flat * self.zoom + self.centre, depths

    def unproject(self, pixels: Vector, depths: Array | float) -> Array:
        flat = np.subtract(pixels, self.centre) / self.zoom
        seen = np.empty((*flat.shape[:-1], 3))
        seen[..., :2] = flat * np.asarray(depths)[..., None] if self.perspective else flat
        seen[..., 2] = np.negative(depths)
        return seen @ self._to_world.T

    def ray(self, pixel: Vector) -> Ray:
        if self.perspective:
            return Ray(np.zeros(3), unit(self.unproject(pixel, 1.0)))
        return Ray(self.unproject(pixel, 0.0), self.forward)

    def span(self, ray: Ray) -> Vec2:
        """The distances between which a ray from `ray()` is in what the view shows. If never, the first is greater."""
        near, far = (depth / float(ray.direction @ self.forward) for depth in self.clip)
        for normal, offset in self.cuts:
            height, slope = float(ray.origin @ normal) + offset, float(ray.direction @ normal)
            if slope > 0:
                near = max(near, -height / slope)
            elif slope < 0:
                far = min(far, -height / slope)
            elif height < 0:
                far = -np.inf
        return near, far

    def shows(self, points: Array) -> Array:
        """Which points no cut takes away."""
        shown = np.ones(points.shape[:-1], bool)
        for normal, offset in self.cuts:
            shown &= points @ normal + offset >= 0
        return shown

    def toward_eye(self, point: Vector) -> Array:
        return unit(np.negative(point)) if self.perspective else -self.forward

    def length_of(self, pixels: float, point: Vector) -> float:
        """The world length that covers so many UI pixels at a point."""
        size = (float(self.depth(point)) if self.perspective else 1.0) / self.zoom[1]
        return pixels * self.ui_scale * min(max(size, _PIXEL_SIZES[0]), _PIXEL_SIZES[1])

    def clipped(self, ends: Array, near: float = NEAREST_DEPTH) -> tuple[Array, Array]:
        """Segments, (..., 2, 3), cut off at a depth in perspective, and which of them have anything left."""
        depths = self.depth(ends)[..., None]
        behind = depths < (near if self.perspective else -np.inf)
        if behind.any():
            rises = depths[..., ::-1, :] - depths
            shares = np.divide(near - depths, rises, out=np.zeros_like(rises), where=behind & ~behind[..., ::-1, :])
            ends = ends + shares * (ends[..., ::-1, :] - ends)
        return ends, ~behind.all(axis=(-2, -1))
