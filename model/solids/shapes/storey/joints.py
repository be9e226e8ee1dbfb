"""How walls join: which share an end, and which wall each other end reaches."""

import cmath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ....errors import Reason, SetoutError
from ....geometry.arrays import overlapping_boxes
from ....geometry.tolerances import NEGLIGIBLE, SQUARE, UNSEEN
from ..flat.footprints import Footprints, Strip
from ..flat.noding import boxes_of, same_places
from ..flat.polygons import bounds_of, clipped, rectangle

# Walls whose angle has a smaller sine run alongside each other: one's end would have far to go to reach the other.
GLANCING = 0.25
# Ends within this share of the reach are one corner.
_SHARED = 0.2
_MOST_NEIGHBOURS, _AT_ONCE = 200_000, 250


def neighbours_of(strips: Sequence[Strip], reach: float) -> list[list[int]]:
    """For each wall, the others that may come within reach of it."""
    starts, ends, _, _, halves = np.array(strips).T
    low, high = boxes_of(starts, ends, 1.5 * halves.real[:, None] + reach)
    found: list[list[int]] = [[] for _ in strips]
    count = 0
    for first in range(0, len(strips), _AT_ONCE):
        i, j = overlapping_boxes(low[first : first + _AT_ONCE], high[first : first + _AT_ONCE], low, high)
        pairs = np.unique((i + first) * len(strips) + j)
        if (count := count + len(pairs)) > _MOST_NEIGHBOURS:
            raise SetoutError(Reason.OVER_LIMIT, "Too many of the walls cross or lie on each other for one storey")
        for own, other in zip(*(each.tolist() for each in np.divmod(pairs, len(strips))), strict=True):
            if own != other:
                found[own].append(other)
    return found


class Joints:
    """Ends are numbered as in `Footprints`."""

    def __init__(self, strips: Sequence[Strip], reach: float) -> None:
        self.strips, self.reach = strips, reach * (1 + SQUARE)
        self.neighbours = neighbours_of(strips, reach)
        corners = same_places(np.array([strip[:2] for strip in strips]).ravel(), _SHARED * reach).tolist()
        at_corner = defaultdict(list)
        for end, corner in enumerate(corners):
            at_corner[corner].append(end)
        # For each end, all those at its corner, itself included.
        self.mates = [at_corner[corner] for corner in corners]
        mitred, square = [], set[int]()
        for ends in at_corner.values():
            if pair := self._outermost(ends):
                mitred.append(pair if strips[pair[0] // 2].rank >= strips[pair[1] // 2].rank else pair[::-1])
            square.update(pair or (ends if len(ends) > 2 else ()))
        self.footprints = Footprints(strips, mitred)
        # For each end, the walls that it ends on or at.
        self.hosts = [list(self._hosts(end)) for end in range(len(corners))]
        for end, hosts in enumerate(self.hosts):
            if end in square:
                self._bridge_from_corner(end, hosts)
            elif hosts:
                self._reach(end, hosts)

    def _outermost(self, ends: list[int]) -> tuple[int, int] | None:
        """The two at a corner with half a turn or more between them, which make its outside."""
        if len(ends) < 3:
            return (ends[0], ends[1]) if len(ends) == 2 and ends[0] // 2 != ends[1] // 2 else None
        angles = sorted((cmath.phase(self.strips[end // 2].way * (1 if end % 2 else -1)), end) for end in ends)
        angles.insert(0, (angles[-1][0] - cmath.tau, angles[-1][1]))
        gap, one, other = max((b[0] - a[0], a[1], b[1]) for a, b in pairwise(angles))
        return (one, other) if gap > cmath.pi - SQUARE and one // 2 != other // 2 else None

    def _hosts(self, end: int) -> Iterator[int]:
        place, out, half = self.footprints.tip(end)
        mates = [mate // 2 for mate in self.mates[end]]
        for wall in self.neighbours[end // 2]:
            if (
                wall in mates
                or (gap := self.strips[wall].gap_to(place)) <= self.reach
                or (gap <= self.reach + half and self._near(place, out * half * 1j, wall, self.reach))
            ):
                yield wall

    def _near(self, place: complex, side: complex, wall: int, margin: float) -> bool:
        strip = self.strips[wall]
        cap = [strip.local(place - side), strip.local(place + side)]
        return bool(
            clipped(cap, complex(-margin, -strip.half - margin), complex(strip.length + margin, strip.half + margin))
        )

    def _reach(self, end: int, hosts: list[int]) -> None:
        """An end goes on to the middle of a wall that it meets, and round a corner to the far face."""
        place, out, half = self.footprints.tip(end)
        wanted: dict[int, list[float]] = {-1: [], 1: []}
        for wall in hosts:
            host = self.strips[wall]
            way, own = out * host.way.conjugate(), host.local(place)
            if abs(way.imag) < GLANCING:
                self._bridge(end, wall)
                continue
            depth = host.half / abs(way.imag)
            if own.imag / way.imag > depth + UNSEEN:  # It has come out on the other side.
                continue
            runs = {side: -(own + way * half * side * 1j).imag / way.imag for side in wanted}
            hits = [(own + way * complex(run, half * side)).real for side, run in runs.items()]
            passed = [
                at for at, is_past in enumerate((min(hits) < -UNSEEN, max(hits) > host.length + UNSEEN)) if is_past
            ]
            is_corner = any(len(self.mates[2 * wall + at]) == 1 for at in passed)
            for side, run in runs.items():
                wanted[side].append(run + depth if is_corner else min(max(run, 0.0), run + depth))
        shortest = -self.strips[end // 2].length / 3
        for side, found in wanted.items():
            self.footprints.overhangs[end][side] = max([*found, shortest]) if found else 0.0

    def _bridge_from_corner(self, end: int, hosts: list[int]) -> None:
        if len(hosts) >= len(mates := self.mates[end]):
            # Round a curve of short walls, the next but one is within reach too.
            linked = {each // 2 for mate in mates for each in self.mates[mate ^ 1]}
            for wall in hosts:
                if wall not in linked:
                    self._bridge(end, wall)

    def _bridge(self, end: int, wall: int) -> None:
        """Fills the gap to a wall that lies ahead or alongside."""
        place, out, half = self.footprints.tip(end)
        if self._near(place, out * half * 1j, wall, NEGLIGIBLE):
            return
        body, reach = [(point - place) * out.conjugate() for point in self.strips[wall].body], 1.1 * self.reach
        narrow = half * (1 - SQUARE)
        if ahead := clipped(body, complex(0, -narrow), complex(reach, narrow)):
            # All the way to its near side, which may be askew.
            near = [point.real for point in ahead if point.real < reach - NEGLIGIBLE]
            patch = rectangle(complex(0, -half), complex(max(near, default=reach), half))
        elif beside := clipped(body, complex(-reach, -half - reach), complex(reach, half + reach)):
            patch = beside + rectangle(complex(min(bounds_of(beside)[0].real, 0), -half), complex(0, half))
        else:
            return
        self.footprints.patch(end // 2, [place + point * out for point in patch])
