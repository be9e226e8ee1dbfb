"""How bevelled edges end at one vertex, for a bevel one unit wide with the vertex at the origin.

Seen from outside, lines leave the vertex like spokes: one for an edge that stays sharp, and a rail on each side of
every strip of a bevelled edge. Between two spokes lies a sector, which is an old face or a strip. A corner says
where the spokes end, how each sector's outline runs between them, and which patches close what is left.
"""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ....geometry.tolerances import FOLDED, SQUARE
from ....vectors import Array, cross


class Spoke(NamedTuple):
    point: Array
    direction: Array
    normal: Array  # Of the sector that follows it, counter-clockwise.
    is_rail: bool
    starts_strip: bool


@dataclass
class Corner:
    points: list[Array] = field(default_factory=list)
    # For each sector, the points from where its own spoke ends to where the next one does.
    paths: list[list[int]] = field(default_factory=list)
    patches: list[list[int]] = field(default_factory=list)

    def index(self, point: Array) -> int:
        for index, known in enumerate(self.points):
            if math.dist(known, point) < SQUARE:
                return index
        return self.add(point)

    def add(self, point: Array) -> int:
        self.points.append(point)
        return len(self.points) - 1

    def welded(self, distance: float) -> "Corner":
        """With points that lie within the distance of each other joined at their mean."""
        points = np.array(self.points)
        first_near = (np.linalg.norm(points[:, None] - points, axis=2) <= distance).argmax(axis=1)
        groups = np.unique(first_near, return_inverse=True)[1]
        paths, patches = (
            [list(dict.fromkeys(groups[run].tolist())) for run in runs] for runs in (self.paths, self.patches)
        )
        means = [points[groups == group].mean(axis=0) for group in range(groups.max() + 1)]
        return Corner(means, paths, [patch for patch in patches if len(patch) == 3])


def arc_weights(left: Array, right: Array, segments: int) -> Array:
    """A circular arc between two faces, as shares of the unit step into the right face and into the left one."""
    angle = math.atan2(math.hypot(*cross(left, right)), float(left @ right))
    toward = np.sin(np.arange(segments + 1) / segments * angle) / math.sin(angle)
    sag = (1 - toward - toward[::-1]) / (2 * math.sin(angle / 2) ** 2)
    sag[[0, -1]] = 0
    return np.column_stack((toward[::-1] + sag, toward + sag))


def meeting(a: Spoke, b: Spoke) -> Array | None:
    across = cross(a.direction, b.direction)
    if across @ across < FOLDED**2:
        return None
    point: Array = a.point + a.direction * (cross(b.point - a.point, b.direction) @ across) / (across @ across)
    return point
