"""Runs the example outside the checkout from the zip, from a wheel, and from `pip install git+file://`.

The last installs what is committed; the others, the working tree.
"""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

from build_zip import source_files
from demo import EXAMPLE, run_example
from environments import python_in
from locations import ROOT
from processes import run


def build_wheel(folder: Path) -> Path:
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT, quiet=True)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    if difference := packed ^ {f"setout/{path.as_posix()}" for path in source_files()}:
        raise SystemExit(f"The wheel and the extension's zip differ in {sorted(difference)}")
    return wheel


def run_example_after_pip(requirement: str | Path, output: Path) -> None:
    venv = output / "venv"
    python = python_in(venv)
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    # Borrowing this environment's packages gives the new one pip, and spares it the download of bpy.
    site = subprocess.check_output([python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))"], text=True)
    Path(site.strip(), "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    run(python, "-m", "pip", "install", requirement, cwd=output, quiet=True)
    # The bpy wheel hangs on exit if anything, typing's caches included, still refers to a module that imported it.
    run(python, shutil.copy(EXAMPLE, output), "--", output, cwd=output, timeout=300)


def report(name: str, output: Path) -> None:
    if not any(output.glob("*.blend")):
        raise SystemExit(f"The example left no .blend when run from {name}")
    print(f"The example ran from {name}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="setout-install-") as scratch:
        folder = Path(scratch)
        run_example(folder / "zip")
        report("the zip", folder / "zip")
        run_example_after_pip(build_wheel(folder), folder / "wheel")
        report("a wheel", folder / "wheel")
        run_example_after_pip(f"git+{ROOT.as_uri()}", folder / "git")
        report("git", folder / "git")
