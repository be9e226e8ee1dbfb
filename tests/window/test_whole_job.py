"""Rooms, doors, windows, stairs, pillars and cover; four revisions; and an export."""

import json
import struct

import bpy
from setout import api

from greybox import extent
from harness import real_input, timeout
from stagehand import start_blender
from whole_job import Job

# Of the half that is drawn. The other is its mirror image in x = 19.2.
ROOMS = [(0, 0, 10, 8), (0, 8.2, 10, 12), (10.2, 3, 13.8, 5), (14, 0, 19, 8)]
DOORS = [(6, 8.1), (8, -0.1), (10.1, 4), (13.9, 4)]
WINDOWS = [(2, 12.1), (3, -0.1), (6, 12.1), (15.5, -0.1), (16.5, 8.1), (17.5, -0.1)]


def plan_of(name, mirrored):
    """Its rooms' extents and heights, and the places of its doors, windows and stairs."""
    storey = bpy.data.objects[name]

    def folded(points):
        return sorted((round(38.4 - x if mirrored else x, 6), round(y, 6)) for x, y, *_ in points)

    rooms = sorted((*min(folded(each.outline)), *max(folded(each.outline)), each.height) for each in api.rooms(storey))
    doors, windows = (folded(each.center for each in api.openings([storey], kind)) for kind in ("DOOR", "WINDOW"))
    return rooms, doors, windows, [(*folded(each.points), each.rise) for each in api.stairs(storey)]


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

    ground = ([(*each, 3.5) for each in ROOMS], DOORS, WINDOWS, [((0.5, 1.5), (0.5, 6.5), 3.8)])
    assert plan_of("Storey", False) == plan_of("Storey.001", True) == ground
    assert plan_of("Storey 2", False) == plan_of("Storey 2.001", True) == ([(0, 0, 5, 8, 3)], [], [], [])
    assert sorted(map(extent, called("Pillar"))) == [
        (x, y, 0, round(x + 0.5, 2), y + 0.5, 3.5) for x in (17.25, 20.65) for y in (1.25, 2.5, 3.75, 5, 6.25)
    ]
    assert [extent(name)[2::3] for name in called("Block")] == [(0, 1.1)] * 4
    assert api.check() == []
    assert all(route.reached for route in api.walk((8, 1, 0), [(3, 4, 3.8), (3, 10, 0), (16, 6, 0)]))
    assert api.walk((30, 1, 0), [(35, 4, 3.8)])[0].reached

    glb = (ui.folder / "level.glb").read_bytes()
    nodes = [node["name"] for node in json.loads(glb[20 : 20 + struct.unpack_from("<I", glb, 12)[0]])["nodes"]]
    colliding = {name.rpartition("_")[0] for name in nodes if name.endswith("-convcolonly")}
    assert len(colliding) == len([obj for obj in bpy.data.objects if api.is_block(obj)]) == 18
