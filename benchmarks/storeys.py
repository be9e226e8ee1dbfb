"""Building a storey, dragging one of its walls, and editing one of a stack."""

import math
import tracemalloc
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import bpy
from setout import api
from setout.host import live
from setout.session.inputs import Pointer
from setout.session.options import Tool

from . import scenes
from .timing import Row, median, side_by_side

_WALLS, _STOREYS, _TURNS, _HEIGHT = 250, 20, 5, 2.6
Wall = tuple[float, float, float, float, float]


def office(count: int, turn: int = 0) -> list[Wall]:
    """Rows of rooms whose partitions make a T at each end. Each turn gives other walls, which no cache has."""
    across, depth, walls = round(math.sqrt(count / 2)), 4 + turn / 100, list[Wall]()
    for row in range(count):
        low, high = row * depth, (row + 1) * depth
        inner = [3.0 * column + 0.7 * (row % 2) for column in range(1, across)]
        walls += [(3.0 * a, low, 3.0 * b, low, 0.2) for a, b in pairwise(range(across + 1))]
        if len(walls) >= count:
            break
        walls += [(x, low, x, high, 0.1) for x in inner] + [(x, low, x, high, 0.3) for x in (0.0, 3.0 * across)]
    return walls[:count]


def build(count: int, turn: int) -> None:
    api.add_storey(office(count, turn), _HEIGHT)
    bpy.context.view_layer.update()


def _boxes(walls: list[Wall]) -> bpy.types.Object:
    """The first wall, with a modifier that unites the others with it."""
    sizes = [(abs(x2 - x1) + thick, abs(y2 - y1) + thick, _HEIGHT) for x1, y1, x2, y2, thick in walls]
    scenes.add_plain_cubes(sizes, [((x1 + x2) / 2, (y1 + y2) / 2, _HEIGHT / 2) for x1, y1, x2, y2, _ in walls])
    first, *rest = (obj for obj in bpy.data.objects if obj.name.startswith("Cube"))
    others = bpy.data.collections.new("Walls")
    for obj in rest:
        others.objects.link(obj)
    modifier = first.modifiers.new("Union", "BOOLEAN")
    modifier.operation, modifier.operand_type, modifier.collection, modifier.solver = (
        "UNION",
        "COLLECTION",
        others,
        "EXACT",
    )
    return first


def _unite(first: bpy.types.Object, _: int) -> None:
    first.update_tag(refresh={"DATA"})
    bpy.context.view_layer.update()


def _peak_megabytes(count: int) -> float:
    tracemalloc.start()
    build(count, 2 * _TURNS)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def _drag_update() -> float:
    """Of a partition, from above, as the mouse does it."""
    scenes.clear()
    storey = api.add_storey(office(_WALLS), _HEIGHT)
    api.edit_room(storey, (4, 2), ceiling=False)
    bpy.context.view_layer.update()
    live.world.select([storey.session_uid], storey.session_uid)
    live.editor.set_tool(Tool.SELECT)
    view = scenes.view(eye=(4.0, 1.0, 6.0), target=(5.0, 2.0, 0.0))

    def at(x: float) -> Pointer:
        return Pointer(scenes.pixel(view, (x, 2.0, 1.0)))

    live.editor.press(view, at(5.95))
    live.editor.release(at(5.95))
    live.editor.press(view, at(5.95))
    taken = median(lambda turn: live.editor.move(at(5.6 - turn / 20)), 4 * _TURNS)
    live.editor.release(at(5))
    assert api.shape(storey).walls != api.shape(api.add_storey(office(_WALLS))).walls
    return taken


def _flat(at: float) -> bpy.types.Object:
    storey = api.add_storey(office(30), at=(at, 0, 0))
    api.draw_stairs(storey, [(at + 0.6, 1), (at + 0.6, 3.3), (at + 1.7, 3.3), (at + 1.7, 1)])
    return storey


def _move(storey: bpy.types.Object, _: int) -> None:
    x = storey.location.x + api.shape(storey).walls[5].x1
    api.move_wall(storey, (x, 2), (0.01, 0))
    bpy.context.view_layer.update()


def _raise(storey: bpy.types.Object, turn: int) -> None:
    api.edit_shape(storey, height=_HEIGHT + (turn + 1) / 500 + storey.location.x / 1e6)
    bpy.context.view_layer.update()


def _stack_rows() -> Iterator[Row]:
    scenes.clear()
    lone, storeys = _flat(100), [_flat(0)]
    # So that neither finds the other's plan in a cache.
    api.move_wall(lone, (109, 2), (0.1, 0))
    while len(storeys) < _STOREYS:
        storeys.append(api.add_storey(on=storeys[-1]))
        api.draw_stairs(storeys[-1], api.stairs(storeys[0])[0].points)
    for work, edit in (("Moving a wall", _move), ("A change of height", _raise)):
        ours, theirs = side_by_side(partial(edit, storeys[_STOREYS // 2]), partial(edit, lone), 4 * _TURNS)
        yield Row(f"{work} in a stack with stairs, against a lone storey", f"{_STOREYS} storeys", ours, theirs, 1.5)


def rows() -> Iterator[Row]:
    scenes.clear()
    ours, theirs = side_by_side(partial(build, _WALLS), partial(_unite, _boxes(office(_WALLS))), _TURNS)
    yield Row("Building a storey, against an Exact Boolean of its walls", f"{_WALLS} walls", ours, theirs, 0.25)
    scenes.clear()
    large, small = side_by_side(partial(build, 10 * _WALLS), partial(build, _WALLS), _TURNS)
    yield Row(f"Building a storey, against {_WALLS} walls", f"{10 * _WALLS:,} walls", large, small, 12)
    peaks = _peak_megabytes(10 * _WALLS), _peak_megabytes(_WALLS)
    yield Row(f"Memory to build a storey, against {_WALLS} walls", f"{10 * _WALLS:,} walls", *peaks, 12, "MB")
    yield Row("An update while a wall is dragged, against a build", f"{_WALLS} walls", _drag_update(), small, 0.1)
    yield from _stack_rows()
