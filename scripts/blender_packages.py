"""Installs packages for a Blender program's own Python, into the cache and never into Blender."""

import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from environments import requirements_digest
from locations import CACHE, REQUIREMENTS
from processes import run


def python_version(blender: str) -> str:
    probe = "import sys; print('python=%d.%d' % sys.version_info[:2])"
    command = [blender, "--background", "--factory-startup", "--python-expr", probe]
    return re.findall(r"python=(\d+\.\d+)", subprocess.check_output(command, text=True))[0]


def pytest_folder(python: str) -> Path:
    """pytest and hypothesis."""
    return _install(python, "pytest.txt")


def libraries_folder(python: str) -> Path:
    """The bundled libraries and usd-core, without numpy: Blender has its own."""
    return _install(python, "test.txt", "--no-deps")


def _install(python: str, requirements: str, *options: str) -> Path:
    folder = CACHE / "blender-packages" / f"{python}-{requirements_digest(requirements)}"
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            target = Path(scratch, "packages")
            pip = [sys.executable, "-m", "pip", "install", "--only-binary=:all:", f"--python-version={python}"]
            run(*pip, f"--target={target}", *options, "-r", REQUIREMENTS / requirements, quiet=True)
            with suppress(OSError):  # another run may have finished first
                target.rename(folder)
    return folder
