"""Opens Blender with the extension enabled in a scratch profile. Arguments go to Blender."""

import sys

from blender_program import find_blender
from processes import run
from scratch_profile import scratch_profile

if __name__ == "__main__":
    blender = find_blender()
    with scratch_profile(blender) as env:
        run(blender, *sys.argv[1:], env=env)
