"""What the lines of a plan's door and window layers say about a gap in a wall."""

from collections.abc import Iterable, Mapping
from itertools import product
from typing import NamedTuple

from ...solids.shapes.flat.polygons import nearest_on
from .bands import Nearby


class Symbol(NamedTuple):
    kind: str
    hinge: str = "START"
    # Empty if no arc shows it.
    swing: str = ""


class Symbols:
    def __init__(self, by_kind: Mapping[str, Iterable[list[complex]]]) -> None:
        self._nearby: Nearby[tuple[complex, complex, str]] = Nearby()
        self.has_doors = self.has_any = False
        for kind, lines in by_kind.items():
            for start, end in lines:
                self._nearby.add((start, end, kind), start, end, 0)
                self.has_doors, self.has_any = self.has_doors or kind == "DOOR", True

    def between(self, start: complex, end: complex, half: float) -> Symbol | None:
        """A door has a swing from one jamb or from both. A window has lines from jamb to jamb."""
        if not self.has_any or (width := abs(end - start)) == 0:
            return None
        way = (end - start) / width
        swings = []
        for leaves, hinge, side in product((1, 2), (0, 1), (1, -1)):
            pivot, radius = (start, end)[hinge] + way * 1j * side * half, width / leaves
            turns = (1j ** (side * (2 - share if hinge else share)) for share in (0.15, 0.4, 0.6, 0.85))
            misses = [self._nearest(pivot + way * radius * turn, 0.2)[0] / radius for turn in turns]
            if max(misses) < 0.15 and radius < 1.6 * leaves + 1:
                swings.append((sum(misses), Symbol("DOOR", ("START", "END")[hinge], "LEFT" if side > 0 else "RIGHT")))
        if swings:
            return min(swings)[1]
        panes = [self._nearest(start + (end - start) * share, half + 0.05) for share in (0.1, 0.3, 0.5, 0.7, 0.9)]
        return Symbol(panes[2][1]) if max(panes)[0] <= half + 0.05 else None

    def _nearest(self, point: complex, within: float) -> tuple[float, str]:
        near = self._nearby.along(point, point, within)
        return min(((abs(point - nearest_on(point, a, b)), kind) for a, b, kind in near), default=(float("inf"), ""))
