"""Seeded chains of operations, for the tests and the benchmark."""

import math
import random
from typing import NamedTuple

from setout.model.errors import SetoutError
from setout.model.solids import (
    Bevel,
    Block,
    Box,
    Cylinder,
    Extrude,
    Hollow,
    Inset,
    Opening,
    Prism,
    Stairs,
    Wedge,
    add_feature,
    build,
)

FACE_TOOLS = ("EXTRUDE",) * 5 + ("INSET",) * 3 + ("BEVEL",) * 2
ALL_TOOLS = FACE_TOOLS * 2 + ("OPENING",) * 9 + ("HOLLOW",)
GRID = 0.25


class Step(NamedTuple):
    before: Block
    feature: object
    after: Block
    refusal: SetoutError | None


def random_shape(rng, seed, every_kind):
    """Even seeds are boxes on a grid, where faces often land flush; odd seeds are prisms with slanted sides."""
    size = tuple(rng.randint(4, 16) / 4 for _ in range(3))
    if every_kind and seed % 5 == 4:
        return rng.choice((Wedge(size), Cylinder(size, rng.choice((5, 8, 12))), Stairs(size, rng.randint(2, 5))))
    if seed % 2 == 0:
        return Box(size)
    count, turn = rng.randint(4, 7), rng.uniform(0, math.tau)
    polar = [(rng.uniform(1, 3), turn + (i + rng.uniform(-0.3, 0.3)) * math.tau / count) for i in range(count)]
    return Prism([(radius * math.cos(angle), radius * math.sin(angle)) for radius, angle in polar], size[2])


def grid_shape(rng, seed):
    x, y, z = size = tuple(rng.randint(6, 16) * GRID for _ in range(3))
    ell = Prism([(0, 0), (x, 0), (x, 1), (1, 1), (1, y), (0, y)], z)
    return (Box(size), Box((x, 2 * GRID, z)), ell, Box(size), Stairs((x, 2, 2), 4), Wedge((x, y, y)))[seed % 6]


def random_feature(rng, solid, last_face, tools, on_grid=False):
    """Like a user, it favours large faces and the face that the last operation left selected."""
    face = solid.find(last_face) if rng.random() < 0.4 else None
    face = face or rng.choices(solid.faces, [math.sqrt(other.area) for other in solid.faces])[0]

    def amount(least, most):
        value = rng.uniform(least, most)
        if on_grid:
            return max(round(value / GRID), 1) * GRID
        return max(round(value / 0.05), 1) * 0.05 if rng.random() < 0.6 else value

    match rng.choice(tools):
        case "EXTRUDE":
            return Extrude(face.name, rng.choice((-1, 1)) * amount(0.05, 1), keep_seam=rng.random() < 0.1)
        case "INSET":
            return Inset(face.name, amount(0.02, 0.3))
        case "BEVEL":
            return Bevel(None if rng.random() < 0.1 else face.name, amount(0.01, 0.12), rng.choice((1, 1, 1, 2, 3)))
        case "HOLLOW":
            return Hollow(amount(0.05, 0.3))
    size = [max(min(amount(0.1 * side, 0.6 * side), side), 0.001) for side in face.extent]
    room = [side - taken for side, taken in zip(face.extent, size, strict=True)]
    offset = [rng.choice((0, free, *[min(amount(0, free), free)] * 4)) for free in room]
    return Opening(face.name, size, offset, rng.choice((None, None, amount(0.05, 0.6), -amount(0.05, 0.6))))


def chain(seed, length=20, tools=FACE_TOOLS, on_grid=False):
    """Tries `length` operations, one after the other. A refused one leaves the block as it was.

    On the grid, parts keep landing edge to edge and corner to corner.
    """
    rng = random.Random(seed)
    block, last_face = Block(grid_shape(rng, seed) if on_grid else random_shape(rng, seed, tools is ALL_TOOLS)), None
    for _ in range(length):
        feature = random_feature(rng, build(block).solid, last_face, tools, on_grid)
        try:
            after = add_feature(block, feature)
        except SetoutError as refusal:
            yield Step(block, feature, block, refusal)
            continue
        yield Step(block, feature, after, None)
        block, last_face = after, build(after).results[after.features[-1].id]
