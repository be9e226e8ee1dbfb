"""What stands around a point on a workplane: walls to measure from, and corners to line up with."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..model.geometry import slices
from ..model.geometry.tolerances import COINCIDENT, NOTICEABLE
from ..model.solids import Solid
from ..model.vectors import Array, Vec2, Vec3, Vector, vec3
from .dimensions import dimension
from .marks import Mark, Segments, Tone
from .view import View
from .workplanes import Workplane
from .world import World

# Each is read again for every move of the pointer.
_MOST_BLOCKS = 32
# The sine of the least bend that is a corner, and not a facet of something round.
_SHARP = 0.6


class Clearance(NamedTuple):
    """A wall that is square to an axis of the plane: where it is on that axis, and which way is away from it."""

    axis: int
    place: float
    way: int

    def of(self, point: Vec2) -> float:
        return (point[self.axis] - self.place) * self.way


@dataclass(frozen=True, eq=False)
class Guides:
    plane: Workplane
    # In the plane's coordinates: (n, 2, 2) and (n, 2).
    walls: Array
    corners: Array

    def clearances(self, at: Vector) -> list[Clearance]:
        """The nearest wall along each axis that has one, the nearer first."""
        found = []
        for axis, other in ((0, 1), (1, 0)):
            (a0, a1), (b0, b1) = self.walls[..., axis].T, self.walls[..., other].T
            met = np.flatnonzero((b0 <= at[other]) != (b1 <= at[other]))
            gaps = at[axis] - (a0[met] + (a1 - a0)[met] * (at[other] - b0[met]) / (b1 - b0)[met])
            nearest = []
            for way in (1, -1):
                if (side := np.flatnonzero(gaps * way >= 0)).size:
                    first = side[np.abs(gaps[side]).argmin()]
                    if abs(a1[met[first]] - a0[met[first]]) < COINCIDENT:
                        nearest.append((abs(gaps[first]), Clearance(axis, float(a0[met[first]]), way)))
            found += sorted(nearest)[:1]
        return [clearance for _, clearance in sorted(found)]


def guides_around(world: World, view: View, plane: Workplane, at: Vector) -> Guides:
    """The face's own edges, and whatever rises from the plane."""
    index, lift = world.pick_index(), NOTICEABLE / world.units.metres_per_unit
    own = [plane.block.id] if plane.block else []
    if plane.is_level:
        ids = index.extents.crossing(plane.height + lift, vec3(view.eye + plane.relative(view, (at[0], at[1], 0))))
    else:
        ids = sorted(index.extents.touching(own)) if own else []
    walls, corners = [np.empty((0, 2, 2))], [np.empty((0, 2))]
    if plane.outline is not None:
        walls.append(plane.outline)
        runs = np.abs(plane.outline[:, 1] - plane.outline[:, 0])
        corners.append(plane.outline[runs.min(axis=1) < COINCIDENT].reshape(-1, 2))
    for id in dict.fromkeys([*own, *ids[:_MOST_BLOCKS]]):
        if world.is_visible(id, view) and (subject := world.subject(id)) and subject.shown_solid:
            position = plane.coordinates(subject.shown, np.zeros(3))
            linear = tuple(map(vec3, plane.axes @ subject.shown.linear))
            rim, sharp = _sliced(subject.shown_solid, linear, lift - float(position[2]))
            walls.append(rim + position[:2])
            corners.append(sharp + position[:2])
    return Guides(plane, np.concatenate(walls).round(8) + 0.0, np.concatenate(corners).round(8) + 0.0)


@lru_cache(maxsize=4 * _MOST_BLOCKS)
def _sliced(solid: Solid, linear: tuple[Vec3, ...], height: float) -> tuple[Array, Array]:
    points, topology = solid.vertices @ np.transpose(linear), solid.topology
    edges = np.stack((topology.corners, topology.ends), axis=1)[np.abs(solid.bends) > _SHARP]
    # A leaning edge is cut a little way off its foot.
    upright = edges[np.abs(points[edges[:, 0], :2] - points[edges[:, 1], :2]).max(axis=1) < COINCIDENT]
    heights = points[:, 2] - height
    return slices.rim(points, solid.triangles, heights)[0][..., :2], slices.cut_edges(points, upright, heights)[1][
        :, 0, :2
    ]


def line_marks(view: View, plane: Workplane, point: Vec2, corners: Array) -> list[Mark]:
    """From the point to the nearest corner that it is in line with, along each axis."""
    gaps, lines = np.abs(corners - point), []
    for axis in range(2):
        if (in_line := np.flatnonzero((gaps[:, axis] < COINCIDENT) & (gaps[:, 1 - axis] > COINCIDENT))).size:
            lines.append(((*point, 0), (*corners[in_line[gaps[in_line, 1 - axis].argmin()]], 0)))
    return [Segments(plane.relative(view, np.array(lines)), Tone.SNAP, 1.5, dashed=True)] if lines else []


@dataclass(frozen=True, eq=False)
class FirstPoint:
    """Where a drawing starts, and what that is measured from."""

    guides: Guides
    point: Vec2
    clearances: list[Clearance]

    def marks(self, view: View, readout: Callable[[float], str], typing: int | None = None) -> list[Mark]:
        plane = self.guides.plane
        marks = line_marks(view, plane, self.point, self.guides.corners)
        lines = np.array([((*self.point, 0), (*self.point, 0))] * len(self.clearances), float).reshape(-1, 2, 3)
        for line, clearance in zip(lines, self.clearances, strict=True):
            line[0, clearance.axis] = clearance.place
        lines = plane.relative(view, lines)
        pixels, _ = view.project(lines)
        for index, clearance in enumerate(self.clearances):
            if (length := abs(clearance.of(self.point))) > COINCIDENT or index == typing:
                # Where the two are short, each text gives way to the other.
                away = pixels[index - 1, 1] - pixels[index - 1, 0]
                marks += dimension(view, lines[index], readout(length), away, typing=index == typing, gap=0)
        return marks
