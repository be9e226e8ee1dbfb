"""This Blender, given the zip, unpacks the wheels that suit it."""

import subprocess
from pathlib import Path

import bpy

from blender_program import in_background
from locations import IN_BLENDER
from scratch_profile import scratch_profile

PROBE = """
import sys
from setout import api

assert "ezdxf" not in sys.modules
import ezdxf, manifold3d, utm

block = api.add_block()
api.cut_opening(block, "-Y", size=(1, 1), offset=(0.5, 0.5))
print("RESULT", round(api.volume(block), 9), manifold3d.__file__, utm.__file__, ezdxf.__file__, sep="\\t")
"""


def test_the_installed_zip_loads_its_own_libraries(tmp_path, monkeypatch):
    blender = bpy.app.binary_path or None
    (tmp_path / "probe.py").write_text(PROBE)
    with scratch_profile(blender) as env:
        profile = env["BLENDER_USER_RESOURCES"]
        monkeypatch.setenv("BLENDER_USER_RESOURCES", profile)
        command = in_background(blender, IN_BLENDER / "run_script.py", tmp_path / "probe.py")
        output = subprocess.check_output(command, text=True, timeout=120)
    volume, *files = output.partition("RESULT\t")[2].splitlines()[0].split("\t")
    assert float(volume) == 6
    assert all(Path(file).is_relative_to(profile) for file in files)
