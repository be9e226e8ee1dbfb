"""Makes the checkout importable as `setout`, whatever its folder is called."""

import importlib.util
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent

if "setout" not in sys.modules:
    spec = importlib.util.spec_from_file_location("setout", ROOT / "__init__.py")
    sys.modules["setout"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["setout"])
