"""The scenes and the view that the rows share."""

import math
import random
from itertools import product

import bpy
import numpy as np
from setout import api
from setout.host import live
from setout.model.vectors import Vec2, Vec3, unit, vec3
from setout.session.view import View

_CORNERS = list(product((-0.5, 0.5), repeat=3))
_QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def layout(count: int) -> tuple[list[Vec3], list[Vec3]]:
    """Sizes and centres: a square grid that starts at the origin, and no two boxes alike."""
    chance, side = random.Random(1), math.ceil(math.sqrt(count))
    sizes = [vec3(chance.uniform(1.5, 2.5) for _ in range(3)) for _ in range(count)]
    return sizes, [(4.0 * (i % side), 4.0 * (i // side), 0.0) for i in range(count)]


def clear() -> None:
    bpy.ops.wm.read_homefile(use_empty=True)


def add_plain_cubes(sizes: list[Vec3], centres: list[Vec3]) -> None:
    for (width, depth, height), centre in zip(sizes, centres, strict=True):
        mesh = bpy.data.meshes.new("Cube")
        mesh.from_pydata([(x * width, y * depth, z * height) for x, y, z in _CORNERS], [], _QUADS)
        cube = bpy.data.objects.new("Cube", mesh)
        cube.location = centre
        bpy.context.scene.collection.objects.link(cube)


def of_blocks(count: int) -> None:
    """The first block is the primary."""
    clear()
    first = api.add_blocks(*layout(count))[0]
    bpy.context.view_layer.update()
    live.world.select([first.session_uid], first.session_uid)
    bpy.context.view_layer.update()


def view(eye: Vec3 = (-9.0, -12.0, 9.0), target: Vec3 = (0.0, 0.0, 0.0)) -> View:
    back = unit(np.subtract(eye, target))
    right = unit(np.cross((0, 0, 1), back))
    return View(
        eye, np.array((right, np.cross(back, right), back)), (1100, 1100), (800, 500), (1600, 1000), clip=(0.01, 1e4)
    )


def pixel(seen_by: View, point: Vec3) -> Vec2:
    x, y = seen_by.project(seen_by.relative(point))[0].tolist()
    return (x, y)
