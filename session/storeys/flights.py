"""A storey's stairs in a view, and where their path keeps them flush with a wall."""

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

import numpy as np

from ...model.errors import SetoutError
from ...model.level.members import Member
from ...model.solids import Storey, limits
from ...model.solids.shapes.flat.polygons import Outline, sides_of
from ...model.solids.shapes.storey import stairways
from ...model.solids.shapes.storey.climbs import Climb, Leg, outlines_of
from ...model.vectors import Array
from ..marks import Fill, Line, Mark, Segments, Tone
from ..view import View
from .parts import seen

# A gap to a wall of less than this share of their width is not meant.
_GAP = 0.2
# Nor is one to the stairs below of less than this.
_OVER = 0.3


def beside_walls(storey: Storey, point: complex, width: float) -> complex:
    """Half their width from the face of each wall that it is about so near to, or nearer."""
    for strip in sorted(storey.plan.strips, key=lambda each: each.gap_to(point))[:4]:
        own, wanted = strip.local(point), strip.half + width / 2
        if 0 <= own.real <= strip.length and abs(own.imag) < wanted + _GAP * width:
            point = strip.placed(complex(own.real, math.copysign(wanted, own.imag)))
    return complex(limits.tidy(point.real), limits.tidy(point.imag))


def over_stairs(points: Sequence[complex], point: complex, width: float) -> complex | None:
    """The point of the stairs below that it is about over. The floor hides their foot, so it cannot be aimed at."""
    near = [each for each in points if abs(each - point) <= _OVER * width]
    return min(near, key=lambda each: abs(each - point), default=None)


def path_points(view: View, subject: Member, climb: Climb) -> Array:
    return seen(view, subject, climb.stairway.path, climb.levels)


def step_marks(view: View, subject: Member, climb: Climb, tone: Tone) -> list[Mark]:
    """The nosings, the sides, and an arrow that points up them. A section would leave only the first few steps."""
    treads, legs = stairways.treads_of(climb), climb.legs
    nosings = seen(view, subject, [each[:2] for each in treads], [[each[2]] for each in treads])
    levels = [climb.levels[at + high] for at in range(len(legs)) for high in (0, 0, 1, 1)]
    left, right = (
        seen(view, subject, [point for leg in legs for point in _edge(leg, side)], levels) for side in (1, -1)
    )
    head = legs[-1].strip
    barbs = [head.placed(complex(head.length - head.half / 2, side * head.half / 3)) for side in (1, -1)]
    return [
        Segments(nosings, tone, 1.0),
        Line(np.concatenate((left, right[::-1])), tone, 1.5, closed=True),
        Line(path_points(view, subject, climb), tone, 1.5),
        Line(seen(view, subject, [barbs[0], head.end, barbs[1]], climb.head), tone, 1.5),
    ]


def _edge(leg: Leg, side: int) -> Outline:
    return [leg.corner(0, side), leg.at(leg.first, side), leg.at(leg.last, side), leg.corner(1, side)]


def path_marks(view: View, subject: Member, path: Sequence[complex], width: float) -> list[Mark]:
    distinct = [point for at, point in enumerate(path) if not at or abs(point - path[at - 1]) >= limits.MIN_SIZE]
    with suppress(SetoutError):
        if len(distinct) > 1:
            rings = outlines_of(distinct, width)
            fans = seen(view, subject, [(ring[0], a, b) for ring in rings for a, b in pairwise(ring[1:])], 0.0)
            sides = seen(view, subject, [side for ring in rings for side in sides_of(ring)], 0.0)
            return [Fill(fans, Tone.BOX, 0.3), Segments(sides, Tone.BOX)]
    return []
