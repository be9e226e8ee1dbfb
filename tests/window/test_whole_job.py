"""Rooms, doors, windows, stairs, pillars and cover; four revisions; and an export."""

import json
import struct

import bpy
from setout import api

from greybox import extent, holes
from harness import real_input, timeout
from stagehand import start_blender
from whole_job import Job

DOOR, WINDOW = (0.2, 2.3), (1.1, 2.3)
# Each room's corners, then its openings in plan, with their heights.
ROOMS = {
    (0, 0, 0, 10, 8, 3.5): [
        (0.2, 2, 1.4, 6, (3.3, 3.5)),
        (2.5, 0, 4, 0.2, WINDOW),
        (5.5, 7.8, 6.5, 8, DOOR),
        (7.5, 0, 8.5, 0.2, DOOR),
        (9.8, 3.5, 10, 4.5, DOOR),
    ],
    (0, 8, 0, 10, 12, 3.5): [(1.25, 11.8, 2.75, 12, WINDOW), (5.25, 11.8, 6.75, 12, WINDOW), (5.5, 8, 6.5, 8.2, DOOR)],
    (0, 0, 3.5, 5, 8, 6.5): [(0.2, 2, 1.4, 6, (3.5, 3.7))],
    (10, 3, 0, 14, 5, 3.5): [(10, 3.5, 10.2, 4.5, DOOR), (13.8, 3.5, 14, 4.5, DOOR)],
    (14, 0, 0, 19, 8, 3.5): [
        (14, 3.5, 14.2, 4.5, DOOR),
        (14.75, 0, 16.25, 0.2, WINDOW),
        (15.75, 7.8, 17.25, 8, WINDOW),
        (16.75, 0, 18.25, 0.2, WINDOW),
    ],
    (19, 0, 0, 24, 8, 3.5): [
        (19.75, 0, 21.25, 0.2, WINDOW),
        (20.75, 7.8, 22.25, 8, WINDOW),
        (21.75, 0, 23.25, 0.2, WINDOW),
        (23.8, 3.5, 24, 4.5, DOOR),
    ],
    (24, 3, 0, 28, 5, 3.5): [(24, 3.5, 24.2, 4.5, DOOR), (27.8, 3.5, 28, 4.5, DOOR)],
}


def called(kind):
    return [name for name in bpy.data.objects.keys() if name.startswith(kind)]  # noqa: SIM118


@real_input
@timeout(600)
def test_the_whole_job_takes_at_most_80_actions(ui):
    yield from start_blender(ui)
    job = Job(ui)
    yield from job.whole()
    print(len(job.done), "actions")
    assert len(job.done) <= 80

    in_plan = {extent(name): [(*each[:2], *each[3:5], each[2::3]) for each in holes(name)] for name in called("Room")}
    assert in_plan == ROOMS and len(called("Room")) == len(ROOMS)
    assert sorted(map(extent, called("Pillar"))) == [
        (x, y, 0.2, x + 0.5, round(y + 0.5, 2), 3.3) for x in (17.25, 20.25) for y in (1.2, 2.45, 3.7, 4.95, 6.2)
    ]
    assert [extent(name)[2::3] for name in (*called("Block"), "Stairs")] == [(0.2, 1.3), (0.2, 1.3), (0.2, 3.7)]
    assert api.check() == []
    assert [route.reached for route in api.walk((8, 1, 0.2), [(3, 4, 3.7), (3, 10, 0.2), (16, 6, 0.2)])] == [True] * 3

    glb = (ui.folder / "level.glb").read_bytes()
    nodes = [node["name"] for node in json.loads(glb[20 : 20 + struct.unpack_from("<I", glb, 12)[0]])["nodes"]]
    colliding = {name.rpartition("_")[0] for name in nodes if name.endswith("-convcolonly")}
    assert len(colliding) == len([obj for obj in bpy.data.objects if api.is_block(obj)]) == 20
