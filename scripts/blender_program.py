"""Finds the Blender program, and says how a script is run in the background with or without one."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from build_zip import MANIFEST

OLDEST = MANIFEST["blender_version_min"]


class NoBlender(SystemExit):
    """Why there is no usable Blender program. Uncaught, it ends a script with that message."""


def find_blender() -> str:
    """$BLENDER, else the one on PATH."""
    chosen = os.environ.get("BLENDER")
    program = shutil.which(chosen or "blender")
    if program is None:
        problem = f"BLENDER is {chosen}, which is not a program" if chosen else "There is no blender on PATH"
        raise NoBlender(f"{problem}. Set BLENDER to the program of Blender {OLDEST} or later.")
    result = subprocess.run([program, "--version"], capture_output=True, text=True)
    found = re.search(r"^Blender (\d+)\.(\d+)\.(\d+)", result.stdout, re.MULTILINE)
    if found is None:
        raise NoBlender(f"{program} did not give a Blender version. {result.stderr}".strip())
    if [*map(int, found.groups())] < [*map(int, OLDEST.split("."))]:
        raise NoBlender(f"{program} is {found[0]}, which is too old. Set BLENDER to Blender {OLDEST} or later.")
    return os.path.abspath(program)


def in_background(blender: str | None, script: Path, *arguments: str | Path) -> list[str | Path]:
    """The command for `script`, which finds `arguments` after "--". With no program, the bpy wheel runs it."""
    start = [blender, "--background", "--python-exit-code", "1", "--python"] if blender else [sys.executable]
    return [*start, script, "--", *arguments]
