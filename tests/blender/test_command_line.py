"""Each case is a process, as exit codes and standard output are the point."""

import json
import subprocess
import sys

import bpy
import pytest
from setout import api

from blender.scenes import TESTS, run_in_new_blender
from scratch_profile import scratch_profile

YARD = TESTS / "files" / "yard.map"
# In a process of its own: one that has evaluated a driver hangs on exit.
WITH_SCRIPTS = """
import os
script = bpy.data.texts.new("start.py")
script.write('''open(TRACE, 'w')''')
script.use_module = True
far = api.add_block(at=(5e6, 0, 0), name="Far")
far.driver_add("color", 0).driver.expression = '''bool(open(TRACE, 'w'))'''
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("level.blend"))
os._exit(0)
"""


@pytest.fixture(scope="module")
def setout(tmp_path_factory):
    def runner(start, env):
        def run(*arguments):
            with pytest.MonkeyPatch.context() as patch:
                for name, value in env.items():
                    patch.setenv(name, value)
                return subprocess.run([*start, *arguments], capture_output=True, text=True, timeout=60)

        return run

    if blender := bpy.app.binary_path:
        with scratch_profile(blender) as env:
            yield runner([blender, "--command", "setout"], env)
    else:
        folder = tmp_path_factory.mktemp("path")
        (folder / "setout").symlink_to(TESTS.parent)
        yield runner([sys.executable, "-m", "setout"], {"PYTHONPATH": str(folder)})


def test_check_reports_problems_as_json_alone_and_runs_no_script(setout, tmp_path):
    run_in_new_blender(tmp_path, WITH_SCRIPTS.replace("TRACE", repr(str(tmp_path / "ran"))))
    result = setout("check", tmp_path / "level.blend", "--json")
    (problem,) = json.loads(result.stdout)["problems"]
    assert (result.returncode, problem["object"], problem["kind"]) == (1, "Far", "FAR_FROM_ORIGIN")
    assert not (tmp_path / "ran").exists()


def test_a_map_converts_to_a_blend_and_on_to_a_clean_level(setout, tmp_path):
    assert setout("convert", YARD, tmp_path / "a.blend", "--units-per-metre", "64").returncode == 0
    assert setout("convert", tmp_path / "a.blend", tmp_path / "b.setout").stdout == f"Wrote {tmp_path / 'b.setout'}\n"
    result = setout("check", tmp_path / "b.setout")
    assert (result.returncode, result.stdout) == (0, "No problems in 13 objects\n")
    assert '"size": [4.0, 4.0, 0.5]' in (tmp_path / "b.setout").read_text()


def test_a_brush_that_did_not_load_is_a_problem(setout, tmp_path):
    (tmp_path / "open.map").write_text(YARD.read_text().replace("// A ramp", "{\n}"))
    result = setout("check", tmp_path / "open.map")
    assert result.returncode == 1 and "NOT_LOADED: The brush at line 16" in result.stdout


def test_a_sealed_goal_in_a_map_is_a_problem(setout, tmp_path):
    api.add_block((20, 20, 0.2), at=(0, 0, -0.1))
    api.hollow(api.add_block((4, 4, 3), at=(0, 0, 1.5)), 0.2)
    api.add_marker("START", (0, -6, 0))
    api.add_marker("GOAL", (0, 0, 0.2))
    api.export(tmp_path / "vault.map")
    result = setout("check", tmp_path / "vault.map")
    assert result.returncode == 1 and "UNREACHABLE" in result.stdout


def test_what_cannot_run_exits_with_2(setout, tmp_path):
    (tmp_path / "text.blend").write_text("Not one")
    result = setout("check", tmp_path / "text.blend", "--json")
    assert result.returncode == 2 and "Cannot open" in json.loads(result.stdout)["error"]
    assert "Traceback" not in result.stderr and setout("check").returncode == 2


def test_a_file_is_not_converted_onto_itself(setout, tmp_path):
    (tmp_path / "p.map").write_text(YARD.read_text())
    result = setout("convert", tmp_path / "p.map", tmp_path / ".." / tmp_path.name / "p.map")
    assert result.returncode == 2 and "Choose another name" in result.stderr
    assert (tmp_path / "p.map").read_text() == YARD.read_text()


def test_convert_and_check_name_a_hidden_wall(setout, tmp_path):
    box = {"kind": "BOX", "size": [4, 0.3, 3]}
    objects = [{"name": "Wall", "hidden": True, "shape": box}, {"name": "Seen", "shape": box}]
    (level := tmp_path / "a.setout").write_text(json.dumps({"setout": 2, "objects": objects}))
    for result in (setout("convert", level, tmp_path / "a.glb"), setout("check", level)):
        assert result.returncode == 0 and "Left out, being hidden: 'Wall'" in result.stderr


def test_help(setout):
    result = setout("--help")
    assert result.returncode == 0 and "convert" in result.stdout
