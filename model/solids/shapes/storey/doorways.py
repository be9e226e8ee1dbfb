"""Where doors and windows lie in plan: what they go through, and what stands in their way."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ....errors import Reason, SetoutError
from ....geometry.arrays import overlapping_boxes
from ....geometry.tolerances import PARALLEL, UNSEEN
from ... import limits
from ..flat.footprints import Strip
from ..flat.noding import boxes_of
from ..flat.polygons import across, bounds_of, clipped
from .parts import PlanWall, WallOpening

# An opening goes on through walls that are within this sine of its own, as round a curve.
_ALONGSIDE = 0.5


class Doorway(NamedTuple):
    """One opening of a row."""

    opening: WallOpening
    copy: int
    strip: Strip
    # Its rectangle, in its wall's frame.
    low: complex
    high: complex
    walls: tuple[PlanWall, ...]
    # Whether the wall is equally thick all across it.
    is_even: bool
    # How much of its width each other wall takes. Under None, how much is past the end of its own.
    obstacles: dict[PlanWall | None, float]

    @property
    def stem(self) -> str:
        """What the names of its faces start with."""
        return f"{self.opening.kind.lower()}{self.opening.id}" + (f".{self.copy + 1}" if self.copy else "")

    @property
    def middle(self) -> complex:
        return self.strip.placed((self.low + self.high) / 2)


def doorways_of(walls: Mapping[int, PlanWall], openings: Sequence[WallOpening], reach: float) -> list[Doorway]:
    if not openings:
        return []
    listed = list(walls.values())
    places = [(each, copy, walls[each.wall].strip, at) for each in openings for copy, at in enumerate(each.middles)]
    rows = np.array([wall[1:6] for wall in listed])
    jambs = np.array([[strip.placed(at + side * each.width / 2) for side in (-1, 1)] for each, _, strip, at in places])
    margins = np.concatenate((rows[:, 4] + reach, [3 * strip.half + reach for _, _, strip, _ in places]))
    starts, ends = (np.concatenate((rows[:, 2 * at] + 1j * rows[:, 2 * at + 1], jambs[:, at])) for at in (0, 1))
    low, high = boxes_of(starts, ends, margins[:, None])
    count = len(listed)
    near: list[dict[PlanWall, None]] = [{} for _ in places]
    for place, wall in np.column_stack(
        overlapping_boxes(low[count:], high[count:], low[:count], high[:count])
    ).tolist():
        near[place][listed[wall]] = None
    return [_doorway(*place, sorted(others), reach) for place, others in zip(places, near, strict=True)]


def _doorway(opening: WallOpening, copy: int, strip: Strip, at: float, near: list[PlanWall], reach: float) -> Doorway:
    left, right = at - opening.width / 2, at + opening.width / 2
    first, last = left + UNSEEN, right - UNSEEN
    bodies = {wall: [strip.local(point) for point in wall.strip.body] for wall in near}
    slants = {wall: abs(across(wall.strip.way, strip.way)) for wall in near}
    spanned = {
        wall: bounds_of(part)
        for wall in near
        if slants[wall] < _ALONGSIDE
        and (part := clipped(bodies[wall], complex(first, -limits.MAX_SIZE), complex(last, limits.MAX_SIZE)))
    }
    back, front, through = -strip.half, strip.half, []
    for wall, (low, high) in sorted(spanned.items(), key=lambda item: abs((item[1][0] + item[1][1]).imag)):
        if low.imag <= front + reach and high.imag >= back - reach:
            back, front = min(back, low.imag), max(front, high.imag)
            through.append(wall)
    is_even = all(slants[wall] < PARALLEL and abs(wall.thickness - (front - back)) < UNSEEN for wall in through)
    if any(slants[wall] >= PARALLEL for wall in through):
        # Or a skin would be left at the outside of a mitre.
        back, front = back - reach / 5, front + reach / 5
    start = min((spanned[wall][0].real for wall in through), default=right)
    end = max((spanned[wall][1].real for wall in through), default=left)
    obstacles: dict[PlanWall | None, float] = {}
    for wall in near:
        is_across = slants[wall] >= _ALONGSIDE and (wall.height is None or wall.height > opening.sill)
        if is_across and (part := clipped(bodies[wall], complex(first, back - reach), complex(last, front + reach))):
            # An oblique wall is in the way where it meets this one, and not where it only passes in front.
            low, high = bounds_of(clipped(part, complex(first, back), complex(last, front)) or part)
            obstacles[wall] = high.real - low.real
    obstacles[None] = max(start - first, last - end, 0.0)
    return Doorway(opening, copy, strip, complex(left, back), complex(right, front), tuple(through), is_even, obstacles)


def check_clear(doorways: Sequence[Doorway], before: Sequence[Doorway]) -> None:
    """Refuses what is more in the way of an opening than it was before."""
    was = {(each.opening.id, each.copy): sum(each.obstacles.values()) for each in before}
    for doorway in doorways:
        title = doorway.opening.title
        if sum(doorway.obstacles.values()) > was.get((doorway.opening.id, doorway.copy), 0.0) + limits.NEAR_MISS:
            wall = max(doorway.obstacles, key=lambda each: doorway.obstacles[each] * (1 if each else 0.5))
            if wall is None:
                raise SetoutError(Reason.OFF_FACE, f"{title.capitalize()} would reach past the end of its wall")
            raise SetoutError(Reason.TOO_LARGE, f"{wall.title.capitalize()} and {title} would be in each other's way")
