"""A scene with one of everything that format 2 adds, and what it must read as in any later version.

`python -m blender.sample_file_2 PATH` saves it, as `sample_file` says.
"""

import json
import sys

import bpy
from pytest import approx

from blender import sample_file  # isort: skip (it makes the checkout importable)
from setout import api
from setout.model.commands import SetBlock
from setout.model.solids import Block, Stairs
from setout.scene.edit import commands

from blender.scenes import NEAR_SITE, SITE, mesh_volume, named

VOLUMES = {
    "Court": 222.0,
    "Walls": 4.2,
    "Pyramid": 4.0,
    "Stairs": 7.2 * 1.1 / 2,
    "Arcade": 3.6 - 0.9 * (1.25 + 0.3902),
    "Legs": 3.45,
    "Thin": 1.65,
    "Gable": 12.0,
    "Carved": 7.0,
    "Front": 3.3,
    "Back": 3.3,
}


def place(name):
    return (SITE[0] + 20 * list(VOLUMES).index(name), *SITE[1:])


def wall(name, thickness=0.3):
    return api.add_block((4, thickness, 3), place(name), name)


def make():
    api.set_origin(NEAR_SITE)
    api.add_prism([(0, 0), (10, 0), (10, 8), (0, 8)], 3, place("Court"), "Court", [[(2, 2), (5, 2), (5, 4), (2, 4)]])
    api.add_walls([(0, 0), (4, 0), (4, 3)], 3, 0.2, place("Walls"), "Walls")
    api.add_convex([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0), (0, 0, 3)], place("Pyramid"), "Pyramid")
    stairs = api.add_stairs(at=place("Stairs"))
    commands.apply([(stairs, SetBlock(Block(Stairs.drawn(1.0, size=(1, 4, 1.8)))))])
    api.set_collision(stairs, "RAMP")
    api.cut_opening(wall("Arcade"), "-Y", (1, 1.75), (0.25, 0), outline="ARCH", count=3, spacing=1.25)
    legs = wall("Legs")
    api.cut_opening(legs, "-Y", (1, 1), (1, 1))
    api.extrude(legs, "-Z", 0.5)
    api.edit_feature(legs, 1, size=(1, 2), offset=(1, 0), follow=True)
    api.cut_opening(wall("Thin", 0.5), "-Y", (1, 1), (1, 1), -0.2)
    api.resize(named("Thin"), (4, 0.15, 3), follow=True)
    api.split(api.add_block((2, 4, 3), place("Gable"), "Gable"), place("Gable"), (0, 1, 1), "BACK")
    cutter = api.add_block((1, 1, 1), place("Carved"))
    api.carve([api.add_block(at=place("Carved"), name="Carved")], cutter)
    bpy.data.objects.remove(cutter)
    x, y, z = place("Front")
    api.cut_through([wall("Front"), api.add_block((4, 0.3, 3), (x, y + 0.3, z), "Back")], (x, y, z), (0, 1, 0), (1, 1))
    api.add_marker("START", SITE, "Start")


def check():
    for name, volume in VOLUMES.items():
        block = named(name)
        assert json.loads(block.data["setout"]["block"])["version"] == 2, name
        assert (api.volume(block), mesh_volume(block.data)) == approx((volume, volume), abs=1e-3), name
        assert name == "Back" or api.position(block) == place(name)
    assert [(problem.object.name, problem.kind) for problem in api.check()] == [("Thin", "CHANGED_MEANING")]
    assert (api.collision(named("Stairs")), named("Start")["setout_marker"]) == ("RAMP", "START")
    api.move_side(named("Stairs"), "+Z", 1.8)
    api.remove_feature(named("Front"), 1)
    assert (api.shape(named("Stairs")).steps, api.features(named("Back"))) == (20, [])


if __name__ == "__main__":
    sample_file.write(make, sys.argv[1])
