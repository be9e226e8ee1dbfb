"""The example, imported by a real engine and walked there along the route that Setout gave."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

HERE = Path(__file__).parent
EXAMPLE = HERE.parents[1] / "examples" / "building.py"
# The example up to its picture, and then what the test needs to know, in glTF's axes.
BUILD = f"""
import sys
sys.path.insert(0, {str(HERE.parent)!r})
import conftest
exec(open({str(EXAMPLE)!r}, encoding="utf-8").read().partition("# From here on it is plain Blender")[0])
import json
points = [[a - b for a, b in zip(point, api.origin())] for point in walked.points]
(output / "walked.json").write_text(json.dumps([(x, z, -y) for x, y, z in points] if walked.reached else None))
"""


def godot(project, *arguments):
    scratch = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"), str(project.parent))
    subprocess.run(["godot3-server", "--path", project, *arguments], env=os.environ | scratch, timeout=240)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    if not shutil.which("godot3-server"):
        (pytest.fail if os.environ.get("SETOUT_REQUIRE_ALL") else pytest.skip)("needs godot3-server")
    folder = shutil.copytree(HERE / "godot", tmp_path_factory.mktemp("godot") / "project")
    subprocess.run([sys.executable, "-c", BUILD, "--", folder], check=True, timeout=180)
    godot(folder, "--editor")
    assert list(folder.glob(".import/building.glb-*.scn"))
    return folder


def walk_in_godot(project, radius):
    route = json.loads((project / "walked.json").read_text())
    (project / "route.json").write_text(json.dumps({"points": route, "radius": radius, "height": 1.8}))
    (project / "trace.json").unlink(missing_ok=True)
    godot(project, "--fixed-fps", "60", "--script", "walk.gd")
    return np.array(route), np.array(json.loads((project / "trace.json").read_text()))


def test_a_capsule_follows_the_route_through_the_door_and_up_to_the_top_floor(project):
    route, trace = walk_in_godot(project, 0.3)
    assert route[-1, 1] - route[0, 1] == pytest.approx(5.8, abs=0.01)
    assert np.linalg.norm(route[:, None] - trace, axis=2).min(axis=1).max() < 0.2
    assert trace[-1] == pytest.approx(route[-1], abs=0.1)


def test_a_capsule_wider_than_the_door_is_stopped_outside(project):
    route, trace = walk_in_godot(project, 0.65)
    assert 2 < np.linalg.norm(trace[-1] - route[0]) < 3
