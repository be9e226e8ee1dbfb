"""Seeded edits of a building. After each, every storey is sound, and all its stairs still reach."""

import math
import os
import random

import pytest
from setout import api
from setout.model.errors import Reason

from blender.scenes import everything
from blender.test_buildings import hit_from, house

SEEDS = range(int(os.environ.get("SETOUT_SEEDS", "3")))


def edits(chance, storeys):
    def one():
        return chance.choice(storeys)

    def point():
        return tuple(round(chance.uniform(0.5, most), chance.choice((0, 1, 5))) for most in (8.5, 5.5))

    def on_wall(storey):
        wall = chance.choice(api.walls(storey))
        return [a + (b - a) * 0.37 for a, b in zip(wall.start, wall.end, strict=True)]

    def path():
        points, heading = [point()], chance.choice((0, 1, 2, 3, chance.random())) * math.pi / 2
        for _ in range(chance.randint(1, 4)):
            length = chance.choice((1, 1.1, 1.5, 2, 2.5, 3.5))
            points.append((points[-1][0] + length * math.cos(heading), points[-1][1] + length * math.sin(heading)))
            heading += chance.choice((1, 1, 1, -1, 0, 0.5, chance.uniform(-1.4, 1.4))) * math.pi / 2
        return points

    def redraw():
        if found := api.stairs(storey := one()):
            api.edit_stairs(storey, found[0].points[0], points=path(), railing=chance.random() < 0.5)

    def remove():
        if len(storeys) > 2:
            api.remove_storey(gone := one())
            storeys.remove(gone)

    def add():
        if len(storeys) < 4:
            storeys.append(api.add_storey(on=one(), height=chance.choice((2.4, 2.6, 3))))

    def move_wall():
        chosen = chance.sample(storeys, chance.choice((1, len(storeys))))
        api.move_wall(chosen, on_wall(chosen[0]), (chance.uniform(-0.5, 1), chance.uniform(-0.5, 1)))

    return [
        lambda: api.draw_stairs(one(), path(), chance.choice((0.8, 1)), railing=chance.random() < 0.5),
        lambda: api.draw_walls(one(), [point(), point()], 0.1, chance.choice((None, 1))),
        lambda: api.edit_shape(one(), height=chance.choice((2.4, 2.7, 3.1)), slab=chance.choice((0.15, 0.25))),
        lambda: api.edit_room(one(), point(), floor=chance.random() < 0.5, level=chance.choice((0, 0.1))),
        lambda: api.stretch(storeys, (*point(), 0), chance.choice(((1, 0, 0), (0, 1, 0))), chance.uniform(-0.3, 0.6)),
        lambda: api.move(one(), (chance.uniform(-0.2, 0.2), 0.05, 0)),
        *(redraw, redraw, redraw, remove, add, move_wall),
    ]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_building_stays_whole_through_random_edits(seed):
    chance, storeys = random.Random(seed), house()
    kinds, made = edits(chance, storeys), 0
    while made < 10:
        before, revision = everything(), api.revision()
        try:
            chance.choice(kinds)()
        except api.SetoutError as error:
            assert error.reason is not Reason.KERNEL_FAILED and everything() == before, error
            continue
        if api.revision() > revision:
            made += 1
            check(storeys)
        else:
            assert everything() == before, "A change that leaves the revision gets no undo step"


def check(storeys):
    assert [
        each.message for each in api.check() if each.kind != "BLOCKED_OPENING" and "no floor" not in each.message
    ] == []
    for storey in storeys:
        api.shape(storey).check()
        x, y, z = api.position(storey)
        for upper in storey.children:
            gap = api.position(upper)[2] - api.shape(upper).slab - z
            assert gap == pytest.approx(api.shape(storey).height + api.shape(storey).slab)
        assert all(each.rise / each.risers <= 0.19 for each in api.stairs(storey))
        for face in (face for face in api.faces(storey) if ".tread" in face.name and face.area > 0.1):
            a, b, c = face.center
            assert hit_from((x + a, y + b, z + c + 0.001), (0, 0, 1)) >= 2.099, face.name
