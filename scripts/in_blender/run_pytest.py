"""Runs pytest in Blender. After "--": the folder with pytest, the folder with libraries, then the arguments."""

import sys

tools, libraries, *arguments = sys.argv[sys.argv.index("--") + 1 :]
# Blender ignores PYTHONPATH. The libraries go last, so that a Blender with its own USD keeps it.
sys.path = [tools, *sys.path, libraries]

import pytest  # noqa: E402

if code := pytest.main(arguments):
    sys.exit(int(code))
