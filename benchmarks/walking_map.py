"""The walk check on a Quake map, beside Recast's bake at the same cell: `python -m benchmarks.walking_map FILE.map`.

Every item, weapon and monster is a goal. Needs npm.
"""

import sys

import bpy
import setout
from setout import api
from setout.checks import walking
from setout.scene.snapshot import level

from .recast import baked, for_recast
from .timing import Row
from .walking import peak_megabytes, processor_time

_GOALS = ("item_", "weapon_", "monster_")
# They move in the game, and would seal most of the map here.
_MOVING = ("func_door", "func_plat", "func_wall")


def main(path: str) -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    api.load(path)
    for obj in bpy.context.scene.objects:
        if obj.type == "MESH" and obj.parent and obj.parent.name.startswith(_MOVING):
            obj.hide_set(True)
    goals = [api.position(obj) for obj in bpy.context.scene.objects if obj.name.startswith(_GOALS)]
    snapshot, player, routes = level.current(), api.player(), list[api.Route]()
    start = snapshot.marked("START")[0].member.shown.position
    # Neither side is timed on reading the scene.
    meshes = [each[:2] for own in snapshot.obstacles(snapshot.counting()) for each in own]
    ours = processor_time(lambda: routes.extend(walking.routes(snapshot, None, start, goals, player)))
    assert walking.kept.ground
    cell = walking.kept.ground.cell
    *_, (_, theirs) = baked([for_recast(meshes, start, goals[0])] * 3, player, cell, cell / 3)
    print(Row("Walk check, beside Recast's bake", f"{len(goals)} goals", ours, theirs, 3))
    print(f"{sum(route.reached for route in routes)} reached; {peak_megabytes():.0f} MB at most, with Blender")


if __name__ == "__main__":
    setout.register()
    main(sys.argv[1])
    setout.unregister()
