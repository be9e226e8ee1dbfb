"""Has Blender validate an extension's zip. Usage: validate_zip.py ZIP"""

import sys

from blender_program import find_blender
from processes import run

if __name__ == "__main__":
    run(find_blender(), "--factory-startup", "--command", "extension", "validate", sys.argv[1])
