"""Loading a DXF against ezdxf's own read, and how Walls from Lines grows with the number of lines."""

import random
import tempfile
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import ezdxf
from setout import api

from . import scenes
from .timing import Row, side_by_side


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        small, large, furnished = (Path(folder, f"{name}.dxf") for name in ("small", "large", "furnished"))
        few, many = _write(small, 8, 10), _write(large, 30, 26)
        _write(furnished, 20, 40, furnished=True)
        scenes.clear()
        for path, kind in ((large, "lines"), (furnished, "polylines, arcs and blocks too")):
            size = f"{len(ezdxf.readfile(path).modelspace()):,} entities"
            times = side_by_side(lambda _, path=path: api.load(path), lambda _, path=path: ezdxf.readfile(path), 5)
            yield Row(f"Loading a .dxf of {kind}", size, *times, 2.0)
        scenes.clear()
        lines = [api.load(path).objects for path in (large, small)]
        # Another height each time, and moved lines, so that nothing is remembered from the turn before.
        times = side_by_side(*(lambda turn, each=each: _walls(each, turn) for each in lines), 3)
        yield Row("Walls from Lines, against a tenth of the lines", f"{many:,} and {few:,} lines", *times, 12.0)


def _walls(objects: list, turn: int) -> None:
    for obj in objects:
        api.move(obj, (0.013, 0, 0))
    api.walls_from_lines(objects, height=2.6 + turn / 100)


def _write(path: Path, columns: int, rows: int, *, furnished: bool = False) -> int:
    """Rooms of 4 by 3 m, each drawn by its faces, with a door to the next. Returns the number of lines."""
    document, chance, count = ezdxf.new(units=6), random.Random(1), 0
    space = document.modelspace()
    document.blocks.new("Chair").add_lwpolyline(
        [(0, 0, 0), (0.4, 0, 0), (0.4, 0.4, 0.5), (0, 0.4, 0)], "xyb", close=True
    )
    runs = [[(-0.2, -0.2), (4.2 * columns, -0.2), (4.2 * columns, 3.2 * rows), (-0.2, 3.2 * rows), (-0.2, -0.2)]]
    for row in range(rows):
        y = 3.2 * row
        doors = [None, *(y + chance.uniform(0.3, 1.8) for _ in range(columns - 1)), None]
        for column in range(columns):
            x, (left, right) = 4.2 * column, doors[column : column + 2]
            runs += [[(x, y), (x + 4, y)], [(x, y + 3), (x + 4, y + 3)]]
            for at, door in ((x, left), (x + 4, right)):
                spans = [(y, y + 3)] if door is None else [(y, door), (door + 0.9, y + 3)]
                runs += [[(at, low), (at, high)] for low, high in spans]
            if right is not None:
                runs += [[(x + 4, at), (x + 4.2, at)] for at in (right, right + 0.9)]
            if furnished:
                space.add_arc((x + 4, right or y), 0.9, 90, 180, dxfattribs={"layer": "A-DOOR"})
                space.add_lwpolyline([(x + 1, y + 1), (x + 2, y + 1), (x + 2, y + 2), (x + 1, y + 2)], close=True)
                for turn in range(4):
                    space.add_blockref("Chair", (x + 1.5, y + 1.5), dxfattribs={"rotation": 90 * turn})
    for run in runs:
        for start, end in pairwise(run):
            space.add_line(start, end, dxfattribs={"layer": "A-WALL"})
            count += 1
    document.saveas(path)
    return count
