"""The walk check beside Recast, on seeded levels whose answers are known: `python -m benchmarks.recast [COUNT]`.

Needs npm, which installs Recast into a temporary folder.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from setout.model.vectors import Array, Vec3
from setout.model.walk import Player

from plain.walk.courses import Course

PACKAGE = "recast-navigation@0.44.0"
# Across and up. Recast rounds every size to these, so they must be well under the 5 cm margin.
CELL, LAYER = 0.02, 0.01


def for_recast(meshes: list[tuple[Array, Array]], start: Vec3, goal: Vec3) -> dict[str, Any]:
    def y_up(points: Any) -> Any:
        return np.subtract(points, start)[..., (0, 2, 1)] * (1, 1, -1)

    firsts = np.cumsum([0, *(len(points) for points, _ in meshes)])
    triangles = [each + first for (_, each), first in zip(meshes, firsts, strict=False)]
    return {
        "points": y_up(np.concatenate([points for points, _ in meshes])).ravel().tolist(),
        "triangles": np.concatenate(triangles).ravel().tolist(),
        "start": dict(zip("xyz", y_up(start).tolist(), strict=True)),
        "goal": dict(zip("xyz", y_up(goal).tolist(), strict=True)),
    }


def baked(
    levels: list[dict[str, Any]], player: Player, cell: float = CELL, layer: float = LAYER
) -> list[tuple[bool, float]]:
    """For each, whether the goal is reached, and the milliseconds that the bake took."""
    config = {
        "cs": cell,
        "ch": layer,
        "walkableSlopeAngle": player.slope,
        "walkableHeight": round(player.height / layer),
        "walkableClimb": round(player.step / layer),
        "walkableRadius": round(player.radius / cell),
        "minRegionArea": 0,
        "maxEdgeLen": 50,
        "detailSampleDist": 20,
        "detailSampleMaxError": 10,
    }
    job = json.dumps({"levels": levels, "config": config})
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["npm", "install", "--silent", "--no-audit", "--prefix", folder, PACKAGE], check=True)
        script = shutil.copy(Path(__file__).with_suffix(".mjs"), folder)
        return list(json.loads(subprocess.check_output(["node", script], input=job, text=True)))


def main(count: int) -> None:
    # Recast knows no drop, so here the player has none beyond a step.
    player = replace(Player(), drop=Player().step)
    courses = [Course(seed, player) for seed in range(count)]
    tally: Counter[str] = Counter()
    answers = baked([for_recast(each.meshes, each.start, each.goal) for each in courses], player)
    for seed, (course, (theirs, _)) in enumerate(zip(courses, answers, strict=True)):
        right, ours = course.fault is None, course.walked().cause is None
        tally.update({"passable": right, "Setout right": ours == right, "Recast right": theirs == right})
        tally["agreed"] += ours == theirs
        if not right == ours == theirs:
            print(f"{seed}: passable {right}, Setout {ours}, Recast {theirs}: {course.obstacles}")
    print(f"Of {count}:", ", ".join(f"{number} {what}" for what, number in tally.items()))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
