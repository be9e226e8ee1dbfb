"""Writes the toolbar icons in ui/icons: each tool's sign over a small block, so that none looks like Blender's own.

Blender's icon files are a header, then triangles as bytes on a 255 by 255 square, then a colour for each corner.
"""

import math
from itertools import pairwise

from locations import ROOT

Point = tuple[float, float]
Triangle = tuple[tuple[Point, Point, Point], tuple[int, int, int]]

WHITE = (229, 229, 229)
BLOCK_SHADES = ((191, 224, 255), (128, 170, 214), (88, 126, 168))


def fan(points: list[Point], colour: tuple[int, int, int] = WHITE) -> list[Triangle]:
    return [((points[0], a, b), colour) for a, b in pairwise(points[1:])]


def polar(centre: Point, radius: float, degrees: float) -> Point:
    return (centre[0] + radius * math.cos(math.radians(degrees)), centre[1] + radius * math.sin(math.radians(degrees)))


def block(centre: Point, radius: float) -> list[Triangle]:
    sides = [[centre, *(polar(centre, radius, first + 60 * i) for i in range(3))] for first in (30, 150, 270)]
    return [triangle for side, shade in zip(sides, BLOCK_SHADES, strict=True) for triangle in fan(side, shade)]


def bar(start: Point, length: float, degrees: float, width: float = 12) -> list[Triangle]:
    ends = ((start, -90), (polar(start, length, degrees), -90), (polar(start, length, degrees), 90), (start, 90))
    return fan([polar(end, width / 2, degrees + side) for end, side in ends])


def head(base: Point, degrees: float) -> list[Triangle]:
    return fan([polar(base, 23, degrees - 90), polar(base, 34, degrees), polar(base, 23, degrees + 90)])


def select() -> list[Triangle]:
    pointer = fan([(166, 62), (134, 34), (134, 150), (216, 68)])
    return block((104, 148), 74) + pointer + bar((166, 70), 48, -67, 20)


def move() -> list[Triangle]:
    centre, triangles = (128, 108), []
    for degrees in (90, 210, 330):
        triangles += bar(polar(centre, 58, degrees), 32, degrees) + head(polar(centre, 88, degrees), degrees)
    return block(centre, 50) + triangles


def rotate() -> list[Triangle]:
    centre, triangles = (128, 128), []
    for a, b in pairwise(range(60, 361, 12)):
        triangles += fan([polar(centre, 82, a), polar(centre, 94, a), polar(centre, 94, b), polar(centre, 82, b)])
    return block(centre, 54) + triangles + head(polar(centre, 88, 0), 98)


def draw() -> list[Triangle]:
    pencil = bar((160, 70), 100, 45, 26) + fan([(166, 56), (146, 76), (130, 40)])
    return block((96, 154), 70) + pencil


def encoded(triangles: list[Triangle]) -> bytes:
    corners = bytes(round(value) for points, _ in triangles for point in points for value in point)
    return b"VCO\0\xff\xff\0\0" + corners + b"".join(bytes((*colour, 255)) * 3 for _, colour in triangles)


if __name__ == "__main__":
    for icon in (select, move, rotate, draw):
        (ROOT / "ui" / "icons" / f"{icon.__name__}.dat").write_bytes(encoded(icon()))
