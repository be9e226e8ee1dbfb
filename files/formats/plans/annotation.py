"""Names, areas, dimensions and the title. Sizes of text and gaps are millimetres on paper."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from itertools import count, product

import numpy as np

from ....model.geometry.tolerances import NOTICEABLE
from ....model.level.tracing.lines import main_direction
from ....model.solids.shapes.flat.polygons import area_of, bounds_of, point_within
from ....model.vectors import Array
from . import layout, regions
from .bodies import Room
from .drawing import DIMENSION, FLOOR, NOTE, ROOM, Dimension, Drawing, Layer, Text, one_line, width_of

_NAME_SIZES, _FIGURE_SIZES = (3.2, 2.6, 2.0), (2.5, 2.0)
_LINE = 1.25
# From a wall to a dimension line inside a room, and to one outside the building.
_INSIDE, _OUTSIDE = 5.0, 10.0
_STEPS = 21
# Along a dimension line from its middle, in lengths of it.
_SHIFTS = np.array(sorted(range(-6, 7), key=abs)) / 14
_LONGEST_LINE = 40


class Annotator:
    def __init__(self, drawing: Drawing) -> None:
        self.drawing, self.mm = drawing, drawing.mm
        runs = [run for runs in drawing.strokes.values() for run in runs]
        self._layout = layout.Layout(runs + [ring + ring[:1] for ring in drawing.walls])
        # What the numbers of the rooms that are too small for their names stand for.
        self._key: list[str] = []

    def overall(self) -> None:
        """Along the walls, below and to the left of everything."""
        runs = self.drawing.walls or self.drawing.strokes[FLOOR]
        if not len(lines := regions.sides(runs, closed=bool(self.drawing.walls))):
            return
        along, points = main_direction(lines), lines.ravel()
        for way, side in ((along, -1), (along * 1j, 1)):
            seen, edge = points / way, ((self._layout.lines / way).imag * side).max()
            ends = (np.flatnonzero(np.abs(seen.real - at) < regions.HAIR) for at in (seen.real.min(), seen.real.max()))
            start, end = (complex(points[each[(seen[each].imag * side).argmax()]]) for each in ends)
            if (length := ((end - start) / way).real) > NOTICEABLE:
                middle = way * complex(((start + end) / way).real / 2, side * (edge + _OUTSIDE * self.mm))
                size, text = _NAME_SIZES[0] * self.mm, self.drawing.measures.length(length)
                label = Text(text, middle + way * 0.75j * size, size, way, DIMENSION)
                while not self._layout.is_free(np.array([label.at]), self._half([text], size), way)[0]:
                    middle, label = (
                        middle + way * side * 1j * size,
                        label._replace(at=label.at + way * side * 1j * size),
                    )
                self._add_dimension(Dimension(start, end, way, middle, label))

    def rooms(self, rooms: Sequence[Room]) -> None:
        sides = [regions.sides(room.rings) for room in rooms]
        ways = [main_direction(each) for each in sides]
        unnamed = [room for room, own, way in zip(rooms, sides, ways, strict=True) if not self._name(room, own, way)]
        for number, room in enumerate(unnamed, 1):
            self._key.append(f"{number}: {', '.join(filter(None, (one_line(room.name), self._area(room))))}")
            self.point_out(str(number), point_within(room.rings), ROOM)
        for own, way in zip(sides, ways, strict=True):
            self._clear(own, way)
            self._clear(own, way * 1j)

    def point_out(self, text: str, point: complex, layer: Layer, gap: float = 0.0) -> None:
        """A label as near to a point as there is room, with a line to it if that is far."""
        size, turns = _FIGURE_SIZES[1] * self.mm, 1j ** (np.arange(16) / 4 + 1)
        half = self._half([text], size)
        for ring in count():
            radii = gap * self.mm + size * np.linspace(4**ring - 1, 4 ** (ring + 1) - 1, 12)
            places = (point + np.outer(radii, turns)).ravel()
            if len(places := places[self._layout.is_free(places, half, 1)]):
                crossed = self._layout.crossings(places, half, 1)
                if not crossed.min() or ring:
                    break
        at = complex(places[crossed.argmin()])
        away = max(abs((point - at).real) / half.real, abs((point - at).imag) / half.imag)
        leader = (
            [[point, at + (point - at) / away]]
            if away > 1 and abs(point - at) > (gap + 2) * self.mm * bool(gap)
            else []
        )
        self.drawing.strokes[ROOM] += leader
        self._add([Text(text, at, size, 1, layer)])

    def title(self, cut: float) -> None:
        """Under the plan: its name, a scale bar, and the key."""
        drawing, mm = self.drawing, self.mm
        at = drawing.bounds[0] - 10j * mm
        about = f"1:{drawing.scale:g}. Cut at {drawing.measures.length(cut)}. Dimensions in {drawing.measures.title}"
        at = self._paragraph(textwrap.wrap(one_line(drawing.title), 2 * _LONGEST_LINE), at, 5.0)
        at = self._paragraph([about], at, _FIGURE_SIZES[0]) - 3j * mm
        unit, symbol = (0.3048, "ft") if drawing.measures.is_imperial else (1.0, "m")
        power = 10 ** math.floor(math.log10(25 * mm / unit))
        step = max(each * power for each in (1, 2, 5) if each * power <= 25.001 * mm / unit)
        marks = [at + index * step * unit for index in range(6)]
        drawing.strokes[NOTE] += [[marks[0], marks[-1]], *([mark, mark + 1.5j * mm] for mark in marks)]
        for index, text in ((0, "0"), (1, f"{step:g}"), (5, f"{5 * step:g} {symbol}")):
            self._add([Text(text, marks[index] - 2.2j * mm, _FIGURE_SIZES[0] * mm, 1, NOTE)])
        self._paragraph(
            [line for each in self._key for line in textwrap.wrap(each, 80)], at - 8j * mm, _FIGURE_SIZES[0]
        )

    def _paragraph(self, lines: Sequence[str], at: complex, millimetres: float) -> complex:
        size = millimetres * self.mm
        for line in lines:
            self._add([Text(line, at + width_of(line) * size / 2, size, 1, NOTE, is_flush_left=True)])
            at -= 1.5j * size
        return at

    def _area(self, room: Room) -> str:
        return self.drawing.measures.area(abs(sum(map(area_of, room.rings))))

    def _half(self, lines: Sequence[str], size: float) -> complex:
        return complex(max(map(width_of, lines)) + 0.3, _LINE * len(lines) + 0.1) * size / 2

    def _name(self, room: Room, sides: Array, along: complex) -> bool:
        """As large as fits between the lines in it. Failing that, over as few as can be."""
        low, high = bounds_of(point / along for point in room.rings[0])
        shares = (np.arange(_STEPS) + 0.5) / _STEPS
        grid = low + np.add.outer(shares * (high - low).real, 1j * shares * (high - low).imag).ravel()
        places = np.append(grid * along, point_within(room.rings))
        places = places[layout.are_within(sides, places)]
        if not len(places):
            return False
        places = places[np.argsort(np.abs(places - places.mean()).round(6), kind="stable")]
        name, near, best = one_line(room.name), self._layout.around(sides.ravel()), None
        widths = (_LONGEST_LINE, max([len(name) // 2 + 2, *map(len, name.split())]))
        forms = list(dict.fromkeys((*textwrap.wrap(name, width), self._area(room)) for width in widths))
        ways = dict.fromkeys((1 + 0j, layout.readable(along), layout.readable(along * 1j)))
        for way, millimetres, lines in product(ways, _NAME_SIZES, forms):
            half = self._half(lines, size := millimetres * self.mm)
            fitting = places[(layout.crossings(sides, places, half, way) == 0) & near.is_free(places, half, way)]
            if len(fitting):
                crossed = near.crossings(fitting, half, way)
                if best is None or crossed.min() < best[0]:
                    best = crossed.min(), complex(fitting[crossed.argmin()]), way, size, lines
                if not best[0]:
                    break
        if best:
            _, at, way, size, lines = best
            rows = (at + way * 1j * size * _LINE * ((len(lines) - 1) / 2 - row) for row in range(len(lines)))
            self._add([Text(line, row, size, way, ROOM) for line, row in zip(lines, rows, strict=True)])
        return best is not None

    def _clear(self, sides: Array, way: complex) -> None:
        """The room's longest span, where it is least in the way."""
        way, near = layout.readable(way), self._layout.around(sides.ravel())
        labels, best = regions.sides(near.labels.tolist()), None
        for shortness, low, high, level in sorted(self._spans(sides / way), key=lambda each: each[0]):
            if best and (shortness > best[0][0] or not any(best[0][1:])):
                break
            middle = way * complex((low + high) / 2, level)
            line = np.array([middle]), complex((high - low) / 2 - self.mm, 0.2 * self.mm), way
            if high - low < 3 * self.mm or layout.crossings(labels, *line)[0]:
                continue
            # The room's other dimension has to be crossed.
            crossed = min(max(int(near.crossings(*line)[0]) - 1, 0), 8)
            for covered, smallness, label in self._figures(near, sides, middle, way, high - low):
                if best is None or (shortness, covered, smallness + crossed) < best[0]:
                    ends = way * complex(low, level), way * complex(high, level)
                    best = (shortness, covered, smallness + crossed), Dimension(*ends, way, middle, label)
        if best:
            self._add_dimension(best[1])

    def _figures(
        self, near: layout.Layout, sides: Array, middle: complex, way: complex, length: float
    ) -> Iterator[tuple[int, int, Text]]:
        """Beside a dimension line, the best place for each size: how many lines it covers, and which size it is."""
        text = self.drawing.measures.length(length)
        for smallness, millimetres in enumerate(_FIGURE_SIZES):
            half = self._half([text], size := millimetres * self.mm)
            places = middle + way * np.add.outer(np.array((0.75j, -0.75j)) * size, _SHIFTS * length).ravel()
            places = places[(layout.crossings(sides, places, half, way) == 0) & layout.are_within(sides, places)]
            if len(places := places[near.is_free(places, half, way)]):
                crossed = near.crossings(places, half, way)
                yield crossed.min(), smallness, Text(text, complex(places[crossed.argmin()]), size, way, DIMENSION)
                if not crossed.min():
                    return

    def _spans(self, sides: Array) -> Iterator[tuple[float, float, float, float]]:
        """Lines across a room, those near its edges first. One between parallel walls counts as longer."""
        low, high = sides.imag.min(), sides.imag.max()
        inset = min(_INSIDE * self.mm, (high - low) / 4)
        inward = np.append(np.linspace(inset, (high - low) / 2, 8), inset * np.array((0.7, 0.3)))
        for level in np.column_stack((high - inward, low + inward)).ravel().tolist():
            a, b = sides[(sides[:, 0].imag > level) != (sides[:, 1].imag > level)].T
            slants = (b - a).real / (b - a).imag
            hits = sorted(zip((a.real + (level - a.imag) * slants).tolist(), np.abs(slants).tolist(), strict=True))
            for (start, first), (end, last) in zip(hits[::2], hits[1::2], strict=True):
                yield -round((end - start) * (0.6 if max(first, last) > 0.02 else 1), 2), start, end, level

    def _add(self, texts: list[Text]) -> None:
        self.drawing.texts += texts
        self._layout.add(texts)

    def _add_dimension(self, dimension: Dimension) -> None:
        self.drawing.dimensions.append(dimension)
        self._layout.add([dimension.label], [dimension.line])
