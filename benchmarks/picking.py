"""Clicks, marquees and hovering, beside `scene.ray_cast`."""

import random
from collections.abc import Iterator

import bpy
from setout.host import live
from setout.model.vectors import Vec2
from setout.overlay import packet
from setout.session import display
from setout.session.inputs import Pointer
from setout.session.options import Tool
from setout.session.picking import Press
from setout.session.view import View

from . import scenes
from .timing import Row, Work, side_by_side

_TURNS = 200


def ray_cast(view: View, pixels: list[Vec2]) -> Work:
    scene, depsgraph = bpy.context.scene, bpy.context.evaluated_depsgraph_get()
    directions = [view.ray(pixel).direction.tolist() for pixel in pixels]
    return lambda turn: scene.ray_cast(depsgraph, view.eye, directions[turn])


def scattered(view: View, around: tuple[float, float, float], reach: float) -> list[Vec2]:
    chance, (x, y) = random.Random(2), scenes.pixel(view, around)
    return [(x + chance.uniform(-reach, reach), y + chance.uniform(-reach, reach)) for _ in range(_TURNS + 1)]


def click(view: View, pixels: list[Vec2]) -> tuple[float, float]:
    def pick(turn: int) -> object:
        press = Press(live.world, view, Pointer(pixels[turn]))
        return press.bone_head or press.body

    cast = ray_cast(view, pixels)
    for turn in range(len(pixels)):
        assert (pick(turn) is not None) == cast(turn)[0]  # type: ignore[index]
    return side_by_side(pick, cast, _TURNS)


def rows(count: int) -> Iterator[Row]:
    scenes.of_blocks(count)
    view, size, largest = scenes.view(), f"{count:,}", count >= 10_000
    pixels = scattered(view, (8, 8, 0), 250)
    yield Row("Click pick", size, *click(view, pixels), 0.5 if largest else None)

    touched = live.world.pick_index().touched
    timed = side_by_side(lambda turn: touched(view, (500, 300), (1100, 900)), ray_cast(view, pixels), 50)
    yield Row("Marquee", size, *timed, 1.0 if largest else None)

    near = scattered(view, (0, 0, 0), 70)

    def hover(turn: int) -> None:
        live.editor.hover(view, Pointer(near[turn]))
        packet.build(display.marks_in(live.state, None, view), view)

    live.editor.set_tool(Tool.SELECT)
    yield Row("Hover and overlay", size, *side_by_side(hover, ray_cast(view, near), _TURNS), 0.15 if largest else None)
    yield dense_mesh_row(count)


def dense_mesh_row(count: int) -> Row:
    """Adds a grid of a million triangles to the present scene."""
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=708, y_subdivisions=708, size=12, location=(0, 0, 3))
    view = scenes.view()
    return Row("Click pick, a million triangles", f"{count:,}", *click(view, scattered(view, (0, 0, 3), 100)), 2.0)
