"""Runs the plain and Blender tiers on every supported bpy. Arguments go to pytest.

The oldest goes first, and all share the folder $SETOUT_EXCHANGE, so that a test can open what an older one saved.
"""

import sys
import tempfile

from environments import PYTHON_FOR_BPY, provide
from locations import CACHE, ROOT
from processes import run

if __name__ == "__main__":
    pythons = {version: provide(CACHE / "venvs" / f"bpy-{version}", version) for version in PYTHON_FOR_BPY}
    failures = []
    with tempfile.TemporaryDirectory(prefix="setout-exchange-") as exchange:
        for version, python in pythons.items():
            for tier in ("tests/plain", "tests/blender"):
                print(f"\n{tier} on bpy {version}", flush=True)
                try:
                    run(python, "-m", "pytest", tier, *sys.argv[1:], env={"SETOUT_EXCHANGE": exchange}, cwd=ROOT)
                except SystemExit as failure:
                    failures.append(str(failure))
    sys.exit("\n".join(failures) or None)
