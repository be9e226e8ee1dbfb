"""Each row times Setout beside a baseline in the same run."""

import importlib
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
importlib.import_module("conftest")  # Makes the checkout importable as `setout`.
