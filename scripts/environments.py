"""Makes a virtual environment with one version of bpy in it. Usage: environments.py FOLDER"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from locations import CACHE, REQUIREMENTS
from processes import run

EVERYDAY_BPY = "4.5"
PYTHON_FOR_BPY = {"4.2": "3.11", "4.5": "3.11", "5": "3.13"}  # oldest first
DEBIAN_LIBRARIES = (
    "libx11-6 libxext6 libxfixes3 libxi6 libxrender1 libxxf86vm1 libxkbcommon0 libsm6 libice6 "
    "libgl1 libegl1 libegl-mesa0 libgl1-mesa-dri"
)


def python_in(venv: Path) -> Path:
    return venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def requirements_digest(name: str) -> str:
    """Changes when the requirements file does, or one that it includes."""
    text = (REQUIREMENTS / name).read_text()
    included = [requirements_digest(other) for other in re.findall(r"^-r (\S+)", text, re.MULTILINE)]
    return hashlib.sha256("".join([text, *included]).encode()).hexdigest()[:12]


def provide(venv: Path, bpy_version: str) -> Path:
    """Create `venv` or bring it up to date, and return its Python."""
    python, requirements = python_in(venv), f"bpy-{bpy_version}.txt"
    stamp, digest = venv / "setout-requirements", requirements_digest(requirements)
    if python.exists() and stamp.exists() and stamp.read_text() == digest:
        return python
    print(f"Setting up {venv} with bpy {bpy_version} (about 400 MB to download the first time)", flush=True)
    if not python.exists():
        run(_find_python(PYTHON_FOR_BPY[bpy_version]), "-m", "venv", venv)
    run(python, "-m", "pip", "install", "--quiet", "-r", REQUIREMENTS / requirements, quiet=True)
    _check_bpy_loads(python)
    stamp.write_text(digest)
    return python


def _find_python(version: str) -> str:
    prefix = CACHE / f"python{version}"
    from_conda = str(prefix / ("python.exe" if os.name == "nt" else "bin/python"))
    variable = "PYTHON" + version.replace(".", "")
    for candidate in (os.environ.get(variable, sys.executable), f"python{version}", from_conda):
        if _is_python(candidate, version):
            return candidate
    if not shutil.which("micromamba"):
        raise SystemExit(
            f"This bpy needs Python {version}. Put python{version} on PATH, name it in {variable}, "
            "or install micromamba, which can fetch it."
        )
    run("micromamba", "create", "--yes", "--quiet", "--prefix", prefix, "-c", "conda-forge", f"python={version}")
    return from_conda


def _is_python(program: str, version: str) -> bool:
    # Being on PATH is not enough: pyenv has shims for versions that are not selected.
    if not shutil.which(program):
        return False
    return subprocess.run([program, "-V"], capture_output=True, text=True).stdout.startswith(f"Python {version}.")


def _check_bpy_loads(python: Path) -> None:
    result = subprocess.run([python, "-c", "import bpy"], capture_output=True, text=True)
    if result.returncode == 0:
        return
    message = f"bpy is installed but does not load:\n{result.stderr}"
    if "cannot open shared object" in result.stderr:
        message += (
            "It needs the X11 and OpenGL client libraries, even without a window. On Debian or Ubuntu:\n"
            f"    sudo apt-get install {DEBIAN_LIBRARIES}"
        )
    raise SystemExit(message)


if __name__ == "__main__":
    provide(Path(sys.argv[1]), EVERYDAY_BPY)
