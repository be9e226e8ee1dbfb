"""A hall, rooms, a yard and an upper floor; six revisions; five goals; an export; and Play."""

import json
import struct

import bpy
import numpy as np
from pytest import approx
from setout import api
from setout.host import playing

from greybox import extent, named
from harness import real_input, screen_size, timeout
from stagehand import start_blender
from test_groups import shown_heights
from whole_job import GOALS, START, Job


def box(west, south, east, north):
    return [(west, south), (west, north), (east, south), (east, north)]


# Corners and heights, after the revisions.
ROOMS = [
    ([(0, 0), (0, 12), (6, 6), (6, 12), (15, 0), (15, 6)], 3),
    (box(15.2, 0, 20, 6), 5),
    (box(-5, 0, -0.2, 2.9), 2.6),
    (box(-5, 3.1, -0.2, 12), 2.6),
    ([(16, 6.2), (19, 6.2), (20, 10.2), (23, 10.2)], 3),
    (box(18, 10.4, 28, 18), 3),
    (box(0, 12.2, 3, 15), 3),
]
DOORS = [(9, -0.1), (15.1, 3), (-0.1, 5), (-0.1, 10), (17.5, 6.1), (21.5, 10.3), (6.1, 9), (-2.5, 3)]
WINDOWS = [(-2.5, -0.1), (-5.1, 10), (17.5, -0.1)]


def flat(points):
    return sorted((round(x, 6), round(y, 6)) for x, y, *_ in points)


def rooms_of(name):
    return sorted((flat(each.outline), each.height) for each in api.rooms(named(name)))


def openings(*size):
    return np.array(flat(each.center for each in api.openings() if (each.width, each.height) == approx(size)))


def top_at(x, y, below):
    return bpy.context.scene.ray_cast(bpy.context.evaluated_depsgraph_get(), (x, y, below), (0, 0, -1))[1].z


class WatchedJob(Job):
    def pause(self, name):
        if name == "before-merging":
            self.unmerged = rooms_of("Storey")
        yield from ()


@screen_size(1280, 900)
@real_input
@timeout(900)
def test_the_whole_job_takes_at_most_170_actions_and_its_revisions_25(ui):
    yield from start_blender(ui)
    job = WatchedJob(ui)
    yield from job.whole()
    print(len(job.done), "actions, of which", job.revised_in, "are revisions")
    assert len(job.done) <= 170 and job.revised_in <= 25

    assert (box(-5, 3.1, -0.2, 7.5), 2.6) in job.unmerged and (box(-5, 7.7, -0.2, 12), 3.5) in job.unmerged
    assert rooms_of("Storey") == sorted(ROOMS)
    assert rooms_of("Storey 2") == [(box(0, 0, 5.9, 6), 3), (box(6.1, 0, 15, 6), 3)]
    # They were clicked, and a pixel is 3 cm.
    assert openings(1.4, 2.1) == approx(np.array(sorted(DOORS)), abs=0.051)
    assert openings(1.2, 1.2) == approx(np.array(sorted(WINDOWS)), abs=0.051)
    assert openings(1.25, 1).tolist() == [[1.625, 12.1]]
    (stairs,) = api.stairs(named("Storey"))
    assert (stairs.points, stairs.rise) == ([(4.5, 0.5), (0.5, 0.5), (0.5, 4)], 3.3)
    assert [top_at(x, 2, 6) for x in (4, 6, 13)] == approx([3.3, 4.3, 0], abs=1e-4), "balcony, railing and hall"
    assert [top_at(21, y, 9) for y in (13, 17)] == approx([0, 0.5], abs=1e-4), "the open yard and its ramp"
    assert (extent("Block"), extent("Block.001")) == ((23, 16, 0, 25, 18, 1), (26, 10.4, 0, 28, 13, 1.1))

    places = [(x, 4.5) for x in (3, 4.5, 6, 7.5, 9, 10.5)]
    assert flat(api.position(obj) for obj in bpy.data.objects if obj.instance_collection) == places
    assert shown_heights().count(3) == 6
    assert [top_at(x + 0.45, y, 1) for x, y in places] == approx([0.2] * 6, abs=1e-4), "the bevelled plinths"
    assert [top_at(x + 0.45, 4.5, 4) for x in (7.5, 9, 10.5)] == approx([3] * 3, abs=1e-4), "the caps"

    goals = [api.position(obj) for obj in bpy.data.objects if obj.name.startswith("Goal")]
    assert np.array(goals) == approx(np.array(GOALS), abs=0.1)
    assert api.player().preset == "UNREAL" and api.check() == []
    routes = api.walk(START, goals)
    assert all(route.reached for route in routes)
    assert ["CROUCH" in routes[0].moves, "JUMP" in routes[3].moves] == [True, True]

    glb = (ui.folder / "level.glb").read_bytes()
    nodes = [node["name"] for node in json.loads(glb[20 : 20 + struct.unpack_from("<I", glb, 12)[0]])["nodes"]]
    colliding = {name.rpartition("_")[0] for name in nodes if name.endswith("-convcolonly")}
    assert len(colliding) == 2 + 3 + 6 * 2, "storeys, blocks in the yard, and pillars with their plinths"

    assert job.played[0] == approx(START, abs=0.1) and job.played[-1] == approx((5.48, 5.58, 3.3), abs=0.03)
    assert playing.current is None
