"""Runs the example against the installed zip, in $BLENDER if that is set and otherwise in the bpy wheel."""

import os
from pathlib import Path

from blender_program import find_blender, in_background
from locations import BUILD, IN_BLENDER, ROOT
from processes import run
from scratch_profile import scratch_profile

EXAMPLE = ROOT / "examples" / "building.py"


def run_example(output: Path) -> None:
    blender = find_blender() if os.environ.get("BLENDER") else None
    output.mkdir(parents=True, exist_ok=True)
    with scratch_profile(blender) as env:
        run(*in_background(blender, IN_BLENDER / "run_script.py", EXAMPLE, output), env=env, cwd=output)


if __name__ == "__main__":
    run_example(BUILD / "demo")
    print(f"The results are in {BUILD / 'demo'}")
