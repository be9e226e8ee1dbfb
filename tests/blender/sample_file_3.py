"""A building with one of everything that format 3 adds, and what it must read as in any later version.

`python -m blender.sample_file_3 PATH` saves it, as `sample_file` says. A PATH that ends in .setout gets the text.
"""

import json
import sys

from pytest import approx

from blender import sample_file  # isort: skip (it makes the checkout importable)
from setout import api

from blender.scenes import NEAR_SITE, SITE, mesh_volume, named

VOLUMES = {"Ground": 31.5615, "First": 105.4381, "Stairs": 0.5106}


def at(*points):
    return [(SITE[0] + x, SITE[1] + y) for x, y in points]


def make():
    api.set_origin(NEAR_SITE)
    ground = api.add_storey(at=SITE, name="Ground")
    api.draw_walls(ground, at((0, 0), (9, 0), (9, 6), (0, 6)), closed=True)
    api.draw_walls(ground, at((3, 0), (3, 6)), 0.1)
    api.add_door(ground, *at((3, 4)), outline="ARCH")
    api.add_door(ground, *at((9, 4)), hinge="END", swing="RIGHT")
    api.add_window(ground, *at((7, 6)), count=2, spacing=2)
    api.edit_room(ground, *at((1, 1)), name="Hall", level=-0.1)
    api.draw_stairs(ground, at((5.5, 0.6), (8.4, 0.6), (8.4, 3)), railing=True)
    first = api.add_storey(on=ground, name="First")
    api.edit_room(first, *at((1, 1)), floor=False)
    api.edit_wall(first, *at((3, 1)), height=1)
    api.roof(first, 35, 0.4, at((0, 3)))
    api.draw_stairs(None, [(*point, SITE[2]) for point in at((12, 0), (12, 2))], rise=1)


def check():
    for name, volume in VOLUMES.items():
        block = named(name)
        assert json.loads(block.data["setout"]["block"])["version"] == 3, name
        assert (api.volume(block), mesh_volume(block.data)) == approx((volume, volume), abs=1e-3), name
    ground, first = named("Ground"), named("First")
    assert api.position(first) == approx((*SITE[:2], SITE[2] + 2.9), abs=1e-9) and api.check() == []
    assert [(room.name, room.level, room.area) for room in api.rooms(ground)] == [
        ("Room 1", 0, approx(33.93)),
        ("Hall", -0.1, approx(16.53)),
    ]
    assert [each.kind for each in api.openings([ground])] == ["DOOR", "DOOR", "WINDOW", "WINDOW"]
    api.edit_shape(ground, height=3)
    assert [(each.risers, each.rise) for each in api.stairs(ground)] == [(18, 3.3)] and api.check() == []


if __name__ == "__main__":
    if sys.argv[1].endswith(".setout"):
        make()
        api.export(sys.argv[1])
    else:
        sample_file.write(make, sys.argv[1])
