"""Builds the extension, leaving one zip in dist/."""

import tomllib
import zipfile
from pathlib import Path

from bundled_wheels import checked_wheel
from locations import ROOT

MANIFEST = tomllib.loads((ROOT / "blender_manifest.toml").read_text())


def source_files() -> list[Path]:
    """The code and data that ship, relative to the checkout."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    tops = [ROOT / name for name in project["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]]
    files = [path.relative_to(ROOT) for top in tops for path in (top, *top.glob("**/*")) if path.is_file()]
    return sorted(path for path in files if not any(part.startswith((".", "__pycache__")) for part in path.parts))


def build_zip(folder: Path) -> Path:
    wheels = [checked_wheel(Path(entry).name) for entry in MANIFEST["wheels"]]
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / f"{MANIFEST['id']}-{MANIFEST['version']}.zip"
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in (Path("blender_manifest.toml"), Path("LICENSE"), *source_files()):
            archive.write(ROOT / path, path.as_posix())
        for wheel in wheels:
            archive.write(wheel, f"wheels/{wheel.name}", zipfile.ZIP_STORED)
    return target


if __name__ == "__main__":
    for old in (ROOT / "dist").glob("*.zip"):
        old.unlink()
    print(build_zip(ROOT / "dist"))
