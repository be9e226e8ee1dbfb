"""Downloads the wheels that the extension bundles, and checks their hashes."""

import hashlib
import sys
import tempfile
from pathlib import Path

from locations import CACHE, REQUIREMENTS
from processes import run


def pinned_hashes() -> dict[str, str]:
    """SHA-256 by file name."""
    lines = (REQUIREMENTS / "wheels.sha256").read_text().splitlines()
    return {name: digest for digest, name in map(str.split, lines)}


def checked_wheel(name: str, folder: Path = CACHE / "wheels") -> Path:
    wheel = folder / name
    if not wheel.exists():
        _download(wheel)
    if hashlib.sha256(wheel.read_bytes()).hexdigest() != pinned_hashes()[name]:
        raise SystemExit(f"{wheel} does not match requirements/wheels.sha256. Delete it to download it again.")
    return wheel


def _download(wheel: Path) -> None:
    print(f"Downloading {wheel.name}", flush=True)
    project, version, python, abi, platforms = wheel.stem.split("-")
    tags = [f"--python-version={python[2:]}", f"--abi={abi}", f"--platform={platforms.split('.')[-1]}"]
    wheel.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=wheel.parent) as scratch:
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:", f"--dest={scratch}"]
        run(*pip, *(["--platform=any"] if abi == "none" else tags), f"{project}=={version}", quiet=True)
        Path(scratch, wheel.name).replace(wheel)
