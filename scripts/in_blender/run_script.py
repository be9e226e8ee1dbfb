"""Runs a script against the installed extension. After "--": the script, then its own arguments."""

import runpy
import sys
from pathlib import Path

import bpy

sys.path.append(str(Path(__file__).parent))  # Blender does not add a script's folder
from installed_extension import MODULE, alias_as_setout

if MODULE not in bpy.context.preferences.addons:
    # The bpy wheel starts with factory preferences, and 4.2's crashes in wm.read_userpref.
    bpy.ops.preferences.addon_enable(module=MODULE)
if not getattr(sys.modules.get(MODULE), "__addon_enabled__", False):
    raise RuntimeError("The extension is not enabled in this profile")
alias_as_setout()
script, *arguments = sys.argv[sys.argv.index("--") + 1 :]
sys.argv = [script, "--", *arguments]
runpy.run_path(script, run_name="__main__")
