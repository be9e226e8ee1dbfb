"""Runs mypy on the extension and on these scripts."""

import shutil
import sys
import tempfile
from pathlib import Path

from build_zip import source_files
from locations import IN_BLENDER, ROOT
from processes import run

MYPY: list[str | Path] = [sys.executable, "-m", "mypy", "--config-file", ROOT / "pyproject.toml"]

if __name__ == "__main__":
    # mypy names a package after its folder, and the checkout's may be called anything.
    with tempfile.TemporaryDirectory() as scratch:
        package = Path(scratch, "setout")
        for path in source_files():
            (package / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / path, package / path)
        run(*MYPY, "--cache-dir", ROOT / ".mypy_cache" / "setout", ".", cwd=package)
    scripts = [*IN_BLENDER.parent.glob("*.py"), *IN_BLENDER.glob("*.py")]
    run(*MYPY, "--cache-dir", ROOT / ".mypy_cache" / "scripts", "--no-namespace-packages", *scripts)
