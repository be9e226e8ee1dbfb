"""Runs tests/blender under `blender --background`. Arguments go to pytest."""

import sys
import tempfile

from blender_packages import libraries_folder, pytest_folder, python_version
from blender_program import find_blender, in_background
from locations import IN_BLENDER, ROOT
from processes import run

if __name__ == "__main__":
    blender = find_blender()
    python = python_version(blender)
    packages = pytest_folder(python), libraries_folder(python)
    with tempfile.TemporaryDirectory(prefix="setout-profile-") as profile:
        command = in_background(blender, IN_BLENDER / "run_pytest.py", *packages, "tests/blender", *sys.argv[1:])
        run(*command, env={"BLENDER_USER_RESOURCES": profile}, cwd=ROOT)
