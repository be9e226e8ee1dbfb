"""Adds a block and saves it. Usage: python building.py -- FOLDER"""

import sys
from pathlib import Path

import bpy
from setout import api

output = Path(sys.argv[sys.argv.index("--") + 1]).resolve()
output.mkdir(parents=True, exist_ok=True)

api.add_block(size=(8, 6, 3), at=(0, 0, 1.5), name="Building")
bpy.ops.wm.save_as_mainfile(filepath=str(output / "building.blend"))
