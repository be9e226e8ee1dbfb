"""A wall with many separate openings, beside a Boolean modifier with the same cutters."""

from collections.abc import Iterator
from functools import partial

import bpy
from setout import api
from setout.model.commands import Add
from setout.model.frames import Frame
from setout.model.solids import Block, Box, Opening
from setout.scene.edit import commands

from . import scenes
from .timing import Row, median, side_by_side

_TURNS = 5


def offsets(count: int) -> list[tuple[float, float]]:
    return [(1 + 2 * (i % 20), 0.5 + 1.25 * (i // 20)) for i in range(count)]


def wall_with(count: int, length: float = 41) -> bpy.types.Object:
    openings = [Opening("-Y", (1, 1), offset, id=id) for id, offset in enumerate(offsets(count), 1)]
    return commands.apply([(None, Add("Wall", Block(Box((length, 0.3, 13)), openings), Frame()))])[0]


def resize(wall: bpy.types.Object, turn: int) -> None:
    api.resize(wall, (42 + turn / 10, 0.3, 13), follow=True)
    bpy.context.view_layer.update()


def with_modifier(count: int) -> bpy.types.Object:
    """A plain wall, and a collection of cutters."""
    scenes.add_plain_cubes([(1, 1, 1)] * count, [(u - 20, 0, v - 6) for u, v in offsets(count)])
    cutters = bpy.data.collections.new("Cutters")
    for obj in [obj for obj in bpy.data.objects if obj.name.startswith("Cube")]:
        cutters.objects.link(obj)
    bpy.ops.mesh.primitive_cube_add(size=1, scale=(41, 0.3, 13))
    modifier = bpy.context.object.modifiers.new("Openings", "BOOLEAN")
    modifier.operand_type, modifier.collection, modifier.solver = "COLLECTION", cutters, "EXACT"
    return bpy.context.object


def resize_plain(wall: bpy.types.Object, turn: int) -> None:
    for vertex in wall.data.vertices:
        vertex.co.x = (21 + turn / 20) * (1 if vertex.co.x > 0 else -1)
    bpy.context.view_layer.update()


def rows() -> Iterator[Row]:
    scenes.clear()
    wall, small, plain = wall_with(200), wall_with(20), with_modifier(200)
    ours, theirs = side_by_side(partial(resize, wall), partial(resize_plain, plain), _TURNS)
    yield Row("Resizing a wall, against a Boolean modifier", "200 openings", ours, theirs, 1.0)
    timed = side_by_side(lambda turn: resize(wall, turn + 10), partial(resize, small), _TURNS)
    yield Row("The same, against 20 openings", "200 openings", *timed, 12.0)

    walls = [wall, wall_with(200, 43), wall_with(200, 44)]
    returning = median(lambda turn: api.volume(walls[turn % 3]), 9)
    yield Row("Returning to one of three such walls, against a resize", "200 openings", returning, ours, None)
