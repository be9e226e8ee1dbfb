"""Where the checkout, its build products and the download cache are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
REQUIREMENTS = ROOT / "requirements"
IN_BLENDER = ROOT / "scripts" / "in_blender"

# Outside the checkout, so that a fresh clone downloads nothing twice.
CACHE = Path(os.environ.get("SETOUT_CACHE") or Path.home() / ".cache" / "setout")
